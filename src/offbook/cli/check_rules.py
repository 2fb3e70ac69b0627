"""The rules' part of `offbook check`, and the commands that show what a template stands for."""

from collections.abc import Sequence
from typing import Annotated

import typer

from offbook.cli.common import (
    JsonOption,
    SeedOption,
    StoryArgument,
    console,
    emit,
    errors,
    printable,
)
from offbook.cli.understand import load_understander
from offbook.errors import Diagnostic

_WORDS_SHOWN = 12


def check(story: StoryArgument, as_json: JsonOption = False) -> None:
    """Run the rules' examples, and find rules that can never fire and facts that nothing reads."""
    from offbook.rules.check import check_rules

    report(check_rules(load_understander(story).book), as_json)


def report(diagnostics: Sequence[Diagnostic], as_json: bool) -> None:
    """Show diagnostics, and exit with 1 if any is an error."""
    for diagnostic in diagnostics:
        if as_json:
            emit(diagnostic)
        else:
            errors.print(printable(diagnostic))
    failures = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
    if not as_json:
        console.print(f"errors: {failures}, warnings: {len(diagnostics) - failures}")
    if failures:
        raise typer.Exit(1)


def sample(
    story: StoryArgument,
    rule: Annotated[str, typer.Argument(help="The name of a rule.")],
    count: Annotated[int, typer.Option("-n", min=1, max=1000, help="How many, at most.")] = 10,
    seed: SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Show sentences that a rule's templates match."""
    from offbook.rules.samples import sample_sentences

    sentences = sample_sentences(load_understander(story).book, rule, count, seed)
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
