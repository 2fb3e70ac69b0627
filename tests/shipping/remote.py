"""Playing transcripts on a pack, which speaks only the protocol."""

import json
import os
import shutil
import subprocess
import zlib
from contextlib import contextmanager
from subprocess import PIPE

import msgspec

from offbook import OffbookError
from offbook.authoring.transcripts import SUFFIX, Transcript, differences, read_transcript, replay
from offbook.loading import EXAMPLES
from offbook.story.protocol.messages import Reply

# The village has no transcript, so Python's own play of these lines stands in for one.
IN_THE_VILLAGE = ("> what's all the fuss about?", "> 1", "> /go inn", "> hello", "> who took it?")


class Remote:
    """Stands in for both a `Story` and its `Scene`. `send` answers a line of JSON with another."""

    def __init__(self, story, send):
        self.cast, self.built, self.plays_world = story.cast, story.built, story.plays_world
        self.patience, self._send = story.settings.patience, send

    def call(self, **message):
        answer = self._send(json.dumps(message))
        if error := json.loads(answer).get("error"):
            raise OffbookError(error["code"], error["message"])
        return msgspec.json.decode(answer, type=Reply)

    def _opened(self, opening):
        self.opening, self.player, self.verbs = opening, opening.about.player, opening.about.verbs
        return self

    def start(self, player, seed):
        return self._opened(self.call(start={"player": player, "seed": seed}))

    def resume(self, save):
        return self._opened(self.call(load=save))

    def save(self):
        return self.call(save=True).save

    def say(self, text, to=None):
        return self.call(say=text, to=to)

    def choose(self, id_, to):
        return self.call(choose=id_, to=to)

    def address(self, to):
        return self.call(to=to)

    def wait(self, seconds):
        return self.call(wait=seconds)

    def go(self, place):
        return self.call(go=place)

    def send(self, event, *args):
        return self.call(send={"event": event, "args": args})

    def set(self, variable, value, id_):
        return self.call(set={"variable": variable, "value": value, "id": id_})

    def act(self, verb, object_, target, values):
        return self.call(act={"verb": verb, "object": object_, "target": target, "values": values})


def faults(name, story, send):
    """Return where a pack parts from a bundled story's transcripts, with and without saves."""
    paths = sorted((EXAMPLES / name).glob(f"tests/*{SUFFIX}"))
    transcripts = [*map(read_transcript, paths)] or [
        replay(story, Transcript(lines=IN_THE_VILLAGE))
    ]
    return [line for each in transcripts for line in differences(Remote(story, send), each)]


@contextmanager
def started(*command, **options):
    """Yield a `send` for a program."""
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, **options) as program:

        def send(line):
            program.stdin.write(f"{line}\n".encode())
            program.stdin.flush()
            return program.stdout.readline()

        assert b'"protocol"' in program.stdout.readline()
        yield send
        program.stdin.close()
        assert program.wait(60) == 0


def with_story(pack, story, folder):
    """A pack is the same whatever its story, so the others are not packed afresh."""
    shutil.copytree(pack, folder, copy_function=os.link)
    story.write(folder / "_internal" / "story.offbook")
    return folder


def zipped_megabytes(folder):
    """Deflate each file as a zip would, and allow for its two headers."""
    files = [each for each in folder.rglob("*") if each.is_file()]
    return sum(len(zlib.compress(each.read_bytes())) + 250 for each in files) / 1e6
