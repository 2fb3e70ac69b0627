"""Whether a line does what a cue does. Meaning alone takes "close the gate" for "open the gate"."""

import re

from offbook.hearing.cue import Cue
from offbook.hearing.evidence import Evidence, overlap
from offbook.hearing.utterance import Part
from offbook.syntax.grammar import DETERMINERS, FILLERS, PREPOSITIONS, is_verb
from offbook.words.encoder import unit
from offbook.words.function_words import word_set
from offbook.words.morphology import morphology
from offbook.words.stems import content, stem
from offbook.words.synonyms import antonyms, kin, verb_kinship

_LEAD = re.compile(
    rf"(({'|'.join(sorted(FILLERS))}|i|we|you|will|shall|can|could|should|must|am|are|do|not|maybe"
    r"|better|gonna|wanna|let (us|me)|would( rather| like to)?|i (think|guess)|time to|go and"
    r"|(want|need|have|try|going|choose|decide) to|try( and)?(?= \w+ing)|\w{4,}ly) )*"
)
# These say little by themselves: "take a look", "have a drink", "use the key".
_LIGHT = word_set("take give have make get go do use put try")
_BEARINGS = word_set("north south east west left right up down")
_WAYS = _BEARINGS | word_set("in out on off inside outside over under above below before after")
_UNDOING = word_set("out off away back down up")  # "blow out", "take back"
_IDLE = FILLERS - {"right"}
_UNLIKE = 0.35  # a cosine of word pieces


def compared_actions(part: Part, cue: Cue) -> Evidence:
    if not (cued := _verb(cue.part)):
        return {}
    verb = _verb(part)
    things, its_things = _things(part, verb), _things(cue.part, cued)
    same_things = len(things & its_things) / max(len(its_things), 1)
    says_it = any(cued in kin(each) or each in kin(cued) for each in part.stems)
    found: Evidence = {
        "the cue acts": 1,
        "says its verb": says_it,
        "opposite": _opposed(*_apart(part, cue.part)),
        **{f"adds {x}": 1 for x in _UNDOING.intersection(part.words).difference(cue.part.words)},
    }
    if not verb:
        return found | {"only the cue acts": 1, "names its things, and does nothing": same_things}
    found |= {
        "both act": 1,
        "for another": ("me" in cue.part.words) != ("me" in part.words) and "you" in part.words,
        "light verb": verb in _LIGHT,
        "the cue's verb is light": cued in _LIGHT,
    }
    if says_it:
        ways, its_ways = ({*each.words} & PREPOSITIONS for each in (part, cue.part))
        return found | {
            "same verb": verb == cued,
            "same verb, same things": same_things,
            "same verb, other things": bool(things and its_things) and not same_things,
            "same verb, another way": bool(ways and its_ways) and not overlap(ways, its_ways),
            **{f"same verb: {name}": x for name, x in _pieces(part, cue, verb).items()},
        }
    return found | {
        "other verb": 1,
        "other verb, same things": same_things,
        "other verb, other things": bool(things) and not same_things,
        "other verb, no more": things <= its_things,
        "its verb is the cue's thing": not kin(verb).isdisjoint(its_things),
        "kinship of verbs": verb_kinship(verb, cued),
        "kinship of verbs, same things": verb_kinship(verb, cued) * same_things,
        **{f"other verb: {name}": x for name, x in _pieces(part, cue, verb).items()},
    }


def is_half_the_same(evidence: Evidence) -> bool:
    """Whether a line has an action's verb or its things, and not both."""
    return any(map(evidence.get, ("other verb, same things", "same verb, other things")))


def _after_lead(part: Part) -> list[str]:
    return _LEAD.sub("", " ".join(part.words), count=1).split()


def _things(part: Part, verb: str) -> set[str]:
    """Return what an action is about. The "want" of "I want to go" is no part of that."""
    return {*(content(_after_lead(part)) if verb else part.stems)} - {verb}


def _verb(part: Part) -> str:
    """Return the verb of an order or a resolve: "open it", "I think I'll open it"."""
    rest = _after_lead(part)
    word = rest[0] if rest and part.sought in ("", "whether") else ""
    is_coined = not morphology().is_word(word) and not DETERMINERS.isdisjoint(rest[1:2])  # "tase"
    if word.endswith("ing") and is_verb(stem(word)):
        return stem(word)
    return word if is_verb(word) or is_coined else ""


def is_same_action(part: Part, cue: Part) -> bool:
    """Whether a line only resolves to do what a cue says: "let's go in", "I want to go in"."""
    is_plain = not any(x.is_negated or x.mood == "asks" or "you" in x.words for x in (part, cue))
    is_alike = _after_lead(part) == _after_lead(cue) and _manner(part) == _manner(cue)
    return is_plain and is_alike and bool(_verb(cue))


def _manner(part: Part) -> set[str]:
    return {word for word in part.words if word.endswith("ly")} - FILLERS


def is_opposite(part: Part, cue: Part) -> bool:
    """Whether the one word that sets them apart says the opposite: "turn it off", "turn it on"."""
    own, its = _apart(part, cue)
    return len(own) == len(its) == 1 and part.is_negated == cue.is_negated and _opposed(own, its)


def _apart(part: Part, cue: Part) -> tuple[set[str], set[str]]:
    """Return the words that only the line has, and those that only the cue has."""
    own, its = ({*map(_plain, x.words)} - {""} - _IDLE for x in (part, cue))
    return own - its, its - own


def _plain(word: str) -> str:
    return word if word in _WAYS else "".join(content([word]))  # "left" is no "leave"


def _opposed(own: set[str], its: set[str]) -> bool:
    is_another_way = not _BEARINGS.isdisjoint(own) and not _BEARINGS.isdisjoint(its)
    return is_another_way or any(not antonyms(x).isdisjoint(its) for x in own - {"come", "go"})


def _pieces(part: Part, cue: Cue, verb: str) -> Evidence:
    """Return how nearly the cue has the like of the line's verb, and of its other new words."""
    if not (meaning := part.meaning) or cue.pieces is None or not len(meaning.states):
        return {}
    table = unit(meaning.states) @ cue.pieces.T
    stems = [content([word]) for word in meaning.words]
    new = _things(part, verb).difference(cue.part.stems)
    groups = {
        "verb": [x == [verb] for x in stems],
        "new thing": [not new.isdisjoint(x) for x in stems],
    }
    return {
        f"{name}'s {kind}": float(value) - _UNLIKE
        for name, own in groups.items()
        if any(own)
        for kind, value in (("like", table[own].max(1).mean()), ("first", table[own, 0].mean()))
    }
