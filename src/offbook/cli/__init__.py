"""The command line: parse a request, call the API, show the result."""

import sys

import typer

from offbook.cli import (
    ask,
    calibrate,
    check,
    evaluate,
    graph,
    ids,
    learn,
    new,
    play,
    predict,
    questions,
    report,
    review,
    score,
    teach,
    templates,
    test,
    understand,
)
from offbook.cli.common import errors, printable
from offbook.errors import OffbookError

app = typer.Typer(
    help="Game characters who behave as real players did. Try: offbook play restaurant",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    new.new,
    play.play,
    check.check,
    test.test,
    ids.ids,
    learn.learn,
    learn.build,
    review.review,
    review.add,
    review.forget,
    predict.predict,
    evaluate.selfplay,
    evaluate.evaluate,
    score.score,
    graph.graph,
    report.report,
    calibrate.calibrate,
    questions.questions,
    ask.ask,
    understand.understand,
    teach.teach,
    teach.misses,
    templates.sample,
    templates.expand,
):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="offbook")
    except OffbookError as error:
        errors.print(printable(error))
        sys.exit(1)
