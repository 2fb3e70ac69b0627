"""Checking a script: by reading it, and by playing it at random."""

from collections import Counter
from collections.abc import Iterator

from offbook.authoring.check_testimony import scripted
from offbook.authoring.playtest import RandomPlayer
from offbook.character.lore_menu import FACTS
from offbook.character.round import Round
from offbook.drama import reactions
from offbook.drama.check import check_script, unanswered, warning
from offbook.drama.prompter import Prompter
from offbook.drama.script import SILENCE, Node, Order, Pause, Reaction, Trigger, walk
from offbook.errors import Diagnostic, suggest
from offbook.facts.evaluate import holds
from offbook.facts.language import And
from offbook.facts.names import names_set
from offbook.facts.store import STORY
from offbook.lore.simulator import simulate
from offbook.lore.testimony import CLAIM_FACTS
from offbook.rules.book import STANCE_ACTS, STANDARD_FILE
from offbook.story.scene import Scene
from offbook.story.story import Story
from offbook.world.base import ENDED
from offbook.world.declared import DeclaredWorld

PLAYS = 200
_TURNS = 300  # in a play, at most, unless the script is long
_TRIES = 3  # turns allowed for each of its pauses
_FEWEST = 5  # plays
_FORESEEN = 2  # answers of the player's, within which an ending is looked for
_STUCK = 80  # turns in which the script comes to nowhere new


def check_drama(story: Story, plays: int = PLAYS) -> list[Diagnostic]:
    built = story.built
    script, rules = built.script, built.rules
    if not script.player:  # it is only the standard deflection
        return []
    things = built.world.things.values() if isinstance(built.world, DeclaredWorld) else ()
    elsewhere = {
        *names_set((rules.rules, built.lore and (built.lore.setup, built.lore.topics))),
        *names_set((built.world, built.lore and (built.lore.tokens, built.lore.events))),
        *(variable for state in things for variable in state),
        *(FACTS if built.lore else ()),
        *(CLAIM_FACTS if built.lore and built.lore.has_testimony else ()),
    }
    library = names_set([rule for rule in rules.rules if rule.file == STANDARD_FILE])
    # Recorded play answers the standard acts that a script leaves alone. A line with a stance has
    # other acts too.
    # A script of examples and things has its own way to say what matters.
    is_worded = script.things or any(isinstance(x, Reaction) and x.examples for x in script.nodes())
    excused = library if built.learned.sessions or is_worded else {*STANCE_ACTS}
    return [
        *check_script(script, elsewhere),
        *unanswered(script, rules, library, excused),
        *_stray_rules(story),
        *(_Rehearsals(story, plays).findings() if plays else ()),
    ]


def _stray_rules(story: Story) -> Iterator[Diagnostic]:
    beats = [beat.id for beat in story.built.script.beats]
    for name in story.built.rules.beats if beats else ():
        if name not in beats:
            place = next((r.place for r in story.built.rules.rules if name in r.beats), None)
            cause = f'these rules are for the beat "{name}", which the script does not have'
            yield warning("unknown-beat", cause, suggest(name, beats), place)


class _Rehearsals:
    def __init__(self, story: Story, plays: int) -> None:
        self._story = story
        self._script = script = story.built.script
        self._reached: set[str] = set()
        self._said: set[str] = set()
        self._vetoed: dict[str, tuple[Node, str]] = {}
        self._stuck: Counter[str | None] = Counter()
        self._restless: set[str | None] = set()
        self._played = 0
        self._seeds: dict[str | None, int] = {}
        self._ends = any(isinstance(n, Order) and n.verb == "end" for n in script.nodes())
        # A script with no ending of its own is a part of something else, and is soon explored.
        plays = plays if self._ends else plays // 5
        # A long script needs long plays to be got through, and has fewer of them.
        self._turns = max(_TURNS, _TRIES * sum(isinstance(n, Pause) for n in script.nodes()))
        self._plays = max(plays * _TURNS // self._turns, min(plays, _FEWEST))
        player = RandomPlayer(story)
        self._forks: dict[str, tuple[str, int]] = {}  # a save and a seed, by a choice on offer
        for seed in range(self._plays):
            self._play(player, story.start(seed=seed), seed)
        # Random play seldom gets through an interrogation, so some plays start where one ends.
        if story.lore and story.lore.has_testimony:
            self._stuck.clear()
            self._seeds.clear()
            solved = simulate(story.lore, story.default_role, scripted(story))[0].facts
            for seed in range(_FEWEST):
                scene = story.start(seed=seed)
                for name in (*FACTS, *CLAIM_FACTS):
                    for args in solved.relations.get(name, ()):
                        scene.facts.add(name, *args)
                scene.opening = scene.still()
                self._play(player, scene, seed)
        # A menu that only one play reached has had only one of its choices taken.
        while self._forks:
            choice, (save, seed) = self._forks.popitem()
            if choice not in player.chosen:
                self._play(player, story.resume(save), seed)
                player.chosen.add(choice)

    def findings(self) -> Iterator[Diagnostic]:
        beats = {beat.id: beat for beat in self._script.beats}
        for beat in beats.values():
            if beat.id not in self._reached:
                cause = f'none of {self._plays} random plays reached the beat "{beat.id}"'
                repair = "Check its condition, and what leads to it."
                yield warning("never-reached", cause, repair, beat.place)
        for node, reason in self._vetoed.values():
            if node.id not in self._said:
                cause = f"this was vetoed each time that it came up: {reason}"
                yield warning("never-said", cause, "Move it, or change what stops it.", node.place)
        for name in sorted(self._restless, key=str):
            cause = "the script goes round here without giving the player a turn"
            place = beats[name].place if name else None
            yield warning("never-pauses", cause, "Add a pause: ...", place)
        # A game leaves a scene when it likes.
        has_plot = any(not beat.parameters for beat in beats.values())
        if has_plot and not (self._ends or self._story.scenes or self._ends_otherwise()):
            yield warning("cannot-end", "the story has no ending", "Add one: -> end", None)
        for name, count in self._stuck.items() if self._ends else ():
            where = f'in the beat "{name}"' if name else "with no beat left that could start"
            cause = f"{count} of {self._played} random plays were stuck {where}"
            repair = f"Give it a way on, or an `-> end`. One had the seed {self._seeds[name]}."
            yield warning("cannot-end", cause, repair, beats[name].place if name else None)

    def _play(self, player: RandomPlayer, scene: Scene, seed: int) -> None:
        said, idle = set(), 0
        self._played += 1
        for turn in player.play(scene, self._turns):
            idle += 1
            written = (item.id for item in turn.menu if item.bin == "written")
            if new := [x for x in written if x not in player.chosen and x not in self._forks]:
                self._forks |= dict.fromkeys(new, (scene.save(), seed))
            for decision in turn.why:
                for veto in decision.vetoes:
                    if cue := veto.proposal.cue:
                        self._vetoed.setdefault(cue.node.id, (cue.node, veto.reason))
                cue = decision.chosen.cue if decision.chosen else None
                if cue and cue.node.id not in said:
                    said.add(cue.node.id)
                    idle = 0 if decision.goal == "play_script" else idle
            if scene.is_mid_speech:
                self._restless.add(scene.beat)
                break
            if idle >= _STUCK and not scene.ended:
                if not self._story.scenes and not _could_end(
                    Round(scene.stage).director.fork(), _FORESEEN
                ):
                    self._stuck[scene.beat] += 1
                    self._seeds.setdefault(scene.beat, seed)
                break
        self._said |= said
        self._reached |= {
            each.name for each in scene.memory.conversations if each.state != "raised"
        }

    def _ends_otherwise(self) -> bool:
        built = self._story.built
        by_quest = built.lore and built.lore.endings
        return bool(
            by_quest or built.learned.sessions or ENDED in names_set((built.world, built.script))
        )


def _could_end(prompter: Prompter, answers: int) -> bool:
    """Whether a reaction that is listening ends the story, though random play did not hit on it."""
    for scope, reaction in reactions.in_scope(prompter, prompter.book.stimuli - {SILENCE}):
        bindings = prompter.bindings(next(reversed(prompter.progress.stack), None))
        is_open = prompter.allows(reaction, bindings) and (
            reaction.text or any(_is_ready(x, prompter) for x in reaction.triggers)
        )
        if is_open and any(isinstance(node, Order) for node in walk(reaction)):
            reactions.take(
                trial := prompter.fork(), reactions.Offer(reaction, scope, bindings, True)
            )
            while trial.next_cue():
                pass
            if trial.facts.get(STORY, ENDED) or (answers > 1 and _could_end(trial, answers - 1)):
                return True
    return False


def _is_ready(trigger: Trigger, prompter: Prompter) -> bool:
    """Whether all holds that a trigger asks for, besides what the player must say."""
    terms = trigger.condition.conditions if isinstance(trigger.condition, And) else ()
    rest = And(terms[len(terms) - trigger.tests :])
    return holds(rest, prompter.facts, prompter.bindings())
