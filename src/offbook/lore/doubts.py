"""Why a generated line is held back, and how its author can put that right."""

from typing import NamedTuple


class Doubt(NamedTuple):
    cause: str
    repair: str


RANKED = ("parse", "thin", "pointing", "long")  # the ranker's doubts; the others are the guards'

DOUBTS = {
    "pronoun": Doubt(
        "a pronoun could mean more than one thing",
        "Use the name, or mark it: [she](@mara) or [it](=the bell).",
    ),
    "parse": Doubt(
        "the question may be badly formed",
        "Reword it as a short statement: subject, verb, then the rest.",
    ),
    "speech": Doubt(
        "it is not clear whose words these are",
        'Report the speech in one sentence: "Mara says that …".',
    ),
    "supposed": Doubt(
        "it reads as imagined rather than as fact",
        'State what is so, or give the condition with "if".',
    ),
    "pointing": Doubt(
        'a word such as "this" or "there" points outside the sentence',
        "Name the thing or the place.",
    ),
    "long": Doubt("the question or its answer is too long", "Split the sentence in two."),
    "thin": Doubt("the question or its answer says too little", "Say who, what or where."),
}
