"""Finding the recorded exchange whose cue a typed line is a rewording of."""

from collections.abc import Sequence

from offbook.hearing.cues import Cues
from offbook.hearing.likeness import chances, odds_of
from offbook.hearing.utterance import Part
from offbook.learned.model import Exchange, Repertory
from offbook.moves.slots import literal_parts
from offbook.syntax.parse import Parse
from offbook.words.privacy import GAP

_DETAIL = 3  # words, where a cue has a gap
_WORD_FOR_WORD = 0.98


def with_answers(model: Repertory | None) -> list[tuple[Exchange, str]]:
    """Return each exchange, and the words of its answer."""
    if not model:
        return []
    return [
        (each, answer_text(model.templates[model.step_template[each.step]].text))
        for each in model.exchanges
    ]


def answer_text(template: str) -> str:
    return " ".join(literal_parts(template))


class Exchanges:
    def __init__(self, exchanges: Sequence[tuple[Exchange, str]], cues: Cues) -> None:
        self._exchanges, self._cues = exchanges, cues

    def best(self, role: str, part: Part) -> tuple[Exchange | None, float]:
        """Return the exchange that a part is likeliest to be the cue of, and that chance."""
        own = [
            (x, self._cues.cue(x.cue, answer)) for x, answer in self._exchanges if x.role == role
        ]
        for each, cue in own:
            if _is_word_for_word(part.parse, cue.part.parse):
                return each, _WORD_FOR_WORD
        if not (found := odds_of(part, [[cue] for _, cue in own])):
            return None, 0
        number, _, odds = max(found, key=lambda each: each[2])
        return own[number][0], chances([odds])[0]


def _is_word_for_word(line: Parse, cue: Parse) -> bool:
    if GAP not in cue.text:
        return line.forms == cue.forms
    typed, extra = iter(line.forms), len(line) - len(cue)
    return extra <= _DETAIL * cue.text.count(GAP) and all(form in typed for form in cue.forms)
