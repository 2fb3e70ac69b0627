import shutil
from collections import Counter
from contextlib import suppress

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

import offbook
from offbook.authoring.check import check_story
from offbook.authoring.transcripts import differences, read_transcript
from offbook.drama.script import Variant
from offbook.errors import Mistakes
from offbook.facts.names import parts_of
from offbook.hearing.teach.template_file import Offer, split
from offbook.loading import EXAMPLES
from offbook.lsp.documents import story_of, texts_of
from offbook.lsp.index import Index
from offbook.lsp.reading import Reader
from offbook.lsp.rename import Refusal, check_renamable, edited, renaming

SHOP, TALK, RULES = "beats/shop.beats", "beats/talk.beats", "rules/market.rules"


def assert_plays_as_before(folder):
    story, transcripts = offbook.load(folder), sorted(folder.glob("tests/*.transcript"))
    assert transcripts
    assert [line for x in transcripts for line in differences(story, read_transcript(x))] == []
    return story


def test_after_every_kind_is_renamed_the_story_says_the_same_and_an_old_save_goes_on(market):
    before = assert_plays_as_before(market.folder)
    scene = before.start()
    scene.say("two potions please")
    for name, marked, new in [
        (SHOP, "~ go‸ld = 60", "coins"),
        (SHOP, "sto‸ck = 4", "left_over"),
        (SHOP, "== clo‸sing", "dusk"),
        (SHOP, "- wa‸res", "goods"),
        (TALK, "do sa‸le", "deal"),
        (SHOP, "== deal(it‸em", "ware"),
        (SHOP, "function co‸st", "total"),
        (RULES, "(DAHag‸gle)", "Bargain"),
        (TALK, "on Sn‸iff", "Smell"),
        (TALK, "Smell(pot‸ion)", "elixir"),
        (SHOP, "thing kings‸_ale", "brew"),
        ("lore/hilda.md", "@needs k‸ey", "clé"),
        (TALK, "on st‸orm", "gale"),
        (TALK, "reveal cel‸lar", "vault"),
    ]:
        market.rename(name, marked, new)
    after = assert_plays_as_before(market.folder)
    codes = [sorted(x.code for x in check_story(each, 0)) for each in (before, after)]
    assert codes[0] == codes[1]
    assert "You have {coins} gold, and gold buys a {elixir}." in market.text(SHOP)
    assert "~ coins = 60 // gold to spend" in market.text(SHOP)
    assert "function total(item, n) = item.price * n" in market.text(SHOP)
    assert 'on "potion" and coins < 0 or "is gold good here?"' in market.text(TALK)
    assert "[a silver key](#clé).\n<!-- [the key](#key)" in market.text("lore/hilda.md")
    assert market.text("offbook.toml").startswith("# Every name")
    resumed = after.resume(scene.save())
    assert "45 gold left" in resumed.say("one potion please").events[-1].text


def test_a_bundled_story_is_the_same_with_its_names_changed(tmp_path):
    shutil.copytree(EXAMPLES / "dinner", tmp_path, dirs_exist_ok=True)
    before, (source, _) = offbook.load("dinner"), story_of(tmp_path / "offbook.toml")
    index, renamed = Index(texts_of(source, {}, Mistakes()), Reader()), 0
    # The seed settles a tie in tension by the beats' names.
    tensions = Counter(beat.tension for beat in before.built.script.beats if beat.tension)
    tied = [beat.id for beat in before.built.script.beats if tensions[beat.tension] > 1]
    for symbol in dict.fromkeys(x.symbol for x in index.uses if x.symbol.name not in tied):
        with suppress(Refusal):
            check_renamable(index, symbol, False)
            for file, edits in renaming(index, symbol, f"{symbol.name}Zq", True).items():
                (tmp_path / file).write_text(edited(index.texts[file], edits), "utf-8")
            index, renamed = Index(texts_of(source, {}, Mistakes()), index.reader), renamed + 1
    assert renamed > 30
    after = assert_plays_as_before(tmp_path)

    def words(story):
        variants = (x for x in parts_of(story.built.script) if isinstance(x, Variant))
        return [[part for part in x.parts if isinstance(part, str)] for x in variants]

    assert words(after) == words(before)
    assert len(check_story(after, 0)) == len(check_story(before, 0))


@pytest.mark.parametrize(
    ("name", "marked", "new", "reason"),
    [
        (SHOP, "~ go‸ld = 60", "chosen", "in use already, at beats/shop.beats:21"),
        (SHOP, "~ go‸ld = 60", "item", "in use already"),
        (SHOP, "~ go‸ld = 60", "hilda", "would mean something else"),
        (SHOP, "~ go‸ld = 60", "Coins", "starts in lower case"),
        (SHOP, "~ go‸ld = 60", "my gold", "cannot be a name"),
        (SHOP, "~ go‸ld = 60", "not", "has a meaning already"),
        (SHOP, "~ go‸ld = 60", "turn", "has a meaning already"),
        (SHOP, "== clo‸sing", "end", "has a meaning already"),
        (TALK, "on Sn‸iff", "Greet", "has a meaning already"),
        (TALK, "on Wa‸nt", "Buy", "Offbook's own"),
        (TALK, "Hil‸da: I take", "Greta", "cannot be renamed here"),
    ],
)
def test_a_rename_that_would_change_the_story_is_refused(market, name, marked, new, reason):
    with pytest.raises(JsonRpcException, match=reason):
        market.rename(name, marked, new)


@pytest.mark.parametrize(
    ("files", "marked", "reason"),
    [
        ({"beats/z.beats": "~ x = gold +"}, "~ go‸ld", "Correct beats/z.beats:1 first"),
        ({"rules/z.rules": "\n(defrule a (test story.gold"}, "~ go‸ld", "Correct rules/z.rules"),
        ({"locales/fr.po": ""}, "~ go‸ld", "would lose its translations"),
        ({"beats/z.beats": "on Ask\n  Hilda: {list(done(?x))}"}, "== mar‸ket", "might be spoken"),
        ({"beats/z.beats": 'on Ask\n  Hilda: {"anew"}'}, "thing pot‸ion", "mean something else"),
        ({"world.toml": "[types]\nPotion = {}"}, "thing pot‸ion", "players may see"),
        ({"beats/z.beats": '~ x = "Potion"'}, "thing pot‸ion", "players may see"),
        ({"beats/z.beats": "on Ask\n  Hilda: {ending}"}, "== mar‸ket", "might be spoken"),
    ],
)
def test_a_name_that_cannot_be_followed_is_not_renamed(market, files, marked, reason):
    market.write(files)
    with pytest.raises(JsonRpcException, match=reason):
        market.rename(SHOP, marked, "anew")


def test_preparing_gives_the_name_and_nothing_for_a_spoken_word(market):
    def prepared(name, marked):
        params = types.PrepareRenameParams(**market.at(name, marked))
        return market.ask("text_document_prepare_rename", params)

    assert prepared(RULES, "(DAHag‸gle").placeholder == "Haggle"
    assert prepared(SHOP, "and go‸ld buys") is None


def test_files_stay_as_their_editors_saved_them(editor):
    text = "\ufeffthing cafe\u0301\r\n\tprice = 1\r\non Want(café)\r\n\tAda:\xa0a\u2028{café}\r\n"
    editor.write({"beats/a.beats": text, "beats/b.beats": "~ x = café\n"})
    editor.rename("beats/b.beats", "caf‸é", "tea")
    assert editor.text("beats/a.beats") == (
        'thing tea\r\n\tname = "café"\r\n\tprice = 1\r\non Want(tea)\r\n\tAda:\xa0a\u2028{tea}\r\n'
    )


def test_old_names_are_kept_oldest_first_and_dropped_on_going_back(editor):
    editor.write({SHOP: "== one\nAda: Hi.\n"})
    ids = [offbook.load(editor.folder).built.script.beats[0].body[0].id]
    for old, new, kept in [
        ("one", "two", '[was_called]\ntwo = "one"'),
        ("two", "three", '[was_called]\nthree = ["one", "two"]'),
        ("three", "one", ""),
    ]:
        editor.rename(SHOP, f"== ‸{old}", new)
        assert editor.text("offbook.toml").strip() == kept
        ids.append(offbook.load(editor.folder).built.script.beats[0].body[0].id)
    assert len({*ids}) == 1


def test_a_taught_act_is_renamed_in_its_examples_and_its_rules_stay_learned(editor):
    rule = Offer("Order", "(toc order)", "(assert (Order))", 9, 10)
    sheet = 'text;act;beat\r\n"Order; now\r\nplease";Order;bar\r\nan Order;"order";\r\nhm;;\r\n'
    editor.write({"examples.csv": sheet, "rules/taught.rules": f"(defact Order)\n{rule}\n"})
    editor.type(SHOP, "== bar\non Order\n    Ada: Order!\n")
    editor.rename(SHOP, "on Or‸der", "Buy")
    editor.rename(SHOP, "== b‸ar", "pub")
    assert editor.text("examples.csv") == (
        'text;act;beat\r\n"Order; now\r\nplease";Buy;pub\r\nan Order;"Buy";\r\nhm;;\r\n'
    )
    own, learned = split(editor.text("rules/taught.rules"))
    assert (own.strip(), len(learned)) == ("(defact Buy)", 1)


def test_a_worlds_variable_and_a_translated_token_are_renamed(editor):
    world = '[objects]\nbox = { type = "Box", shut = true }\n[verbs.open]\nwhen = "object.shut"\n'
    editor.write({"world.toml": world + 'note = "It was shut."\n', "lore/a.md": "[A key](#key)."})
    editor.write({"locales/fr.csv": "id,text,translation\ntoken:key,key,clé\n"})
    editor.rename("world.toml", "object.sh‸ut", "closed")
    editor.rename("lore/a.md", "#k‸ey", "pass")
    assert editor.text("world.toml") == world.replace("shut", "closed") + 'note = "It was shut."\n'
    assert editor.text("locales/fr.csv").endswith("token:pass,key,clé\n")


def test_an_editor_with_no_capabilities_can_rename(plain_editor):
    plain_editor.type("a.beats", "on Introduce(?name)\n ~ name = ?name\n Ada: A name: {name}.")
    plain_editor.rename("a.beats", "~ na‸me", "called")
    assert (
        plain_editor.text("a.beats")
        == "on Introduce(?name)\n ~ called = ?name\n Ada: A name: {called}."
    )
    assert [path.name for path in plain_editor.folder.iterdir()] == ["a.beats"]


def test_a_file_that_is_not_utf8_stops_a_rename_but_not_completion(market):
    (market.folder / "beats/z.beats").write_bytes("~ gold += 1".encode("utf-16"))
    assert "gold" in market.completions(SHOP, "~ ‸")
    with pytest.raises(JsonRpcException, match="not-utf8"):
        market.rename(SHOP, "~ go‸ld", "coins")
