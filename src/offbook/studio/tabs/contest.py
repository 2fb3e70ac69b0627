"""The contest for a typed line: each of its parts, and the chance of each thing it may mean."""

from collections.abc import Callable, Sequence

from offbook.authoring.catalogue import act_as_written
from offbook.character.contest import SURE, Bid
from offbook.character.sources.examples import Meant
from offbook.errors import Place
from offbook.hearing.acts import ActOdds
from offbook.hearing.hearer import FORMAL_ACTS
from offbook.hearing.utterance import Part, Utterance
from offbook.lore.ask.shelf import Fact
from offbook.rules.understanding import Act
from offbook.studio import widgets as w

_SHOWN = 4  # meanings of each part
_SLIGHT = 0.005  # a chance that would be shown as 0%
_MOODS = {
    "asks": "a question",
    "requests": "a request",
    "states": "a remark",
    "formula": "a set phrase",
    "call": "a call",
}
_LEGEND = (
    f"A meaning needs {SURE:.0%}, the mark on its bar. A choice, a menu question typed word for "
    "word, your own templates and a [priority] can win without that."
)


def draw(heard: Utterance, bids: Sequence[Bid[object]], link: Callable[[Place], None]) -> None:
    w.text("What it may mean", "heading")
    for number, part in enumerate(heard.parts):
        with w.box("card contest").style(f"--bar: {SURE:.0%}"):
            _part(heard, part)
            own = sorted((bid for bid in bids if bid.part == number), key=lambda bid: -bid.chance)
            for bid in own[:_SHOWN]:
                if bid.chance >= _SLIGHT:
                    _bid(bid, link)
            _rest(part, own)
    if bids:
        w.text(_LEGEND, "muted small")


def _part(heard: Utterance, part: Part) -> None:
    with w.box("bar wrap"):
        w.text(f"“{part.text}”", "strong words")
        w.text(_MOODS[part.mood] + (f" to {heard.called}" if heard.called else ""), "chip")
        for mention in heard.mentions:
            if mention.start in part.positions:
                w.text(f"{mention.thing}: {mention.stance}", "chip blue")


def _bid(bid: Bid[object], link: Callable[[Place], None]) -> None:
    with w.box("candidate chosen" if bid.chance >= SURE else "candidate"):
        with w.box("grow"):
            match bid.meaning:
                case Fact() as fact:
                    w.text(f"Lore: {fact.sentence.text}", "words")
                    link(fact.sentence.place)
                case ActOdds(act):
                    w.text(f"Act: {_written(act)}", "words")
                case Meant([act, *_]):
                    w.text(f"Example: {act.act}", "words")
                case other:
                    w.text(type(other).__name__)
        _chance(bid.chance)


def _rest(part: Part, bids: Sequence[Bid[object]]) -> None:
    """An act that a rule found, and that made no bid, has the chance that the bids leave."""
    weighed = {bid.meaning.act for bid in bids if isinstance(bid.meaning, ActOdds)}
    ruled = [act for act in part.acts if act not in weighed and act.act not in FORMAL_ACTS]
    left = 1 if part.is_claimed else max(1 - sum(bid.chance for bid in bids), 0)
    with w.box("candidate chosen" if ruled and left >= SURE else "candidate"):
        names = ", ".join(map(_written, ruled))
        w.text(f"By a rule: {names}" if ruled else "Something else, or nothing", "grow")
        _chance(left)


def _written(act: Act) -> str:
    return act_as_written(act.act) + (f"({', '.join(map(str, act.args))})" if act.args else "")


def _chance(chance: float) -> None:
    with w.box("bar"):
        w.meter(chance, f"{chance:.0%}")
