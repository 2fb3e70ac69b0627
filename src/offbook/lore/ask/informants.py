"""Characters who answer typed questions, under the same gates as their menus."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from typing import NamedTuple
from zlib import crc32

import numpy as np
from msgspec.structs import replace

from offbook.arrays import Floats
from offbook.facts.store import FactStore
from offbook.lore.ask.model import LoreIndex, Voice
from offbook.lore.ask.reply import QUOTED, UNKNOWN, UNKNOWN_ID, Reply
from offbook.lore.ask.search import Shelf
from offbook.lore.ask.spans import kind_of, short_answer
from offbook.lore.ask.wording import Cast, bare, is_topical, turned
from offbook.lore.deixis import asked
from offbook.lore.manners import in_manner
from offbook.lore.model import NARRATOR, Line, Lore
from offbook.lore.runtime import LoreRuntime
from offbook.lore.talk import Answer, MenuItem, Talk
from offbook.words.encoder import Encoder
from offbook.words.tokens import plain_words, tokenize

# The score needed to answer, and to offer a question instead: by words alone, and with meaning.
_SURE = {False: 0.32, True: 0.425}
_NEAR = {False: 0.12, True: 0.27}
_SAME = 0.5  # the share of words at which a typed question is taken for a line's
_OFFERS = 3
_READINGS = 6  # of a pronoun


class _Asking(NamedTuple):
    facts: FactStore
    talk: Talk
    to: str
    question: str


class _Fit(NamedTuple):
    """How well a line of the menu fits a typed question. The better is the greater."""

    same: bool = False  # it asks the same kind of thing, in much the same words
    gives: bool = False
    whole: bool = False  # it has every word typed
    share: float = 0
    line: str = ""


class _Open(NamedTuple):
    """What one character may tell now."""

    shelf: Shelf
    lines: dict[int, list[Line]]  # those that the menu would answer, by sentence


class Informants(LoreRuntime):
    """A village that also takes typed questions."""

    def __init__(self, lore: Lore, index: LoreIndex, encoder: Encoder | None) -> None:
        super().__init__(lore)
        self._index = index
        self._encoder = encoder if index.vectors is not None else None
        if index.vectors is not None and encoder is None:
            raise ValueError("the lore was indexed with an encoder that is not there")
        self._cast = Cast(lore.cast, index.voices)
        self._quoted = {each.id + QUOTED: number for number, each in enumerate(lore.sentences)}
        self._word_stems = lru_cache(maxsize=10_000)(self._cast.stems)
        self._wordings = cache(self._word_all)
        self._shelve = lru_cache(maxsize=64)(self._open)

    def ask(
        self,
        facts: FactStore,
        talk: Talk,
        to: str,
        question: str,
        earlier: Sequence[str] = (),
        hushed: frozenset[str] = frozenset(),
    ) -> Reply:
        """Return someone's reply to a question, changing nothing: `commit` its answer for that.

        `earlier` holds the last lines spoken, the latest first, and `hushed` the ids of answers
        that the rest of the story forbids. The answer is just what it would be if all that may
        not be told now had never been written.
        """
        asking = _Asking(facts, talk, to, bare(question))
        found = self._tellable(asking, hushed)
        if found is None:
            return self._unknown(asking)
        shelf = found.shelf
        asking = asking._replace(question=self._resolved(shelf, asking.question, earlier, to))
        words = self._stems(shelf, asking.question, to)
        if exact := self._on_menu(asking, found):
            answer = self.answer(facts, talk, to, exact.id)
            return Reply(to, asking.question, answer.text, answer, 1)
        if {word for word in words if is_topical(word)} <= {f"@{to}"}:  # "what do you do?"
            scores = shelf.scores([f"@{to}"])
            return self._unknown(asking, self._offers(asking, found, scores) if words else ())
        spoken = " ".join(map(shelf.repair, tokenize(asking.question))) + "?"
        spoken = spoken if to == NARRATOR else turned(spoken)
        scores = shelf.scores(words, self._encoder.encode(spoken) if self._encoder else None)
        best = int(scores.argmax())
        score = round(float(scores[best]), 3)
        if score < _SURE[bool(self._encoder)]:
            return self._unknown(asking, self._offers(asking, found, scores), score)
        answer = self._told(asking, found, best, words)
        return Reply(to, asking.question, answer.text, answer, score)

    def voice(self, role: str) -> Voice:
        return self._index.voices.get(role, Voice())

    def commit(self, facts: FactStore, talk: Talk, answer: Answer) -> None:
        """Record an answer. A quoted sentence counts as each line of it that is on offer."""
        if (number := self._quoted.get(answer.id)) is None:
            if answer.id != UNKNOWN_ID:
                super().commit(facts, talk, answer)
            return
        enabled = self._bins(facts, talk, answer.speaker)
        for at, line in enumerate(self._ranker.lines):
            if line.sentence == number and enabled[at]:
                super().commit(facts, talk, replace(answer, id=line.id))
        topic = self.lore.topics[self.lore.sentences[number].topic]
        if facts.add("told", topic.id):
            self._fire(topic.rule, facts, talk, answer.speaker)

    def _tellable(self, asking: _Asking, hushed: frozenset[str]) -> _Open | None:
        facts, talk, to, _ = asking
        if to not in self.present(facts, talk) or self.ending(facts, talk):
            return None
        held = self.held(facts)
        topics = frozenset(
            number
            for number in self._known(facts, to)
            if self._can(self.lore.topics[number].rule, facts, talk, held, to)
        )
        enabled = (self._bins(facts, talk, to) > 0).tobytes()
        return self._shelve(to, topics, frozenset(held), enabled, hushed)

    def _open(
        self,
        to: str,
        topics: frozenset[int],
        held: frozenset[str],
        enabled: bytes,
        hushed: frozenset[str],
    ) -> _Open | None:
        """Shelve each sentence that may be said whole, and of the rest, the menu's lines.

        A sentence with a token that the player lacks is never said whole, so that tokens are won
        only as the menu would give them.
        """
        lines: dict[int, list[Line]] = defaultdict(list)
        for line, is_enabled in zip(self._ranker.lines, enabled, strict=True):
            if is_enabled and line.id not in hushed:
                lines[line.sentence].append(line)
        ids = {line.id for own in lines.values() for line in own}
        numbers, whole = [], set()
        for number, telling in enumerate(self._index.tellings):
            sentence = self.lore.sentences[telling.sentence]
            if telling.line:
                if telling.line in ids and telling.sentence not in whole:
                    numbers.append(number)
            elif (
                telling.quotable
                and telling.me in ("", to)
                and sentence.topic in topics
                and held.issuperset(telling.tokens)
                and sentence.id + QUOTED not in hushed
            ):
                whole.add(telling.sentence)
                numbers.append(number)
        return _Open(Shelf(self._index, np.array(numbers)), dict(lines)) if numbers else None

    def _stems(self, shelf: Shelf, question: str, to: str) -> list[str]:
        return self._cast.stems(" ".join(map(shelf.repair, plain_words(question))), you=to)

    def _resolved(self, shelf: Shelf, question: str, earlier: Sequence[str], to: str) -> str:
        """Return the reading of a pronoun that fits what is known best; of equals, the latest."""
        readings = list(islice(self._cast.readings(question, earlier, to), _READINGS))
        if not readings:
            return question
        rest = shelf.overlap(self._stems(shelf, question, to))
        # What the pronoun means must be in a telling that bears on the rest of the question too.
        fits = [
            (shelf.overlap(self._stems(shelf, reading, to)) * (rest > 0)).max() - 0.05 * age
            for age, reading in enumerate(readings)
        ]
        return readings[fits.index(max(fits))]

    def _on_menu(self, asking: _Asking, found: _Open) -> Line | None:
        """Return the open line whose question is the very one typed; first, any with a token."""
        same = self._wordings(asking.to, asking.talk.player).get(_key(asking.question), ())
        lines = [line for line in same if line in found.lines.get(line.sentence, ())]
        return max(lines, key=lambda line: bool(line.gives), default=None)

    def _word_all(self, to: str, player: str) -> dict[str, list[Line]]:
        wordings = defaultdict(list)
        for line in self._ranker.lines:
            wordings[_key(bare(asked(line.question, to, player)))].append(line)
        return wordings

    def _told(self, asking: _Asking, found: _Open, best: int, words: list[str]) -> Answer:
        """Answer from a telling: by the menu's line that asks the same, or else by quoting it."""
        facts, talk, to, question = asking
        tellings = found.shelf.tellings
        telling = tellings[best]
        fits = [self._fit(line, words, asking) for line in found.lines.get(telling.sentence, ())]
        fit = max(fits, default=_Fit())
        # Only a line can turn "Mara keeps bees" into "I keep bees".
        about_self = fit.line and f"@{to}" in telling.words and not telling.me
        if fit.same or telling.line or about_self:
            answer = self.answer(
                facts, talk, to, fit.line if fit.same else telling.line or fit.line
            )
            if fit.same and fit.whole:
                return answer
            # A short answer to a question that was not quite the one asked could mislead.
            text = self._worded(asking, answer.id, answer.full)
            return replace(answer, text=text, short=answer.short if fit.same else answer.full)
        following = [t for t in tellings[best + 1 : best + 2] if t.paragraph == telling.paragraph]
        sources = [self.lore.sentences[each.sentence] for each in (telling, *following)]
        stems = partial(self._word_stems, me=to)
        number, short = short_answer(words, [source.text for source in sources], stems)
        source, full = sources[number], " ".join(each.text for each in sources[: number + 1])
        id_, text = source.id + QUOTED, self._worded(asking, source.id, full)
        return Answer(id_, to, question, text, short, full, (), source.file, source.line)

    def _fit(self, line: Line, words: list[str], asking: _Asking) -> _Fit:
        kind, to = kind_of(words), asking.to
        own = self._cast.stems(asked(line.question, to, asking.talk.player), you=to)
        typed, theirs = set(filter(is_topical, words)), set(filter(is_topical, own))
        share = len(typed & theirs) / len(typed | theirs)
        same = bool(kind) and kind_of(own) == kind and share >= _SAME
        same &= typed.isdisjoint(line.tells) and ("not" in own) == ("not" in words)
        return _Fit(same, bool(line.gives), typed <= theirs, share, line.id)

    def _offers(self, asking: _Asking, found: _Open, scores: Floats) -> list[MenuItem]:
        """Return the menu's best question on each of the sentences that nearly fit."""
        ranked = np.argsort(-scores, kind="stable")
        near = ranked[scores[ranked] >= _NEAR[bool(self._encoder)]]
        sentences = (found.shelf.tellings[at].sentence for at in near)
        wanted = [each for each in dict.fromkeys(sentences) if each in found.lines][:_OFFERS]
        sentence_of = {line.id: each for each in wanted for line in found.lines[each]}
        if not wanted:
            return []
        facts, talk, to, _ = asking
        bins = self._ranker.among(self._bins(facts, talk, to), [*sentence_of])
        items: dict[int, MenuItem] = {}
        for item in self._items(talk, to, bins):
            items.setdefault(sentence_of[item.id], item)
        return [items[each] for each in wanted if each in items]

    def _unknown(self, asking: _Asking, offers: Sequence[MenuItem] = (), score: float = 0) -> Reply:
        own = self.voice(asking.to).unknown
        key = _key(asking.question)
        text = own[crc32(key.encode()) % len(own)] if own else self._worded(asking, key, UNKNOWN)
        return Reply(asking.to, asking.question, text, None, score, tuple(offers))

    def _worded(self, asking: _Asking, key: str, text: str) -> str:
        """Return a statement in someone's present manner, the same each time for one `key`."""
        return in_manner(self._manner(asking.facts, asking.talk, asking.to, key), text)


def _key(question: str) -> str:
    return " ".join(tokenize(question))
