"""The clustered action lexicon, and how the lexicons grow with the logs."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from offbook.norms.lexicon import Action, ActionLexicon, Assignment
from offbook.norms.model import Growth
from offbook.norms.steps import clustered
from offbook.words.privacy import Privacy

POINTS = 50
MAX_ACTIONS = 200


def clustered_action(action: Action, cluster_of: Mapping[str, str]) -> Action:
    def widen(assignments: Iterable[Assignment]) -> tuple[Assignment, ...]:
        return tuple(
            each._replace(value=cluster_of[each.value]) if each.value in cluster_of else each
            for each in assignments
        )

    command = clustered(action.command, cluster_of)
    return Action(command, widen(action.preconditions), widen(action.effects))


def clustered_lexicon(
    counts: Mapping[Action, int], cluster_of: Mapping[str, str], privacy: Privacy
) -> ActionLexicon:
    """Return the commonest clustered actions, without private values."""
    merged: Counter[Action] = Counter()
    for action, count in Counter(counts).most_common(MAX_ACTIONS * 10):
        merged[clustered_action(action.masked(privacy), cluster_of)] += count
    return ActionLexicon.of(dict(merged.most_common(MAX_ACTIONS)))


def growth_of(
    actions: Sequence[Sequence[Action]],
    lines: Sequence[Sequence[str]],
    cluster_of: Mapping[str, str],
    words_of: Callable[[str], list[str]],
) -> Growth:
    """Return the curves, given each session's actions and lines."""
    growth = Growth([0], [0], [0], [0])
    exact: set[Action] = set()
    wide: set[Action] = set()
    words: set[str] = set()
    stride = len(actions) // POINTS + 1
    for number, (done, said) in enumerate(zip(actions, lines, strict=True), 1):
        new = set(done) - exact
        exact |= new
        wide.update(clustered_action(action, cluster_of) for action in new)
        words.update(*map(words_of, said))
        if number % stride == 0 or number == len(actions):
            growth.sessions.append(number)
            growth.actions.append(len(exact))
            growth.clustered_actions.append(len(wide))
            growth.words.append(len(words))
    return growth
