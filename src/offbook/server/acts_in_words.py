"""An act in plain English, for players: `putdown Bill Table` puts down the bill on the table."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from offbook.words.morphology import morphology

_ADVERBS = ("down", "up", "out", "off", "away", "back", "over")
_PREPOSITIONS = ("into", "onto", "from", "with", "for", "on", "in", "at", "to")
_BEFORE_OBJECT = {
    "on": "sit lie stand knock",
    "at": "look point wave smile stare",
    "to": "go walk run move talk speak listen",
}
_BEFORE_TARGET = {
    "on": "put place set drop lay leave use appear",
    "into": "pour insert",
    "from": "pick take get buy steal remove fetch",
    "to": "give bring carry move add return send",
    "at": "throw aim shoot",
}
_HOLLOW = "bag basin basket bin bowl box cabinet can chest cup drawer fridge microwave mug oven pan"
_HOLLOW += " pot sink toaster"
_IRREGULAR = {"be": "is", "have": "has"}


class Wording(NamedTuple):
    """`people` gives what to call each role. A verb that is not English stays as it is written."""

    people: Mapping[str, str]

    def deed(self, verb: str, object_: str | None, target: str | None, *, is_yours: bool) -> str:
        """Return what follows the name of whoever acts."""
        if not (words := _verb_words(verb)):
            return " ".join(filter(None, [verb, object_, target and f"→ {target}"]))
        base, *rest = words
        parts = [base if is_yours else _third_person(base), *rest]
        if object_:
            leads = "" if words[-1] in _PREPOSITIONS else _listed(base, _BEFORE_OBJECT)
            parts += ["from" if leads == "on" and rest == ["up"] else leads, self._noun(object_)]
        return " ".join(filter(None, [*parts, self._toward(base, target)]))

    def happening(self, verb: str, object_: str | None, target: str | None) -> str:
        """Return a sentence for an act of the world's, whose object is what it befalls."""
        subject = self._noun(object_) if object_ else "something"
        words = f"{subject} {self.deed(verb, None, target, is_yours=subject == 'you')}"
        return words[:1].upper() + words[1:]

    def _toward(self, base: str, target: str | None) -> str:
        if not target:
            return ""
        leads = _listed(base, _BEFORE_TARGET) or ("to" if target in self.people else "with")
        is_inside = leads == "on" and base != "use" and _split(target)[-1] in _HOLLOW.split()
        return f"{'in' if is_inside else leads} {self._noun(target)}"

    def _noun(self, name: str) -> str:
        return self.people.get(name) or f"the {' '.join(_split(name))}"


def _verb_words(verb: str) -> list[str]:
    """Return `sitson` as sit and on, or nothing if it opens with no English verb."""
    first, *rest = _split(verb)
    known = morphology()
    for ending in ("", *_ADVERBS, *_PREPOSITIONS):
        stem = first.removesuffix(ending)
        if first.endswith(ending) and (bases := known.stems(stem, "V")):
            return [*filter(None, [bases[0], ending, *rest])]
    return []


def _split(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name)
    return [word if word.isupper() else word.lower() for word in spaced.split()] or [name]


def _third_person(base: str) -> str:
    if re.search(r"[^aeiou]y$", base):
        return f"{base[:-1]}ies"
    return _IRREGULAR.get(base) or base + (
        "es" if re.search(r"([sxz]|[cs]h|[^o]o)$", base) else "s"
    )


def _listed(base: str, table: Mapping[str, str]) -> str:
    return next((word for word, verbs in table.items() if base in verbs.split()), "")
