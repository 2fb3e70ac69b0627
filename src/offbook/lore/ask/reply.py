"""A character's reply to a typed question, and the few stock words that go with one."""

from msgspec import Struct

from offbook.lore.talk import Answer, MenuItem

QUOTED = "-said"  # after a sentence's id, the id of that sentence spoken whole

UNKNOWN, UNKNOWN_ID = "I don't know.", "unknown"
UNSURE, UNSURE_ID = "Do you mean “{first}” or “{second}”", "unsure"
VERDICTS = {"yes": "Yes.", "no": "No."}  # by id


def has_verdict(text: str) -> bool:
    return text.startswith(("Yes,", "No,", *VERDICTS.values()))


class Reply(Struct, frozen=True):
    """What a character makes of a typed question."""

    speaker: str
    question: str  # as it was read
    text: str  # the answer, or their way of saying that they have none
    answer: Answer | None = None
    score: float = 0  # the chance that the likeliest answer is the one that was meant
    offers: tuple[MenuItem, ...] = ()  # the nearest questions of the menu, if there is no answer
