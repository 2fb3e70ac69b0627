import msgspec
import pytest

from offbook.errors import OffbookError
from offbook.facts.store import FactStore
from offbook.rules.book import RuleBook
from offbook.rules.understanding import Listeners


def test_the_papers_examples_1_and_2_load_as_they_stand(load):
    understander = load("""(template ((ha ha) (tand I happy)) )
                           (template (I (tand <want:V> <drink:N>)) )""")
    for line, place in [("ha ha I am so happy", "story.rules:1"), ("I crave ale", "story.rules:2")]:
        assert [step.place for step in understander.understand(line).why.steps] == [place]


def test_the_papers_example_3(story):
    hear = story("""
        (defrule map_negative
          (template (I do not like you) )
          (HI_NOT) (DAReferTo ?x)
        =>
          (assert (DANegExcl ?x)))
        (defrule negative (template (toc not)) => (assert (HI_NOT)))
        (defrule you (template (toc you)) => (assert (DAReferTo Trip)))""")
    assert hear("I don't like you") == "(DAReferTo Trip) (DANegExcl Trip)"
    assert hear("I like you") == "(DAReferTo Trip)"


def test_why_tracks_down_the_papers_wrong_act(load):
    understander = load("""(defrule map_intimate (ask) (NOT) (ReferTo ?character)
                             => (DAIntimate ?character))
        (defrule question (template (why *)) => (assert (ask)))
        (defrule negative (template (toc not)) => (assert (NOT)))
        (defrule grace (template (toc Grace)) => (assert (ReferTo Grace)))
        (defrule money (template (toc -money)) => (assert (topic money)))""")
    assert str(understander.understand("Why can’t Grace handle mnoey?").why).splitlines() == [
        "words: why can not grace handle money",
        'spelling: "mnoey" read as "money"',
        "(DAIntimate Grace)",
        "  rule map_intimate (story.rules:1)",
        "    (ask)",
        "      rule question (story.rules:3)",
        '        "why" matched (why *)',
        "    (NOT)",
        "      rule negative (story.rules:4)",
        '        "not" matched (toc not)',
        "    (ReferTo Grace)",
        "      rule grace (story.rules:5)",
        '        "grace" matched (toc Grace)',
        "also fired:",
        "  rule money (story.rules:6) => (topic money)",
        '    "money" matched (toc -money)',
        '    retracted "money"',
    ]


def test_why_shows_which_of_several_templates_matched(load):
    understander = load("(defrule r (or (template (toc ale)) (template (toc wine))) => (DA))")
    [step] = understander.understand("red wine").why.steps
    assert (step.templates, step.words) == (("(toc wine)",), "wine")


def test_the_papers_retraction_spares_rules_of_the_same_salience(story):
    hear = story("""
        (defrule giAgree
          (declare (salience 80))  //the paper's comments
          (template (I -agree you))
          =>
          (assert (iAgree))
        )
        (defrule act (iAgree) => (assert (DAAgree)))
        (defrule same (declare (salience 80)) (template (toc agree)) => (assert (DASame)))
        (defrule lower (template (toc agree)) => (assert (DALower)))
        (defrule wild (template (I ? you)) => (assert (DAWild)))
        (defrule absent (template (tand you (tnot agree))) => (assert (DAAbsent)))""")
    assert hear("I agree you") == "(DASame) (DAAgree) (DAWild) (DAAbsent)"
    assert hear("you agree") == "(DASame) (DALower)"


@pytest.mark.parametrize("salience", [99, 50])
@pytest.mark.parametrize("idiom", ["-(high five)", "(high -{iFive})"])
def test_retraction_takes_what_was_built_on_the_words(story, salience, idiom):
    hear = story(f"""
        (defrule five (declare (salience {salience})) (template (toc five))
          => (assert (iFive ?startpos ?endpos)))
        (defrule count (declare (salience {salience})) (iFive ? ?) => (assert (iCount)))
        (defrule idiom (declare (salience 50)) (template (toc {idiom})) => (assert (DAAgree)))
        (defrule by-fact (iCount) => (assert (DACount)))
        (defrule by-span (template (toc {{iFive}})) => (assert (DAFive ?startpos)))""")
    assert hear("high five") == "(DAAgree)"
    assert hear("five") == "(DACount) (DAFive 1)"
    assert hear("high five and five ales") == "(DAAgree) (DACount) (DAFive 4)"


def test_an_idioms_own_fact_can_be_matched_and_then_retracted(story):
    hear = story("""
        (defrule idiom (declare (salience 9)) (template (toc -(high five)))
          => (assert (iYes ?startpos ?endpos)))
        (defrule no (declare (salience 5)) (template (no -{iYes})) => (assert (DANo)))
        (defrule yes (template (toc {iYes})) => (assert (DAYes)))""")
    assert [hear("high five"), hear("no high five")] == ["(DAYes)", "(DANo)"]


@pytest.mark.parametrize("args", ["?who ?startpos ?endpos", "?startpos ?endpos ?who"])
def test_facts_with_a_span_match_in_templates_whatever_the_order_written(story, args):
    hear = story(f"""
        (defrule praise (template ({{iWho ?x}} {{iIs}} good (tnot {{iWho trip}})))
          => (assert (DAPraise ?x)))
        (defrule who (template (toc ?who:(grace | trip | it))) => (assert (iWho {args})))
        (defrule is (template (tor is seems)) => (assert (iIs ?startpos ?endpos)))""")
    lines = ["Grace seems good", "its good", "Trip is good", "is Grace good"]
    assert list(map(hear, lines)) == ["(DAPraise grace)", "(DAPraise it)", "", ""]
    step = hear.understander.understand("Grace is good").why.steps[-1]
    assert [premise.split()[0] for premise in step.premises] == ["(iWho", "(iIs"]


def test_spans_can_be_combined_by_position(story):
    hear = story("""
        (defrule word (template (tor very good)) => (assert (iWord ?startpos ?endpos)))
        (defrule pair (iWord ?a ?b) (iWord ?c ?d) (test (= ?c (+ ?b 1))) => (assert (iPair ?a ?d)))
        (defrule act (template (well {iPair})) => (assert (DAPair)))""")
    assert [hear("well very good"), hear("well very")] == ["(DAPair)", ""]


@pytest.mark.parametrize(
    ("condition", "acts"),
    [
        ("(price ?x ?p) (test (> (* ?p 2) LIMIT))", "(DA wine)"),
        ("(price ?x ?) (not (sold ?x))", "(DA ale)"),
        ("(sold ?x) (price ?x 5)", "(DA wine)"),
        ("(or (sold ?x) (price ?x 2))", "(DA wine) (DA ale)"),
        ("(price ?x ?p) (test (or (eq ?x ale) (not (<> ?p 5))))", "(DA ale) (DA wine)"),
        ("(sold ?x) (exists (price ? ?))", "(DA wine)"),
        ("(sold ?x) (not (template (toc menu)))", ""),
        ("(SENTENCE ?x) (_NUM_WORDS 3) (QUESTION)", '(DA "well, the menu?")'),
    ],
)
def test_conditions(story, condition, acts):
    hear = story(f"""(defconstant LIMIT 6)
        (defrule r {condition} => (assert (DA ?x)))
        (defrule menu (template (toc menu))
          => (assert (price ale 2) (price wine 5) (sold wine)))""")
    assert hear("well, the menu?") == acts


def test_a_retracted_fact_fires_no_later_rule_and_is_no_act(story):
    hear = story("""
        (defrule a (template (go)) => (assert (seen) (DAFirst)))
        (defrule b (declare (salience 1)) ?f <- (seen) => (retract ?f (DAFirst)) (assert (DAB)))
        (defrule c (seen) => (assert (DAC)))""")
    assert hear("go") == "(DAB)"


def test_acts_come_by_priority_and_then_in_order(story):
    hear = story("""(defact Angry ?at (priority 9)) (defact DALast (priority -1))
        (defconstant GRACE 7)
        (defrule a (template (go)) => (assert (DALast) (DAOne) (DATwo) (Angry GRACE) (DAOne)))""")
    assert hear("go") == "(Angry 7) (DAOne) (DATwo) (DALast)"


def test_the_scene_keeps_lasting_facts_variables_and_the_last_lines_acts(story):
    hear = story("""(deflasting greeted)
        (defrule again (declare (salience 1)) (template (hi)) (greeted) => (assert (DAAgain)))
        (defrule hi (template (hi)) (not (greeted)) => (assert (DAHi) (passing)))
        (defrule note (declare (salience -1)) (template (bye)) => (assert (greeted) (DABye))
          (set story.byes (+ story.byes 1)))
        (defrule open (template (go)) (unlocked ?door) (test (> story.byes 0))
          => (retract (unlocked ?door)) (assert (DAGo ?door)))""")
    facts = FactStore({"unlocked": [("gate",)]})
    lines = ["go", "hi", "bye", "hi", "go"]
    acts = ["", "(DAHi)", "(DABye)", "(DAAgain)", "(DAGo gate)"]
    assert [hear(line, None, facts) for line in lines] == acts
    assert facts.relations == {"unlocked": [], "greeted": [()], "DAGo": [("gate",)]}
    assert facts.things == {"story": {"byes": 1}}
    assert [hear("bye"), hear("hi")] == ["(DABye)", "(DAHi)"]


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ("(defrule up (n ?x) => (assert (n (+ ?x 1))))", "up"),
        ("(defrule up (n ?x) (n ?y) => (assert (n (+ ?x ?y))))", "up"),
        (
            """(defrule flip (n 1) => (retract (n 1)) (assert (m)))
               (defrule flop (m) => (retract (m)) (assert (n 1)))""",
            "flip, flop",
        ),
        ("(defrule on (not (m)) => (assert (m))) (defrule off (m) => (retract (m)))", "off, on"),
    ],
)
def test_rules_that_never_settle_are_named_and_change_nothing(story, rules, named):
    hear = story(f"(deflasting n) (defrule go (template (go)) => (assert (n 1))) {rules}")
    facts = FactStore()
    with pytest.raises(OffbookError, match=f"never settle: stopped in {named}\n"):
        hear("go", None, facts)
    assert facts == FactStore()


def test_a_loop_that_ends_is_left_to_run(story):
    hear = story("""(defrule go (template (go)) => (assert (n 1)))
        (defrule up (n ?x) (test (< ?x 100)) => (assert (n (+ ?x 1))))
        (defrule done (n 100) => (assert (DADone)))""")
    assert hear("go") == "(DADone)"


def test_listeners_hear_their_acts(load):
    understander = load("(defrule r (template (go)) => (assert (DAGo far) (DAOther)))")
    listeners, gone, heard = Listeners(understander.book.acts), [], []
    listeners.add("DAGo", lambda act: gone.append(act.args))
    listeners.add(None, heard.append)
    listeners.notify(acts := understander.understand("go").acts)
    listeners.remove(heard.append)
    listeners.notify(acts)
    assert (gone, heard) == ([("far",), ("far",)], acts)
    with pytest.raises(OffbookError, match='Did you mean "DAGo"'):
        listeners.add("DAGoo", print)


@pytest.mark.parametrize(("sound", "damaged"), [(b'"+"', b'"**"'), (b'["r"]', b'["gone"]')])
def test_a_damaged_book_does_not_load(load, sound, damaged):
    book = load("(defrule r (n ?x) => (assert (DA (+ ?x 1))) (undefrule r))").book
    with pytest.raises(msgspec.ValidationError):
        msgspec.json.decode(msgspec.json.encode(book).replace(sound, damaged), type=RuleBook)
