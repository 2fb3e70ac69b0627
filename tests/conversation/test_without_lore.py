"""A story of a few examples and no lore, where nothing else competes for a line."""

import pytest

import offbook

EXAMPLES = {
    "Order": "a beer please|pour me a cider|I'll have an ale|one stout|could I get a pint"
    "|give me something to drink|I'd like some wine|another round",
    "Room": "I need a bed|where can I sleep|do you have a room for the night"
    "|I'd like to stay overnight|any vacancies|one room please",
}


def inn_of(folder, examples):
    rows = (f"{text},{act}\n" for act, texts in examples.items() for text in texts.split("|"))
    (folder / "examples.csv").write_text("text,act\n" + "".join(rows))
    (folder / "beats").mkdir()
    (folder / "beats/inn.beats").write_text("".join(f"on {x}\n    Ann: {x}.\n" for x in examples))
    return offbook.load(folder)


@pytest.fixture(scope="module")
def inn(tmp_path_factory):
    return inn_of(tmp_path_factory.mktemp("inn"), EXAMPLES)


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("I need a bed", "Room."),
        ("somewhere to sleep tonight?", "Room."),
        ("some ale would be nice", "Order."),
        ("I'm thirsty", "Order."),
    ],
)
def test_only_the_likeliest_act_is_answered_whatever_the_order_written(inn, talk, line, reply):
    assert talk(inn.start(), line) == [f"ann: {reply}"]


@pytest.mark.parametrize("line", ["I slept badly", "who is your mother?", "how old is this place"])
def test_a_stray_line_is_not_taken_for_the_nearest_act(inn, talk, line):
    assert not {"ann: Room.", "ann: Order."} & {*talk(inn.start(), line)}


@pytest.mark.parametrize(
    "line", ["the beer is awful", "I hate wine", "that was a good pint", "the bed is lumpy"]
)
def test_a_remark_on_what_an_act_orders_is_no_order(inn, talk, line):
    assert not {"Order", "Room"} & {act.act for act in inn.understand(line).acts}
    assert not {"ann: Room.", "ann: Order."} & {*talk(inn.start(), line)}


def test_an_example_that_remarks_lets_remarks_through(tmp_path, talk):
    inn = inn_of(tmp_path, EXAMPLES | {"Order": EXAMPLES["Order"] + "|your ale is famous"})
    assert talk(inn.start(), "your cider is famous") == ["ann: Order."]


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bar")
    inn_of(folder, EXAMPLES)
    (folder / "rules").mkdir()
    (folder / "rules/a.rules").write_text("(include standard) (deflist thing beer cider ale wine)")
    script = "on Order(?what)\n    Ann: One {?what}.\non Apologise\n    Ann: No harm done.\n"
    (folder / "beats/inn.beats").write_text(script)
    return offbook.load(folder)


@pytest.mark.parametrize("line", ["another one", "same again"])
def test_an_order_that_names_nothing_is_the_taught_order(bar, talk, line):
    assert talk(bar.start(), "a cider please", line) == ["ann: One cider."]


@pytest.mark.parametrize("apology", ["I'm sorry.", "my bad,"])
def test_an_apology_is_answered_before_the_rest(bar, talk, apology):
    replies = talk(bar.start(), f"{apology} a cider please")
    assert replies == ["ann: No harm done.", "ann: One cider."]
