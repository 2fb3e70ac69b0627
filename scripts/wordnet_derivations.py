"""Which of WordNet's words are made from which. build_wordnet.py writes the result.

WordNet's own links leave out `childless` and `heiress`, and join `letter` to `let` through a rare
sense. So a word is made from another if a sense that is in use is linked to the other, or if it
adds an affix to the other and is defined by it.
"""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from offbook.words.families import base_forms, without_affix
from offbook.words.function_words import FUNCTION_WORDS, word_set

PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
KEYED = dict(zip("12345", "nvara", strict=True))  # the parts, as a sense's key numbers them
COMMON = 5  # uses in WordNet's counts, from which a sense with none is known to be rare
SHARE = 0.2  # of a word's use, that must be defined by a word that it is not linked to

# These affixes nearly always mean what they seem to, in a word of the given part of speech.
PLAIN = {
    **dict.fromkeys(["-less", "-like", "-ful", "-ish", "-able", "-ous", "-ed", "un-", "non-"], "a"),
    **dict.fromkeys(["-hood", "-ness", "-ship", "-dom", "-ful"], "na"),
    "-ly": "ar",
}
MISLEADING = word_set(
    """
    listless ruthless reckless hapless feckless grateful bashful wistful awful witness harness
    business wilderness worship random seldom ransom outlandish rakish squeamish garish lavish
    capable portable tenable liable stable notable probable amenable callous gorgeous curious
    furious serious copious pompous gracious wicked rugged ragged naked sacred uncanny unruly
    early hardly lately barely homely comely surly burly holy silly only lovely likely gently
    gingerly happen hideous baby booby easter explain exchange flatter flattery hinder often
    butcher champion cower friable baleful doleful ponderous miserable earring cornish unsolder
    broker jelly galaxy indian impassable devious hardship needless countless handsome fairy
    """
)
# Each base, and the words from it that changed too much for WordNet or an affix to show it.
IRREGULAR = """
    thief theft thieve, die dead, sell sale, blood bleed, prove proof, shoot shot, hate hatred,
    true truth, young youth, grief grieve, pride proud, traitor treason, sleep asleep,
    witch bewitch, curse accursed, deceive deceit, sabotage saboteur
"""


class Sense(NamedTuple):
    word: str
    part: str
    is_name: bool
    uses: int
    links: set[str]
    defined_by: set[str]


def read_derivations(source):
    """Return the words that each word is made from, with spaces between."""
    senses = defaultdict(list)
    for sense in read_senses(source):
        senses[sense.word].append(sense)
    linked = {(s.word, other) for own in senses.values() for s in own for other in s.links}
    sources = defaultdict(set)
    for word in senses:
        sources[word].update(sources_of(word, senses, linked))
    for base, *words in map(str.split, IRREGULAR.split(",")):
        for word in words:
            sources[word].add(base)
    return {word: " ".join(sorted(own)) for word, own in sources.items() if own}


def sources_of(word, senses, linked):
    # The name Miller says nothing of what `miller` means.
    own = [sense for sense in senses[word] if not sense.is_name] or senses[word]
    uses = sum(sense.uses for sense in own)
    links = {base for sense in own for base in sense.links if not is_later(base, word)}
    for base in links - FUNCTION_WORDS:
        if uses < COMMON or any(sense.uses for sense in own if base in sense.links):
            yield base
    for affix, base in without_affix(word) if word not in MISLEADING else ():
        # `pearly` is from `pearl`, and so not from `pear`.
        if base not in senses or any(len(x) > len(base) and x in word for x in links):
            continue
        fitting = [sense for sense in own if follows(sense, base, affix, linked)]
        is_defined = word in senses[base][0].defined_by  # a dentist practises dentistry
        if is_defined or sum(sense.uses + 1 for sense in fitting) >= SHARE * (uses + len(own)):
            yield base


def is_later(other, word):
    """Links run both ways. Words with no stem in common, as `die` and `death`, keep both."""
    stem = word[:-1] if word[-1] in "ey" else word[:5]
    is_affixed = any(base == other for _, base in without_affix(word))
    return other == word or (len(other) > len(word) and other.startswith(stem) and not is_affixed)


def follows(sense, base, affix, linked):
    """Whether a sense comes from a base. "A woman murderer" shows it of `murder`, too."""
    kin = (word for word in sense.defined_by if word != sense.word)
    return sense.part in PLAIN.get(affix, "") or any(x == base or (x, base) in linked for x in kin)


def read_senses(source):
    rows = {}
    for name, part in PARTS.items():
        for line in lines(source / f"data.{name}"):
            fields, _, gloss = line.partition("|")
            rows[part, line[:8]] = fields.split(), gloss.partition('"')[0]
    counts = Counter()
    for key, number, count in map(str.split, lines(source / "cntlist.rev")):
        word, _, kind = key.partition("%")
        counts[word, KEYED[kind[0]], int(number)] += int(count)
    for name, part in PARTS.items():
        for word, _, size, *rest in map(str.split, lines(source / f"index.{name}")):
            if not word.isalpha() or word in FUNCTION_WORDS:
                continue
            for number, offset in enumerate(rest[-int(size) :], 1):
                fields, gloss = rows[part, offset]
                own = words_of(fields)
                at = [each.lower() for each in own].index(word)
                defining = [*re.findall("[a-z]+", gloss.lower()), *map(str.lower, own)]
                yield Sense(
                    word,
                    part,
                    is_name=part == "n" and word not in own,
                    uses=counts[word, part, number],
                    links={*links_of(fields, at + 1, rows)},
                    defined_by={form for each in defining for form in base_forms(each)},
                )


def links_of(fields, number, rows):
    """Yield the words that the synset's word of this number is derived from, or gives."""
    end = 4 + 2 * int(fields[3], 16)
    for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
        kind, offset, part, ends = fields[at : at + 4]
        if kind in ("+", "\\", "<") and int(ends[:2], 16) == number:
            other = words_of(rows[part.replace("s", "a"), offset][0])[int(ends[2:], 16) - 1].lower()
            own = words_of(fields)[number - 1].lower()
            # `lunar` pertains to the moon, but is not made from it.
            if other.isalpha() and other[0] == own[0]:
                yield other


def words_of(fields):
    return [word.partition("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]


def lines(path):
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith(" ")]
