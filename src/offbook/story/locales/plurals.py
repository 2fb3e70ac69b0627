"""A language's plural forms, from the Unicode CLDR. Play needs only the table that this makes."""

import re

from babel import Locale, UnknownLocaleError

from offbook.story.locales.model import ENGLISH, FRACTION, Plurals


def plurals_of(name: str) -> Plurals:
    """Return the forms of a locale such as `pt-BR`, or those of English if it is not known."""
    for each in (name.replace("-", "_"), re.split("[-_@]", name)[0]):
        try:
            rule = Locale.parse(each).plural_form
        except (UnknownLocaleError, ValueError):
            continue
        return Plurals((*map(rule, range(len(ENGLISH.forms) - 1)), rule(FRACTION)))
    return ENGLISH
