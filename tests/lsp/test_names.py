import pytest
from lsprotocol import types

SHOP, TALK, RULES = "beats/shop.beats", "beats/talk.beats", "rules/market.rules"
LORE, QUESTS = "lore/hilda.md", "quests.toml"


@pytest.mark.parametrize(
    ("name", "marked", "found"),
    [
        (TALK, "do sa‸le", ("shop.beats", 25, "sale")),
        (SHOP, "done(wa‸res)", ("shop.beats", 16, "wares")),
        (RULES, "defbeat ‸closing", ("shop.beats", 31, "closing")),
        (SHOP, "🍺 You have {gold‸}", ("shop.beats", 11, "gold")),
        (RULES, "(set story.go‸ld", ("shop.beats", 11, "gold")),
        (QUESTS, "['go‸ld += 1']", ("shop.beats", 11, "gold")),
        (LORE, "@when go‸ld", ("shop.beats", 11, "gold")),
        (SHOP, "{potion.pri‸ce}", ("shop.beats", 2, "price")),
        (SHOP, "~ it‸em.stock", ("shop.beats", 25, "item")),
        (SHOP, "-= co‸st(", ("shop.beats", 12, "cost")),
        (TALK, "on Hag‸gle", ("market.rules", 8, "DAHaggle")),
        (TALK, "on Sn‸iff", ("market.rules", 2, "Sniff")),
        (TALK, "Sniff(pot‸ion)", ("shop.beats", 1, "potion")),
        (RULES, "(kings‸_ale", ("shop.beats", 4, "kings_ale")),
        (TALK, "has(k‸ey)", ("quests.toml", 3, "key")),
        (LORE, "(#ch‸est)", ("quests.toml", 4, "chest")),
        (QUESTS, 'has(\\"k‸ey', ("quests.toml", 3, "key")),
        (TALK, "Hil‸da: I take", ("offbook.toml", 4, "hilda")),
        (SHOP, "and go‸ld buys", None),
        (TALK, 'on "pot‸ion"', None),
        (RULES, "| go‸ld discount", None),
    ],
)
def test_go_to_definition(market, name, marked, found):
    assert market.definitions(name, marked) == ([found] if found else [])


def test_a_standard_act_leads_into_the_library(editor):
    editor.type("a.beats", "on Greet\n    Ada: Hi.\n")
    [(file, _, written)] = editor.definitions("a.beats", "Gre‸et")
    assert (file, written) == ("standard.rules", "DAGreet")


def test_references_are_found_in_every_file(market):
    place = market.at(TALK, "has(k‸ey)")
    found = market.ask(
        "text_document_references", types.ReferenceParams(types.ReferenceContext(False), **place)
    )
    lines = [(market.name(x.uri), x.range.start.line + 1) for x in found]
    assert sorted(lines) == [(TALK, 12), (LORE, 3), (LORE, 7), (QUESTS, 4), (QUESTS, 4)]


@pytest.mark.parametrize(
    ("name", "typed", "among", "not_among"),
    [
        (SHOP, "-> ‸", "market wares sale end next", "gold"),
        (SHOP, "do s‸", "sale", "end"),
        (SHOP, "Hilda: Hm. [if done(‸", "wares", "gold potion"),
        (SHOP, "Hilda: Hm. [if go‸] #tag", "gold chosen", "price market"),
        (SHOP, "Hilda: You have {‸", "gold potion cost round", "market"),
        (SHOP, "Hilda: {gold > 1: {potion.‸}|no}", "price stock plural", "gold"),
        (SHOP, "== toast(who)\nHilda: To {‸}!", "who", "item"),
        (SHOP, "~ ‸", "gold", "market"),
        (SHOP, "Hi‸", "Hilda", "gold"),
        (SHOP, "reveal ‸", "cellar", "gold"),
        (TALK, "on ‸", "Haggle Sniff Greet Want silence storm", "DAGreet market"),
        (TALK, "on Thank or Want(‸", "potion kings_ale", "gold"),
        (TALK, "on Greet and has(‸)", "key chest", "potion"),
        (RULES, "(defrule a (template x)\n  => (assert (‸", "DAHaggle Sniff", "gold"),
        (RULES, "(defrule a (template (toc @‸", "smelly thing", "gold"),
        (RULES, "(defrule a => (set story.‸", "gold", "price"),
        (RULES, "(defbeat ‸)", "market", "gold"),
        (LORE, "\n@needs key, ‸", "chest", "gold"),
        (LORE, "She hid [it](#‸", "key", "gold"),
        (QUESTS, 'map = { needs = ["‸', "key", "gold"),
        (QUESTS, '[events.tip]\nwhen = "1 < ‸"', "gold", "key"),
    ],
)
def test_completion_offers_what_can_stand_there(market, name, typed, among, not_among):
    offered = {*market.completions(name, typed)}
    assert {*among.split()} <= offered
    assert not {*not_among.split()} & offered


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        (SHOP, "Hilda: I have go‸"),
        (SHOP, "Hilda: I have\n    go‸"),
        (SHOP, "Hilda: It is over.‸"),
        (SHOP, "// go‸"),
        (TALK, 'on "go‸'),
        (LORE, "Hilda has go‸"),
        (RULES, "(defrule a (template (go‸"),
    ],
)
def test_nothing_is_offered_amid_words(market, name, typed):
    assert market.completions(name, typed) == []


def test_names_are_still_known_while_other_files_are_half_typed(market):
    market.type(RULES, market.text(RULES) + "(defrule a (template (")
    market.type(QUESTS, market.text(QUESTS) + "map = { needs = [")
    assert "Haggle" in market.completions(TALK, "on ‸")
    assert "chest" in market.completions(TALK, "on has(‸")
