"""What recorded play makes of a typed line."""

from functools import lru_cache
from typing import NamedTuple

from offbook.character.stage import Stage
from offbook.hearing.acts import Precedent
from offbook.hearing.likeness import main_part
from offbook.hearing.utterance import Utterance
from offbook.learned.model import Exchange
from offbook.learned.policy import Policy
from offbook.learned.typed import FAMILIAR, Typed
from offbook.moves.amounts import amounts_in
from offbook.moves.reading import Reading
from offbook.rules.understander import Understander
from offbook.rules.understanding import Act
from offbook.syntax.grammar import THIRD_PERSON
from offbook.words.function_words import FUNCTION_WORDS, word_set

# The chance at which a line is taken for a recorded one. It is above the contest's bar, since the
# recorded reply was made for those very words.
_SAME = 0.8
_SAME_MEANING = 0.6  # cosine, which is enough if the line's words point to the same kind
# Nine in ten of people's lines in the logs' own game are this near, and few lines from outside it.
_NEAR_WORDS, _NEAR_MEANING = 0.2, 0.38
_LIMITS = word_set("than above over past beyond")  # "no more than 40" is an offer
_FEELINGS = frozenset(["DAPraise", "DACriticise", "DAInsult", "DAThreaten"])


class Recognition(NamedTuple):
    reading: Reading | None
    chance: float  # that the forecast has the answer to it
    is_in_game: bool  # so that a guess at an answer is better than none
    exchange: Exchange | None = None
    exchange_chance: float = 0

    @property
    def is_grounded(self) -> bool:
        """Whether anything in the line was understood, so that an act may follow from it."""
        line = self.reading
        if not line or self.chance >= _NEAR_WORDS:
            return True
        return bool(line.things or line.told or line.amount or line.manner[0] == "a yes")


def recognise(stage: Stage, role: str, utterance: Utterance) -> Recognition:
    state, recall = stage.state, stage.recall
    if not recall.policy:
        words = utterance.parse.words
        telling = [word for word in words if word not in FUNCTION_WORDS] or words
        is_known = any(word in stage.company.vocabulary for word in telling)
        return Recognition(None, float(is_known), is_known)
    typed = recall.policy.typed.read(state.thread, state.facts, role, utterance)
    if _is_no_offer(utterance, typed, stage):
        return Recognition(typed.reading._replace(amount=None), 0, False)
    is_plain = typed.familiarity >= FAMILIAR or bool(typed.takes_stance and typed.reading.asked)
    if not is_plain and (ruled := _by_rules(stage, role, utterance)):
        return ruled
    if recall.is_seasoned and not is_plain:
        found = _by_nearness(stage, role, utterance, typed)
    elif typed.reading.told and not is_plain:  # no recording can have a new name in it
        found = Recognition(typed.reading, _SAME, True)
    else:
        # Where privacy has left only the words that three players shared, those have to do.
        is_cued = is_plain or recall.policy.typed.is_in_scraps(role, typed)
        found = Recognition(typed.reading, typed.familiarity * is_cued, is_plain)
    if found.reading and found.chance >= _SAME_MEANING:
        found = found._replace(reading=recall.policy.typed.with_request(found.reading))
    if utterance.parts and not typed.reading.asked and not (is_plain and recall.is_seasoned):
        exchange, chance = recall.exchanges.best(role, main_part(utterance.parts))
        found = found._replace(exchange=exchange, exchange_chance=chance)
    return found


def _is_no_offer(utterance: Utterance, typed: Typed, stage: Stage) -> bool:
    """Whether a number would be taken for an offer, as in "I won't pay 90" or "is she 90?"."""
    follower = stage.recall.follower
    if typed.reading.amount is None or not follower or not follower.model.cuts:
        return False
    if typed.reading.amount < 0:
        return True
    parse, at = utterance.parse, amounts_in(utterance.parse.words)[-1:]
    if typed.familiarity >= FAMILIAR or not at:
        return False
    clause = parse.clause_at(at[0].start)
    is_denied = any(clause.start <= each.at < at[0].start for each in parse.negations)
    is_limit = not _LIMITS.isdisjoint(parse.forms[clause.start : at[0].start])
    is_of_another = clause.is_inverted and parse.form(clause.core + 1) in THIRD_PERSON
    return (is_denied and not is_limit) or is_of_another


def _by_rules(stage: Stage, role: str, utterance: Utterance) -> Recognition | None:
    """Take a line for a recorded one in which the author's rules find the same acts."""
    state, policy, acts = stage.state, stage.recall.policy, utterance.understanding.own_acts
    if not acts or not policy or utterance.mentions:
        return None
    text = _by_own_acts(policy, stage.company.hearer.understander, role).get(acts)
    reading = policy.follower.read(state.thread, state.facts, role, text) if text else None
    return reading and Recognition(reading, FAMILIAR, True)


@lru_cache(8)
def _by_own_acts(policy: Policy, rules: Understander, role: str) -> dict[frozenset[Act], str]:
    lines = policy.typed.commonest(role)[::-1]
    return {rules.understand(text).own_acts: text for text in lines}


def _by_nearness(stage: Stage, role: str, utterance: Utterance, typed: Typed) -> Recognition:
    state, follower, reading = stage.state, stage.recall.follower, typed.reading
    acts, parts = stage.company.acts, utterance.parts
    if typed.is_idle:  # meaning would go by the thing, and not by what is said of it
        return Recognition(reading, 0, True)
    nearest = acts.precedent(parts[-1], role) if acts and parts and not typed.takes_stance else None
    if nearest and follower and nearest.likeness >= _NEAR_MEANING:
        like = follower.read(state.thread, state.facts, role, nearest.text)
        is_alike = like.move.kind in (typed.likest, reading.move.kind)
        is_agreed = is_alike and nearest.likeness >= _SAME_MEANING
        is_same = is_agreed or nearest.chance >= max(typed.familiarity, _SAME)
        if is_same and _agrees(stage, utterance, nearest):
            # It is of the recorded line's kind. Its own words tell more, if enough are known.
            if typed.familiarity >= _NEAR_WORDS:
                like = reading._replace(move=like.move._replace(thing=reading.move.thing))
            like = like._replace(told=reading.told, amount=reading.amount)
            return Recognition(like, max(nearest.chance, typed.familiarity, nearest.likeness), True)
    is_near = typed.familiarity >= _NEAR_WORDS / (1 if nearest else 2)
    is_near |= bool(nearest and nearest.likeness >= _NEAR_MEANING)
    gives = typed.takes_stance or reading.things or reading.told or reading.amount is not None
    is_in_game = is_near or bool(gives) or _answers(stage, reading)
    return Recognition(reading, typed.familiarity, is_in_game)


def _agrees(stage: Stage, utterance: Utterance, precedent: Precedent) -> bool:
    """Meaning cannot tell "I'll pay" from "I can't pay", nor "I love it" from "I hate it"."""
    if utterance.parts[-1].is_negated:
        return False
    if not (felt := _FEELINGS.intersection(each.act for each in utterance.understanding.acts)):
        return True
    return felt <= {
        x.act for x in stage.company.hearer.understander.understand(precedent.text).acts
    }


def _answers(stage: Stage, reading: Reading) -> bool:
    """Whether a line may be the answer to a question, in whatever words."""
    thread = stage.state.thread
    asked = [each.manner for each in thread.said.values() if each.at == thread.moves]
    if not asked or "ends asks" not in asked[0] or thread.recent[-1].role == reading.move.role:
        return False
    if not {"seeks whether", "seeks "}.isdisjoint(asked[0]):
        return reading.manner[0] in ("a yes", "a no")
    return reading.manner[0] != "a question"
