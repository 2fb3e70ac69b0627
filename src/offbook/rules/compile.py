"""From .rules files to a rule book."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from offbook.errors import Mistakes, unknown
from offbook.facts.language import Variable
from offbook.rules.book import (
    END,
    MENTION,
    QUESTION,
    STANDARD_FILE,
    START,
    Character,
    Rule,
    RuleBook,
    spanned,
)
from offbook.rules.compiler.declarations import Declarations
from offbook.rules.compiler.network import Needs, asserted, in_firing_order, share
from offbook.rules.compiler.parse_rule import RuleParser
from offbook.rules.compiler.parse_template import TemplateParser
from offbook.rules.compiler.reader import Form
from offbook.rules.compiler.sources import Sources
from offbook.rules.line import NUMBER, fact_symbol, listed_words
from offbook.words.numbers import NUMBER_WORDS


def compile_rules(
    paths: Iterable[Path],
    cast: Iterable[Character] = (),
    things: Iterable[tuple[str, str]] = (),
    root: Path | None = None,
    texts: Mapping[Path, str] | None = None,
) -> RuleBook:
    """Compile a story's rules, or raise `OffbookError` for the mistakes in them.

    The cast fills the list `@character`, and `things`, each a name and an id, fill `@thing`.
    Neither is ever respelled. Files are named relative to `root`: by default the folder that
    holds them all, or the one above if that is called `rules`. A file that is in `texts` is not
    read from disk.
    """
    paths = list(paths)
    sources = Sources(paths, root or _story_folder(paths), texts or {})
    declared = Declarations(sources, cast, things)
    rules = in_firing_order(_parse_rules(sources, declared))
    facts = dict.fromkeys(fact.name for rule in rules for fact in asserted(rule))
    acts = {name: 0 for name in facts if name.startswith("DA")} | declared.priorities
    used = {node.name for rule in rules for node in spanned(rule)}
    needs = Needs(
        declared.written_words, declared.lists, {QUESTION, MENTION, *facts} - {*declared.lasting}
    )
    mark = share(rules)
    return RuleBook(
        rules=tuple(
            replace(
                rule,
                needs=needs.of(rule),
                templates=tuple(map(mark, rule.templates)),
                tested={name: mark(template) for name, template in rule.tested.items()},
            )
            for rule in rules
        ),
        beats=tuple(sources.beats),
        acts=acts,
        parameters=declared.parameters,
        lasting=tuple(declared.lasting),
        spans=_spans(rules, [name for name in facts if fact_symbol(name) in used]),
        # Taught acts take their arguments from lists that no rule need mention.
        lists={
            name: entries
            for name, entries in declared.lists.items()
            if name in used or (entries and name.startswith("@"))
        },
        vocabulary=_vocabulary(declared, NUMBER in used),
        cast=declared.cast,
        warnings=tuple(declared.warnings),
    )


def _story_folder(paths: Sequence[Path]) -> Path:
    folder = Path(os.path.commonpath([path.resolve().parent for path in paths] or [Path()]))
    return folder.parent if folder.name == "rules" else folder


def _parse_rules(sources: Sources, declared: Declarations) -> list[Rule]:
    templates = TemplateParser(declared)
    rules: dict[str, Rule] = {}
    undefines: list[Form] = []
    parsed, mistakes = [], Mistakes()
    for found in sources.definitions("defrule"):
        with mistakes.noting():
            parser = RuleParser(found.form, declared, templates)
            beats = () if None in found.beats else tuple(sorted(filter(None, found.beats)))
            parsed.append((found, parser.parse(beats)))
            undefines += parser.undefines
    mistakes.check()
    for found, rule in parsed:
        earlier = rules.get(rule.name)
        if earlier and rule.file == STANDARD_FILE:
            continue
        if earlier and (earlier.file != STANDARD_FILE or earlier.beats != rule.beats):
            name = found.form.items[1]
            cause = f'"{rule.name}" is also the name of the rule at {earlier.place}'
            if earlier.beats != rule.beats:
                raise name.error("duplicate-rule", cause, "Rename one of them.")
            repair = "This one replaces it. Rename one to keep both."
            declared.warnings.append(name.warning("duplicate-rule", cause, repair))
        rules[rule.name] = rule
    for form in undefines:
        if form.text not in rules:
            raise unknown("rule", form.text, rules, form.place)
    return list(rules.values())


def _spans(rules: Sequence[Rule], names: Sequence[str]) -> dict[str, int]:
    """Return where each fact's span is among its arguments: -1 means the last two."""
    spans = dict.fromkeys(names, -1)
    span = Variable(START), Variable(END)
    for rule in rules:
        for fact in asserted(rule):
            for at in range(len(fact.args) - 2):
                if fact.name in spans and fact.args[at : at + 2] == span:
                    spans[fact.name] = at
    return spans


def _vocabulary(declared: Declarations, has_numbers: bool) -> tuple[str, ...]:
    words = [word for word, _ in declared.written_words.most_common()]
    words += NUMBER_WORDS if has_numbers else ()
    return tuple(dict.fromkeys([*words, *listed_words(declared.lists)]))
