"""Mistakes that show in a script without playing it."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import pairwise

from offbook.drama import memory
from offbook.drama.script import OFF_SCRIPT, Block, Node, Order, Script, Step, stimulus, walk
from offbook.errors import Diagnostic, Place, suggest
from offbook.facts.language import ALWAYS, LUCK, VISITS, Assign, Call, Lookup, Pattern, Variable
from offbook.facts.names import names_read, names_set, parts_of
from offbook.facts.store import STORY, TYPE
from offbook.rules.book import RuleBook
from offbook.words.phrases import key_of
from offbook.world.base import ENDED, PLACE

_GIVEN = {
    *memory.STATES,
    *(memory.KNOWS, memory.FEELING, memory.AWAY, memory.TURN, memory.ENDING, memory.CAME_UP),
    *(LUCK, VISITS, memory.THINGS_LEFT, memory.THING, "plural"),
    *(ENDED, OFF_SCRIPT, PLACE, TYPE),
}


def check_script(script: Script, elsewhere: Collection[str]) -> list[Diagnostic]:
    """`elsewhere` are the facts and variables that the rest of the story can set."""
    return [*_unset(script, elsewhere), *_unbound(script), *_unreachable(script), *_idle(script)]


def unanswered(
    script: Script, rules: RuleBook, library: Collection[str], excused: Collection[str]
) -> list[Diagnostic]:
    """Report the acts that no reaction names: the story's own each, and the library's together."""
    read = names_read(script) | {name for rule in rules.rules for name in rule.reads}
    missed = [act for act in rules.acts if not {act, stimulus(act)} & read and act not in excused]
    found = []
    for act in (act for act in missed if act not in library):
        place = next((rule.place for rule in rules.rules if act in names_set(rule)), None)
        repair = f"Write one in a .beats file: on {act.removeprefix('DA')}"
        found.append(warning("no-reaction", f"no reaction answers {act}", repair, place))
    if standard := [act.removeprefix("DA") for act in missed if act in library]:
        cause = f"no reaction answers these standard acts: {', '.join(standard)}"
        repair = (
            f"They will be deflected. One reaction can take several: on {' or '.join(standard[:2])}"
        )
        found.append(warning("no-reaction", cause, repair, None))
    return found


def _unset(script: Script, elsewhere: Collection[str]) -> Iterator[Diagnostic]:
    known = {*names_set(script), *_GIVEN, *elsewhere, *["name"] * bool(script.things)}
    parts = [*parts_of(script)]
    operands = [part.value for part in parts if isinstance(part, Assign)]
    operands += [x.operands[1] for x in parts if isinstance(x, Call) and x.operator in ("==", "!=")]
    # The innermost node that mentions a name comes last, and has the line to show.
    places = {
        name: node.place
        for node in parts
        if isinstance(node, Node)
        for name in sorted(names_read(node) - known)
        if not name.startswith(stimulus(""))
    }
    for name, place in places.items():
        if Lookup(STORY, name) in operands and not get_close_matches(name, known, cutoff=0.8):
            hint = f'For the word itself, put it in quotes: "{name}".'
        else:
            hint = suggest(name, (x for x in known if x.isidentifier() and not x.startswith("DA")))
        repair = f"{hint} If the game sets it, give it a first value: ~ {name} = 0"
        yield warning("never-set", f'nothing sets "{name}"', repair, place)


def _unbound(script: Script) -> Iterator[Diagnostic]:
    """Find a `?` that was left off, and a `?name` that nothing gives a value."""
    owners = {*(thing.id for thing in script.things), *names_set(script)}
    for routine in script.routines:
        nodes = [*walk(routine)]
        asked = (x for x in parts_of(routine) if isinstance(x, Pattern))
        bound = {arg.name for each in asked for arg in each.args if isinstance(arg, Variable)}
        has_steps = any(isinstance(node, Step) for node in nodes)  # which others may call
        found: dict[str, tuple[str, Place]] = {}
        for node, part in ((x, each) for x in nodes for each in parts_of(x)):
            match part:
                case Variable(name) if name[0] == "?" and name not in bound and not has_steps:
                    repair = f"Give it a place in the act or a fact, like: on Want({name})"
                    found[f"nothing gives {name} a value"] = repair, node.place
                case Lookup(str(owner), variable):
                    name = variable if owner == STORY else owner
                    if f"?{name}" in bound and name not in owners:
                        found[f'nothing sets "{name}"'] = (
                            f"Write it with its sign: ?{name}",
                            node.place,
                        )
        yield from (warning("never-set", cause, *rest) for cause, rest in found.items())


def _idle(script: Script) -> Iterator[Diagnostic]:
    """Find what is written in vain: a name that two things have, and words in a sum."""
    owners: dict[str, str] = {}
    for thing in script.things:
        for name in thing.names:
            if (first := owners.setdefault(key_of(name), thing.id)) != thing.id:
                cause = f'both {first} and {thing.id} are called "{name}"'
                yield warning("duplicate-name", cause, "Take it from one of them.", thing.place)
    sums = {
        part: node.place
        for node in script.nodes()
        for part in parts_of(node)
        if isinstance(part, Call) and part.operator == "+"
    }
    for call, place in sums.items():
        if any(isinstance(x, str) and any(map(str.isalpha, x)) for x in call.operands):
            repair = "To join words, put them in the line: Sir {name}"
            yield warning("bad-value", "words count as 0 in a sum", repair, place)


def _unreachable(script: Script) -> Iterator[Diagnostic]:
    for block in script.nodes():
        if not isinstance(block, Block):
            continue
        for before, after in pairwise(block.body):
            leaves = isinstance(before, Order) and before.verb in ("go", "next", "end")
            if (
                leaves
                and before.when == ALWAYS
                and not before.once
                and not isinstance(after, Block)
            ):
                cause = "this can never play, since the line before it always leaves"
                yield warning("unreachable", cause, "Move it up, or remove it.", after.place)


def warning(code: str, cause: str, repair: str, place: Place | None) -> Diagnostic:
    return Diagnostic(code, cause, repair, place, "warning")
