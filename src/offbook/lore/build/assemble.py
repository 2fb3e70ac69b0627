"""A story's lore files, quests and lock, built into one `Lore`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from offbook.errors import Place, unknown
from offbook.facts.parse import NO_SCOPE, Scope
from offbook.files import read_text
from offbook.locks import locked
from offbook.lore.build.decisions import DECIDED, check_slots, decide, in_force, review
from offbook.lore.build.knowledge import Known, names_of, read_file
from offbook.lore.build.lock import Entry, Lock, digest, lasting_ids, read_lock, refresh_lock
from offbook.lore.build.model import require_extra
from offbook.lore.build.patterns import patterns
from offbook.lore.build.quests import Quests, check_names
from offbook.lore.build.textrank import tree_ranks
from offbook.lore.build.tokens import Secrets, with_hints
from offbook.lore.deixis import PLAYER
from offbook.lore.model import NARRATOR, Line, Lore, Member, Rule, Sentence, Topic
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
    for path, stem in zip(files, stems, strict=True):
        owner = next((role for role in (path.stem.lower(), stem) if role in members), "")
        found = read_file(path, _name(path, root), names, used, owner, scope)
        topics += found[0]
        known += found[1]
    record, lock_name = read_lock(lock) if lock else Lock(), _name(lock, root)
    check_slots(record, [*members, PLAYER], lock_name)
    sentences, lines, entries = _identify(known, topics, record)
    kept, warnings = review(record, {entry.id: entry.text for entry in entries}, lock_name)
    weights = [pair.weight for sentence in known for pair in sentence.reading.candidates]
    knowledge = {role: [role in sentence.topic.knowers for sentence in known] for role in members}
    lore = Lore(
        cast={role: member.name for role, member in members.items()},
        topics=_distinct(topics),
        sentences=sentences,
        lines=lines,
        tree_ranks=tree_ranks(lines, weights, [s.reading.edges for s in known], knowledge),
        tokens=_tokens(known, plan),
        token_words=_token_words(known),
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
    )
    check_names(lore, plan)
    # A decision that was saved meanwhile must stay. The next build brings the record up to date.
    with locked(lock.parent if lock else None):
        if lock and (read_text(lock) if lock.exists() else "").strip() == record.text.strip():
            refresh_lock(lock, record, dict.fromkeys([*entries, *kept]))
    return with_hints(lore)


def _identify(
    known: list[Known], topics: list[Topic], lock: Lock
) -> tuple[tuple[Sentence, ...], tuple[Line, ...], list[Entry]]:
    """Give sentences and lines their lasting ids, their tokens and the author's decisions."""
    old = [entry for entry in lock.entries if entry.group != DECIDED]
    taken = {entry.id for entry in old}
    # Sentences are one group, so that one keeps its id when it moves to another file.
    wanted = [("", sentence.passage.text) for sentence in known]
    ids = lasting_ids(wanted, (e for e in old if not e.group), taken, lambda _, text: digest(text))
    numbers = {id(topic): number for number, topic in enumerate(topics)}
    sentences = tuple(
        Sentence(id_, numbers[id(s.topic)], s.file, s.line, s.passage.text, s.reading.open_pronouns)
        for id_, s in zip(ids, known, strict=True)
    )
    pairs = [(n, pair) for n, sentence in enumerate(known) for pair in sentence.reading.candidates]
    wanted = [(f"{ids[n]}-{pair.pattern}", f"{pair.question} {pair.answer}") for n, pair in pairs]
    line_ids = lasting_ids(
        wanted, (e for e in old if e.group), taken, lambda group, text: f"{group}-{digest(text, 2)}"
    )
    secrets = Secrets(phrase for sentence in known for phrase in sentence.reading.phrases)
    decisions = in_force(lock, {i: text for i, (_, text) in zip(line_ids, wanted, strict=True)})
    lines, entries = list[Line](), list[Entry]()
    for id_, (n, c), (group, text) in zip(line_ids, pairs, wanted, strict=True):
        texts = c.question, c.answer, c.full
        words = c.needs, c.gives, c.asks, c.tells
        line = Line(id_, n, c.pattern, c.kind, *texts, *words, c.covers, c.news, c.doubts)
        line = secrets.guard(line, c.says)
        if decision := decisions.get(id_):
            line = decide(line, decision, secrets)
        if not lines or lines[-1].sentence != n:
            entries.append(Entry(ids[n], "", sentences[n].text))
        lines.append(line)
        entries.append(Entry(id_, group, text))
    return sentences, tuple(lines), entries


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
