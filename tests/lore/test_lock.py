import tomllib

import pytest

from offbook.errors import OffbookError
from offbook.lore.build import assemble
from offbook.lore.build.lock import digest

BEES = "I keep seven hives of bees in the old garden."
WHERE = "Where do you keep seven hives of bees?"


@pytest.fixture
def decide(story, tmp_path):
    """Build, then add a decision on the `where` line at the very end of the lock."""

    def write(keys, more=""):
        id_ = next(x.id for x in story(mara=BEES + more).lines if x.pattern == "where")
        with (tmp_path / "lines.lock").open("a") as lock:
            lock.write(f"# my note\n[lines.{id_}]\n{keys}\n[learned.x1]\nban = true\n")
        return id_

    return write


def test_ids_survive_other_lines_and_small_edits(story):
    before = {line.pattern: line.id for line in story(mara=BEES).lines}
    edited = story(mara=f"The cook hid a pie in the barn.\n{BEES.replace('old', 'walled')}")
    assert {x.pattern: x.id for x in edited.lines if x.sentence == 1} == before
    other = story(mara="I keep a sword under the bed.")
    assert {line.id for line in other.lines}.isdisjoint(before.values())


def test_a_rewording_survives_rebuilds_and_so_does_all_else_written(story, decide, play, tmp_path):
    decide('answer = "Out back, where {mara|I|you|she} can hear them."')
    story()
    assert play(story()).ask("mara", WHERE) == "Out back, where I can hear them."
    text = (tmp_path / "lines.lock").read_text()
    assert "# my note" in text
    assert tomllib.loads(text)["learned"] == {"x1": {"ban": True}}


def test_a_ban_is_kept_while_its_sentence_is_gone(story, decide, play):
    id_ = decide("ban = true")
    for _ in range(2):
        assert [warning.code for warning in story(mara="I sell cheese.").warnings] == ["lost-line"]
    restored = story(mara=BEES.replace("old", "new"))
    assert restored.warnings == ()
    with pytest.raises(OffbookError, match="not on offer"):
        play(restored).answer("mara", id_)


def test_a_rewording_of_a_changed_line_is_reported_until_it_is_looked_at(story, decide, tmp_path):
    decide('answer = "In the old garden, dear."')
    story()
    for _ in range(2):
        edited = story(mara=BEES.replace("old", "new"))
        assert [w.code for w in edited.warnings] == ["stale-decision"]
        assert not any("old garden" in line.answer for line in edited.lines)
    lock = tmp_path / "lines.lock"
    lock.write_text(lock.read_text().replace("old garden, dear", "new garden, dear"))
    assert story().warnings == ()
    assert any("new garden, dear" in line.answer for line in story().lines)


@pytest.mark.parametrize(
    ("keys", "full"),
    [
        ('question = "Where?"\nanswer = "in the old garden."', "seven hives"),
        ('answer = "Out back."', "Out back."),
        ('answer = "Out back."\nfull = "They are out back."', "They are out back."),
    ],
)
def test_the_full_answer_changes_only_with_new_words(story, decide, keys, full):
    id_ = decide(keys)
    assert full in next(line.full for line in story().lines if line.id == id_)


def test_a_full_answer_cannot_leak_a_secret(story, decide):
    id_ = decide('full = "By the silver key."', "\nI own [a silver key](#key).")
    assert next(line.gives for line in story().lines if line.id == id_) == ("key",)


def test_a_rewording_that_an_earlier_version_stamped_is_still_set_aside(story, decide, tmp_path):
    id_ = decide('answer = "Out back."')
    old = digest("Decision(question='', answer='Out back.', approve=False, ban=False, note='')")
    with (tmp_path / "lines.lock").open("a") as lock:
        lock.write(f'# ["{id_}","decided","{old} 00000000"]\n')
    assert [warning.code for warning in story().warnings] == ["stale-decision"]


def test_a_rewording_cannot_leak_a_secret(story, decide):
    id_ = decide(
        'question = "Where are the bees, and the silver keys?"', "\nI own [a silver key](#key)."
    )
    assert next(line.needs for line in story().lines if line.id == id_) == ("key",)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("format = 1", "format = 2", "newer-format"),
        ("ban = true", "bann = true", "bad-setting"),
        ("ban = true", "<<<<<<< ours", "merge-marks"),
        ("ban = true", "ban =", "bad-toml"),
        ("ban = true", 'answer = "{nobody|I|you|he}"', "bad-slot"),
        ('# ["', '# ["x", "', "bad-lock"),
    ],
)
def test_a_damaged_lock_is_refused_and_left_alone(story, decide, tmp_path, old, new, code):
    decide("ban = true")
    lock = tmp_path / "lines.lock"
    lock.write_text(damaged := lock.read_text().replace(old, new))
    with pytest.raises(OffbookError) as raised:
        story()
    assert (raised.value.code, lock.read_text()) == (code, damaged)


def test_a_decision_saved_during_a_build_is_not_overwritten(story, tmp_path, monkeypatch):
    story(mara=BEES)
    lock = tmp_path / "lines.lock"
    edited = lock.read_text().replace("format = 1", "format = 1\n[lines.a]\nban = true")
    monkeypatch.setattr(assemble, "check_names", lambda *_: lock.write_text(edited))
    story(mara=BEES + "\nI sell honey.")
    assert lock.read_text() == edited


def test_a_decision_holds_when_only_the_generator_has_reworded_its_line(story, decide, tmp_path):
    id_ = decide('answer = "Out back."')
    now = next(f"{x.question} in the old garden." for x in story().lines if x.id == id_)
    then = "where 'd {mara|I|you|Mara} keep hives? in the old garden."
    lock = tmp_path / "lines.lock"
    assert now in lock.read_text()
    lock.write_text(lock.read_text().replace(now, then).replace(digest(now), digest(then)))
    rebuilt = story()
    assert rebuilt.warnings == ()
    assert next(line.answer for line in rebuilt.lines if line.id == id_) == "Out back."


def test_a_decision_holds_when_the_generator_has_a_new_name_for_someone(story, tmp_path):
    lines = story(mara="The mayor is Mrs Dimmock. She sells eels.").lines
    line = next(x for x in lines if x.question == "what does Mrs Dimmock sell?")
    lock = tmp_path / "lines.lock"
    then = lock.read_text().replace(line.question, "what does the mayor sell?")
    lock.write_text(f'{then}[lines.{line.id}]\nanswer = "Fish."\n')
    rebuilt = story()
    assert rebuilt.warnings == ()
    assert next(x.answer for x in rebuilt.lines if x.id == line.id) == "Fish."
