"""The menu's ranking, spelled out for languages that have no arrays, loops or sorting.

It follows `offbook.lore.ranking`: bins first, then TreeRank lifted by the words lately spoken.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from offbook.export.gates import Gates
from offbook.export.program import (
    Expression,
    Jump,
    Set,
    Statement,
    Var,
    all_of,
    any_of,
    by_number,
    first_of,
    not_,
    op,
    when,
)
from offbook.facts.language import ALWAYS
from offbook.lore.model import Line, Lore
from offbook.lore.ranking import FADING, RECENCY, Bin, duplicates
from offbook.lore.runtime import MENU_SIZE
from offbook.lore.talk import RECENT, recent_of

REMEMBER, _LIFT = "Remember", "Lift"  # nodes


class Ranking:
    def __init__(self, lore: Lore, gates: Gates) -> None:
        self._lore, self._gates, self._facts = lore, gates, gates.facts
        lines = [line for line in lore.lines if line.shown]
        self._about = dict.fromkeys(lemma for line in lines for lemma in line.about)
        lemmas = dict.fromkeys([*self._about, *(lemma for line in lines for lemma in line.tells)])
        self._words = {lemma: number for number, lemma in enumerate(lemmas, 1)}
        self._longest = max((len(_spoken(line)) for line in lines), default=0)
        self._longest = RECENT if lore.has_testimony else self._longest  # several lines at once
        self._siblings = defaultdict(list)
        for line in lines:
            self._siblings[line.sentence].append(line)
        self._talked = self._facts.var(False, "menu", "talked")
        self.slots = [self._var("slot", number) for number in range(1, MENU_SIZE + 1)]

    def asked(self, lines: Sequence[Line]) -> list[Statement]:
        """Return what records an answer by its lines. A jump to `REMEMBER` must follow."""
        words = enumerate(_spoken(*lines), 1)
        return [
            *(Set(self._facts.flag("asked", line.id), True) for line in lines),
            *(Set(self._var("word", at), self._words[lemma]) for at, lemma in words),
        ]

    def memory(self, then: str) -> dict[str, list[Statement]]:
        """Return the nodes that take an answer's words, one a visit, and lift those now recent."""
        queue = [self._var("word", at) for at in range(1, max(self._longest, 1) + 1)]
        recent = [self._var("recent", age) for age in range(RECENT)]
        held, moved, weight = map(self._var, ("held", "moved", "weight"))
        # Every loop rests at its end, since a runtime may look ahead without assigning.
        age = self._facts.var(RECENT, "menu", "age")
        lifts = {self._words[lemma]: self._lift(lemma) for lemma in self._about}
        forget = [Set(self._talked, True), *(Set(x, 0) for x in lifts.values())]
        remember = when(op("==", queue[0], 0), *forget, Set(age, 0), Jump(_LIFT))
        remember.append(Set(moved, queue[0]))
        for slot in recent:  # each moves back one, as far as where the word was before
            stop = when(op("==", moved, queue[0]), Set(moved, 0))
            swap = Set(held, slot), Set(slot, moved), Set(moved, held)
            remember += when(op("!=", moved, 0), *swap, *stop)
        remember += [*(Set(*pair) for pair in pairwise(queue)), Set(queue[-1], 0), Jump(REMEMBER)]
        aged = {n: [Set(held, x), Set(weight, RECENCY * FADING**n)] for n, x in enumerate(recent)}
        lift = [
            *by_number(age, aged),
            *by_number(held, {number: [Set(var, weight)] for number, var in lifts.items()}),
            Set(age, op("+", age, 1)),
            *when(op("<", age, RECENT), Jump(_LIFT)),
            Jump(then),
        ]
        return {REMEMBER: remember, _LIFT: lift}

    def scored(self, role: str, lines: Mapping[int, Line]) -> Iterator[Statement]:
        """Yield what gives a bin and a score to each of a character's lines, numbered from 1."""
        lore, facts, shared = self._lore, self._facts, self._var("bin")
        ranks = dict(zip((line.id for line in lore.lines), lore.tree_ranks[role], strict=True))

        for (topic, *tokens), group in groupby(lines.items(), lambda x: lore.gating(x[1])):
            yield from self._binned(role, topic, *tokens)
            for number, line in group:
                bin_ = self._var("bin", number)
                is_known = facts.knows(role, lore.topics[topic].name)
                if is_known is not True and lore.places:
                    is_known = any_of([is_known, facts.flag("overheard", role, line.id)])
                is_repeat = all_of([op("==", shared, int(Bin.NEW)), self._was_heard(line)])
                yield from first_of(
                    [
                        (not_(is_known), [Set(bin_, int(Bin.DISABLED))]),
                        (is_repeat, [Set(bin_, int(Bin.REPEATED))]),
                        (True, [Set(bin_, shared)]),
                    ]
                )
                lifts = [self._lift(lemma) for lemma in sorted({*line.about})]
                score = op("*", ranks[line.id], op("+", 1, *lifts)) if lifts else ranks[line.id]
                yield Set(self._var("score", number), score)
        yield from (Set(var, 0) for var in (*self.slots, self._var("picked")))

    def picked(self, lines: Mapping[int, Line], again: str, done: str) -> Iterator[Statement]:
        """Yield what puts the best line in the next slot, and strikes out its duplicates."""
        best, top, high, picked = map(self._var, ("best", "best_bin", "best_score", "picked"))
        yield from (Set(best, 0), Set(top, int(Bin.REPEATED)), Set(high, -1))
        for number in lines:
            bin_, score = self._var("bin", number), self._var("score", number)
            is_level = all_of([op("==", bin_, top), op(">", score, high)])
            lead = Set(best, number), Set(top, bin_), Set(high, score)
            yield from when(any_of([op(">", bin_, top), is_level]), *lead)
        yield from when(op("==", best, 0), Jump(done))
        yield from by_number(picked, {n: [Set(slot, best)] for n, slot in enumerate(self.slots)})
        yield Set(picked, op("+", picked, 1))
        yield from when(op("==", picked, MENU_SIZE), Jump(done))
        yield from by_number(best, self._strikes(lines))
        yield Jump(again)

    def _strikes(self, lines: Mapping[int, Line]) -> dict[int, Sequence[Statement]]:
        rivals: dict[int | str, list[int]] = defaultdict(list)
        for number, line in lines.items():
            rivals[line.sentence].append(number)
            rivals[line.question].append(number)
        return {
            number: [
                Set(self._var("bin", other), 0)
                for other in sorted({*rivals[line.sentence], *rivals[line.question]})
                if duplicates(lines[other], line)
            ]
            for number, line in lines.items()
        }

    def _binned(
        self,
        role: str,
        number: int,
        needs: Sequence[str],
        gives: Sequence[str],
        hints: Sequence[str],
    ) -> list[Statement]:
        gates, topic, shared = self._gates, self._lore.topics[number], self._var("bin")
        is_gated = topic.rule.needs or topic.rule.when != ALWAYS
        allowed = gates.can(topic.rule, role) if is_gated else True
        is_open = all_of([allowed, *map(gates.has, needs), *map(gates.is_open, (*gives, *hints))])
        tests = {
            Bin.DISABLED: not_(is_open),
            Bin.GOAL: not_(all_of(map(gates.has, gives))),
            Bin.FRESH: bool(topic.rule.then) and not_(self._facts.flag("told", topic.name)),
            Bin.NEW: True,
        }
        return first_of((test, [Set(shared, int(bin_))]) for bin_, test in tests.items())

    def _was_heard(self, line: Line) -> Expression:
        """Whether each word that only the answer says has been in some answer already."""
        bits = [1 << at for at in range(line.news.bit_length()) if line.news >> at & 1]
        siblings, flag = self._siblings[line.sentence], self._facts.flag
        heard = (any_of(flag("asked", s.id) for s in siblings if s.covers & bit) for bit in bits)
        return all_of(heard) if bits else self._talked

    def _lift(self, lemma: str) -> Var:
        return self._facts.var(0, "lift", lemma)

    def _var(self, name: str, *number: int) -> Var:
        return self._facts.var(0, "menu", name, *map(str, number))


def _spoken(*lines: Line) -> list[str]:
    return recent_of([lemma for line in lines for lemma in (*line.about, *line.tells)])
