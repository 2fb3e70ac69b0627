import asyncio

from offbook.authoring.source import Source
from offbook.studio.playtest import Hosting
from offbook.studio.studio import Studio
from tests.studio.test_page import INN
from tests.studio.test_staleness import games, write


def test_only_an_edit_that_bears_on_learning_learns_again(tmp_path):
    scullery = write(tmp_path / "inn", {"offbook.toml": INN, "logs/a.csv": games(12)})
    rule = '(defrule hi (template "{}") => (assert (DAGreet)))\n'
    write(scullery, {"rules/a.rules": rule.format("ahoy")})
    edits = [
        ({"rules/a.rules": "; a note\n" + rule.format("ahoy")}, False),
        ({"beats/a.beats": "== a\nHost: Welcome, Gwendolyn.\n"}, False),
        ({"offbook.toml": 'title = "Inn"\n' + (scullery / "offbook.toml").read_text()}, False),
        ({"rules/a.rules": "(defrule"}, False),
        ({"rules/a.rules": rule.format("ahoy")}, False),
        ({"rules/a.rules": rule.format("hello there")}, True),
        ({"logs/a.csv": games(13)}, True),
    ]

    async def settled():
        await studio.look()
        while studio.doing:
            await asyncio.sleep(0.05)
            await studio.look()
        return studio.learning.edition

    async def edit():
        for files, learns in edits:
            before = await settled()
            write(scullery, files)
            assert (await settled() > before) == learns, files
            assert bool(studio.fault) == ("(defrule" in files.values())

    studio = Studio(Source.of(scullery), Hosting())
    try:
        asyncio.run(edit())
    finally:
        studio.close()
