"""What an author records in a story folder: ratings, decisions, and examples from players."""

import pytest

import offbook
from offbook import Event
from offbook.authoring.forgetting import forget_everywhere
from offbook.authoring.ratings import own_ratings, rate, ratings_in
from offbook.authoring.teaching import accept_misses
from offbook.authoring.upkeep import add_logs
from offbook.build.decisions import decide_question
from offbook.events import Session
from offbook.hearing.teach.misses import Miss
from offbook.logs.write import write_log
from offbook.lore.build.lock import Decision, read_lock


def test_rating_leaves_other_raters_and_the_layout_alone(tmp_path):
    head = "\ufeffPlaytest 3\r\nNote;Rater;Session;Rating\r\nodd;ann;a;2\r\n"
    (path := tmp_path / "ratings.csv").write_bytes(f"{head};;a;3\r\n;Author;a;1".encode())
    rate(tmp_path, "a", 7)
    assert path.read_bytes().decode() == f"{head};author;a;7\r\n"
    rate(tmp_path, "a", None)
    assert ratings_in(path) == {"a": {"ann": 2}}


@pytest.mark.parametrize("session", ["=1+1", "'=1+1", "'tis", "007", 'a,"b"'])
def test_any_session_id_can_be_rated_and_none_is_a_formula(tmp_path, session):
    rate(tmp_path, session, 2)
    rate(tmp_path, session, 5)
    assert own_ratings(tmp_path) == {session: 5}
    assert "\n=" not in (tmp_path / "ratings.csv").read_text()


def test_a_decision_on_a_question_keeps_its_note(tmp_path):
    lock = tmp_path / "lines.lock"
    lock.write_text('format = 1\n# mine\n[lines.a-b]\napprove = true\nnote = "rude"\n')
    decide_question(tmp_path, "a-b", question='Who "x"?')
    assert read_lock(lock).decisions == {"a-b": Decision(question='Who "x"?', note="rude")}
    assert "# mine" in lock.read_text()
    decide_question(tmp_path, "a-b", question='Who "x"?')
    assert read_lock(lock).decisions["a-b"].note == "rude (confirmed)"


def test_forgetting_removes_what_came_from_that_player_alone(tmp_path):
    def game(player, *lines):
        rows = [Event(session=player, kind="say", role="a", text=x, player=player) for x in lines]
        return Session(player, rows)

    write_log(tmp_path / "logs/a.jsonl", game("bo", "a room").events)
    (tmp_path / "examples.csv").write_text("text,act\nhello,Greet\n")
    ann = game("ann", "hello", "a room", "I live at 9 Elm St")
    lines = tuple(row.text for row in ann.events)
    accept_misses(tmp_path, [Miss("id", 3, lines, "Room", True)], {"id": None})
    rate(tmp_path, "ann", 3)
    rate(tmp_path, "bo", 4)
    forget_everywhere(tmp_path, "ann", [ann])
    assert (tmp_path / "examples.csv").read_text() == "text,act\nhello,Greet\na room,Room\n"
    assert own_ratings(tmp_path) == {"bo": 4}
    with pytest.raises(offbook.OffbookError, match="unknown-player"):
        forget_everywhere(tmp_path, "cy")


def test_an_earlier_export_cannot_bring_back_a_game_that_was_never_learned(tmp_path):
    rows = [Event(session=x, kind="say", role="a", text=x, player="ann") for x in ("old", "new")]
    (story := tmp_path / "inn").mkdir()
    forget_everywhere(story, "ann", [Session("old", rows[:1])])
    write_log(tmp_path / "export.jsonl", rows)
    [(log, count)] = add_logs(story, [tmp_path / "export.jsonl"]).items()
    assert count == 1 and "old" not in log.read_text()
