"""How a typed line and one cue are alike and how they differ, in words and in meaning."""

import re
from functools import cache

import numpy as np

from offbook.arrays import Floats
from offbook.hearing.action_evidence import compared_actions
from offbook.hearing.cue import Cue
from offbook.hearing.evidence import Evidence, overlap
from offbook.hearing.utterance import Part
from offbook.syntax.grammar import FIRST_PERSON, SECOND_PERSON, THIRD_PERSON, is_past
from offbook.words.encoder import Encoder, unit
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.numbers import is_number
from offbook.words.stems import content
from offbook.words.synonyms import kin

_REFUSES = re.compile(
    r"(refuse|decline) to|no way|like hell|too \w+ to|hate|(scared|afraid) (of|to)"
)
_REFUSAL_WORD = re.compile(r"\b(refuse|decline|reject|deny)\b")
_PERSONS = {"I": FIRST_PERSON, "you": SECOND_PERSON, "he": THIRD_PERSON}
_ASSENT = """yes|sure, i will|i accept|all right, let us do it|with pleasure|count me in|go ahead
|i would be delighted|you can rely on me|fine, if you insist|it is a deal|lead the way"""
_REFUSAL = """no|sorry, i will not|i refuse|no thanks, forget it|not a chance|count me out|go away
|i would rather not|find someone else|i am afraid i am busy|leave me alone|i will pass|keep it"""


def compared(part: Part, cue: Cue) -> Evidence:
    by_words = _by_stems(part, cue.part) | _by_grammar(part, cue.part)
    return by_words | _by_meaning(part, cue) | compared_actions(part, cue)


def _by_stems(part: Part, cue: Part) -> Evidence:
    stems, cued = {*part.stems}, {*cue.stems}
    added, left = _unmatched(stems, cued), _unmatched(cued, stems)
    return {
        "stems shared": overlap(stems, cued),
        "no stem shared": stems.isdisjoint(cued),
        "stems left out": len(cued - stems) / max(len(cued), 1),
        "synonyms": min(len(stems - cued) - len(added), 2),
        "share added": len(added) / max(len(stems), 1),
        "share left out": len(left) / max(len(cued), 1),
        "added": min(len(added), 4) / 2,
        "left out": min(len(left), 4) / 2,
        "none added": not added,
        "none left out": not left,
        "one swapped": len(added) == len(left) == 1,
        "first is added": not added.isdisjoint(part.stems[:1]),
        "last is added": not added.isdisjoint(part.stems[-1:]),
        "first is left out": not left.isdisjoint(cue.stems[:1]),
        "last is left out": not left.isdisjoint(cue.stems[-1:]),
        "stems": min(len(stems), 5) / 3,
        "cue's stems": min(len(cued), 5) / 3,
    }


def _unmatched(stems: set[str], others: set[str]) -> set[str]:
    return {x for x in stems if not any(x in kin(other) or other in kin(x) for other in others)}


def _by_grammar(part: Part, cue: Part) -> Evidence:
    both, verdicts = (part, cue), (part.parse.verdict, cue.parse.verdict)
    both_seek = bool(part.sought and cue.sought)
    pasts = {"did" in each.words or any(map(is_past, each.words)) for each in both}
    persons = {name: [not own.isdisjoint(x.words) for x in both] for name, own in _PERSONS.items()}
    return {
        "grammar shared": overlap(*({*each.words} & FUNCTION_WORDS for each in both)),
        "cue's words": min(len(cue.words), 20) / 8,
        "bare": len(part.positions) < 3,
        "question mark": "?" in part.parse.text,
        "same first word": part.words[:1] == cue.words[:1],
        "same first words": part.words[:2] == cue.words[:2],
        f"it {part.mood}, and the cue {cue.mood}": 1,
        f"the cue seeks {cue.sought}": 1,
        "same sought": both_seek and part.sought == cue.sought,
        "other sought": both_seek and part.sought != cue.sought,
        "only it seeks": bool(part.sought) and not both_seek,
        "only the cue seeks": bool(cue.sought) and not both_seek,
        "adds a number": any(map(is_number, part.words)) and not any(map(is_number, cue.words)),
        **{f"says {name}: it {its}, the cue {cues}": 1 for name, (its, cues) in persons.items()},
        "other tense": len(pasts) > 1,
        "other negation": part.is_negated != cue.is_negated,
        "both negated": part.is_negated and cue.is_negated,
        "denies its words": are_contrary(part, cue),
        "same verdict": None not in verdicts and verdicts[0] == verdicts[1],
        "other verdict": None not in verdicts and verdicts[0] != verdicts[1],
        "other aside": part.asides != cue.asides,
    }


def _by_meaning(part: Part, cue: Cue) -> Evidence:
    if cue.vector is None or not (meaning := part.meaning) or not part.encoder:
        return {}
    found = {"yes": assent(part.encoder, meaning.vector)}
    found["both yes or no"] = found["yes"] * assent(part.encoder, cue.vector)
    if cue.answer is not None:
        found["like the answer"] = float(cue.answer @ meaning.vector)
        found["the cue is like the answer"] = float(cue.answer @ cue.vector)
    if cue.pieces is None or not len(meaning.states):
        return found
    table = unit(meaning.states) @ cue.pieces.T
    own, cued = table.max(1), table.max(0)
    is_grammar = np.array([word in FUNCTION_WORDS for word in meaning.words])
    groups = {"line's": own, "cue's": cued, "grammar": own[is_grammar], "other": own[~is_grammar]}
    for name, best in (each for each in groups.items() if len(each[1])):
        measures = {"mean": best.mean(), "worst": best.min(), "first": best[0], "last": best[-1]}
        found |= {f"{kind} of {name} pieces": float(x) for kind, x in measures.items()}
    weights = np.linalg.norm(meaning.states, axis=1) ** 2
    return found | {"best piece": float(own.max()), "pieces": float(own @ weights / weights.sum())}


def assent(encoder: Encoder, vector: Floats) -> float:
    """Return how far a meaning leans to yes, from about -1 to 1."""
    return float(2 * _toward_yes(encoder) @ vector)


@cache
def _toward_yes(encoder: Encoder) -> Floats:
    yes, no = (
        sum(encoder.encode(x).vector for x in each.split("|")) for each in (_ASSENT, _REFUSAL)
    )
    return unit(np.asarray(yes - no))


def is_refusal(part: Part) -> bool:
    return part.is_negated or part.parse.verdict is False or bool(_REFUSAL_WORD.search(part.text))


def are_contrary(one: Part, other: Part) -> bool:
    return _is_contrary(one, other) or _is_contrary(other, one)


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
