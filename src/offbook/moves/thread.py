"""The thread of a scene: what has been asked for, said and done. Its size is bounded."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, convert, to_builtins

from offbook.events import Event
from offbook.moves.move import Move
from offbook.moves.names import Named
from offbook.moves.reading import Reading

RECENT = 12
_MENTIONS = 16
_TOPIC_WORDS = 60
_LINES = 30
_HANDLED = 8


class Mention(Struct):
    """A thing that has come up in talk, and what has been done about it since."""

    thing: str
    role: str
    status: Literal["request", "mention", "refused"]
    at: int  # the move that brought it up
    last: int  # the last move that had to do with it
    done: list[str] = []  # general moves
    acts: int = 0
    kind: str = ""  # of the line that brought it up
    wording: list[str] = []
    manner: list[str] = []
    is_answered: bool = False  # somebody else has spoken to it


class Said(Struct, array_like=True):
    at: int
    wording: list[str]
    words: list[str]  # its content words, with things and values as they were typed
    manner: list[str] = []


class Thread(Struct):
    moves: int = 0
    recent: list[Move] = []
    acts: list[Move] = []
    by_role: dict[str, list[Move]] = {}
    counts: dict[str, int] = {}  # by a move's name, and by its general name
    last_at: dict[str, int] = {}
    then: dict[str, tuple[str, str]] = {}  # a move: the name and general name of what last followed
    segment: list[str] = []  # the kinds of line since the last act
    said: dict[str, Said] = {}  # each role's last line
    lines: list[str] = []  # the ids of those that characters said last
    topic: list[str] = []  # recent content words
    mentions: list[Mention] = []
    touched: dict[str, tuple[str, int]] = {}  # thing: the last act on it, and when
    handled: list[str] = []  # the last instances that were acted on
    values: dict[str, tuple[str, str, int]] = {}  # variable: its last value, whose, and when set
    told: dict[str, tuple[str, int]] = {}  # variable: the value that a line gave it, and when
    amounts: dict[str, list[float]] = {}  # see `Amounts`
    amount_at: int = -1  # the move that named the last

    @property
    def prompt(self) -> str:
        """The general name of the last move."""
        return self.recent[-1].general if self.recent else ""

    def follow(self, event: Event, changes: Iterable[Event], reading: Reading | None) -> None:
        """Take in a row and its effects. A line comes with its reading."""
        if reading:
            self.add_line(reading, event.line_id)
            self.add_state(changes)
        else:
            self.add_act(event, changes)

    def add_line(self, reading: Reading, line_id: str | None = None) -> None:
        move = reading.move
        if line_id:
            self.lines = [*self.lines[1 - _LINES :], line_id]
        self._add(move)
        self.add_amount(move.role, reading.amount)
        self.segment = [*(each for each in self.segment if each != move.general), move.general]
        self.said[move.role] = Said(self.moves, reading.wording, reading.topic, reading.manner)
        self.topic = list(dict.fromkeys(reading.topic + self.topic))[:_TOPIC_WORDS]
        self.told.update((variable, (value, self.moves)) for variable, value in reading.told)
        for request in self.open_requests():
            if request.role != move.role and request.at == self.moves - 1:
                request.is_answered = not reading.things or request.thing == move.thing
                break
        if reading.corrects:
            self._refuse(each for each in self.open_requests() if each.role == move.role)
        for named in reading.things:
            if named.is_refused:
                self._refuse(each for each in self.mentions if each.thing == named.thing)
                self._mention(named.thing, "refused", reading)
            else:
                self._hear_of(named.thing, named.number, reading)

    def add_amount(self, role: str, amount: float | None) -> None:
        if amount is not None:
            first, *rest = [*self.amounts.pop(role, []), amount]
            self.amounts[role], self.amount_at = [first, *rest[-2:]], self.moves

    def add_act(self, act: Event, changes: Iterable[Event]) -> None:
        move = Move.of_act(act)
        self._add(move)
        self.acts = [*self.acts[-3:], move]
        self.segment = []
        if move.thing:
            self.touched[move.thing] = (move.general, self.moves)
        if act.id:
            self.handled = [*(each for each in self.handled if each != act.id), act.id][-_HANDLED:]
            # A new result replaces the old one whole, even if it is empty.
            self.values = {name: each for name, each in self.values.items() if each[1] != act.id}
        if mention := self.mention_for(move):
            self._follow_up(mention, move)
            mention.acts += 1
        self.add_state(changes)

    def add_state(self, changes: Iterable[Event]) -> None:
        for row in changes:
            self.values.pop(row.variable or "", None)
            if row.variable and row.value:
                self.values[row.variable] = (row.value, row.id or "", self.moves)

    def open_requests(self) -> list[Mention]:
        """Return what was asked for and not yet acted on, oldest first."""
        return [each for each in self.mentions if each.status == "request" and not each.acts]

    def take_up(self, request: Mention) -> None:
        """Bring an older request back into focus, as it is about to be answered."""
        request.at = request.last = self.moves

    def drop_errands(self) -> None:
        """Give up all that was asked for before the last move, begun or not."""
        self._refuse(x for x in self.mentions if x.status == "request" and x.at < self.moves)

    def request_for(self, move: Move) -> Mention | None:
        """Return the request for a move's thing that has not had such a move."""
        general = move.general
        lacking = [
            each
            for each in self.mentions
            if each.thing == move.thing and each.status == "request" and general not in each.done
        ]
        # One that is under way comes before one that is waiting, and before a stale one.
        return max(lacking, key=lambda each: each.last, default=None)

    def mention_for(self, move: Move) -> Mention | None:
        """Return the mention that a move would follow up: its request, or else the last."""
        about = (each for each in reversed(self.mentions) if each.thing == move.thing)
        return self.request_for(move) or next(about, None)

    def recalling(self, request: Mention) -> "Thread":
        """Return the thread as it would be had a request just been made. This one is unchanged."""
        thread = convert(to_builtins(self), Thread)
        thread.mentions = [
            each for each in thread.mentions if each.status != "request" or each.acts
        ]
        named = [Named(request.thing, 0, 0)]
        move = Move(request.role, kind=request.kind, thing=request.thing)
        thread.add_line(Reading(move, request.wording, request.manner, [], named, [request.thing]))
        return thread

    def _add(self, move: Move) -> None:
        self.moves += 1
        contexts = [name for last in self.recent[-1:] for name in (last.name, last.general)]
        contexts += [f"act {last.name}" for last in self.acts[-1:] if move.verb]
        self.then.update(dict.fromkeys(contexts, (move.name, move.general)))
        self.recent = [*self.recent[1 - RECENT :], move]
        self.by_role[move.role] = [*self.by_role.get(move.role, ())[-2:], move]
        for name in dict.fromkeys((move.general, move.name)):
            self.counts[name] = self.counts.get(name, 0) + 1
            self.last_at[name] = self.moves

    def _hear_of(self, thing: str, number: int, reading: Reading) -> None:
        move = reading.move._replace(thing=thing)
        mention = self.mention_for(move)
        waiting = next((each for each in self.open_requests() if each.thing == thing), None)
        if thing in reading.asked and waiting and waiting.role == move.role:
            waiting.at = waiting.last = self.moves  # asked again, it is as if newly asked
            waiting.is_answered = False
        elif thing in reading.asked and waiting:
            self._follow_up(waiting, move)
        elif thing in reading.asked:
            for _ in range(number):
                self._mention(thing, "request", reading)
        elif mention and mention.status != "refused":
            self._follow_up(mention, move)
        else:
            self._mention(thing, "mention", reading)

    def _mention(
        self, thing: str, status: Literal["request", "mention", "refused"], reading: Reading
    ) -> None:
        role, kind, now = reading.move.role, reading.move.kind, self.moves
        mention = Mention(
            thing, role, status, now, now, [], 0, kind, reading.wording, reading.manner
        )
        self.mentions = [*self.mentions[1 - _MENTIONS :], mention]

    def _follow_up(self, mention: Mention, move: Move) -> None:
        mention.done = [*(each for each in mention.done if each != move.general), move.general]
        mention.last = self.moves
        mention.is_answered |= move.role != mention.role

    def _refuse(self, mentions: Iterable[Mention]) -> None:
        for mention in mentions:
            mention.status = "refused"
