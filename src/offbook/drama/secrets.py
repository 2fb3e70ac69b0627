"""Secrets: words that stay unsaid, whoever wrote or recorded the line that holds them."""

from collections.abc import Iterable

from offbook.drama.memory import StoryMemory
from offbook.drama.script import PLAYER, SPEAKER, Secret
from offbook.facts.evaluate import holds
from offbook.facts.store import FactStore
from offbook.words.giveaways import Giveaways


class Secrets:
    def __init__(self, secrets: Iterable[Secret], people: Iterable[str]) -> None:
        self._secrets = {secret.id: secret for secret in secrets}
        self.names = self._secrets.keys()
        phrases = {name: secret.phrases for name, secret in self._secrets.items()}
        self.named_in = Giveaways(phrases, people=people).named_in

    def objection(self, text: str, speaker: str, player: str, facts: FactStore) -> str | None:
        """Return why a text may not be shown now. `speaker` is "" if no character says it."""
        memory = StoryMemory(facts)
        for name in self.named_in(text):
            secret, bindings = self._secrets[name], {PLAYER: player, SPEAKER: speaker}
            is_open = secret.until is not None and holds(secret.until, facts, bindings)
            if not is_open and not memory.knows(player, name):
                return f'the secret "{name}" is locked'
            if speaker and secret.knowers and not memory.knows(speaker, name):
                return f'{speaker} does not know the secret "{name}"'
        return None
