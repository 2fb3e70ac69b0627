"""The lines that an author writes for a sentence: its question, and the refusal to tell it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from offbook.errors import OffbookError
from offbook.facts.language import ALWAYS, And, Condition, Not, Or, Pattern
from offbook.lore.build.candidates import Candidate
from offbook.lore.build.decisions import lemmas_in
from offbook.lore.build.knowledge import Known
from offbook.lore.build.lock import digest
from offbook.lore.build.testimony import at_most_one, conjuncts, written
from offbook.lore.deixis import answered
from offbook.lore.model import REFUSED, WRITTEN, Line, Lore, Rule, Sentence, Topic
from offbook.lore.ranking import FADING, RECENCY
from offbook.lore.testimony import REFUSAL, Testimony
from offbook.syntax.grammar import FIRST_PERSON
from offbook.words.stems import content
from offbook.words.tokens import plain_words

_ALL_WORDS = 2**63 - 1  # of `Line.covers`
_ABOVE_ALL = 1 + RECENCY / (1 - FADING)  # the most by which recent words lift a question


def with_question(known: Known) -> Known:
    """Return a sentence with the pair that its `@question` makes. The whole of it answers."""
    asked = [each for each in known.statement.directives if each[0] == "question"]
    for _, question, place in at_most_one(asked):
        if {*question} & {*"{|}"}:
            cause = "a menu question has one wording, and no slots"
            raise OffbookError("bad-directive", cause, "Give other wordings with @ask.", place)
        text, pairs = known.passage.text, known.reading.candidates
        if FIRST_PERSON.isdisjoint(plain_words(text)):
            # A generated wording turns "Mara keeps bees" into "I keep bees" in her own mouth.
            same = (x.full for x in pairs if _gist(answered(x.full)) == _gist(text))
            text = next((each for each in same if "{" in each and not each.startswith("Yes")), text)
        asks, says = lemmas_in(question), lemmas_in(known.passage.text)
        pair = Candidate(
            pattern=WRITTEN, kind=WRITTEN, weight=1, question=question, answer=text, full=text,
            doubts=(), needs=(), gives=tuple(sorted(_marked(known))), asks=asks,
            tells=tuple(dict.fromkeys(content(plain_words(known.passage.text)))), says=says,
            covers=_ALL_WORDS, news=_ALL_WORDS, chance=1, is_general=True,
        )  # fmt: skip
        return known._replace(reading=replace(known.reading, candidates=(*pairs, pair)))
    return known


def told_whole(lore: Lore, known: Sequence[Known]) -> Lore:
    """A voice says all that it stands for, so each line that leads to it gives every token."""
    tokens: dict[str, set[str]] = {}
    for sentence, each in zip(lore.sentences, known, strict=True):
        if voice := sentence.testimony.voice:
            tokens.setdefault(voice, set()).update(_marked(each))
    for line in lore.lines if tokens else ():
        if line.shown and (voice := lore.sentences[line.sentence].testimony.voice):
            tokens[voice].update(line.needs, line.gives)

    def whole(line: Line) -> Line:
        if (all_ := tokens.get(lore.sentences[line.sentence].testimony.voice)) is None:
            return line
        gives = tuple(sorted(all_.difference(line.needs)))
        return replace(line, answer=line.full, gives=gives, covers=_ALL_WORDS)

    return replace(lore, lines=tuple(map(whole, lore.lines))) if tokens else lore


def with_shared_asks(lore: Lore) -> Lore:
    """Sentences that have the same written question are asked for in the same ways.

    One that is behind a gate or a lie lends none, since its own may give it away.
    """
    questions = {x.sentence: x.question for x in lore.lines if x.kind == WRITTEN}
    pools: dict[str, list[str]] = defaultdict(list)
    for number, question in questions.items():
        sentence = lore.sentences[number]
        rule = lore.topics[sentence.topic].rule
        if not rule.needs and all(isinstance(x, Not) for x in conjuncts(rule.when)):
            pools[question] += sentence.testimony.asks
    sentences = [*lore.sentences]
    for number, question in questions.items():
        own = sentences[number].testimony
        if asks := tuple(dict.fromkeys([*own.asks, *pools[question]])):
            sentences[number] = replace(sentences[number], written=replace(own, asks=asks))
    return replace(lore, sentences=tuple(sentences))


def with_refusals(lore: Lore, known: Sequence[Known]) -> Lore:
    """A refusal is a sentence of its own, which is open just while the one it withholds is shut."""
    topics, sentences, lines = [*lore.topics], [*lore.sentences], [*lore.lines]
    wordings, gated = dict(lore.wordings), set()
    for number, (hidden, each) in enumerate(zip(lore.sentences, known, strict=True)):
        if not (refusals := each.statement.refusals):
            continue
        topic, own = lore.topics[hidden.topic], [x for x in lore.lines if x.sentence == number]
        whole = next(x for x in lore.topics if x.id == topic.name).rule
        tokens = {token for line in own if line.shown for token in line.gives} & lore.lockable
        gate = [*_conditions(whole), *(_is_open(x, lore.tokens) for x in sorted(tokens))]
        if not gate:
            continue
        gated.add(place := refusals[0][2])
        lies = conjuncts(topic.rule.when)[len(conjuncts(whole.when)) :]
        rule = Rule(when=And((Not(And(tuple(gate))), *lies)), source=whole.source)
        id_ = digest(f"{hidden.id} {REFUSED}")
        said = written(x for x in refusals if x[1])
        voice = next((key for key, same in wordings.items() if same == said), f"{id_}-{REFUSED}")
        wordings |= {voice: said} if said else {}
        testimony = Testimony(
            voice=voice if said else "",
            asks=hidden.testimony.asks,
            answers=hidden.testimony.answers,
            withholds=number,
        )
        for line in (x for x in own if x.kind == WRITTEN and x.shown):
            words = Line(
                f"{id_}-{WRITTEN}", len(sentences), WRITTEN, WRITTEN, line.question, REFUSAL,
                REFUSAL, line.needs, (), line.about, (), _ALL_WORDS, _ALL_WORDS,
            )  # fmt: skip
            lines.append(words)
        sentences.append(
            Sentence(id_, len(topics), place.file, place.line, REFUSAL, (), (), testimony)
        )
        topics.append(
            Topic(f"{topic.name} {len(topics)}", topic.knowers, rule, topic.name, REFUSED)
        )
    for refusals in (each.statement.refusals for each in known):
        if refusals and refusals[0][2] not in gated:
            cause = "nothing ever keeps this from being told, so it would never be refused"
            repair = "Give its topic a @needs or a @when, or remove the @refuse."
            raise OffbookError("bad-directive", cause, repair, refusals[0][2])
    return replace(
        lore,
        topics=tuple(topics),
        sentences=tuple(sentences),
        lines=tuple(lines),
        wordings=wordings,
    )


def in_written_order(lore: Lore) -> Lore:
    """Rank the written questions above all others, in the order that they were written."""
    written = [n for n, line in enumerate(lore.lines) if line.kind == WRITTEN]
    written.sort(key=lambda n: lore.subject(lore.lines[n].sentence))
    lifts = {n: _ABOVE_ALL * (2 - at / len(written)) for at, n in enumerate(written)}

    def lifted(ranks: tuple[float, ...]) -> tuple[float, ...]:
        top = max(*ranks, 1)
        return tuple(round(top * lifts[n], 3) if n in lifts else x for n, x in enumerate(ranks))

    ranks = {role: lifted(own) if written else own for role, own in lore.tree_ranks.items()}
    return replace(lore, tree_ranks=ranks)


def _marked(known: Known) -> set[str]:
    return {mark.label[1:] for mark in known.passage.marks if mark.label[0] in "#~"}


def _gist(text: str) -> list[str]:
    return content(plain_words(text))


def _conditions(rule: Rule) -> Iterator[Condition]:
    yield from (Pattern("has", (token,)) for token in rule.needs)
    yield from conjuncts(rule.when) if rule.when != ALWAYS else ()


def _is_open(token: str, graph: Mapping[str, Rule]) -> Condition:
    return Or((Pattern("has", (token,)), And(tuple(_conditions(graph[token])))))
