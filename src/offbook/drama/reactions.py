"""Which reactions answer what has just happened, and in what order."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from offbook.drama.memory import THINGS_LEFT
from offbook.drama.progress import Stimulus
from offbook.drama.prompter import Cue, Prompter
from offbook.drama.script import ANYTHING, SILENCE, SPEAKER, Reaction, Trigger, stimulus
from offbook.facts.evaluate import Bindings, solve
from offbook.facts.store import STORY, Arguments, FactStore

GLOBAL, BEAT, PAUSE = range(3)  # a narrower scope wins
YES_OR_NO = frozenset(["DAAgree", "DADisagree", "DAMaybe"])
_WITH_AN_ANSWER = YES_OR_NO | {"DAThank", "DAAsk", "DARequest", ANYTHING}


class Offer(Struct, frozen=True):
    """A reaction that could play."""

    reaction: Reaction
    scope: int
    bindings: Bindings
    is_turn: bool  # it answers the player's turn, and is no bark
    trigger: Trigger | None = None  # the way in which it was set off
    rest: tuple[Stimulus, ...] = ()  # the line's other things, to be answered after it


def publish(stimuli: Iterable[Stimulus], facts: FactStore) -> list[str]:
    """Make stimuli hold, in place of the last of the same names, and return those names."""
    fresh: dict[str, dict[Arguments, None]] = {}
    for name, args in stimuli:
        for length in range(len(args) + 1):  # a trigger may leave arguments off the end
            fresh.setdefault(name, {})[args[:length]] = None
    facts.relations.update({stimulus(name): list(known) for name, known in fresh.items()})
    return list(fresh)


def offers(
    prompter: Prompter, names: Collection[str], is_turn: bool, addressee: str | None = None
) -> list[Offer]:
    """Return the reactions that these stimuli set off, best first. Changes nothing."""
    book, ranked = prompter.book, []
    stack = prompter.progress.stack
    under_way = {frame.routine for frame in stack if book.after(frame.at, frame.routine)}
    outer = prompter.bindings()
    for scope, reaction in in_scope(prompter, names):
        bindings = prompter.bindings(stack[-1]) | outer if scope == PAUSE else outer
        if reaction.id in under_way or not (match := _match(reaction, names, prompter, bindings)):
            continue
        trigger, bound = match
        offer = Offer(reaction, scope, bound, is_turn, trigger)
        cue = rehearse(prompter, offer) if addressee else None
        rank = (
            reaction.priority,
            scope,
            bool(cue and cue.event.role == addressee),
            trigger.detail,
            max(map(book.priority, trigger.stimuli)),
            trigger.tests + reaction.once,
            -prompter.use(prompter.key(reaction, bound)).times,
            -book.order[reaction.id],
        )
        ranked.append((rank, offer))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    found = [offer for _, offer in ranked]
    # Once the talk has left a question behind, "yes, some tea" is about the tea.
    if stack and stack[-1].aside and any(_has_own_subject(offer) for offer in found):
        found.sort(key=lambda each: (each.reaction.fallback, _is_yes_or_no(each)))
    return found


def rehearse(prompter: Prompter, offer: Offer) -> Cue | None:
    """Return the first thing that a reaction would say or do. Changes nothing."""
    rehearsal = prompter.fork()
    take(rehearsal, offer)
    return rehearsal.next_cue()


def choices(prompter: Prompter) -> list[Reaction]:
    """Return the written choices whose conditions hold."""
    if not (pause := prompter.stack.pause):
        return []
    bindings = prompter.bindings(prompter.progress.stack[-1])
    return [each for each in pause.reactions if each.text and prompter.allows(each, bindings)]


def take(prompter: Prompter, offer: Offer) -> None:
    """Make a reaction the next thing that plays."""
    reaction, stack = offer.reaction, prompter.progress.stack
    prompter.record(prompter.key(reaction, offer.bindings))
    # Only a call binds `speaker`, so that it does not stay fixed for the rest of a beat.
    captured = {name: value for name, value in offer.bindings.items() if name.startswith("?")}
    if captured and offer.is_turn and offer.scope != PAUSE:
        # "Make it three" takes the place of the order that is waiting to be confirmed.
        stack[:] = [frame for frame in stack if frame.routine != reaction.id]
    if offer.rest:
        # Only the last thing's reaction uses up the turn, so the others' pause still listens.
        prompter.progress.unanswered, prompter.progress.depth = offer.rest, len(stack)
        prompter.facts.set(STORY, THINGS_LEFT, len(offer.rest))
    elif offer.scope == PAUSE:
        stack[-1].at = prompter.book.inside(reaction, stack[-1].routine)
        stack[-1].bindings, stack[-1].aside = stack[-1].bindings | captured, False
        return
    elif offer.is_turn:
        pass_turn(prompter)
    prompter.stack.call(reaction, captured | {SPEAKER: offer.bindings[SPEAKER]})


def pass_turn(prompter: Prompter) -> None:
    """End a pause that none of its own reactions has answered, unless it waits for one."""
    if not (pause := prompter.stack.pause):
        return
    stack = prompter.progress.stack
    frame, is_silent = stack[-1], stimulus(SILENCE) in prompter.facts.relations
    if choices(prompter) or (not is_silent and prompter.reminder(pause.reactions, frame)):
        frame.aside = not is_silent
        return
    frame.at = prompter.book.after(pause.id, frame.routine)
    if not frame.at and frame.routine not in prompter.book.beats and not frame.interrupted:
        stack.pop()


def _is_yes_or_no(offer: Offer) -> bool:
    return bool(offer.trigger and YES_OR_NO.issuperset(offer.trigger.stimuli))


def _has_own_subject(offer: Offer) -> bool:
    trigger = None if offer.reaction.fallback else offer.trigger
    return bool(trigger and not _WITH_AN_ANSWER.issuperset(trigger.stimuli))


def in_scope(prompter: Prompter, names: Collection[str]) -> Iterator[tuple[int, Reaction]]:
    pause, beat = prompter.stack.pause, prompter.stack.beat
    yield from ((PAUSE, reaction) for reaction in (pause.reactions if pause else ()))
    opening = prompter.book.beats.get(prompter.progress.scene)
    for each in filter(None, [beat, None if opening is beat else opening]):
        yield from ((BEAT, reaction) for reaction in each.reactions)
    # A beat that has more to say breaks a silence itself.
    if SILENCE not in names or not pause or choices(prompter):
        index = prompter.book.global_reactions
        found = {reaction.id: reaction for name in names for reaction in index.get(name, ())}
        yield from ((GLOBAL, reaction) for reaction in found.values())


def _match(
    reaction: Reaction, names: Collection[str], prompter: Prompter, bindings: Bindings
) -> tuple[Trigger, Bindings] | None:
    triggers: Sequence[Trigger] = reaction.triggers  # the most detailed first
    for trigger in triggers:
        if any(name in names for name in trigger.stimuli):
            for bound in solve(trigger.condition, prompter.facts, bindings):
                if prompter.allows(reaction, bound):
                    return trigger, bound
    return None
