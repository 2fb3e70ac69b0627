"""What test_windows.py runs under Wine. A file that Python has open is held as Excel holds one."""

import json
import stat
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from threading import Timer

from offbook import OffbookError
from offbook.cli import main
from offbook.cli.ids import ids
from offbook.lore.build.lock import Entry, Lock, refresh_lock

found, modes = {}, []
sys.addaudithook(lambda event, what: event == "os.mkdir" and modes.append(what[:2]))

beats = Path("story/beats")
beats.mkdir(parents=True)
for name in "abcd":
    (beats / f"{name}.beats").write_text(f"== {name}\nAda: Line {name}.\n")
middle = beats / "b.beats"


def stamp(when):
    try:
        ids(beats.parent)
    except OffbookError as error:
        return str(error)
    finally:
        stamped = (each.name for each in beats.iterdir() if "#id:" in each.read_text())
        found[f"stamped {when}"] = sorted(stamped)


with middle.open():
    found["held"] = stamp("while held")

middle.chmod(stat.S_IREAD)
found["locked"] = stamp("while locked")
middle.chmod(stat.S_IWRITE)

scanner = middle.open()
sys.addaudithook(
    lambda event, what: (
        event == "os.rename" and "b.beats" in what[1] and Timer(0.3, scanner.close).start()
    )
)
stamp("after a scan")

(lock := Path("story/lines.lock")).touch()
with lock.open(), warnings.catch_warnings(record=True) as caught:
    refresh_lock(lock, Lock(), [Entry("1", "", "A line.")])
found["lock"] = str(caught[0].message)

# Python makes a folder of this mode its owner's alone, and its files inherit that.
found["private folders"] = sum(mode == 0o700 for path, mode in modes if "story" in str(path))

for number in (1, 2):
    Path(f"[{number}].csv").write_text(f"session,kind,role,text\n{number},say,a,hi {number}\n")
sys.argv[1:] = ["add", "played", "[*.csv"]
with suppress(SystemExit):
    main()
found["added"] = sorted(each.name for each in Path("played/logs").glob("*.csv"))

Path("found.json").write_text(json.dumps(found))
