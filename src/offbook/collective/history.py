"""The part of a scene's past that plans are matched against. It does not grow with the scene."""

from msgspec import Struct

from offbook.events import Command, Event
from offbook.norms.lexicon import Assignment

UTTERANCES = 8
ACTS = 4

NO_ACTION = Command("", "")  # the context of whatever comes before the first act


class History(Struct):
    dialogue: list[Event] = []  # the end of the last dialogue, which acts may have closed
    context: Command = NO_ACTION  # the action that came before that dialogue
    since: int = 0  # how many acts have come since it
    acts: list[Command] = []
    effects: tuple[Assignment, ...] = ()  # of the last act
    by_role: dict[str, list[Command]] = {}  # each role's last two acts
    done: list[Command] = []  # each command that has come up, once

    @property
    def in_dialogue(self) -> bool:
        return bool(self.dialogue) and not self.since

    @property
    def last_act(self) -> Command:
        return self.acts[-1] if self.acts else NO_ACTION

    def add_utterance(self, event: Event) -> None:
        if self.since:
            self.dialogue, self.context, self.since = [], self.last_act, 0
        self.dialogue = [*self.dialogue, event][-UTTERANCES:]

    def add_act(self, command: Command, effects: tuple[Assignment, ...]) -> None:
        self.since += 1
        self.acts = [*self.acts, command][-ACTS:]
        self.effects = effects
        self.by_role[command.role] = [*self.by_role.get(command.role, ()), command][-2:]
        if command not in self.done:
            self.done.append(command)
