"""One wording for every speaker: `{mara|I keep|you keep|Mara keeps} goats`.

A slot names a role, then what to say if that role is the speaker, the hearer, or neither.
"""

import re

PLAYER = "you"  # in a slot, whoever plays

SLOT = re.compile(r"\{([^{}|]+)\|([^{}|]*)\|([^{}|]*)\|([^{}|]*)\}")
_FIRST_LETTER = re.compile(r"""^["'(]*\w""")


def slot(role: str, first: str, second: str, third: str) -> str:
    """Return the wording that picks among three persons, or plain text if they agree."""
    return third if first == second == third else f"{{{role}|{first}|{second}|{third}}}"


def asked(wording: str, character: str = "", player: str = "") -> str:
    """Return a wording as the player says it to a character."""
    return _render(wording, (PLAYER, player), (character,))


def answered(wording: str, character: str = "", player: str = "") -> str:
    """Return a wording as a character says it to the player."""
    return _render(wording, (character,), (PLAYER, player))


def _render(wording: str, speaker: tuple[str, ...], hearer: tuple[str, ...]) -> str:
    text = SLOT.sub(lambda at: at[2 if at[1] in speaker else 3 if at[1] in hearer else 4], wording)
    return _FIRST_LETTER.sub(lambda letter: letter[0].upper(), text)
