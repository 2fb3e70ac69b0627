"""An outfitter who gives prices and asks for sizes, and a dealer who haggles."""

from random import Random

import pytest

import offbook
from offbook import Event
from offbook.logs.write import write_log

PRICES = {"Rope": 3, "Lantern": 8, "Map": 5, "Cloak": 12, "Helmet": 20}
STOCK = "Rope, lanterns, maps, cloaks and helmets."


def outfitting(chance):
    yield from ("buyer: hello", "clerk: What do you need?")
    for thing in chance.sample([*PRICES], chance.randint(1, 3)):
        name = thing.lower()
        if chance.random() < 0.2:
            yield from ("buyer: what do you sell?", f"clerk: {STOCK}")
        if chance.random() < 0.3:
            yield from (f"buyer: how much is a {name}?", f"clerk: It is {PRICES[thing]} coins.")
            if chance.random() < 0.3:
                yield from ("buyer: no thanks", "clerk: Suit yourself.")
                continue
        yield "buyer: " + chance.choice(["I need a {}", "a {} please"]).format(name)
        if PRICES[thing] > 10:
            yield from ("clerk: What size?", f"buyer: {chance.choice(['small', 'large'])}")
        yield from ("clerk: Right away.", f"clerk fetch {thing}", f"clerk give {thing}")
        yield f"clerk: Here is your {name}."
    yield from ("buyer: that is all", "clerk write Receipt", "clerk give Receipt", "buyer: bye")


def haggling(chance):
    yield from ("buyer: how much for the mule?", "dealer: She is 100 crowns.")
    for offer in range(chance.randrange(20, 95, 5), 200, 15):
        yield "buyer: " + chance.choice(["I offer {} crowns", "how about {}?"]).format(offer)
        if offer >= 80:
            break
        yield "dealer: That is an insult."
    yield from (f"dealer: {offer}? Done.", "buyer pay Purse", "dealer give Mule")


def learned(folder, script):
    chance, rows = Random(0), []
    for session in map(str, range(60)):
        for row in script(chance):
            role, colon, text = row.partition(": ")
            act = zip(("role", "verb", "object"), row.split(), strict=False)
            fields = {"kind": "say", "role": role, "text": text} if colon else {"kind": "act"}
            rows.append(Event(session=session, **fields, **({} if colon else dict(act))))
    write_log(folder / "log.jsonl", rows)
    return offbook.learn(folder / "log.jsonl")


@pytest.fixture(scope="module")
def outfitter(tmp_path_factory):
    return learned(tmp_path_factory.mktemp("outfitter"), outfitting)


@pytest.fixture(scope="module")
def dealer(tmp_path_factory):
    return learned(tmp_path_factory.mktemp("dealer"), haggling)


def played(story, lines):
    """An empty line is a long silence."""
    scene = story.start("buyer")
    turns = [scene.say(line) if line else scene.wait(30) for line in lines.split("|")]
    return [row for turn in turns for row in turn.events]


@pytest.mark.parametrize(
    ("lines", "given"),
    [
        ("two ropes", ["Rope", "Rope"]),
        ("how much is a cloak?||", []),
        ("I need a helmet|large", ["Helmet"]),
        ("I need a helmet|no thanks||", []),
        ("I need a helmet|never mind|large", []),
        ("I need a helmet|what sizes are there?|", []),
        ("a cloak and a helmet|small|large", ["Cloak", "Helmet"]),
        ("a rope please|purple", ["Rope"]),
        (
            "a map please|that is all|a rope please|that is all",
            ["Map", "Receipt", "Receipt", "Rope"],
        ),
    ],
)
def test_only_what_was_ordered_and_settled_is_given(outfitter, lines, given):
    rows = played(outfitter, f"hello|{lines}")
    assert sorted(row.object for row in rows if row.verb == "give") == given


def test_a_list_of_wares_is_said_and_silence_draws_no_answer(outfitter):
    assert [row.text for row in played(outfitter, "hello|what do you sell?|||")][1:] == [STOCK]


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("90 then", "90? Done."),
        ("no more than 60", "That is an insult."),
        ("I won't pay 90", "…"),
        ("I offer -90", "…"),
        ("is she 90 years old?", "…"),
    ],
)
def test_only_an_offer_is_answered_as_one(dealer, line, reply):
    assert played(dealer, f"how much for the mule?|{line}")[-1].text == reply


def test_nothing_is_given_unpaid_however_long_the_silence(dealer):
    assert not [
        row for row in played(dealer, "how much for the mule?|how about 90?|||") if row.verb
    ]
    assert "90" not in dealer.built.norms.moves.language.binding.names
