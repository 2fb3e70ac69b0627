"""Characters who answer typed questions, under the same gates as their menus."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple
from zlib import crc32

import numpy as np
from msgspec.structs import replace

from offbook.facts.store import FactStore
from offbook.hearing.utterance import Part
from offbook.lore.ask.model import LoreIndex, Voice
from offbook.lore.ask.reply import QUOTED, UNKNOWN, has_verdict
from offbook.lore.ask.shelf import Shelf
from offbook.lore.ask.spans import short_answer
from offbook.lore.ask.terms import Terms, is_topical
from offbook.lore.deixis import asked
from offbook.lore.model import OPENER, WRITTEN, Line, Lore, Sentence
from offbook.lore.talk import Answer, MenuItem, Talk
from offbook.lore.witnesses import Witnesses
from offbook.syntax.questions import sought_by
from offbook.words.tokens import tokenize

_SAME = 0.5  # the share of words at which a typed question is taken for a line's


class Asked(NamedTuple):
    """One character, in a scene as it stands."""

    facts: FactStore
    talk: Talk
    who: str


class _Fit(NamedTuple):
    """How well a line of the menu fits a typed question. The better is the greater."""

    same: bool = False  # it asks the same kind of thing, in much the same words
    gives: bool = False
    is_open: bool = False  # its answer has no "Yes" or "No", which another question would upset
    whole: bool = False  # it has every word typed
    share: float = 0
    line: str = ""


class Informants(Witnesses):
    """Lore that also takes typed questions. Nothing but `commit` changes a scene."""

    def __init__(self, lore: Lore, index: LoreIndex) -> None:
        super().__init__(lore)
        self._index = index
        self.terms = Terms(lore.cast)
        self._hinting = [sentence for sentence in lore.sentences if sentence.hints]
        self._made: dict[int, list[Line]] = defaultdict(list)
        for line in lore.lines:
            self._made[line.sentence].append(line)
        self._terms_of = lru_cache(maxsize=10_000)(self.terms.of_text)
        self._wordings = cache(self._word_all)
        self._shelve = lru_cache(maxsize=64)(self._open)

    def voice(self, role: str) -> Voice:
        return self._index.voices.get(role, Voice())

    def shelf(self, asking: Asked, hushed: frozenset[str]) -> Shelf | None:
        """Return what someone may tell now, less the `hushed` answers that the script forbids."""
        facts, talk, who = asking
        if who not in self.present(facts, talk) or self.ending(facts, talk):
            return None
        held = self.held(facts)
        topics = frozenset(
            number
            for number in self._known(facts, who)
            if self._can(self.lore.topics[number].rule, facts, talk, held, who)
        )
        enabled = (self._bins(facts, talk, who) > 0).tobytes()
        if self._hinting and (locked := self.locked(facts, talk)):
            hushed |= {x.id + QUOTED for x in self._hinting if not locked.isdisjoint(x.hints)}
        return self._shelve(who, topics, frozenset(held), enabled, hushed)

    def on_menu(self, asking: Asked, shelf: Shelf, part: Part) -> Line | None:
        """Return the open line whose question is the very one typed; first, any with a token."""
        wordings = self._wordings(asking.who, asking.talk.player)
        keys = (
            " ".join(part.parse.words[at] for at in each) for each in (part.positions, part.core)
        )
        same = (line for key in keys for line in wordings.get(key, ()))
        lines = [line for line in same if line in shelf.lines.get(line.sentence, ())]
        return max(lines, key=lambda line: (bool(line.gives), line.kind == WRITTEN), default=None)

    def tell(self, asking: Asked, shelf: Shelf, at: int, part: Part) -> Answer:
        """Answer from a telling: by the menu's line that asks the same, or else by quoting it."""
        facts, talk, who = asking
        telling, terms = shelf.tellings[at], self.terms.of(part.words, you=who)
        fit = self._best_fit(asking, shelf, at, part)
        # Only a line can turn "Mara keeps bees" into "I keep bees".
        about_self = fit.line and f"@{who}" in telling.words and not telling.me
        if self.claims.is_refusal(telling.sentence):
            fit, about_self = fit._replace(same=bool(fit.line), whole=True), False
        if fit.same or telling.line or about_self:
            answer = self.answer(
                facts, talk, who, fit.line if fit.same else telling.line or fit.line
            )
            if fit.same and fit.whole:
                return answer
            # A short answer to a question that was not quite the one asked could mislead.
            text = self._worded(asking, answer.id, answer.full)
            return replace(answer, text=text, short=answer.short if fit.same else answer.full)
        source = self.lore.sentences[telling.sentence]
        short = short_answer(terms, source.text, partial(self._terms_of, me=who))
        text, question = self._worded(asking, source.id, source.text), " ".join(part.words)
        id_ = source.id + QUOTED
        return Answer(id_, who, question, text, short, source.text, (), source.file, source.line)

    def nearest_line(self, asking: Asked, shelf: Shelf, at: int, part: Part) -> str:
        """Return the id of a telling's open line that is most like a question, if it has any."""
        own = shelf.lines.get(shelf.tellings[at].sentence, ())
        written = next((line.id for line in own if line.kind == WRITTEN), "")
        return written or self._best_fit(asking, shelf, at, part).line

    def offers(self, asking: Asked, shelf: Shelf, near: Iterable[int]) -> list[MenuItem]:
        """Return the menu's best question on each of some tellings that has one."""
        wanted = dict.fromkeys(shelf.tellings[at].sentence for at in near)
        sentence_of = {line.id: each for each in wanted for line in shelf.lines.get(each, ())}
        if not sentence_of:
            return []
        facts, talk, who = asking
        bins = self._ranker.among(self._bins(facts, talk, who), [*sentence_of])
        items: dict[int, MenuItem] = {}
        for item in self._items(talk, who, bins):
            items.setdefault(sentence_of[item.id], item)
        return [items[each] for each in wanted if each in items]

    def unknown(self, asking: Asked, words: Sequence[str]) -> str:
        """Return someone's way of saying that they do not know, the same each time for one line."""
        own, key = self.voice(asking.who).unknown, " ".join(words)
        return own[crc32(key.encode()) % len(own)] if own else self._worded(asking, key, UNKNOWN)

    def sentence_of(self, answer: Answer) -> Sentence:
        return self.lore.sentences[self.number_of(answer)]

    def _open(
        self,
        who: str,
        topics: frozenset[int],
        held: frozenset[str],
        enabled: bytes,
        hushed: frozenset[str],
    ) -> Shelf | None:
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
                and telling.me in ("", who)
                and sentence.topic in topics
                and held.issuperset(telling.tokens)
                and sentence.id + QUOTED not in hushed
            ):
                whole.add(telling.sentence)
                numbers.append(number)
        if not numbers:
            return None
        return Shelf(self.lore, self._index, np.array(numbers), dict(lines), self._made, who)

    def _word_all(self, who: str, player: str) -> dict[str, list[Line]]:
        wordings = defaultdict(list)
        for line in self._ranker.lines:
            wordings[" ".join(tokenize(asked(line.question, who, player)))].append(line)
        # An opener that fits several sentences says too little to choose among them.
        return {
            words: lines
            for words, lines in wordings.items()
            if len(lines) == 1 or any(line.kind != OPENER for line in lines)
        }

    def _best_fit(self, asking: Asked, shelf: Shelf, at: int, part: Part) -> _Fit:
        typed = {*filter(is_topical, self.terms.of(part.words, you=asking.who))}
        fits = [_Fit()]
        for line in shelf.lines.get(shelf.tellings[at].sentence, ()):
            words = tokenize(question := asked(line.question, asking.who, asking.talk.player))
            theirs = {*filter(is_topical, self._terms_of(question, you=asking.who))}
            share = len(typed & theirs) / max(len(typed | theirs), 1)
            same = part.sought not in ("", "whether") and sought_by(" ".join(words)) == part.sought
            # A bare "why?" asks it of what was just said.
            same &= share >= _SAME or (not part.stems and part.sought in ("why", "time", "place"))
            same &= typed.isdisjoint(line.tells) and ("not" in words) == part.is_negated
            is_open = not has_verdict(line.full)
            fits.append(_Fit(same, bool(line.gives), is_open, typed <= theirs, share, line.id))
        return max(fits)

    def _worded(self, asking: Asked, key: str, text: str) -> str:
        return self.worded(*asking, key, text)
