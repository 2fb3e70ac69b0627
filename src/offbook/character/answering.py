"""The reply to a typed line, from hearing it to saying the winner."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from offbook.character import listening
from offbook.character.contest import SURE, Bid, Candidate, Claim, Outcome, share_out
from offbook.character.recognition import recognise
from offbook.character.round import Round
from offbook.character.sources import (
    acts,
    choices,
    confronting,
    cued,
    examples,
    lore,
    reactions,
    recorded,
    spoken,
)
from offbook.character.stage import Stage
from offbook.character.testifying import testify
from offbook.events import Event
from offbook.hearing.acts import ActOdds
from offbook.hearing.hearer import FORMAL_ACTS
from offbook.hearing.taught.listener import Verdict
from offbook.hearing.utterance import Utterance
from offbook.lore.ask.reply import UNSURE_ID, Reply
from offbook.lore.talk import Answer, MenuItem
from offbook.rules.understanding import Act, Guess, Understanding


class Answered(NamedTuple):
    utterance: Utterance
    understanding: Understanding  # with the acts that were earned in the contest
    replies: list[Reply]
    bids: list[Bid[object]]
    first: int  # the row of the log after the player's line


def answer(
    round_: Round, text: str, to: str | None, notify: Callable[[list[Act]], None]
) -> Answered:
    """Hear a line, weigh what it may mean, and let the best reply to each part of it be said."""
    stage, director, state = round_.stage, round_.director, round_.stage.state

    shelves = lore.shelves(stage, [to] if to else listening.listeners(stage))
    utterance = listening.hear(stage, text, shelves.values())
    called, whom = to or utterance.called, listening.addressee(stage, to or utterance.called)
    shelves = {who: shelf for who, shelf in shelves.items() if whom in (None, who)}
    is_astray = not called and listening.is_for_another(utterance)
    informants = None if is_astray else stage.company.lore
    inquiry = (
        lore.Inquiry(stage, informants, utterance, shelves) if informants and shelves else None
    )

    ordered = listening.orders_in(stage, utterance)
    act_bids = acts.bids(stage, utterance, ordered)
    asks, put_bids, example_bids = cued.weigh(stage, director, utterance, shelves)
    lore_bids = inquiry.bids(ordered, asks) if inquiry else []
    examples.prefer(example_bids, act_bids)
    confronting.prefer(stage, put_bids, [*act_bids, *lore_bids, *example_bids, *put_bids])
    bids: list[Bid[object]] = [*act_bids, *lore_bids, *example_bids, *put_bids]
    line = Event(kind="say", role=state.player, text=text, to=called)
    known = recognise(stage, stage.part(line.role or ""), utterance)
    reading = known.reading and known.reading._replace(is_aside=not known.is_in_game)
    recorded.outbid(bids, max(known.chance, known.exchange_chance) if reading else 0)
    left = weigh(stage, utterance, bids)

    heard = acts.heard_acts(stage, director, utterance, act_bids, example_bids, left)
    heard = {act: each for act, each in heard.items() if not is_astray or act.act in FORMAL_ACTS}
    rivals = [
        *lore_bids,
        *example_bids,
        *put_bids,
        *(bid for bid in act_bids if bid.meaning.verdict),
    ]
    choice = choices.typed(stage, director, utterance, heard, max([0, *(x.chance for x in rivals)]))
    from_lore = inquiry.candidates(lore_bids) if inquiry and not choice else []
    from_lore += [] if choice else confronting.candidates(stage, director, put_bids)
    told = {part for each in from_lore if each.claim >= Claim.EARNED for part in each.parts}
    meant = [act for act, each in heard.items() if each.claim >= Claim.EARNED or each.parts - told]
    understanding = _understood(stage, utterance, meant, act_bids)

    state.conversation.hear(utterance)
    if inquiry:
        inquiry.follow(lore_bids)
    stage.happen([line], is_scripted=bool(choice or (told and not ordered)), reading=reading)
    notify(understanding.acts)
    first = len(state.log)

    offers = director.hear(text, () if choice else heard, () if choice else meant, whom, called)
    candidates: list[Candidate] = [choice] if choice else []
    candidates += [*reactions.candidates(round_, offers, heard, left), *from_lore]
    candidates += spoken.repeats(stage, utterance, called)
    due, parts = listening.due(stage, called, whom), ordered or frozenset(range(len(left)))
    spare = acts.unanswered(act_bids, offers, left)
    unclaimed = min(spare[part] for part in parts)
    candidates += list(recorded.candidates(round_, due, parts, unclaimed, known, candidates))
    candidates += [spoken.speechless(stage, role) for role in due[:1]]
    outcome = round_.answer(candidates)

    replies = list(_replies(outcome, utterance, state.conversation.options))
    taken = {
        part for each, _ in outcome.winners if each.claim >= Claim.EARNED for part in each.parts
    }
    if inquiry and not replies and inquiry.question not in taken:
        replies = [*filter(None, [inquiry.no_answer(lore_bids, inquiry.question)])]
    return Answered(utterance, understanding, replies, bids, first)


def weigh(stage: Stage, utterance: Utterance, bids: Sequence[Bid[object]]) -> list[float]:
    """Give each bid its chance, and return each part's chance of meaning none of them."""
    if judge := stage.company.judge:
        judge.reconsider(bids, utterance, stage.state)
    left = share_out(bids, len(utterance.parts))
    lore.pool(bids)
    return left or [1]


def answer_chosen(round_: Round, answer: Answer) -> None:
    """Answer a question of the menu. Only a deflection stands by, in case of a veto."""
    stage = round_.stage
    chosen = spoken.Spoken(
        source=lore.ANSWER, claim=Claim.OUTRIGHT, chance=1, parts=frozenset([0]), stage=stage,
        wording=lambda: testify(stage, answer, 1),
    )  # fmt: skip
    _answer_menu(round_, chosen, answer.speaker)


def answer_put(round_: Round, put: confronting.Put) -> None:
    """Answer a claim or a piece of evidence that was chosen from the menu."""
    chosen = confronting.candidate(round_.stage, round_.director, put, Claim.OUTRIGHT, 1)
    _answer_menu(round_, chosen, put.to)


def _answer_menu(round_: Round, chosen: Candidate, who: str) -> None:
    stage, talk = round_.stage, round_.stage.state.conversation
    talk.addressee = talk.addressee and who
    deflections = reactions.candidates(round_, round_.director.hear_question(who))
    round_.answer([chosen, *deflections, spoken.speechless(stage, stage.part(who))])


def _understood(
    stage: Stage, utterance: Utterance, earned: Sequence[Act], bids: Sequence[Bid[ActOdds]]
) -> Understanding:
    """Return the rules' acts and those that were earned, which now hold as facts too."""
    hearer, ruled = stage.company.hearer, utterance.understanding
    understanding = hearer.with_acts(ruled, [*ruled.acts, *earned])
    earned = [act for act in earned if act.act in hearer.understander.book.acts]
    for act in (each for each in understanding.acts if each.act in hearer.understander.book.acts):
        stage.state.facts.add(act.act, *act.args)
    taught = sorted((bid for bid in bids if bid.meaning.verdict), key=lambda bid: -bid.odds)
    verdicts = [
        _as_decided(verdict, bid.meaning.act in earned, bid.chance)
        for bid in taught
        if (verdict := bid.meaning.verdict) and (bid is taught[0] or bid.chance >= SURE)
    ]
    if not verdicts or not (listener := hearer.listener):
        return understanding
    guessed = [act for act in earned if act not in ruled.acts]
    return replace(
        understanding, guess=Guess(guessed, lambda: listener.explain(utterance.parse, verdicts))
    )


def _as_decided(verdict: Verdict, is_earned: bool, chance: float) -> Verdict:
    if verdict.accepted == is_earned:
        return verdict
    note = f"but against all else that the line may mean, its chance is {chance:.2f}"
    return verdict._replace(accepted=is_earned, note=note)


def _replies(
    outcome: Outcome, utterance: Utterance, options: Iterable[MenuItem]
) -> Iterable[Reply]:
    for winner, proposal in sorted(outcome.winners, key=lambda each: min(each[0].parts, default=0)):
        event, answer = proposal.event, proposal.answer
        if event and (answer or event.line_id == UNSURE_ID):
            question = " ".join(utterance.parts[min(winner.parts)].words)
            offers = () if answer else tuple(options)
            yield Reply(
                event.role or "",
                question,
                event.text or "",
                answer,
                round(winner.chance, 3),
                offers,
            )
