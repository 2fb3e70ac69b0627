"""Everything that an author should hear about their lore before players meet it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from offbook.errors import Diagnostic, Place
from offbook.lore.doubts import DOUBTS, RANKED
from offbook.lore.giveaways import token_giveaways
from offbook.lore.model import Line, Lore, Rule
from offbook.lore.runtime import LoreRuntime
from offbook.lore.simulator import Play, simulate


def check_lore(lore: Lore, player: str = "") -> list[Diagnostic]:
    """Return errors for cycles, dead ends and unreachable tokens, and warnings about the prose."""
    runtime = LoreRuntime(lore)
    plays = simulate(runtime, player)
    return [
        *lore.warnings,
        *_doubtful_sentences(lore),
        *_spoilers(lore),
        *_cycles(lore),
        *_dead_ends(runtime, plays),
        *_unreachable(runtime, plays),
    ]


def _doubtful_sentences(lore: Lore) -> Iterator[Diagnostic]:
    lines: dict[int, list[Line]] = defaultdict(list)
    for line in lore.lines:
        lines[line.sentence].append(line)
    for number, sentence in enumerate(lore.sentences):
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


def _dead_ends(runtime: LoreRuntime, plays: list[Play]) -> Iterator[Diagnostic]:
    lore, seen = runtime.lore, set()
    for play in sorted(plays, key=lambda play: len(play.path)):
        held = frozenset(runtime.held(play.facts))
        finished = runtime.ending(play.facts, play.talk) if lore.endings else held >= {*lore.tokens}
        if finished or held in seen:
            continue
        seen.add(held)
        wanted = runtime.goals(play.facts, play.talk) or [t for t in lore.tokens if t not in held]
        waiting = f", still wanting {_some(wanted)}" if wanted else ""
        cause = f"the story stops with nothing new to learn{waiting}, after: {_path(play)}"
        repair = "Give the player a way to a wanted token from here, or make this an ending."
        rules = [lore.tokens[token] for token in wanted] or [e.rule for e in lore.endings.values()]
        yield Diagnostic("dead-end", cause, repair, rules[0].source)


def _unreachable(runtime: LoreRuntime, plays: list[Play]) -> Iterator[Diagnostic]:
    lore = runtime.lore
    reached = set().union(*(runtime.held(play.facts) for play in plays))
    ways: dict[str, list[set[str]]] = defaultdict(list)
    for needs, gives in _sources(lore):
        for token in set(gives) - reached:
            ways[token].append(
                {*needs, *(n for t in gives for n in lore.tokens[t].needs)} - reached
            )
    for token, rule in lore.tokens.items():
        if token in reached:
            continue
        if not ways[token]:
            why = "no answer on offer, place or event gives it"
        elif missing := min(ways[token], key=len):
            why = f"it waits for {_some(sorted(missing))}"
        elif hints := {h for x in lore.lines if token in x.gives for h in x.hints} - reached:
            why = f"its answer would also give away {_some(sorted(hints))}, which is locked"
        else:
            why = "its source is shut by a `when`, or known to nobody whom the player meets"
        cause = f"the token {token} is never reached: {why}. The furthest play: {_path(plays[0])}"
        repair = "Mark it in words that can be an answer, or give it from a place or an event."
        yield Diagnostic("unreachable-token", cause, repair, rule.source)


def _path(play: Play) -> str:
    return " → ".join(["start", *(step.text for step in play.path)])


def _some(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
