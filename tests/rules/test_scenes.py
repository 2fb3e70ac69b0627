import re

import msgspec
import pytest

from offbook.errors import OffbookError
from offbook.rules.book import Character
from offbook.rules.compile import compile_rules
from offbook.rules.state import State
from offbook.rules.understander import Understander

CAST = [Character("Grace", "she"), Character("Trip", "he"), Character("Vince", "he")]


def rule(name, declare=""):
    return f"(defrule {name} (declare {declare}) (template (go)) => (assert (DA {name})))"


def saved(state):
    return msgspec.json.decode(msgspec.json.encode(state), type=State)


def write(folder, **files):
    (folder / "rules").mkdir()
    for name, text in files.items():
        (folder / "rules" / f"{name}.rules").write_text(text)
    return sorted(folder.glob("rules/*.rules"))


def test_a_switch_keeps_shared_and_global_rules(tmp_path):
    paths = write(
        tmp_path,
        main=f"""{rule("always")} (defbeat door (include "outer.rules") {rule("door")})
                 (defbeat bar (include inner) (include outer)) (defbeat bed)""",
        outer=f"(include inner.rules) {rule('outer')}",
        inner=rule("inner"),
    )
    understander, state, heard = Understander(compile_rules(paths)), State(), []
    for beat in (None, "door", "bar", "bed", "door"):
        understander.switch(state, beat)
        heard.append(" ".join(act.args[0] for act in understander.understand("go", state).acts))
    in_door = "always inner outer door"
    assert heard == ["always", in_door, "always inner outer", "always", in_door]
    assert understander.book.rules[1].file == "rules/inner.rules"
    with pytest.raises(OffbookError, match='Did you mean "door"'):
        understander.switch(state, "dor")


def test_a_loop_of_includes_is_named(tmp_path):
    with pytest.raises(OffbookError) as raised:
        compile_rules(write(tmp_path, a="(include b)", b="\n(include a)"))
    assert str(raised.value).startswith(
        "rules/b.rules:2:1: error[include-loop]: "
        "rules/a.rules includes rules/b.rules includes rules/a.rules"
    )


def test_a_past_beats_rules_fade(story):
    rules = rule("said", "(timeout 2)") + rule("timed", "(timeout 9 seconds)") + rule("plain")
    hear, state = story(f"(defbeat fight {rules})"), State("fight")
    state.seconds = 100
    assert {hear("go", state) for _ in range(3)} == {"(DA said) (DA timed) (DA plain)"}
    hear.understander.switch(state, None)
    state = saved(state)
    heard = [hear(line, state) for line in ("go", "", "go", "go")]
    assert heard == ["(DA said) (DA timed)", "", "(DA said) (DA timed)", "(DA timed)"]
    state.seconds += 9
    assert (hear("go", state), state.fading) == ("", {})


def test_a_global_rule_times_out_from_the_start(story):
    hear, state = story(rule("early", "(timeout 1)")), State()
    assert [hear("go", state), hear("go", state), hear("go")] == ["(DA early)", "", "(DA early)"]


def test_undefrule_holds_until_the_rules_beat_starts_again(story):
    text = f"(defbeat a (defrule stop (template (stop)) => (undefrule own)) {rule('own')})"
    hear, state = story(text), State("a")
    assert [hear("go", state), hear("stop", state), hear("go", state)] == ["(DA own)", "", ""]
    assert story(rule("added") + text)("go", saved(state)) == "(DA added)"
    hear.understander.switch(state, None)
    hear.understander.switch(state, "a")
    assert hear("go", state) == "(DA own)"


def test_a_state_may_name_rules_that_are_gone(story):
    assert story(rule("r"))("go", State(fading={"old": (0, 0)}, undefined=["older"])) == "(DA r)"


def test_pronouns_follow_the_last_mention_for_two_utterances(story):
    hear, state = (
        story("(include standard)", cast=CAST, things=[("vase",) * 2, ("sofa",) * 2]),
        State(),
    )
    for line, referred in [
        ("it", ""),
        ("her and him", "Grace Trip"),
        ("the sofa, Vince and the vase", "sofa Vince vase"),
        ("it and he", "vase Vince"),
        ("it", "vase"),
        ("it and he", "Trip"),
    ]:
        state = saved(state)
        assert re.findall(r"DAReferTo (\w+)", hear(line, state)) == referred.split()
    hear("the sofa", state)
    assert [hear("it", state), hear("it")] == ["(DAReferTo sofa)", ""]


def test_the_last_thing_in_the_line_wins_whichever_rule_is_first(story):
    hear = story("""(defrule vase (template (toc vase)) => (assert (DAReferTo vase)))
                    (defrule sofa (template (toc sofa)) => (assert (DAReferTo sofa)))""")
    hear("the sofa and the vase", state := State())
    assert state.referents == {"it": ("vase", 1)}


def test_a_storys_name_is_never_respelled(story):
    text = "(defrule r (template (toc potato)) => (assert (DAFood)))"
    assert [story(text)("Ptato"), story(text, things=[("Ptato",) * 2])("Ptato")] == ["(DAFood)", ""]
