"""Cutting a line into clauses, with or without its punctuation, and telling their moods."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from offbook.syntax.grammar import (
    ANYONE,
    AUXILIARIES,
    COMMANDS,
    DEMONSTRATIVES,
    DETERMINERS,
    FILLERS,
    HAILS,
    MODALS,
    PREPOSITIONS,
    SUBJECTS,
    TITLES,
    WH_WORDS,
    is_past,
    is_person,
    is_verb,
)
from offbook.syntax.words import Words
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.phrases import Hit

# A formula is only a greeting, a yes or the like. A call is only a name.
Mood = Literal["asks", "requests", "states", "formula", "call"]

_WINDOW = 9  # words that a pattern looks at
_NICKNAME = 3  # words
_FORMULA = HAILS | FILLERS | TITLES | word_set("no good day there met thank very much all wait")
_SET_PHRASES = ("thank you", "excuse me", "pardon me", "a lot", "i see")
_ALWAYS_OPENS = word_set("but because although though unless however")
_JOINS = word_set("and so then also or plus")
_EXCEPTING = word_set("anything everything nothing all any anyone")
# A subject after one of these goes on with the same clause: "I think you did it".
_EMBEDS = word_set("""
    that if whether all think guess reckon suppose believe know knew say says said hear heard hope
    bet wish sure mean maybe perhaps not time thing way me you understand told
""")
_NEW_SUBJECT = re.compile(
    r"(i|we) (will|would|want|need|do not|am|are|can|think|guess|hate|meant?|have|also|just)\b"
)
_NEW_REQUEST = re.compile(r"(can|could|may|would) (i|we|you)\b")
_NEW_ORDER = word_set("hold add avoid skip make leave")
# Ways into a question, which say nothing of what is asked.
_ASKING = re.compile(
    r"(((can|could|will|would) you (please |kindly )?|please )?"
    r"(tell (me|us)|talk to me|explain( to me)?|describe|remind me)"
    r"|what (else )?(do you know|can you tell (me|us))|do you (happen to )?(know|remember|recall)"
    r"|(i|we) (want|need|would like|wish) to (know|hear|ask)|(may|can|could|might) i ask( you)?"
    r"|i (wonder|was wondering)|(have you |got )?any (idea|clue)|know(?= (wh|how|any)))\b"
    r"( (anything|something|a bit|a little|all|everything))?( (about|of|if|whether)\b)?"
)
_REQUESTING = re.compile(
    r"(can|could|may|might) (i|we) (please |just |also |maybe |possibly )*"
    r"(have|get|order|take|buy|try|grab|do|go (for|with)|add|trouble|purchase|swap|switch|change)\b"
    r"|(can|could|will|would) you (?!recommend|suggest|say|like|rather|believe|know|ever|be\b|have)"
    r"|why (do )?not \w|would it be (possible|ok|okay|alright)|is (it )?possible|any chance\b"
    r"|how about\b|mind (if|getting|bringing)|let us\b"
    r"|(do not|never) (?!i |you (?!dare)|we |they |know|think|care)"
    r"|(i|we) (would (like|love)|will (have|take)|want|need)\b"
)
# These have a question's word order, and ask nothing: "so are you", "may he rest".
_RETORT = re.compile(
    r"(and )?(so|neither|nor) (am|is|are|was|do|does|did|have) (\w+|(your|my) \w+)$"
    r"|may (he|she|they|you|your|his|her|the|god)\b"
)


class Clause(NamedTuple):
    start: int
    core: int  # where it begins in earnest, after any "well" or "can you tell me"
    end: int
    mood: Mood
    is_inverted: bool = False  # it has the word order of a question, or is led into like one


def clauses_of(words: Words, calls: Sequence[Hit[str]]) -> list[Clause]:
    edges = {0, len(words), *(at + 1 for at, mark in enumerate(words.marks) if mark)}
    edges.update(edge for call in calls for edge in call[:2])
    called = {call.start for call in calls}
    clauses: list[Clause] = []
    is_asked = False  # whether this sentence has a clause that its question mark is for
    for first, last in pairwise(sorted(edges)):
        for start, end in pairwise([first, *_breaks(words, first, last), last]):
            call = Clause(start, start, end, "call")
            clauses.append(call if start in called else _clause(words, start, end, is_asked))
            is_asked |= clauses[-1].mood in ("asks", "requests")
        is_asked &= words.marks[last - 1] not in ("?", ".")
    return clauses


def _breaks(words: Words, start: int, end: int) -> Iterator[int]:
    """Yield where new clauses start in a stretch with no punctuation."""
    opening = _after_formula(words, start, end)
    is_greeted = not FILLERS.issuperset(words.forms[start:opening]) or words.form(start) == "yes"
    if not HAILS.isdisjoint(words.forms[start:opening]):
        opening = _after_nickname(words, opening, end)
    if start < opening < end and is_greeted and _opens(words, opening):
        yield (start := opening)
    for at in range(start + 1, end - 1):
        if not FILLERS.issuperset(words.forms[start:at]) and _is_break(words, start, at):
            yield (start := at)


def _is_break(words: Words, start: int, at: int) -> bool:
    word, before = words.form(at), words.form(at - 1)
    if word in _ALWAYS_OPENS:
        return word != "but" or _EXCEPTING.isdisjoint(words.forms[max(at - 2, start) : at])
    if word in _JOINS:
        return _opens(words, at + 1 + (words.form(at + 1) in _JOINS | {"please"}))
    if before in _EMBEDS | _JOINS | WH_WORDS | AUXILIARIES | PREPOSITIONS | SUBJECTS - {"it"}:
        return False
    if not WH_WORDS.isdisjoint(map(words.form, range(max(start, at - 4), at))):
        return False
    ahead = words.between(at, at + _WINDOW)
    if word in _NEW_ORDER and before not in ("not", "please", "just", "us"):
        return words.form(at + 1) in ("the", "that", "it", "off", "out") and at - start > 1
    return bool(_NEW_SUBJECT.match(ahead) or _NEW_REQUEST.match(ahead))


def _opens(words: Words, at: int) -> bool:
    """Whether a clause could start here."""
    word = words.form(at)
    if word in SUBJECTS | WH_WORDS or _is_inverted(words, at):
        return True
    if word in PREPOSITIONS:
        return words.form(at + 1) in WH_WORDS
    is_command = word in COMMANDS and words.form(at + 1) in DETERMINERS | {"me", "us", "it", "not"}
    return is_command or (word in DEMONSTRATIVES and words.form(at + 1) in AUXILIARIES)


def _after_formula(words: Words, start: int, end: int) -> int:
    at = start
    while at < end:
        if words.between(at, min(at + 2, end)) in _SET_PHRASES:
            at += 2
        elif words.forms[at] in _FORMULA and words.form(at + 1) not in ("is", "was", "are"):
            at += 1
        elif at == end - 1 and words.form(at - 1) in HAILS | TITLES and is_person(words.forms[at]):
            at += 1  # "hello sailor"
        else:
            is_hail = words.forms[at] in HAILS or (words.forms[at] == "there" and at > start)
            return at + (is_hail and words.form(at - 1) != "good" and _is_inverted(words, at + 1))
    return at


def _after_nickname(words: Words, at: int, end: int) -> int:
    """Skip what a greeting calls its hearer, if a question follows: "hi sailor who are you"."""
    for after in range(at, min(at + _NICKNAME + 1, end - 1)):
        if words.form(after) in WH_WORDS or _is_inverted(words, after):
            return after
        if words.form(after) in FUNCTION_WORDS:
            break
    return at


def _is_inverted(words: Words, at: int) -> bool:
    verb = words.form(at)
    after = words.form(at + 1 + (words.form(at + 1) == "not"))
    if verb in ("do", "have"):  # "do it now", "have some cake", "do not go"
        is_plural = after in ("the", "your") and any(map(is_verb, words.words[at + 3 : at + 5]))
        return after in ("i", "you", "we", "they", "people", "any") or is_plural
    if verb in MODALS or verb in ("had", "did"):  # "would love a beer", "had one already"
        if after.endswith("ly") or after in ("as", "just"):
            return False
        return bool(after) and (not is_verb(after) or verb == "did") and after not in ("a", "one")
    return verb in AUXILIARIES and bool(after)


def _clause(words: Words, start: int, end: int, is_asked: bool) -> Clause:
    is_marked = words.marks[end - 1] == "?" and not is_asked
    if _after_formula(words, start, end) >= end:
        return Clause(start, start, end, "formula")
    core = start
    while core < end - 1 and words.forms[core] in FILLERS | {"hey", "or"}:
        core += 1
    ahead, word = words.between(core, min(core + _WINDOW, end)), words.form(core)
    if lead := _ASKING.match(ahead):
        return Clause(start, words.after(core, lead[0]), end, "asks", True)
    if _REQUESTING.match(ahead + " "):
        return Clause(start, core, end, "requests")
    is_wh = word in WH_WORDS or (word in PREPOSITIONS and words.form(core + 1) in WH_WORDS)
    if is_wh and re.match(r"what an? |how dare|when you (get|have|can|are)", ahead):
        return Clause(start, core, end, "states")
    if not is_marked and _RETORT.match(words.between(start, end)):
        return Clause(start, core, end, "states")
    if is_wh or _is_inverted(words, core):
        return Clause(start, core, end, "asks", True)
    if word in COMMANDS and not is_marked and not is_past(words.form(core + 1)):
        return Clause(start, core, end, "requests")
    is_curt = word in ("any", "anything", "got", "ever") or word in ANYONE & {"anyone", "anybody"}
    is_curt &= not re.search(r" (but|except) |^got (it|what|to|my|the|you)\b", ahead)
    is_echo = words.form(end - 1) in WH_WORDS and words.form(end - 2) not in ("matter", "know")
    asks = is_marked or is_curt or is_echo
    return Clause(start, core, end, "asks" if asks else "states")
