"""A line as it is typed in the terminal or a transcript, and the call that it stands for."""

from collections.abc import Collection

from offbook.errors import OffbookError, unknown
from offbook.facts.arithmetic import atom
from offbook.facts.store import STORY
from offbook.story.scene import Scene
from offbook.story.turn import Turn

COMMANDS = (
    "wait",
    "go",
    "enter",
    "send",
    "set",
    "act",
)  # `act` is for a story's verb with such a name

_LINKING_WORDS = {"the", "a", "an", "on", "onto", "in", "into", "to", "at"}


def play_typed(scene: Scene, line: str, last: Turn, others: Collection[str] = ()) -> Turn:
    """Make the call. A number takes from `last`'s menu; `others` are the caller's own commands."""
    line = line.strip()
    head, _, rest = line.partition(" ")
    if not line:
        return scene.wait(scene.patience)
    if line.startswith("@") and len(head) > 1:
        to = head[1:].rstrip(":,")
        return scene.say(rest, to) if rest else scene.address(to)
    if line.isdecimal() and 0 < int(line[:9]) <= len(last.menu):
        item = last.menu[int(line[:9]) - 1]
        return scene.choose(item.id, item.to or None)
    if not line.startswith("/"):
        return scene.say(line)
    match head[1:].casefold(), rest.split():
        case "wait", words:
            return scene.wait(_seconds(rest) if words else scene.patience)
        case "go", [_, *_]:
            return scene.go(rest.strip())
        case "enter", _ if scene.stage.book.scenes:
            return scene.enter(rest.strip())
        case "send", [event, *args]:
            return scene.send(event, *map(atom, args))
        case "set", [name, *value]:
            thing, _, variable = name.rpartition(".")
            return scene.set(variable, " ".join(value).removeprefix("=").strip(), thing or STORY)
        case "go" | "send" | "set" as command, []:
            repair = "Write /go PLACE, /send EVENT or /set VARIABLE VALUE."
            raise OffbookError("bad-call", f"/{command} needs a name", repair)
        case "act", _:
            return _act(scene, rest, others)
    return _act(scene, line[1:], others)


def _act(scene: Scene, line: str, others: Collection[str]) -> Turn:
    verb, *words = line.split() or [""]
    verb, verbs = verb.casefold(), scene.verbs
    if words and verb not in verbs and verb + words[0].casefold() in verbs:  # "pick up"
        verb += words.pop(0).casefold()
    if verb not in verbs:
        raise unknown("verb or command", verb, [*verbs, *COMMANDS, *others])
    values = {name: value for name, sign, value in (w.partition("=") for w in words) if sign}
    names = [word for word in words if "=" not in word and word.casefold() not in _LINKING_WORDS]
    if len(names) > 2:
        raise OffbookError("bad-call", "too many names", "Write /VERB OBJECT [TARGET].")
    object_, target, *_ = *names, None, None
    return scene.act(verb, object_, target, values=dict(values))


def _seconds(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise OffbookError("bad-call", f'"{text}" is not a number', "Try /wait 5.") from None
