import math
import os
import subprocess
import sys

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from offbook.errors import OffbookError
from offbook.events import Event, Session
from offbook.norms.graph import View, plan_network
from offbook.norms.model import Norms
from offbook.norms.settings import NormSettings
from offbook.norms.typicality import NormScorer


def encoded(norms):
    return msgspec.json.encode(norms, enc_hook=lambda array: (array.dtype.name, array.tolist()))


def clusters(norms):
    return {cluster.name: set(cluster.objects) for cluster in norms.repertoire.clusters}


@pytest.mark.parametrize("size", [1, 3, 40])
@pytest.mark.parametrize("kinds", [{"say"}, {"act"}, {"say", "act", "state"}])
def test_small_and_partial_logs_give_finite_scores(learn, meals, size, kinds):
    sample = [Session(s.id, [e for e in s.events if e.kind in kinds]) for s in meals[:size]]
    norms, weights = learn(sample)
    assert len(weights) == size
    assert all(0 < weight <= 1 for weight in weights)
    for method in ("structure", "ngrams"):
        for events in (meals[-1].events, [], [Event(kind="say", role="ghost", text="🍺")]):
            score = NormScorer(norms, method).score(events).typicality
            assert math.isfinite(score)
            assert 0 < score <= 1
    assert bool(plan_network(norms, View(talk=True)).edges) or size < 3


def test_those_who_misbehaved_weigh_little(meals, fitted):
    def misbehaved(session):
        acts = [str(event) for event in session.events if event.kind == "act"]
        return "customer touch Bill" not in acts or acts.count("chef cook Pie") > 3

    weights = np.array(fitted[1])
    bad = np.array([misbehaved(session) for session in meals])
    assert bad.any()
    assert weights[bad].mean() < 0.4
    assert weights[~bad].mean() > 0.95


def test_objects_cluster_by_what_each_role_does_with_them(norms):
    found = clusters(norms).values()
    assert {"Water", "Beer", "Wine", "Coffee", "Tea"} in found
    assert {"Chair", "Stool"} in found
    assert any(things >= {"Steak", "Pie", "Soup"} and "Bill" not in things for things in found)
    growth = norms.growth
    assert growth.clustered_actions[-1] < growth.actions[-1] / 2
    assert growth.words == sorted(growth.words)


def test_authors_correct_and_name_clusters(learn, meals):
    settings = NormSettings(clusters={"Hot": ["Tea", "Coffee"]}, names={"Beer": "Cold"})
    norms, _ = learn(meals[:40], settings)
    assert clusters(norms)["Hot"] == {"Tea", "Coffee"}
    assert clusters(norms)["Cold"] == {"Water", "Beer", "Wine"}
    assert "bartender pour Hot" in {str(action.command) for action in norms.actions}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (NormSettings(names={"Bere": "Drink"}), 'Did you mean "Beer"'),
        (NormSettings(clusters={"A": ["Beer"], "B": ["Beer"]}), "more than one"),
        (NormSettings(names={"Beer": "Door"}), "belongs to another"),
    ],
)
def test_mistaken_corrections_are_refused(learn, meals, settings, message):
    with pytest.raises(OffbookError, match=message):
        learn(meals[:20], settings)


def test_an_authors_method_and_threshold_are_used(learn, meals):
    judge = NormScorer(learn(meals[:20], NormSettings(method="ngrams", threshold=0.999))[0])
    verdict = judge.score(meals[-1].events)
    assert verdict.typicality == pytest.approx(
        judge.likelihood.of(meals[-1].events, judge.norms.settings)
    )
    assert verdict.off_script


def test_nothing_private_is_kept(learn, written):
    sessions = [written(n, "ann: the elm is old", "ann: down the road") for n in range(6)]
    for n in range(6):
        rows = written(0, "ann: I am Zebulon of elm road", "ann: elm road", "ann sign Book").events
        rows.append(Event(kind="state", id="ann", variable="phone", value="5550199"))
        sessions.append(Session(f"visit{n}", [replace(row, player="player77") for row in rows]))
    norms, _ = learn(sessions)
    stored = encoded(norms).decode().lower()
    for secret in ("zebulon", "elm road", "5550199", "player77"):
        assert secret not in stored
    model = norms.baseline.words["ann"]
    pairs = [divmod(key, len(model.vocabulary)) for key in model.levels[0].keys.tolist()]
    spelled = {(model.vocabulary[a], model.vocabulary[b]) for a, b in pairs}
    assert ("the", "elm") in spelled
    assert ("elm", "road") not in spelled
    assert b"zebulon" in encoded(learn(sessions, trust_logs=True)[0])


def test_norms_are_plain_data(learn, meals):
    norms, _ = learn(meals[:10])
    loaded = msgspec.json.decode(
        encoded(norms), type=Norms, dec_hook=lambda _, array: np.array(array[1], array[0])
    )
    assert NormScorer(loaded).score(meals[-1].events) == NormScorer(norms).score(meals[-1].events)


def test_learning_is_the_same_whatever_the_hash_seed():
    script = """
import hashlib, msgspec
from offbook.examples.restaurant.players import simulate
from offbook.build.counts import count
from offbook.build.learning import fit
from offbook.story.settings import Settings
fitted = fit(count(simulate(8), str), Settings(trust_logs=True), str)
print(hashlib.sha256(msgspec.json.encode(fitted, enc_hook=lambda a: a.tolist())).hexdigest())
"""
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert one == other
