"""What a player who is not trusted may ask of a scene, and see of it.

Both are lists of what is allowed, so that anything new in the protocol starts out closed.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from offbook.character.stage import Stage
from offbook.drama.script import OFF_SCRIPT
from offbook.errors import OffbookError
from offbook.events import Event
from offbook.facts.store import TYPE, Atom
from offbook.story.protocol.messages import Call, Reply
from offbook.world.base import PLACE

_CALLS = ("say", "act", "choose", "go", "wait", "look", "to", "locale", "match", "claims")
_FIELDS = (
    *("menu", "ended", "ending", "note", "protocol", "present"),
    *("place", "name", "text", "people", "ways", "actions", "match"),
)
# Each new option goes through the encoder while all other players wait.
_OPTIONS, _OPTION_LENGTH = 20, 200


def not_for_players(what: str) -> OffbookError:
    repair = "Send the authors' token, or for a game on the same machine, `serve --trust-local`."
    return OffbookError("not-for-players", f"a player cannot {what}", repair)


def check_call(stage: Stage, call: Call) -> None:
    """Refuse a call that could read the story's facts, or set them."""
    if call.kind not in _CALLS:
        raise not_for_players(f'use "{call.kind}"')
    options = call.match.options if call.match else []
    if len(options) > _OPTIONS or any(len(each) > _OPTION_LENGTH for each in options):
        cause = f"a player may match {_OPTIONS} options, of {_OPTION_LENGTH} characters each"
        raise OffbookError("too-large", cause, "Give fewer or shorter ones.")
    act = call.act
    # Values fill in a form, such as an offer. On a role or the story they would be a `set`.
    if act and act.values:
        is_thing = act.object in stage.world.types and not stage.book.cast.find(act.object or "")
        if act.id or not is_thing:
            raise not_for_players("give values to that")


def discreet(error: OffbookError) -> OffbookError:
    """Return an error without its suggestion, which may name what the player has yet to find."""
    if error.code.startswith("unknown-"):
        return OffbookError(error.code, error.diagnostic.cause)
    return error


class Sight:
    """What the player of one role sees of a scene. It holds until the scene next changes."""

    def __init__(self, stage: Stage, role: str) -> None:
        self.stage, self.role = stage, role
        self._is_open: dict[Atom, bool] = {}

    def reply(self, reply: Reply) -> Reply:
        return Reply(
            events=self.rows(reply.events),
            signals=[
                signal
                for signal in reply.signals
                if signal.name != OFF_SCRIPT and self.allows(signal.name, *signal.args)
            ],
            tags={id_: tuple(filter(self.allows, tags)) for id_, tags in reply.tags.items()},
            refused=self.refusal(reply.refused),
            about=reply.about and replace(reply.about, scenes=[]),  # their names tell what is ahead
            # An author's name for a claim may say that it is a lie.
            claims=reply.claims and [replace(each, name="") for each in reply.claims],
            things=None if reply.things is None else self.things(),
            **{name: getattr(reply, name) for name in _FIELDS},
        )

    def refusal(self, reason: str) -> str:
        return reason if self.allows(reason) else "That cannot be done now."

    def rows(self, rows: Iterable[Event]) -> list[Event]:
        """Return all lines, which were judged as they were said, and such other rows as show."""
        return [row for row in rows if row.kind == "say" or self._shows(row)]

    def things(self) -> dict[str, dict[str, Atom]]:
        """Return the state that the world has given things. A script's variables are not in it."""
        facts, log = self.stage.state.facts, self.stage.state.log
        latest = {(row.id, row.variable): row for row in log if row.kind == "state"}
        things: dict[str, dict[str, Atom]] = {}
        for row in self.rows(latest.values()):
            thing = row.id or ""
            values = {name: facts.get(thing, name) for name in (TYPE, row.variable or "")}
            if thing in facts.things and self.allows(*values.values()):
                things.setdefault(thing, {}).update({k: v for k, v in values.items() if v != ""})
        return things

    def allows(self, *texts: Atom | None) -> bool:
        """Whether none of these names a locked secret or token."""
        state, objection = self.stage.state, self.stage.company.discretion.objection
        for text in filter(None, texts):
            if text not in self._is_open:
                words = str(text).replace("_", " ")
                self._is_open[text] = not objection(words, "", state.facts, state.talk)
            if not self._is_open[text]:
                return False
        return True

    def _shows(self, row: Event) -> bool:
        """Of other roles, only their place shows: the rest may be their private aims."""
        stage, thing = self.stage, row.id or ""
        type_ = stage.state.facts.get(thing, TYPE)
        if row.kind == "state" and thing != self.role:
            is_role = stage.book.cast.find(thing) or thing in stage.company.parts
            if not (row.variable == PLACE if is_role else type_):
                return False
        return self.allows(row.verb, row.object, thing, type_, row.target, row.variable, row.value)
