"""`offbook ask`: each line of standard input, as a question to the story's characters."""

from typing import Annotated, Any

import typer

from offbook.cli.common import (
    JsonOption,
    StoryArgument,
    console,
    emit,
    errors,
    input_lines,
    open_story,
    printable,
)
from offbook.errors import OffbookError
from offbook.lore.ask.reply import Reply


def ask(
    story: StoryArgument,
    to: Annotated[str | None, typer.Option(help="Whom to ask. By default, anyone.")] = None,
    has: Annotated[
        list[str] | None, typer.Option(metavar="TOKEN", help="A token that the player holds.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Answer each line of standard input from lore, as at the start of the story."""
    opened = open_story(story)
    opened.ask("", to, has or ())  # so that a wrong name is reported before any line is read
    for number, text in enumerate(input_lines(), 1):
        extra = {}
        try:
            reply = opened.ask(text, to, has or ())
        except OffbookError as error:
            reply = opened.ask("", to)
            extra["error"] = {"code": error.code, "message": error.diagnostic.cause}
            errors.print(printable(f"line {number} of the input: {error}"))
        if as_json:
            emit(_row(text, reply) | extra)
        else:
            source = f"  ({reply.answer.file}:{reply.answer.line})" if reply.answer else ""
            offers = "".join(f"\n  Try: {offer.text}" for offer in reply.offers)
            console.print(printable(f"{reply.speaker}: {reply.text}{source}{offers}"))


def _row(question: str, reply: Reply) -> dict[str, Any]:
    answer = reply.answer
    return {
        "question": question,
        "answer": answer and answer.short,
        "line": answer and answer.line,
        "file": answer and answer.file,
        "id": answer and answer.id,
        "speaker": reply.speaker,
        "text": reply.text,
        "gives": answer.gives if answer else (),
        "offers": [{"id": offer.id, "text": offer.text} for offer in reply.offers],
    }
