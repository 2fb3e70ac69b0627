"""Telling abuse, which a character never repeats unless the author approves the line."""

import regex

from offbook.words.tokens import tokenize

_OBSCENE = r"""
    \w*f+u+c+k\w* fck\w* fuk\w* stfu gtfo wtf (?:bull|horse|dip)?sh+i+t+(?:s|ty|head|hole|e)?
    \w*bitch\w* cunts? twats? wank\w* bastards? (?:dumb|jack)?ass(?:hole|hat|wipe)?s?
    dickheads? dicks cocksucker\w* pricks? puss(?:y|ies) whores? slut\w* skanks? douche\w* piss\w*
    arse(?:hole)?s? blowjobs? tits boobs penis vagina horny rap(?:e|ed|es|ist|ing)
"""
_SLURS = r"""
    nigg\w+ fag(?:got)?s? dykes? trann(?:y|ies) retard(?:s|ed)? spastics? kikes? spics? chinks?
    gooks? wetbacks? pakis? ragheads? towelheads? coons?
"""
_NAMES = r"idiot\w* morons? imbeciles? cretins? losers? scum(?:bag)?s? jerks? dimwits? halfwits?"
_SLIGHTS = (
    "stupid|dumb|ugly|fat|useless|worthless|pathetic|disgusting|trash|garbage|fool|pig|cow|dick"
)
_ATTACKS = [
    rf"(?:you|u|ur)(?: are| r| look)?(?: so| such| really| very| just| an?)* (?:{_SLIGHTS})s?",
    r"(?:you|u) (?:suck|stink)|(?:screw|damn|hate) (?:you|u)|shut up|go to hell|drop dead|go die",
    r"(?:kill|hang) (?:yo)?ur ?self|kys|(?:will|gonna|going to) (?:kill|murder|hurt) (?:you|u)",
    r"suck my|heil hitler|^(?:stupid|dumb)$",
]
_ABUSE = regex.compile(
    rf"\b(?:{'|'.join([*_OBSCENE.split(), *_SLURS.split(), *_NAMES.split(), *_ATTACKS])})\b"
)
# Signs that stand for letters inside a word: "sh1t", "b!tch", "f*ck".
_DISGUISE = regex.compile(r"(?<=\p{L})[1!0@$*]+(?=\p{L})|(?<=\p{L})\$+")
_LETTERS = str.maketrans("1!0@$*", "iioasu")


def is_abusive(text: str) -> bool:
    """Whether a line has English obscenity, a slur, a threat, or an insult to its hearer."""
    plain = _DISGUISE.sub(lambda found: found[0].translate(_LETTERS), text)
    return bool(_ABUSE.search(" ".join(tokenize(plain))))
