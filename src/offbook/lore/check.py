"""Everything that an author should hear about their lore before players meet it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from offbook.errors import Diagnostic, Place
from offbook.lore.blame import Blame, Inquest
from offbook.lore.doubts import DOUBTS, RANKED
from offbook.lore.giveaways import token_giveaways
from offbook.lore.model import WRITTEN, Line, Lore, Rule
from offbook.lore.runtime import names_in
from offbook.lore.simulator import Play, Scripted, simulate
from offbook.lore.testimony import BROKEN
from offbook.lore.witnesses import Witnesses

_NO_ENDING = Blame("no play is offered a way on", "Give the player one, or add an ending.", None)


def check_lore(lore: Lore, player: str = "", script: Sequence[Scripted] = ()) -> list[Diagnostic]:
    """Return errors for what no play can get or get past, and warnings about the prose."""
    runtime = Witnesses(lore)
    plays = simulate(runtime, player, script)
    inquests = [(play, Inquest(runtime, play, [*script])) for play in plays]
    return [
        *lore.warnings,
        *_doubtful_sentences(lore),
        *_spoilers(lore),
        *_cycles(lore),
        *_dead_ends(runtime, inquests),
        *_out_of_reach(runtime, inquests),
    ]


def _doubtful_sentences(lore: Lore) -> Iterator[Diagnostic]:
    lines: dict[int, list[Line]] = defaultdict(list)
    for line in lore.lines:
        lines[line.sentence].append(line)
    for number, sentence in enumerate(lore.sentences):
        if lore.subject(number) != number or any(x.kind == WRITTEN for x in lines[number]):
            continue  # a refusal, or a sentence that has the author's own question
        held_back = [line for line in lines[number] if line.doubtful and not line.decision]
        doubts = Counter(doubt for line in held_back for doubt in line.doubts)
        if not lines[number]:
            cause = "no question comes from this sentence"
            yield Diagnostic(
                "no-questions", cause, DOUBTS["parse"].repair, sentence.place, "warning"
            )
        elif len(held_back) < len(lines[number]):
            # Most sentences have a question that the ranker finds not worth asking.
            doubts = Counter({code: n for code, n in doubts.items() if code not in RANKED})
        if doubts:
            code = doubts.most_common(1)[0][0]
            cause = (
                f"{DOUBTS[code].cause}: {len(held_back)} of {len(lines[number])} pairs held back"
            )
            yield Diagnostic(
                f"doubtful-{code}", cause, DOUBTS[code].repair, sentence.place, "warning"
            )
        for pronoun in sentence.open_pronouns:
            cause = f'nothing before "{pronoun}" says what it means, so it stays as written'
            repair = DOUBTS["pronoun"].repair
            yield Diagnostic("open-pronoun", cause, repair, sentence.place, "warning")


def narration(lore: Lore) -> list[tuple[str, Rule | None]]:
    """Return the texts of quests.toml that can be shown before the end, each with its gate."""
    texts = [(lore.opening, lore.places[lore.start].rule if lore.start else None)]
    texts += [(f"{place.name}. {place.text}", place.rule) for place in lore.places.values()]
    texts += [(f"{event.label}. {event.text}", event.rule) for event in lore.events.values()]
    return texts + [(" ".join(manner.say), None) for manner in lore.manners]


def implied(lore: Lore, tokens: Iterable[str]) -> set[str]:
    """Return some tokens, and all that a player who holds them must have had."""
    found = set(waiting := list(tokens))
    while waiting:
        earlier = set(lore.tokens[waiting.pop()].needs) - found
        found |= earlier
        waiting += earlier
    return found


def _spoilers(lore: Lore) -> Iterator[Diagnostic]:
    """Find written narration that says a token's words to a player who may not hold it."""
    giveaways = token_giveaways(lore)
    for text, rule in narration(lore):
        held = implied(lore, [*rule.needs, *rule.gives] if rule else [])
        for token in (each for each in giveaways.named_in(text) if each not in held):
            words = lore.token_words[token][0]
            cause = f'this tells of "{words}", to a player who may lack the token {token}'
            repair = f"Reword it, or add {token} to its `needs` or `gives`."
            place = rule.source if rule else Place("quests.toml")
            yield Diagnostic("spoiler", cause, repair, place, "warning")


def _cycles(lore: Lore) -> Iterator[Diagnostic]:
    """Find tokens that wait for each other, in the graph or in every way of getting them."""
    ways: dict[str, list[set[str]]] = defaultdict(list)
    for needs, gives in _sources(lore):
        for token in gives:
            ways[token].append(set(needs))
    graph = {
        token: sorted(set(rule.needs) | set.intersection(*ways[token] or [set()]))
        for token, rule in lore.tokens.items()
    }
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]
        cause = f"these tokens wait for each other: {' needs '.join(cycle)}"
        repair = "Take one of them out of a `needs`, or give it another source."
        yield Diagnostic("token-cycle", cause, repair, lore.tokens[cycle[0]].source)
        graph[cycle[0]].remove(cycle[1])


def _sources(lore: Lore) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Yield what each source of tokens needs, and what it gives."""
    for line in lore.lines:
        if line.shown and line.gives:
            topic = lore.topics[lore.sentences[line.sentence].topic]
            yield line.needs + topic.rule.needs, line.gives
    for place in lore.places.values():
        yield place.rule.needs, place.rule.gives
    for event in lore.events.values():
        yield event.rule.needs, event.rule.gives
    for token, rule in lore.tokens.items():
        yield (token,), rule.gives


Inquests = list[tuple[Play, Inquest]]


def _dead_ends(runtime: Witnesses, inquests: Inquests) -> Iterator[Diagnostic]:
    """Name the gate at which each unfinished play stops, once however many stop there."""
    lore, seen = runtime.lore, set()
    for play, inquest in sorted(inquests, key=lambda each: len(each[0].path)):
        held = runtime.held(play.facts)
        if runtime.ending(play.facts, play.talk) if lore.endings else held >= {*lore.tokens}:
            continue
        # The goals come first, so that a long chain is followed from its near end.
        tokens = [*map(inquest.token, [*runtime.goals(play.facts, play.talk), *lore.tokens])]
        found = [inquest.rule(ending.rule) for ending in lore.endings.values()]
        blame = next(filter(None, [*found, *tokens]), None) or _NO_ENDING
        if (blame.why, blame.place) not in seen:
            seen.add((blame.why, blame.place))
            wanting = f", still wanting {blame.token}" if blame.token else ""
            cause = f"the story stops here{wanting}: {blame.why}. The play: {_path(play)}"
            yield Diagnostic("dead-end", cause, blame.repair, blame.place)


def _out_of_reach(runtime: Witnesses, inquests: Inquests) -> Iterator[Diagnostic]:
    """Report each gate that keeps tokens or lies from every play, with all that waits behind it."""
    lore, inquest = runtime.lore, inquests[0][1]
    behind: dict[tuple[str, Place | None], list[tuple[str, Blame]]] = defaultdict(list)
    for name in (*lore.lies, *lore.tokens):
        is_lie = name in lore.lies
        had = (names_in(play.facts, BROKEN if is_lie else "has") for play, _ in inquests)
        if not any(name in each for each in had):
            blame = (inquest.lie if is_lie else inquest.token)(name) or _NO_ENDING
            behind[blame.why, blame.place].append((name, blame))
    for own in behind.values():
        name, blame = next((each for each in own if each[0] == each[1].token), own[0])
        names = [_called(lore, other) for other, _ in own if other != name]
        rest = f". Behind it: {_some(names)}" if names else ""
        if name in lore.lies:
            cause = f"no play breaks {_called(lore, name)}: {blame.why}{rest}"
            yield Diagnostic(
                "unbroken-lie", cause, blame.repair, blame.place or lore.lies[name].place
            )
        else:
            cause = f"the token {name} is never reached: {blame.why}{rest}"
            place = blame.place or lore.tokens[name].source
            yield Diagnostic("unreachable-token", cause, blame.repair, place)


def _called(lore: Lore, name: str) -> str:
    lie = lore.lies.get(name)
    return f"the lie at {lie.place}" if lie else name


def _path(play: Play) -> str:
    return " → ".join(["start", *(step.text for step in play.path)])


def _some(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
