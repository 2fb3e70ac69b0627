"""Finding, among the lines that wait for approval, the one that would have answered a turn."""

from collections.abc import Sequence

import numpy as np

from offbook.authoring.listing import Learned
from offbook.character.contest import SURE
from offbook.hearing.utterance import Utterance
from offbook.learned.exchanges import Exchanges, main_part, texts_of
from offbook.learned.model import Exchange
from offbook.lore.ask.vectors import packed_by
from offbook.words.encoder import Encoder

_MOST = 200  # cues that are compared, while the author waits


def withheld_answer(
    utterance: Utterance, lines: Sequence[Learned], encoder: Encoder | None
) -> Learned | None:
    waiting = (each for each in lines if each.status in ("rare", "personal", "unapproved"))
    pairs = [(cue, line) for line in waiting for cue in line.cues][:_MOST]
    if not pairs or not utterance.parts:
        return None
    texts = [text for cue, line in pairs for text in texts_of(cue, line.text)]
    vectors = np.concatenate([packed_by(encoder)(x, False) for x in texts]) if encoder else None
    exchanges = [Exchange("", cue, number) for number, (cue, _) in enumerate(pairs)]
    best, chance = Exchanges(exchanges, vectors).best("", main_part(utterance.parts))
    return pairs[best.step][1] if best and chance >= SURE else None
