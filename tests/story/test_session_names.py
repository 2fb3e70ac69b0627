"""A story has each session once, under a name that it keeps."""

import pytest

from offbook.authoring.ratings import own_ratings, rate
from offbook.logs.read import read_sessions
from tests.server.clients import command


def log(path, *players, id_="1"):
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = (f"{id_},say,a,line {n} of {player},{player}\n" for n, player in enumerate(players))
    path.write_text("session,kind,role,text,player\n" + "".join(rows))
    return path


def owners(story):
    return {each.id: each.events[0].player for each in read_sessions([story / "logs"])}


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_rating_stays_with_its_game_when_a_log_that_sorts_first_has_its_id(tmp_path, by_hand):
    log((story := tmp_path / "story") / "logs/may.csv", "ann")
    if by_hand:
        rate(story, "1", 7)
        log(story / "logs/april.csv", "bob")
    else:
        (story / "ratings.csv").write_text("session,rating\n1,7\n")
        command("add", story, log(tmp_path / "april.csv", "bob"))
    assert owners(story) == {"1": "ann", "april.csv:1": "bob"}
    command("forget", story, "--player", "bob")
    assert (owners(story), own_ratings(story)) == ({"1": "ann"}, {"1": 7})


def test_a_name_outlasts_the_session_that_it_made_way_for(tmp_path):
    story = tmp_path / "story"
    command("add", story, log(tmp_path / "a.csv", "ann"), log(tmp_path / "b.csv", "bob"))
    rate(story, "1", 2)
    rate(story, "b.csv:1", 7)
    command("forget", story, "--player", "ann")
    assert (owners(story), own_ratings(story)) == ({"b.csv:1": "bob"}, {"b.csv:1": 7})
    assert "b.csv:1" in command("score", story, story / "logs", "--json")


def test_the_name_of_a_deleted_log_is_not_given_out_again(tmp_path):
    command("add", story := tmp_path / "story", log(tmp_path / "a.csv", "ann"))
    (story / "logs/a.csv").unlink()
    command("add", story, log(tmp_path / "b.csv", "bob"))
    assert owners(story) == {"b.csv:1": "bob"}


def test_a_game_that_has_gone_on_takes_the_place_of_its_start(tmp_path):
    story, export = tmp_path / "story", tmp_path / "recorded.csv"
    for players in (["ann", "bob"], ["ann", "bob", "bob"], ["ann"]):
        command("add", story, log(export, *players))
    (game,) = read_sessions([story / "logs"])
    assert (game.id, len(game.events)) == ("1", 3)


def test_two_games_with_one_id_that_only_open_alike_are_both_kept(tmp_path):
    story = tmp_path / "story"
    command("add", story, log(tmp_path / "a.csv", ""), log(tmp_path / "b.csv", "", ""))
    assert len(owners(story)) == 2


@pytest.mark.parametrize("forgets", [False, True])
def test_renamed_logs_keep_their_sessions_names(tmp_path, forgets):
    story, first = tmp_path / "story", log(tmp_path / "a.csv", "ann")
    first.write_text(first.read_text() + "2,say,a,bye,cy\n")
    command("add", story, first, log(tmp_path / "b.csv", "bob"))
    if forgets:
        command("forget", story, "--player", "cy")
    before = owners(story)
    (story / "logs/old").mkdir()
    (story / "logs/a.csv").rename(story / "logs/old/z.csv")
    (story / "logs/b.csv").rename(story / "logs/0.csv")
    assert owners(story) == before
    command("add", story, log(tmp_path / "c.csv", "dee"))
    assert owners(story) == before | {"c.csv:1": "dee"}
