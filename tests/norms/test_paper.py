"""The paper's own examples of clustering, drawing and browsing."""

from offbook.events import Command
from offbook.norms.graph import View, overlay, plan_network
from offbook.norms.learn.affordances import cluster_objects
from offbook.norms.lexicon import OBJECT, Action, Assignment
from offbook.norms.settings import NormSettings, Recipe
from offbook.norms.typicality import NormScorer
from offbook.norms.views.browser import Masker, browse
from offbook.norms.views.drawing import SESSION_COLOURS, SHARED, to_dot
from offbook.words.privacy import Privacy


def test_where_a_thing_is_picked_up_parts_food_from_drink():
    places = {"Steak": "Counter", "Salmon": "Counter", "Beer": "Bar", "Wine": "Bar"}
    actions = {Action(Command("waitress", "wipe", place)): 1 for place in places.values()}
    for thing, place in places.items():
        lying = (Assignment(OBJECT, "on", place),)
        actions[Action(Command("waitress", "pickup", thing), lying)] = 50
        actions[Action(Command("customer", "eat", thing))] = 50
    actions[Action(Command("customer", "sit", "Steak"))] = 1  # too rare to be an affordance
    found = [set(cluster.objects) for cluster in cluster_objects(actions, NormSettings())]
    assert {"Steak", "Salmon"} in found
    assert {"Beer", "Wine"} in found


def test_two_sessions_are_purple_where_they_agree(learn, written):
    ways = [["ann open Door", "ann wave Hat"], ["ann open Door", "ann ring Bell"]]
    sessions = [written(n, *ways[n % 3 > 0]) for n in range(12)]
    norms, _ = learn(sessions)
    network = plan_network(norms, View("ann", alpha=0, beta=0))
    walks = [
        overlay(NormScorer(norms), network.view, each.id, each.events) for each in sessions[:2]
    ]
    lines = to_dot(network, walks).splitlines()
    colours = {"open Door": SHARED, "wave Hat": SESSION_COLOURS[0], "ring Bell": SESSION_COLOURS[1]}
    for step, colour in colours.items():
        assert f' color="{colour}"' in next(line for line in lines if f'label="{step}"' in line)


def test_the_browser_gives_the_likely_next_acts_and_the_talk_between(learn, written):
    ways = [
        *[["ann pickup Fruit", "ann: on the house", "bob: nice bananas", "ann place Fruit"]] * 3,
        *[["ann pickup Fruit", "ann place Fruit"]] * 2,
        *[["ann pickup Fruit", "bob: put that back", "ann eat Fruit"]] * 4,
    ]
    sessions = [written(n, *rows) for n, rows in enumerate(reversed(ways))]
    norms, _ = learn(sessions)
    browser = browse(norms, sessions, Masker(norms, Privacy(None)))
    place, eat = next(j for j in browser.junctions if j.act == "ann pickup Fruit").branches
    assert (place.act, place.times, eat.times) == ("ann place Fruit", 5, 4)
    heard = [([browser.rows[row][1] for row in rows], n) for rows, n in place.conversations]
    assert heard == [(["on the house", "nice bananas"], 3), ([], 2)]


def test_odd_talk_lowers_the_likelihood_of_ordinary_acts(learn, written):
    meal = ["bob eat Pie", "bob: the bill please", "bob pay Bill"]
    likelihood = NormScorer(learn([written(n, *meal) for n in range(8)])[0]).likelihood
    usual, odd = written(0, *meal), written(0, meal[0], "bob: come home with me", meal[2])
    assert likelihood.of(odd.events, Recipe(mix=1)) == likelihood.of(usual.events, Recipe(mix=1))
    assert likelihood.of(odd.events, Recipe()) < likelihood.of(usual.events, Recipe()) / 2
