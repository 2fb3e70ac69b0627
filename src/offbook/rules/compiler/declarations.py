"""Everything that rules refer to by name: constants, the cast, word lists and discourse acts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from offbook.errors import Diagnostic, unknown
from offbook.facts.store import Atom
from offbook.rules.book import Character
from offbook.rules.compiler.expansion import expand
from offbook.rules.compiler.reader import Form
from offbook.rules.compiler.sources import Sources
from offbook.rules.compiler.spellings import spellings
from offbook.rules.line import NUMBER, WordList
from offbook.words.readings import slots

MAX_ENTRIES = 500_000  # phrases that a story's WordNet entries stand for, in all

_NUMERAL = re.compile(r"[-+]?\d{1,18}(\.\d{1,18})?")
_LIST = '(deflist drink ale "mulled wine" (Stout stout "black stuff") <wine:N>)'
_ACT = "(defact Order ?count ?item (priority 5))"
_CHARACTER = "(defcharacter Grace she Gracie)"


class Declarations:
    def __init__(
        self, sources: Sources, cast: Iterable[Character], things: Iterable[tuple[str, str]]
    ) -> None:
        self.warnings: list[Diagnostic] = []
        self.written_words: Counter[str] = Counter()
        self.constants: dict[str, Atom] = {}
        self.priorities: dict[str, int] = {}
        self.parameters: dict[str, list[str]] = {}
        self.lists: dict[str, WordList] = {"@character": {}, "@thing": {}}
        self._entered: set[tuple[str, tuple[str, ...]]] = set()
        self._written: list[tuple[str, str, Atom]] = []
        self._expanded = 0
        self.cast = (*cast, *map(_character, sources.forms("defcharacter")))
        self.lasting = [
            _name(item, "(deflasting greeted)")
            for form in sources.forms("deflasting")
            for item in form.items[1:]
        ]
        for form in sources.forms("defconstant"):
            self._constant(form)
        for form in sources.forms("defact"):
            self._act(form)
        for member in self.cast:
            for called in (member.name, *member.aliases):
                self._add("@character", called, self.constants.get(member.name, member.name))
        for name, thing in things:
            if name not in (member.name for member in self.cast):
                self._add("@thing", name, thing)
        for form in sources.forms("deflist"):
            self._list(form)
        # Last, so that no other spelling takes the place of an entry as it was written.
        for symbol, text, value in self._written:
            for phrase in spellings(text):
                self._enter(symbol, phrase, value)

    def atom(self, form: Form) -> Atom:
        """Return the value of a string, a number, a constant or any other name."""
        if form.kind == "group":
            raise form.error("bad-value", "a value cannot be in brackets", "Remove the brackets.")
        if form.kind == "string":
            return form.text
        if numeral := _NUMERAL.fullmatch(form.text):
            return float(form.text) if numeral[1] else int(form.text)
        return self.constants.get(form.text, form.text)

    def integer(self, setting: Form, example: str) -> int:
        """Return the value of `(keyword 5)`."""
        value = self.atom(setting.items[1]) if len(setting.items) == 2 else None
        if not isinstance(value, int):
            raise setting.misshapen(example)
        return value

    def word_list(self, name: str, form: Form) -> str:
        """Return the name under which the book holds `@list` or `<word:N>`."""
        if name not in self.lists and name != NUMBER:
            if name.startswith("@"):
                known = [known for known in (*self.lists, NUMBER) if known.startswith("@")]
                raise unknown("word list", name, known, form.place)
            self._add_expansion(name, name, form, None)
        return name

    def _constant(self, form: Form) -> None:
        name, rest = form.named(example := "(defconstant PRICE 3)")
        if len(rest) != 1:
            raise form.misshapen(example)
        value = self.atom(rest[0])
        if self.constants.setdefault(name.text, value) != value:
            cause = f'the constant "{name.text}" already has another value'
            raise name.error("duplicate-constant", cause, "Rename or remove one of them.")

    def _act(self, form: Form) -> None:
        name, rest = form.named(_ACT)
        self.priorities.setdefault(name.text, 0)
        parameters = []
        for item in rest:
            if item.head == "priority":
                self.priorities[name.text] = self.integer(item, _ACT)
            else:
                parameters.append(_name(item, _ACT))
        if parameters:
            self.parameters[name.text] = parameters

    def _list(self, form: Form) -> None:
        name, entries = form.named(_LIST)
        symbol = "@" + name.text.removeprefix("@")
        if symbol == NUMBER:
            raise name.error("reserved-name", f"{NUMBER} is built in", "Choose another name.")
        self.lists.setdefault(symbol, {})
        for entry in entries:
            if entry.kind != "group":
                self._entries(symbol, [entry], None)
            elif len(entry.items) > 1:
                self._entries(symbol, entry.items[1:], self.atom(entry.items[0]))
            else:
                raise entry.misshapen(_LIST)

    def _entries(self, symbol: str, forms: Sequence[Form], value: Atom | None) -> None:
        for form in forms:
            if form.kind == "name" and form.text.startswith("<"):
                self._add_expansion(symbol, form.text, form, value)
            elif form.kind == "group" or form.text.startswith("@") or not slots(form.text):
                raise form.misshapen(_LIST)
            else:
                self._add(symbol, form.text, self.atom(form) if value is None else value)

    def _add(self, symbol: str, text: str, value: Atom) -> None:
        if phrase := slots(text):
            self.written_words.update(phrase)
            self._enter(symbol, phrase, value)
            self._written += [] if symbol.startswith("@std-") else [(symbol, text, value)]

    def _add_expansion(self, symbol: str, entry: str, form: Form, value: Atom | None) -> None:
        self.lists.setdefault(symbol, {})
        for phrase, lemma in expand(entry, form.place):
            self._enter(symbol, phrase, lemma if value is None else value)
            self._expanded += 1
        if self._expanded > MAX_ENTRIES:
            cause = f"the story's WordNet entries stand for over {MAX_ENTRIES:,} phrases"
            raise form.error("too-large", cause, "Use narrower words, or choose their senses.")

    def _enter(self, symbol: str, phrase: tuple[str, ...], value: Atom) -> None:
        """Add a phrase, unless it already stands for something."""
        if (symbol, phrase) not in self._entered:
            self._entered.add((symbol, phrase))
            self.lists[symbol].setdefault(phrase[0], []).append((phrase[1:], value))


def _name(form: Form, example: str) -> str:
    if form.kind == "group":
        raise form.misshapen(example)
    return form.text


def _character(form: Form) -> Character:
    name, rest = form.named(_CHARACTER)
    pronoun, *aliases = [_name(item, _CHARACTER) for item in rest] or [""]
    try:
        fields = {"name": name.text, "pronoun": pronoun, "aliases": aliases}
        return msgspec.convert(fields, Character)
    except msgspec.ValidationError:
        raise unknown("pronoun", pronoun, ["he", "she", "they"], rest[0].place) from None
