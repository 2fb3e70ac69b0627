"""A story's reactions, acts and sentences, as lists for an author to pick from."""

import re
from typing import NamedTuple

from offbook.drama.examples import example
from offbook.drama.script import UNRULED_ACTS, Line, Reaction, is_example, walk
from offbook.errors import Place
from offbook.hearing.hearer import FORMAL_ACTS
from offbook.rules.book import STANDARD_FILE
from offbook.story.built import BuiltStory


class Entry(NamedTuple):
    name: str  # by which a file refers to it
    title: str
    reply: str = ""  # the first thing that is said in answer
    place: Place | None = None


def reactions_of(built: BuiltStory) -> list[Reaction]:
    """Return the author's own reactions and choices, in the order written."""
    nodes = (node for node in built.script.nodes() if node.file != STANDARD_FILE)
    return sorted((x for x in nodes if isinstance(x, Reaction)), key=lambda x: (x.file, x.line))


def entry_of(name: str, reaction: Reaction) -> Entry:
    line = next((node for node in walk(reaction) if isinstance(node, Line)), None)
    return Entry(name, reaction.heading, str(line.variants[0]) if line else "", reaction.place)


def plain_examples(reaction: Reaction) -> list[str]:
    """Return a reaction's text as a choice, and its examples, less those with slots."""
    names = [example(str(reaction.text))] if reaction.text else []
    return [name for name in (*names, *reaction.examples) if "{" not in name]


def act_as_written(act: str) -> str:
    """`DAGreet` and `Greet` are one act, and scripts write the second."""
    return re.sub(r"^DA(?=[A-Z][a-z])", "", act)


def homes_for_misses(built: BuiltStory) -> list[Entry]:
    """Return all that a missed line can be an example of: reactions, then acts, answered first."""
    taught = [act.name for act in built.taught.acts] if built.taught else []
    # These take a thing or a number, which an example cannot give.
    acts = {*built.rules.acts, *taught} - {*FORMAL_ACTS, *UNRULED_ACTS}
    homes: dict[str, Entry] = {}
    for reaction in reactions_of(built):
        heeded = (name for each in reaction.triggers for name in each.stimuli if name in acts)
        for name in (*plain_examples(reaction)[:1], *map(act_as_written, heeded)):
            homes.setdefault(name, entry_of(name, reaction)._replace(title=name))
    idle = sorted({*map(act_as_written, acts)} - {*homes, ""})
    answered = sorted(homes.values(), key=lambda entry: not is_example(entry.name))
    return [*answered, *(Entry(name, name) for name in idle)]
