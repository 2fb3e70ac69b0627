import io
import re
import sys

import pytest

from offbook.conda import Download
from offbook.errors import OffbookError


def shown(rows):
    return {(row.question, row.answer) for row in rows if not row.doubtful}


def test_the_papers_sentences_give_its_questions_answers_and_tokens(rows):
    found = rows(
        "She will be OK if you can get a healing potion. "
        "She got [sick](#sick) by [eating](~ate) a [poisonous berry](#berries ~ate)."
    )
    assert ("Will she be OK?", "If you can get a healing potion.") in shown(found)
    how = next(row for row in found if row.question == "How did she get sick?")
    assert (how.answer, how.doubtful) == ("By eating a poisonous berry.", False)
    assert (how.needs, how.gives) == (("sick",), ("ate", "berries"))
    assert how.full == "She got sick by eating a poisonous berry."


@pytest.mark.parametrize(
    ("sentence", "question", "answer"),
    [
        ("The guards protect the gate.", "Who protects the gate?", "The guards."),
        ("The miller keeps three goats.", "What does the miller keep?", "Three goats."),
        ("The miller keeps three goats.", "How many goats does the miller keep?", "Three."),
        ("The king arrested the baker.", "Whom did the king arrest?", "The baker."),
        ("The king gave the baker a ring.", "To whom did the king give a ring?", "The baker."),
        ("The thief has hidden in the barn.", "Where has the thief hidden?", "In the barn."),
        ("On Monday, the baker sold the shop.", "When did the baker sell the shop?", "On Monday."),
        (
            "The baker left because the oven broke.",
            "Why did the baker leave?",
            "Because the oven broke.",
        ),
        (
            "The baker sold the shop to pay a debt.",
            "Why did the baker sell the shop?",
            "To pay a debt.",
        ),
        ("The iron key opens the crypt.", "Does the iron key open the crypt?", "Yes."),
        ("The rusty key opens the crypt.", "Which key opens the crypt?", "The rusty key."),
        ("The thief stole the baker's horse.", "Whose horse did the thief steal?", "The baker's."),
        ("The baker doesn't own a horse.", "Does the baker own a horse?", "No."),
        ("The baker can't read maps.", "What can the baker not read?", "Maps."),
        ("Tom, the miller, owns a horse.", "Who is Tom?", "The miller."),
        ("The king met a girl who sells eels.", "What does the girl sell?", "Eels."),
        ("The cook baked a pie and sold the bread.", "What did the cook sell?", "The bread."),
        ("The bell was stolen by a sailor.", "Whom was the bell stolen by?", "A sailor."),
        ("The queen wants to buy a ship.", "What does the queen want to buy?", "A ship."),
        ("The roof leaks on the choir.", "What leaks on the choir?", "The roof."),
        ("Tom says that Ann took the bell.", "According to Tom, who took the bell?", "Ann."),
        ("The queen owns a ship. She hates the sea.", "What does the queen hate?", "The sea."),
        ("[He](=the duke) hates the sea.", "What does the duke hate?", "The sea."),
        ("The cobbler mends boots.", "Who mends boots?", "The cobbler."),
        ("The grinder crushes the grain.", "What crushes the grain?", "The grinder."),
        (
            "The cook hid the key in the pantry.",
            "Where did the cook hide the key?",
            "In the pantry.",
        ),
        ("The baker (a rogue) sold the shop.", "Who sold the shop?", "The baker."),
        (
            "The baker 's wife , Ann , sold the shop .",
            "What did the baker's wife sell?",
            "The shop.",
        ),
        (
            "The bell, the priest said, was stolen.",
            "According to the priest, what was stolen?",
            "The bell.",
        ),
        (
            "There is a rumour that the baker stole the bell.",
            "According to the rumour, who stole the bell?",
            "The baker.",
        ),
        (
            "The queen wants to buy a ship and hire a crew.",
            "What does the queen want to buy?",
            "A ship.",
        ),
        ("The king waited until the baker rang the bell.", "Who rang the bell?", "The baker."),
        (
            "The baker is angry, as the cook has the bell.",
            "Why is the baker angry?",
            "As the cook has the bell.",
        ),
        (
            "If the tide turns, the boats come home.",
            "When do the boats come home?",
            "If the tide turns.",
        ),
        ("The guards held talks in 1993.", "When did the guards hold talks?", "In 1993."),
        ("The baker was never seen again.", "Was the baker seen again?", "No."),
        ("The baker did not flee on Monday.", "Did the baker flee on Monday?", "No."),
        ("I keep my bees in the garden.", "Where do you keep your bees?", "In the garden."),
    ],
)
def test_patterns_give_english(rows, sentence, question, answer):
    assert (question, answer) in shown(rows(sentence))


@pytest.mark.parametrize(
    "sentence",
    [
        "The baker did not steal the bell.",
        "The baker never stole the bell.",
        "If the baker stole the bell, the king will be angry.",
        "The priest claims that the baker stole the bell.",
        "The priest denies that the baker stole the bell.",
        "The priest fears that the baker stole the bell.",
        "Nobody says that the baker stole the bell.",
        "It is not true that the baker stole the bell.",
        "The rumour that the baker stole the bell is false.",
        "Perhaps the baker stole the bell.",
        "Either the baker stole the bell or the priest sold it.",
        "The baker tried to steal the bell.",
        "The baker left without stealing the bell.",
        "Did the baker steal the bell?",
        '"Listen to me. The baker stole the bell. Go home," said the priest.',
        "The baker, the priest said, stole the bell.",
        "The baker (allegedly) stole the bell.",
        "The baker stole the bell (or so the priest claims).",
        "The cook died before the baker stole the bell.",
        "The king would have fled when the baker stole the bell.",
        "The king denies that the cook fled after the baker stole the bell.",
        "The baker wants to ring the bell and steal the bell.",
        "Suppose the baker stole the bell.",
        "The priest lied. The baker stole the bell, according to the priest.",
    ],
)
def test_what_is_denied_supposed_or_claimed_is_not_asserted(rows, sentence):
    said = [row for row in rows(sentence) if not row.doubtful]
    assert not {"Who stole the bell?", "What did the baker steal?"} & {r.question for r in said}
    assert not {"The baker stole the bell.", "Yes, the baker stole the bell."} & {
        r.full for r in said
    }


def test_an_unclear_pronoun_holds_its_lines_back(rows):
    found = rows("The king met the duke. He carried a sword.")
    assert {row.doubtful for row in found if "sword" in row.full} == {True}
    assert ("Whom did the king meet?", "The duke.") in shown(found)
    assert [row.doubtful for row in found] == sorted((row.doubtful for row in found), reverse=True)


def test_names_and_hyphenated_words_stay_whole(rows):
    found = rows("The night was dark. Little Boy Blue sprang over the stile and bathed the wound.")
    assert ("Who sprang over the stile?", "Little Boy Blue.") in shown(found)
    assert not [row for row in found if "Blue" in row.full and "Little Boy Blue" not in row.full]
    found = rows("The old match-maker took the money. She bought a goat.")
    assert ("Who bought a goat?", "The old match-maker.") in shown(found)


@pytest.mark.parametrize(
    "sentence",
    [
        "There is a rumour that the baker hid the opal in the barn.",
        "The baker hid the opal in the barn, the priest said.",
        "The baker wants to sell the opal and buy a barn.",
        "The gifts, including the opal, pleased the queen.",
        "The opal-seller sold the barn.",
        "The baker (who took the opal) sold the barn.",
        "The king waited until the baker found the opal.",
        "The baker is angry, as the cook has the opal.",
    ],
)
def test_a_token_follows_its_words_into_every_kind_of_line(rows, sentence):
    found = rows(f"The cook found [the opal](#gem).\n\n{sentence}")
    assert any(row.line == 3 and "opal" in row.full for row in found)
    for row in found:
        assert "opal" not in row.question or "gem" in row.needs
        assert "opal" not in row.answer + row.full or "gem" in row.needs + row.gives


def test_the_models_download_reports_its_progress(capsys):
    file = io.BytesIO()
    download = Download(file, 4_000_000)
    for size in (1_000_000, 1, 2_999_999):
        download.write(bytes(size))
    assert capsys.readouterr().err == "Downloading 4 MB: 20%\nDownloading 4 MB: 100%\n"
    assert len(file.getvalue()) == 4_000_000


def test_one_shared_sentence_suits_each_speaker_and_hearer(story, play):
    lore = story(shared="Mara owes Father Osric her best horse.\nMara keeps bees in her garden.")
    game = play(lore)
    assert game.ask("mara", "Where do you keep bees?") == "In my garden."
    assert game.ask("osric", "Where does Mara keep bees?") == "In her garden."
    assert game.ask("mara", "Who keeps bees in your garden?") == "I do."
    assert play(lore, "mara").ask("osric", "Where do I keep bees?") == "In your garden."


def test_a_file_reads_the_same_however_it_was_saved(rows, tmp_path):
    clean = '# Mill\n\nThe miller doesn\'t sell flour.\n\nThe cook said, "The soup is hot."\n'
    messy = "\ufeff" + clean.replace("\n", "\r\n").replace("'", "’").replace(' "', " “")
    assert rows(messy.replace('."', ".”").rstrip()) == rows(clean)
    assert {row.line for row in rows(clean)} == {3, 5}
    assert [path.name for path in tmp_path.iterdir()] == ["notes.md"]


@pytest.mark.parametrize(
    "text", ["", "# Only a heading", "🍺 ... 🍺", "Одно ПИВО", "- a\n- b", "(((a"]
)
def test_text_with_no_statement_gives_no_lines(rows, text):
    assert rows(text) == []


def test_authors_can_add_and_remove_patterns(story):
    quests = """
    [patterns.yes]
    off = true
    [patterns.price]
    match = '{*0 Clause Lemma "cost" Tobj|Npadv {*1}}'
    question = '{*0 Tobj|Npadv {"how much" Wh}}'
    """
    lines = story(quests, mara="The soup costs two pennies.").lines
    assert ("how much does the soup cost?", "two pennies.") in {
        (x.question, x.answer) for x in lines
    }
    assert "yes" not in {line.pattern for line in lines}


@pytest.mark.parametrize(
    ("quests", "lore", "code", "place"),
    [
        ("", "Hello.\n\nI hid [the key(#key).", "bad-mark", "lore/mara.md:3"),
        ("", "I hid [the key](key).", "bad-mark", "lore/mara.md:1"),
        ("", "I [hid](~hiding) the key.", "bad-mark", "lore/mara.md:1"),
        ("", "[He](@osrik) left.", "unknown-role", "lore/mara.md:1"),
        ("", "@knows osrik\nI left.", "unknown-role", "lore/mara.md:1"),
        ("", "@need key\nI left.", "unknown-directive", "lore/mara.md:1"),
        ("", "@needs key\nI left.", "unknown-token", "lore/mara.md:1"),
        ("", "@when trust >\nI left.", "bad-condition", "lore/mara.md:1"),
        ("", "word " * 500, "too-long", "lore/mara.md:1"),
        ("[tokens.key]", "I hid [the key](#kye).", "unknown-token", "lore/mara.md:1"),
        ("[tokens.key]\nneeds = ['kye']", "I left.", "unknown-token", "quests.toml:2"),
        ("[events.a]\nwhen = 'has(kye)'", "I left.", "unknown-token", "quests.toml:2"),
        ("[events.a]\nat = 'inn'", "I left.", "unknown-place", "quests.toml:2"),
        ("[places.inn]\npeople = ['marra']", "I left.", "unknown-role", "quests.toml:2"),
        ("[endings.won]", "I left.", "bad-ending", "quests.toml:1"),
        ("[[manners]]\nsay = ['Go away.']", "I left.", "bad-manner", "quests.toml:2"),
        ("[patterns.mine]\nmatch = '{*0'", "I left.", "bad-pattern", "quests.toml:1"),
    ],
)
def test_mistakes_have_a_place_and_a_repair(story, quests, lore, code, place):
    with pytest.raises(OffbookError) as raised:
        story(quests, mara=lore)
    assert raised.value.code == code
    assert str(raised.value).startswith(place)
    assert raised.value.diagnostic.repair


def test_a_misspelled_file_is_not_known_to_everyone(story):
    with pytest.raises(OffbookError, match=r"Rename it mara\.md"):
        story(marra="I hid the key.")


def test_a_missing_extra_names_its_install_command(rows, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(OffbookError, match=re.escape('pip install ".[lore]"')):
        rows("The cook sells pies.")
