"""The web pack, in Chromium."""

import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

import offbook
from offbook.story.protocol.messages import QUALIFIERS, Message
from tests.shipping.hosting import NO_NETWORK, READY, hosted, with_the_module
from tests.shipping.remote import faults, zipped_megabytes

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
MARKUP = "<img src=x onerror=alert(1)> $title & </title>"


@pytest.fixture(scope="module")
def browser(tool):
    expect.set_options(timeout=60_000)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=tool("chromium"), args=NO_NETWORK)


@pytest.fixture
def visit(browser):
    """Return a page and a pack's address. Errors, alerts and other hosts fail the test."""
    troubles = []

    def open_(pack, **options):
        address = stack.enter_context(hosted(pack))
        context = stack.enter_context(browser.new_context(**options))
        context.set_default_timeout(90_000)
        context.on("request", lambda x: x.url.startswith(address) or troubles.append(x.url))
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        return page, address

    with ExitStack() as stack:
        yield open_
    assert troubles == []


@pytest.fixture(scope="module")
def ferry_site(packed_for, ferry_folder, tmp_path_factory):
    """A story with no encoder, a translation, and markup in its title."""
    folder = shutil.copytree(ferry_folder, tmp_path_factory.mktemp("web") / "ferry")
    settings = folder / "offbook.toml"
    text = settings.read_text().replace("The ferry", MARKUP)
    settings.write_text(f'encoder = false\ndescription = "\\"{MARKUP}"\n{text}')
    return packed_for("web", offbook.load(folder))


def say(page, line):
    page.get_by_label("What you say").fill(line)
    page.keyboard.press("Enter")
    page.wait_for_selector(READY)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_selector(READY)


@pytest.mark.parametrize("name", ["restaurant", "dinner", "village"])
def test_the_module_plays_the_transcripts(visit, packed_for, name):
    story = offbook.load(name)
    assert faults(name, story, with_the_module(*visit(packed_for("web", story)))) == []


def test_on_a_phone_a_game_is_played_by_meaning_and_goes_on_after_a_reload(
    visit, packed_for, restaurant
):
    page, address = visit(packed_for("web"), **PHONE)
    page.goto(f"{address}?seed=0")
    page.wait_for_selector(READY)
    scene, shown = restaurant.start(seed=0), page.locator("#lines .said")

    def said(turn):
        return [row.text for row in turn.events if row.kind == "say" and row.role != "customer"]

    expected = said(scene.opening) + said(scene.say("who runs this place?"))
    say(page, "who runs this place?")
    expected += said(scene.act("sit", "Chair"))
    page.get_by_role("button", name="Do", exact=True).click()
    page.get_by_label("Action").select_option("sit")
    page.locator("#object").select_option("Chair")
    press(page, "Do it")
    before = page.locator("#scroller").inner_text()
    assert "You: sit chair" in before

    page.reload()
    page.wait_for_selector(READY)
    assert page.locator("#scroller").inner_text() == before
    expected += said(scene.say("a beer, please"))
    say(page, "a beer, please")
    assert shown.evaluate_all("all => all.map((line) => line.lastChild.data)") == expected
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_menu_a_translation_the_end_and_text_that_stays_text(visit, ferry_site):
    page, address = visit(ferry_site)
    page.goto(address)
    page.wait_for_selector(READY)
    assert (page.title(), page.locator(".lead").text_content()) == (MARKUP, f'"{MARKUP}')
    say(page, MARKUP)
    assert page.locator(".mine").all_inner_texts() == [MARKUP]
    assert page.locator("img").count() == 0
    page.get_by_label("Language").select_option(label="français")
    press(page, "J'irai à la nage.")
    expect(page.get_by_role("heading", name="The end")).to_be_visible()
    expect(page.get_by_label("What you say")).to_be_hidden()
    press(page, "Play again")
    assert page.locator("#lines p").all_text_contents() == ["AdaC'est 3 sous."]

    spoil = "import('./page/saves.js').then((s) => s.keep(document.title, {save: '{', lines: []}))"
    page.evaluate(spoil)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    expect(page.get_by_role("button", name="I'll swim.")).to_be_visible()


def test_each_call_of_the_module_and_its_mistakes(visit, ferry_site):
    page, address = visit(ferry_site)
    with_the_module(page, address)
    found = page.evaluate("""async () => {
        const { main } = story, north = story.scene("north");
        const code = (call) => call.then(() => "none", (error) => error.code);
        await north.start({ locale: "fr" });
        const [wave, , fare, wrong, soaked, save] = await Promise.all([
            main.send("wave", [2]), main.set("fare", 5), main.get("fare"),
            code(main.say("hi", { to: "adda" })), main.facts("soaked"), main.save(),
        ]);
        const ending = (await main.choose("swim")).ending;
        const ended = (await north.load(save)).menu[0].text;
        const others = [main.to("bo"), main.wait(1), main.look(), main.observe([]), north.close()];
        const codes = await Promise.all([...others, north.look()].map(code));
        const unanswered = code(main.look());
        story.close();
        const closed = [await unanswered, await code(main.look())];
        return [wave.signals, fare, wrong, soaked, ending, ended, codes, closed];
    }""")
    assert found == [
        [{"name": "rock", "args": [2]}],
        *(5, "unknown-role", [["traveller"]], "swam", "J'irai à la nage."),
        ["none"] * 5 + ["unknown-scene"],
        ["closed", "closed"],
    ]


@pytest.mark.parametrize("lost", ["worker.js", "pyodide.asm.wasm"])
def test_a_missing_file_is_named(visit, ferry_site, tmp_path, lost):
    pack = shutil.copytree(ferry_site, tmp_path / "web", ignore=shutil.ignore_patterns(lost))
    page, address = visit(pack)
    page.goto(address)
    expect(page.get_by_role("status")).to_contain_text(lost)
    expect(page.get_by_role("button", name="Try again")).to_be_visible()


def test_opened_as_a_file_it_says_what_to_do(browser, ferry_site):
    with browser.new_page() as page:
        page.goto((ferry_site / "index.html").as_uri())
        expect(page.get_by_role("status")).to_contain_text("needs a web server")


def test_it_fits_the_limits_of_hosts_and_has_its_notices(packed_for, ferry_site):
    pack = packed_for("web")
    assert zipped_megabytes(pack) <= 60
    assert len(list(pack.rglob("*"))) < 1000  # itch.io's most
    assert not list(pack.rglob("[._]*"))
    assert not list(ferry_site.rglob("*onnx*"))
    text = (pack / "LICENSES.txt").read_text(encoding="utf-8")
    owed = ["Mozilla Public License Version 2.0", "Emscripten", "Microsoft", "Secret Labs", "NumPy"]
    assert [each for each in owed if each not in text] == []


def test_the_types_compile_and_keep_up_with_the_protocol(tool, root, ferry_site, tmp_path):
    for path in [*ferry_site.glob("*.d.ts"), root / "tests/shipping/game.ts"]:
        shutil.copy(path, tmp_path)
    options = ["--strict", "--noEmit", "--target", "es2022", "--module", "preserve"]
    command = [tool("tsc"), *options, "game.ts"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    calls = set(Message.__struct_fields__) - set(QUALIFIERS)
    for name, method in (("offbook.js", r"^  (\w+) = "), ("offbook.d.ts", r"^  (\w+)\(")):
        assert (
            calls - set(re.findall(method, (ferry_site / name).read_text("utf-8"), re.M)) == set()
        )


def test_where_storage_is_refused_the_game_plays_and_says_so(visit, ferry_site):
    page, address = visit(ferry_site)
    page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError') }")
    page.goto(address)
    page.wait_for_selector(READY)
    say(page, "thanks")
    expect(page.get_by_role("log")).to_contain_text("Any time.")
    expect(page.get_by_role("alert")).to_contain_text("not saving")
