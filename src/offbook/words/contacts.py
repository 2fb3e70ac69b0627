"""Ways to reach somebody: phone numbers, addresses, links and handles."""

import re
from collections.abc import Iterator

import regex

from offbook.words.function_words import FUNCTION_WORDS

Span = tuple[int, int]

_DOT = r"(?:\.|\s?[\[(]dot[\])]\s?|\sdot\s)"
# Endings that are also words, such as "it" and "to", count only before a path.
_ENDINGS = (
    "com|org|net|edu|gov|io|gg|tv|ly|uk|de|fr|nl|ru|ca|au|eu|ch|jp|br|cn|pl|se|es|nz|xyz|dev|biz"
    "|info|app|example"
)
_HOST = r"(?<![\w-])[\w-]{1,63}"
_MAIL = rf"""
    (?<![\w.+-])[\w.+-]{{1,64}}
    (?: [@＠]\p{{L}}[\w-]*(?:\.[\w-]+)*
      | (?:\s?[@＠]\s?|\s?[\[(]at[\])]\s?)[\w-]+(?:{_DOT}\p{{L}}{{2,}})+
      | \sat\s[\w-]+(?:{_DOT}[\w-]+)?{_DOT}(?:{_ENDINGS})\b
      | \sat\s(?:gmail|hotmail|yahoo|icloud|protonmail)\b )
"""
_LINK = rf"""
    \b[a-z]{{3,8}}://\S+ | \bwww\.\S+ | {_HOST}(?:\.[\w-]{{1,63}}){{0,4}}\.[a-z]{{2,12}}/[\w@~#?]\S*
    | {_HOST}(?:\.[\w-]{{1,63}}){{0,4}}{_DOT}(?:{_ENDINGS})\b(?!')
    | \b(?:\d{{1,3}}\.){{3}}\d{{1,3}}\b
"""
_SERVICES = (
    "discord|insta(?:gram)?|ig|snap(?:chat)?|twitter|tiktok|telegram|whatsapp|skype|steam|psn|xbox"
    "|twitch|facebook|reddit|github|venmo|paypal"
)
_ACCOUNTS = r"handle|user\s?name|gamer\s?tag|tag|id|name"
_HANDLE = rf"""
    (?<![\w@])[@＠]\p{{L}}[\w.]+ | \b\p{{L}}[\w.]{{1,31}}\#\d{{4}}\b | (?<![\w/])/?u/\w{{3,}}
    | (?<=\b(?:my\s(?:{_SERVICES})(?:\s(?:{_ACCOUNTS}))?|my\shandle|user\ ?name|gamer\ ?tag)
          (?:\sis|'s|:)\s)(?!(?:not|down|broken|the|an?)\b)[\w.]{{3,}}
    | (?<=\b(?:me|im|i'm|i\sam)\son\s(?:{_SERVICES})(?:\sas|\sat|[:,])\s)[\w.]{{3,}}
    | (?<=\b(?:{_SERVICES})\b[^.!?]{{0,20}})\b\p{{L}}+[\d_]\w*
    | \b\p{{L}}+[\d_]\w*(?=\son\s(?:{_SERVICES})\b)
    | \b(?:{_SERVICES})\s?(?:tv|com|gg)?/\w+
    | (?<=\bmy\s(?:\w+\s)?(?:password|passcode|pin)(?:\sis|'s|:)\s)(?!(?:not|wrong|the|an?)\b)\w+
"""
_NOT_STREET = "|".join(
    sorted({*FUNCTION_WORDS, "minute", "minutes", "min", "hour", "hours", "mile", "miles", "pm"})
)
_STREETS = (
    "street|st|avenue|ave|road|rd|lane|ln|boulevard|blvd|terrace|crescent|highway|hwy|parkway|mews"
)
_ALSO_WORDS = "drive|dr|court|ct|place|pl|square|sq|way|close|row|gardens|grove|circle|hill|alley"
_STREET_NAME = rf"(?:(?!(?:{_NOT_STREET})\b)[\w'’.-]{{1,30}}\s){{1,3}}"
_AT_HOME = r"\b(?:live|lives|living|address\sis|address:|house\sis)\s(?:(?:at|on|in)\s)?"
_TOWN = rf"(?:(?:,|\sin)\s(?!(?:{_NOT_STREET})\b)\p{{L}}+)?"
_ADDRESS = rf"""
    \b\d{{1,5}}[a-z]?,?\s{_STREET_NAME}(?:{_STREETS})\b{_TOWN}
    | \b(?:flat|apt\.?|apartment)\s\#?\d{{1,4}}[a-z]?,?\s{_STREET_NAME}(?:{_ALSO_WORDS}|house)\b
    | (?<=\b(?:at|to)\s)\d{{2,4}}[a-d]\s(?!(?:{_NOT_STREET})\b)\p{{L}}{{4,}}
    | \b\d{{1,5}}[a-z]?,?\s(?-i:(?:\p{{Lu}}[\w'’.-]*\s){{1,3}}(?=\p{{Lu}}))(?:{_ALSO_WORDS})\b
    | (?<=\b(?:at|to|is|on)\s)\d{{1,5}}[a-z]?,?\s{_STREET_NAME}(?:{_ALSO_WORDS})\b
    | (?<={_AT_HOME})(?:\d{{1,5}}[a-z]?,?\s\p{{L}}+|{_STREET_NAME}(?:{_STREETS}|drive)\b){_TOWN}
    | \b\d{{1,4}},?\s(?:rue|chemin|calle|rua)\s\p{{L}}+(?:\s\p{{L}}+){{0,2}}
    | \b(?:(?:calle|avenida|rua|(?-i:Via))(?:\s\p{{L}}+){{1,3}},?
         |\p{{L}}{{0,30}}(?:stra(?:ss|ß)e|str\.|straat|gasse|gatan|weg))\s\d{{1,4}}\b
    | \bp\.?\s?o\.?\sbox\s\d+
    | \b[a-z]{{1,2}}\d[a-z\d]?\s\d(?!am|pm|st|nd|rd|th|oz|lb|ft|hp|xp)[abd-hjlnp-uw-z]{{2}}\b
    | (?<=\b(?:zip|zip\scode|post\s?code)(?:\sis|:)?\s)\d{{4,6}}\b
"""
_DIGIT = "double|triple|zero|oh|one|two|three|four|five|six|seven|eight|nine"
_SPELLED = rf"\b(?:(?:{_DIGIT})[\s,-]+){{6,}}(?:{_DIGIT})\b"
# Each with a quick test, in lower case, of whether a line is worth the search.
_CONTACTS = [
    (re.compile(hint), regex.compile(pattern, regex.VERBOSE | regex.IGNORECASE))
    for hint, pattern in [
        (r"[@＠]|at[\])]|dot|\.\w|mail|yahoo|icloud", _MAIL),
        (r"://|dot|\.\w", _LINK),
        (rf"[@＠#]|u/|handle|user|gamer|pass|pin|{_SERVICES.replace('|ig|', '| ig |')}", _HANDLE),
        (
            r"\d[a-z]?,?\s\w+\W*\s\w|\d\w?\s\d|\d[a-d]\s|liv[ei]|address|house|box|zip|code"
            r"|stra[sa]|str\.|gasse|gatan|weg|calle|avenida|ru[ae] |via ",
            _ADDRESS,
        ),
        (rf"(?:{_DIGIT})[\s,-]+(?:{_DIGIT})", _SPELLED),
    ]
]
_DIGITS = regex.compile(r"(?<![\d$£€]|\d[.,:])\+?\(?\d(?:[\s().\p{Pd}/\p{Cf}]{0,3}\d){3,}(?![:\d])")
_NO_PHONE = regex.compile(
    r"""(?: \d{4}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](?:\d\d){1,2} ) (?:\s\d\d?)?  # a date
    | (?:1\d|20)\d\d\s?[-–/]\s?(?:1\d|20)\d\d | \d+0\s?[-–/]\s?\d+[05]0  # a range
    | \d{1,3}(?:[ .]?\d{3})*[ .]?000 | (?!\d{3}\.\d{4}$)\d+\.\d+  # an amount
    | 1\W+2\W+3\W+4\W.*  # counting""",
    regex.VERBOSE,
)
_RING = regex.compile(r"(?ri)\b(?:phone|mobile|cell|tel|(?:ring|call|text) me)\b\D{0,14}$")
_PHONE_DIGITS, _SHORT_PHONE_DIGITS = 7, 5


def contacts_in(text: str) -> Iterator[Span]:
    """Yield where each one is. They may overlap."""
    lower = text.casefold()
    for hint, pattern in _CONTACTS:
        if hint.search(lower):
            yield from (found.span() for found in pattern.finditer(text))
    for found in _DIGITS.finditer(text):
        is_asked = _RING.search(text, max(found.start() - 40, 0), found.start())
        digits = sum(map(str.isdigit, found[0]))
        if (is_asked and digits >= _SHORT_PHONE_DIGITS) or (
            digits >= _PHONE_DIGITS and not _NO_PHONE.fullmatch(found[0])
        ):
            yield found.span()
