"""A story's lore as a program of nodes: a hub, each character's menu, and each answer."""

from collections.abc import Iterator

from offbook.drama.secrets import Secrets
from offbook.errors import OffbookError
from offbook.export.answers import Answers
from offbook.export.challenges import Challenges
from offbook.export.facts import Facts, text
from offbook.export.gates import Gates
from offbook.export.program import (
    Jump,
    Menu,
    Option,
    Program,
    Say,
    Set,
    Statement,
    all_of,
    any_of,
    first_of,
    identifier,
    not_,
    op,
    paragraphs,
    when,
)
from offbook.export.ranking import REMEMBER, Ranking
from offbook.facts.names import names_read, names_set
from offbook.facts.store import STORY
from offbook.lore.deixis import asked
from offbook.lore.model import Line, Lore
from offbook.lore.tellers import Tellers
from offbook.story.story import Story
from offbook.world.base import PLACE

_START, _SETTLE, _HUB, _LEAVE, _QUIT = "Start", "Settle", "Hub", "Leave", "Quit"


def program_of(story: Story) -> Program:
    if not story.built.lore:
        cause = "the story has no lore, and only lore's menus can be exported to ink and Yarn"
        raise OffbookError("no-lore", cause, "For its written lines, export to csv or po.")
    return _Dialogue(story, story.built.lore).program()


class _Dialogue:
    def __init__(self, story: Story, lore: Lore) -> None:
        self._story, self._lore, self._player = story, lore, story.default_role
        script = story.built.script
        self._reads = names_read((lore.topics, lore.tokens, lore.places, lore.events))
        self._reads |= names_read((lore.endings, lore.manners, lore.lies, script.voices))
        self._setup = [each.effect for each in script.setup if names_set(each) & self._reads]
        self._facts = Facts(lore, self._player, self._setup, script.voices)
        self._gates = Gates(lore, self._facts)
        self._ranking = Ranking(lore, self._gates)
        self._tellers = Tellers(lore, self._player, self._setup)
        self._answers = Answers(story, lore, self._gates, self._ranking, self._tellers)
        self._challenges = Challenges(
            story, lore, self._gates, self._answers, self._tellers, self._node
        )
        self._talking = self._facts.var("", "talking_to")
        self._names: dict[tuple[str, ...], str] = {}
        self._taken: set[str] = set()
        shown = [line for line in lore.lines if line.shown]
        secrets = Secrets(script.secrets, story.cast.called())
        self._hushed = {
            line.id: secret for line in shown for secret in secrets.named_in(lore.told_by(line))
        }
        self._lines: dict[str, dict[int, Line]] = {}
        tellers = [self._tellers.of(topic) for topic in range(len(lore.topics))]
        for role in lore.cast:
            known = (x for x in shown if role in tellers[lore.sentences[x.sentence].topic])
            if own := [x for x in known if self._answers.claims.may_ask(x, role)]:
                self._lines[role] = dict(enumerate(own, 1))

    def program(self) -> Program:
        nodes = {_START: self._start(), _SETTLE: self._settle(), _HUB: self._hub()}
        nodes |= {_LEAVE: [Set(self._talking, ""), Jump(_SETTLE)], _QUIT: [Jump("")]}
        nodes |= dict(self._quests())
        for role in self._lines:
            nodes |= dict(self._conversation(role))
        for role, lines in self._lines.items():
            pick, menu = self._node("Pick", role), self._node("Menu", role)
            talk = Set(self._talking, text(role))
            nodes[self._node("Talk", role)] = [talk, *self._ranking.scored(role, lines), Jump(pick)]
            nodes[pick] = [*self._ranking.picked(lines, pick, menu)]
        nodes |= self._ranking.memory(_SETTLE)
        left_out = [*self._left_out(), *self._facts.left_out]
        return Program(self._story.settings.title, left_out, self._facts.variables, nodes)

    def _start(self) -> list[Statement]:
        lore, gates = self._lore, self._gates
        arrival = lore.places[lore.start].text if lore.start else ""
        return [
            *gates.homes(),
            *self._facts.effects(lore.setup, "", None),
            *(gates.arrive(lore.start) if lore.start else ()),
            *self._facts.effects(self._setup, "", None),
            *_narration(lore.opening),
            *_narration(arrival),
            Jump(_SETTLE),
        ]

    def _settle(self) -> list[Statement]:
        """After anything has happened: end the story, go on talking, or look round."""
        lore, gates = self._lore, self._gates
        is_lost = not_(any_of(map(gates.is_at, lore.places)))
        may_stray = bool(lore.places) and self._facts.is_assigned(STORY, PLACE)
        endings = [(gates.can(e.rule), self._node("Ending", n)) for n, e in lore.endings.items()]
        talks = [
            (all_of([op("==", self._talking, text(r)), gates.is_present(r)]), self._node("Talk", r))
            for r in self._lines
        ]
        home = Set(self._facts.value(STORY, PLACE), text(lore.start))
        return [
            *self._challenges.settled(),
            *when(may_stray and is_lost, home),
            *first_of((test, [Jump(node)]) for test, node in [*endings, *talks, (True, _HUB)]),
        ]

    def _hub(self) -> list[Statement]:
        lore, gates = self._lore, self._gates
        options = [
            Option(f"Talk to {lore.cast[role]}", self._node("Talk", role), gates.is_present(role))
            for role in self._lines
        ]
        options += [
            Option(event.label, self._node("Event", name), gates.can_happen(name, event))
            for name, event in lore.events.items()
            if event.label
        ]
        for name, place in lore.places.items():
            is_way = all_of([not_(gates.is_at(name)), gates.can(place.rule)])
            options.append(Option(f"Go to {place.name}", self._node("Place", name), is_way))
        can_stay = bool(lore.endings) and any_of(option.when for option in options)
        options.append(Option("Leave", _QUIT, not_(can_stay)))
        return [Set(self._talking, ""), Menu([o for o in options if o.when is not False])]

    def _quests(self) -> Iterator[tuple[str, list[Statement]]]:
        lore, gates = self._lore, self._gates
        for name, place in lore.places.items():
            yield (
                self._node("Place", name),
                [*gates.arrive(name), *_narration(place.text), Jump(_LEAVE)],
            )
        for name, event in lore.events.items():
            happen = [Set(self._facts.flag("happened", name), True), *gates.fire(event.rule)]
            body = when(gates.can_happen(name, event), *happen, *_narration(event.text))
            yield self._node("Event", name), [*body, Jump(_SETTLE)]
        for name, ending in lore.endings.items():
            named = Set(self._facts.var("", "ending"), text(name))
            yield self._node("Ending", name), [named, *_narration(ending.text), Jump("")]

    def _conversation(self, role: str) -> Iterator[tuple[str, list[Statement]]]:
        lines = {n: line for n, line in self._lines[role].items() if line.id not in self._hushed}
        player = self._story.cast.name(self._player)
        questions = {
            number: Option(
                asked(line.question, role, self._player),
                self._node("Ask", role, line.id),
                speaker=player,
            )
            for number, line in lines.items()
        }
        options = [*self._challenges.opener(role), Option("Leave", _LEAVE)]
        yield self._node("Menu", role), [Menu(options, self._ranking.slots, questions)]
        yield from self._challenges.nodes(role, self._node("Menu", role))
        for number, line in lines.items():
            question = Say(player, questions[number].text, line.id)
            answer = self._answers.answer(role, line.sentence, line)
            yield questions[number].node, [question, *answer, Jump(REMEMBER)]

    def _left_out(self) -> Iterator[str]:
        built = self._story.built
        yield "Typed lines and questions. The player chooses from menus, one character at a time."
        if built.script.player:
            yield "Beats, reactions and barks."
        if names := sorted(self._reads & names_set((built.script.routines, built.rules.rules))):
            yield f"What beats and rules do to {', '.join(names)}. The game must set those."
        for secret in dict.fromkeys(self._hushed.values()):
            yield f'The questions that name the secret "{secret}": only a script unlocks it.'
        if built.learned.sessions:
            yield "All that was learned from logs."
        if built.world.types:
            yield "The world's objects and verbs."
        if built.locales:
            yield f"The translations: {', '.join(built.locales)}."

    def _node(self, *parts: str) -> str:
        if parts not in self._names:
            name = identifier(*parts)
            while name in self._taken:
                name += "_"
            self._taken.add(name)
            self._names[parts] = name
        return self._names[parts]


def _narration(words: str) -> list[Statement]:
    return [Say("", line) for line in paragraphs(words)]
