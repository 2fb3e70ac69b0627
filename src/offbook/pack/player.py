"""The packed program: one story, and the protocol on standard input and output."""

import gc
import os
import platform
import signal
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from threading import Thread

CONTENTS = "_internal"  # the folder beside the program, which is its Python's prefix
STORY = "story.offbook"  # in that folder


def main() -> None:
    parser = ArgumentParser("offbook", description="Plays a story for a game, as lines of JSON.")
    parser.add_argument("--as", dest="player", metavar="ROLE", help="the player's role")
    parser.add_argument("--seed", type=int, default=0, help="the same seed plays the same way")
    parser.add_argument("--engine", action="store_true", help="the game carries out the acts")
    parser.add_argument("--locale", help="the translation to play in")
    options = parser.parse_args()

    if not (sys.stdin and sys.stdout):  # on Windows, someone has double-clicked it
        sys.exit(2)
    if sys.platform == "win32":
        # ONNX Runtime asks which system this is, and Python would ask WMI or start a shell.
        machine = os.environ.get("PROCESSOR_ARCHITECTURE", "")
        system = platform.uname_result("Windows", "", "10", "", machine)
        platform.uname = lambda: system
    else:
        Thread(target=_follow, args=[os.getppid()], daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The cores are the game's, and a turn's arrays are too small to gain from more than one.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.disable()  # all that is loaded here lasts, so collecting it would only cause pauses

    from offbook.errors import OffbookError
    from offbook.story.formats.archive import read_story
    from offbook.story.protocol.connection import Connection, send
    from offbook.story.protocol.messages import Start
    from offbook.story.protocol.replies import failure
    from offbook.story.story import Story

    try:
        story = Story(read_story(Path(sys.prefix, STORY)))
        connection = Connection(story, Start(**vars(options)))
    except OffbookError as error:
        send(failure(error), sys.stdout.buffer)
        sys.exit(str(error))
    gc.freeze()
    gc.enable()
    try:
        connection.converse(sys.stdin.buffer, sys.stdout.buffer)
    except OSError:  # a pipe has broken, so the game has gone
        os._exit(0)


def _follow(game: int) -> None:
    """Exit once the game has, even if another of its children has inherited the pipes.

    Windows gives an orphan no new parent, so there the end of input is the only sign.
    """
    while os.getppid() == game:
        time.sleep(0.25)
    os._exit(0)


if __name__ == "__main__":
    main()
