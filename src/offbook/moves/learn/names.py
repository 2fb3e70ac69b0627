"""Learning which words name which things, from the things' own names and from what follows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from offbook.moves.learn.recordings import Recording, starters_of
from offbook.moves.move import Move
from offbook.moves.names import Names, own_name
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.markers import END, START
from offbook.words.numbers import is_number
from offbook.words.privacy import Privacy

_SUPPORT = 3  # sessions
_PRECISION = 0.75
_SURPRISE = 6.0  # the log of how much likelier the sightings are than by chance
_SHARED, _SELDOM = 0.5, 0.25
_GLUE = ("", "of", "of the")  # may stand inside a name: "soup of the day"


def fit_names(
    recordings: Sequence[Recording], privacy: Privacy
) -> tuple[dict[str, str], list[str]]:
    """Return each phrase that names a thing, and the things that no other ever stands in for."""
    acts = [row.event for each in recordings for row in each.rows if row.event.verb]
    things = Counter(name for act in acts for name in (act.object, act.target) if name)
    roles = {row.event.role for each in recordings for row in each.rows}
    own = {own_name(thing): thing for thing, _ in things.most_common()[::-1] if thing not in roles}
    own.pop("", None)
    parts: dict[str, set[str]] = defaultdict(set)
    for name, thing in own.items():
        for word in name.split():
            parts[word].add(thing)
    # One word of a longer name will do, if no other thing has it: "potion" for HealthPotion.
    heads = {name.split()[-1]: thing for name, thing in own.items() if " " in name}
    heads = {
        head: thing for head, thing in heads.items() if len(parts[head]) == 1 and head.isalpha()
    }
    own, heads = (
        {n: t for n, t in each.items() if n not in FUNCTION_WORDS} for each in (own, heads)
    )
    telling = _telling_words(recordings)
    shares = _interchangeable(recordings, telling | heads | own, own)
    learned = {
        name: thing
        for (name, thing), share in shares.items()
        if share >= _SHARED and privacy.allows_tokens(name.split())
    }
    heads = {
        head: thing for head, thing in heads.items() if shares.get((head, thing), 1) >= _SHARED
    }
    fixtures = {thing for name, thing in own.items() if shares.get((name, thing), 1) < _SELDOM}
    fixtures -= {*learned.values(), *_wares(recordings, Names(learned | heads | own))}
    return dict(sorted((learned | heads | own).items())), sorted(fixtures)


def _wares(recordings: Sequence[Recording], names: Names) -> set[str]:
    """Return the things that one act is done to, each after it is named.

    In a few games their names seldom stand in the very same places, but they are of one sort.
    """
    starters = starters_of(recordings)
    was_named: dict[str, list[bool]] = defaultdict(list)
    for recording in recordings:
        named: set[str] = set()
        for event, _, words in recording.rows:
            named.update(hit.found for hit in names.phrases.find(words))
            if event.verb and (move := Move.of_act(event)).general == starters[move.thing]:
                was_named[move.general].append(move.thing in named)
    sizes = Counter(starters.values())
    return {
        thing
        for thing, sort in starters.items()
        if sizes[sort] >= _SUPPORT and fmean(was_named[sort]) >= _PRECISION
    }


def _telling_words(recordings: Sequence[Recording]) -> dict[str, str]:
    """Return the words after which one thing is nearly always acted on, and seldom otherwise."""
    lines, base = 0, Counter[str]()
    uses, sessions = Counter[str](), Counter[str]()
    followed: dict[str, Counter[str]] = defaultdict(Counter)
    for recording in recordings:
        seen: set[str] = set()
        for index, row in enumerate(recording.rows):
            if row.event.verb:
                continue
            things = {act.object for act in recording.acts_after(index) if act.object}
            lines += 1
            base.update(things)
            # Only a word's first use counts: later ones are "here is" and "thanks for".
            for word in set(row.words) - seen - FUNCTION_WORDS:
                if is_number(word):  # a high offer foretells a sale, but is no name
                    continue
                seen.add(word)
                uses[word] += 1
                if things:
                    followed[word].update(things)
        sessions.update(seen)
    telling = {}
    for word, after in sorted(followed.items()):
        thing, times = max(after.items(), key=lambda each: (each[1], -base[each[0]], each[0]))
        share = times / uses[word]
        surprise = times * math.log(share * lines / base[thing])
        if times >= _SUPPORT and share >= _PRECISION and surprise >= _SURPRISE:
            telling[word] = thing
    return telling


def _interchangeable(
    recordings: Sequence[Recording], telling: Mapping[str, str], own: Mapping[str, str]
) -> dict[tuple[str, str], float]:
    """Return how often each recurring phrase stands where other things' names do.

    "Follow me" foretells a chair, but only "a pint" takes the place of "a salad".
    """
    finder = Names(telling)
    places: dict[tuple[str, str], Counter[tuple[str, ...]]] = defaultdict(Counter)
    holders: dict[tuple[str, ...], set[str]] = defaultdict(set)
    named: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for recording in recordings:
        for row in recording.rows:
            marked = [START, START, *row.words, END]
            for start, end, thing in _phrases(finder, row.words):
                phrase = " ".join(row.words[start:end])
                if (place := (*marked[start : start + 2], marked[end + 2])) != (START, START, END):
                    places[phrase, thing][place] += 1
                    holders[place].add(thing)
                    if phrase in own:
                        named[place].add(thing)
    # A place counts if other things' own names stand there, unless nobody types those names.
    if len(set().union(*named.values())) >= 2:
        holders = named
    shares = {}
    for (phrase, thing), seen in sorted(places.items()):
        shared = sum(times for place, times in seen.items() if holders[place] - {thing})
        if seen.total() >= _SUPPORT:
            shares[phrase, thing] = shared / seen.total()
    for (phrase, thing), share in list(shares.items()):
        if phrase.split()[-2:-1] == ["of"]:
            shares.setdefault((phrase.split()[-1], thing), share)  # "slice of cake"
    return shares


def _phrases(finder: Names, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Join neighbouring words that tell of the same thing: "cobb salad"."""
    phrase = None
    for start, end, thing in finder.phrases.find(words):
        if phrase and phrase[2] == thing and " ".join(words[phrase[1] : start]) in _GLUE:
            phrase = phrase[0], end, thing
            continue
        if phrase:
            yield phrase
        phrase = start, end, thing
    if phrase:
        yield phrase
