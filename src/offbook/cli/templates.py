"""`sample` and `expand`: what a template stands for."""

from typing import Annotated

import typer

from offbook.cli.common import (
    JsonOption,
    SeedOption,
    StoryArgument,
    console,
    emit,
    errors,
    open_story,
    printable,
)

_WORDS_SHOWN = 12


def sample(
    story: StoryArgument,
    rule: Annotated[str, typer.Argument(help="The name of a rule.")],
    count: Annotated[int, typer.Option("-n", min=1, max=1000, help="How many, at most.")] = 10,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Show sentences that a rule's templates match."""
    from offbook.rules.samples import sample_sentences

    sentences = sample_sentences(open_story(story).built.rules, rule, count, seed)
    for text in sentences:
        if as_json:
            emit({"text": text})
        else:
            console.print(printable(text))
    if not sentences:
        errors.print("No sentence was found: the rule has no template, or none that can match.")


def expand(
    entry: Annotated[str, typer.Argument(help="A WordNet entry, such as drink:N or drink:N:1,3.")],
    everything: Annotated[bool, typer.Option("--all", help="List every word.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show what a WordNet entry expands to, sense by sense."""
    from offbook.rules.compiler.expansion import senses

    for sense in senses(f"<{entry.strip('<>')}>"):
        if as_json:
            emit(sense)
        elif not sense.chosen:
            console.print(f"{sense.number}. left out: {', '.join(sense.synonyms)}")
        else:
            shown = sense.words if everything else sense.words[:_WORDS_SHOWN]
            more = f" and {left} more" if (left := len(sense.words) - len(shown)) else ""
            console.print(printable(f"{sense.number}. {', '.join(shown)}{more}"))
