"""A typed line on its way in: who hears it, and whom it is for."""

from collections.abc import Iterable
from functools import lru_cache

from offbook.character.stage import Stage
from offbook.drama.script import DEALINGS, OFFER_AMOUNT, WANT
from offbook.hearing.hearer import Earshot
from offbook.hearing.sites import OFFERED
from offbook.hearing.utterance import Utterance
from offbook.hearing.wishes import reconsidered
from offbook.lore.ask.shelf import Shelf
from offbook.syntax.grammar import SECOND_PERSON
from offbook.words.spelling import Speller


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
    if stage.company.deals:
        acts = {**DEALINGS, OFFERED: OFFER_AMOUNT}
        heeded = [outcome for outcome, act in acts.items() if act in stage.company.unruled]
        earshot = earshot._replace(counter=talk.counter._replace(heeded=heeded))
    utterance, policy = hearer.hear(text, earshot), stage.recall.policy
    if policy and hearer.encoder:
        is_ware = policy.typed.is_ware
        utterance.mentions = reconsidered(
            utterance, hearer.encoder, is_ware, talk.served, talk.topics
        )
    return utterance


def addressee(stage: Stage, called: str | None) -> str | None:
    """Return whom a line is for: whoever it calls, or else whoever the player last turned to."""
    state = stage.state
    if called:
        state.addressed = state.conversation.addressee = called
    return who if (who := state.conversation.addressee) in stage.present() else None


def is_for_another(utterance: Utterance) -> bool:
    """Whether it says "you" to somebody who is not here, so that no one should answer as them."""
    parse = utterance.parse
    return bool(parse.calls) and not utterance.called and not SECOND_PERSON.isdisjoint(parse.forms)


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
    policy, is_scripted = stage.recall.policy, WANT in stage.book.stimuli
    return frozenset(
        utterance.part_at(each.start)
        for each in utterance.mentions
        if each.stance == "wanted"
        and (is_scripted or (policy and each.thing in policy.voice.wares))
    )


@lru_cache(64)
def _speller(story: Speller, *shelves: Shelf) -> Speller:
    return (
        story.preferring(word for each in shelves for word in each.spellings) if shelves else story
    )
