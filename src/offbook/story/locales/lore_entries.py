"""All that lore shows: each wording of each question and answer, and the quests' narration."""

from collections.abc import Iterator

from msgspec.structs import replace

from offbook.character.lore_menu import EVENT
from offbook.errors import Place
from offbook.lore.ask.model import LoreIndex, Telling
from offbook.lore.ask.reply import QUOTED, UNKNOWN, UNKNOWN_ID, UNSURE, UNSURE_ID, VERDICTS
from offbook.lore.deixis import SLOT, answered, asked
from offbook.lore.manners import in_manner, manner_for, manners_of, plain
from offbook.lore.model import WRITTEN, Line, Lore
from offbook.lore.tellers import Tellers
from offbook.moves.slots import escape
from offbook.story.locales.entry import Entry, digest


class LoreEntries:
    """A line has one id in play, whoever says it and in whatever manner; here each has a row."""

    def __init__(self, lore: Lore, index: LoreIndex, tellers: Tellers, player: str) -> None:
        self._lore = lore
        self._index = index
        self._tellers = tellers
        self._player = player

    def __iter__(self) -> Iterator[Entry]:
        for line in self._lore.lines:
            if line.shown:
                yield from self._line(line)
        for telling in self._index.tellings:
            if telling.quotable and not telling.line:
                yield from self._quotes(telling)
        yield from self._unknowns()
        yield from self._narration()

    def _line(self, line: Line) -> Iterator[Entry]:
        lore, player = self._lore, self._player
        sentence = lore.sentences[line.sentence]
        tellers = self._tellers.of(sentence.topic)
        tellers = [x for x in tellers if line.kind != WRITTEN or lore.is_own(line.sentence, x)]
        tokens = (*line.needs, *line.gives, *lore.topics[sentence.topic].rule.needs)
        base = Entry(id=line.id, line_id=line.id, kind="answer", text="", tokens=tokens)
        base = replace(base, place=Place(sentence.file, sentence.line))
        named = {slot[1] for slot in SLOT.finditer(line.question + line.answer + line.full)}
        for role in tellers:
            # Only a speaker whom the line names words it in a way of their own.
            person = role if role in named else "other"
            own = "" if role == tellers[0] or named.isdisjoint((role, tellers[0])) else f".{person}"
            question = asked(line.question, role, player)
            short, full = (answered(text, role, player) for text in (line.answer, line.full))
            context = f'Asked of {lore.cast[role]}. The answer is "{short}"'
            yield replace(
                base,
                id=f"{line.id}{own}.question",
                kind="question",
                speakers=(player,),
                text=escape(question),
                context=context,
            )
            said = replace(base, speakers=(role,), context=f'In answer to "{question}"')
            for mood, say in self._manners(role, line.id):
                text = in_manner(say, short, full)
                yield replace(said, id=f"{line.id}{own}{mood}", text=escape(text))
            said = replace(said, context=f'In answer to a typed question like "{question}"')
            yield from self._worded(replace(said, id=f"{line.id}{own}.full"), full)

    def _quotes(self, telling: Telling) -> Iterator[Entry]:
        """Yield a sentence said whole."""
        sentence = self._lore.sentences[telling.sentence]
        line_id = sentence.id + QUOTED
        for role in self._tellers.knowers(sentence.topic):
            if telling.me not in ("", role):
                continue
            base = Entry(
                id=line_id,
                line_id=line_id,
                kind="answer",
                speakers=(role,),
                text="",
                context="In answer to a typed question that the menu does not have",
                place=Place(sentence.file, sentence.line),
                tokens=(*telling.tokens, *self._lore.topics[sentence.topic].rule.needs),
            )
            yield from self._worded(base, sentence.text, sentence.id)

    def _unknowns(self) -> Iterator[Entry]:
        base = Entry(id=UNKNOWN_ID, line_id=UNKNOWN_ID, kind="answer", text="")
        base = replace(base, context="In answer to a typed question that they cannot answer")
        for role in (role for role in self._lore.cast if role != self._player):
            voice = self._index.voices.get(role)
            usual = [in_manner(say, UNKNOWN) for m in manners_of(self._lore, role) for say in m.say]
            for text in voice.unknown if voice and voice.unknown else usual:
                id_ = UNKNOWN_ID if text == UNKNOWN else f"{UNKNOWN_ID}.{digest(text)}"
                yield replace(base, id=id_, speakers=(role,), text=escape(text))
            for text in voice.unsure if voice and voice.unsure else [UNSURE]:
                id_ = UNSURE_ID if text == UNSURE else f"{UNSURE_ID}.{digest(text)}"
                context = "Asking which of two of the menu's questions the player meant"
                yield replace(
                    base, id=id_, line_id=UNSURE_ID, speakers=(role,), text=text, context=context
                )
            for id_, text in VERDICTS.items():
                context = "Said before the fact that settles a question"
                yield replace(
                    base, id=id_, line_id=id_, speakers=(role,), text=text, context=context
                )

    def _narration(self) -> Iterator[Entry]:
        lore = self._lore
        yield narration("story:opening", lore.opening, "The story's first words")
        for name, place in lore.places.items():
            yield narration(f"place:{name}.name", place.name, "The name of a place")
            entry = narration(f"place:{name}", place.text, f"On arriving at {place.name}")
            yield replace(entry, place=place.rule.source)
        for name, event in lore.events.items():
            id_, place_ = EVENT + name, event.rule.source
            label = Entry(id=id_, line_id=id_, kind="action", text=escape(event.label))
            yield replace(label, context="Something that the player can do", place=place_)
            entry = narration(f"{id_}.text", event.text, f"What follows: {event.label or name}")
            yield replace(entry, place=place_, tokens=(*event.rule.needs, *event.rule.gives))
        for name, ending in lore.endings.items():
            entry = narration(f"ending:{name}", ending.text, "An ending")
            yield replace(entry, place=ending.rule.source, tokens=(*lore.tokens,))

    def _worded(self, entry: Entry, text: str, key: str = "") -> Iterator[Entry]:
        for mood, say in self._manners(entry.speakers[0], key or entry.line_id):
            yield replace(entry, id=entry.id + mood, text=escape(in_manner(say, text)))

    def _manners(self, role: str, key: str) -> list[tuple[str, str]]:
        """Return each way that someone may put an answer, the usual first, with its id's suffix."""
        says = [manner_for(manner.say, key) for manner in manners_of(self._lore, role)][::-1]
        return [("" if say == plain(self._lore) else f".{digest(say, 2)}", say) for say in says]


def narration(id_: str, text: str, context: str) -> Entry:
    return Entry(id=id_, kind="narration", text=escape(text), context=context)
