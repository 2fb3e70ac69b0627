"""The critics that a script adds: nobody tells a secret, or speaks while away."""

from collections.abc import Iterator, Sequence

from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Proposal
from offbook.drama.memory import StoryMemory
from offbook.drama.secrets import Secrets
from offbook.events import WORLD
from offbook.facts.store import FactStore
from offbook.lore.ask.reply import QUOTED
from offbook.lore.giveaways import token_giveaways
from offbook.lore.runtime import LoreRuntime
from offbook.lore.talk import Talk


class Discretion:
    """What may be said, and by whom. It judges written, lore and recorded lines alike."""

    def __init__(self, secrets: Secrets, runtime: LoreRuntime | None) -> None:
        self.secrets = secrets
        self._runtime = runtime
        self._tokens = token_giveaways(runtime.lore) if runtime else None
        # Lore keeps its own tokens, but knows nothing of a script's secrets.
        texts = {
            line.id: runtime.lore.told_by(line)
            for line in (runtime.lore.lines if runtime and secrets.names else ())
            if runtime
        }
        sentences = runtime.lore.sentences if runtime and secrets.names else ()
        texts |= {sentence.id + QUOTED: sentence.text for sentence in sentences}
        self._telling = {id_: text for id_, text in texts.items() if any(secrets.named_in(text))}

    def keeps_secret(self, proposal: Proposal, board: Blackboard) -> str | None:
        """The line holds the words of a locked secret or token."""
        event, scene = proposal.event, board.scene
        if not event or not event.text or event.role != board.role:
            return None
        speaker = "" if board.role == WORLD else board.role
        if proposal.answer:
            return self.objection_to_lore(proposal.answer.id, speaker, board.facts, scene.talk)
        return self.objection(event.text, speaker, _facts(proposal, board), scene.talk)

    def absent(self, proposal: Proposal, board: Blackboard) -> str | None:
        """The character is away, or a line is written for one who is in another place."""
        facts, event = _facts(proposal, board), proposal.event
        if not event or event.role != board.role:
            return None
        is_elsewhere = proposal.cue and not self.nearby([board.role], facts, board.scene.talk)
        is_absent = is_elsewhere or StoryMemory(facts).is_away(board.role)
        return f"{board.role} is not here" if is_absent else None

    def objection(self, text: str, speaker: str, facts: FactStore, talk: Talk) -> str | None:
        """Return why a text may not be shown now. `speaker` is "" if no character says it."""
        if reason := self.secrets.objection(text, speaker, talk.player, facts):
            return reason
        token = next(self._locked_tokens(text, facts, talk), None)
        return token and f'the token "{token}" is locked'

    def objection_to_lore(self, id_: str, speaker: str, facts: FactStore, talk: Talk) -> str | None:
        text = self._telling.get(id_)
        return text and self.secrets.objection(text, speaker, talk.player, facts)

    def hushed(self, speaker: str, facts: FactStore, talk: Talk) -> frozenset[str]:
        """Return the ids of the lore's answers that would give away one of the script's secrets."""
        told = self._telling
        return frozenset(id_ for id_ in told if self.objection_to_lore(id_, speaker, facts, talk))

    def nearby(self, people: Sequence[str], facts: FactStore, talk: Talk) -> list[str]:
        """Return those who are in the player's place."""
        runtime = self._runtime
        if not runtime or not runtime.lore.places:
            return list(people)
        here = runtime.present(facts, talk)
        return [who for who in people if who in here or who not in runtime.lore.cast]

    def _locked_tokens(self, text: str, facts: FactStore, talk: Talk) -> Iterator[str]:
        for token in self._tokens.named_in(text) if self._tokens else ():
            if self._runtime and token in self._runtime.locked(facts, talk):
                yield token


def _facts(proposal: Proposal, board: Blackboard) -> FactStore:
    """A reaction is judged on the facts as its opening effects would leave them."""
    return proposal.cue.facts if proposal.cue else board.facts
