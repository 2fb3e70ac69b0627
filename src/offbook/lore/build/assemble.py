"""A story's lore files, quests and lock, built into one `Lore`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from offbook.errors import Place, unknown
from offbook.facts.language import Pattern
from offbook.facts.names import parts_of
from offbook.facts.parse import NO_SCOPE, Scope
from offbook.files import read_text
from offbook.locks import locked
from offbook.lore.build.candidates import Candidate
from offbook.lore.build.decisions import DECIDED, check_slots, decide, in_force, regenerated, review
from offbook.lore.build.knowledge import Known, names_of, read_file
from offbook.lore.build.lock import Entry, Lock, digest, lasting_ids, read_lock, refresh_lock
from offbook.lore.build.model import require_extra
from offbook.lore.build.names import Gazetteer
from offbook.lore.build.patterns import patterns
from offbook.lore.build.quests import Quests, check_names
from offbook.lore.build.source import sections
from offbook.lore.build.testimony import Testimonies
from offbook.lore.build.textrank import tree_ranks
from offbook.lore.build.tokens import Secrets, with_hints
from offbook.lore.build.written import (
    in_written_order,
    told_whole,
    with_question,
    with_refusals,
    with_shared_asks,
)
from offbook.lore.deixis import PLAYER
from offbook.lore.model import NARRATOR, OPENER, WRITTEN, Line, Lore, Member, Rule, Sentence, Topic
from offbook.lore.simulator import rules
from offbook.words.stems import singulars


def build_lore(
    root: Path,
    files: Sequence[Path],
    quests: Path | None = None,
    lock: Path | None = None,
    cast: Mapping[str, Member] | None = None,
    scope: Scope = NO_SCOPE,
) -> Lore:
    """Build lore files that lie under `root`, and bring `lock` up to date if one is named.

    With no cast, each file in a folder named `lore` is a character, and any other the narrator's.
    """
    require_extra()
    files = sorted(files)
    stems = [path.stem.lower() if path.parent.name == "lore" else NARRATOR for path in files]
    members = {
        role: Member(member.name or role.replace("_", " ").title(), member.gender)
        for role, member in (cast or dict.fromkeys(stems, Member())).items()
    }
    plan = Quests(quests, _name(quests, root), members, scope)
    names, used = names_of(members), patterns(plan.written.patterns, plan.place)
    topics: list[Topic] = []
    known: list[Known] = []
    parts = {path: sections(read_text(path), _name(path, root)) for path in files}
    everything = [section for own in parts.values() for section in own]
    gazetteer = Gazetteer(everything, plan.names(everything))
    for path, stem in zip(files, stems, strict=True):
        owner = next((role for role in (path.stem.lower(), stem) if role in members), "")
        found = read_file(
            path, _name(path, root), parts[path], gazetteer, names, used, owner, scope
        )
        topics += found[0]
        known += map(with_question, found[1])
    record, lock_name = read_lock(lock) if lock else Lock(), _name(lock, root)
    check_slots(record, [*members, PLAYER], lock_name)
    tokens, things = _tokens(known, plan), [x for x in scope.things if x not in members]
    plain = _sentences(known, topics, record)
    said = Testimonies(known, plain, _distinct(topics), {*tokens, *things}, members, scope)
    sentences, token_words = tuple(said.sentences), _token_words(known)
    now = {
        Entry(s.id, "", s.text): [_entry(s, pair) for pair in each.reading.candidates]
        for s, each in zip(sentences, known, strict=True)
    }
    record = regenerated(record, now)
    made, entries = list[_Made](), list[Entry]()
    for own in filter(None, _lines(known, sentences, record)):
        source = sentences[own[0].line.sentence]
        entries += [Entry(source.id, "", source.text), *(each.entry for each in own)]
        made += own
    lines = tuple(each.line for each in made)
    kept, warnings = review(record, {entry.id: entry.text for entry in entries}, lock_name)
    lore = Lore(
        cast={role: member.name for role, member in members.items()},
        topics=tuple(said.topics),
        sentences=sentences,
        lines=lines,
        tree_ranks={},
        tokens=tokens,
        token_words=token_words,
        token_heads=_token_heads(known),
        places=plan.places(),
        events=plan.events(),
        endings=plan.endings(),
        manners=tuple(plan.manners()),
        opening=plan.opening(),
        start=plan.start(),
        setup=plan.effects(plan.written.setup),
        full_answers=plan.written.answers == "full",
        warnings=tuple(warnings),
        names={name: kind for name, kind in gazetteer.kinds.items() if name not in names},
        has_menu=plan.written.menu,
        lies=said.lies,
        contradictions=tuple(said.contradictions),
        evidence={x: token_words.get(x, [x.replace("_", " ")])[0] for x in said.evidence},
        wordings=said.wordings,
        prompts=plan.prompts(),
    )
    lore = _with_things(lore, things)
    check_names(lore, plan)
    lore = _ranked(with_refusals(told_whole(with_shared_asks(lore), known), known), known, made)
    # A decision that was saved meanwhile must stay. The next build brings the record up to date.
    with locked(lock.parent if lock else None):
        if lock and (read_text(lock) if lock.exists() else "").strip() == record.text.strip():
            refresh_lock(lock, record, dict.fromkeys([*entries, *kept]))
    return with_hints(lore)


def _sentences(known: list[Known], topics: list[Topic], lock: Lock) -> tuple[Sentence, ...]:
    """Sentences are one group, so that one keeps its id when it moves to another file."""
    wanted = [("", sentence.passage.text) for sentence in known]
    old, taken = (e for e in lock.entries if not e.group), {e.id for e in lock.entries}
    ids = lasting_ids(wanted, old, taken, lambda _, text: digest(text))
    numbers = {id(topic): number for number, topic in enumerate(topics)}
    return tuple(
        Sentence(id_, numbers[id(s.topic)], s.file, s.line, s.passage.text, s.reading.open_pronouns)
        for id_, s in zip(ids, known, strict=True)
    )


class _Made(NamedTuple):
    line: Line
    entry: Entry
    candidate: Candidate


def _lines(known: list[Known], sentences: Sequence[Sentence], lock: Lock) -> Iterator[list[_Made]]:
    """Yield each sentence's lines, with their lasting ids, their tokens and the decisions."""
    pairs = [(n, pair) for n, sentence in enumerate(known) for pair in sentence.reading.candidates]
    wanted = [_entry(sentences[n], pair) for n, pair in pairs]
    old = [entry for entry in lock.entries if entry.group not in ("", DECIDED)]
    ids = lasting_ids(
        wanted, old, {e.id for e in old}, lambda group, text: f"{group}-{digest(text, 2)}"
    )
    secrets = Secrets(phrase for sentence in known for phrase in sentence.reading.phrases)
    decisions = in_force(lock, {id_: text for id_, (_, text) in zip(ids, wanted, strict=True)})
    made = []
    for id_, (n, c), written in zip(ids, pairs, wanted, strict=True):
        texts = c.question, c.answer, c.full
        words = c.needs, c.gives, c.asks, c.tells
        line = Line(id_, n, c.pattern, c.kind, *texts, *words, c.covers, c.news, c.doubts)
        line = secrets.guard(replace(line, chance=c.chance), c.says)
        if decision := decisions.get(id_):
            line = decide(line, decision, secrets)
        if c.kind == OPENER:  # whatever lifts a question about its sentence lifts it too
            line = replace(line, about=c.says)
        if c.kind == WRITTEN:  # nothing lifts it, so that the author's order holds
            line = replace(line, about=())
        made.append(_Made(line, Entry(id_, *written), c))
    for _, group in groupby(made, lambda each: each.line.sentence):
        own = list(group)
        yield [each for each in own if not _says_too_much(each.line, [x.line for x in own])]


def _ranked(lore: Lore, known: list[Known], made: list[_Made]) -> Lore:
    """Add the TreeRanks. The lines of refusals come after those that were `made`."""
    lines, refusals = lore.lines, len(lore.lines) - len(made)
    weights = [x.candidate.weight * (1 if x.line.decision else x.line.chance) for x in made]
    general = [x.candidate.is_general or x.line.decision == "reworded" for x in made]
    knowledge = {role: [role in each.topic.knowers for each in known] for role in lore.cast}
    edges = [each.reading.edges for each in known]
    ranks = tree_ranks(
        lines, weights + [1] * refusals, general + [True] * refusals, edges, knowledge
    )
    return in_written_order(replace(lore, tree_ranks=ranks))


def _with_things(lore: Lore, things: list[str]) -> Lore:
    """A thing of the script's is a token too, if lore treats it as one."""
    own = [*rules(lore)]
    named = {*lore.evidence, *(token for rule in own for token in (*rule.needs, *rule.gives))}
    for part in parts_of((own, lore.lies)) if things else ():
        if isinstance(part, Pattern) and part.name == "has" and len(part.args) == 1:
            named.add(str(part.args[0]))
    new = [thing for thing in things if thing in named and thing not in lore.tokens]
    return replace(lore, tokens=lore.tokens | dict.fromkeys(new, Rule()))


def _entry(sentence: Sentence, pair: Candidate) -> tuple[str, str]:
    return f"{sentence.id}-{pair.pattern}", f"{pair.question} {pair.answer}"


def _says_too_much(line: Line, siblings: list[Line]) -> bool:
    """An opener must not undo a ban or a rewording, or give a token sooner than the others do."""
    if line.kind != OPENER or line.decision:
        return False
    if any(other.decision in ("banned", "reworded") for other in siblings):
        return True
    return bool(line.gives) and not any(
        {*line.gives} <= {*other.gives} and {*other.needs} <= {*line.needs}
        for other in siblings
        if other.shown and other is not line and other.kind != WRITTEN
    )


def _distinct(topics: list[Topic]) -> tuple[Topic, ...]:
    """Number repeated headings, so that to know one is not to know the other."""
    counts: dict[str, int] = {}
    distinct = []
    for topic in topics:
        count = counts[topic.id] = counts.get(topic.id, 0) + 1
        distinct.append(Topic(topic.id + f"__{count}" * (count > 1), topic.knowers, topic.rule))
    return tuple(distinct)


def _tokens(known: list[Known], plan: Quests) -> dict[str, Rule]:
    """Return the graph, with every token that lore marks or that a place or an event gives."""
    tokens = plan.tokens()
    for sentence in known:
        for mark in sentence.passage.marks:
            name = mark.label[1:]
            if mark.label[0] in "#~" and name not in tokens:
                place = Place(sentence.file, sentence.line, source=sentence.passage.text)
                # Beside a graph, a name outside it is a slip that would leave a secret unlocked.
                if plan.written.tokens:
                    raise unknown("token", name, plan.written.tokens, place)
                tokens[name] = Rule(source=place)
    rules = [place.rule for place in plan.places().values()]
    rules += [event.rule for event in plan.events().values()]
    for rule in () if plan.written.tokens else rules:
        tokens = dict.fromkeys(rule.gives, Rule(source=rule.source)) | tokens
    return tokens


def _token_words(known: list[Known]) -> dict[str, tuple[str, ...]]:
    found: dict[str, dict[str, None]] = {}
    for sentence in known:
        spreading = {f"#{token}" for token, _ in sentence.reading.phrases}
        for mark in sentence.passage.marks:
            if mark.label in spreading:
                words = sentence.passage.text[mark.start : mark.end]
                bare = re.sub(r"(?i)^(?:(?:in|at|on|to|under) )?(?:the|an?) ", "", words)
                found.setdefault(mark.label[1:], {})[bare] = None
    return {token: tuple(phrases) for token, phrases in found.items()}


def _token_heads(known: list[Known]) -> dict[str, tuple[str, ...]]:
    """Beside a silver key and an iron one, "the key" tells of neither."""
    tokens: dict[str, dict[str, str]] = {}
    for token, noun in (head for sentence in known for head in sentence.reading.heads):
        tokens.setdefault(singulars(noun.casefold())[-1], {})[token] = noun
    found: dict[str, tuple[str, ...]] = {}
    for own in tokens.values():
        for token, noun in own.items() if len(own) == 1 else ():
            found[token] = (*found.get(token, ()), noun)
    return found


def _name(path: Path | None, root: Path) -> str:
    return path.relative_to(root).as_posix() if path else ""
