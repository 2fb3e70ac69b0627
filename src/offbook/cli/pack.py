"""`pack`."""

from pathlib import Path
from typing import Annotated

import typer

from offbook.cli.common import StoryArgument, TrustOption, console, errors, open_story, working
from offbook.pack import folder
from offbook.pack.notices import NOTICES, UNKNOWN
from offbook.pack.targets import Target, target

_FOR = (
    "Pack for windows, macos, macos-x86_64, linux, linux-arm64 or web, in a folder of its own "
    "within the output. Give it once for each."
)


def pack(
    story: StoryArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    for_: Annotated[list[str] | None, typer.Option("--for", metavar="TARGET", help=_FOR)] = None,
    trust_logs: TrustOption = False,
) -> None:
    """Make a program or a web page that plays a story, without Python."""
    targets: list[Target | None] = list(dict.fromkeys(map(target, for_ or ())))
    loaded = open_story(story, trust_logs)
    packs = []
    for each in targets or [None]:
        with working() as show:
            if each:
                program = folder.pack_for(loaded, output, each, show)
            else:
                program = folder.pack(loaded, output, show)
        packs.append(output / each.name if each else output)
        _report(packs[-1] / program.name, each)
    for stale in dict.fromkeys(x for each in packs for x in folder.out_of_step(output, each)):
        errors.print(f"warning: {stale} holds another build of the story. Pack it again too.")


def _report(program: Path, target: Target | None) -> None:
    size = sum(each.stat().st_size for each in program.parent.rglob("*") if each.is_file())
    needs = f", for {target.oldest} or later" if target and target.oldest else ""
    console.print(f"Wrote {program}{needs}. Ship the whole folder: {size / 1e6:.0f} MB.")
    if target and target.system == "web":
        console.print("  A player can read all that is packed, the story's secrets included.")
        console.print(f'  To try it: python -m http.server -b localhost -d "{program.parent}"')
    notices = program.with_name(NOTICES)
    if UNKNOWN in notices.read_text(encoding="utf-8"):
        errors.print(f'warning: add the notices of those that {notices} lists under "{UNKNOWN}".')
