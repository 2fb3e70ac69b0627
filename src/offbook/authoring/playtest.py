"""A player who types at random, leaning toward the reactions that have had least use."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from offbook.drama import reactions
from offbook.drama.examples import filled
from offbook.drama.script import DID, SILENCE, Reaction, is_example, stimulus
from offbook.facts.language import Pattern, patterns
from offbook.facts.store import Arguments, FactStore
from offbook.rules.samples import Sampler
from offbook.rules.state import State
from offbook.story.scene import Scene
from offbook.story.story import Story
from offbook.story.turn import Turn

_SAMPLES = 12  # sentences made from each rule's templates
_EXAMPLES = 500  # of taught acts
_WANDERS = 0.1  # the share of turns in which the player goes to another scene
_NONSENSE = "the quiet zebra of notion"
_UNRULED = {
    "DAWant": '"I\'d like to buy a {thing}"',
    "DADecline": '"I don\'t want the {thing}"',
    "DAAskAbout": '"how much is the {thing}?"',
    "DAShow": '"look at this {thing}"',
    "DAGive": '"here, take this {thing} as a gift"',
    "DASell": '"I want to sell my {thing}"',
    "DAReturn": '"I want a refund on this {thing}"',
    "DAOfferAmount": '"I\'ll give you {number} for it"',
    "DANumber": '"{number}"',
    "DAIntroduce": '"my name is {words}"',
    "DASays": '"{words}"',
}


class RandomPlayer:
    """Chooses, waits, acts, sends the game's events, and types `lines` or the rules' examples."""

    def __init__(self, story: Story, seed: int = 0, lines: Sequence[str] = ()) -> None:
        self._story = story
        self._random = Random(seed)
        self._phrases = _phrasebook(story)
        said = sorted({text for texts in self._phrases.values() for text in texts})
        self._lines = lines or [*said, _NONSENSE]
        self._tried: Counter[str] = Counter()
        self.chosen: set[str] = set()

    def play(self, scene: Scene, turns: int) -> Iterator[Turn]:
        """Yield the opening, and then each turn until the scene ends or `turns` have passed."""
        turn = scene.opening
        yield turn
        # Some players keep to the point and some do not, so that both kinds of path are found.
        focus = self._random.choice((0.3, 0.7, 0.95))
        for _ in range(turns):
            scenes = self._story.scenes
            if scenes and (scene.ended or self._random.random() < _WANDERS):
                turn = scene.enter(self._random.choice(["", *scenes]))
            elif scene.ended:
                return
            else:
                turn = self._move(scene, turn, focus)
            yield turn

    def _move(self, scene: Scene, turn: Turn, focus: float) -> Turn:
        random = self._random
        here, everywhere = scene.reactions()
        # A choice at the end of a narrow path may not come up again.
        if new := {each.id for each in here} & {item.id for item in turn.menu} - self.chosen:
            self.chosen.add(id_ := min(new))
            return scene.choose(id_)
        pool = here if here and random.random() < focus else everywhere
        if pool and random.random() < (focus if here else 0.5):
            sample = random.choices(pool, k=2)
            return self._provoke(scene, turn, min(sample, key=lambda each: self._tried[each.id]))
        roll = random.random()
        if turn.menu and roll < 0.4:
            item = random.choice(turn.menu)
            return scene.choose(item.id, item.to or None)
        if roll < 0.55:
            return self._wait(scene)
        if roll < 0.7 and (moved := self._roam(scene)):
            return moved
        return scene.say(random.choice(self._lines), self._anyone(scene))

    def _provoke(self, scene: Scene, turn: Turn, reaction: Reaction) -> Turn:
        """Do what should set a reaction off."""
        random, script = self._random, self._story.built.script
        self._tried[reaction.id] += 1
        if any(item.id == reaction.id for item in turn.menu):
            return scene.choose(reaction.id)
        words = []
        for trigger in random.sample(reaction.triggers, k=bool(reaction.triggers)):
            for pattern in patterns(trigger.condition, negated=False):
                name = pattern.name.removeprefix(stimulus(""))
                if name == SILENCE:
                    return self._wait(scene)
                if name in script.events:
                    return scene.send(name, *_fixed(pattern), to=self._anyone(scene))
                if name == DID and (moved := self._roam(scene, *map(str, _fixed(pattern)[1:3]))):
                    return moved
                if phrases := self._phrases.get((pattern.name, _fixed(pattern))):
                    words.append(random.choice(phrases))
                elif line := self._made_up(name, _fixed(pattern)):
                    words.append(line)
        return scene.say(". ".join(words) or random.choice(self._lines), self._anyone(scene))

    def _made_up(self, name: str, args: Arguments) -> str:
        """Return a line for an example, or for an act that no rule gives."""
        random, story = self._random, self._story
        things = [x.name for x in story.built.script.things if args[:1] in ((), (x.id,))]
        things = things or [*map(str, args[:1])] or sorted(map(str, story.hearer.things))
        words = {
            "thing": random.choice(things or ["thing"]),
            "character": story.cast.name(random.choice(story.roles)),
            "number": str(args[0] if args else random.choice((1, 3, 10, 50, 1000))),
            "words": str(args[0] if args else "Robin"),
        }
        line = name if is_example(name) else _UNRULED.get(name)
        return filled(line, words) if line else ""

    def _roam(self, scene: Scene, verb: str = "", thing: str = "") -> Turn | None:
        """Go somewhere or act on the world, if the story has places or one."""
        if not verb and (view := scene.view) and view.ways and self._random.random() < 0.5:
            return scene.go(self._random.choice(view.ways).id)
        random, types = self._random, sorted(self._story.built.world.types)
        verbs = [each for each in scene.verbs if verb in ("", each)]
        things = [each for each in types if thing in ("", each.casefold())]
        if verbs and things:
            return scene.act(random.choice(verbs), random.choice(things))
        return None

    def _wait(self, scene: Scene) -> Turn:
        return scene.wait(scene.patience)

    def _anyone(self, scene: Scene) -> str | None:
        present = scene.present
        return self._random.choice(present) if present and self._random.random() < 0.3 else None


def _fixed(pattern: Pattern) -> Arguments:
    """Return a pattern's arguments up to its first variable."""
    fixed = []
    for arg in pattern.args:
        if not isinstance(arg, str | int | float):
            break
        fixed.append(arg)
    return tuple(fixed)


def _phrasebook(story: Story) -> dict[tuple[str, Arguments], list[str]]:
    """Return lines that give each act, under every pattern that the act would match."""
    understander, book = story.hearer.understander, story.built.rules
    sampler = Sampler(understander)
    lines = [
        (text, rule.beats[0] if rule.beats else None)
        for rule in book.rules
        for text in [e.text for e in rule.examples if e.fires] + sampler.sentences(rule, _SAMPLES)
    ]
    lines += [
        (" ".join((word, *rest)), None)
        for name in ("@thing", "@character")
        for word, entries in book.lists.get(name, {}).items()
        for rest, _ in entries
    ]
    if taught := story.built.taught:
        beats = {act.name: act.beats[0] if act.beats else None for act in taught.acts}
        own = [(each.text, beats[each.act]) for each in taught.samples if each.act]
        lines += own[:: 1 + len(own) // _EXAMPLES]
    phrases = defaultdict(list)
    for text, beat in lines:
        acts, heard = story.hearer.understand(text, State(beat)).acts, FactStore()
        reactions.publish(((act.act, act.args) for act in acts), heard)
        for name, known in heard.relations.items():
            for args in known:
                phrases[name, args].append(text)
    return phrases
