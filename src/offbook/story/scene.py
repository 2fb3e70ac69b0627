"""A scene: one play-through of a story, a call at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import isfinite
from random import Random

from msgspec.structs import replace

from offbook.character import answering, lore_menu
from offbook.character.conversation import Conversation
from offbook.character.decisions import Why
from offbook.character.round import Round
from offbook.character.sources import choices
from offbook.character.stage import Stage
from offbook.drama.memory import ENDING
from offbook.errors import OffbookError
from offbook.events import Event
from offbook.facts.store import STORY, Atom, plain
from offbook.lore.testimony import CONFRONT, PUT
from offbook.rules.understander import check_length
from offbook.rules.understanding import Act, Listeners
from offbook.story import menus
from offbook.story.calls import (
    character_here,
    checked_rows,
    named,
    value_rows,
    variable_named,
    wanted_act,
)
from offbook.story.formats import saves
from offbook.story.locales.model import nearest_locale
from offbook.story.locales.phrasebook import Phrasebook
from offbook.story.standing import Standing
from offbook.story.turn import Turn
from offbook.story.undoing import all_or_nothing
from offbook.world.base import ENDED, PLACE, Refusal, state_row
from offbook.world.declared import DeclaredWorld


def _is_saveable(value: object) -> bool:
    """JSON has no NaN, and no half of a surrogate pair."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode() == value
    return isinstance(value, int) or (isinstance(value, float) and isfinite(value))


class Scene(Standing):
    """Get one from `Story.start` or `Story.resume`. A call that raises changes nothing."""

    def __init__(
        self,
        stage: Stage,
        is_new: bool,
        phrasebooks: Mapping[str, Phrasebook] | None = None,
        gone: Sequence[str] = (),
    ) -> None:
        super().__init__(stage, phrasebooks or {})
        state, runtime, questions = stage.state, self._runtime, stage.company.questions
        self._menus = lore_menu.Menus(runtime, questions.reads) if runtime and questions else None
        acts = stage.company.hearer.understander.book.acts
        self._listeners = Listeners([*acts, *stage.company.unruled])
        state.talk.player, note = self.player, ""
        if is_new and not state.engine:
            stage.happen(stage.world.opening(Random(state.seed)), generated=False)
        gone = [] if is_new else [*saves.carry_over(stage), *gone]
        if state.locale and not self._phrasebook:
            gone.append(f'the locale "{state.locale}" is gone')
            state.locale = ""
        if runtime and "topic" not in state.facts.relations:  # new, or saved before it had lore
            texts = (
                runtime.open(state.facts, state.talk),
                runtime.look(state.facts, state.talk).text,
            )
            note = "\n\n".join(map(self.translated, filter(None, texts)))
        state.progress.edition = stage.book.script.edition
        Round(stage).director.set_up()
        self.opening = self._play(0).noted(note) if is_new else replace(self.still(), gone=gone)

    @all_or_nothing
    def say(self, text: str, to: str | None = None) -> Turn:
        """Say a line: to one character, to whomever it calls by name, or to whoever answers."""
        stage, state = self._stage, self._state
        if self.ended:
            return self.still()
        # Calling to someone who has stepped out is no mistake: those who are left answer.
        is_out = to and self.memory.is_away(stage.book.cast.find(to) or "")
        to = character_here(stage, to) if to and not is_out else None
        # Half a surrogate pair, as some terminals send, could not be saved.
        text = text.encode(errors="replace").decode()
        if book := self._phrasebook:
            check_length(text)
            offered = menus.menu(stage, choices.on_offer(stage, Round(stage).director), self._menus)
            text = book.as_written(text, offered, state)
        round_ = Round(stage)
        heard = answering.answer(round_, text, to, self._listeners.notify)
        turn = self._play(heard.first, round_)
        replies = [book.reply(each, state) if book else each for each in heard.replies]
        return replace(
            turn,
            menu=turn.menu if turn.ended else menus.with_offers(turn.menu, replies),
            understanding=heard.understanding,
            utterance=heard.utterance,
            bids=heard.bids,
            replies=replies,
        )

    @all_or_nothing
    def choose(self, id: str, to: str | None = None) -> Turn:
        """Take an item of the menu, by its id. One that is not on offer is refused."""
        stage, state, first = self._stage, self._state, len(self._state.log)
        if self.ended:
            return self.still()
        to, round_ = character_here(stage, to) if to else None, Round(stage)
        state.conversation.options = []
        director, line = round_.director, Event(kind="say", role=self.player, to=to, line_id=id)
        if choice := choices.on_offer(stage, director).get(id):
            stage.say(replace(line, text=choice.text), is_scripted=True)
            director.choose(choice.offer)
        elif self._runtime and id.startswith(lore_menu.EVENT):
            note = self._runtime.trigger(state.facts, state.talk, id.removeprefix(lore_menu.EVENT))
            return self._play(first).noted(self.translated(note))
        elif self._runtime and id.startswith(CONFRONT):
            state.talk.confronting = menus.confronted(stage, id)
            return self.still()
        elif self._runtime and id.startswith(PUT):
            put, text = menus.chosen_put(stage, id, to)
            stage.say(replace(line, text=text, to=put.to), is_scripted=True)
            answering.answer_put(round_, put)
        else:
            answer = menus.chosen_question(stage, self._menus, id, to)
            stage.say(replace(line, text=answer.question, to=answer.speaker), is_scripted=True)
            answering.answer_chosen(round_, answer)
        return self._play(first, round_)

    @all_or_nothing
    def enter(self, scene: str = "") -> Turn:
        """Turn to one of the script's scenes, or with no name, to its main line.

        One that was left goes on from there. One that has ended, or is new, starts at its top.
        """
        stage, state, first = self._stage, self._state, len(self._state.log)
        scene = scene and named("scene", scene, stage.book.scenes)
        if state.pending:
            raise OffbookError("bad-call", "an act is pending", "Report on it first.")
        round_ = Round(stage)
        round_.director.stack.enter(scene, is_over=state.ended)
        state.ended, state.addressed, state.progress.quiet_since = False, "", state.time
        state.conversation = Conversation(told=state.conversation.told)
        for variable in (ENDED, ENDING):
            state.facts.set(STORY, variable, "")
        return self._play(first, round_)

    @all_or_nothing
    def address(self, to: str | None) -> Turn:
        """Show one character's menu, or with None, everyone's."""
        state = self._state
        state.addressed = character_here(self._stage, to) if to and not self.ended else ""
        state.conversation.addressee, state.talk.confronting = state.addressed, ""
        state.progress.floor = state.addressed or state.progress.floor
        return self.still()

    @all_or_nothing
    def go(self, place: str) -> Turn:
        """Go to a place of the story's quests, or of its world."""
        stage, state, first = self._stage, self._state, len(self._state.log)
        if self.ended:
            return self.still()
        if (runtime := self._runtime) and runtime.lore.places:
            if book := self._phrasebook:
                place = book.place(place, runtime.look(state.facts, state.talk).ways, state)
            note = runtime.go(state.facts, state.talk, place).text
        else:
            places = stage.world.places if isinstance(stage.world, DeclaredWorld) else {}
            note = places[place := named("place", place, places)]
            stage.happen([state_row(self.player, PLACE, place)])
        state.addressed = state.conversation.addressee = state.talk.confronting = ""
        return self._play(first).noted(self.translated(note))

    @all_or_nothing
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
            return self.observe([act, *value_rows(act, values)])
        if values and isinstance(stage.world, DeclaredWorld):
            cause = "this story's world decides what an act changes"
            raise OffbookError("bad-call", cause, "Leave out the values.")
        resolved = stage.world.resolve(wanted_act(stage, verb, object, target, id), state.facts)
        if isinstance(resolved, Refusal):
            return replace(self.still(), refused=self.translated(resolved.reason))
        note = stage.perform(resolved, values=value_rows(resolved, values))
        return self._play(first).noted(self.translated(note))

    @all_or_nothing
    def wait(self, seconds: float) -> Turn:
        """Let time pass. A character that has waited long enough moves the scene on."""
        if not isinstance(seconds, int | float) or not 0 <= seconds <= 1e9:
            repair = "Give 0 or more, up to a billion."
            raise OffbookError("bad-call", f"cannot wait {seconds!r} seconds", repair)
        stage, first = self._stage, len(self._state.log)
        if self.ended:
            return self.still()
        self._state.time = self._state.rules.seconds = self._state.time + seconds
        expired = [] if self._state.pending else stage.expired()
        # Only the player's main partner breaks a silence: a chef does not cook out of boredom.
        due = [role for role in stage.partners(self.player)[:1] if role in expired]
        round_ = Round(stage)
        round_.fall_silent()
        turn = self._play(first, round_, due)
        for role in expired:
            if (mind := stage.boards[role].mind).waiting_since is not None:
                mind.waiting_since = self._state.time
        return turn

    @all_or_nothing
    def observe(self, rows: Iterable[Event]) -> Turn:
        """Tell the characters what happened in the game: anyone's lines, acts and state rows."""
        first = len(self._state.log)
        if self.ended:
            return self.still()
        self._stage.happen(checked_rows(rows))
        return self._play(first)

    @all_or_nothing
    def report(self, ok: bool = True, rows: Iterable[Event] = (), reason: str = "") -> Turn:
        """Say how the engine's `pending` act went. `rows` are its effects, and what followed."""
        stage, state, first = self._stage, self._state, len(self._state.log)
        act, rows = state.pending, checked_rows(rows)
        if self.ended:
            return self.still()
        if not act:
            cause, repair = "no act is pending", "Report only when a turn has `pending`."
            raise OffbookError("bad-call", cause, repair)
        state.pending = None
        stage.happen([act, *rows] if ok else rows, generated=ok)
        if not ok:
            stage.fail(act, reason or "the game said so")
        return self._play(first, due=[] if ok else [stage.part(act.role or "")])

    def set(self, variable: str, value: Atom | bool, id: str = STORY) -> Turn:
        """Set a variable as the script names it, like `fare` or `Ann.trust`, or one of `id`'s."""
        id, variable = variable_named(self._stage, id, variable)
        return self.observe([state_row(id, variable, value)])

    @all_or_nothing
    def send(self, event: str, *args: Atom, to: str | None = None) -> Turn:
        """Send one of the game's events, for anyone or for one character to bark on."""
        stage, first = self._stage, len(self._state.log)
        if self.ended:
            return self.still()
        if not all(map(_is_saveable, args)):
            cause = f"an event cannot have the arguments {args!a}"
            raise OffbookError("bad-call", cause, "Give text and finite numbers.")
        name = named("event", event, stage.book.script.events)
        to = character_here(stage, to) if to else None
        round_ = Round(stage)
        round_.bark((name, tuple(map(plain, args))), to)
        return self._play(first, round_)

    def listen(self, act: str | None, listener: Callable[[Act], object]) -> None:
        """Call a function with each of the player's discourse acts of this name, or with all."""
        self._listeners.add(act, listener)

    def switch(self, beat: str | None) -> None:
        """Use a beat's rules beside the global ones, or with None, only the global ones."""
        self._stage.company.hearer.understander.switch(self._state.rules, beat)

    def set_locale(self, locale: str | None) -> Turn:
        """Show the scene in another locale from now on, and return its menu in that one."""
        self._state.locale = nearest_locale(locale or "", self._phrasebooks)
        self._phrasebook = self._phrasebooks.get(self._state.locale)
        return self.still()

    def still(self) -> Turn:
        """Return a turn in which nothing happens."""
        return self._turn(len(self._state.log), Round(self._stage))

    def _play(self, first: int, round_: Round | None = None, due: Sequence[str] = ()) -> Turn:
        round_ = round_ or Round(self._stage)
        round_.play_on(due)
        if len(self._state.log) > first:
            self._state.talk.confronting = ""
        return self._turn(first, round_)

    def _turn(self, first: int, round_: Round) -> Turn:
        stage, state, runtime, note = self._stage, self._state, self._runtime, ""
        if runtime and not state.ended and (ending := runtime.ending(state.facts, state.talk)):
            note = self.translated(runtime.lore.endings[ending].text)
            state.facts.set(STORY, ENDING, ending)
            stage.end()
        signals, stage.signals = stage.signals, []
        written = {} if state.ended else choices.on_offer(stage, round_.director)
        events = state.log[first:]
        menu = [] if state.ended else menus.menu(stage, written, self._menus)
        if book := self._phrasebook:
            events, menu = [book.event(each, state) for each in events], book.menu(menu, state)
        return Turn(
            events=events,
            why=Why(round_.why),
            menu=menu,
            signals=signals,
            tags=round_.tags | {id_: each.tags for id_, each in written.items() if each.tags},
            ended=state.ended,
            ending=str(state.facts.get(STORY, ENDING)),
            note=note,
            pending=state.pending,
        )
