"""`offbook lsp`."""

import os
from typing import Annotated

import typer

from offbook.errors import missing_extra


def lsp(
    stdio: Annotated[bool, typer.Option("--stdio", help="The only way; editors may ask.")] = True,
) -> None:
    """Serve an editor, by the Language Server Protocol on standard input and output."""
    with missing_extra("lsp"):
        from offbook.lsp.requests import server

    # The editor's pipes are kept from the processes that check, whose libraries may print.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    server.start_io(requests, replies)
