import sys
from xml.etree import ElementTree

import pytest

from offbook.errors import OffbookError
from offbook.examples.restaurant import players
from offbook.norms.graph import MOST_EDGES, View, overlay, plan_network
from offbook.norms.views.drawing import RED, render, to_dot


def edges(network):
    return {(str(tail), str(head)): share for (tail, head), share in network.edges.items()}


def test_an_edge_is_the_share_of_sessions_that_hold_it(learn, written):
    twice = ["ann open Door", "bob wave", "ann shut Door", "ann open Door", "ann shut Door"]
    norms, _ = learn([*[written(n, *twice) for n in range(3)], written(3, "ann open Door")])
    everything = {
        ("start", "ann open Door"): 1,
        ("ann open Door", "ann shut Door"): 0.75,
        ("ann shut Door", "ann open Door"): 0.75,
        ("ann shut Door", "end"): 0.75,
        ("ann open Door", "end"): 0.25,
    }
    assert edges(plan_network(norms, View("Ann", alpha=0, beta=0))) == everything
    del everything["ann open Door", "end"]
    assert edges(plan_network(norms, View("ann", alpha=0, beta=0.25))) == everything


def test_alpha_leaves_out_the_thieves(norms):
    def steps(alpha):
        return set(map(str, plan_network(norms, View("customer", alpha, beta=0)).nodes))

    assert "customer pickup Register" in steps(0) - steps(None)


def test_the_default_is_small_and_has_no_loose_ends(norms):
    network = plan_network(norms, View())
    drawn = [*network.edges, *network.faint]
    assert len(network.edges) <= MOST_EDGES
    assert {tail for tail, _ in drawn} == set(network.nodes) - {"end"}
    assert {head for _, head in drawn} == set(network.nodes) - {"start"}


def test_off_script_steps_are_red(norms, judge):
    network = plan_network(norms, View("customer"))
    (session,) = players.simulate(1, 7, 0, players.stolen_register)
    dot = to_dot(network, [overlay(judge, network.view, session.id, session.events)])
    red = "\n".join(line for line in dot.splitlines() if RED in line)
    assert "pickup Register" in red
    assert "inspect Menu" not in red


def test_a_name_from_the_logs_stays_text(learn, written):
    name = r'<b>"\N"&lt;\->x</b>'
    norms, _ = learn([written(n, f"ann open {name}") for n in range(4)])
    svg = ElementTree.fromstring(render(to_dot(plan_network(norms, View("ann"))), "svg"))
    assert f"open {name}" in [element.text for element in svg.iterfind(".//{*}text")]


def test_a_misspelled_role_gets_the_nearest(norms):
    with pytest.raises(OffbookError, match='Did you mean "waitress"'):
        plan_network(norms, View("waitres"))


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(OffbookError, match=r'pip install "\.\[report\]"'):
        render("digraph {}", "svg")
