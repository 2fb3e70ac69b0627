"""Learning curves, and what each part of the ranking adds. Learn on `train`, measure on `dev`.

Each figure but those for all sessions is the mean over three samples, on 300 sessions of `dev`.
"""

from functools import partial
from random import Random
from statistics import fmean
from unittest.mock import patch

from corpora import data_folder, learned, sessions, star_next_turn, teach_next_act

from offbook import Story
from offbook.character import coherence, critics
from offbook.learned import ranker
from offbook.moves.learn import kinds, language
from offbook.moves.model import Binding

BASIC = (coherence.unfilled_slot, critics.required_role, critics.unmet_precondition)
IN_PLAY = {
    "no reranker": (ranker, "BLEND", 1),
    "no critics of custom": (coherence, "CRITICS", BASIC),
}
IN_LEARNING = {
    "no words bound to things": (language, "fit_binding", lambda *_: Binding({}, [], [], [], [])),
    "kinds by wording alone": (kinds, "ROUNDS", 0),
}


def curve(corpus, train, held_out, measure):
    def show(label, stories, method=None):
        part = held_out[:300] if len(stories) > 1 else held_out
        found = [measure(Story(built, method), held_out=part) for built in stories]
        spread = f" ({min(found):.1%} to {max(found):.1%})" * (len(found) > 1)
        print(f"{corpus}, {label}: {fmean(found):.1%}{spread}", flush=True)

    def samples(size):
        return [learned(Random(seed).sample(train, size)) for seed in range(3)]

    for size in (10, 40, 200):
        show(f"{size} sessions", stories := samples(size))
        show(f"{size} sessions, the paper's method", stories, "paper")
    for label, change in IN_PLAY.items():
        with patch.object(*change):
            show(f"200 sessions, {label}", stories)
    for label, change in IN_LEARNING.items():
        with patch.object(*change):
            show(f"200 sessions, {label}", samples(200))
    show("all sessions", stories := [learned(train)])
    show("all sessions, the paper's method", stories, "paper")


def main():
    data = data_folder(__doc__)
    measures = {"star": partial(star_next_turn, data=data), "teach": teach_next_act}
    for corpus, measure in measures.items():
        train, held_out = (sessions(data, corpus, split) for split in ("train", "dev"))
        curve(corpus, train, Random(0).sample(held_out, len(held_out)), measure)


if __name__ == "__main__":
    main()
