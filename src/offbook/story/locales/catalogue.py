"""Every text that a story can show a player."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from offbook.character.errands import CANNOT_DO, CANNOT_ID
from offbook.drama.cast import Cast
from offbook.drama.script import SPEAKER, Line, Node, Order, Reaction, Script, Value, Variant
from offbook.errors import Place
from offbook.events import WORLD
from offbook.facts.language import Assign, Either, Gather
from offbook.facts.names import names_read, parts_of
from offbook.lore.tellers import Tellers
from offbook.moves.names import own_name
from offbook.moves.slots import THING, escape, slots_of
from offbook.story.built import BuiltStory
from offbook.story.locales.entry import NAME, SECRET, VALUE, Entry, digest
from offbook.story.locales.lore_entries import LoreEntries, narration
from offbook.story.locales.model import ENGLISH, LIST, Plurals
from offbook.story.locales.testimony_entries import TestimonyEntries
from offbook.story.locales.written import cases, names
from offbook.story.settings import Member
from offbook.story.story import Story
from offbook.world.base import ABSENT, CANNOT, UNMET, UNRECORDED
from offbook.world.declared import DeclaredWorld

_DECLARED = {"absent": ABSENT, "cannot": CANNOT}
_LEARNED = {"absent": ABSENT, "unrecorded": UNRECORDED, "state": UNMET}


def catalogue(story: Story, plurals: Plurals = ENGLISH) -> list[Entry]:
    """Return the story's texts, as its default player meets them. No two have one id."""
    built, player = story.built, story.default_role
    return _distinct(
        [
            *_written(built.script, story.cast, player, plurals),
            *_lore(built, player, plurals),
            *_learned(built),
            *_world(built),
            narration("story:title", built.settings.title, "The story's title"),
            narration("story:description", built.settings.description, "What the story is"),
            *(
                Entry(id=f"name:{who}", kind=NAME, text=escape(part.name), context="A character")
                for who, part in story.cast.parts.items()
            ),
            *(entry for thing in built.script.things for entry in names(thing, plurals)),
            *_values(built, story.cast, player),
            *_secrets(built),
        ]
    )


def secret_phrases(built: BuiltStory) -> dict[str, tuple[str, ...]]:
    """Return the words that give away each secret and token, by the id of its entry."""
    tokens = built.lore.token_words if built.lore else {}
    cast = built.cast("")
    unnamed = {name: tuple(w for w in words if not cast.find(w)) for name, words in tokens.items()}
    return {f"secret:{secret.id}": secret.phrases for secret in built.script.secrets} | {
        f"token:{name}": words for name, words in unnamed.items() if words
    }


def _distinct(entries: Iterable[Entry]) -> list[Entry]:
    """Join those that differ only in who says them. Each line's id is the id of one of its rows."""
    joined: dict[tuple[str, bool, str, str], Entry] = {}
    for entry in entries:
        key = entry.line_id or entry.id, entry.kind == "question", entry.text, entry.form
        if twin := joined.get(key):
            joined[key] = replace(twin, speakers=(*dict.fromkeys(twin.speakers + entry.speakers),))
        elif entry.text.strip():
            joined[key] = entry
    ids = {entry.id for entry in joined.values()}
    found: dict[str, Entry] = {}
    firsts: dict[tuple[Place | None, tuple[str, ...], str], str] = {}
    for entry in joined.values():
        id_ = entry.id
        if (
            entry.line_id
            and entry.line_id not in ids
            and entry.kind != "question"
            and not entry.form
        ):
            ids.add(id_ := entry.line_id)
        while id_ in found:
            id_ += f".{digest(entry.text, 2)}"
        # Every question on one sentence of lore has that sentence as its full answer.
        same = entry.place, entry.speakers, entry.text
        first = firsts.setdefault(same, id_) if entry.kind == "answer" else id_
        found[id_] = replace(entry, id=id_, same_as="" if first == id_ else first)
    return list(found.values())


def _written(script: Script, cast: Cast, player: str, plurals: Plurals) -> Iterator[Entry]:
    anyone = [who for who in cast.parts if who != player]
    speakers = {SPEAKER: anyone, "": [WORLD], **cast.shared}

    def entries(node: Node, where: str, before: str) -> Iterator[Entry]:
        said: list[tuple[Variant, str, Iterable[str]]] = []
        if isinstance(node, Line):
            kind, who = "line" if node.speaker else "direction", node.speaker
            said = [(each, kind, speakers.get(who, [who])) for each in node.variants]
        elif isinstance(node, Reaction) and node.text:
            said = [(node.text, "choice", [player])]
        for variant, kind, roles in said:
            tags = " ".join(f"#{tag}" for tag in variant.tags)
            line = Entry(
                id=variant.id,
                line_id=variant.id,
                kind=kind,
                speakers=tuple(roles),
                text="",
                context="; ".join(filter(None, (where, before, tags))),
                place=node.place,
            )
            yield from cases(line, variant.parts, plurals)
        if isinstance(node, Reaction):
            where, before = f"{where}; {node.heading}", ""
        for child in node.children:
            yield from entries(child, where, before)
            if isinstance(child, Line):
                before = (
                    f'after {cast.name(child.speaker) or "the direction"} "{child.variants[0]}"'
                )

    for beat in script.beats:
        for routine in (beat, *beat.reactions):
            yield from entries(routine, f"In the beat {beat.id}", "")
    for reaction in script.reactions:
        yield from entries(reaction, "At any time", "")


def _lore(built: BuiltStory, player: str, plurals: Plurals) -> Iterable[Entry]:
    if not built.lore or not built.lore_index:
        return ()
    tellers = Tellers(built.lore, player, built.effects)
    testimony = TestimonyEntries(built.lore, built.lore_index, built.script, tellers, player)
    return [
        *LoreEntries(built.lore, built.lore_index, tellers, player),
        *testimony.entries(plurals),
    ]


def _learned(built: BuiltStory) -> Iterator[Entry]:
    """A built story holds no line that privacy or review withholds."""
    repertory, traces = built.repertory, built.memory.traces
    if repertory and built.settings.method == "thread":
        lines = [(t.id, t.role, t.text, f', of the kind "{t.kind}"') for t in repertory.templates]
    else:
        spoken = dict.fromkeys(zip(traces.line.tolist(), traces.role.tolist(), strict=True))
        lines = [
            (traces.line_ids[line], traces.roles[role], escape(traces.lines[line]), "")
            for line, role in spoken
            if line >= 0
        ]
    shared = built.cast("").shared
    if repertory and repertory.customs.routines:
        sayers: dict[str, list[str]] = defaultdict(list)
        for role in traces.roles:
            for text in built.settings.cast.get(role, Member()).cannot or [CANNOT_DO]:
                sayers[text] += shared.get(role, [role]) if role != WORLD else []
        for text, who in sayers.items():
            id_ = CANNOT_ID if text == CANNOT_DO else f"{CANNOT_ID}.{digest(text)}"
            context = "A learned character gives up an errand"
            yield Entry(
                id=id_,
                line_id=CANNOT_ID,
                kind="learned",
                text=text,
                speakers=(*who,),
                context=context,
            )
    for id_, role, text, kind in lines:
        speakers, context = tuple(shared.get(role, [role])), f"Learned from recorded play{kind}"
        yield Entry(
            id=id_, line_id=id_, kind="learned", speakers=speakers, text=text, context=context
        )


def _world(built: BuiltStory) -> Iterator[Entry]:
    world = built.world
    is_declared = isinstance(world, DeclaredWorld)
    stock = _DECLARED if is_declared else _LEARNED if world.types else {}
    for name, text in stock.items():
        yield Entry(id=f"refusal:{name}", kind="narration", text=text, context="An act is refused")
    if isinstance(world, DeclaredWorld):
        for name, text in world.places.items():
            yield narration(f"world:{name}", text, f"On arriving at the place {name}")
        for verb, own in world.cases.items():
            for text in (text for case in own for text in (case.note, case.refuse)):
                yield narration(f"world:{verb}.{digest(text)}", text, f"On the verb {verb}")


def _values(built: BuiltStory, cast: Cast, player: str) -> Iterator[Entry]:
    """Yield the words that the story can put in slots. Numbers need no translation."""
    slots = [part for part in parts_of(built.script) if isinstance(part, Value)]
    read, lore = names_read(slots), built.lore
    rules = lore and (lore.setup, lore.topics, lore.tokens, lore.places, lore.events)
    values = {
        part.value: part.place.variable
        for part in parts_of((built.effects, rules))
        if isinstance(part, Assign) and isinstance(part.value, str) and part.place.variable in read
    }
    if (repertory := built.repertory) and built.norms:
        read |= {slot for each in repertory.templates for slot in slots_of(each.text)}
        for value in built.norms.moves.language.binding.values:
            if slot := next((name for name in value.variables if name in read), None):
                values[value.text] = slot
        for things in (each.things for each in repertory.templates):
            values |= dict.fromkeys([*map(own_name, things), *things.values()], THING)
    if isinstance(world := built.world, DeclaredWorld):
        for state in (*world.defaults.values(), *world.things.values()):
            values |= {value: name for name, value in state.items() if name in read}
        values |= dict.fromkeys(world.types, THING) | dict.fromkeys(world.cases, "verb")
        values[player] = "role"
    for order in (node for node in built.script.nodes() if isinstance(node, Order)):
        values |= {arg: "a parameter" for arg in order.args if isinstance(arg, str)}
    for either in (
        part for part in parts_of([x for x in slots if not x.options]) if isinstance(part, Either)
    ):
        values |= {x: "a value" for x in (either.then, either.otherwise) if isinstance(x, str)}
    if any(isinstance(each.term, Gather) and each.term.is_listed for each in slots):
        yield Entry(id="value:list", kind=VALUE, text=LIST, context="The end of a list of things")
    declared = {thing.id for thing in built.script.things}
    for text, slot in values.items():
        if (
            text not in declared
            and any(map(str.isalpha, text))
            and (text not in cast.parts or slot == "role")
        ):
            context = f"Fills the slot {{{slot}}}"
            yield Entry(
                id=f"value:{digest(text, 5)}", kind=VALUE, text=escape(text), context=context
            )


def _secrets(built: BuiltStory) -> Iterator[Entry]:
    context = "Never shown. List the words that would give this away, with commas between them"
    for id_, phrases in secret_phrases(built).items():
        yield Entry(id=id_, kind=SECRET, text=escape(", ".join(phrases)), context=context)
