"""Any inflection or derivation of a secret is the secret, and no other word is."""

import pytest

import offbook
from offbook.authoring.check import check_story
from offbook.words.giveaways import Giveaways

TELLS = {
    "child": "children, children's, childhood, childless, childish",
    "poison": "poisoned, poisoning, poisoner, poisoners', poisonous, unpoisoned, POISONS",
    "poisoned": "poison, poisoner",
    "Poisoned": "poisoning",
    "steal": "stole, stolen, stealing",
    "thief": "thieves, theft, thievery",
    "murderer": "murder, murdered, murderess",
    "bury": "buried, burial, reburied",
    "heir": "heiress",
    "smuggle": "Smugglin' again",
    "arsenic": "Ar-sen-ic, *arse*nic",
    "witch": "witchcraft, bewitched",
    "dead": "died, death, dying",
    "mouse": "mice",
    "Norway": "Norwegians",
    "Valdoria": "Valdorian, Valdoria's",
    "zorb": "zorbed, zorbing, zorbers, unzorbed",
    "sold the boat": "sells his boats, selling a boat",
    "the Marigold": "Marigold sank",
    "the well": "down a well",
    "smoke house": "smokehouses",
}
KEEPS = {
    "corn": "corner, Cornish, scorn",
    "mill": "million, millet, milliner, Milly",
    "heir": "their, heirloom",
    "poison": "poise, poisson",
    "letter": "let, letting",
    "moth": "mother",
    "bell": "belly, bellow, rebel",
    "star": "stared, staring, start",
    "wine": "win, winning",
    "wit": "witness, with",
    "show": "shower",
    "ear": "early, earn",
    "Baker": "baked",
    "the rose": "the sun rises",
    "the well": "well, well",
    "the duke's son": "my son",
}


def pairs(table):
    return [(secret, said) for secret, lines in table.items() for said in lines.split(", ")]


def test_every_form_of_a_secret_is_found():
    assert [each for each in pairs(TELLS) if not any(found(*each))] == []


def test_a_word_that_only_shares_letters_is_not():
    assert [each for each in pairs(KEEPS) if any(found(*each))] == []


def found(secret, said):
    return Giveaways({"s": [secret]}).named_in(said)


@pytest.mark.parametrize(
    ("secret", "line"), [("child", "The children are upstairs."), ("poison", "Ask the poisoner.")]
)
def test_a_derived_word_waits_for_its_secret(written, said, secret, line):
    scene = written(
        f"""
        secret it: {secret} [until trust > 0]
        on Greet [priority 1]
            Ann: {line}
        on Greet
            Ann: Good day.
        """
    ).start()
    assert said(scene.say("hello")) == ["Good day."]
    scene.set("trust", 1)
    assert said(scene.say("hello")) == [line]


def test_a_name_of_the_cast_is_not_taken_for_a_secrets_form(folder, said):
    script = "secret it: mill\n== door\nMiller: I am the miller.\nMiller: I was milling.\n..."
    story = offbook.load(folder({"offbook.toml": "", "beats/a.beats": script}))
    assert said(story.start().opening) == ["I am the miller."]


def test_check_warns_of_lines_that_come_near_a_secret(written):
    story = written(
        """\
        secret it: child, the duke's will, arsenic, the old mill
        == door
        Ann: My grandchild is upstairs.
        Ann: The kids are upstairs.
        Ann: He took arsenik.
        Ann: Go to the mill.
        Ann: It is a million miles off, and chilly.
        Ann: The windmill. [if knows(player, it)]
        reveal it
        Ann: The kids are at the mill.
        -> end
        """
    )
    near = [each for each in check_story(story, plays=0) if each.code == "near-secret"]
    assert [(each.place.line, each.cause.split('"')[1]) for each in near] == [
        *((3, "grandchild"), (4, "kids"), (5, "arsenik"), (6, "mill"))
    ]


def test_a_note_in_another_languages_marks_is_not_spoken(tmp_path):
    (tmp_path / "a.beats").write_text("== a\nAda: Hi. /* guilty */\nAda: Bye. <!-- is she? -->\n")
    events = offbook.load(tmp_path / "a.beats").start().opening.events
    assert [each.text for each in events] == ["Hi.", "Bye."]
