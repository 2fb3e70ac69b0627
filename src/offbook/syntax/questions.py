"""What a question is after: a time, a reason, what came next."""

import re
from typing import Literal

Sought = Literal[
    "again",
    "source",
    "next",
    "before",
    "more",
    "why",
    "duration",
    "amount",
    "time",
    "place",
    "person",
    "name",
    "how",
    "what",
    "whether",
    "",
]

_AUXILIARY = r"(am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)"
# The first that matches decides.
_PATTERNS: dict[Sought, str] = {
    "again": r"\b(say (that|it) again|repeat (that|it|yourself|please)|what did you (just )?say$)"
    r"|^(come again|what was that|((can|could) you )?repeat|say again|pardon( me)?"
    r"|i did not (catch|hear) that)$",
    "source": r"\b(how (\w+ ){1,2}(know|tell|be( so)? sure|find (that |this )?out|learn)"
    r"( (that|this|all that|it|of it|about (it|that)))?$"
    r"|who (told you|says|said)( (that|this|so|it))?$"
    r"|says who|(where|from wh\w+) (\w+ ){1,2}(hear|know|learn)|according to|based on what"
    r"|you sure|^(really|seriously)$"
    r"|what makes you (think|say)|gave you that idea|any (proof|evidence))",
    "next": r"^(and|so|then|and then|next|go on|what (then|next|now)|now what|then what.*|and so)$"
    r"|\b(after (that|this|which)|afterwards?|keep going|continue|carry on)\b|\b(next|after)$"
    r"|^(and )?then\b|\b(do|happen(ed|s)?) then$",
    "before": r"\bbefore( (that|this|then))?$",
    "more": r"^(more|go into|elaborate|details)\b|\b(else|any others?|what other|any more)\b",
    "why": r"\b(why|how come|what for$|reason|motive|because$)|^what .* for$"
    r"|^what (made|makes|caused)",
    "duration": r"\b(how long(?! ago)|since when"
    r"|how many (years|months|weeks|days|hours|minutes))\b",
    "amount": r"\b(how (many|much|old|far|big|tall|deep|high|heavy|often|fast|wide|large)"
    r"|cost|price|what age)\b",
    "time": r"^(\w+ )?when\b|\bwhen$|\bhow long ago\b"
    r"|\b(what|which) (time|year|day|date|month|hour|century|night)\b",
    "place": r"^(\w+ )?where\b|\bwhere$|\b(whereabouts|location|which (way|direction))\b",
    "person": r"^(\w+ )?(who|whom|whose)\b|\b(who|whom)$",
    "name": r"\b(called|name|names|named|call)\b",
    "how": r"^(\w+ )?how\b(?! about)",
    "what": r"^(\w+ )?(what|which)\b|\bwhat$|^how about",
    "whether": rf"^({_AUXILIARY}|any\w*|ever|got)\b",
}
_COMPILED = {sought: re.compile(pattern) for sought, pattern in _PATTERNS.items()}
_INVERTED = re.compile(rf"{_AUXILIARY}\b")


def sought_by(text: str) -> Sought:
    """Return what some words ask for. `text` is their forms, as `Words.between` gives them."""
    found: Sought = next(
        (sought for sought, pattern in _COMPILED.items() if pattern.search(text)), ""
    )
    # "Did it cost much?" asks for no amount.
    is_polar = _INVERTED.match(text) and found not in ("again", "source", "next", "before", "more")
    return "whether" if is_polar else found
