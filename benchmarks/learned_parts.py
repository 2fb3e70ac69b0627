"""Learning curves, and what each part of the ranking adds. Learn on `train`, measure on `dev`."""

from random import Random
from unittest.mock import patch

from corpora import data_folder, sessions, star_next_turn, teach_next_act

from offbook import Story
from offbook.build.counts import count
from offbook.build.learning import fit
from offbook.character import coherence, critics
from offbook.memory.thread import ranker
from offbook.memory.thread.learn import kinds, language
from offbook.memory.thread.model import Binding
from offbook.story.settings import Settings


def learn(games):
    return fit(count(games, str), Settings(), str)


def main():
    data = data_folder(__doc__)
    measures = {
        "star": lambda *given: star_next_turn(given[0], data, given[1]),
        "teach": teach_next_act,
    }
    for corpus, measure in measures.items():
        train, held_out = sessions(data, corpus, "train"), sessions(data, corpus, "dev")
        Random(0).shuffle(train)

        def show(label, built, method=None, corpus=corpus, measure=measure, held_out=held_out):
            print(f"{corpus}, {label}: {measure(Story(built, method), held_out):.1%}", flush=True)

        for size in (10, 40, 200, len(train)):
            built = learn(train[:size])
            show(f"{size} sessions", built)
            show(f"{size} sessions, the paper's method", built, "paper")
        with patch.object(ranker, "BLEND", 1):
            show("no reranker", built)
        basic = (coherence.unfilled_slot, critics.required_role, critics.unmet_precondition)
        with patch.object(coherence, "CRITICS", basic):
            show("no critics of structure", built)
        with patch.object(language, "fit_binding", lambda *_: Binding({}, [], [], [], [])):
            show("no words bound to things or values", learn(train))
        with patch.object(kinds, "ROUNDS", 0):
            show("kinds by wording alone", learn(train))


if __name__ == "__main__":
    main()
