"""The ink and Yarn exports, played in inkjs and yarn-bound beside Offbook."""

import re
from collections import Counter

import pytest
from msgspec.structs import replace

import offbook
from offbook import OffbookError
from offbook.export import export
from offbook.lore.model import Rule

BOTH = pytest.mark.parametrize("form", ["ink", "yarn"])

AWKWARD = [
    "{gold} and {a|b} #tag // not a comment /* nor this */",
    "-> END <> <- thread <<stop>> [b]bold[/b] ~ x = 1",
    "=== knot ===",
    "---",
    "* star + plus - dash",
    "- gather",
    "VAR x = 1",
    "TODO: mend the roof",
    '(label) Note: a back\\slash, $5 & "quotes" => here',
    "~ Größe 大きい",
    "] a bracket",
    "[sic] a bracket",
]

FILES = {
    "offbook.toml": """
        player = "guest"
        cast = { guest = {}, ann = { gender = "female" }, bob = { gender = "male" } }
    """,
    "lore/ann.md": """
        # Bees
        I keep bees behind the mill.
        Bob stole [the brass key](#key).

        # Cellar
        @needs key
        @when speaker.trust >= 2 and not sulking(ann)
        @then assert knows(bob, ann_bees)
        I hid the wine in [the cellar](#cellar).
    """,
    "lore/bob.md": "I mend boats in the winter.\nAnn sells honey to the sailors.",
    "quests.toml": """
        start = "yard"
        setup = ["ann.trust = 0.5", "assert sulking(ann)"]
        tokens = { key = { then = ["gold = gold - 3"] }, cellar = { needs = ["key"] } }
        places.yard = { people = ["ann"], text = "Mud." }
        places.quay = { people = ["bob"], text = "Rope." }
        places.vault = { needs = ["cellar"], when = "gold / 2 < -1", text = "Dark." }
        events.help = { label = "Help", once = false, then = ["ann.trust += 0.75"] }
        events.cheer = { label = "Cheer", at = "yard", then = ["retract sulking(ann)"] }
        events.joke = { label = "Joke", then = ["ann.mood = 'so {glad}'"] }
        events.call = { label = "Call Bob", when = "visited(quay)", then = ["bob.place = 'yard'"] }
        endings.drunk = { when = "visited(vault)", text = "Hic." }
        [[manners]]
        when = "speaker.mood"
        say = ["{short} Hooray."]
    """,
}


@pytest.fixture(scope="module")
def mill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mill")
    for name, text in FILES.items():
        (path := folder / name).parent.mkdir(exist_ok=True)
        path.write_text("\n".join(map(str.strip, text.split("\n"))))
    return offbook.load(folder)


def with_lore(story, **changes):
    return offbook.Story(replace(story.built, lore=replace(story.built.lore, **changes)))


def test_a_random_player_finishes_the_village_in_ink_with_offbooks_menus(lockstep, tmp_path):
    story = offbook.load("village")
    with lockstep.runtime(export(story, "ink", tmp_path).path) as step:
        assert lockstep.play(story, step, 0, 3000)[1] in story.built.lore.endings


def test_the_village_has_offbooks_menus_in_yarn(lockstep, tmp_path):
    """Whole games are slow in yarn-bound, so they are in benchmarks/export_play.py."""
    story = offbook.load("village")
    with lockstep.runtime(export(story, "yarn", tmp_path).path) as step:
        assert lockstep.play(story, step, 0, 60)[0] == 60


@BOTH
def test_conditions_effects_moving_and_overhearing_carry_over(lockstep, mill, tmp_path, form):
    done = export(mill, form, tmp_path)
    assert len(done.left_out) == 1
    with lockstep.runtime(done.path) as step:
        assert {lockstep.play(mill, step, seed, 600)[1] for seed in range(3)} == {"drunk"}


@BOTH
def test_an_authors_text_stays_text(lockstep, mill, tmp_path, form):
    lore = mill.built.lore
    odd = [AWKWARD[number % len(AWKWARD)] for number in range(len(lore.lines))]
    lines = [
        replace(x, question=f"{t} {x.id}", answer=t) for x, t in zip(lore.lines, odd, strict=True)
    ]
    events = {
        f"é {n}": replace(lore.events["help"], label=t, text=t) for n, t in enumerate(AWKWARD)
    }
    story = with_lore(
        mill, opening="\n\n".join(AWKWARD), lines=tuple(lines), events=events, endings={}
    )
    with lockstep.runtime(export(story, form, tmp_path).path) as step:
        assert step("restart")["lines"][: len(AWKWARD)] == AWKWARD
        assert lockstep.play(story, step, 0, 150)[0] > 50


HOSTS = {
    "ink": """
        INCLUDE north.ink
        INCLUDE 2 süd.ink
        VAR chosen = 0
        VAR number = 0
        VAR talking_to = 7
        Our opening.
        -> Start
        === Start ===
        -> north_Start -> Hub
        === Hub ===
        Back with {talking_to}.
        -> SOUTH ->
        Our ending.
        -> END
    """,
    "yarn": """
        title: Start
        ---
        <<declare $talking_to = 7>>
        Our opening.
        <<set $north_then to "Hub">>
        <<jump north_Start>>
        ===
        title: Hub
        ---
        Back with {$talking_to}.
        <<jump SOUTH>>
        ===
    """,
}


@BOTH
def test_two_exports_fit_into_a_project_that_has_their_names(lockstep, mill, tmp_path, form):
    story, host = with_lore(mill, endings={}), tmp_path / f"host.{form}"
    north, south = (export(story, form, host.with_stem(name)) for name in ("north", "2 süd"))
    text = HOSTS[form].replace("SOUTH", south.summary.partition("first: ")[2])
    host.write_text("\n".join(map(str.strip, text.split("\n"))), encoding="utf-8")
    with lockstep.project(host, north.path, south.path) as step:
        there = step("restart")
        assert there["lines"] == ["Our opening.", "Mud."]
        there = step(there["options"].index("Leave"))
        assert there["lines"] == ["Back with 7.", "Mud."]
        there = step(there["options"].index("Leave"))
        assert there == {"lines": ["Our ending."] * (form == "ink"), "options": []}
    # Yarn Spinner refuses each of these a second time, though yarn-bound does not.
    whole = "".join(path.read_text("utf-8") for path in (host, north.path, south.path))
    names = re.findall(r"^title: \w+|<<declare \$\w+|#line:\w+", whole, re.MULTILINE)
    assert len(names) == len(set(names))


@BOTH
def test_a_standalone_export_opens_by_itself_with_plain_names(lockstep, mill, tmp_path, form):
    path = export(mill, form, tmp_path, standalone=True).path
    assert re.search(r"(VAR |declare \$)has_key = false", path.read_text("utf-8"))
    with lockstep.project(path) as step:
        assert lockstep.play(mill, step, 0, 600)[1] == "drunk"


def test_yarn_has_each_text_once_to_translate(tmp_path):
    """Yarn Spinner 3 wants a shadow to have its source's very text, and no tag of its own."""
    story = offbook.load("village")
    text = export(story, "yarn", tmp_path).path.read_text("utf-8")
    lines = re.findall(
        r"^ *(-> )?(.+?)(?: <<if .*>>)? #(line|shadow):(\w+)(.*)", text, re.MULTILINE
    )
    sources = {tag: words for _, words, kind, tag, _ in lines if kind == "line"}
    assert all(sources[tag] == words and "#line:" not in rest for _, words, _, tag, rest in lines)
    player = f"{story.cast.name(story.default_role)}: "
    unnamed = Counter(words.removeprefix(player) for words in sources.values())
    assert set(unnamed.values()) == {1}
    assert len(lines) > 3 * len(sources)


def test_no_yarn_line_starts_with_an_escape_that_yarn_spinner_refuses(mill, tmp_path):
    events = {t: replace(mill.built.lore.events["help"], label=t, text=t) for t in AWKWARD}
    text = export(with_lore(mill, events=events), "yarn", tmp_path).path.read_text("utf-8")
    assert "a bracket" in text
    assert not re.findall(r"^ *(?:-> )?\\[^\\<>{}#/]", text, re.MULTILINE)


def test_a_difference_in_a_menu_is_noticed(lockstep, mill, tmp_path):
    ranks = {role: own[::-1] for role, own in mill.built.lore.tree_ranks.items()}
    path = export(with_lore(mill, tree_ranks=ranks), "ink", tmp_path).path
    with lockstep.runtime(path) as step, pytest.raises(AssertionError):
        lockstep.play(mill, step, 0, 200)


@BOTH
def test_what_is_left_out_is_named_and_a_scripts_secret_is_never_said(restaurant, tmp_path, form):
    done = export(restaurant, form, tmp_path)
    text = done.path.read_text(encoding="utf-8")
    assert "paprika" not in text.replace("lift_paprika", "")
    assert all(f"// - {each}\n" in text for each in done.left_out)
    assert all(word in " ".join(done.left_out) for word in ('"recipe"', "Beats", "logs", "verbs"))


SUMS = [
    *("a + b == 0.3", "a * 3 == 0.3", "7 % n == 1", "-7 % n == 2", "n / zero == 0", "7 / n > 2.3"),
    *("round(2.5) == n", "round(a * 1.25, 2) == 0.13", "floor(-b) == -1", "ceil(b) == 1"),
    *("abs(-n) == max(1, n)", "min(n, 2) == 2", "(n if a > b else 1) == 1", "pow(n, 2) == 9"),
    *("cost(n) == 7", "die >= 1 and die <= 6 and twice == die * 2"),
]


@BOTH
def test_arithmetic_comes_out_the_same(lockstep, sheet, form):
    setup = ["a = 0.1", "b = 0.2", "n = 3", "zero = 0", "die = random(1, 6)", "twice = die + die"]
    tests = [each for test in SUMS for each in (test, f"not ({test})")]
    events = [f'events.e{n} = {{ label = "Sum {n}", when = "{x}" }}' for n, x in enumerate(tests)]
    sheet.write(
        {
            "lore/bob.md": "I mend boats.",
            "beats/a.beats": "function cost(count) = count * 2 + 1",
            "quests.toml": "\n".join([f"setup = {setup}", *events]),
        }
    )
    story, true = sheet.load(), [f"Sum {n}" for n in range(0, len(tests), 2)]
    assert [each.text for each in story.start().view.actions] == true
    with lockstep.runtime(export(story, form, sheet.folder).path) as step:
        assert step("restart")["options"] == ["Talk to Bob", *true, "Leave"]


def test_a_condition_that_cannot_be_said_stays_shut(lockstep, sheet):
    quests = '[events.dig]\nlabel = "Dig"\nwhen = "not owes(?who, guest)"'
    sheet.write({"lore/bob.md": "I mend boats.", "quests.toml": quests})
    done = export(sheet.load(), "ink", sheet.folder)
    assert done.left_out[-1].startswith("A condition with the open variable ?who, at quests.toml:1")
    with lockstep.runtime(done.path) as step:
        assert step("restart")["options"] == ["Talk to Bob", "Leave"]


def test_a_long_chain_of_tokens_plays_but_is_too_long_to_export(mill, tmp_path):
    lore = mill.built.lore
    chain = {f"t{n}": Rule(gives=(f"t{n + 1}",)) for n in range(600)} | {"t600": Rule()}
    events = {"go": replace(lore.events["help"], rule=Rule(gives=("t0",)))}
    story = with_lore(mill, tokens=lore.tokens | chain, events=events)
    (scene := story.start()).choose("event:go")
    assert ("t600",) in scene.facts.relations["has"]
    with pytest.raises(OffbookError, match="too-large"):
        export(story, "ink", tmp_path)


def test_only_an_export_is_replaced(mill, tmp_path):
    path = export(mill, "ink", tmp_path).path
    export(mill, "ink", path)
    path.write_text("Our own story.")
    with pytest.raises(OffbookError, match="would-overwrite"):
        export(mill, "ink", path)
    assert path.read_text() == "Our own story."
