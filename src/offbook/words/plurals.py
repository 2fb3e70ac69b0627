"""The plural of a thing's name."""

import re

from offbook.words.function_words import word_set
from offbook.words.morphology import morphology
from offbook.words.stems import singulars

_UNCHANGED = word_set("sheep deer fish salmon trout cod gold silver ammo")
# WordNet also lists plurals that nobody uses of wares, such as "brethren" and "bandeaux".
_IN_USE = re.compile(r"(ves|men|eet|eeth|eese|ice|dren|oes|zzes)$")


def plural_of(name: str) -> str:
    """`coil of rope` gives `coils of rope`, and `boots` stays as it is."""
    head, of, rest = name.partition(" of ")
    start, space, word = head.rpartition(" ")
    lower = word.lower()
    is_plural = lower.endswith("s") and any(map(morphology().is_word, singulars(lower)[1:]))
    if lower in _UNCHANGED or (is_plural and not lower.endswith("ss")):
        return name
    if odd := [*filter(_IN_USE.search, morphology().inflections(lower, "N"))]:
        word = word[0] + odd[0][1:]
    elif re.search(r"[^aeiou]y$", lower):
        word = word[:-1] + "ies"
    else:
        word += "es" if re.search(r"(s|x|z|ch|sh)$", lower) else "s"
    return start + space + word + of + rest
