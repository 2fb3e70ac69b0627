"""How a line stands to each thing that it names: wanting it, declining it, or asking about it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from offbook.syntax.counts import counts
from offbook.syntax.parse import Parse
from offbook.syntax.purposes import Purpose, purpose_of
from offbook.words.numbers import is_number
from offbook.words.phrases import Hit

# Rules give only the first four. The others are for a script's things: see hearing/dealings.py.
Stance = Literal["wanted", "declined", "asked", "named", "shown", "given", "sold", "returned"]
Thing = str | int | float

STANCE_CHANCE = 0.95  # about how often these rules are right that a thing is wanted or declined

_REFUSES = re.compile(
    r"\b(without|sans|minus|except|excluding|exclude|avoid|omit|skip|hold( off on)?|cancel|forget"
    r"|scratch|scrap|strike|nix|ditch|lose|drop|remove|spare me|pass on|never mind|nevermind"
    r"|rid of|(leave|take|keep|cut) (off|out|away|back)|instead of|rather than|in place of"
    r"|other than|(any|every)\w*( \w+)? but|enough( of)?|(lay|stay) off|keep your|zero|good on"
    r"|(?P<swap>swap( out)?|switch( out)?|change|replace|trade|exchange|make (the|my)))\b"
)
# After a refusal, these turn back to what is wanted: "no ham and a coke", "no ham on the pizza".
_RESUMES = re.compile(
    r"\b(but|just|only|add|plus|with|extra|double|also|then|please|get|give|put"
    r"|(on|in|from|off|for|to|near|of) (the|my|that|this|a|an|one)"
    r"|and (a|an|some|lots|more|\d+|one|two|three|four|five|six|ten)|a|an|\d+|one|two|three)\b"
)
_TURNS = re.compile(r"\b(but|just|only|instead(?! of))\b")
_SWAPPED_FOR = re.compile(r"\b(for|to|with|into|a|an)\b")
_REFUSED_AFTER = re.compile(
    r"free\b|no$|(is|are) (off|out|a (\w+ )?no)$|a (miss|no)\b|can (go|stay off)$"
    r"|(i|we) (do )?no\w* (need|want)$"
)
_TAKEN_AWAY = re.compile(r"(\w+ )?(off|out|away|back)\b")
_TAKES = re.compile(r"\b(take|leave|keep|send|cut|pick)( \w+){0,2}$")
_CORRECTS = re.compile(
    r"\b(no wait|wait no|(scratch|cancel|forget|make|change|strike) (that|it)|i meant?"
    r"|second thoughts?|changed my mind|actually|no sorry|sorry no|or rather"
    r"|(swap|switch|trade) (it|that)|instead(?! of))\b"
)
_WITHDRAWS = re.compile(
    r"(\w+ ){0,2}(never ?mind|(scratch|cancel|forget) (that|it|(my|the) order)|changed my mind"
    r"|no deal|i will pass)( \w+)?"
)
_DISLIKES = re.compile(r"\b(hate|dislike|allergic|not (\w+ )?(like|eat|have|stand|care|fan))\b")
_TAKES_BACK = re.compile(
    r"(\w+ )?(no( (thanks|thank you|way))?$|not (for me|today|now|tonight|really)|never mind"
    r"|(scratch|cancel|forget|leave|skip) (that|it)( out| off)?$"
    r"|i will pass|i do not (want|need) (it|that|any)$)"
)


class Mention(NamedTuple):
    thing: Thing
    stance: Stance
    count: int | float = 1  # type: ignore[assignment]  # it hides `tuple.count`
    start: int = 0
    end: int = 0
    is_ruled: bool = False  # one of the story's own rules gave it this stance
    is_implied: bool = False  # it is not named, as in "another one"
    chance: float = STANCE_CHANCE


def mentions_of(parse: Parse, hits: Sequence[Hit[Any]]) -> list[Mention]:
    """Return a mention for each name of a thing in a line, in order."""
    if not hits:
        return []
    stances = list(_stances(parse, hits))
    for number, hit in enumerate(hits):
        if _is_taken_back(parse, hits, number, stances):
            stances[number] = "declined"
        elif stances[number] == "asked" and _is_taken_up(parse, hit):
            stances[number] = "wanted"
        elif stances[number] == "named" and "wanted" in stances:
            # Beside an order, a dislike is part of it: "a pizza, I hate olives".
            lead = parse.between(parse.clause_at(hit.start).start, hit.start)
            stances[number] = "declined" if _DISLIKES.search(lead) else "named"
    return [
        # Nobody can be served "-5 beers", and a shop that tried would pay the player.
        Mention(hit.found, "named" if count < 0 else stance, count, hit.start, hit.end)
        for hit, stance, count in zip(hits, stances, counts(parse, hits), strict=True)
    ]


def settled(mentions: Sequence[Mention]) -> list[Mention]:
    """Return one mention for each thing: the last that wants or declines it, if any does."""
    found: dict[Thing, Mention] = {}
    for mention in mentions:
        earlier = found.get(mention.thing)
        is_decided = mention.stance in ("wanted", "declined")
        if earlier and earlier.stance == mention.stance == "wanted":
            found[mention.thing] = earlier if mention.count == 1 else mention
        elif not earlier or is_decided or earlier.stance == "named":
            found[mention.thing] = mention
    return list(found.values())


def corrects(parse: Parse) -> bool:
    """Whether a line takes back what its speaker last asked for."""
    return parse.verdict is False or bool(_CORRECTS.search(parse.between(0, len(parse))))


def withdraws(parse: Parse) -> bool:
    """Whether a line gives up what its speaker asked for, without naming it."""
    texts = (parse.between(each.start, each.end) for each in parse.clauses[-1:])
    return any(map(_WITHDRAWS.fullmatch, texts))


def _stances(parse: Parse, hits: Sequence[Hit[Thing]]) -> Iterator[Stance]:
    things = {at for hit in hits for at in range(hit.start, hit.end)}
    purposes: dict[int, Purpose] = {}
    last: Purpose = "order"
    refusal = ""
    for number, hit in enumerate(hits):
        clause, before = parse.clause_at(hit.start), hits[number - 1].end if number else 0
        if clause.start not in purposes:
            purpose = purpose_of(parse, clause, things)
            is_listed = number and before == clause.start and parse.marks[before - 1] == ","
            is_bare = parse.form(clause.start) in ("or", "and") or clause.start == hit.start
            if purpose == "fragment":
                purpose = last if is_listed and is_bare and clause.end == hit.end else "order"
            purposes[clause.start] = last = purpose
        refusal = _refusal(parse, hits, number, refusal)
        if last == "question":
            yield "asked"
        elif _is_refused_after(parse, hit) or (refusal and last == "order"):
            yield "declined"
        else:
            yield "wanted" if last == "order" else "named"


def _refusal(parse: Parse, hits: Sequence[Hit[Thing]], number: int, earlier: str) -> str:
    """Return "no" or "swap" if a thing stands under a refusal, given that of the thing before."""
    hit, before = hits[number], hits[number - 1].end if number else 0
    clause = parse.clause_at(hit.start)
    start = max(before, clause.start)
    gap = parse.between(start, hit.start)
    cues = [(cue.end(), "swap" if cue["swap"] else "no") for cue in _REFUSES.finditer(gap)]
    if re.search(r"\b(not|never) (\w+ )?(forget|skip|hold|without|enough)\b", gap):
        return ""
    if cues and cues[-1][1] == "swap" and _SWAPPED_FOR.search(gap, cues[-1][0]):
        return ""  # "change that to a wine"
    negators = [each.at for each in parse.negations if start <= each.at < hit.start]
    cues += [(len(parse.between(start, at + 1)), "no") for at in negators]
    if cues:
        end, kind = max(cues)
        # "No, the salad" with its comma left out.
        is_answer = re.search(r"\bno (the|a|an|some|i|make|give|get|bring|sorry|\d+|two)\b", gap)
        return "" if is_answer or _TURNS.search(gap, end) else kind
    if earlier != "no" or _RESUMES.search(gap) or is_number(parse.form(hit.start - 1)):
        return ""
    if clause.start < before:
        return earlier
    # Across a comma, only a list goes on: "no ham, olives or onions".
    sentence = next(
        (at for at in range(hit.start, len(parse)) if parse.marks[at] in ("?", ".")), None
    )
    ahead = parse.between(before, len(parse) if sentence is None else sentence + 1)
    is_list = parse.marks[before - 1] == "," and re.fullmatch(r"((n?or|and) ?)?(any|the)?", gap)
    return earlier if is_list and re.search(r"\b(n?or|and(?! (a|an|some)\b))\b", ahead) else ""


def _is_refused_after(parse: Parse, hit: Hit[Thing]) -> bool:
    clause = parse.clause_at(hit.start)
    after = parse.between(hit.end, clause.end)
    if _TAKEN_AWAY.match(after) and _TAKES.search(parse.between(clause.start, hit.start)):
        return True
    return bool(_REFUSED_AFTER.match(after)) and "is" not in parse.forms[clause.start : hit.start]


def _is_taken_back(
    parse: Parse, hits: Sequence[Hit[Thing]], number: int, stances: Sequence[Stance]
) -> bool:
    """Whether the words after a thing withdraw it: "a beer? no thanks", "ale, no wait, wine"."""
    hit, following = hits[number], hits[number + 1 : number + 2]
    end, own = following[0].start if following else len(parse), parse.clause_at(hit.start)
    if following and stances[number] == stances[number + 1] == "wanted":
        gap = parse.between(hit.end, end)
        # "Actually" and "instead" may as well add to an order as mend it.
        if (cue := _CORRECTS.search(gap)) and not re.search(
            r"\b(also|add|and)\b", gap[cue.end() :]
        ):
            return not gap.startswith("instead")
    if own.is_inverted and stances[number] == "asked":
        return False
    if following and stances[number + 1] == "declined":  # the "no" is that thing's
        return False
    later = [each for each in parse.clauses if hit.end <= each.start and each.end <= end]
    texts = (parse.between(each.start, each.end) for each in later[:2])
    is_echo = stances[number] == "asked" and parse.form(own.end) == "no"
    if stances[number] == "named":
        return any(
            text.endswith(("it", "it out", "it off")) and _TAKES_BACK.match(text) for text in texts
        )
    return is_echo or any(map(_TAKES_BACK.match, texts))


def _is_taken_up(parse: Parse, hit: Hit[Thing]) -> bool:
    """Whether a line answers its own question: "cheese? yes please"."""
    own = parse.clause_at(hit.start)
    return not own.is_inverted and not {"yes", "yeah", "sure"}.isdisjoint(
        parse.forms[own.end : own.end + 2]
    )
