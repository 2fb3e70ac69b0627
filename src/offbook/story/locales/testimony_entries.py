"""The rows that testimony gives a translator: voices, the lines that frame them, and prompts."""

from collections.abc import Iterator

from offbook.drama.script import Line, Script
from offbook.lore.ask.model import LoreIndex, Voice
from offbook.lore.claims import Claims
from offbook.lore.model import Lore
from offbook.lore.tellers import Tellers
from offbook.lore.testimony import AGAIN, BACK, CONFRONT, HEARSAY, PROMPTS, PUT, REMARKS, UNMOVED
from offbook.moves.slots import escape
from offbook.story.locales.entry import Entry, digest
from offbook.story.locales.model import Plurals
from offbook.story.locales.written import cases


class TestimonyEntries:
    def __init__(
        self, lore: Lore, index: LoreIndex, script: Script, tellers: Tellers, player: str
    ) -> None:
        self._lore, self._index, self._script = lore, index, script
        self._tellers, self._player, self._claims = tellers, player, Claims(lore)
        self._cast = [role for role in lore.cast if role != player]
        self._can_put = bool(lore.evidence) or any(x.testimony.is_listed for x in lore.sentences)

    def entries(self, plurals: Plurals) -> Iterator[Entry]:
        yield from self._voices(plurals)
        yield from self._remarks()
        yield from self._prompts() if self._can_put else ()

    def _voices(self, plurals: Plurals) -> Iterator[Entry]:
        lore = self._lore
        uses: dict[str, tuple[int, str]] = {}
        for number, sentence in enumerate(lore.sentences):
            plain = lore.sentences[lore.subject(number)].text
            how = "Refusing to say" if self._claims.is_refusal(number) else "Their way to say"
            uses.setdefault(sentence.testimony.voice, (number, f'{how} "{plain}"'))
        for lie in lore.lies.values():
            text = lore.sentences[lie.sentence].text
            uses[lie.admits] = lie.sentence, f'Owning up to the lie "{text}"'
        for voice in self._script.voices:
            number, context = uses[voice.id]
            topic = lore.topics[lore.sentences[number].topic]
            own = self._claims.lines.get(number, ())
            tokens = (*topic.rule.needs, *(t for x in own for t in (*x.needs, *x.gives)))
            for line in (each for each in voice.body if isinstance(each, Line)):
                for variant in line.variants:
                    tags = " ".join(f"#{tag}" for tag in variant.tags)
                    entry = Entry(
                        id=variant.id,
                        line_id=variant.id,
                        kind="line",
                        speakers=tuple(who for who in topic.knowers if who != self._player),
                        text="",
                        context="; ".join(filter(None, (context, tags))),
                        place=line.place,
                        tokens=tokens,
                    )
                    yield from cases(entry, variant.parts, plurals)

    def _remarks(self) -> Iterator[Entry]:
        has_testimony = self._lore.has_testimony
        for role in self._cast:
            own = self._index.voices.get(role, Voice()).remarks
            is_said = {
                HEARSAY: self._gossips(role),
                AGAIN: has_testimony or AGAIN in own,
                UNMOVED: self._can_put,
            }
            for name, stock in ((x, each) for x, each in REMARKS.items() if is_said[x]):
                for text in own.get(name, [stock.text]):
                    id_ = name if text == stock.text else f"{name}.{digest(text)}"
                    yield Entry(
                        id=id_,
                        line_id=name,
                        kind="answer",
                        speakers=(role,),
                        text=text,
                        context=stock.context,
                    )

    def _gossips(self, role: str) -> bool:
        lore = self._lore
        tellers = [self._tellers.of(number) for number in range(len(lore.topics))]
        return any(
            role in tellers[each.topic] and (each.testimony.source or not lore.is_own(number, role))
            for number, each in enumerate(lore.sentences)
        )

    def _prompts(self) -> Iterator[Entry]:
        """Each is written out in full, since its grammar may depend on what fills it."""
        lore, claims = self._lore, self._claims
        things = {thing.id: thing.name for thing in self._script.things}
        yield self._prompt(CONFRONT + BACK, BACK)
        for role in self._cast:
            yield self._prompt(CONFRONT + role, "confront", name=lore.cast[role])
        for token, name in lore.evidence.items():
            yield self._prompt(PUT + token, "evidence", (token,), thing=things.get(token, name))
        for number, sentence in enumerate(lore.sentences):
            own = claims.lines.get(number, [])
            tokens = tuple(token for line in own for token in (*line.needs, *line.gives))
            for role in self._tellers.of(sentence.topic) if sentence.testimony.is_listed else ():
                for id_ in ("", *(line.id for line in own if claims.may_ask(line, role))):
                    text, _ = claims.words(number, id_, role, self._player)
                    name = lore.cast[role]
                    yield self._prompt(PUT + sentence.id, "claim", tokens, name=name, claim=text)

    def _prompt(self, id_: str, key: str, tokens: tuple[str, ...] = (), **values: str) -> Entry:
        return Entry(
            id=id_,
            line_id=id_,
            kind="choice",
            speakers=(self._player,),
            text=escape(self._lore.prompt(key, **values)),
            context=PROMPTS[key].context,
            tokens=tokens,
        )
