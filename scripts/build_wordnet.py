"""Build the shipped extract of WordNet 3.0 from Debian's wordnet-base: words and links, no glosses.

Usage: python -m scripts.build_wordnet [/usr/share/wordnet]
"""

import argparse
import gzip
import re
from itertools import takewhile
from pathlib import Path

import msgspec

from offbook.words.morphology import Morphology
from offbook.words.tokens import plain_words
from offbook.words.wordnet import Synset, WordNet
from scripts.wordnet_derivations import read_derivations

OUTPUT = Path(__file__).parents[1] / "src/offbook/words/data"
FILES = {"N": "noun", "V": "verb", "ADJ": "adj", "ADV": "adv"}
PARTS = {"n": "N", "v": "V", "a": "ADJ", "s": "ADJ", "r": "ADV"}
# The lexicographers' files of the nouns that Offbook tells apart.
SORTS = {"18": "person", "15": "place", "28": "time"}
SENSES = 2  # rarer ones would make "bell" a synonym of "buzzer" and "toll"
VERB_SENSES = 8
LINKS = {"N": {"~", "~i"}, "V": {"~"}, "ADJ": {"&"}, "ADV": {"\\"}}


def records(path):
    """Return the fields of each line, less the licence, which is indented."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def entry(field):
    """Return `ice_cream` as `ice cream`, and `alive(p)` as `alive`."""
    return re.sub(r"\(\w+\)$", "", field).replace("_", " ")


def words_of(row):
    return [entry(field) for field in row[4 : 4 + 2 * int(row[3], 16) : 2]]


def pointers_of(row):
    """Return the kind of each link, its target's offset and part, and the words that it joins."""
    end = 4 + 2 * int(row[3], 16)
    return [row[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(row[end]), 4)]


def read_wordnet(source):
    rows = [(part, row) for part, name in FILES.items() for row in records(source / f"data.{name}")]
    numbers = {(part, row[0]): number for number, (part, row) in enumerate(rows)}
    synsets = []
    for part, row in rows:
        pointers = (each for each in pointers_of(row) if each[0] in LINKS[part])
        links = [numbers[PARTS[to], offset] for _, offset, to, _ in pointers]
        synsets.append(Synset(tuple(words_of(row)), tuple(dict.fromkeys(links))))
    index = {
        part: {
            entry(row[0]): tuple(numbers[part, offset] for offset in row[-int(row[2]) :])
            for row in records(source / f"index.{name}")
        }
        for part, name in FILES.items()
    }
    return WordNet(synsets, index)


def read_morphology(source, index):
    exceptions = {part: {} for part in FILES}
    for part, name in FILES.items():
        for form, *bases in (map(entry, row) for row in records(source / f"{name}.exc")):
            exceptions[part][form] = (*exceptions[part].get(form, ()), *bases)
    lemmas = {part: frozenset(filter(str.isalpha, index[part])) for part in FILES}
    entries = [text for part in FILES for text in (*index[part], *exceptions[part])]
    words = frozenset(word for text in entries for word in plain_words(text) if word.isalpha())
    others = words.difference(*lemmas.values())
    return Morphology(lemmas, exceptions, others, read_sorts(source))


def read_sorts(source):
    """Return the common nouns whose commonest sense is a person, a place or a time."""
    synsets = {row[0]: row for row in records(source / "data.noun")}
    sorts = {sort: set() for sort in SORTS.values()}
    for row in records(source / "index.noun"):
        first = synsets[row[-int(row[2])]]
        if row[0].isalpha() and first[1] in SORTS and (row[0] in first or first[1] != "18"):
            sorts[SORTS[first[1]]].add(row[0])
    return sorts


def synonyms_in(wordnet):
    """Return each single word's synonyms, with spaces between them."""
    found = {}
    for part, index in wordnet.index.items():
        for word in filter(str.isalpha, index):
            for sense in index[word][:SENSES]:
                others = (x for x in wordnet.synsets[sense].words if x != word and x.isalpha())
                same = {x for x in others if sense in wordnet.senses(x, part)[:SENSES]}
                found[word] = found.get(word, set()) | same
    return {word: " ".join(sorted(same)) for word, same in found.items() if same}


def read_antonyms(source):
    """Return each single word's opposites, with spaces between them."""
    rows = {
        (part, x[0]): x for part, name in FILES.items() for x in records(source / f"data.{name}")
    }
    found = {}
    for row in rows.values():
        for kind, offset, part, ends in pointers_of(row):
            if kind == "!":
                word = words_of(row)[int(ends[:2], 16) - 1]
                other = words_of(rows[PARTS[part], offset])[int(ends[2:], 16) - 1]
                if word.isalpha() and other.isalpha():
                    found.setdefault(word.lower(), set()).add(other.lower())
    return {word: " ".join(sorted(others)) for word, others in found.items()}


def verbs_in(wordnet):
    """Return the numbers of each verb's commonest senses: `12>7` if sense 12 is a way of 7."""
    index = wordnet.index["V"]
    every = sorted({sense for senses in index.values() for sense in senses})
    above = {link: sense for sense in every for link in wordnet.synsets[sense].links}

    def chain(sense):
        return ">".join(str(x - every[0]) for x in (sense, above.get(sense)) if x is not None)

    return {x: " ".join(map(chain, index[x][:VERB_SENSES])) for x in filter(str.isalpha, index)}


def read_notice(source):
    lines = (source / "data.adv").read_text(encoding="utf-8").splitlines()
    header = takewhile(lambda line: line.startswith(" "), lines)
    return "".join(re.sub(r"^ +\d+ ?", "", line).rstrip() + "\n" for line in header)


def write(name, value):
    # Sorted sets and no timestamp, so that the same source gives the same bytes.
    encoded = msgspec.json.encode(value, order="deterministic")
    (OUTPUT / f"{name}.json.gz").write_bytes(gzip.compress(encoded, mtime=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=Path("/usr/share/wordnet"))
    source = parser.parse_args().source
    if not (source / "data.noun").is_file():
        parser.error(f"no WordNet in {source}: install wordnet-base, or name its folder")
    wordnet = read_wordnet(source)
    write("synsets", wordnet)
    write("morphology", read_morphology(source, wordnet.index))
    write("synonyms", synonyms_in(wordnet))
    write("antonyms", read_antonyms(source))
    write("verbs", verbs_in(wordnet))
    write("derivations", read_derivations(source))
    (OUTPUT / "LICENSE").write_text(read_notice(source), encoding="utf-8")


if __name__ == "__main__":
    main()
