"""Learning a world from the action lexicon: preconditions, effects, openings and endings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from offbook.events import Command, Session, with_effects
from offbook.facts.store import STORY
from offbook.norms.lexicon import OBJECT, Action, Observation
from offbook.words.privacy import WITHHELD, Privacy
from offbook.world.base import fresh_id
from offbook.world.learned import LearnedWorld, Opening, Operator, Requirement

_NOISE = 0.01  # the share of uses that may break a precondition, as when a row was lost
_NEARLY_ALWAYS = 0.9
_EVIDENCE = 5  # uses needed before "always" means anything
_FEW_VALUES = 3
_USUAL_ACTIONS = 6
_OPENINGS = 100

_Values = dict[tuple[str, str], Counter[str]]  # (thing, variable): how often each value held


@dataclass
class WorldCounts:
    """What the action lexicon does not record about each command. Shards merge with `update`."""

    ids: Counter[tuple[Command, str]] = field(default_factory=Counter)
    new: Counter[Command] = field(default_factory=Counter)
    last: Counter[Command] = field(default_factory=Counter)

    def count(self, observed: Sequence[Observation]) -> None:
        acts = [each for each in observed if each.action]
        self.ids.update((each.event.command, each.event.id) for each in acts if each.event.id)
        self.new.update(each.event.command for each in acts if each.is_new)
        if acts and acts[-1] is observed[-1]:
            self.last[acts[-1].event.command] += 1

    def update(self, other: "WorldCounts") -> None:
        self.ids.update(other.ids)
        self.new.update(other.new)
        self.last.update(other.last)


def fit_world(
    actions: Mapping[Action, int], counts: WorldCounts, sample: Sequence[Session], privacy: Privacy
) -> LearnedWorld:
    """Generalise the lexicon's actions, which are already masked, into operators."""
    by_command: dict[Command, Counter[Action]] = defaultdict(Counter)
    by_verb: dict[tuple[str, ...], Counter[Action]] = defaultdict(Counter)
    for action, count in sorted(actions.items()):
        by_command[action.command][action] = by_verb[action.command[:2]][action] = count
    ids: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for (command, id_), count in counts.ids.items():
        ids[command[:2]][id_] += count
    with_instance = {command for command, _ in counts.ids}
    fixed = {verb: _fixed_id(ids[verb], uses.total(), privacy) for verb, uses in by_verb.items()}
    general = {verb: _values(uses) for verb, uses in by_verb.items()}
    # One id with many types is a form that each use fills in afresh, whatever it held before.
    types = Counter[tuple[str, ...]](
        verb for verb, _ in {(each[:2], each.object) for each in by_command}
    )
    for verb in (verb for verb, id_ in fixed.items() if id_ and types[verb] > 1):
        general[verb] = {key: seen for key, seen in general[verb].items() if key[0] != OBJECT}
    operators = [
        Operator(
            command,
            tuple(_requirements(general[command[:2]], _values(uses))),
            tuple(action for action, _ in uses.most_common(_USUAL_ACTIONS)),
            has_instance=command in with_instance,
            fixed_id=fixed[command[:2]],
            novelty=round(counts.new[command] / uses.total(), 3),
            ends=counts.last[command] >= max(_NEARLY_ALWAYS * uses.total(), _EVIDENCE),
        )
        for command, uses in sorted(by_command.items(), key=lambda item: -item[1].total())
    ]
    openings = [_opening(session, privacy) for session in sample[:_OPENINGS]]
    return LearnedWorld(operators, openings if any(openings) else [])


def _fixed_id(ids: Counter[str], uses: int, privacy: Privacy) -> str:
    common = (id_ for id_, count in ids.items() if count == uses)
    return next(filter(privacy.allows_value, common), "")


def _values(uses: Counter[Action]) -> _Values:
    values: _Values = defaultdict(Counter)
    for action, count in uses.items():
        for thing, variable, value in action.preconditions:
            values[thing, variable][value] += count
        for thing, variable, _ in action.effects:
            values[thing, variable][""] += 0  # what a verb sets, it may need to be unset
    total = uses.total()
    for seen in values.values():
        seen[""] += total - seen.total()
    return {key: +seen for key, seen in values.items()}


def _requirements(of_verb: _Values, of_command: _Values) -> Iterator[Requirement]:
    """Yield what held for nearly every use of a verb, widened by all that this command met.

    Judging by the verb gives rare commands the evidence of common ones.
    """
    for (thing, variable), seen in sorted(of_verb.items()):
        own = set(of_command.get((thing, variable), [""]))
        usual = [value for value, _ in seen.most_common(_FEW_VALUES)]
        usual = [value for value in usual if seen[value] > _NOISE * seen.total()]
        covered = sum(seen[value] for value in usual)
        allowed = own.union(usual)
        if (
            covered >= max((1 - _NOISE) * seen.total(), _EVIDENCE * len(usual))
            and len(allowed) <= _FEW_VALUES
            and WITHHELD not in allowed
        ):
            yield Requirement(thing, variable, tuple(sorted(allowed)))
        elif "" not in own and seen[""] <= _NOISE * seen.total() and seen.total() >= _EVIDENCE:
            yield Requirement(thing, variable, ())


def _opening(session: Session, privacy: Privacy) -> Opening:
    _, rows = next(with_effects(session.events))
    roles = {event.role for event in session.events}
    types = {row.id: row.object for row in rows if row.object}
    names = {row.id or STORY: row.id or STORY for row in rows}
    for id_ in names:
        if id_ not in roles and not privacy.allows_value(id_):
            names[id_] = fresh_id(types.get(id_, "thing"), names.values())

    def public(value: str) -> str:
        return names.get(value) or (value if privacy.allows_value(value) else WITHHELD)

    return [
        (names[row.id or STORY], row.object or "", row.variable or "", public(row.value or ""))
        for row in rows
    ]
