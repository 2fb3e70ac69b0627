"""How well typicality tells whole sessions from damaged copies: AUC, and the share flagged.

python benchmarks/norms_damage.py [DATA] [--corpus star teach casino] [--develop]
"""

import csv
import time
from random import Random
from typing import NamedTuple

import numpy as np
from corpora import arguments, learned

from offbook.events import with_effects
from offbook.logs.read import read_sessions
from offbook.norms.settings import NormSettings
from offbook.norms.typicality import NormScorer
from offbook.story.settings import Settings

SHORTEST = 12
ENDS = 2  # events at each end are the opening and the close


def cut(events, other, chance):
    return events[: len(events) // 2]


def looped(events, other, chance):
    at = chance.randrange(ENDS, len(events) - ENDS - 3)
    return events[:at] + events[at : at + 4] * 4 + events[at + 4 :]


def middle_removed(events, other, chance):
    third = len(events) // 3
    return events[:third] + events[2 * len(events) // 3 :]


def halves_swapped(events, other, chance):
    half = len(events) // 2
    return events[:ENDS] + events[half:-ENDS] + events[ENDS:half] + events[-ENDS:]


def spliced(events, other, chance):
    return events[: len(events) // 2] + other[len(other) // 2 :]


def one_role_shuffled(events, other, chance):
    role = chance.choice(events).role
    own = [event for event in events if event.role == role]
    chance.shuffle(own)
    return [own.pop() if event.role == role else event for event in events]


DESIGNED_FOR = [cut, looped, middle_removed, halves_swapped]
NOT_DESIGNED_FOR = [spliced, one_role_shuffled]


def auc(whole, damaged):
    gaps = np.subtract.outer(whole, damaged)
    return float(np.mean((gaps > 0) + 0.5 * (gaps == 0)))


def learn(sessions, settings=None):
    start = time.process_time()
    built = learned(sessions, Settings(method="paper", norms=settings or NormSettings()))
    return built.norms, time.process_time() - start


class Move(NamedTuple):
    """A say or act row, with the state rows that go wherever it goes."""

    role: str
    rows: list


def moves_of(session):
    (_, opening), *rest = with_effects(session.events)
    for number, (event, changes) in enumerate(rest):
        yield Move(event.role, [*opening * (not number), event, *changes])


def rows_of(sessions, has_state):
    return [
        [r for x in each for r in x.rows if has_state or r.kind != "state"] for each in sessions
    ]


def split(folder, develop):
    """Return the sessions to learn from, and the events of the whole ones to measure on."""
    train = list(read_sessions([folder / "train.jsonl.gz"]))
    Random(0).shuffle(train)
    if develop:
        train, test = train[len(train) // 5 :], train[: len(train) // 5]
    else:
        test = read_sessions([folder / "dev.jsonl.gz"])
    unfinished = {
        row["session"]
        for path in folder.glob("*.sessions.csv")
        for row in csv.DictReader(path.read_text().splitlines())
        if row["complete"] == "0"
    }
    whole = [[*moves_of(each)] for each in test if each.id not in unfinished]
    return train, [events for events in whole if len(events) >= SHORTEST]


def damaged(whole, damage):
    chance = Random(0)
    return [damage(events, whole[number - 1], chance) for number, events in enumerate(whole)]


def measure(folder, develop):
    train, whole = split(folder, develop)
    norms, seconds = learn(train)
    print(f"{folder.name}: fitted {len(train)} sessions in {seconds:.1f} s of CPU")
    for has_state in (True, False):
        print("  with state rows" if has_state else "  with the state rows taken out")
        compare(NormScorer(norms), whole, has_state, develop)


def compare(judge, sessions, has_state, develop):
    whole, recipe = rows_of(sessions, has_state), judge.norms.settings
    verdicts = [judge.score(events) for events in whole]
    print(f"  {np.mean([v.off_script for v in verdicts]):.1%} of {len(whole)} whole ones flagged")
    print(f"  {'damage':20}{'AUC':>7}{'flagged':>9}{'paper':>7}")
    paper = [judge.likelihood.of(events, recipe) for events in whole]
    # Developing never sees the damage that the score was not designed for.
    for damage in DESIGNED_FOR + ([] if develop else NOT_DESIGNED_FOR):
        copies = rows_of(damaged(sessions, damage), has_state)
        theirs = [judge.score(events) for events in copies]
        ours = auc([v.typicality for v in verdicts], [v.typicality for v in theirs])
        baseline = auc(paper, [judge.likelihood.of(events, recipe) for events in copies])
        flagged = np.mean([verdict.off_script for verdict in theirs])
        print(f"  {damage.__name__:20}{ours:7.3f}{flagged:9.0%}{baseline:7.2f}")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--corpus", nargs="+", default=["star", "teach", "casino"])
    parser.add_argument("--develop", action="store_true", help="measure on a fifth of train")
    options = parser.parse_args()
    for corpus in options.corpus:
        measure(options.data / corpus, options.develop)
