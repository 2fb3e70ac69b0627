"""Finding lines that come near a secret, and so would be shown while it is locked."""

from collections.abc import Iterable, Iterator

from offbook.drama.check import warning
from offbook.drama.memory import KNOWS
from offbook.drama.script import Line, Node, Order, Reaction, Script
from offbook.errors import Diagnostic, Place
from offbook.facts.language import ALWAYS, And, Condition, Pattern
from offbook.lore.check import implied, narration
from offbook.lore.giveaways import token_giveaways
from offbook.lore.model import Lore
from offbook.story.story import Story
from offbook.words.giveaways import Giveaways
from offbook.words.nearness import Nearness

Shown = tuple[str, Place | None, set[str]]  # a text, and the secrets and tokens known by then


def check_secrets(story: Story) -> Iterator[Diagnostic]:
    script, lore = story.built.script, story.built.lore
    people = story.cast.called()
    secrets = Giveaways({each.id: each.phrases for each in script.secrets}, people=people)
    kinds = [("secret", secrets, {*secrets.phrases}, "add the words to the secret")]
    if lore:
        kinds.append(
            ("token", token_giveaways(lore), lore.lockable, "mark the words with the token")
        )
    for kind, giveaways, locks, remedy in kinds:
        if locks.isdisjoint(giveaways.phrases):
            continue
        nearness = Nearness(giveaways)
        shown = [*_written((*script.beats, *script.reactions), script, set())]
        for text, place, known in (*shown, *(_of_lore(lore, script) if lore else ())):
            known = implied(lore, known & lore.tokens.keys()) if kind == "token" and lore else known
            for name, words in nearness.near(text).items():
                if name in locks - known:
                    cause = (
                        f'"{words}" comes near the {kind} "{name}", and is shown while it is locked'
                    )
                    repair = f"If it gives that away, reword it or {remedy}."
                    yield warning("near-secret", cause, repair, place)
    for text, rule in narration(lore) if lore else ():
        for name in sorted({*secrets.named_in(text)} - (_required(rule.when) if rule else set())):
            cause = f'this gives away the secret "{name}", to a player who may not know it'
            repair = f'Reword it, or give it: when = "knows(player, {name})"'
            yield warning("spoiler", cause, repair, rule.source if rule else Place("quests.toml"))


def _written(nodes: Iterable[Node], script: Script, known: set[str]) -> Iterator[Shown]:
    for node in nodes:
        if isinstance(node, Order) and node.verb == "reveal" and node.when == ALWAYS:
            known = known | {node.name}
        opened = {each.id for each in script.secrets if each.until == node.when}
        own = known | opened | _required(node.when)
        if isinstance(node, Line):
            yield from ((_words(each.parts), node.place, own) for each in node.variants)
        elif isinstance(node, Reaction) and node.text:
            yield _words(node.text.parts), node.place, own
        yield from _written(node.children, script, own)


def _of_lore(lore: Lore, script: Script) -> Iterator[Shown]:
    voices = {voice.id: voice for voice in script.voices}
    gifts = {line.sentence: line.gives for line in lore.lines if line.gives}
    for number, sentence in enumerate(lore.sentences):
        rule = lore.topics[sentence.topic].rule
        known = {*rule.needs, *_required(rule.when)}
        yield sentence.text, sentence.place, known
        if voice := voices.pop(sentence.testimony.voice, None):
            yield from _written([voice], script, known | {*gifts.get(number, ())})
    for text, gate in narration(lore):
        known = {*gate.needs, *gate.gives, *_required(gate.when)} if gate else set()
        yield text, gate.source if gate else Place("quests.toml"), known


def _required(condition: Condition) -> set[str]:
    """Return the secrets and tokens that a condition waits for."""
    match condition:
        case And(inner):
            return {name for each in inner for name in _required(each)}
        case Pattern(name, (*_, str(what))) if name in (KNOWS, "has"):
            return {what}
    return set()


def _words(parts: Iterable[object]) -> str:
    return " ".join(part for part in parts if isinstance(part, str))
