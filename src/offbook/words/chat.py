"""How chat spells common words."""

from collections.abc import Iterable

_SPELLINGS = {
    "you": "u ya ye thee thou",
    "your": "ur yer thy",
    "are": "r",
    "and": "n",
    "with": "w",
    "why": "y",
    "how": "hw",
    "what": "wat wut wot",
    "what is": "wats",
    "them": "em",
    "that": "dat",
    "about": "abt",
    "should": "shud",
    "would": "wud",
    "people": "ppl",
    "please": "pls plz",
    "sorry": "sry soz",
    "thanks": "thx thnx thanx ty tysm",
    "see you": "cya",
    "night": "nite",
    "good night": "gnight gnite",
    "because": "cuz coz bc",
    "though": "tho",
    "no": "nope nah",
    "give me": "gimme",
    "let me": "lemme",
    "let us": "lets",
    "want to": "wanna",
    "i want to buy": "wtb",
    "i want to sell": "wts",
    "going to": "gonna",
    "have to": "gotta",
    "do not know": "dunno",
    "i do not know": "idk",
    **{f"{wh} did": f"{wh}d {wh}'d" for wh in ("why", "how", "what", "where", "who")},
}
CHAT = {short: full for full, shorts in _SPELLINGS.items() for short in shorts.split()}


def in_full(words: Iterable[str]) -> list[str]:
    """Return words as an author would spell them: `who r u` gives `who are you`."""
    return [each for word in words for each in CHAT.get(word, word).split(" ")]
