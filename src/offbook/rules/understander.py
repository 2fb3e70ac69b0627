"""Typed text to discourse acts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from offbook.errors import OffbookError
from offbook.facts.language import ALWAYS, Assert
from offbook.facts.store import Atom, FactStore
from offbook.rules.anaphora import Anaphora
from offbook.rules.book import (
    ANAPHORA,
    ASIDE,
    MENTION,
    MOOD,
    NUM_WORDS,
    PARSED,
    POLARITY,
    QUESTION,
    SENTENCE,
    STANCE_ACTS,
    STANDARD_FILE,
    Fact,
    Rule,
    RuleBook,
)
from offbook.rules.chaining import Chaining
from offbook.rules.index import Chunks, Index, as_set
from offbook.rules.line import Chunk, Line, fact_symbol, lay_out, lowest
from offbook.rules.memory import Firing, WorkingMemory
from offbook.rules.state import Beats, State
from offbook.rules.understanding import Act, Understanding
from offbook.syntax.asides import asides
from offbook.syntax.calling import cast_phrases
from offbook.syntax.parse import Parse
from offbook.syntax.stances import Mention, mentions_of, settled
from offbook.words.phrases import Phrases
from offbook.words.readings import spell_out
from offbook.words.spelling import Speller

MAX_LENGTH = 1000  # characters

_QUESTION_MARKS = frozenset("?？¿؟")


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        cause = f"the line is over {MAX_LENGTH} characters long"
        raise OffbookError("too-long", cause, "Say it in fewer words.")


class Understander:
    """A rule book, ready to run. It holds nothing of any scene, so all scenes can share one."""

    def __init__(self, book: RuleBook) -> None:
        self.book = book
        self.speller = Speller(book.vocabulary)
        self._index = Index(book)
        chunks = Chunks(self._index, self.speller)
        self._chunk, self._spelled = chunks.__getitem__, chunks.spelled
        self._parses = not self._index.readers.keys().isdisjoint(PARSED)
        self._beats = Beats(book)
        self._anaphora = Anaphora(book.cast)
        self._lasting = frozenset(book.lasting)
        self._passing = book.acts.keys() - self._lasting
        self._has_priorities = any(book.acts.values())
        self._direct = [self._direct_facts(rule) for rule in book.rules]
        self._chained = as_set(n for n, facts in enumerate(self._direct) if facts is None)
        self._always = self._index.always
        for name in (SENTENCE, NUM_WORDS, ANAPHORA, POLARITY, ASIDE, MOOD):
            self._always |= self._index.triggers(fact_symbol(name))

    def understand(
        self,
        text: str,
        state: State | None = None,
        facts: FactStore | None = None,
        parse: Parse | None = None,
        mentions: Sequence[Mention] = (),
    ) -> Understanding:
        """Return what a line means, moving `state` and `facts` on by one utterance if given.

        In `facts`, the line's discourse acts replace those of the line before. A line with no
        words has no acts and is not counted. If this raises, the scene is as it was.
        Whoever has parsed the line already gives the `parse`, and its `mentions`.
        """
        check_length(text)
        index = self._index
        if parse is None and self._parses:
            parse = Parse(text, self.speller.mend, self._cast)
            mentions = settled(mentions_of(parse, list(self._things.find(parse.words))))
        if parse is None:
            chunks = [*map(self._chunk, text.split())]
        else:
            chunks = [*map(self._spelled, parse.spellings)]
        triggers = self._always
        for chunk in chunks:
            triggers |= chunk.triggers
        if index.readers:
            triggers |= self._fact_triggers(text, facts, bool(mentions))
        active = self._beats.everywhere if state is None else self._beats.active(state)
        candidates = index.candidates(triggers) & active

        firings: Sequence[Firing] = ()
        acts: list[Act] = []
        memory = None
        if candidates and (line := lay_out(chunks, self.book.lists, text)).last > 1:
            if candidates & self._chained:
                memory = self._working_memory(text, line, state, facts)
                if parse is not None and self._parses:
                    _give_syntax(memory, parse, mentions)
                chaining = Chaining(self.book, index, self._beats.numbers, line, memory)
                chaining.run(triggers, active)
                firings, acts = chaining.firings, self._acts_in(memory)
                acts = _overruled(acts, firings) if mentions else acts
            else:
                firings, acts = self._fire_directly(candidates, line)
        if self._has_priorities and len(acts) > 1:
            acts.sort(key=lambda act: -self.book.acts[act.act])
        if facts is not None:
            self._record(facts, acts, memory)
        if state is not None:
            self._move_on(state, chunks, firings)
        return Understanding(text, acts, chunks, firings)

    def switch(self, state: State, beat: str | None) -> None:
        """Make a beat's rules active beside the global ones, or with None, only the global ones."""
        self._beats.switch(state, beat)

    def lay_out(self, text: str) -> Line:
        """Return a text as templates see it, before any rule has fired."""
        return lay_out([*map(self._chunk, text.split())], self.book.lists)

    def things(self) -> Iterator[tuple[str, Atom]]:
        """Yield each phrase of the list `@thing`, and what it stands for."""
        for first, entries in self.book.lists.get("@thing", {}).items():
            yield from ((spell_out([first, *rest]), value) for rest, value in entries)

    @cached_property
    def _things(self) -> Phrases[Atom]:
        return Phrases(self.things())

    @cached_property
    def _cast(self) -> Phrases[str]:
        return cast_phrases({each.name: each.aliases for each in self.book.cast})

    def _direct_facts(self, rule: Rule) -> list[Fact] | None:
        """Return a rule's facts if it only maps one template to fixed acts that no rule reads."""
        if (
            len(rule.templates) != 1
            or rule.condition != ALWAYS
            or (rule.reads or rule.detailed or rule.spanning or rule.undefines)
        ):
            return None
        facts = []
        for effect in rule.effects:
            if not isinstance(effect, Assert):
                return None
            name, terms = effect.fact.name, effect.fact.args
            args = tuple([term for term in terms if isinstance(term, Atom)])
            if name not in self._passing or name in self._index.readers or args != terms:
                return None
            facts.append((name, args))
        return facts

    def _fire_directly(self, candidates: int, line: Line) -> tuple[list[Firing], list[Act]]:
        """Do what chaining would, for rules that cannot affect each other."""
        rules, firings = self.book.rules, []
        while candidates:
            # The highest bit is the cheapest to find and to clear.
            number = candidates.bit_length() - 1
            candidates ^= 1 << number
            rule = rules[number]
            if rule.templates[0].step(line, 1) >= line.last:
                firings.append(Firing(rule, line, {}, None, (), self._direct[number] or ()))
        firings.reverse()
        acts: dict[Act, None] = {}
        for firing in firings:
            for name, args in firing.asserted:
                acts[Act(name, args)] = None
        return firings, [*acts]

    def _fact_triggers(self, text: str, facts: FactStore | None, has_mentions: bool) -> int:
        names = [] if _QUESTION_MARKS.isdisjoint(text) else [QUESTION]
        names += [MENTION] * has_mentions
        if facts is not None:
            names += (facts.relations.keys() & self._index.readers.keys()) - self._passing
        triggers = 0
        for name in names:
            triggers |= self._index.triggers(fact_symbol(name))
        return triggers

    def _working_memory(
        self, text: str, line: Line, state: State | None, facts: FactStore | None
    ) -> WorkingMemory:
        scene = facts or FactStore()
        known = {name: args for name, args in scene.relations.items() if name not in self._passing}
        known[SENTENCE] = [(text,)]
        known[NUM_WORDS] = [(line.position(lowest(line.last) - 1),)]
        known[QUESTION] = [] if _QUESTION_MARKS.isdisjoint(text) else [()]
        if ANAPHORA in self._index.readers:
            known[ANAPHORA] = list(self._anaphora.referents(state).items())
        return WorkingMemory(known, scene.things)

    def _acts_in(self, memory: WorkingMemory) -> list[Act]:
        asserted = dict.fromkeys(fact for added, fact in memory.changes if added)
        return [
            Act(name, args)
            for name, args in asserted
            if name in self.book.acts and not memory.was_retracted((name, args))
        ]

    def _record(self, facts: FactStore, acts: list[Act], memory: WorkingMemory | None) -> None:
        for name in self._passing.intersection(facts.relations):
            del facts.relations[name]
        if memory is not None:
            for added, (name, args) in memory.changes:
                if not added:
                    facts.remove(name, *args)
                elif name in self._lasting:
                    facts.add(name, *args)
            for assignment in memory.assigned:
                facts.set(*assignment)
        for act in acts:
            facts.add(act.act, *act.args)

    def _move_on(self, state: State, chunks: Iterable[Chunk], firings: Sequence[Firing]) -> None:
        state.utterances += any(chunk.slots for chunk in chunks)
        self._anaphora.follow(state, firings)
        for firing in firings:
            state.undefined += [n for n in firing.rule.undefines if n not in state.undefined]


def _give_syntax(memory: WorkingMemory, parse: Parse, mentions: Sequence[Mention]) -> None:
    """Positions count from 1, as `?startpos` does."""
    negated = {at for each in parse.negations for at in range(each.at + 1, each.reach)}
    memory.give(POLARITY, [(at + 1, "not" if at in negated else "") for at in range(len(parse))])
    memory.give(ASIDE, [(at + 1, kind) for at, kind in asides(parse)])
    memory.relations[MOOD] = [*dict.fromkeys((each.mood,) for each in parse.clauses)]
    memory.relations[MENTION] = [(each.thing, each.stance, each.count) for each in mentions]


def _overruled(acts: list[Act], firings: Sequence[Firing]) -> list[Act]:
    """Where one of the story's own rules gives a thing a stance, drop the standard library's."""
    own = [
        Act(name, args)
        for firing in firings
        for name, args in firing.asserted
        if name in STANCE_ACTS and args and firing.rule.file != STANDARD_FILE
    ]
    ruled = {str(act.args[0]).casefold() for act in own}
    return [
        act
        for act in acts
        if act in own
        or act.act not in STANCE_ACTS
        or str(act.args[:1] and act.args[0]).casefold() not in ruled
    ]
