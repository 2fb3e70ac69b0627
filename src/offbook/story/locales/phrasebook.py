"""Showing a scene in one locale."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from functools import partial

from msgspec.structs import replace

from offbook.character.blackboard import SceneState
from offbook.character.lore_menu import EVENT
from offbook.events import Event
from offbook.facts.arithmetic import atom
from offbook.lore.ask.reply import UNKNOWN_ID, UNSURE_ID, VERDICTS, Reply
from offbook.lore.talk import Answer, MenuItem, Option, View
from offbook.story.locales.model import ENGLISH, WORD, Locale, Phrase
from offbook.story.locales.slots import Pattern
from offbook.words.tokens import tokenize


class Phrasebook:
    """One locale's translations, for any number of scenes. What it lacks is shown as written."""

    def __init__(self, locale: Locale, names: Iterable[str]) -> None:
        self._names, self._plurals = frozenset(names), locale.plurals or ENGLISH
        self._fixed: dict[tuple[str, str], str] = {}
        self._slotted: dict[str, list[tuple[Pattern, Pattern, Phrase]]] = defaultdict(list)
        for phrase in locale.phrases:
            key, source, text = phrase.line_id + phrase.form, phrase.source, phrase.text
            if Pattern.is_plain(source + text):
                self._fixed.setdefault((key, source), text)
                continue
            pattern, translation = Pattern(source), Pattern(text)
            if not {*translation.slots, *filter(None, [phrase.count])} <= {*pattern.slots}:
                raise ValueError(f"the translation of {key} has a slot that its line lacks")
            if pattern.slots:
                self._slotted[phrase.line_id].append((pattern, translation, phrase))
            else:
                self._fixed.setdefault((key, pattern.filled({})), translation.filled({}))
        for own in self._slotted.values():  # "{n} coins" must not take the words of "{n} old coins"
            own.sort(key=lambda each: -len("".join(each[0].words)))

    def word(self, text: str, form: str = "") -> str:
        """Return a name, or the value of a slot: in a plural `form`, if it has that one."""
        for key in (WORD + form, WORD):
            if found := self._fixed.get((key, text)):
                return found
            # A thing gets a capital where it starts a line.
            if found := self._fixed.get((key, text[:1].lower() + text[1:])):
                return found[0].upper() + found[1:]
        most, is_list, last = text.rpartition(" and ")
        for _, ending, _ in self._slotted.get(WORD, ()) if is_list else ():
            items = ", ".join(map(self.word, most.split(", ")))
            return ending.filled({"most": items, "last": self.word(last)})
        return text

    def line(self, line_id: str, text: str, state: SceneState) -> str:
        """Return a line as it was said or offered. Narration has no id."""
        if found := self._fixed.get((line_id, text)):
            return found
        for id_, verdict in VERDICTS.items():
            rest = text.removeprefix(f"{verdict} ")
            if rest != text and (line_id, rest) in self._fixed:
                return f"{self._fixed.get((id_, verdict), verdict)} {self._fixed[line_id, rest]}"
        known: Callable[[], Container[str]] = partial(self._values, state)
        for pattern, translation, phrase in self._slotted.get(line_id, ()):
            if (values := pattern.values(text, known)) is None:
                continue
            if line_id == UNSURE_ID:
                return translation.filled({k: self._question(v) for k, v in values.items()})
            if not phrase.count or self._plurals.form(values[phrase.count]) == phrase.form:
                forms = self._forms(pattern, values)
                return translation.filled(
                    {k: self.word(v, forms.get(k, "")) for k, v in values.items()}
                )
        return text

    def _forms(self, pattern: Pattern, values: Mapping[str, str]) -> dict[str, str]:
        """Return the plural form of each slot that comes straight after a number."""
        neighbours = zip(pattern.slots, pattern.words[1:], pattern.slots[1:], strict=False)
        counted = ((values[a], b) for a, gap, b in neighbours if gap == " ")
        return {slot: self._plurals.form(n) for n, slot in counted if not isinstance(atom(n), str)}

    def event(self, event: Event, state: SceneState) -> Event:
        if not event.line_id or not event.text:
            return event
        return replace(event, text=self.line(event.line_id, event.text, state))

    def menu(self, items: Iterable[MenuItem], state: SceneState) -> list[MenuItem]:
        return [replace(item, text=self.line(item.id, item.text, state)) for item in items]

    def view(self, view: View, state: SceneState) -> View:
        say = partial(self.line, state=state)
        return replace(
            view,
            name=say("", view.name),
            text=say("", view.text),
            ways=tuple(Option(way.id, say("", way.text)) for way in view.ways),
            actions=tuple(Option(a.id, say(EVENT + a.id, a.text)) for a in view.actions),
        )

    def reply(self, reply: Reply, state: SceneState) -> Reply:
        id_ = reply.answer.voice or reply.answer.id if reply.answer else UNKNOWN_ID
        text = self.line(UNSURE_ID, self.line(id_, reply.text, state), state)
        answer = reply.answer and self._answer(reply.answer, state)
        return replace(reply, text=text, answer=answer, offers=(*self.menu(reply.offers, state),))

    def as_written(self, text: str, menu: Iterable[MenuItem], state: SceneState) -> str:
        """Return the story's words for the item whose translation was typed, or else the text."""
        words = tokenize(text)
        same = (item for item in menu if tokenize(self.line(item.id, item.text, state)) == words)
        return next((item.text for item in same if words), text)

    def place(self, name: str, ways: Iterable[Option], state: SceneState) -> str:
        """Return the id of the way that has this translated name, or else the name."""
        wanted = name.strip().casefold()
        same = (way for way in ways if self.line("", way.text, state).casefold() == wanted)
        return next((way.id for way in same), name)

    def _answer(self, answer: Answer, state: SceneState) -> Answer:
        say = partial(self.line, answer.id, state=state)
        question, text, short, full = map(
            say, (answer.question, answer.text, answer.short, answer.full)
        )
        text = self.line(answer.voice, answer.text, state) if answer.voice else text
        return replace(answer, question=question, text=text, short=short, full=full)

    def _question(self, text: str) -> str:
        return next((found for (_, source), found in self._fixed.items() if source == text), text)

    def _values(self, state: SceneState) -> set[str]:
        held = (value for thing in state.facts.things.values() for value in thing.values())
        spoken = (value[0] for value in state.thread.values.values())
        return {
            *map(str, held),
            *spoken,
            *self._names,
            *(x for key, x in self._fixed if key == WORD),
        }
