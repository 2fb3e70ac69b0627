"""Finding, among the lines that wait for approval, the one that would have answered a turn."""

from collections.abc import Sequence

from offbook.authoring.listing import Learned
from offbook.character.contest import SURE
from offbook.hearing.cues import Cues
from offbook.hearing.likeness import main_part
from offbook.hearing.utterance import Utterance
from offbook.learned.exchanges import Exchanges, answer_text
from offbook.learned.model import Exchange
from offbook.words.encoder import Encoder

_MOST = 200  # cues that are compared, while the author waits


def withheld_answer(
    utterance: Utterance, lines: Sequence[Learned], encoder: Encoder | None
) -> Learned | None:
    waiting = (each for each in lines if each.status in ("rare", "personal", "unapproved"))
    pairs = [(cue, line) for line in waiting for cue in line.cues][:_MOST]
    if not pairs or not utterance.parts:
        return None
    exchanges = [
        (Exchange("", cue, n), answer_text(line.text)) for n, (cue, line) in enumerate(pairs)
    ]
    best, chance = Exchanges(exchanges, Cues(None, encoder)).best("", main_part(utterance.parts))
    return pairs[best.step][1] if best and chance >= SURE else None
