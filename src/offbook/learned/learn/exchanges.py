"""Recorded exchanges, and the usual ways to order and to refuse."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from functools import cache

from offbook.arrays import Ints
from offbook.censor.censor import Censor
from offbook.censor.cues import cue_of
from offbook.censor.twins import Form
from offbook.collective.traces import NONE
from offbook.learned.model import Exchange, Usual
from offbook.moves.learn.games import Game
from offbook.moves.learn.lines import Line
from offbook.moves.learn.wording import allows_term
from offbook.moves.reading import terms_of
from offbook.words.privacy import GAP, Privacy
from offbook.words.stems import content

_MOST = 2000  # exchanges, which bounds the time that building takes


def fit_exchanges(
    lines: Sequence[Line | None], step_template: Ints, censor: Censor, is_few: bool
) -> list[Exchange]:
    """Given each step's line, return the approved exchanges and, from few games, any sayable."""
    found: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    steps: dict[tuple[str, int], int] = {}
    as_cue = cache(censor.as_cue)
    for step, line in enumerate(lines):
        cue = cue_of(lines, step)
        if not line or not cue or (template := step_template.item(step)) == NONE:
            continue
        if not (is_few or censor.decisions) or not (text := as_cue(cue.role, cue.text)):
            continue
        is_approved = censor.approves_cue(Form(line.role, line.template), cue.role, text)
        if not is_approved and is_few and not censor.allows_cue(cue.role, text):
            text = _shared_words(text, censor.privacy)
        if is_approved or (is_few and text and censor.allows_cue(cue.role, text)):
            found[cue.role, text][template] += 1
            steps.setdefault((text, template), step)
    return [
        Exchange(role, text, steps[text, answers.most_common(1)[0][0]])
        for (role, text), answers in [*found.items()][:_MOST]
    ]


def _shared_words(text: str, privacy: Privacy) -> str:
    """Return the longest run of a withheld line that enough players typed: "so cold"."""
    runs = [run.split() for run in " ".join(privacy.mask(text, GAP)).split(GAP)]
    return max((" ".join(run) for run in runs if content(run)), key=len, default="")


def fit_usual(games: Sequence[Game], wares: Container[str], privacy: Privacy) -> dict[str, Usual]:
    """Of the ways to take a stance, the usual one is that which was used for the most things."""
    seen: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    for reading in (each for game in games for each in game.readings if each):
        if len(reading.things) == 1 and (named := reading.things[0]).thing in wares:
            stance = "wanted" if reading.asked else "declined" if named.is_refused else ""
            if stance and all(allows_term(term, privacy) for term in terms_of(reading.wording)):
                move = reading.move
                seen[f"{move.role} {stance}"][move.kind, *reading.wording].append(named.thing)
    usual = {}
    for key, ways in sorted(seen.items()):
        (kind, *wording), _ = max(ways.items(), key=lambda way: (len({*way[1]}), len(way[1])))
        usual[key] = Usual(kind, wording)
    return usual
