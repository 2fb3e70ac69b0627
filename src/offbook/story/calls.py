"""The arguments of a scene's calls: checked, and spelled as the story spells them."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace

from offbook.character.stage import Stage
from offbook.errors import OffbookError, unknown
from offbook.events import WORLD, Event
from offbook.facts.store import STORY, TYPE, Atom
from offbook.rules.understander import MAX_LENGTH
from offbook.world.base import state_row


def character_here(stage: Stage, name: str) -> str:
    """Return a character who is here, from their id, their name or a role that they share."""
    cast, present = stage.book.cast, stage.present()
    known = {cast.role(who): stage.who(cast.role(who)) for who in present}
    known |= {cast.name(who): who for who in present} | {who: who for who in present}
    return known[named("role", name, known)]


def variable_named(stage: Stage, thing: str, variable: str) -> tuple[str, str]:
    """Return the owner and the variable that a script would mean by a name."""
    if not isinstance(variable, str) or not isinstance(thing, str):
        raise OffbookError("bad-call", "a variable's name is not text", 'Write it like: "fare"')
    if thing == STORY and all(map(str.isidentifier, variable.split("."))) and "." in variable:
        *owners, variable = variable.split(".")
        thing = stage.book.cast.find(owners[0]) or owners[0]
        for each in owners[1:]:
            thing = str(stage.state.facts.get(thing, each)) or thing
    elif thing != STORY and thing not in stage.state.facts.things:
        thing = stage.book.cast.find(thing) or thing
    return thing, variable


def wanted_act(
    stage: Stage, verb: str, object: str | None, target: str | None, id: str | None
) -> Event:
    world, facts, player = stage.world, stage.state.facts, stage.state.player or ""
    types = [*world.types, *stage.boards, player]

    def spelled(what: str, name: str) -> str:
        name = stage.part(stage.book.cast.find(name) or name)
        return name if name in types else named(what, name, [*facts.things, *types])

    object = spelled("object", object) if object else None
    id = named("object", id, facts.things) if id else None
    target = spelled("target", target) if target else None
    if object and object not in types:
        object, id = None, object
    return Event(
        kind="act",
        role=player,
        verb=named("verb", verb, world.verbs(player)),
        object=object or (id and str(facts.get(id, TYPE))) or None,
        id=id,
        target=target and (str(facts.get(target, TYPE)) or target),
    )


def named(what: str, name: str, known: Iterable[str]) -> str:
    """Return the known name that `name` spells, ignoring case and spaces. Later ones win."""
    known = list(known)
    spellings = {_loose(each): each for each in known}
    if _loose(name) not in spellings:
        raise unknown(what, name, known)
    return spellings[_loose(name)]


def _loose(name: str) -> str:
    return name.casefold().replace(" ", "").replace("_", "")


def value_rows(act: Event, values: Mapping[str, Atom] | None) -> list[Event]:
    thing = act.id or act.object or act.role or ""
    return [state_row(thing, variable, value) for variable, value in (values or {}).items()]


def checked_rows(rows: Iterable[Event | Mapping[str, object]]) -> list[Event]:
    """Return a game's rows, which may be events or plain mappings, as whole events."""
    needs = {"say": ("text",), "act": ("verb",), "state": ("id", "variable")}
    checked = []
    try:
        # Through JSON, as a save will go: `convert` checks neither events nor half surrogates.
        text = msgspec.json.encode(list(rows), enc_hook=dict)
        events = msgspec.json.decode(text, type=list[Event])
    except (ValueError, TypeError) as error:
        raise OffbookError("bad-call", str(error), "Give rows of the log format.") from None
    for row in events:
        if missing := [name for name in needs[row.kind] if getattr(row, name) is None]:
            raise OffbookError("bad-call", f"a {row.kind} row has no {missing[0]}", "Add it.")
        if len(row.text or "") > MAX_LENGTH:
            cause = f"a line is over {MAX_LENGTH:,} characters long"
            raise OffbookError("too-long", cause, "Say it in shorter lines.")
        role = None if row.kind == "state" else (row.role or WORLD).casefold()
        checked.append(replace(row, role=role, verb=row.verb and row.verb.casefold()))
    return checked
