"""Drawing a plan network with Graphviz."""

import re
import textwrap
from base64 import b64encode
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import cycle, pairwise

from offbook.errors import OffbookError, missing_extra
from offbook.events import Session
from offbook.norms.graph import Edge, Network, Node, Overlay, View, overlay, plan_network
from offbook.norms.model import Norms, Step
from offbook.norms.reasons import Label, percent
from offbook.norms.typicality import NormScorer
from offbook.norms.views.clusters import hidden_objects

FORMATS = ("svg", "png", "dot")
MAX_EDGES = 400  # Graphviz takes minutes to lay out more

INK, GREY, RED, SHARED = "#22303c", "#8795a1", "#d11a2a", "#7b3fb5"
ROLE_FILLS = ["#dcebfa", "#fdeccd", "#dff2df", "#eee3f7", "#d9f1f0", "#f0efe0"]
SESSION_COLOURS = ["#1669c9", "#15884b", "#c77c00", "#0b8f9c", "#6b5b3e"]


def draw(
    norms: Norms, view: View, sessions: Iterable[Session], format_: str
) -> tuple[Network, bytes]:
    """Return the plan network, and its picture with some sessions laid over it."""
    network, judge = plan_network(norms, view), NormScorer(norms)
    overlays = [overlay(judge, network.view, each.id, each.events) for each in sessions]
    return network, render(to_dot(network, overlays, str, hidden_objects(norms)), format_)


def as_image(svg: bytes) -> str:
    """Return an address for an `img`, in which a picture can run no script."""
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"


def render(dot: str, format_: str) -> bytes:
    """Return DOT text in one of `FORMATS`."""
    if format_ == "dot":
        return dot.encode()
    if (edges := dot.count(" -> ")) > MAX_EDGES:
        cause = f"{edges} edges are too many to lay out; the most is {MAX_EDGES}"
        raise OffbookError("graph-too-large", cause, "Raise --beta, or write a .dot file.")
    with missing_extra("report"):
        from pygraphviz import AGraph
    picture: bytes = AGraph(string=dot).draw(format=format_, prog="dot")
    return picture


def to_dot(
    network: Network,
    overlays: Sequence[Overlay] = (),
    label: Label = str,
    objects: Mapping[Step, Sequence[str]] | None = None,
) -> str:
    """Return the graph as DOT. Each overlay has a colour; what several share is purple.

    `objects` are those that each clustered act stands for.
    """
    colours = [colour for colour, _ in zip(cycle(SESSION_COLOURS), overlays)]
    walked = [set(pairwise(each.path)) for each in overlays]

    def colour_of(item: object, paths: Sequence[Collection[object]], is_odd: bool) -> str:
        users = [colour for colour, path in zip(colours, paths, strict=True) if item in path]
        return RED if is_odd else SHARED if len(users) > 1 else "".join(users)

    nodes = list(dict.fromkeys([*network.nodes, *[n for each in overlays for n in each.path]]))
    roles = sorted({node.role for node in nodes if isinstance(node, Step)})
    fills = dict(zip(roles, cycle(ROLE_FILLS)))
    lines = [
        f'graph [fontname=Helvetica fontsize=12 fontcolor="{INK}" labelloc=t nodesep=0.25 '
        f"ranksep=0.28 pad=0.2 label={quoted(_caption(network, overlays))}]",
        f'node [fontname=Helvetica fontsize=11 fontcolor="{INK}" margin="0.12,0.05" height=0.3]',
        f'edge [fontname=Helvetica fontsize=9 fontcolor="{INK}" arrowsize=0.6]',
    ]
    for number, node in enumerate(nodes):
        is_odd = any(node in each.odd for each in overlays)
        colour = colour_of(node, [each.path for each in overlays], is_odd)
        fill = "#fde0e0" if is_odd else fills[node.role] if isinstance(node, Step) else "white"
        text = _text(node, network, label, objects or {})
        shape = "ellipse" if isinstance(node, str) else "box" if node.verb else "note"
        lines.append(
            f"n{number} [label={quoted(text)} shape={shape} "
            f'style="filled,rounded" fillcolor="{fill}" color="{colour or GREY}" '
            f"penwidth={2.2 if colour else 0.8}]"
        )
    shares = network.edges | network.faint
    edges: list[Edge] = [*shares, *[edge for each in overlays for edge in pairwise(each.path)]]
    for edge in dict.fromkeys(edges):
        colour = colour_of(edge, walked, any(edge in each.odd_edges for each in overlays))
        share = shares.get(edge, 0)
        lines.append(
            f'n{nodes.index(edge[0])} -> n{nodes.index(edge[1])} [color="{colour or GREY}" '
            f'label="{f" {percent(share)}" if share else ""}" weight={1 + round(20 * share)} '
            f"style={'solid' if edge in network.edges else 'dashed'} "
            f"penwidth={(1.4 if colour else 0.7) + 2.5 * share:.1f}]"
        )
    for number, (each, colour) in enumerate(zip(overlays, colours, strict=True)):
        lines.append(f'key{number} [label={quoted([each.name])} shape=plain fontcolor="{colour}"]')
    return "digraph plan_network {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _caption(network: Network, overlays: Sequence[Overlay]) -> list[str]:
    view = network.view
    return [
        f"{view.role or 'All roles'}: {network.sessions:,} typical sessions",
        f"alpha {view.alpha:.2g}, beta {view.beta:.2g}" + ("; red is off script" * bool(overlays)),
        f"arrows pass over {network.skipped} rarer steps" if network.skipped else " ",
    ]


def _text(
    node: Node, network: Network, label: Label, objects: Mapping[Step, Sequence[str]]
) -> list[str]:
    if isinstance(node, str):
        return [node]
    text = label(node)
    if network.view.role:
        text = text.removeprefix(node.role).lstrip(": ")
    things = ", ".join(
        thing for thing in objects.get(node, ()) if "etc." in text or thing not in text
    )
    listed = [f"({textwrap.shorten(things, 36, placeholder=' …')})"] if things else []
    return [*textwrap.wrap(text, 30, max_lines=3, placeholder=" …"), *listed]


def quoted(lines: Sequence[str]) -> str:
    """Return a DOT string. Graphviz would read entities and backslashes in a player's line."""
    plain = (re.sub(r"[\x00-\x1f\x7f\ufffe\uffff]", " ", line) for line in lines)
    escapes = str.maketrans({"&": "&amp;", "\\": "\\\\", '"': '\\"', ">": "&gt;"})
    return '"' + "\\n".join(line.translate(escapes) for line in plain) + '"'
