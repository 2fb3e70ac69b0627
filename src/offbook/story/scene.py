"""A scene: one play-through of a story, a call at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from offbook.character import lore
from offbook.character.decisions import Attempt, Decision, Proposal, Why
from offbook.character.stage import SPEECHLESS, Stage
from offbook.errors import OffbookError, unknown
from offbook.events import WORLD, Event, Signal
from offbook.facts.store import STORY, TYPE, Atom, FactStore
from offbook.lore.play import MenuItem, View
from offbook.norms.typicality import Verdict
from offbook.rules.understander import MAX_LENGTH
from offbook.rules.understanding import Act, Listeners, Understanding
from offbook.story import saves
from offbook.world.base import PLACE, Refusal, state_row
from offbook.world.declared import DeclaredWorld

MAX_MOVES = 12  # by characters in one turn; they go on at the next call


class Turn(Struct, frozen=True, kw_only=True):
    """What came of one call."""

    events: list[Event] = []  # the new rows of the log, less the line that the player said
    why: Why = Why()
    menu: list[MenuItem] = []
    signals: list[Signal] = []
    ended: bool = False
    understanding: Understanding | None = None  # of the line that the player said
    note: str = ""  # narration: of the player's act, of a place, or of how the story opens or ends
    refused: str = ""  # why the player's act did not happen
    pending: Event | None = None  # an act for the engine to carry out and `report` on


class Scene:
    """Get one from `Story.start` or `Story.resume`. A call that raises changes nothing."""

    def __init__(self, stage: Stage, is_new: bool) -> None:
        self._stage = stage
        self._state = state = stage.state
        self._listeners = Listeners(stage.understander.book.acts)
        if is_new and not state.engine:
            stage.happen(stage.world.opening(Random(state.seed)), generated=False)
        note = ""
        if is_new and (village := stage.village):
            state.talk.player = self.player
            note = _told(
                village.open(state.facts, state.talk), village.look(state.facts, state.talk).text
            )
        self.opening = _noted(self._play(0), note) if is_new else self.still()

    @property
    def player(self) -> str:
        return self._state.player or ""

    @property
    def ended(self) -> bool:
        return self._state.ended

    @property
    def log(self) -> list[Event]:
        """Every row so far. Characters' rows are marked `generated`."""
        return list(self._state.log)

    @property
    def facts(self) -> FactStore:
        return self._state.facts

    @property
    def verdict(self) -> Verdict | None:
        """How typical the scene has been so far, if the story has learned from logs."""
        judge = self._stage.judge
        return judge.verdict(self._state.watch) if judge else None

    @property
    def view(self) -> View | None:
        """The player's place, who is there, and the ways on, if the story has lore."""
        village = self._stage.village
        return village.look(self.facts, self._state.talk) if village else None

    @property
    def verbs(self) -> list[str]:
        """The verbs that the player can use."""
        return list(self._stage.world.verbs(self.player))

    def look(self) -> dict[str, dict[str, Atom]]:
        """Return the state of each object and role."""
        roles = (self.player, *self._stage.partners(self.player))
        things = self.facts.things.items()
        return {name: dict(state) for name, state in things if TYPE in state or name in roles}

    def say(self, text: str, to: str | None = None) -> Turn:
        """Say a line, to one role or to whoever answers."""
        if self.ended:
            return self.still()
        stage = self._stage
        partners = stage.partners(self.player)
        to = self._here(to) if to else None
        # Half a surrogate pair, as some terminals send, could not be saved.
        line = Event(
            kind="say", role=self.player, text=text.encode(errors="replace").decode(), to=to
        )
        heard = stage.hear(line)
        self._state.addressed = to or self._state.addressed
        self._listeners.notify(heard.acts)
        likely = [role for role in stage.recall.turns.followers(line) if role in partners]
        due = [to] if to else likely or partners[:1]
        return replace(self._play(len(self._state.log), due, heard=True), understanding=heard)

    def choose(self, id: str, to: str | None = None) -> Turn:
        """Take an item of the menu, by its id."""
        stage, state, first = self._stage, self._state, len(self._state.log)
        if self.ended:
            return self.still()
        if not stage.village:
            raise OffbookError("not-on-offer", "this story has no menu", "Say or do something.")
        if id.startswith(lore.EVENT):
            note = stage.village.trigger(state.facts, state.talk, id.removeprefix(lore.EVENT))
            return _noted(self._play(first), note)
        state.answer = answer = lore.answer_for(stage.village, state, id, to and self._here(to))
        question = Event(
            kind="say", role=self.player, text=answer.question, to=answer.speaker, line_id=id
        )
        stage.happen([question])
        return self._play(first, [answer.speaker], heard=True)

    def address(self, to: str | None) -> Turn:
        """Show one character's menu, or with None, everyone's."""
        self._state.addressed = self._here(to) if to and not self.ended else ""
        return self.still()

    def go(self, place: str) -> Turn:
        """Go to a place of the story's quests, or of its world."""
        stage, state, first = self._stage, self._state, len(self._state.log)
        if self.ended:
            return self.still()
        if stage.village and stage.village.lore.places:
            note = stage.village.go(state.facts, state.talk, place).text
        else:
            places = stage.world.places if isinstance(stage.world, DeclaredWorld) else {}
            note = places[place := _named("place", place, places)]
            stage.happen([state_row(self.player, PLACE, place)])
        state.addressed = ""
        return _noted(self._play(first), note)

    def act(
        self,
        verb: str,
        object: str | None = None,
        target: str | None = None,
        id: str | None = None,
        values: Mapping[str, Atom] | None = None,
    ) -> Turn:
        """Do something. `object` is a type or an instance; `values` set the object's variables."""
        stage, state, first = self._stage, self._state, len(self._state.log)
        if self.ended:
            return self.still()
        if state.engine:
            act = Event(
                kind="act", role=self.player, verb=verb, object=object, id=id, target=target
            )
            return self.observe([act, *_values(act, values)])
        if values and isinstance(stage.world, DeclaredWorld):
            cause = "this story's world decides what an act changes"
            raise OffbookError("bad-call", cause, "Leave out the values.")
        resolved = stage.world.resolve(self._wanted(verb, object, target, id), state.facts)
        if isinstance(resolved, Refusal):
            return replace(self.still(), refused=resolved.reason)
        note = stage.perform(resolved, values=_values(resolved, values))
        return _noted(self._play(first), note)

    def wait(self, seconds: float) -> Turn:
        """Let time pass. A character that has waited long enough moves the scene on."""
        if not 0 <= seconds <= 1e9:
            raise OffbookError("bad-call", f"cannot wait {seconds} seconds", "Give 0 or more.")
        stage, first = self._stage, len(self._state.log)
        if self.ended:
            return self.still()
        self._state.time = self._state.rules.seconds = self._state.time + seconds
        expired = [] if self._state.pending else stage.expired()
        # Only the player's main partner breaks a silence: a chef does not cook out of boredom.
        turn = self._play(
            first, [role for role in stage.partners(self.player)[:1] if role in expired]
        )
        for role in expired:
            if (mind := stage.boards[role].mind).waiting_since is not None:
                mind.waiting_since = self._state.time
        return turn

    def observe(self, rows: Iterable[Event]) -> Turn:
        """Tell the characters what happened in the game: anyone's lines, acts and state rows."""
        first = len(self._state.log)
        if self.ended:
            return self.still()
        self._stage.happen(_checked(rows))
        return self._play(first)

    def report(self, ok: bool = True, rows: Iterable[Event] = (), reason: str = "") -> Turn:
        """Say how the engine's `pending` act went. `rows` are its effects, and what followed."""
        state, first = self._state, len(self._state.log)
        act, rows = state.pending, _checked(rows)
        if self.ended:
            return self.still()
        if not act:
            cause, repair = "no act is pending", "Report only when a turn has `pending`."
            raise OffbookError("bad-call", cause, repair)
        state.pending = None
        self._stage.happen([act, *rows] if ok else rows, generated=ok)
        if not ok:
            self._stage.fail(act, reason or "the game said so")
        return self._play(first, [] if ok else [act.role or ""])

    def set(self, variable: str, value: Atom | bool, id: str = STORY) -> Turn:
        """Set a variable of the story, or of one thing or role."""
        return self.observe([state_row(id, variable, value)])

    def listen(self, act: str | None, listener: Callable[[Act], object]) -> None:
        """Call a function with each of the player's discourse acts of this name, or with all."""
        self._listeners.add(act, listener)

    def switch(self, beat: str | None) -> None:
        """Use a beat's rules beside the global ones, or with None, only the global ones."""
        self._stage.understander.switch(self._state.rules, beat)

    def still(self) -> Turn:
        """Return a turn in which nothing happens."""
        return self._turn(len(self._state.log))

    def save(self) -> str:
        """Return all that has changed in the scene, as JSON text."""
        return saves.dump(self._state)

    def _play(self, first: int, due: Sequence[str] = (), heard: bool = False) -> Turn:
        """Let the characters move until all wait. One of those that are `due` must move."""
        stage, state = self._stage, self._state
        why: list[Decision] = []
        for _ in range(MAX_MOVES):
            if state.ended or state.pending:
                break
            decision = stage.offer_floor(why) if len(due) != 1 else None
            if due and not decision:
                awaited = [role for role in stage.awaited() if role and role in due]
                decision = stage.press(dict.fromkeys([*awaited, *due]), why)
            if due and heard and not decision:
                why.append(decision := _speechless(due[0]))
            if not decision:
                break
            due = ()
            stage.enact(decision)
        return self._turn(first, why)

    def _turn(self, first: int, why: Iterable[Decision] = ()) -> Turn:
        stage, state, note = self._stage, self._state, ""
        village, state.answer = stage.village, None
        if village and not state.ended and (ending := village.ending(state.facts, state.talk)):
            note = village.lore.endings[ending].text
            stage.end()
        signals, stage.signals = stage.signals, []
        return Turn(
            events=state.log[first:],
            why=Why(why),
            menu=lore.menu(village, state) if village and not state.ended else [],
            signals=signals,
            ended=state.ended,
            note=note,
            pending=state.pending,
        )

    def _here(self, role: str) -> str:
        """Return the role of a character who is here, from that or from their name."""
        here, village = self._stage.partners(self.player), self._stage.village
        names = (
            {name: each for each, name in village.lore.cast.items() if each in here}
            if village
            else {}
        )
        return names.get(found := _named("role", role, [*names, *here]), found)

    def _wanted(self, verb: str, object: str | None, target: str | None, id: str | None) -> Event:
        """Return the player's act with each name spelled as the story spells it."""
        world, things = self._stage.world, self.facts.things
        types = [*world.types, *self._stage.boards, self.player]
        object = _named("object", object, [*things, *types]) if object else None
        id = _named("object", id, things) if id else None
        target = _named("target", target, [*things, *types]) if target else None
        if object and object not in types:
            object, id = None, object
        return Event(
            kind="act",
            role=self.player,
            verb=_named("verb", verb, self.verbs),
            object=object or (id and str(self.facts.get(id, TYPE))) or None,
            id=id,
            target=target and (str(self.facts.get(target, TYPE)) or target),
        )


def _told(*notes: str) -> str:
    return "\n\n".join(filter(None, notes))


def _noted(turn: Turn, note: str) -> Turn:
    return replace(turn, note=_told(note, turn.note))


def _named(what: str, name: str, known: Iterable[str]) -> str:
    """Return the known name that `name` spells, ignoring case and spaces. Later ones win."""
    known = list(known)
    spellings = {_loose(each): each for each in known}
    if _loose(name) not in spellings:
        raise unknown(what, name, known)
    return spellings[_loose(name)]


def _loose(name: str) -> str:
    return name.casefold().replace(" ", "").replace("_", "")


def _values(act: Event, values: Mapping[str, Atom] | None) -> list[Event]:
    thing = act.id or act.object or act.role or ""
    return [state_row(thing, variable, value) for variable, value in (values or {}).items()]


def _checked(rows: Iterable[Event]) -> list[Event]:
    needs = {"say": ("text",), "act": ("verb",), "state": ("id", "variable")}
    checked = []
    for row in rows:
        if missing := [name for name in needs[row.kind] if getattr(row, name) is None]:
            raise OffbookError("bad-call", f"a {row.kind} row has no {missing[0]}", "Add it.")
        if len(row.text or "") > MAX_LENGTH:
            cause = f"a line is over {MAX_LENGTH:,} characters long"
            raise OffbookError("too-long", cause, "Say it in shorter lines.")
        role = None if row.kind == "state" else (row.role or WORLD).casefold()
        checked.append(replace(row, role=role, verb=row.verb and row.verb.casefold()))
    return checked


def _speechless(role: str) -> Decision:
    proposal = Proposal.say(role, SPEECHLESS)
    return Decision(role, [], [Attempt("speechless", "", [proposal], [])], proposal)
