"""The name that a player gives for themself, as they typed it."""

import re

from offbook.syntax.grammar import HAILS, TITLES
from offbook.syntax.parse import Parse
from offbook.words.function_words import UNLISTED_WORDS, word_set
from offbook.words.morphology import morphology
from offbook.words.numbers import is_number
from offbook.words.tokens import as_typed, plain_words

# After these, any words are a name. After the others, only words that look like one.
_NAMING = re.compile(
    r"\b(my (\w+ )?name( is|s|'s)?|(^|the )name( is|s|'s)|calls? me"
    r"|(am|are) (called|named|known as)|go by|know me as|me name is)$"
)
_BEING = re.compile(r"(^|\b(am|it is|its|this is|is under|be|me)\b)$")
_HERE = re.compile(r"(here$|speaking|at your service|reporting|is (my|the) name)\b")
_COMMON = (
    UNLISTED_WORDS
    | HAILS
    | word_set("back later tomorrow soon now sometime crazy maybe please too again anyway lol")
)
_RANKS = word_set("captain commander detective inspector sergeant officer agent lieutenant")
_PARTICLES = word_set("de van von der den di da la le al bin ibn the")
_LONGEST = 4  # words


def name_given(parse: Parse, is_asked: bool) -> str:
    """If the player has just been asked for it, a name by itself will do."""
    for clause in parse.clauses:
        is_denied = any(clause.start <= each.at < clause.end for each in parse.negations)
        if is_denied or (clause.mood == "asks" and clause.is_inverted):
            continue
        for start in range(clause.start, clause.end):
            lead = parse.between(clause.start, start)
            is_naming, is_being = _NAMING.search(lead), _BEING.search(lead)
            is_alone = is_asked and len(parse.clauses) == 1 and bool(is_being)
            end = _end(parse, start, clause.end, bool(is_naming or is_alone))
            if end == start or not (is_naming or is_being):
                continue
            is_announced = _HERE.match(parse.between(end, end + 3))
            # "Captain Reyes, of the Marigold" is no call, since nobody here has that name.
            is_titled = parse.words[start] in _RANKS and end > start + 1 and not parse.names
            is_whole = end == clause.end and (is_asked or is_titled)
            is_doing = parse.words[start].endswith("ing") and end < clause.end  # "I'm DJing a ball"
            if is_naming or is_announced or is_whole or (lead and not is_alone and not is_doing):
                return _typed(parse, start, end)
    return ""


def _end(parse: Parse, start: int, limit: int, is_lenient: bool) -> int:
    end = start
    while end < min(limit, start + _LONGEST):
        word, typed = parse.as_typed(end), _typed(parse, end, end + 1)
        is_capital = _is_capital(parse, end)
        is_common = word in _COMMON or parse.forms[end] != parse.words[end]
        is_link = end > start and word in _PARTICLES and _is_capital(parse, end + 1)
        is_joined = end > start and f"-{typed}" in parse.text
        if not (is_link or is_joined):
            if is_number(word) or word.endswith("'s") or (is_common and not (is_capital and end)):
                break
            is_strange = word == parse.words[end] and not morphology().is_word(word)
            is_loose = (
                is_lenient and end < start + 2 and (end == start or not _is_capital(parse, start))
            )
            if not (is_capital or is_strange or is_loose or word in TITLES):
                break
        end += 1
    return start if not is_lenient and {*parse.words[start:end]} <= TITLES else end


def _is_capital(parse: Parse, at: int) -> bool:
    if at >= len(parse) or parse.text.isupper() or parse.words[at] == "i":
        return False
    return _typed(parse, at, at + 1)[0].isupper()


def _typed(parse: Parse, start: int, end: int) -> str:
    words = " ".join(map(parse.as_typed, range(start, end)))
    return as_typed(words, parse.text) if plain_words(words) else words
