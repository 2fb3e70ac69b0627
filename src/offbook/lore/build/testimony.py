"""The directives beside sentences, made into ordinary lore.

A lie is a topic that is open until it is broken, and what it covers is one that is shut until then.
A written question is one more line of its sentence.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec.structs import replace

from offbook.errors import OffbookError, Place, unknown
from offbook.facts.language import And, Condition, Not, Or, Pattern
from offbook.facts.parse import Scope, parse_condition
from offbook.lore.build.directives import Directive, listed
from offbook.lore.build.knowledge import Known
from offbook.lore.build.quests import BOUND
from offbook.lore.build.statements import Statement
from offbook.lore.model import LIE, Sentence, Topic
from offbook.lore.testimony import BROKEN, NO_TESTIMONY, Lie, Testimony, Written

_NAME = re.compile(r"[^\W\d]\w*")
_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”')
_LINKING = ("on", "with", "by", "or")  # as in `@breaks on ledger or ticket`
_OF_LIES = ("breaks", "until", "admits")


class Testimonies:
    """Reads the directives of all sentences. `evidence` has the story's tokens and things."""

    def __init__(
        self,
        known: Sequence[Known],
        sentences: Sequence[Sentence],
        topics: Sequence[Topic],
        evidence: Collection[str],
        cast: Collection[str],
        scope: Scope,
    ) -> None:
        self._known, self._plain = known, sentences
        self._evidence, self._cast, self._scope = evidence, cast, scope
        self._numbers = {each.statement: number for number, each in enumerate(known)}
        self._by_topic: dict[str, list[int]] = defaultdict(list)
        for number, sentence in enumerate(sentences):
            self._by_topic[topics[sentence.topic].id].append(number)
        self._named = self._names()
        self._claims = {number: name for name, number in self._named.items()}
        self._listed = set(self._claims)
        self.topics = [*topics]
        self.wordings: dict[str, tuple[Written, ...]] = {}
        self.evidence: dict[str, None] = {}
        self.contradictions = [*dict.fromkeys(self._contradictions())]
        self.lies = {self._claim(n): self._lie(n) for n, x in enumerate(known) if _is_lie(x)}
        answers = [self._meant(n, "answers") for n in range(len(known))]
        self._parts: dict[tuple[object, ...], int] = {}
        self.sentences = [self._sentence(n, own) for n, own in enumerate(answers)]

    def _claim(self, number: int) -> str:
        return self._claims.setdefault(number, self._plain[number].id)

    def _own(self, number: int, name: str) -> list[Directive]:
        return [each for each in self._known[number].statement.directives if each[0] == name]

    def _names(self) -> dict[str, int]:
        named: dict[str, int] = {}
        for number in range(len(self._known)):
            for _, name, place in at_most_one(self._own(number, "claim")):
                if not _NAME.fullmatch(name):
                    cause, repair = f'"{name}" cannot be a name', "Write it like: @claim tom_alibi"
                    raise OffbookError("bad-name", cause, repair, place)
                if name in named or name in self._evidence or name.lower() in self._cast:
                    cause = f'"{name}" is also the name of a claim, a token, a thing or a role'
                    raise OffbookError("duplicate-name", cause, "Rename one of them.", place)
                named[name] = number
        return named

    def _meant(self, number: int, directive: str) -> tuple[str, ...]:
        """Return the claims and evidence that a sentence's directives of one kind name."""
        found: list[str] = []
        for _, value, place in self._own(number, directive):
            for name in (x.lstrip("#") for x in listed(value) if x not in _LINKING):
                found += self._resolved(name, place)
                if self._claims.get(number) in found:
                    cause = f"this @{directive} names its own sentence"
                    raise OffbookError("bad-directive", cause, "Name another claim.", place)
        return tuple(dict.fromkeys(found))

    def _resolved(self, name: str, place: Place) -> list[str]:
        if name in self._named:
            return [name]
        if name in self._evidence:
            self.evidence[name] = None
            return [name]
        if not (numbers := self._by_topic.get(name)):
            known = [*self._named, *self._evidence, *self._by_topic]
            raise unknown("claim", name, known, place)
        # A topic stands for what is first said of it.
        numbers = [n for n in numbers if _is_lie(self._known[n])] or numbers
        self._listed.update(numbers)
        return [*map(self._claim, numbers)]

    def _contradictions(self) -> Iterator[tuple[str, str]]:
        for number, each in enumerate(self._known):
            for name in () if _is_lie(each) else _OF_LIES:
                for _, _, place in self._own(number, name):
                    cause = f"@{name} belongs to a lie, and the sentence above is not one"
                    raise OffbookError("bad-directive", cause, "Put it under a @lie.", place)
            if others := self._meant(number, "contradicts"):
                self._listed.add(number)
            for other in (*others, *self._meant(number, "breaks")):
                yield self._claim(number), other

    def _lie(self, number: int) -> Lie:
        each, name = self._known[number], self._claim(number)
        place = Place(each.file, each.line, source=f"@lie {each.passage.text}")
        covers = tuple(
            n for n, other in enumerate(self._known) if each.statement in other.statement.behind
        )
        if not covers:
            repair = "Write the truth above it, or under its heading."
            raise OffbookError("bad-directive", "this lie covers nothing", repair, place)
        tests = [
            parse_condition(value, at, BOUND, self._scope)
            for _, value, at in self._own(number, "until")
        ]
        # With no way of its own to break, a lie gives way to whatever contradicts it.
        against = (a if b == name else b for a, b in self.contradictions if name in (a, b))
        breaks = self._meant(number, "breaks") or (() if tests else tuple(against))
        admits = self._wording(number, "admits", self._own(number, "admits"))
        return Lie(number, place, breaks, Or(tuple(tests)) if tests else None, admits, covers)

    def _wording(self, number: int, kind: str, directives: Sequence[Directive]) -> str:
        if not directives:
            return ""
        for name, value, place in directives:
            who, colon, words = value.partition(":")
            if colon and who.strip().lower() in self._cast:
                cause, repair = (
                    f"@{name} takes no speaker's name",
                    f"Write: @{name} {words.strip()}",
                )
                raise OffbookError("bad-directive", cause, repair, place)
        key = f"{self._plain[number].id}-{kind}"
        self.wordings[key] = written(directives)
        return key

    def _sentence(self, number: int, answers: tuple[str, ...]) -> Sentence:
        statement = self._known[number].statement
        first = self._numbers[statement.lie] if statement.lie else None
        speaker = self._numbers[statement.voiced_with] if statement.voiced_with else number
        source = ""
        for _, value, place in at_most_one(self._own(number, "from")):
            if (source := value.lower()) not in self._cast:
                raise unknown("role", value, self._cast, place)
        is_listed = number in self._listed
        for _, _, place in () if is_listed else self._own(number, "put"):
            cause, repair = "only a named claim can be put", "Name it above: @claim tom_alibi"
            raise OffbookError("bad-directive", cause, repair, place)
        testimony = Testimony(
            tags=statement.tags,
            claim=self._claims.get(number, ""),
            is_listed=is_listed,
            lie="" if first is None else self._claim(first),
            voice=self._wording(speaker, "says", self._own(speaker, "says")),
            asks=tuple(examples(self._own(number, "ask"))),
            puts=tuple(examples(self._own(number, "put"))),
            answers=answers,
            source=source,
        )
        sentence = self._plain[number]
        topic = self._part(sentence.topic, statement)
        return replace(
            sentence, topic=topic, written=None if testimony == NO_TESTIMONY else testimony
        )

    def _part(self, number: int, statement: Statement) -> int:
        """Return the part of a topic that is open just when a sentence may be told."""
        if not statement.lie and not statement.behind:
            return number
        if (key := (number, statement.lie, *statement.behind)) not in self._parts:
            whole, self._parts[key] = self.topics[number], len(self.topics)
            gates: list[Condition] = [*map(self._broken, statement.behind)]
            gates += [Not(self._broken(statement.lie))] if statement.lie else []
            then = () if statement.lie else whole.rule.then
            rule = replace(whole.rule, when=And((*conjuncts(whole.rule.when), *gates)), then=then)
            id_, kind = f"{whole.id} {len(self.topics)}", LIE if statement.lie else ""
            self.topics.append(Topic(id_, whole.knowers, rule, whole.id, kind))
        return self._parts[key]

    def _broken(self, lie: Statement) -> Pattern:
        return Pattern(BROKEN, (self._claim(self._numbers[lie]),))


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.conditions if isinstance(condition, And) else (condition,)


def written(directives: Iterable[Directive]) -> tuple[Written, ...]:
    """A line's place shows it without its notes, which no built story may hold."""
    return tuple(
        Written(value, Place(at.file, at.line, len(name) + 3, f"@{name} {value}", len(value)))
        for name, value, at in directives
    )


def examples(directives: Iterable[Directive]) -> Iterator[str]:
    """Yield each line of `one | two`, or of `"one" or "two"`."""
    for name, value, place in directives:
        quoted = [each[1] or each[2] for each in _QUOTED.finditer(value)]
        is_quoted = {*_QUOTED.sub(" ", value).split()} <= {"or", "|", ","}
        for line in map(str.strip, quoted if is_quoted else value.split("|")):
            if not any(map(str.isalnum, line)) or "{" in line:
                cause = f"each line of @{name} needs words, and can have no slots"
                repair = f"Write it like: @{name} one way to say it | another"
                raise OffbookError("bad-example", cause, repair, place)
            yield line


def at_most_one(directives: Sequence[Directive]) -> Sequence[Directive]:
    for name, _, place in directives[1:]:
        cause = f"a sentence can have only one @{name}"
        raise OffbookError("bad-directive", cause, "Remove one of them.", place)
    return directives


def _is_lie(each: Known) -> bool:
    return each.statement.lie is each.statement
