"""Which of a menu's choices a typed line means."""

import re
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from offbook.hearing.action_evidence import is_half_the_same
from offbook.hearing.cue import Cue
from offbook.hearing.cue_evidence import assent, is_refusal
from offbook.hearing.evidence import chances
from offbook.hearing.likeness import SURELY, Compared, Meanings, evidence, likeness, weighed
from offbook.hearing.utterance import Part
from offbook.words.numbers import find_numbers
from offbook.words.tokens import folded, plain_words, tokenize

MOST = 5  # choices that are weighed, the nearest
_MIDDLING, _NEAR = 0.3, 0.5  # cosines
_LEANS = 0.5  # toward yes or no
_SURE = 0.5  # above the contest's bar, since a choice cannot be taken back
_SURE_OF_ACTION = 0.6  # players try many things with what an action names
# It must also be so many times as likely as any other, or else so much nearer.
_CLEAR, _LEADS = 4, 0.15
_ORDINALS = ("first 1st", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th")
_NAME = re.compile(r"(?<=\w )[A-Z][a-z]+\b")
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
    if -SURELY in odds:  # "I won't pay" takes no choice just for being the other one
        odds = [x if _may_refuse(line, y) else -SURELY for x, y in zip(odds, found, strict=True)]
    odds = [
        -SURELY if _names_another(line, y.cue.part) else x for x, y in zip(odds, found, strict=True)
    ]
    *_, rival, chance = 0, *sorted(chances(odds))
    best = found[odds.index(max(odds))]
    is_clear = chance >= _CLEAR * rival or best.evidence["lead"] >= _LEADS
    is_sure = chance >= (_SURE_OF_ACTION if is_half_the_same(best.evidence) else _SURE)
    return best.number if is_sure and is_clear else None, chance


def choice_evidence(line: Part, choices: Sequence[Sequence[Cue]]) -> list[Compared]:
    """A bare yes or no shares no word with a choice, so each one's lean counts too."""
    found = evidence(line, Meanings(choices), MOST)
    said = {True: 1, False: -1, None: 0}[line.parse.verdict]
    leans = [_lean(line, cues[0]) for cues in choices]
    # Among choices that have little in common, the topic alone tells much.
    pairs = [*combinations([choices[each.number][0] for each in found], 2)]
    apart = 1 - 4 * fmean(likeness(*each) for each in pairs) if pairs else 0
    for number, _, row in found:
        cues = choices[number]
        own = cues[0].part
        others = {stem for each in choices if each is not cues for stem in each[0].part.stems}
        lean, is_bare = leans[number] - sum(leans) / len(leans), len(line.positions) < 4
        toward = said or row.get("yes", 0) - line.is_negated / 2
        row |= {
            "choices apart": apart,
            "nearest, of choices apart": apart * (row["nearest"] - _MIDDLING),
            "nearest, of long lines": min(len(line.stems), len(own.stems), 4)
            * (row["nearest"] - _MIDDLING),
            "choices": min(len(choices), MOST) / 3,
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


def _names_another(line: Part, choice: Part) -> bool:
    """Meaning hardly tells "arrest Nora" from "Arrest Silas"."""
    typed, written = (
        {x.lower() for x in _NAME.findall(each.parse.text)} for each in (line, choice)
    )
    is_other = typed.isdisjoint(plain_words(choice.parse.text))
    return bool(typed and written) and is_other and written.isdisjoint(line.words)


def _may_refuse(line: Part, choice: Compared) -> bool:
    cue = choice.cue
    return choice.evidence["nearest"] >= _NEAR or is_refusal(cue.part) or _lean(line, cue) < -_LEANS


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
    word = found["ordinal"] or found["number"]
    if any(word in cues[0].part.words for cues in choices):
        return None
    places: list[float] = [n for n, names in enumerate(_ORDINALS, 1) if word in names.split()]
    places = [value for *_, value in find_numbers([word])] if found["number"] else places
    places = [len(choices)] if word == "last" else places
    return next((n for n in range(len(choices)) if n + 1 in places), None)
