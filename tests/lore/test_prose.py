"""Lore as writers write it: invented names, lists, fragments and contractions."""

import pytest

from offbook.errors import OffbookError
from offbook.lore.listing import list_lines


def shown(rows):
    return {f"{row.question} {row.answer}" for row in rows if not row.doubtful}


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Veldra is a cold ocean world.", "What is Veldra? A cold ocean world.", "Who"),
        ("Elsa is a baker.", "Who is Elsa? A baker.", "What is a baker?"),
        ("Dash provides bread for the guards.", "Who provides bread for the guards? Dash.", "dash"),
        (
            "The Kingdom of Arden borders the sea.",
            "What does the Kingdom of Arden border? The sea.",
            "oes The",
        ),
        ("The old bridge is called 'Hump'.", "What is the old bridge called? 'Hump'.", "'Hump?"),
        (
            "The camps are located wherever there is water.",
            "Where are the camps located? Wherever there is water.",
            "located? Yes",
        ),
        (
            "Learning Tomas was a spy, Greta burned his letters.",
            "What did Greta burn? His letters.",
            "was Learning",
        ),
        (
            "I'd lost four hundred pounds at bridge.",
            "What had you lost at bridge? Four hundred pounds.",
            "'",
        ),
        ("I'd found a key.", "Had you found a key? Yes.", "ould"),
        ("# iron key\nA key made of iron.", "What is the iron key? A key made of iron.", "make"),
        ("I'd sell the farm.", "Would you sell the farm? Yes.", "ad "),
        ("The lamp's been broken since May.", "What has been broken since May? The lamp.", "is b"),
        ("I have a sister in Margate.", "Do you have a sister in Margate? Yes.", "Whom"),
        ("I keep bees. I'm seventeen. I hate the mill.", "How old are you? Seventeen.", "'m"),
        ("• Tom sells eels\n• Ann sells pies", "What does Tom sell? Eels.", "•"),
        (
            "# Ostrel\nLies south of the capital.",
            "Where does Ostrel lie? South of the capital.",
            "Who",
        ),
        ("# Ostrel\nA small port. It exports salt.", "What does Ostrel export? Salt.", "Who"),
        ("I sell eggs, milk and honey.", "What do you sell besides eggs and milk? Honey.", ",,"),
        (
            "Ann Lee, Tom Ash, and Joe Fox rowed the boat.",
            "Ann Lee, Tom Ash, and Joe Fox",
            "Lee and",
        ),
    ],
)
def test_prose_gives_good_pairs_and_not_bad_ones(rows, text, right, wrong):
    said = shown(rows(text))
    assert any(right in pair for pair in said)
    assert not [pair for pair in said if wrong in pair]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (
            "Mothskin is a lining that blinds cameras.",
            "What blinds cameras? Mothskin.",
            "he lining",
        ),
        ("The king met a girl who sells eels.", "Who sells eels? A girl.", "? The girl"),
        ("A scout named Pike came. He sold a map.", "Who sold a map? Pike.", "The scout."),
        ("The cook is Denise. She bakes pies.", "Who bakes pies? Denise.", "She"),
        ("Everyone takes their apples to the mill.", "Who takes their apples", "'s apples"),
        ("The novelist Ruth Adeyne left.", "Who was Ruth Adeyne? A novelist.", "? The novelist."),
        ("The town is famous for its eels.", "What is the town famous for? Its eels.", "Who"),
        ("I was cold, so I lit a fire.", "Why did you light a fire? Because I was cold.", " so?"),
        ("Robots are legal only aboard ships.", "legal only aboard ships? Yes.", "legal? Yes"),
        ("I saw a lantern, Inspector.", "What did you see? A lantern.", "Inspector?"),
        ("Tom saw sixty ships moored in the bay.", "sixty ships", "hips how many"),
        ("The vase fell at the break.", "When did the vase fall? At the break.", "At what"),
        ("I can't swim.", "Can you swim? No.", "can not"),
    ],
)
def test_things_are_named_and_asked_for_as_a_player_would(rows, text, right, wrong):
    said = {f"{row.question} {row.answer}" for row in rows(text)}
    assert any(right in pair for pair in said)
    assert not [pair for pair in said if wrong in pair]


def test_a_title_in_capitals_gives_no_questions(rows):
    assert rows("THE CAPTAIN TAKES THE FIELD") == []


def test_a_belief_in_two_parts_is_not_asserted(rows):
    text = "The Gleaners believe that the blight was a judgement and that the farmers are sinners."
    assert not [pair for pair in shown(rows(text)) if pair.startswith(("Was the", "Are the"))]


def test_a_note_may_point_outside_itself_and_running_prose_may_not(rows):
    note, pair = "This machine crushes the ore.", "What does this machine crush? The ore."
    assert pair in shown(rows(note))
    assert pair not in shown(rows(f"The mine has a pump and a mill. {note}"))


def test_a_sentence_longer_than_the_parser_reads_at_once_is_parsed(rows):
    names = ", ".join(f"Zyx{letter}qvorth" for letter in "abcdefghijklmnopqrstuvwxyz" * 2)
    assert any(row.answer == "The queen." for row in rows(f"The queen hired {names} and Tom."))


def test_a_heading_that_names_nothing_is_no_subject(rows):
    assert not [row for row in rows("# History\nFounded in 1702.") if "History" in row.full]


def test_a_name_with_a_title_is_one_mention_and_a_name_that_is_told_stays(story, play):
    game = play(story(mara="Sister Mara keeps bees.\n\nMy name is Mara."))
    assert game.ask("mara", "What do you keep?") == "Bees."
    assert game.ask("mara", "What is your name?") == "Mara."


def test_a_name_that_one_is_called_is_not_made_a_pronoun(story):
    rows = list_lines(story(mara="They call me Mara because I sing."), "guest")
    assert "Why do they call you Mara?" in {v.question for row in rows for v in row.variants}


def test_what_is_only_feared_is_not_asserted(rows):
    said = shown(rows("Fearing Tomas was a spy, Greta burned the letters."))
    assert not [pair for pair in said if pair.startswith(("Who was", "Was Tomas"))]


def test_a_name_takes_its_kind_from_anywhere_in_the_story(story):
    lore = story(
        mara="Veldra exports salt.\n\nThe sailors fled to Quoth.\n\nZeb owns a boat. He is poor.",
        osric="The planet Veldra has two moons.\n\nThe Okoro are a tribe of divers.",
    )
    assert lore.names == {"Veldra": "place", "Quoth": "place", "Zeb": "male", "Okoro": "group"}
    assert "what exports salt?" in {line.question for line in lore.lines if line.shown}


def test_the_author_corrects_a_kind_and_its_lines_keep_their_ids(story):
    before = {line.question: line.id for line in story(mara="Zorp eats coal.").lines}
    after = story('[names]\nZorp = "thing"')
    assert after.names == {"Zorp": "thing"}
    assert {x.question: x.id for x in after.lines}["what eats coal?"] == before["who eats coal?"]
    with pytest.raises(OffbookError, match=r'no name.*"Zrop"'):
        story('[names]\nZrop = "thing"')


@pytest.mark.parametrize(
    "sentence",
    ["The second was built on piles.", "That ended in the spring.", "These employ the rest."],
)
def test_what_leans_on_earlier_words_ranks_below_what_does_not(rows, sentence):
    found = rows(f"The mill was built on piles. {sentence}")
    plain, leaning = ([r for r in found if ("mill" in r.full) is own] for own in (True, False))
    assert leaning
    assert not [row for row in leaning if not row.doubtful and row.kind == "argument"]
    assert max(row.chance for row in plain) > max(row.chance for row in leaning)
