"""The studio shows nothing out of date as current."""

from base64 import b64decode

import pytest
from playwright.sync_api import expect

from offbook.errors import Place
from offbook.norms.graph import View, plan_network
from offbook.studio.origins import moved
from tests.server.players import join
from tests.studio.test_page import INN, press, say, sees, tab
from tests.studio.test_slips import WHERE, accepted, row

QUESTS = """\
start = "yard"
[tokens]
bees = {}
[places.yard]
people = ["mara"]
[places.barn]
text = "Hay."
[events.shout]
label = "Shout"
text = "It echoes."
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def games(count):
    things = ["Spoon", "Spoon", "Fork", "Knife"]
    rows = (
        f"{n},guest,hello there,,\n{n},host,,take,{things[n % 4]}\n{n},host,,wash,{things[n % 4]}\n"
        for n in range(count)
    )
    return "session,role,text,verb,object\n" + "".join(rows)


def opens(page, link, line):
    page.get_by_role("button", name=link).click()
    expect(page.locator(".cm-activeLine")).to_contain_text(line)
    tab(page, "Play")


@pytest.mark.parametrize(
    ("now", "line"),
    [
        ("new\na\nAda: Hello.\nc", 3),
        ("a\nx\nAda: Hello there.\nc", 3),
        ("a\nc", 0),
        ("a\n~~\nc", 0),
    ],
)
def test_a_line_is_followed_through_an_edit(now, line):
    place = moved(Place("a.beats", 2), "a\nAda: Hello.\nc", now)
    assert (place.line if place else 0) == line


def test_an_earlier_turn_opens_its_own_line_after_edits(studio, tmp_path):
    script = "== door\nAda: Hello.\n...\nAda: Bye.\n...\n"
    page = studio(story := write(tmp_path / "door", {"beats/a.beats": script}))
    say(page, "hi")
    write(story, {"beats/a.beats": f"// one\n// two\n{script}"})
    sees(page, "The story changed")
    page.locator(".turn").first.click()
    opens(page, "a.beats:4", "Ada: Hello.")
    tab(page, "Edit")
    page.locator(".cm-content").fill(f"// one\n// two\n// unsaved\n{script}")
    sees(page, "Unsaved")
    tab(page, "Play")
    page.locator(".turn").first.click()
    opens(page, "a.beats:5", "Ada: Hello.")


def test_lore_links_to_what_was_said_and_is_not_passed_off_as_current(studio, tmp_path):
    lore = "I keep seven hives of [bees](#bees) in the old garden.\nI sold a cow to the miller."
    page = studio(story := write(tmp_path / "farm", {"lore/mara.md": lore, "quests.toml": QUESTS}))
    tab(page, "Questions")
    row(page, "What did Mara sell").first.get_by_label("Reword").click()
    accepted(page, question="Any sales?", answer="One old cow.")
    sees(page, "reworded")
    tab(page, "Play")
    say(page, "Any sales?")
    opens(page, "lines.lock:", "[lines.")
    page.locator(".choice", has_text="Shout").click()
    opens(page, "quests.toml:8", "[events.shout]")
    page.locator(".prompt input").fill("/go barn")
    page.keyboard.press("Enter")
    opens(page, "quests.toml:6", "[places.barn]")

    tab(page, "Tokens")
    expect(promise := page.locator(".view .good")).to_be_visible()
    tab(page, "Edit")
    page.locator(".cm-content").fill(QUESTS + "[oops")
    sees(page, "Unsaved")
    tab(page, "Tokens")
    sees(page, "without your unsaved edits to quests.toml", "Dead ends")
    expect(promise).to_have_count(0)
    tab(page, "Edit")
    press(page, "Save")
    tab(page, "Tokens")
    sees(page, "last version that could be built", "Dead ends")
    expect(promise).to_have_count(0)
    tab(page, "Questions")
    row(page, WHERE).first.get_by_label("Ban").click()
    sees(page, "Saved. It takes effect once the story builds")
    write(story, {"quests.toml": QUESTS})
    expect(row(page, WHERE).first).to_contain_text("banned")
    expect(page.locator(".banner")).to_have_count(0)


@pytest.fixture
def scullery(tmp_path):
    clusters = '[norms.clusters]\ncutlery = ["Spoon", "Fork", "Knife"]\n'
    return write(tmp_path / "inn", {"offbook.toml": INN + clusters, "logs/a.csv": games(12)})


def test_the_network_obeys_its_switch_and_names_the_objects_in_a_cluster(studio, scullery):
    def graph():
        return b64decode(page.get_attribute("img.graph", "src").partition(",")[2]).decode()

    def redrawn(act):
        before = page.get_attribute("img.graph", "src")
        act()
        expect(page.locator("img.graph")).not_to_have_attribute("src", before)

    tab(page := studio(scullery), "Network")
    page.get_by_label("Role").click()
    redrawn(page.get_by_role("option", name="All roles").click)
    assert "hello there" in graph()
    redrawn(page.get_by_role("switch", name="Kinds of line").click)
    assert "hello there" not in graph()
    assert "Knife" in graph()
    page.set_viewport_size({"width": 900, "height": 200})
    page.wait_for_function(
        "(x = document.querySelector('img.graph')).height > 0.79 * x.naturalHeight"
    )


def test_calibrate_says_what_is_wrong_with_the_ratings(studio, scullery):
    tab(page := studio(scullery), "Calibrate")
    sees(page, "Rate some sessions first")
    for rows, words in [
        ([f"{n},{n + 1}" for n in range(3)], "Only 3 sessions have been rated"),
        ([f"{n},4" for n in range(9)], "Every session has the same rating"),
        ([f"game{n},{n % 7 + 1}" for n in range(9)], '9 of the 9 rated sessions, such as "game0"'),
        ([f"{n},{n % 7 + 1}" for n in range(9)], "Tuned on"),
    ]:
        write(scullery, {"ratings.csv": "\n".join(["session,rating", *rows])})
        sees(page, words)


def test_a_playtest_waits_for_the_first_build_and_is_not_ended_unawares(studio, browser):
    page = studio("dinner")
    page.goto(f"{page.url}playtests")
    press(page, "Open a playtest")
    player = join(browser, page.inner_text(".invitation"))
    press(page, "Make an editable copy")
    expect(page.get_by_role("dialog")).to_contain_text("This closes your open playtest")
    press(page, "Copy")
    player.sees("The playtest has been closed")
    player.close()


def test_a_notch_of_beta_changes_little_and_objects_are_found_inside_clusters(studio, restaurant):
    norms = restaurant.built.norms
    chosen = plan_network(norms, View())
    nudged = plan_network(norms, View(beta=chosen.view.beta + 1e-9, tidy=True))
    assert chosen.skipped and (nudged.edges, nudged.faint) == (chosen.edges, chosen.faint)

    cluster = max(norms.repertoire.clusters, key=lambda each: len(each.objects))
    hidden = cluster.objects[-1]
    tab(page := studio("restaurant"), "Conversations")
    sees(page, "(start)")
    page.get_by_label("Find an act").fill(hidden.lower())
    expect(page.locator(".item").first).to_contain_text(hidden)
    expect(page.locator(".item").first).to_contain_text(cluster.name)
