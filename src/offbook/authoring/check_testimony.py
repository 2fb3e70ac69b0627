"""What a script does to lore, for the simulator, and the claims that it names in vain."""

from collections.abc import Iterable, Iterator

from offbook.character.lore_menu import FACTS
from offbook.drama.memory import FEELING
from offbook.drama.script import ASK_AGAIN, EXPOSE, PUT, Change, Node, Reaction, stimulus
from offbook.errors import Diagnostic, Place, suggest
from offbook.facts.language import (
    ALWAYS,
    And,
    Assign,
    Call,
    Condition,
    Lookup,
    Or,
    Pattern,
    Variable,
)
from offbook.facts.names import names_read, names_set, parts_of
from offbook.lore.simulator import Scripted, rules
from offbook.lore.testimony import BROKEN, CLAIM_FACTS, CLAIMED, CONFRONTED, EXPOSED, HEARD_FROM
from offbook.story.story import Story

# The arguments that are claims or evidence.
_CLAIMS = {
    **{CLAIMED: (1,), HEARD_FROM: (1,), CONFRONTED: (1,), EXPOSED: (0, 1), BROKEN: (0,)},
    **{stimulus(PUT): (0,), stimulus(EXPOSE): (0, 1), stimulus(ASK_AGAIN): (0,)},
}


def scripted(story: Story) -> list[Scripted]:
    """Return the script's effects that bear on lore, each with what it waits for of lore's."""
    script, lore = story.built.script, story.built.lore
    assert lore
    read = names_read(([*rules(lore)], lore.lies)) | {"has", "knows", BROKEN}
    found = [Scripted(x.effect, ALWAYS, x.place, True) for x in script.setup]
    found += _effects(script.routines, ())
    if any(by > 0 for by in script.feelings.values()):
        feelings = (Lookup(who, FEELING) for who in lore.cast)
        found += [Scripted(Assign(x, Call("+", (x, 1))), ALWAYS, None) for x in feelings]
    return [each for each in found if names_set(each.effect) & read]


def check_claims(story: Story) -> Iterator[Diagnostic]:
    lore = story.built.lore
    if not lore or not lore.has_testimony:
        return
    claims = {name for each in lore.sentences if (name := each.testimony.claim)}
    owners: list[tuple[object, Place | None]] = [(x, x.source) for x in rules(lore)]
    owners += [(lie, lie.place) for lie in lore.lies.values()]
    owners += [(x, x.place) for x in parts_of(story.built.script) if isinstance(x, Node)]
    found: dict[tuple[str, str], Place | None] = {}
    for owner, place in owners:  # the innermost node comes last, and has the line to show
        for fact in (x for x in parts_of(owner) if isinstance(x, Pattern)):
            kind, known = ("lie", lore.lies) if fact.name == BROKEN else ("claim", claims)
            for arg in (x for at, x in enumerate(fact.args) if at in _CLAIMS.get(fact.name, ())):
                if (
                    isinstance(arg, str)
                    and arg not in known
                    and (kind == "lie" or arg not in lore.evidence)
                ):
                    found[kind, arg] = place
    for (kind, name), place in found.items():
        choices = [*lore.lies] if kind == "lie" else [*claims, *lore.evidence]
        repair = f"{suggest(name, filter(str.isidentifier, choices))} Name a sentence with @claim."
        yield Diagnostic("unknown-claim", f'no {kind} named "{name}"', repair, place)


def _effects(nodes: Iterable[Node], above: tuple[Condition, ...]) -> Iterator[Scripted]:
    for node in nodes:
        tests = (*above, _of_lore(node.when))
        if isinstance(node, Reaction) and node.triggers and not node.text:
            tests += (Or(tuple(_of_lore(each.condition) for each in node.triggers)),)
        if isinstance(node, Change):
            yield Scripted(node.effect, And(tests), node.place)
        yield from _effects(node.children, tests)


def _of_lore(condition: Condition) -> Condition:
    """Return as much of a condition as lore decides. The rest is taken to be possible."""
    match condition:
        case And(parts) | Or(parts):
            return type(condition)(tuple(map(_of_lore, parts)))
        case Pattern(name, (claim, *rest)) if name == stimulus(EXPOSE):
            return Pattern(EXPOSED, (claim, *(rest or [Variable("?by")])))
        case Pattern(name, (what,)) if name == stimulus(PUT):
            return Or((Pattern("has", (what,)), Pattern(CLAIMED, (Variable("?teller"), what))))
        case Pattern(name, args) if name in (*FACTS, *CLAIM_FACTS) and name != "knows":
            return condition if all(isinstance(arg, str) for arg in args) else ALWAYS
    return ALWAYS
