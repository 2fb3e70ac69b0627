"""Forward chaining: fire the first rule that can fire, until none can."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from offbook.errors import OffbookError
from offbook.facts.evaluate import Bindings, apply, holds, matching, solve
from offbook.facts.language import ALWAYS, Assert, patterns
from offbook.rules.book import Fact, Rule, RuleBook
from offbook.rules.index import Index
from offbook.rules.line import Line, bits, fact_symbol, lowest
from offbook.rules.memory import Firing, OverworkedError, WorkingMemory
from offbook.rules.retraction import View, match_templates
from offbook.rules.ways import Way

MAX_REPEATS = 5000  # firings for one line by rules that read facts, beyond each rule's first


class Chaining:
    """The run of the rules on one utterance."""

    def __init__(
        self,
        book: RuleBook,
        index: Index,
        numbers: Mapping[str, int],
        line: Line,
        memory: WorkingMemory,
    ) -> None:
        self.firings: list[Firing] = []
        self._book = book
        self._index = index
        self._numbers = numbers
        self._line = line
        self._memory = memory
        self._takers: list[Firing] = []
        self._views: dict[int, View] = {}
        # A rule does not fire twice on the same bindings, unless they stop holding in between.
        self._spent: dict[int, dict[frozenset[object], Bindings]] = {}
        self._triggers = self._active = self._agenda = self._fired = self._repeats = 0

    def run(self, triggers: int, active: int) -> None:
        self._triggers, self._active = triggers, active
        self._agenda = self._index.candidates(triggers) & active
        number = 0
        try:
            while self._agenda:
                number = lowest(self._agenda)
                self._agenda &= self._agenda - 1
                self._try(number)
        except OverworkedError:
            raise self._never_settles(self._book.rules[number]) from None
        self._memory.hidden = frozenset()

    def _try(self, number: int) -> None:
        rule = self._book.rules[number]
        line = self._view(rule.salience).line
        for bindings, way in self._activations(rule, line):
            spent = self._spent.setdefault(number, {})
            if (key := frozenset(bindings.items())) in spent:
                continue
            spent[key] = bindings
            self._repeats += bool(rule.reads) and self._fired >> number & 1
            self._fired |= 1 << number
            if self._repeats > MAX_REPEATS:
                raise OverworkedError
            undid = self._fire(Firing(rule, line, bindings, way))
            if not self._active >> number & 1:
                return
            if undid or 0 <= lowest(self._agenda) < number:
                # The other activations may no longer hold, or no longer come first.
                self._agenda |= 1 << number
                return

    def _activations(self, rule: Rule, line: Line) -> list[tuple[Bindings, Way | None]]:
        matched = match_templates(rule, line)
        if rule.condition == ALWAYS:
            return matched
        return [
            (solved, way)
            for bindings, way in matched
            for solved in solve(rule.condition, self._memory, bindings)
        ]

    def _view(self, salience: int) -> View:
        takers = [taker for taker in self._takers if taker.rule.salience > salience]
        view = self._views.get(len(takers))
        if view is None:
            view = View(self._line, takers, self._memory, self._book.spans)
            self._views[len(takers)] = view
        view.catch_up(self.firings)
        return view

    def _fire(self, firing: Firing) -> bool:
        """Carry out a rule's effects, and return whether they may have undone its own condition."""
        rule, memory = firing.rule, self._memory
        self.firings.append(firing)
        if rule.reads:
            firing.premises = list(self._premises(firing))
        first, undid = len(memory.changes), False
        for effect in rule.effects:
            assigned = apply([effect], memory, firing.bindings)
            if isinstance(effect, Assert):
                self._triggers |= self._index.triggers(fact_symbol(effect.fact.name))
                self._wake([effect.fact.name], grew=True)
                undid |= rule.negates and effect.fact.name in rule.reads
            else:
                names = [name for _, (name, _) in memory.changes[first:]]
                self._wake(names + [variable for _, variable, _ in assigned], grew=False)
                if not self._book.spans.keys().isdisjoint(names):
                    self._views.clear()
                undid = True
        changes = memory.changes[first:]
        firing.asserted = [fact for added, fact in changes if added]
        firing.retracted = [fact for added, fact in changes if not added]
        for name in rule.undefines:
            self._active &= ~(1 << self._numbers[name])
            self._agenda &= self._active
        if firing.way and firing.way.retracted:
            self._takers.append(firing)
            self._views = {0: self._views[0]} if 0 in self._views else {}
            # With words gone, a `tnot` that failed before may hold now.
            after = self._numbers[rule.name] + 1
            self._agenda |= (
                (self._index.candidates(self._triggers) & self._active) >> after << after
            )
        return undid

    def _premises(self, firing: Firing) -> Iterator[Fact]:
        for pattern in patterns(firing.rule.condition, negated=False):
            for args, _ in matching(pattern, self._memory, firing.bindings):
                yield pattern.name, args

    def _wake(self, names: Iterable[str], grew: bool) -> None:
        """Put the rules that read these facts back on the agenda."""
        readers = 0
        for name in names:
            readers |= self._index.readers.get(name, 0)
        if not readers:
            return
        self._agenda |= readers & self._index.candidates(self._triggers) & self._active
        if doubtful := readers & self._fired & (self._index.negating if grew else -1):
            self._forget_lapsed(doubtful)

    def _forget_lapsed(self, rules: int) -> None:
        hidden, self._memory.hidden = self._memory.hidden, frozenset()
        for number in bits(rules):
            spent, condition = self._spent[number], self._book.rules[number].condition
            for key, bindings in list(spent.items()):
                if not holds(condition, self._memory, bindings):
                    del spent[key]
        self._memory.hidden = hidden

    def _never_settles(self, in_hand: Rule) -> OffbookError:
        counts = Counter(firing.rule.name for firing in self.firings[len(self.firings) // 2 :])
        names = [name for name, count in counts.most_common(5) if count > 1] or [in_hand.name]
        cause = f"the rules never settle: stopped in {', '.join(sorted(names))}"
        repair = "Add a test or a (not …) that ends the loop, or join fewer facts."
        place = self._book.rules[self._numbers[min(names)]].place
        return OffbookError("never-settles", cause, repair, place)
