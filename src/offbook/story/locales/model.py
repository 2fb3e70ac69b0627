"""A story's translations, as a built story holds them."""

from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, Struct

from offbook.errors import Diagnostic, unknown
from offbook.facts.arithmetic import number

LOCALES = "locales"  # the folder
SOURCE = "en"  # the language that stories are written in
WORD = "word:"  # in place of a line id: a name, or anything else that fills a slot
FRACTION = 2.5
LIST = "{most} and {last}"  # how a list of things ends


class Phrase(Struct, frozen=True, array_like=True, gc=False):
    """A translation that is fit to play. Both texts have `{slots}`, and double a plain brace."""

    line_id: str  # empty for narration
    source: str
    text: str
    form: str = ""  # the plural form that it is for, such as "few"
    count: str = ""  # the slot whose number decides that


class Plurals(Struct, frozen=True):
    """The plural form of each number below 200, and last of a fraction."""

    forms: Annotated[tuple[str, ...], Meta(min_length=201, max_length=201)]

    def form(self, count: str) -> str:
        value = abs(number(count))
        # Larger numbers go by their last two digits.
        return self.forms[-1 if isinstance(value, float) else min(value, 100 + value % 100)]

    @property
    def samples(self) -> dict[str, list[float]]:
        """The first few numbers of each form."""
        numbers = [*range(1, 200), 0, FRACTION]
        forms = dict.fromkeys(self.form(str(each)) for each in numbers)
        return {form: [x for x in numbers if self.form(str(x)) == form][:4] for form in forms}


ENGLISH = Plurals(("other", "one", *["other"] * 199))


class Locale(Struct, frozen=True):
    phrases: tuple[Phrase, ...]
    findings: tuple[Diagnostic, ...] = ()  # what was left out, and why
    plurals: Plurals | None = None  # if a phrase needs them


def locale_key(name: str) -> str:
    """Return one spelling for `pt_BR`, `pt-br` and the like."""
    return name.strip().replace("_", "-").casefold()


def widening(name: str) -> list[str]:
    """Return the keys that serve a locale, the nearest first: `fr-ca`, and then `fr`."""
    parts = locale_key(name).split("-")
    return ["-".join(parts[:length]) for length in range(len(parts), 0, -1)]


def nearest_locale(name: str, locales: Collection[str]) -> str:
    """Return the one of `locales` that serves a name, or "" if the story's own words do."""
    known = {"": "", SOURCE: ""} | {locale_key(each): each for each in locales}
    for key in widening(name):
        if key in known:
            return known[key]
    raise unknown("locale", name, {SOURCE, *locales})
