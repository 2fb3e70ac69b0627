import subprocess
import sys

import msgspec
import pytest

from offbook.errors import OffbookError
from offbook.lore.model import Lore

GRAPH = "[tokens]\nkey = {}\ncrypt = { needs = ['key'] }\n"
MARA = """
I keep bees in the garden.
I sell honey at the market.
The sailor found [a silver key](#key).
The silver key opens [the crypt](#crypt).
"""


def test_goals_come_first_and_locked_words_stay_unsaid(story, play):
    game = play(story(GRAPH, mara=MARA, osric="The bats sleep in the crypt."))
    first, *rest = game.menu("mara")
    assert (first.text, first.bin) == ("What did the sailor find?", "goal")
    assert {item.bin for item in rest} == {"new"}
    assert game.questions("osric") == []  # the unmarked mention is locked too
    assert game.ask("mara", first.text) == "A silver key."
    assert game.goals() == ["crypt"]
    assert game.questions("mara")[0] == "What does the silver key open?"
    assert game.ask("osric", "Where do the bats sleep?") == "In the crypt."
    assert game.held == {"key", "crypt"}


def test_a_locked_id_is_refused_like_one_that_does_not_exist(story, play):
    game = play(story(GRAPH, mara=MARA))
    refusals = set()
    for id_ in ["nonsense", *(x.id for x in game.lore.lines if "crypt" in x.gives + x.needs)]:
        with pytest.raises(OffbookError) as raised:
            game.answer("mara", id_)
        refusals.add(str(raised.value))
    assert len(refusals) == 1


def test_without_tokens_what_was_heard_sinks_and_its_topic_rises(story, play):
    lore = story(
        mara="The old king built a great stone bridge with the duke.\nThe duke feared the king.\n"
        "The cook bought a goose.\nThe goose bit a sailor."
    )
    game = play(lore)
    assert len(game.menu("mara")) == 4  # one a sentence: the rest are duplicates
    assert "goose" not in game.questions("mara")[0]
    game.ask("mara", "What did the cook buy?")
    menu = game.menu("mara")
    assert menu[0].text == "Whom did the goose bite?"
    assert [item.bin for item in menu] == ["new", "new", "new", "repeated"]


def test_each_character_ranks_shared_lore_by_their_own(story, play):
    game = play(
        story(
            shared="The sailor bought a horse.\nThe farmer bought a boat.",
            mara="The horse eats oats.\nThe horse pulls a cart.\nA wolf chased the horse.",
            osric="The boat needs a sail.\nThe boat carries salt.\nA storm damaged the boat.",
        )
    )
    firsts = [next(q for q in game.questions(who) if "buy" in q) for who in ("mara", "osric")]
    assert firsts == ["What did the sailor buy?", "What did the farmer buy?"]


def test_trust_gates_and_mood_rewords(story, play):
    quests = """
    [events.gift]
    then = ["mara.trust += 1", "mara.mood = 'glad'"]
    [[manners]]
    when = "speaker.mood == 'glad'"
    say = ["{full} Bless you."]
    """
    game = play(story(quests, mara="@when speaker.trust > 0\nI hid the gold in the well."))
    assert game.menu("mara") == []
    game.trigger("gift")
    assert (
        game.ask("mara", "Where did you hide the gold?") == "I hid the gold in the well. Bless you."
    )
    with pytest.raises(OffbookError, match="no event"):
        game.trigger("gift")


def test_characters_learn_forget_and_overhear(story, play):
    quests = """
    places.inn = { people = ["mara", "osric"] }
    events.gossip = { then = ["assert knows(osric, mara_gold)", "retract knows(mara, mara_gold)"] }
    """
    game = play(story(quests, mara="I sell cheese.\n# Gold\nI hid the gold in the well."))
    assert game.questions("osric") == []
    game.ask("mara", "What do you sell?")
    assert game.questions("osric") == ["What does Mara sell?"]
    game.trigger("gossip")
    assert not [question for question in game.questions("mara") if "hide" in question]
    assert game.ask("osric", "Where did Mara hide the gold?") == "In the well."


def test_places_hold_people_and_tokens_and_a_shut_one_is_not_named(story, play):
    quests = """
    places.inn = { people = ["mara"] }
    places.shore = { name = "the Shore", people = ["osric"], gives = ["map"] }
    places.cave = { needs = ["map"], gives = ["gold"] }
    endings.rich = { needs = ["gold"] }
    """
    game = play(story(quests, osric="I sell cheese."))
    assert (game.look().people, game.menu("osric")) == (("mara",), [])
    with pytest.raises(OffbookError) as raised:
        game.go("cavee")
    assert "cave" not in raised.value.diagnostic.repair
    assert game.go("The shore").people == ("osric",)
    assert game.ending() is None
    game.go("cave")
    assert game.ending() == "rich"


def test_a_save_goes_on_after_an_edit(story, play):
    game = play(story(GRAPH, mara=MARA))
    game.ask("mara", "What did the sailor find?")
    waiting, before = game.menu("mara")[0], msgspec.json.encode(game.state)
    game.answer("mara", waiting.id)
    assert msgspec.json.encode(game.state) == before
    edited = story(mara=MARA.replace("I sell honey at the market.", "") + "# New\nI own a mule.")
    later = play(msgspec.json.decode(msgspec.json.encode(edited), type=Lore))
    later.state = msgspec.json.decode(before, type=tuple[*map(type, game.state)])
    assert later.answer("mara", waiting.id).text == "The crypt."
    assert "What do you own?" in later.questions("mara")


def test_playing_imports_nothing_that_builds():
    code = "import sys, offbook.lore.check, offbook.lore.listing; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert {"spacy", "lemminflect", "lark", "offbook.lore.build"}.isdisjoint(loaded.stdout.split())
