"""The token graph (NPC Dialog, §3), with what the simulator found on it."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from offbook.authoring.worker import Progress
from offbook.errors import Diagnostic
from offbook.lore.check import check_lore
from offbook.lore.model import Lore
from offbook.lore.simulator import Scripted, simulate
from offbook.lore.witnesses import Witnesses
from offbook.norms.views.drawing import GREY, INK, RED, as_image, quoted, render

_FAULTS = ("dead-end", "unreachable-token", "token-cycle", "unbroken-lie")


class TokenGraph(Struct, frozen=True):
    image: str
    faults: list[Diagnostic]
    walk: list[tuple[str, tuple[str, ...]]]  # the careful play: each step, and what it gives


def token_graph(
    progress: Progress, lore: Lore, player: str, script: Sequence[Scripted] = ()
) -> TokenGraph:
    runtime = Witnesses(lore)
    plays = simulate(runtime, player, script)
    reached = set().union(*(runtime.held(play.facts) for play in plays))
    faults = [each for each in check_lore(lore, player, script) if each.code in _FAULTS]
    stops = {each.place for each in faults if each.code != "unreachable-token"}
    givers, numbers = _givers(lore), {token: n for n, token in enumerate(lore.tokens)}
    lines = [
        "graph [nodesep=0.3 ranksep=0.3 pad=0.2]",
        f'node [fontname=Helvetica fontsize=11 fontcolor="{INK}" shape=box style="filled,rounded"]',
        f'edge [color="{GREY}" arrowsize=0.6]',
    ]
    for token, rule in lore.tokens.items():
        fault = "dead end" if rule.source in stops else "" if token in reached else "never reached"
        label = [token, f"({', '.join(list(givers[token])[:3]) or 'no source'})"]
        lines.append(f"t{numbers[token]} [{_look(label, fault, '#dcebfa')}]")
        lines += [f"t{numbers[need]} -> t{numbers[token]}" for need in rule.needs]
        lines += [f"t{numbers[token]} -> t{numbers[gift]} [style=dashed]" for gift in rule.gives]
    for number, (name, ending) in enumerate(lore.endings.items()):
        fault = "dead end" if ending.rule.source in stops else ""
        lines.append(f"e{number} [shape=ellipse {_look([f'end: {name}'], fault, '#dff2df')}]")
        lines += [f"t{numbers[need]} -> e{number}" for need in ending.rule.needs]
    dot = "digraph tokens {\n" + "\n".join(lines) + "\n}\n"
    walk = [(step.text, step.gives) for step in plays[0].path]
    return TokenGraph(as_image(render(dot, "svg")), faults, walk)


def _look(label: list[str], fault: str, fill: str) -> str:
    if not fault:
        return f'label={quoted(label)} fillcolor="{fill}" color="{GREY}"'
    width = 2.4 if fault == "dead end" else 0.8
    return f'label={quoted([*label, fault])} fillcolor="#fde0e0" color="{RED}" penwidth={width}'


def _givers(lore: Lore) -> dict[str, dict[str, None]]:
    """Return who or what gives each token."""
    gifts = []
    for line in (line for line in lore.lines if line.shown and line.gives):
        sentence = lore.sentences[line.sentence]
        names = [lore.cast[role] for role in lore.topics[sentence.topic].knowers]
        gifts += [(name, line.gives) for name in names or [sentence.file]]
    gifts += [(place.name, place.rule.gives) for place in lore.places.values()]
    gifts += [(f"event {name}", event.rule.gives) for name, event in lore.events.items()]
    gifts += [(token, rule.gives) for token, rule in lore.tokens.items()]
    givers: dict[str, dict[str, None]] = defaultdict(dict)
    for giver, tokens in gifts:
        for token in tokens:
            givers[token][giver] = None
    return givers
