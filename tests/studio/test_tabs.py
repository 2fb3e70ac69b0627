"""Questions, Misses, Why, Talks and Pack, in one studio. Each test edits files of its own."""

import json
import os
import re
import shutil
from pathlib import Path
from urllib.parse import urljoin

import httpx
import pytest
from playwright.sync_api import expect

from offbook.files import cache_folder
from tests.server.players import PAPER
from tests.studio.test_page import press, say, sees, tab
from tests.studio.test_slips import BEES, accepted, row
from tests.studio.test_staleness import write

SCRIPT = """\
on Greet
    Mara: Morning.
on "can I stay the night?"
    Mara: There is hay in the loft.
on "what do I owe you?"
    Mara: Not a penny.
on other
    Mara: Eh?
"""
NAMES = ["Alice", "Henry", "Edith", "Oscar", "Clara", "Peter", "Susan", "Simon", "Laura", "David"]
GOODS = ["cart", "plough", "lantern", "saddle", "barrel", "kettle", "ladder", "basket", "bucket"]
FILES = {
    "offbook.toml": 'player = "guest"\ncast = { guest = {}, mara = {} }\n',
    "beats/a.beats": SCRIPT,
    "lore/mara.md": f"{BEES}\n\nI sold a cow to the miller.\n",
    "lore/market.md": "".join(
        f"{name} bought a {good} from the {seller} on Monday.\n\n"
        for name, good in zip(NAMES, GOODS, strict=False)
        for seller in ("blacksmith", "tinker")
    ),
    "lore/gossip.md": "The baker (allegedly) burned the bridge.\n",
    "logs/a.csv": "session,role,text\n1,guest,postcards for sale\n1,guest,any postcards for sale\n"
    "1,guest,postcards and stamps for sale\n1,guest,chess tournament results\n",
}


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    return write(tmp_path_factory.mktemp("farm"), FILES)


@pytest.fixture(scope="module")
def opened(shared_studio, farm):
    return shared_studio(farm)


@pytest.fixture
def page(opened):
    opened.goto(urljoin(opened.url, "/"))
    built(opened)
    press(opened, "Restart")
    return opened


def built(page):
    expect(page.locator(".status")).to_contain_text("Up to date")


def find(page, words):
    page.get_by_label("Find a question").fill(words)


def pick(page, words):
    page.get_by_label("Find by any words").fill(words)
    expect(page.locator(".picker .item")).to_have_count(1)
    page.locator(".picker .item").click()


def test_questions_are_found_by_the_menus_words_and_say_which_it_shows(page):
    menu = page.locator(".choice .grow").all_inner_texts()
    tab(page, "Questions")
    find(page, "where do you keep")
    expect(page.locator(".entry")).to_have_count(1)
    sees(page, "Where does Mara keep")
    find(page, "")
    press(page, "In Play's menu")
    expect(page.locator(".entry")).to_have_count(len(menu))
    for number, text in enumerate(menu, 1):
        expect(row(page, f"no. {number} in Play's menu")).to_contain_text(text)


def test_questions_lists_as_many_held_back_pairs_as_it_counts(page):
    def counted():
        return int(re.search(r"(\d+) more", page.locator(".lede").first.inner_text())[1])

    tab(page, "Questions")
    find(page, "who burned")
    page.get_by_text("under Held back").click()
    before = counted()
    row(page, "held back").first.get_by_label("Ban").click()
    sees(page, f"{before - 1} more")
    find(page, "")
    expect(row(page, "banned")).to_have_count(0)
    expect(page.locator(".entry")).to_have_count(before - 1)


def test_a_decision_far_down_questions_keeps_its_place(page):
    tab(page, "Questions")
    page.get_by_role("button", name="Show more").click()
    (entry := page.locator(".entry").nth(54)).scroll_into_view_if_needed()
    words, top = entry.locator(".strong").inner_text(), entry.bounding_box()["y"]
    entry.get_by_label("Approve").click()
    expect(entry).to_contain_text("approved")
    expect(entry).to_contain_text(words)
    assert entry.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_a_rewording_that_an_edit_sets_aside_is_shown_to_be_kept_or_dropped(page, farm):
    write(farm, {"lore/well.md": "The mason dug the deep well behind the chapel in April.\n"})
    tab(page, "Questions")
    find(page, "well.md")
    row(page, "Who dug").get_by_label("Reword").click()
    accepted(page, question="Whose well is that?")
    sees(page, "reworded")
    write(farm, {"lore/well.md": "The vicar dug the deep well behind the chapel in April.\n"})
    sees(page, "Edits have set aside 1 decision")
    expect(row(page, "Who dug")).to_contain_text("set aside your rewording “Whose well is that?”")
    press(page, "Use it again")
    expect(row(page, "reworded")).to_contain_text(re.compile("Whose well is that.*vicar"))

    (farm / "lore/well.md").unlink()
    press(page, "Show")
    sees(page, "No sentence gives the pair", "Whose well is that?")
    press(page, "Drop it")
    sees(page, "There are none of these")
    assert "Whose well" not in (farm / "lines.lock").read_text()


def test_misses_accepts_ticked_lines_into_a_reaction_and_keeps_what_is_being_typed(page, farm):
    tab(page, "Misses")
    sees(page, "2 groups")
    cards, chess = page.locator(".card").first, page.locator(".card").last
    cards.get_by_role("checkbox", name="stamps").click()
    cards.get_by_role("button", name="Choose").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("Greet.*Morning.*Thank"))
    pick(page, "penny")
    expect(cards).to_contain_text("Not a penny.")
    cards.get_by_role("button", name="Accept").click()
    chess.get_by_label("Act or reaction").fill("Che")
    expect(cards).to_contain_text('2 examples added under "what do I owe you?"')
    added = '    or "postcards for sale"\n    or "any postcards for sale"\n    Mara: Not a'
    assert added in (farm / "beats/a.beats").read_text()
    assert "stamps" not in (farm / "beats/a.beats").read_text()

    sees(page, "1 group,")  # the line that was left out is now understood too
    page.keyboard.type("ss")
    expect(chess.get_by_label("Act or reaction")).to_have_value("Chess")
    expect(chess).to_contain_text("A new act")
    chess.get_by_role("button", name="Accept").click()
    sees(page, "Every line was understood", "1 example added as Chess")
    tab(page, "Play")
    say(page, "any postcards for sale")
    sees(page, "Not a penny.")


def test_why_shows_the_chance_of_each_meaning_of_each_part(page):
    say(page, "hello, where are your beehives?")
    greeting, question = (page.locator(".contest").nth(n) for n in range(2))
    expect(greeting.locator(".chosen")).to_contain_text("Greet")
    expect(question).to_contain_text("a question")
    expect(question.locator(".chosen")).to_contain_text("Lore: I keep seven hives")
    chances = [int(x[:-1]) for x in question.locator(".number").all_inner_texts()]
    assert chances[0] >= 42 and sum(chances) == pytest.approx(100, abs=4)
    question.get_by_role("button", name="lore/mara.md:1").click()
    expect(page.locator(".cm-activeLine")).to_contain_text("seven hives")


def test_talks_are_labelled_and_their_figures_follow_the_story(page, farm):
    def should_be(line, words):
        row(page, line).get_by_text("Should be…").click()
        pick(page, words)
        press(page, "Done")
        expect(page.get_by_role("dialog")).to_have_count(0)

    for line in ("hello", "what did you sell?", "zzz qqq", "can I stay the night?", "xxx vvv"):
        say(page, line)
    tab(page, "Talks")
    press(page, "Add the scene from Play")
    for line in ("hello", "what did you sell?", "zzz qqq"):
        row(page, line).get_by_text("This is right").click()
        expect(row(page, line)).not_to_contain_text("not counted")
    should_be("xxx vvv", "seven hives")
    sees(page, "Answered 67%", "Wrong 0%", "Should be: I keep seven hives", "rightly unanswered")
    should_be("stay the night", "in the loft")  # which unticks it
    sees(page, "Answered 67%", "Wrong 20%", "Should be: no answer")

    moved = "The mill is old.\n\n" + FILES["lore/mara.md"].split("\n\n")[1]
    write(farm, {"lore/mara.md": moved})
    sees(page, "Answered 100%", "Wrong 25%", "Label this again")
    write(farm, {"lore/mara.md": FILES["lore/mara.md"]})
    sees(page, "Answered 67%")

    steps = json.loads((farm / "talks.jsonl").read_text())["steps"]
    assert steps[0] == {"say": "hello", "right": ["on Greet"]}
    page.get_by_label("Delete this talk").click()
    press(page, "Delete")
    sees(page, "There are no talks yet")
    write(farm, {"talks.jsonl": '\n{"steps": [{"sya": "hi"}]}\n'})
    sees(page, "This is not a talk", "talks.jsonl:2")


def test_a_web_pack_is_made_played_and_known_to_be_out_of_date(page, farm, monkeypatch, tmp_path):
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    supplies = Path(os.environ["OFFBOOK_CACHE"], "pack")
    monkeypatch.delenv("OFFBOOK_CACHE")  # so that each Python is downloaded only once
    if not supplies.exists():
        (cache_folder() / "pack").mkdir(parents=True, exist_ok=True)
        supplies.symlink_to(cache_folder() / "pack")

    tab(page, "Pack")
    pack = page.get_by_role("button", name="Pack")
    page.get_by_label("Folder").fill(str(write(tmp_path / "mine", {"web/notes.txt": "keep"})))
    pack.click()
    sees(page, "neither an empty folder nor an earlier pack")
    page.get_by_label("Folder").fill(str(tmp_path / "out"))
    pack.click()
    tab(page, "Play")
    tab(page, "Pack")
    expect(page.get_by_text("Ship the whole folder")).to_be_visible(timeout=600_000)
    assert (tmp_path / "out/web/index.html").exists()
    assert httpx.get(urljoin(page.url, "/packed/%2e%2e/%2e%2e/mine/web/notes.txt")).is_error
    with page.context.expect_page() as opening:
        page.get_by_text("Play it").click()
    with opening.value as game:
        game.get_by_label("What you say").fill("can I stay the night?", timeout=120_000)
        game.keyboard.press("Enter")
        expect(game.locator("#lines")).to_contain_text("hay in the loft")
        expect(game.locator("body")).to_have_css("background-color", PAPER)

    write(farm, {"beats/b.beats": "on Agre\n    Mara: Good.\n"})
    sees(page, "Mend the story first")
    expect(pack).to_be_disabled()
    write(farm, {"beats/b.beats": "on Agree\n    Mara: Good.\n"})
    sees(page, "The story has changed since it was packed")
