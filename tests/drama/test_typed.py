"""Examples, typed choices and things, with the real encoder."""

import polib
import pytest

import offbook
from offbook.authoring.teaching import accept_misses, withdraw_examples
from offbook.authoring.transcripts import Transcript, differences
from offbook.export import export
from offbook.logs.write import write_log

SHOP = """
thing potion: tonic
thing rope
thing creme_brulee
    name = "crème brûlée"
on Want(?item, ?n)
    ! want(?item, ?n)
on Decline(?item)
    ! decline(?item)
on AskAbout(?item)
    ! ask(?item)
on Return(?item, ?n)
    ! refund(?item, ?n)
on Show(?item)
    ! show(?item)
on OfferAmount(?amount, ?item)
    ! offer(?amount, ?item)
on Introduce(?name)
    ! name(?name)
on "can you repair my {thing}?"
    ! repair(?thing)
on "put the {thing} away"
    ! away(?thing)
on "call my horse {words}"
    ! horse(?words)
on "where were you last night?"
    ! alibi
on "is the rope from the docks?"
    ! docks
on other
    Ann: Hm.
"""


def story_of(tmp_path, script):
    (path := tmp_path / "a.beats").write_text(script, "utf-8")
    return offbook.load(path)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return story_of(tmp_path_factory.mktemp("shop"), SHOP)


def signals(scene, lines):
    turns = [scene.say(line) for line in lines.split("|")]
    return "; ".join(" ".join(map(str, (x.name, *x.args))) for x in turns[-1].signals)


@pytest.mark.parametrize(
    ("lines", "heard"),
    [
        ("two tonics and a rope", "want potion 2; want rope 1"),
        ("a creme brulee, and how much is the rope?", "want creme_brulee 1; ask rope"),
        ("how much is the rope?|I'll take three", "want rope 3"),
        ("2 potions|actually make that 3", "decline potion; want potion 3"),
        ("a potion please|no wait, a rope instead", "decline potion; want rope 1"),
        ("I want to return the rope", "refund rope 1"),
        ("here, take this rope, it's a gift", "show rope"),
        ("how much is the rope?|I'll give you 2k for it", "offer 2000 rope"),
        ("I'll give you -90 for the rope", ""),
        ("give me -5 potions", ""),
        ("my brother had a rope like that", ""),
        ("how much is the rope?|I'll take a horse", ""),
        ("I don't want rope, I want tonic", "decline rope; want potion 1"),
        ("I already have a rope", ""),
        ("five potions|take two off", "decline potion; want potion 3"),
        ("I'll take the rope", "want rope 1"),
        ("a rope|never mind", "decline rope"),
        ("three ropes for 16", "offer 16 rope"),
        ("ten for the rope and two for the potion", "offer 10 rope; offer 2 potion"),
        ("would you take 20 for the rope and the potion?", "offer 20 "),
        (
            "three ropes for 16|fine, 19, but I want a potion thrown in",
            "want potion 1; offer 19 rope",
        ),
        ("I bought two ropes, can I return one?", "refund rope 1"),
        ("prices on rope and potions?|three of each", "want rope 3; want potion 3"),
        ("a rope and a potion|cancel the whole order", "decline rope; decline potion"),
        ("how much is the rope?|I'll take two shields", ""),
        ("a potion|rope instead", "decline potion; want rope 1"),
        ("creme brulee|a potion|no wait, rope instead", "decline potion; want rope 1"),
        ("a potion|no, thanks", ""),
        ("three ropes for 4 each", "offer 12 rope"),
        ("how much is the rope?|can you knock 35 off?", "ask rope"),
        ("a rope|can I get a potion insted of the rope", "want potion 1; decline rope"),
        ("a pair of ropes", "want rope 2"),
        ("call me McDonald", "name McDonald"),
        ("I'm Mary-Jane O'Neil, and I need a rope", "name Mary-Jane O'Neil; want rope 1"),
        ("I'm tired", ""),
        ("could you mend this rope for me?", "repair rope"),
        ("please call my horse Sir Reginald", "horse Sir Reginald"),
        ("don't call my horse Dobbin", ""),
        ("where were you yesterday evening?", "alibi"),
        ("where is the harbour?", ""),
        ("is the potion from the docks?", "ask potion"),
    ],
)
def test_a_line_sets_off_the_reactions_that_it_means(shop, lines, heard):
    assert signals(shop.start(), lines) == heard


def test_a_built_story_hears_the_same_and_one_with_no_encoder_hears_plain_lines(shop, tmp_path):
    shop.write(tmp_path / "shop.offbook")
    built = offbook.load(tmp_path / "shop.offbook")
    assert signals(built.start(), "where were you yesterday evening?") == "alibi"
    by_words = offbook.Story(shop.built.by_words())
    assert signals(by_words.start(), "where were you last night") == "alibi"
    assert signals(by_words.start(), "I'd like two potions") == "want potion 2"


def test_each_things_question_is_settled_before_the_next_through_saves(tmp_path):
    story = story_of(
        tmp_path,
        "thing potion\nthing rope\non Want(?item, ?n)\n    Ann: {?n} {?item}?\n"
        "    * Yes.\n        Ann: Sold {?n}.\n    * No.\n",
    )
    menu = ["  1. Yes.", "  2. No."]
    lines = ["> 2 potions and a rope", "Ann: 2 potions?", *menu, "> yeah", "Ann: Sold 2."]
    lines += ["Ann: 1 rope?", *menu, "> I want 5 ropes", "Ann: 5 ropes?", *menu]
    assert differences(story, Transcript(lines=(*lines, "> yes", "Ann: Sold 5."))) == []


TOLL = """
on Insult
    ! insult
== toll
Ann: It's a penny to cross.
* I'll pay.
    ! pay
* Is there another way across?
    ! other_way
* Fish & chips at Zoë's.
    ! supper
* Rules are rules.
    or "I'll report you to the council"
    ! report
"""


@pytest.mark.parametrize(
    ("line", "taken"),
    [
        ("fine, I'll pay you", "pay"),
        ("can I get across some other way?", "other_way"),
        ("fish and chips at zoes", "supper"),
        ("the second one", "other_way"),
        ("I'm reporting you to the town council", "report"),
        ("I won't pay", ""),
        ("I refuse to pay", ""),
        ("I'm too poor to pay", ""),
        ("no way am I paying", ""),
        ("I'm not going to pay you", ""),
        ("it smells wonderful in here", ""),
        ("you idiot", "insult"),
    ],
)
def test_a_choice_is_taken_by_a_line_that_means_it(tmp_path, line, taken):
    turn = story_of(tmp_path, TOLL).start().say(line)
    assert "".join(each.name for each in turn.signals) == taken


def test_why_names_the_choice_that_a_line_was_taken_for(tmp_path):
    assert "I'll pay." in str(story_of(tmp_path, TOLL).start().say("fine, I'll pay you").why)


def test_a_closed_reaction_takes_no_line_from_an_open_one(tmp_path):
    script = (
        'on "where is the key?" [if trusted]\n    ! yes\non "where can I find the key?"\n    ! no'
    )
    assert (
        signals(story_of(tmp_path, script + "\n    Ann: No.").start(), "where is the key?") == "no"
    )


def test_a_bare_reaction_leaves_a_thing_to_its_own(tmp_path):
    script = (
        "thing rum\nthing tar\non Decline(tar)\n    ! tar\non Decline\n    Ann: Fine.\n    ! any"
    )
    assert signals(story_of(tmp_path, script).start(), "no rum and no tar") == "any; tar"


def test_replies_about_each_thing_leave_them_all_in_mind(tmp_path):
    script = "thing rum\nthing tar\non AskAbout(?x)\n    Ann: {?x}, 2.\n"
    script += "on Want(?x, ?n)\n    ! want(?x, ?n)"
    lines = "how much are the rum and the tar?|one of each"
    assert signals(story_of(tmp_path, script).start(), lines) == "want rum 1; want tar 1"


def test_a_question_about_a_thing_is_not_taken_for_a_general_one(tmp_path):
    script = 'thing rum\non "what do you sell?" or "what have you got?"\n    ! wares\n'
    script += "on AskAbout\n    ! ask"
    story, lines = story_of(tmp_path, script), ("what's for sale?", "how much rum have you got?")
    assert [signals(story.start(), line) for line in lines] == ["wares", "ask"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_greeting_and_an_order_are_both_answered(tmp_path, said, order):
    reactions = ["on Greet\n    Ann: Hello.", "on Want(pie)\n    Ann: One pie."][::order]
    story = story_of(
        tmp_path, "\n".join(["thing pie", *reactions, "on AskAbout\n    Ann: A penny."])
    )
    assert said(story.start().say("hello, a pie please")) == ["Hello.", "One pie."]
    assert said(story.start().say("hello. how much is the pie?")) == ["Hello.", "A penny."]


def test_meaning_alone_does_not_make_an_offer_a_threat_or_a_slight_praise(tmp_path):
    script = "thing rope\non Threaten or Praise\n    ! felt\non OfferAmount\n    ! offer"
    story = story_of(tmp_path, script)
    assert signals(story.start(), "a rope|I'll give you 30 for it") == "offer"
    assert signals(story.start(), "you're not very brave") == ""


def test_a_state_is_not_taken_for_a_name_even_when_one_is_asked_for(tmp_path):
    story = story_of(tmp_path, "== a\nAnn: Who?\n...\n    on Introduce(?x)\n        ! name(?x)")
    lines = ("I'm just looking", "im wren")
    assert [signals(story.start(), line) for line in lines] == ["", "name wren"]


def test_refusing_one_option_picks_no_other_unless_it_refuses():
    options = ["I'll pay the toll.", "I'd rather fight you.", "Is there another way across?"]
    assert [offbook.match(x, options) for x in ("I won't pay", "I don't want to fight")] == [
        None
    ] * 2
    assert offbook.match("I won't pay", ["I'll pay the toll.", "No, I refuse."]) == 1


def test_a_password_is_not_mended(tmp_path):
    story = story_of(tmp_path, 'on Says("xyzzy")\n    Ann: Yes.\n    ! open')
    assert [signals(story.start(), x) for x in ("XYZZY!", "xyzzi")] == ["open", ""]


def test_a_missed_line_goes_under_its_reaction_as_words_and_leaves_with_its_player(
    folder, tmp_path
):
    script = 'on "where were you last night?"\r\n    Ann: In bed.\r\n    ! alibi\r\n'
    path = folder({"beats/a.beats": ""}) / "beats/a.beats"
    path.write_bytes(script.encode())
    typed = 'can anyone "vouch" {for} you // #now'
    (scene := offbook.load(story := path.parents[1]).start()).say(typed)
    assert not signals(scene, typed)
    write_log(log := tmp_path / "log.jsonl", [x for x in scene.log if not x.generated])
    found = offbook.misses(offbook.load(story), log)
    assert accept_misses(story, found, {found[0].id: '"where were you last night?"'}) == 1
    assert b'    or "can anyone vouch for you now"\r\n' in path.read_bytes()
    assert signals(offbook.load(story).start(), typed) == "alibi"
    assert offbook.misses(offbook.load(story), log) == []
    withdraw_examples(story, [typed], ())
    assert path.read_bytes() == script.encode()


def test_misses_suggests_the_reaction_that_a_line_nearly_set_off(shop, tmp_path):
    (scene := shop.start()).say("did you go out last night")
    scene.say("two potions")
    write_log(log := tmp_path / "log.jsonl", [x for x in scene.log if not x.generated])
    assert [each.act for each in offbook.misses(shop, log)] == ['"where were you last night?"']


def test_a_translator_gets_their_languages_plural_forms(folder, said):
    script = """
        thing potion
        thing rope
        event count
        on count(?n)
            Ann: {?n} {?n == 1: coin|coins}{?n > 20: , friend}.
            Ann: {?n} {potion} of {list(thing(?x))}.
    """
    story = folder({"beats/a.beats": script})
    (story / "locales").mkdir()
    path = export(offbook.load(story), "po", story / "locales/ru.po").path
    coins = {"one": "монета", "few": "монеты", "many": "монет", "other": "монеты"}
    words = {"thing:potion": "зелье", "thing:potion.few": "зелья", "thing:potion.many": "зелий"}
    words |= {"thing:rope": "верёвка", "value:list": "{most} и {last}"}
    for entry in (catalogue := polib.pofile(str(path))):
        if "coin" in entry.msgid:
            ending = ", друг." if "friend" in entry.msgid else "."
            entry.msgstr = "{?n} " + coins[entry.msgctxt.split(".")[-1]] + ending
        elif "{potion}" in entry.msgid:
            entry.msgstr = entry.msgid.replace("of", "из")
        else:
            entry.msgstr = words.get(entry.msgctxt, "")
    catalogue.save()
    scene = offbook.load(story).start(locale="ru")
    assert [said(scene.send("count", n)) for n in (1, 3, 5, 121)] == [
        ["1 монета.", "1 зелье из зелье и верёвка."],
        ["3 монеты.", "3 зелья из зелье и верёвка."],
        ["5 монет.", "5 зелий из зелье и верёвка."],
        ["121 монета, друг.", "121 зелье из зелье и верёвка."],
    ]


def test_match_needs_no_story():
    options = ["I'll pay the toll.", "Draw your sword."]
    lines = ("unsheathe my blade", "I'm not going to pay the toll", "", "nice weather")
    assert [offbook.match(line, options) for line in lines] == [1, None, None, None]
    with pytest.raises(offbook.OffbookError, match="list of options"):
        offbook.match("yes", "yes")


def test_a_parameter_written_as_a_capture_is_one_mistake(tmp_path):
    with pytest.raises(offbook.OffbookError, match=r"== toast\(who\)") as raised:
        story_of(tmp_path, "== a\ndo toast(1)\n== toast(?who)\nAnn: {who}.")
    assert len(raised.value.diagnostics) == 1


def test_an_option_about_one_person_is_not_picked_for_another():
    options = ["Arrest Silas.", "Leave."]
    assert [offbook.match(x, options) for x in ("arrest Nora", "I arrest Silas")] == [None, 0]


@pytest.mark.parametrize(
    ("option", "same", "other"),
    [
        ("Open the gate.", "push the gate open", "close the gate"),
        ("Bribe the guard.", "pay off the guard", "attack the guard"),
        ("Go to the inn.", "let's go to the inn", "burn down the inn"),
        ("Climb the wall.", "I want to climb the wall", "I want to paint the wall"),
        ("Go right.", "turn right", "go up"),
        ("Switch on the lamp.", "turn the lamp on", "switch off the lamp"),
        ("I'll come with you.", "I'll go with you", "I'll stay here"),
    ],
)
def test_another_action_on_the_same_thing_is_neither_a_choice_nor_an_example(
    tmp_path, option, same, other
):
    assert [offbook.match(x, [option, "Read the map."]) for x in (same, other)] == [0, None]
    story = story_of(tmp_path, f'on "{option}"\n    Ann: So be it.\n    ! done')
    assert [signals(story.start(), x) for x in (same, other)] == ["done", ""]


def test_two_ways_to_do_one_thing_are_told_apart():
    options = ["Quietly open the box.", "Noisily open the box."]
    lines = ("let's quietly open the box", "noisily open the box", "I'll noisily open the box")
    assert [offbook.match(x, options) for x in lines] == [0, 1, 1]


def test_a_choice_is_taken_over_an_example_that_is_less_likely(tmp_path):
    script = 'on "give me the key" or "can I have the key?"\n    Ann: Here is the key.\n    ! key\n'
    menu = "== a\nAnn: Well?\n* Open the door.\n    ! door\n* Drink the wine.\n    ! wine"
    story = story_of(tmp_path, script + menu)
    lines = ("go through the door", "hand over the key")
    assert [signals(story.start(), line) for line in lines] == ["door", "key"]
