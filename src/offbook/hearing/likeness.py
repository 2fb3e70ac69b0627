"""Whether a typed line means the same as a cue: an example, a written choice or a recorded line."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats, Ints
from offbook.hearing.evidence import Evidence, of_part, overlap, scale
from offbook.hearing.parts import whole_of
from offbook.hearing.utterance import Part
from offbook.syntax.grammar import FILLERS
from offbook.syntax.parse import Parse
from offbook.words.encoder import Encoder, unit, unpack
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.stems import content

_SHORTLIST = 3
SURELY = 6.0  # the odds of a line that has a cue's very words

_REFUSES = re.compile(
    r"(refuse|decline) to|no way|like hell|too \w+ to|hate|(scared|afraid) (of|to)"
)
_IDLE = FILLERS - {"right", "fine"} | {"a", "an", "the", "exactly", "mate", "friend", "sir"}
_NEAR = 0.4  # cosine: a second cue that is this near bears the first out
_NO_PROBE = np.zeros(0, np.float32)  # these scales go by evidence alone

_ASSENT = """yes|sure, i will|i accept|all right, let us do it|with pleasure|count me in|go ahead
|i would be delighted|you can rely on me|fine, if you insist|it is a deal|lead the way"""
_REFUSAL = """no|sorry, i will not|i refuse|no thanks, forget it|not a chance|count me out|go away
|i would rather not|find someone else|i am afraid i am busy|leave me alone|i will pass|keep it"""


class Cue(NamedTuple):
    part: Part
    vector: Floats | None = None
    pieces: Floats | None = None  # a vector for each of its word pieces
    answer: Floats | None = None  # the meaning of what is said to it

    @classmethod
    def of(cls, text: str, packed: Ints | None, answer: Ints | None = None) -> "Cue":
        """`packed` has the vector of `cue_text`, and below that any of its pieces."""
        if packed is None:
            return cls(_whole(text))
        vectors = unpack(packed)
        pieces = vectors[1:] if len(vectors) > 1 else None
        return cls(_whole(text), vectors[0], pieces, None if answer is None else unpack(answer[0]))


def cue_text(text: str) -> str:
    """Return what is encoded of a cue."""
    return _whole(text).text


def main_part(parts: Sequence[Part]) -> Part:
    """Return the part that an answer is to: the last question or request, or else the longest."""
    return max(reversed(parts), key=lambda x: (x.mood in ("asks", "requests"), len(x.stems)))


def nearness(part: Part, cue: Cue) -> float:
    if cue.vector is not None and part.meaning:
        return float(cue.vector @ part.meaning.vector)
    return overlap({*part.stems}, {*cue.part.stems})


def likeness(one: Cue, other: Cue) -> float:
    if one.vector is None or other.vector is None:
        return nearness(one.part, other)
    return float(one.vector @ other.vector)


def evidence(part: Part, meanings: Sequence[Sequence[Cue]]) -> list[tuple[Cue, Evidence]]:
    """Return the nearest cue of each meaning, and the evidence that a part has that meaning."""
    near = [[nearness(part, cue) for cue in cues] for cues in meanings]
    best, shared, found = [*map(max, near)], of_part(part), []
    for number, (cues, own) in enumerate(zip(meanings, near, strict=True)):
        cue = cues[int(np.argmax(own))]
        rival = max((each for other, each in enumerate(best) if other != number), default=0.15)
        known = {stem for each in cues for stem in each.part.stems}
        among: Evidence = {
            "nearest": best[number],
            "lead": best[number] - rival,
            "leads": best[number] > rival,
            "next nearest": max(sorted([0, *own])[-2] - _NEAR, 0),
            "stems added": len({*part.stems} - known) / max(len(part.stems), 1),
        }
        found.append((cue, shared | among | _by_words(part, cue.part) | _by_meaning(part, cue)))
    return found


def shortlist(
    part: Part, meanings: Sequence[Sequence[Cue]]
) -> tuple[list[int], list[tuple[Cue, Evidence]]]:
    """Return the numbers of the nearest few meanings, and the evidence for each."""
    order = sorted(range(len(meanings)), key=lambda n: -max(nearness(part, x) for x in meanings[n]))
    found = evidence(part, [meanings[number] for number in order[: _SHORTLIST + 1]])
    return order[:_SHORTLIST], found[:_SHORTLIST]


def odds_of(part: Part, meanings: Sequence[Sequence[Cue]]) -> list[tuple[int, Cue, float]]:
    """Return the number, the nearest cue and the log odds of each of the likeliest meanings."""
    order, found = shortlist(part, meanings)
    odds = weighed("cues", part, found)
    return [(n, cue, own) for n, (cue, _), own in zip(order, found, odds, strict=True)]


def chances(odds: Sequence[float]) -> list[float]:
    """Return the chance of each of some rivals, given their log odds against "none of these"."""
    shares = np.exp(np.array([0, *odds]) - max([0, *odds]))
    found: list[float] = (shares[1:] / shares.sum()).tolist()
    return found


def weighed(name: str, part: Part, found: Sequence[tuple[Cue, Evidence]]) -> list[float]:
    if not found:
        return []
    rows = [row for _, row in found]
    odds = scale(name, "yes" in rows[0]).weigh_each(rows, _NO_PROBE)[:, 0]
    return [
        SURELY if _is_same(part, cue.part) else -SURELY if _denies(part, cue.part) else own
        for (cue, _), own in zip(found, odds.tolist(), strict=True)
    ]


def _by_words(part: Part, cue: Part) -> Evidence:
    stems, cued = {*part.stems}, {*cue.stems}
    both_seek, verdicts = part.sought and cue.sought, (part.parse.verdict, cue.parse.verdict)
    return {
        "stems shared": overlap(stems, cued),
        "no stem shared": stems.isdisjoint(cued),
        "grammar shared": overlap(*({*x.words} & FUNCTION_WORDS for x in (part, cue))),
        "stems left out": len(cued - stems) / max(len(cued), 1),
        "one stem swapped": len(stems - cued) == len(cued - stems) == 1,
        "cue's words": min(len(cue.words), 20) / 8,
        f"it {part.mood}, and the cue {cue.mood}": 1,
        "same sought": bool(both_seek) and part.sought == cue.sought,
        "other sought": bool(both_seek) and part.sought != cue.sought,
        "other negation": part.is_negated != cue.is_negated,
        "both negated": part.is_negated and cue.is_negated,
        "denies its words": _is_contrary(part, cue) or _is_contrary(cue, part),
        "same verdict": None not in verdicts and verdicts[0] == verdicts[1],
        "other verdict": None not in verdicts and verdicts[0] != verdicts[1],
        "other aside": part.asides != cue.asides,
    }


def _by_meaning(part: Part, cue: Cue) -> Evidence:
    if cue.vector is None or not part.meaning or not part.encoder:
        return {}
    found = {"yes": assent(part.encoder, part.meaning.vector)}
    found["both yes or no"] = found["yes"] * assent(part.encoder, cue.vector)
    if cue.answer is not None:
        found["like the answer"] = float(cue.answer @ part.meaning.vector)
    if cue.pieces is not None and len(states := part.meaning.states):
        table, weights = unit(states) @ cue.pieces.T, np.linalg.norm(states, axis=1) ** 2
        found["pieces of the line"] = float(np.average(table.max(1), weights=weights))
        found["pieces of the cue"] = float(table.max(0).mean())
        found["best piece"], found["worst piece"] = float(table.max()), float(table.max(1).min())
    return found


def assent(encoder: Encoder, vector: Floats) -> float:
    """Return how far a meaning leans to yes, from about -1 to 1."""
    return float(2 * _toward_yes(encoder) @ vector)


@cache
def _toward_yes(encoder: Encoder) -> Floats:
    yes, no = (
        sum(encoder.encode(x).vector for x in each.split("|")) for each in (_ASSENT, _REFUSAL)
    )
    return unit(np.asarray(yes - no))


def _is_same(part: Part, cue: Part) -> bool:
    """Whether they differ only by such words as "ok, … please"."""
    typed, written = ("".join(x for x in y.words if x not in _IDLE) or y.text for y in (part, cue))
    is_echo = part.mood == "asks" != cue.mood and "?" in part.parse.text  # "pay?"
    return (
        typed == written
        and not is_echo
        and (part.parse.verdict is False) == (cue.parse.verdict is False)
    )


def _refused(part: Part) -> set[str]:
    """Return the stems that stand under a negation or a refusal, and nowhere else."""
    parse = part.parse
    starts = [each.at for each in parse.negations if each.at in part.positions]
    starts += [at for at in part.positions if _REFUSES.match(parse.between(at, at + 3))]
    under = {n for at in starts for n in range(at, parse.clause_at(at).end)}
    sides = ([parse.words[n] for n in part.positions if (n in under) == x] for x in (True, False))
    refused, affirmed = map(content, sides)
    return {*refused} - {*affirmed}


def _is_contrary(one: Part, other: Part) -> bool:
    """Whether one refuses the first thing that the other says, or the most of it."""
    refused, stems = _refused(one), other.stems
    is_same = bool(stems) and (stems[0] in refused or 2 * len(refused & {*stems}) > len(stems))
    return is_same and not _refused(other) and not other.is_negated


def _denies(part: Part, cue: Part) -> bool:
    """Meaning cannot tell "I'll pay" from "I won't pay"."""
    is_question = "asks" in (part.mood, cue.mood)
    return not is_question and (_is_contrary(part, cue) or _is_contrary(cue, part))


@lru_cache(4096)
def _whole(text: str) -> Part:
    return whole_of(Parse(text), None)
