"""Finding the recorded exchange whose cue a typed line is a rewording of."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from offbook.arrays import Floats, Ints
from offbook.hearing.evidence import Evidence, overlap, scale
from offbook.hearing.parts import parts_of
from offbook.hearing.utterance import Part
from offbook.learned.model import Exchange
from offbook.moves.slots import literal_parts
from offbook.syntax.parse import Parse
from offbook.words.encoder import unpack
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.privacy import GAP

_DETAIL = 3  # words, where a cue has a gap
_SHORTLIST = 3
_WORD_FOR_WORD = 0.98


def main_part(parts: Sequence[Part]) -> Part:
    """Return the part that an answer is to: the last question or request, or else the longest."""
    return max(reversed(parts), key=lambda x: (x.mood in ("asks", "requests"), len(x.stems)))


def texts_of(cue: str, template: str) -> tuple[str, str]:
    """Return what is encoded of an exchange."""
    return _cue_part(cue).text, " ".join(literal_parts(template))


def _cue_part(cue: str) -> Part:
    return main_part(parts_of(Parse(cue), None))


class Exchanges:
    def __init__(self, exchanges: Sequence[Exchange], vectors: Ints | None) -> None:
        """`vectors` has a row for each of the `texts_of` each exchange."""
        self._exchanges = exchanges
        self._vectors = None if vectors is None else unpack(vectors)

    def best(self, role: str, part: Part) -> tuple[Exchange | None, float]:
        """Return the exchange that a part is likeliest to be the cue of, and that chance."""
        for each, cue in zip(self._exchanges, self._cues, strict=True):
            if each.role == role and _is_word_for_word(part.parse, cue.parse):
                return each, _WORD_FOR_WORD
        if not (rows := self.evidence(role, part)):
            return None, 0
        has_meaning = self._vectors is not None and bool(part.meaning)
        odds = scale("cues", has_meaning).weigh([*rows.values()], part)[:, 0]
        return self._exchanges[[*rows][int(odds.argmax())]], float(1 / (1 + np.exp(-odds.max())))

    def evidence(self, role: str, part: Part) -> dict[int, Evidence]:
        """Return the evidence for each of the nearest few cues, by its number."""
        own = [number for number, each in enumerate(self._exchanges) if each.role == role]
        stems, likeness = {*part.stems}, None
        if own and self._vectors is not None and part.meaning:
            likeness = (self._vectors @ part.meaning.vector).reshape(-1, 2)
            nearness = likeness[own, 0].tolist()
        else:
            nearness = [overlap(stems, {*self._cues[number].stems}) for number in own]
        ranked = [number for _, number in sorted(zip(nearness, own, strict=True), reverse=True)]
        ranked = [each for each in ranked if not _denies(part, self._cues[each])]
        return {each: self._against(part, each, likeness) for each in ranked[:_SHORTLIST]}

    def _against(self, part: Part, number: int, likeness: Floats | None) -> Evidence:
        cue = self._cues[number]
        stems, cued = {*part.stems}, {*cue.stems}
        both_seek = part.sought and cue.sought
        found: Evidence = {
            "same words": part.words == cue.words,
            "stems shared": overlap(stems, cued),
            "grammar shared": overlap(*({*x.words} & FUNCTION_WORDS for x in (part, cue))),
            "stems left out": len(cued - stems) / max(len(cued), 1),
            "stems added": len(stems - cued) / max(len(stems), 1),
            "one stem swapped": len(stems - cued) == len(cued - stems) == 1,
            "same mood": part.mood == cue.mood,
            "same sought": bool(both_seek) and part.sought == cue.sought,
            "other sought": bool(both_seek) and part.sought != cue.sought,
            "other negation": part.is_negated != cue.is_negated,
        }
        if likeness is not None:
            found["like the cue"], found["like the answer"] = likeness[number].tolist()
        return found

    @cached_property
    def _cues(self) -> list[Part]:
        return [_cue_part(each.cue) for each in self._exchanges]


def _denies(part: Part, cue: Part) -> bool:
    """Meaning cannot tell "take me across" from "don't take me across"."""
    is_contrary = part.is_negated != cue.is_negated and part.mood != "asks"
    return is_contrary and {*part.stems} <= {*cue.stems}


def _is_word_for_word(line: Parse, cue: Parse) -> bool:
    if GAP not in cue.text:
        return line.forms == cue.forms
    typed, extra = iter(line.forms), len(line) - len(cue)
    return extra <= _DETAIL * cue.text.count(GAP) and all(form in typed for form in cue.forms)
