"""Gathering a line's clauses into the parts that each get a reply."""

from collections.abc import Sequence

from offbook.hearing.utterance import Part
from offbook.syntax.asides import Aside, asides
from offbook.syntax.clauses import Clause
from offbook.syntax.grammar import FILLERS, HAILS, WH_WORDS
from offbook.syntax.parse import Parse
from offbook.syntax.questions import sought_by
from offbook.words.encoder import Encoder
from offbook.words.stems import content

MAX_PARTS = 3  # any more are heard with the last, which bounds the cost of a turn

_SOCIAL = HAILS - {"hey", "sorry"} | {"thank", "met", "day"}
# A bare "sorry" only asks for the floor.
_APOLOGIES = frozenset(
    ["i am sorry", "i am so sorry", "so sorry", "my bad", "my fault", "my mistake"]
)


def parts_of(parse: Parse, encoder: Encoder | None) -> list[Part]:
    """A question or a request makes a part, with any remarks that lead up to it or trail after."""
    clauses = [each for each in parse.clauses if each.mood != "call"] or parse.clauses
    groups: list[list[Clause]] = []
    for clause in clauses:
        if groups and (len(groups) == MAX_PARTS or not _stands_apart(parse, groups[-1], clause)):
            groups[-1].append(clause)
        else:
            groups.append([clause])
    aside = list(asides(parse))
    return [_part(parse, group, aside, encoder) for group in groups]


def whole_of(parse: Parse, encoder: Encoder | None) -> Part:
    """Return a whole line as one part."""
    if not (clauses := [each for each in parse.clauses if each.mood != "call"] or parse.clauses):
        return Part(parse, [], [], "states", "", frozenset(), encoder)
    return _part(parse, clauses, list(asides(parse)), encoder)


def _stands_apart(parse: Parse, group: Sequence[Clause], clause: Clause) -> bool:
    words = parse.forms[clause.start : clause.end]
    if len(group) == 1 and parse.between(group[0].start, group[0].end) in _APOLOGIES:
        return clause.mood in ("asks", "requests")
    if all(each.mood == "formula" for each in group):
        said = {word for each in group for word in parse.forms[each.start : each.end]}
        return clause.mood != "formula" and not _SOCIAL.isdisjoint(said)
    if clause.mood == "asks" and all(_is_courtesy(parse, each) for each in group):
        return True
    heads = [each for each in group if each.mood in ("asks", "requests")]
    if not heads or clause.mood not in ("asks", "requests"):
        return False
    if not any(parse.words[each.core : each.end] for each in heads):  # "tell me, who are you?"
        return False
    if clause.mood == "requests":
        return heads[-1].mood == "asks" or parse.marks[clause.start - 1] in (".", "?")
    # A tag such as "did you?" or "right?" asks nothing new.
    return not WH_WORDS.isdisjoint(words) or bool(content(parse.words[clause.core : clause.end]))


def _is_courtesy(parse: Parse, clause: Clause) -> bool:
    """Whether it is a formula, or opens like one: "thanks for the tip", "hello sailor"."""
    opening = parse.forms[clause.core : clause.core + 2]
    return clause.mood == "formula" or (clause.mood == "states" and not _SOCIAL.isdisjoint(opening))


def _part(
    parse: Parse, group: Sequence[Clause], aside: list[tuple[int, Aside]], encoder: Encoder | None
) -> Part:
    positions = [at for each in group for at in range(each.start, each.end)]
    said = [each for each in group if each.mood != "formula"] or group
    core = [at for each in said for at in range(each.core, each.end)] or positions
    rank = {"asks": 3, "requests": 2, "states": 1}
    head = max(said, key=lambda each: (rank.get(each.mood, 0), each.core < each.end))
    sought = sought_by(parse.between(head.core, head.end))
    if sought in ("", "what"):  # "then" in "then what?" looked like a mere way in
        opening = parse.forms[head.start : head.end]
        while len(opening) > 1 and opening[0] in FILLERS - {"then"}:
            opening = opening[1:]
        sought = "next" if sought_by(" ".join(opening)) == "next" else sought
    is_follow_up = sought in ("again", "source", "next", "before", "more") and len(core) < 5
    mood = "asks" if is_follow_up else head.mood
    if mood != "asks" and (len(core) > 4 or sought == "whether"):
        sought = ""
    kinds = frozenset(kind for at, kind in aside if at in core)
    return Part(parse, positions, core, mood, sought, kinds, encoder)
