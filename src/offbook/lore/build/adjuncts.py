"""What a prepositional phrase or an adverb tells of its verb: where, when, why or how."""

from offbook.lore.build.english import words
from offbook.lore.build.tree import Node

_SET_PHRASES = {
    tuple(phrase.split()): relation
    for relation, phrases in {
        "Purpose": "in order, in honor, in honour, in hope, for purpose, for sake",
        "Cause": "as result, in response, on account, for reason, for fear, in return",
        "Means": "by mean, by means, with help, with aid, by way",
        "Concess": "in spite, in addition, in contrast",
        "Conditn": "in case, in event, on condition",
        "Discourse": "of course, at last, in fact, for example, for instance, after all, in turn, "
        "on contrary, in word, in general, in particular, in short, in truth, at rate, "
        "in practice, for part",
    }.items()
    for phrase in phrases.split(",")
}
# After these verbs, the preposition tells of no place or time.
_GOVERNED = {(verb, "in") for verb in ("result", "believe", "specialize", "specialise", "invest")}
_GOVERNED |= {(verb, "on") for verb in ("depend", "rely", "focus", "fire", "base", "call", "spy")}
_GOVERNED |= {("name", "after"), ("look", "after"), ("take", "after")}
_CAUSAL = ("because", "due", "owing", "thanks")


def prepositional(verb: Node, phrase: Node) -> str:
    """Return the relation of a phrase to its verb: `Prep` if it is nothing more particular."""
    word, thing = phrase.text.lower(), phrase.one("Pobj")
    if word in _CAUSAL:
        return "Cause"
    if (
        word == "as"
        and phrase.order < verb.order
        and phrase.one("Prep")
        and not _names_a_time(phrase)
    ):
        return "Discourse"  # "as for the bell"
    if word == "according":
        return "Source"
    if word in ("out", "up", "down", "off") and (inner := phrase.one("Prep")):  # "out of the door"
        place = inner.one("Pobj")
        return "Locn" if place and place.has("Place") else "Prep"
    if thing is None:
        if _names_a_time(phrase):  # "as of Monday", "until just before the war"
            return "Until" if word in ("until", "till") else "Time"
        return "Discourse" if word == "after" and phrase.children else "Prep"
    if (verb.lemma, word) in _GOVERNED or (thing.lemma == "order" and thing.one("Prep")):
        return "Prep"
    if thing.lemma in words("part_of") and _names_a_time(thing) and word in words("temporal"):
        return "Time"  # "in the middle of the night"
    if set_phrase := _SET_PHRASES.get((word, thing.lemma)):
        return set_phrase
    if word == "in" and thing.lemma in words("manner"):
        return "Means"
    if word == "for" and thing.tag == "VBG" and verb.lemma not in ("use", "care", "call"):
        return "Cause"
    if word == "by" and thing.lemma in ("percent", "%"):
        return "Extent"
    if word == "via" or (word in ("by", "through") and thing.tag == "VBG"):
        return "Means"
    if word in ("after", "before", "during", "following"):
        timely = word in ("during", "following") or not thing.has(
            "Person", "Animal", "Place", "Pron"
        )
        return "Time" if timely else "Prep"
    if word in ("until", "till", "since"):
        return "Until"
    if thing.has("Time"):
        if word == "in" and thing.has("Plur") and thing.one("Count"):
            return "Prep"  # "in four minutes" is no answer to "when"
        if word == "for":  # "for a week", but not "for the morning"
            dated = any(det.lemma == "the" for det in thing.all("Det"))
            return "Prep" if dated and not thing.one("Count", "Attrib") else "Duration"
        return "Time" if word in words("temporal") else "Prep"
    if word in ("in", "at") and thing.lemma in words("occasion") and thing.one("Det", "Poss"):
        return "Time"
    located = thing.has("Place") or (thing.has("Name") and not thing.has("Person", "Event"))
    if word in words("locative"):
        located = located or (word == "at" and thing.has("Group"))
        solid = thing.is_noun and thing.one("Det", "Poss") and not thing.has("Person")
        located = located or bool(solid and verb.lemma in words("placing"))
        spatial = word not in ("in", "at", "on", "upon", "under", "among", "within")
        directed = word in ("at", "on", "upon") and verb.lemma in ("look", "stare", "knock", "gaze")
        return "Locn" if (located or spatial) and not directed else "Prep"
    if (
        word in words("directional")
        and located
        and (verb.lemma in words("motion") or word not in ("to", "into"))
    ):
        return "Locn"
    return "Prep"


def _names_a_time(phrase: Node) -> bool:
    """Whether a chain of prepositions ends in a time, or has a `before` or an `after` in it."""
    inner = phrase.one("Prep", "Pobj")
    if inner is None or phrase.lemma in ("up", "down", "out", "for"):
        return False
    return inner.has("Time") or phrase.lemma in ("prior", "before", "after") or _names_a_time(inner)


def adverbial(adverb: Node) -> str:
    """Return the relation of an adverb, or of a noun used as one."""
    word = adverb.lemma
    phrase = " ".join(node.lemma for node in adverb.in_order())
    if phrase in words("discourse") or phrase in ("once more", "after all", "as well", "all right"):
        return "Discourse"
    if adverb.has("Person") and adverb.relation == "npadvmod" and not adverb.has("Pron"):
        return "Discourse"  # "I saw nothing, Inspector"
    if word in words("place_adverb"):
        return "Locn"
    if word in words("frequency"):
        return "Frequency"
    if adverb.has("Time") and adverb.has("Plur") and adverb.one("Count", "Attrib", "Det"):
        return "Frequency" if "every" in phrase or word == "time" else "Duration"  # "twenty years"
    if adverb.has("Time") or word in words("time_adverb") or _names_a_time(adverb):
        return "Time"
    if word in words("bearing") and adverb.one("Prep"):  # "ten miles south of the mill"
        return "Locn"
    manner = word.endswith("ly") and word not in words("degree") | words("hedge")
    manner = manner or word in ("hard", "fast")
    return "Manner" if manner else "Adv" if adverb.relation == "advmod" else "Npadv"
