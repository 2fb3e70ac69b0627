"""Checking that the things which a script names are things that a line could name."""

from collections.abc import Iterator
from difflib import get_close_matches

from offbook.drama.check import warning
from offbook.drama.script import DEALINGS, Node, stimulus
from offbook.errors import Diagnostic, Place, suggest
from offbook.facts.language import Lookup, Pattern, Variable
from offbook.facts.names import parts_of
from offbook.rules.book import REFER_TO, STANDARD_FILE
from offbook.rules.compiler.network import asserted
from offbook.story.story import Story


def check_things(story: Story) -> Iterator[Diagnostic]:
    built = story.built
    script, rules = built.script, built.rules
    known = {*map(str, story.hearer.things), *story.cast.called(), *(x.name for x in rules.cast)}
    acts = {stimulus(act) for act in (*REFER_TO, *DEALINGS.values())}
    for rule in (each for each in rules.rules if each.file != STANDARD_FILE):
        for fact in (each for each in asserted(rule) if stimulus(each.name) in acts):
            known.update(str(each) for each in fact.args[:1] if isinstance(each, str))
            if any(isinstance(each, Variable) for each in fact.args[:1]):  # it could be any words
                acts.discard(stimulus(fact.name))
    acts -= {stimulus(act.name) for act in built.taught.acts} if built.taught else set()
    folded, declared = {each.casefold() for each in known}, [each.id for each in script.things]
    others = {*(node.id for node in script.nodes()), *story.cast.called(), *declared}
    found: dict[str, Place] = {}
    # The innermost node that mentions a name comes last, and has the line to show.
    for node in (each for each in parts_of(script) if isinstance(each, Node)):
        for part in parts_of(node):
            match part:
                case Pattern(act, (str(name), *_)) if act in acts and name.casefold() not in folded:
                    found[name] = node.place
                case Lookup(str(name)) if name not in others and _is_slip(name, declared):
                    found[name] = node.place
    for name, place in found.items():
        repair = f"{suggest(name, known)} A thing is declared as: thing {name}"
        yield warning("unknown-thing", f'no thing named "{name}"', repair, place)


def _is_slip(name: str, things: list[str]) -> bool:
    return bool(get_close_matches(name.lower(), things, cutoff=0.8))
