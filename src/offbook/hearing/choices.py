"""Which of a menu's choices a typed line means."""

import re
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from offbook.hearing.evidence import Evidence
from offbook.hearing.likeness import Cue, assent, chances, evidence, likeness, weighed
from offbook.hearing.utterance import Part
from offbook.words.tokens import folded, tokenize

_MIDDLING = 0.3  # cosine
_FAR = 12  # off the odds, for each unit of cosine below that
_LEANS = 0.4  # toward yes or no
_SURE = 0.5  # above the contest's bar, since a choice cannot be taken back
_ORDINALS = ("first 1st", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th")
_NUMBERS = ("one 1", "two 2", "three 3", "four 4", "five 5")
_BY_PLACE = re.compile(
    r"(i (will )?(take|pick|choose|go with) )?"
    r"((the )?(?P<ordinal>\w+)( one| option| choice)?|(option|choice|number) (?P<number>\w+))"
    r"( please| then)?"
)


def meant_choice(line: Part, choices: Sequence[Sequence[Cue]]) -> tuple[int | None, float]:
    """Return which choice a line means, if any, and the chance. Its first cue is its own words."""
    if not line.positions or not choices:
        return None, 0
    if (spelling := spelled(line.text)) in (texts := [spelled(x[0].part.text) for x in choices]):
        return texts.index(spelling), 1
    if (place := _place(line, choices)) is not None:
        return place, 1
    found = choice_evidence(line, choices)
    odds = weighed("choices", line, found)
    # The nearest of a few choices may still be far. Only a yes or a no can take it from there.
    if line.parse.verdict is None and abs(found[0][1].get("yes", 0)) < _LEANS:
        gaps = (max(_MIDDLING - row["nearest"], 0) for _, row in found)
        odds = [own - _FAR * gap for own, gap in zip(odds, gaps, strict=True)]
    chance = max(chances(odds))
    return odds.index(max(odds)) if chance >= _SURE else None, chance


def choice_evidence(line: Part, choices: Sequence[Sequence[Cue]]) -> list[tuple[Cue, Evidence]]:
    """A bare yes or no shares no word with a choice, so each one's lean counts too."""
    found, said = evidence(line, choices), {True: 1, False: -1, None: 0}[line.parse.verdict]
    leans = [_lean(line, cues[0]) for cues in choices]
    # Among choices that have little in common, the topic alone tells much.
    pairs = [*combinations([cues[0] for cues in choices], 2)]
    apart = 1 - 4 * fmean(likeness(*each) for each in pairs) if pairs else 0
    for number, ((_, row), cues) in enumerate(zip(found, choices, strict=True)):
        own = cues[0].part
        others = {stem for each in choices if each is not cues for stem in each[0].part.stems}
        lean, is_bare = leans[number] - sum(leans) / len(leans), len(line.positions) < 4
        toward = said or row.get("yes", 0) - line.is_negated / 2
        row |= {
            "choices apart": apart,
            "nearest, of choices apart": apart * (row["nearest"] - _MIDDLING),
            "nearest, of long lines": min(len(line.stems), len(own.stems), 4)
            * (row["nearest"] - _MIDDLING),
            "choices": len(choices) / 3,
            "stems of its own": len({*line.stems} & {*own.stems} - others)
            / max(len(line.stems), 1),
            "stems of others": len({*line.stems} & others - {*own.stems}) / max(len(line.stems), 1),
            "leans the same way": toward * lean,
            "bare, and leans the same way": toward * lean * is_bare,
            "bare yes to the first": toward * is_bare * ((number == 0) - 1 / len(choices)),
            "yes to the first": toward * ((number == 0) - 1 / len(choices)),
            "yes to a question": abs(toward) * (own.mood == "asks"),
            "the menu is for or against": abs(toward) * (max(leans) - min(leans)),
            "says yes or no": abs(said),
        }
    return found


def _lean(line: Part, cue: Cue) -> float:
    by_words = {True: 1, False: -1, None: -cue.part.is_negated / 2}[cue.part.parse.verdict]
    if not line.encoder or cue.vector is None:
        return by_words / 2
    return by_words / 2 + assent(line.encoder, cue.vector)


def spelled(text: str) -> str:
    """Return a choice without what makes no difference: accents, apostrophes, spaces and "and"."""
    return "".join(folded(word) for word in tokenize(text) if word != "and")


def _place(line: Part, choices: Sequence[Sequence[Cue]]) -> int | None:
    """Return the choice that a line picks by its place, unless one has that word in it."""
    if not (found := _BY_PLACE.fullmatch(line.text)):
        return None
    word, names = found["ordinal"] or found["number"], _NUMBERS if found["number"] else _ORDINALS
    if any(word in cues[0].part.words for cues in choices):
        return None
    places = [n for n, each in enumerate(names[: len(choices)]) if word in each.split()]
    return len(choices) - 1 if word == "last" else next(iter(places), None)
