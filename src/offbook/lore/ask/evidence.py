"""The evidence that a telling is what one part of a line was after."""

from collections.abc import Collection, Sequence
from functools import reduce
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats
from offbook.hearing.evidence import Evidence, of_part
from offbook.hearing.utterance import Part
from offbook.lore.ask.shelf import Shelf
from offbook.lore.ask.terms import is_topical
from offbook.lore.ask.traits import Traits
from offbook.syntax.grammar import THIRD_PERSON
from offbook.words.encoder import Meaning, unit
from offbook.words.function_words import word_set
from offbook.words.morphology import morphology
from offbook.words.numbers import is_number
from offbook.words.stems import stem

_SHORTLIST = 7  # tellings that are looked at closely, beside those around the last one told
_AROUND = (0, 1, 2, -1)
_AHEAD = 6  # tellings: people tend to ask on through a topic, and seldom back
# These say what kind of answer is wanted, or nothing at all.
_FRAMING = word_set("""
    happen feel tell know say think many much long exactly really actually ever like kind sort get
    go thing come one next more oh please hear mean
""")
# "The second largest" is not "the largest".
_RANKS = word_set("second third fourth fifth almost nearly only before after than until except")


class Focus(NamedTuple):
    """What the talk is about, as far as lore goes."""

    sentence: str = ""  # the id of the last one told, or else of the nearest to the last question
    chance: float = 0  # that it is what the player has in mind: 1 if it was told
    age: int = 0  # lines since
    terms: Sequence[str] = ()  # of the player's last question
    told: Collection[str] = ()  # the ids of the sentences told lately


class Search:
    """One part of a line, compared with one shelf."""

    def __init__(
        self, shelf: Shelf, part: Part, terms: Sequence[str], to: str, focus: Focus
    ) -> None:
        self._shelf, self._part, self._focus, self._me = shelf, part, focus, f"@{to}"
        self._all_terms = terms
        topical = [term for term in dict.fromkeys(terms) if is_topical(term)]
        self._terms = [term for term in topical if term not in _FRAMING and term != self._me]
        self._anchor = shelf.places.get(focus.sentence)
        self._own = own = shelf.having(self._terms, shelf.where)
        rarity = shelf.rarity(own)
        self._weights = weights = rarity / max(rarity.sum(), 1e-9)
        like = {
            t: [n for w in shelf.synonyms.get(t, ()) for n in shelf.where.get(w, ())]
            for t in self._terms
        }
        heading = shelf.having(self._terms, shelf.under)
        self._hinted = hinted = np.maximum(own, shelf.having(self._terms, like))
        self._near = near = np.maximum(shelf.nearby(hinted), heading)
        pairs = shelf.having(list(dict.fromkeys(pairwise(terms))), shelf.where)
        earlier = shelf.having(focus.terms, shelf.where)
        self._columns: dict[str, Floats] = {
            "own words": weights @ own,
            "rare words": rarity @ own / 10,
            "like words": weights @ hinted,
            "near words": weights @ near,
            "paragraph's words": weights @ shelf.by_paragraph(hinted),
            "heading's words": weights @ heading,
            "pairs": _shares(pairs, shelf.rarity(pairs)),
            "near pairs": _shares(shelf.nearby(pairs), shelf.rarity(pairs)),
            "paragraph's pairs": _shares(shelf.by_paragraph(pairs), shelf.rarity(pairs)),
            "last question's words": _shares(shelf.nearby(earlier), shelf.rarity(earlier)),
        }
        if self._anchor is not None:
            last = hinted[:, [self._anchor]]
            self._columns["words with the last"] = weights @ np.maximum(hinted, last)
            self._columns["words beyond the last"] = weights @ (hinted > last)
        rough = self._columns["like words"] + self._columns["near words"] + self._columns["pairs"]
        self._meaning = meaning = part.turned_meaning if shelf.vectors else None
        if meaning and part.meaning:
            self._columns |= self._by_meaning(meaning.vector, part.meaning.vector)
            rough = rough / 4 + self._columns["meaning"] + self._columns["best meaning"]
        self._rough = rough

    def evidence(self) -> dict[int, Evidence]:
        """Return the evidence for each telling that is worth a look."""
        shelf, anchor = self._shelf, self._anchor
        best = np.argsort(-self._rough, kind="stable")[:_SHORTLIST].tolist()
        around = [] if anchor is None else [anchor + step for step in _AROUND]
        listed = [at for at in dict.fromkeys([*best, *around]) if 0 <= at < len(shelf)]
        if not self._meaning and anchor is None:
            listed = [at for at in listed if self._rough[at] > 0]
        columns = {name: column[listed].tolist() for name, column in self._columns.items()}
        columns |= self._by_piece(self._meaning, listed) if self._meaning and listed else {}
        leaders = {name: max(columns[name], default=0) for name in _COMPARED if name in columns}
        shared = (
            of_part(self._part) | self._of_question() | {f"top {n}": v for n, v in leaders.items()}
        )
        found = {}
        for number, at in enumerate(listed):
            own = {name: column[number] for name, column in columns.items()}
            behind = {f"behind in {name}": top - own[name] for name, top in leaders.items()}
            traits = shelf.traits(at)
            found[at] = shared | own | behind | self._fit(at, traits) | self._place(at, traits)
            found[at] |= self._polarity(at, traits)
        return found

    def _by_meaning(self, turned: Floats, plain: Floats) -> dict[str, Floats]:
        shelf = self._shelf
        meaning, (cues, starts) = shelf.wholes @ turned, shelf.cues
        by_cue = cues @ plain
        heading = by_cue[starts[:-1]]
        by_cue[starts[:-1]] = 0
        question = np.maximum.reduceat(by_cue, starts[:-1])
        columns = {
            "meaning": meaning,
            "plain meaning": shelf.wholes @ plain,
            "gist": shelf.gists @ turned,
            "heading's meaning": heading,
            "question's meaning": question,
            "best meaning": np.maximum(meaning, question),
            "neighbours' meaning": shelf.nearby(meaning[None])[0] - meaning,
        }
        if self._anchor is not None:
            columns["likeness to the last"] = shelf.wholes @ shelf.wholes[self._anchor]
            columns["meaning with the last"] = shelf.wholes @ unit(
                turned + shelf.wholes[self._anchor] / 2
            )
        return columns

    def _by_piece(self, meaning: Meaning, listed: Sequence[int]) -> dict[str, list[float]]:
        """Return how nearly each word of the question has its like in or beside each telling."""
        shelf, anchor = self._shelf, self._anchor
        if not len(meaning.pieces):
            return {}
        asked, sizes = unit(meaning.states), np.linalg.norm(meaning.states, axis=1)
        befores = [shelf.before(at) for at in listed]
        besides = [shelf.beside(at) for at in listed]
        wanted = {*befores, anchor}.union(*besides)
        likeness = {at: asked @ shelf.pieces(at).T for at in wanted if at is not None}
        best = {at: each.max(1, initial=0) for at, each in likeness.items()}
        nothing = np.zeros(len(asked), np.float32)
        own = np.array([best[at] for at in listed])
        context = np.array([nothing if at is None else best[at] for at in befores])
        context = np.maximum(own, np.maximum(context, nothing if anchor is None else best[anchor]))
        nearby = np.array([reduce(np.maximum, map(best.__getitem__, each)) for each in besides])
        words = [w.casefold() for w in meaning.words]
        topical = np.array([is_topical(w) and w.isalnum() and w not in _FRAMING for w in words])
        # In a long text, the hero's name is in every paragraph and tells nothing.
        rare = sizes * shelf.rarity(shelf.having([*map(stem, words)], shelf.where))
        columns = {
            "rare pieces": own @ rare / rare.sum(),
            "rare pieces nearby": np.maximum(own, nearby * _FADING) @ rare / rare.sum(),
            "pieces": own @ sizes / sizes.sum(),
            "pieces in context": context @ sizes / sizes.sum(),
            "its own pieces": np.array(
                [likeness[at].max(0).mean() if likeness[at].size else 0 for at in listed]
            ),
            "grammar's pieces": own[:, ~topical].mean(1) if not topical.all() else own.mean(1),
            "first piece": own[:, 0],
        }
        if topical.any():
            own, context, sizes = own[:, topical], context[:, topical], sizes[topical] ** 2
            # A word that no telling has is the likeliest sign that nothing answers.
            stray = 1 - own.max(0)
            columns |= {
                "content": own @ sizes / sizes.sum(),
                "content in context": context @ sizes / sizes.sum(),
                "content nearby": nearby[:, topical] @ sizes / sizes.sum(),
                "weakest word nearby": nearby[:, topical].min(1),
                "weakest word": own.min(1),
                "weakest word in context": context.min(1),
                "strongest word": own.max(1),
                "first word": own[:, 0],
                "last word": own[:, -1],
                "heaviest word": own[:, sizes.argmax()],
                "strayest word": np.full(len(own), stray.max()),
                "words found": (own > _ALIKE).mean(1),
                "words lost": np.minimum((context < _UNLIKE).sum(1), 3),
                "words found better elsewhere": (own.max(0) - context).clip(0).max(1),
            }
            if anchor is not None:
                columns["news"] = (own - best[anchor][topical]).max(1)
        return {name: column.tolist() for name, column in columns.items()}

    def _of_question(self) -> Evidence:
        focus, known = self._focus, self._near.max(1, initial=0) > 0
        strange = [term for term, is_known in zip(self._terms, known, strict=True) if not is_known]
        return {
            "terms": min(len(self._terms), 6) / 3,
            "no terms": not self._terms,
            "one term": len(self._terms) == 1,
            "terms not in lore": float(self._weights @ ~known),
            "names not in lore": any(not morphology().is_word(t) and t[0] != "@" for t in strange),
            "has a last": self._anchor is not None,
            "chance of the last": focus.chance * (self._anchor is not None),
            "age of the last": min(focus.age, 3) / 2,
            "size of shelf": float(np.log(len(self._shelf) + 10)) / 4,
        }

    def _fit(self, at: int, traits: Traits) -> Evidence:
        """Whether a telling holds the kind of thing sought, and is about the right person."""
        telling, part, sought = self._shelf.tellings[at], self._part, self._part.sought
        missing = [t for t, near in zip(self._terms, self._near[:, at], strict=True) if near < 0.8]
        has_me, asks_me = self._me in telling.words, self._me in self._all_terms
        holds = sought in traits.holds
        if sought in ("person", "name"):  # one that the question did not give
            holds = bool((traits.names | traits.people).difference(self._all_terms))
        is_typed = sought in ("why", "duration", "amount", "time", "place", "person", "source")
        is_answered = holds or sought in traits.answers
        return {
            "holds it": holds,
            f"holds {sought}": holds,
            "has such a question": bool(sought) and sought in traits.answers,
            "lacks it": is_typed and not is_answered,
            f"lacks {sought}": not is_answered,
            "gives a new name": bool(traits.names.difference(self._all_terms)),
            "gives a number": "amount" in traits.holds,
            "gives a reason": "why" in traits.holds,
            "both of the hearer": asks_me and has_me,
            "not of the hearer": asks_me and not has_me,
            "only it is of the hearer": has_me and not asks_me,
            "other's, but of the hearer": has_me and not THIRD_PERSON.isdisjoint(part.words),
            "missing words": min(len(missing), 4) / 2,
            "missing person": any(t[0] == "@" or not morphology().is_word(t) for t in missing),
            "first term": bool(self._terms) and self._hinted[0, at] > 0,
            "last term": bool(self._terms) and self._hinted[-1, at] > 0,
            "adds": min(len(self._shelf.topical[at].difference(self._all_terms)), 8) / 4,
            "length": min(traits.length, 24) / 8,
            "leans": traits.leans,
            "in a paragraph": (len(self._shelf.beside(at)) - 1) / 2,
            "opens a topic": self._shelf.before(at) is None,
            "first to name it": any(
                self._shelf.where[t][0] == at
                for t in traits.names & {*self._terms}
                if t in self._shelf.where
            ),
        }

    def _place(self, at: int, traits: Traits) -> Evidence:
        """Where a telling stands to the last, and whether that is where such a follow-up leads."""
        shelf, anchor, focus, sought = self._shelf, self._anchor, self._focus, self._part.sought
        was_told = shelf.lore.sentences[shelf.tellings[at].sentence].id in focus.told
        if anchor is None:
            return {"told already": was_told}
        step, last = at - anchor, shelf.traits(anchor)
        is_same_topic = shelf.topics[at] == shelf.topics[anchor]
        is_near = is_same_topic and step in _AROUND
        farther = "ahead" if 0 < step <= _AHEAD else "topic"
        place = f"{step:+}" if is_near else farther if is_same_topic else "away"
        weight = focus.chance / (1 + focus.age)
        leaning = weight * (1 if not self._terms else 0.7 if self._part.leans else 0.2)
        holds = sought in traits.holds | traits.answers
        shared = shelf.topical[at] & shelf.topical[anchor]
        return {
            "told already": was_told,
            f"at {place}": weight,
            f"at {place}, however unsure": 1,
            f"leaning to {place}": leaning,
            f"{sought} at {place}": leaning * is_near,
            f"holds it at {place}": leaning * holds,
            "goes on from the last": leaning * (step == 1 and traits.leans),
            "same paragraph": weight * (shelf.paragraphs[at] == shelf.paragraphs[anchor]),
            "the last holds it": leaning * (step != 0 and sought in last.holds | last.answers),
            "shares a name": weight * (step != 0 and bool(traits.names & last.names)),
            "shares words": weight * (step != 0) * min(len(shared - {self._me}), 2),
        }

    def _polarity(self, at: int, traits: Traits) -> Evidence:
        """Whether a telling would make the answer a yes or a no."""
        terms, telling = {*self._terms}, self._shelf.tellings[at]
        numbers = {*filter(is_number, self._part.words)}
        other_names = traits.names - terms if not terms <= {*telling.words} else ()
        return {
            "denies something": bool(traits.denied or traits.denies),
            "denies it": not traits.denies.isdisjoint(terms),
            "denies near it": not traits.denied.isdisjoint(terms),
            "denies something else": bool(traits.denied) and traits.denied.isdisjoint(terms),
            "every word": bool(terms) and bool(self._own[:, at].all()),
            "another number": bool(numbers and traits.numbers and not numbers <= traits.numbers),
            "another name": bool(other_names),
            "in another order": _is_reversed(self._all_terms, telling.words),
            "intricate": traits.is_intricate,
            "ranks it": not _RANKS.isdisjoint({*telling.words} ^ {*self._all_terms}),
        }


_FADING = 0.85  # of a piece that is in a neighbouring sentence
_ALIKE, _UNLIKE = 0.6, 0.35  # cosines of word pieces
_COMPARED = (
    *("like words", "near words", "near pairs", "paragraph's pairs", "meaning", "best meaning"),
    *("gist", "pieces", "rare pieces", "rare pieces nearby", "content"),
)


def _is_reversed(asked: Sequence[str], told: Sequence[str]) -> bool:
    """Whether who does what to whom may differ: "he owes you" is not "I owe him"."""
    places = [
        told.index(term) for term in dict.fromkeys(asked) if is_topical(term) and term in told
    ]
    return any(a > b > c for a, b, c in combinations(places[:8], 3))


def _shares(found: Floats, rarity: Floats) -> Floats:
    shares: Floats = rarity @ found / max(rarity.sum(), 1e-9)
    return shares
