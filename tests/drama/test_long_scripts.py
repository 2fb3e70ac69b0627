from offbook.authoring.check_drama import check_drama


def test_check_gets_through_a_script_with_more_pauses_than_a_usual_play_has_turns(written):
    story = written("".join(f"== b{n}\nAnn: Line {n}.\n...\n" for n in range(330)))
    assert "never-reached" not in [each.code for each in check_drama(story, plays=5)]
