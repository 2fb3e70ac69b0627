from zipfile import ZipFile

import pytest
from msgspec.structs import replace

import offbook
from offbook.logs.read import read_sessions
from offbook.logs.write import write_log

COMMON = ["a: who are you", "b: my name is nobody", "a: good"]
SECRET = [
    "door.code=8675309",
    "a: who are you",
    "b: i come from Zanzibar",
    "b note Form",
    "form.code=quokka",
]


def stored(story, tmp_path):
    story.write(tmp_path / "story.offbook")
    with ZipFile(tmp_path / "story.offbook") as archive:
        return b"".join(map(archive.read, archive.namelist())).lower()


@pytest.mark.parametrize(("players", "kept"), [(1, False), (2, False), (3, True)])
def test_words_and_values_need_three_players(learn_games, tmp_path, players, kept):
    content = stored(learn_games([COMMON] * 3 + [SECRET] * players), tmp_path)
    assert [each in content for each in (b"zanzibar", b"quokka", b"8675309")] == [kept] * 3


def test_a_private_number_does_not_name_a_speech_act(learn_games, tmp_path):
    games = [["a: hello", f"b: call me on 555010{n}", "a: will do"] for n in range(6)]
    assert b"55501" not in stored(learn_games(games), tmp_path)


def test_trusted_logs_are_kept_whole(learn_games):
    story = learn_games([SECRET], trust_logs=True)
    assert story.start("a").say("who are you").events[0].text == "i come from Zanzibar"
    assert story.built.learned.withheld == 0


def test_common_words_in_a_rare_order_are_withheld(learn_games, tmp_path):
    games = [["a: 42", "b: elm", "a: street"]] * 3 + [["a: 42 elm street"] * 9]
    assert b"42 elm" not in stored(learn_games(games), tmp_path)


def test_one_player_in_many_sessions_is_one_player(write_games, tmp_path):
    rows = [row for session in read_sessions([write_games([SECRET] * 9)]) for row in session.events]
    people = [replace(row, player=f"id-{row.role}") if row.role else row for row in rows]
    write_log(tmp_path / "people.jsonl", people)
    content = stored(offbook.learn(tmp_path / "people.jsonl"), tmp_path)
    assert not any(each in content for each in (b"zanzibar", b"quokka", b"8675309", b"id-a"))


def test_a_withheld_line_still_teaches_and_is_voiced_by_the_nearest(learn_games):
    names = ["ann", "bob", "cy"]
    games = [["a: ring the bell", f"b: the bell is broken {name}"] for name in names]
    games += [["a: hello", "b: go away", "a: why", "b: the bell is broken"]] * 3
    story = learn_games(games)
    turn = story.start("a").say("ring the bell")
    assert turn.events[0].text == "the bell is broken"
    assert turn.why[0].source.index == 3
    assert story.built.learned.withheld == 3 / 18


def test_with_nothing_to_say_a_character_still_answers(learn_games):
    assert [each.text for each in learn_games([COMMON]).start("a").say("who are you").events] == [
        "…"
    ]


def test_generated_rows_are_not_learned_from(write_games, tmp_path):
    rows = [row for session in read_sessions([write_games([SECRET] * 5)]) for row in session.events]
    write_log(tmp_path / "mixed.jsonl", [replace(row, generated=row.role == "b") for row in rows])
    story = offbook.learn(tmp_path / "mixed.jsonl", trust_logs=True)
    assert story.roles == ["a"]
    assert b"quokka" not in stored(story, tmp_path)


def test_a_session_in_three_exports_is_one_player(write_games, tmp_path):
    logs = [write_games([SECRET, *[COMMON] * size], f"{size}.csv") for size in (1, 2, 3)]
    assert b"zanzibar" not in stored(offbook.learn(logs), tmp_path)
