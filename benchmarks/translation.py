"""Export, translate, edit the story, export again; and what a locale adds to a turn."""

import re
import shutil
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import polib
from corpora import arguments

import offbook
from offbook.authoring.playtest import RandomPlayer
from offbook.export import export
from offbook.loading import EXAMPLES

SPEECH = re.compile(r"^(?:Theo|Ines): [^\n]*\n(?=[^ ])", re.M)  # at the margin, and on one line


def edit_dinner(folder):
    """Move a third of the lines at the margin into a new beat, and reword five."""
    moved, random = [], Random(0)

    def take(line):
        return line[0] if random.random() > 1 / 3 else moved.append(line[0]) or ""

    for path in sorted(folder.glob("beats/[1-3]*.beats")):
        path.write_text(SPEECH.sub(take, path.read_text("utf-8")), "utf-8")
    moved[:5] = [line.replace(": ", ": Well. ", 1) for line in moved[:5]]
    (folder / "beats/4-moved.beats").write_text("== moved [if never]\n" + "".join(moved), "utf-8")
    return f"{len(moved)} lines moved to a new beat, 5 of them reworded"


def edit_village(folder):
    """Turn each character's topics back to front, and add one."""
    for path in folder.glob("lore/*.md"):
        if path.stem != "shared":
            topics = re.split(r"(?m)^(?=# )", path.read_text("utf-8"))
            new = f"# Weather\nI told {path.stem.title()}'s cousin about the rain.\n"
            path.write_text("\n".join([new, *reversed(topics)]), "utf-8")
    return "every character's topics reversed, and one added"


def exported(folder):
    path = export(offbook.load(folder), "po", folder / "locales/fr.po", folder=folder).path
    return polib.pofile(path)


def rows(file):
    return {(e.msgctxt, e.msgid, e.msgstr) for e in file if not e.obsolete and not e.fuzzy}


def turn_time(story, locale):
    player, turns, start = RandomPlayer(story), 0, time.process_time()
    for seed in range(30):
        turns += len([*player.play(story.start(seed=seed, locale=locale), 100)])
    return (time.process_time() - start) / turns * 1000


def measure(folder, edit):
    for entry in (file := exported(folder)):
        entry.msgstr = f"«{entry.msgid}»"
    file.save()
    story = offbook.load(folder)
    plain, french = (min(turn_time(story, each) for _ in range(3)) for each in (None, "fr"))
    print(f"{folder.name}: ms a random turn: {plain:.2f} with no locale, {french:.2f} in one")
    print(f"{folder.name}: {edit(folder)}")
    before, after = rows(file), exported(folder)
    texts = {entry.msgid for entry in after if not entry.obsolete}
    unchanged = {row for row in before if row[1] in texts}
    lost = {row[2] for row in before} - {entry.msgstr for entry in after}
    kept = len(unchanged & rows(after))
    print(
        f"{folder.name}: unchanged lines with the same id and translation: {kept}/{len(unchanged)}"
    )
    print(f"{folder.name}: stale: {len(after.fuzzy_entries())}, translations lost: {len(lost)}")


if __name__ == "__main__":
    arguments(__doc__).parse_args()
    with TemporaryDirectory() as scratch:
        for name, edit in (("dinner", edit_dinner), ("village", edit_village)):
            measure(shutil.copytree(EXAMPLES / name, Path(scratch, name)), edit)
