"""Lore files to topics: who knows each section, its gates, and what its sentences yield."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from offbook.errors import OffbookError, Place, unknown
from offbook.facts.language import And
from offbook.facts.parse import Scope, parse_condition, parse_effect
from offbook.lore.build.directives import listed
from offbook.lore.build.names import Gazetteer
from offbook.lore.build.patterns import Pattern
from offbook.lore.build.preparing import Names
from offbook.lore.build.quests import BOUND
from offbook.lore.build.reading import Reading, Turn, read
from offbook.lore.build.source import Passage, Section, hides_heading, topic_id
from offbook.lore.build.statements import Statement
from offbook.lore.build.tree import Referent
from offbook.lore.model import Member, Rule, Topic

_TOPIC = re.compile(r"[^\W\d_][\w'-]*(?: [\w'-]+){0,4}")


class Known(NamedTuple):
    """One sentence of lore."""

    topic: Topic
    file: str
    line: int
    passage: Passage
    statement: Statement
    reading: Reading


def names_of(cast: Mapping[str, Member]) -> dict[str, Referent]:
    """Return the ways in which prose names the cast: `Father Osric`, `Osric`, `the miller`."""
    names: dict[str, Referent] = {}
    for role, member in cast.items():
        referent = Referent(member.name, member.gender or "person", role)
        plain = role.replace("_", " ")
        names |= dict.fromkeys([plain.title(), member.name], referent)
        if member.name.lower() in (plain, f"the {plain}"):
            titled = Referent(f"the {plain}", referent.kind, role)
            names |= dict.fromkeys([f"the {plain}", f"The {plain}"], titled)
    return names


def with_names(section: Section, gazetteer: Gazetteer, names: Names) -> list[Passage]:
    """Return a section's sentences, with their names and any heading that may be their subject."""
    title = "The " * section.heading[:1].islower() + section.heading  # "iron key"
    heading = Passage(title, names=gazetteer.marks(title))
    passages = [replace(each, names=gazetteer.marks(each.text)) for _, each in section.passages]
    is_topic = _TOPIC.fullmatch(heading.text) and heading.text not in names
    is_diary = any(re.search(r"\b(?:I|[Mm]y)\b", each.text) for each in passages)
    if not is_topic or is_diary:
        return passages
    statements = section.margin.statements
    return [
        each if hides_heading(section, statement) else replace(each, topic=heading)
        for each, statement in zip(passages, statements, strict=True)
    ]


def read_file(
    path: Path,
    file: str,
    parts: list[Section],
    gazetteer: Gazetteer,
    names: Names,
    patterns: list[Pattern],
    owner: str,
    scope: Scope,
) -> tuple[list[Topic], list[Known]]:
    """Return a file's topics and sentences. Its `owner`, if any, knows it and is its "I"."""
    cast = {referent.role: referent for referent in reversed(list(names.values()))}
    roles = sorted(cast)
    topics, turns = [], list[Turn]()
    places = []
    for section in parts:
        if not section.passages:
            continue
        knowers = _knowers(section, roles, owner, path.stem, file)
        topic = Topic(topic_id(path.stem, section.heading), knowers, _rule(section, scope))
        topics.append(topic)
        speaker = cast.get(owner or (knowers[0] if len(knowers) == 1 else ""))
        statements = section.margin.statements
        for number, passage in enumerate(with_names(section, gazetteer, names)):
            line = section.passages[number][0]
            for mark in passage.marks:
                if mark.label[0] == "@" and mark.label[1:].lower() not in cast:
                    raise unknown(
                        "role", mark.label[1:], cast, Place(file, line, source=passage.text)
                    )
            # No pronoun may reach across a lie, or its line would name what that covers.
            sides = {(x.lie, *x.behind) for x in statements[max(number - 1, 0) : number + 1]}
            turns.append((passage, speaker, number == 0 or len(sides) > 1))
            places.append((topic, file, line, passage, statements[number]))
    readings = read(path, turns, names, patterns)
    return topics, [Known(*place, reading) for place, reading in zip(places, readings, strict=True)]


def _knowers(
    section: Section, roles: list[str], owner: str, stem: str, file: str
) -> tuple[str, ...]:
    given = [(value, place) for name, value, place in section.directives if name == "knows"]
    if not given:
        if not owner and (meant := get_close_matches(stem.lower(), roles, 1, 0.8)):
            cause = f'no role is named "{stem}", so everyone would know this file'
            repair = f'Rename it {meant[0]}.md, or begin it with "@knows everyone".'
            raise OffbookError("unknown-role", cause, repair, Place(file, 1))
        return (owner,) if owner else tuple(roles)
    value, place = given[-1]
    names = listed(value.lower())
    for name in names:
        if name not in (*roles, "everyone", "nobody"):
            raise unknown("role", name, roles, place)
    return tuple(role for role in roles if role in names or "everyone" in names)


def _rule(section: Section, scope: Scope) -> Rule:
    def values(directive: str) -> list[tuple[str, Place]]:
        return [(value, place) for name, value, place in section.directives if name == directive]

    needs = tuple(token.lstrip("#") for value, _ in values("needs") for token in listed(value))
    when = And(
        tuple(parse_condition(value, place, BOUND, scope) for value, place in values("when"))
    )
    then = tuple(parse_effect(value, place, BOUND, scope) for value, place in values("then"))
    source = next((place for name, _, place in section.directives if name != "knows"), None)
    gates = (Place(at.file, at.line, source=f"@when {value}") for value, at in values("when"))
    return Rule(needs, when, (), then, source, tuple(gates))
