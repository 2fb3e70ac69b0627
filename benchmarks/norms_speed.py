"""CPU time of the norms, beside NLTK's n-grams and pm4py's directly-follows graph.

Needs `pip install nltk pm4py`. Run with OPENBLAS_NUM_THREADS=1.
"""

import gzip
import io
import time
from math import log

import msgspec
import numpy as np
from corpora import arguments
from norms_damage import learn

from offbook.arrays import Numbering, ints
from offbook.logs.read import read_sessions
from offbook.norms.baseline import EVERYONE, streams
from offbook.norms.graph import View, directly_follows, plan_network
from offbook.norms.learn.katz import fit_katz
from offbook.norms.model import Norms
from offbook.norms.ngrams import START, STOP, Ngrams
from offbook.norms.typicality import NormScorer
from offbook.norms.views.report import report_html
from offbook.norms.watch import Watch


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return result, time.process_time() - start


def our_ngrams(train, test, order):
    model = Ngrams(fit_katz(train, order, by_game=False))
    return [np.log(model.probabilities([START, *game, STOP], order)[1:]).sum() for game in test]


def nltk_ngrams(train, test, order):
    # NLTK has no Katz model. Lidstone's is its quickest that gives finite scores.
    from nltk.lm import Lidstone
    from nltk.lm.preprocessing import pad_both_ends, padded_everygram_pipeline
    from nltk.util import ngrams

    model = Lidstone(0.1, order)
    model.fit(*padded_everygram_pipeline(order, train))
    grams = (ngrams(pad_both_ends(game, order), order) for game in test)
    return [sum(log(model.score(gram[-1], gram[:-1])) for gram in game) for game in grams]


def compare_ngrams(train, test):
    import nltk.lm  # noqa: F401 (so that importing is not timed)

    for lens, name, order in ((1, "word bigrams", 2), (0, "act 4-grams", 4)):
        games = [
            [streams(each.events, {})[lens].get(EVERYONE, []) for each in part]
            for part in (train, test)
        ]
        ours, theirs = (timed(fit, *games, order)[1] for fit in (our_ngrams, nltk_ngrams))
        print(f"  {name}: {ours:.3f} s, NLTK {theirs:.2f} s: {theirs / ours:.1f}x")


def our_graph(sessions):
    ids = Numbering()
    paths = [[ids[e.command] for e in each.events if e.kind == "act"] for each in sessions]
    steps = ints(step for path in paths for step in path)
    return directly_follows(steps, ints(map(len, paths)), len(ids))


def pm4py_graph(rows):
    import pandas as pd
    import pm4py

    acts = rows[rows.kind == "act"].reindex(columns=["session", "role", "verb", "object", "target"])
    acts = acts.astype(object).fillna("").astype(str)
    acts["activity"] = acts.role.str.cat([acts.verb, acts.object, acts.target], sep=" ")
    acts["order"] = pd.to_datetime(acts.index, unit="s")
    return pm4py.discover_dfg(acts, "activity", "order", "session")


def compare_graphs(path):
    import pandas as pd
    import pm4py  # noqa: F401 (so that importing is not timed)

    def decode():
        return msgspec.json.Decoder().decode_lines(gzip.decompress(path.read_bytes()))

    floor = timed(decode)[1]
    sessions, reading = timed(lambda: list(read_sessions([path])))
    counting = timed(our_graph, sessions)[1]
    rows, their_reading = timed(lambda: pd.read_json(path, lines=True, dtype=False))
    their_counting = timed(pm4py_graph, rows)[1]
    ratio = (their_reading + their_counting) / (reading + counting)
    print(f"  graph from the file: {ratio:.1f}x; unzipping and decoding alone take {floor:.2f} s")
    print(f"    ours:  reading {reading:.2f} s, counting {counting:.3f} s")
    print(f"    pm4py: reading {their_reading:.2f} s, counting {their_counting:.3f} s")


def measure_play(norms, test):
    arrays = []

    def locate(array):
        arrays.append(array)
        return len(arrays) - 1

    text = msgspec.json.encode(norms, enc_hook=locate)
    size = len(text) + sum(array.nbytes for array in arrays)
    packed = io.BytesIO()
    np.savez_compressed(packed, *arrays)

    def load():
        stored = np.load(io.BytesIO(packed.getvalue()))
        return NormScorer(
            msgspec.json.decode(text, type=Norms, dec_hook=lambda _, n: stored[f"arr_{n}"])
        )

    judge, seconds = timed(load)
    print(f"  norms: {size / 1e6:.1f} MB, unpacked and ready in {seconds:.3f} s")
    times = []
    for session in test:
        watch = Watch()
        start = time.perf_counter()
        for moment in judge.follower.replay(session.events):
            judge.observe(watch, *moment)
            judge.verdict(watch)
            times.append(-start + (start := time.perf_counter()))
    median, high = np.quantile(times, [0.5, 0.99]) * 1e6
    print(f"  an event and its verdict: median {median:.0f} µs, 99th percentile {high:.0f} µs")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--corpus", nargs="+", default=["star", "teach"])
    options = parser.parse_args()
    for corpus in options.corpus:
        path = options.data / corpus / "train.jsonl.gz"
        print(corpus)
        compare_graphs(path)
        train, reading = timed(lambda path: list(read_sessions([path])), path)
        test = list(read_sessions([path.with_name("dev.jsonl.gz")]))
        compare_ngrams(train, test)
        norms, seconds = learn(train)
        print(f"  fitting: {seconds:.1f} s")
        print(f"  graph from the norms: {timed(plan_network, norms, View())[1]:.3f} s")
        measure_play(norms, test)
        print(f"  report, with reading: {reading + timed(report_html, norms, train)[1]:.1f} s")
