"""What a clause that names a thing is doing: ordering it, asking about it, or remarking on it."""

import re
from collections.abc import Container
from typing import Literal

from offbook.syntax.clauses import Clause
from offbook.syntax.grammar import (
    AUXILIARIES,
    DEMONSTRATIVES,
    DETERMINERS,
    POSSESSIVES,
    PREPOSITIONS,
    SUBJECTS,
    is_inflected_verb,
    is_past,
    is_person,
    is_verb,
)
from offbook.syntax.parse import Parse
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.numbers import is_number

# A fragment has no verb, and goes on with what the clause before it was doing.
Purpose = Literal["order", "question", "remark", "fragment"]

_ADVERB = (
    r"(\w+ly|just|also|quite|rather|still|only|do|not|no|sure|so|kinda|all|both|each|much|then|now)"
)
_WISH = re.compile(
    rf"\b(i|we|me) ({_ADVERB} )*("
    r"(will|would|shall|could|might|may|should|must|can do|better|had better)\b"
    r"(?! (not )?(never|have (had|been|\w+ed)|hate|say(?! no)|bet|think|be (sick|ill)|die)\b)"
    r"|(want|need|fancy|crave|require|desire|demand|request|prefer|choose|pick|order|take|get|go"
    r"|like (to|a|an|one|two|three|\d+)|deserve|try|buy|insist|wish for|feel like"
    r"|said|meant?|asked for|came for|decide|vote|wanted to"
    r"|have (need|to|decided)|have (a|an|one|two|three|the|some)(?= .* please))\b"
    rf"|(am|are) ({_ADVERB} )*(in the (mood|market)|after|up for|ready for|down for|here for"
    r"|hungry for|thirsty for|(hav|gett|go|tak|want|need|crav|feel|dy|look|think|order|try|lean"
    r"|hop|buy|stick|switch|gasp|hanker|plac|call)ing)\b)"
    r"|^(could|might|may|would|will) (\w+ly |as well )?(go|do|use|get|have|take|love|like|murder)\b"
)
# Said of a thing, these still ask for it.
_SUITS = re.compile(
    r"\b(would|will|should|might) (\w+ly |just |not (?=hurt|go))?"
    r"(be|hurt|go amiss|hit|do|go (down|nicely|well)|make my|suit|work"
    r"|have|take|like|help|sort|suffice)\b|\bsounds? (\w+ )?(good|great|nice|lovely|perfect|fine)"
    r"|\bit is( then| please)?$|\b(order|choice) is\b|\bis (fine|ok|okay|enough|all i|what i)\b"
    r"|\bis calling\b|(?<!expensive )(?<!much )\bfor (me|us)$|\bplease$"
    r"|^(that|it) is (two|three|four|five|six) \w+s\b"
)
_NEEDS = word_set("wants needs demands requires craves")
_SUPPOSED = re.compile(r"\b(if (i|we|he|she|they|only)|suppos(e|ing) (?!i)|imagine|used to)\b")
_PUT_OFF = re.compile(
    r"\b((?<!for )later|tomorrow|next (time|week)|another (time|day)|some ?day|one day)\b"
)
_APPRAISAL = re.compile(
    r"(thanks?( you)?|cheers|ty|thx|sorry|grateful|compliments)( \w+){0,2} (for|about|on|to) "
    r"|(what an?|such|best|worst|good(?! (morning|afternoon|evening|day))|great|nice|lovely"
    r"|fine|perfect|excellent|delicious|amazing|terrible"
    r"|awful|bad|tasty|mmm+|yum|ugh|too|love|loved|loving|hate|enjoyed"
    r"|never (been|had|\w+ed|\w+ood)"
    r"|not (really )?(a (\w+ )?(fan|person)|keen|bad|my)"
    r"|allergic|been|had|got|saw|found|spilled|spilt|smells?|looks?)\b"
)
# Asked of oneself, nearly any verb is a way to order: "can I cop a soda".
_MAY_I = re.compile(
    r"((can|could|may) (i|we)|is it (ok|okay|alright) if (i|we))"
    r" (?!ask|know|see|look|smell|hear|trust|find|return|pay|eat|drink|use|make|bring|tell|still)"
    r"|what (i|we) (want|need|would like)"
)
_ENQUIRES = re.compile(r"\b(let (me|us) know|tell (me|us)) (what|which|how|whether|about)\b")
_PRICING = re.compile(r"\b(price|prices|cost|calories|ingredients|recipe)\b")


def purpose_of(parse: Parse, clause: Clause, things: Container[int]) -> Purpose:
    """`things` holds the positions of the things that the line names."""
    text = parse.between(clause.core, clause.end)
    if _ENQUIRES.search(parse.between(clause.start, clause.end)):
        return "question"
    if _MAY_I.match(text):
        return "order"
    is_unreal = _SUPPOSED.search(text) and not re.search(r"\b(can|could|may)( \w+ .*)?$", text)
    if clause.mood == "asks" and (clause.is_inverted or "please" not in text):
        return "order" if not clause.is_inverted and _WISH.search(text) else "question"
    if is_unreal or _PUT_OFF.search(text) or _follows_supposing(parse, clause):
        return "remark"
    if text.startswith(("never", "not")) and _APPRAISAL.match(text):
        return "remark"
    if clause.mood == "requests" or _WISH.search(text) or _SUITS.search(text):
        return "order"
    # "My friend needs a beer", but not "the steak needs salt".
    needs = next((at for at in range(clause.core, clause.end) if parse.form(at) in _NEEDS), None)
    if needs is not None:
        is_wanted = parse.form(needs + 1) != "me" and all(
            n not in things for n in range(clause.core, needs)
        )
        return "order" if is_wanted else "remark"
    if _APPRAISAL.match(text) or _has_subject(parse, clause, things):
        return "remark"
    return "question" if _PRICING.search(text) or _is_weighed(parse, clause) else "fragment"


def _is_weighed(parse: Parse, clause: Clause) -> bool:
    """Whether it belongs to a question in its sentence: "which is better, ale or wine?"."""
    stops = [at + 1 for at, mark in enumerate(parse.marks) if mark in ("?", ".")]
    first = max((at for at in stops if at <= clause.start), default=0)
    last = min((at for at in stops if at >= clause.end), default=len(parse))
    asking = [c for c in parse.clauses if first <= c.start < last and c.mood == "asks"]
    if any(_MAY_I.match(parse.between(each.core, each.end)) for each in asking):
        return False
    forms = parse.forms[clause.start : clause.end]
    is_choice = ("or" in forms or "between" in forms) and not parse.negations
    is_musing = is_choice and "please" not in parse.forms and forms[0] != "or"
    return is_musing or any(is_choice or each.start < clause.start for each in asking)


def _follows_supposing(parse: Parse, clause: Clause) -> bool:
    """Whether it is the second half of "if I were rich, I would have the lobster"."""
    first = max((at + 1 for at in range(clause.start) if parse.marks[at] in ("?", ".")), default=0)
    is_conditional = parse.between(clause.core, clause.core + 2).startswith("i would")
    return is_conditional and bool(_SUPPOSED.search(parse.between(first, clause.start)))


def _has_subject(parse: Parse, clause: Clause, things: Container[int]) -> bool:
    first = parse.form(clause.core)
    if first in SUBJECTS | DEMONSTRATIVES | POSSESSIVES:
        return True
    is_counted = is_number(first) or first in ("a", "an", "another", "some")
    for at in range(clause.core + 1, clause.end):
        word, before, after = parse.form(at), parse.form(at - 1), parse.form(at + 1)
        if word in ("if", "when", "that", "which") or (word in SUBJECTS and is_counted):
            return False  # what follows only adds to an order: "a beer if you have it"
        if at in things or (word == "can" and after == "of"):
            continue
        if word in AUXILIARIES and before not in ("to", "and") and word not in ("do", "have"):
            return True
        if word in ("i", "we", "he", "she", "they") or before in ("never", "always"):
            return True
        if parse.words[at - 1].endswith("'s") and at - 1 in things and word in ("a", "not", "too"):
            return True
        if is_past(word) and after in DETERMINERS - {"some"} and not is_counted:
            return True
        has_noun = at - 1 in things or is_person(before) or before not in FUNCTION_WORDS
        has_object = after in DETERMINERS | PREPOSITIONS - {"with", "of", "on"} or after == "me"
        is_finite = is_inflected_verb(word) and has_noun
        is_finite &= not is_counted or after in POSSESSIVES
        has_doer = is_person(before) or at - 1 in things
        if is_finite and (has_object or has_doer) and at + 1 < clause.end:
            return not (at + 1 in things and not is_person(before)) and after not in ("and", "with")
        # "Nuts make me ill."
        if at - 1 in things and is_verb(word) and after in ("me", "my", "like"):
            return True
    return False
