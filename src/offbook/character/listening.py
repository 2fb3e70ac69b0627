"""A typed line on its way in: who hears it, whom it is for, and what recorded play makes of it."""

from collections.abc import Iterable
from functools import lru_cache

from offbook.character.stage import Stage
from offbook.events import Event
from offbook.hearing.hearer import Earshot
from offbook.hearing.utterance import Utterance
from offbook.lore.ask.shelf import Shelf
from offbook.memory.thread.policy import FAMILIAR
from offbook.memory.thread.reading import Reading
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.spelling import Speller

# The chance at which a line is taken for a recorded one. It is above the contest's bar, since the
# recorded reply was made for those very words.
_LIKE = 0.8


def listeners(stage: Stage) -> list[str]:
    """Return those who can hear the player, the likeliest to answer first."""
    state = stage.state
    talking = (state.addressed, state.progress.floor, state.conversation.teller)
    return sorted(stage.present(), key=lambda who: [who != each for each in talking])


def hear(stage: Stage, text: str, shelves: Iterable[Shelf | None]) -> Utterance:
    """Read a line. Its spelling is mended toward only the lore that is open."""
    state, hearer, talk = stage.state, stage.company.hearer, stage.state.conversation
    speller = _speller(hearer.speller, *filter(None, shelves))
    earshot = Earshot(stage.present(), speller, talk.served, talk.topics, state.rules, state.facts)
    return hearer.hear(text, earshot)


def addressee(stage: Stage, called: str | None) -> str | None:
    """Return whom a line is for: whoever it calls, or else whoever the player last turned to."""
    state = stage.state
    if called:
        state.addressed = state.conversation.addressee = called
    return who if (who := state.conversation.addressee) in stage.present() else None


def due(stage: Stage, called: str | None, whom: str | None) -> list[str]:
    """Return the parts that may owe an answer."""
    state = stage.state
    partners = stage.partners(state.player or "")
    likely = [role for role in stage.recall.turns.followers(state.last) if role in partners]
    # A word with the chef does not make him the one who takes the next order.
    if whom and (called or not likely or stage.part(whom) in likely):
        return [stage.part(whom)]
    return likely or partners[:1]


def orders_in(stage: Stage, utterance: Utterance) -> frozenset[int]:
    """Return the parts that want a thing which the script or recorded play can serve."""
    policy, is_scripted = stage.recall.policy, "DAWant" in stage.book.stimuli
    return frozenset(
        utterance.part_at(each.start)
        for each in utterance.mentions
        if each.stance == "wanted"
        and (is_scripted or (policy and each.thing in policy.voice.wares))
    )


def read(stage: Stage, line: Event, utterance: Utterance) -> tuple[Reading | None, float]:
    """Return what recorded play makes of a line, and the chance that it has an answer."""
    state, policy = stage.state, stage.recall.policy
    if not policy:
        words = utterance.parse.words
        telling = [word for word in words if word not in FUNCTION_WORDS] or words
        return None, float(any(word in stage.company.vocabulary for word in telling))
    role, acts = stage.part(line.role or ""), utterance.understanding.cues
    reading, familiarity = policy.read_typed(
        state.thread, state.facts, role, utterance.parse, utterance.mentions, acts
    )
    text, chance = _precedent(stage, utterance, role) if familiarity < FAMILIAR else ("", 0)
    if chance < max(familiarity, _LIKE):
        return reading, familiarity
    # It is taken as the recorded line that means the same, though the values that it gave stand.
    like = policy.read(state.thread, state.facts, role, text, acts)
    return like._replace(told=reading.told), chance


def _precedent(stage: Stage, utterance: Utterance, role: str) -> tuple[str, float]:
    acts, parts = stage.company.acts, utterance.parts
    # Meaning cannot tell "I'd like to pay" from "I can't pay".
    if not acts or not parts or parts[-1].is_negated:
        return "", 0
    return acts.precedent(parts[-1], role)


@lru_cache(64)
def _speller(story: Speller, *shelves: Shelf) -> Speller:
    return (
        story.preferring(word for each in shelves for word in each.spellings) if shelves else story
    )
