import json
import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
from contextlib import ExitStack
from importlib.metadata import version
from itertools import chain, repeat

import pytest

from offbook.server.access import Access
from offbook.server.app import Server
from offbook.story.protocol.messages import VERSION, About, Message, Reply
from tests.server.clients import TOKEN
from tests.shipping.godot import Godot
from tests.shipping.relay import relay

TARGET = "linux-" + platform.machine().replace("aarch64", "arm64")
# It fills the pipe of standard error, opens a scene, and then neither reads nor writes.
STUCK = """\
#!/bin/sh
echo $$ > "$(dirname "$0")/../pid"
seq 30000 >&2
opening='{"protocol":1,"events":[],"menu":[],"ended":false}'
echo "$opening"
read -r call
echo "$opening"
exec sleep 300
"""
CRASHING = "#!/bin/sh\necho libm is missing >&2\nexit 3\n"


def output(*command, **environment):
    done = subprocess.run(
        command,
        input="",
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        env=os.environ | environment,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture
def packs(packed, packed_ferry, tmp_path):
    """The restaurant by itself, the ferry among other targets, and two programs that go wrong."""
    scripts = {"stuck": STUCK, "crashing": CRASHING}
    files = {f"{name}/{TARGET}/offbook": text for name, text in scripts.items()}
    files |= {f"targets/{other}offbook": CRASHING for other in ("", "macos-arm64/")}
    for name, text in files.items():  # none is executable
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    packed_ferry.parent.rename(tmp_path / "targets" / TARGET)
    return [packed.parent, *(tmp_path / name for name in ("targets", *scripts))]


@pytest.fixture
def servers(restaurant, ferry, tmp_path):
    """The two stories over connections that keep dropping, and the ferry over two worse ones."""
    with ExitStack() as stack:
        links = [
            stack.enter_context(
                Server(story, f"sqlite:///{tmp_path}/{n}.sqlite", Access(token=TOKEN)).running()
            )
            for n, story in enumerate([restaurant, ferry])
        ]
        silent = relay(links[1], [2, 99], is_silent=True)
        failing = relay(links[1], chain([2], repeat(1)))
        relays = [*map(stack.enter_context, [*map(relay, links), silent, failing])]
        yield [each.link for each in relays]
        assert all(each.lost for each in relays)


@pytest.fixture(scope="module")
def csharp_checks(tool, root, tmp_path_factory):
    built = tmp_path_factory.mktemp("csharp")
    build = ["build", root / "tests/shipping/csharp", "--artifacts-path", built]
    quiet = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1"}
    output(tool("dotnet"), *build, "--disable-build-servers", "-p:NuGetAudit=false", **quiet)
    return built / "bin/Checks/debug/Checks.dll"


@pytest.mark.parametrize("runtime", ["dotnet", "mono"])
@pytest.mark.parametrize("route", ["packs", "servers"])
def test_the_csharp_client(tool, csharp_checks, runtime, route, request):
    done = output(tool(runtime), csharp_checks, *request.getfixturevalue(route), TOKEN=TOKEN)
    assert done.stdout.strip() == "passed"


def test_the_unity_package_is_whole(root):
    folder = root / "clients/csharp"
    package = json.loads((folder / "package.json").read_text("utf-8"))
    assert package["version"] == version("offbook")
    assert [path.name for path in (folder / package["samples"][0]["path"]).glob("*.cs")]
    assert json.loads((folder / "Runtime/Offbook.asmdef").read_text("utf-8"))["name"] == "Offbook"
    # Unity ignores what has no .meta in a package that it has fetched.
    names = ["Runtime", "package.json", "Offbook.csproj", "Runtime/*.cs", "Runtime/*.asmdef"]
    metas = [f"{path}.meta" for name in names for path in folder.glob(name)]
    assert sorted(metas) == sorted(map(str, [*folder.glob("*.meta"), *folder.glob("*/*.meta")]))
    guids = {re.search(r"guid: (\w{32})", (folder / each).read_text("utf-8"))[1] for each in metas}
    assert len(guids) == len(metas)


def test_the_clients_keep_up_with_the_protocol(root):
    csharp = {x.stem: x.read_text("utf-8") for x in root.glob("clients/csharp/Runtime/*.cs")}
    sent, read = csharp["OffbookScene"], csharp["Reply"] + csharp["Connection"]
    assert [name for name in Message.__struct_fields__ if f'"{name}"' not in sent] == []
    fields = Reply.__struct_fields__ + About.__struct_fields__
    assert [name for name in fields if f'"{name}"' not in read] == ["scene"]
    assert f"Protocol = {VERSION};" in csharp["Connection"]
    godot = (root / "clients/godot/addons/offbook/offbook_transport.gd").read_text("utf-8")
    assert f"PROTOCOL := {VERSION}\n" in godot


def test_the_godot_scripts_pass_gdtoolkit(root, tmp_path):
    for command in (["gdtoolkit.linter"], ["gdtoolkit.formatter", "--check"]):
        output(sys.executable, "-m", *command, root / "clients/godot", XDG_CACHE_HOME=str(tmp_path))


GODOT_TROUBLES = {
    "packs": {
        "killed": ["stopped", ""],
        "missing": True,
        "crash": "libm is missing",
        "stuck": [True, True, False],
    },
    "servers": {
        "refused": ["bad-option", "needs-token"],
        "player": ["not-for-players", 0],
        "resumed": ["The ferry", 50],
        "deleted": "unknown-scene",
        "silence": 1,
        "cut": "unreachable",
    },
}


@pytest.mark.parametrize("route", GODOT_TROUBLES)
def test_the_godot_add_on_and_its_demo(tool, root, route, request, tmp_path):
    godot = Godot(tool("godot"), tmp_path)
    shutil.copy(root / "tests/shipping/checks.gd", godot.project)
    godot("--import")
    done = godot("--script", "checks.gd", "--", *request.getfixturevalue(route), TOKEN=TOKEN)
    assert done.returncode == 0
    assert "leaked" not in done.stderr
    lines = re.findall(r"^\{.*", done.stdout, re.MULTILINE)
    found = {name: value for line in lines for name, value in json.loads(line).items()}
    transcript = found.pop("transcript")
    assert "> [b]what is in the soup?\n" in transcript
    assert f"Customer: {found.pop('button')}\nWaitress: " in transcript
    assert found == GODOT_TROUBLES[route] | {
        "frames go on": True,
        "matched": ["Where can I sleep?", -1],
        "offered": "near",
        "entered": 2,
        "requested": ["pour"],
        "reported": "pour",
        "acted": "sit",
        "transports": 2,
        "ticks": 30,
        "unopened": ["damaged-save", "unknown-scene"],
        "restored": [True, "J'irai à la nage."],
        "heard": [
            ["C'est 3 sous.", []],
            ["Accroche-toi !", ["shout"]],
            ["rock", [2]],
            "unknown-role",
            ["J'irai à la nage.", []],
            "swam",
            ["You're dripping.", []],
        ],
    }


@pytest.fixture
def pygame(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    import pygame

    pygame.init()
    yield pygame
    pygame.quit()


def test_the_pygame_example(pygame, root, ferry_folder, monkeypatch):
    example = runpy.run_path(str(root / "clients/pygame/talk.py"))
    event, frames = pygame.event.Event, []
    script = [
        event(pygame.TEXTINPUT, text="thanks"),
        event(pygame.KEYDOWN, key=pygame.K_RETURN),
        event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=(400, 535)),
        event(pygame.TEXTINPUT, text="let's go to the inn"),
        event(pygame.KEYDOWN, key=pygame.K_RETURN),
        event(pygame.QUIT),
    ]
    draw = example["Game"].draw

    def watch(game, screen):
        draw(game, screen)
        frames.append((game.lines[-1][0], pygame.image.tobytes(screen, "RGB")))
        pygame.event.post(script.pop(0))

    monkeypatch.setattr(example["Game"], "draw", watch)
    example["main"](str(ferry_folder))
    last_lines, pictures = zip(*frames, strict=True)
    assert last_lines[1:4] == ("Ada: It's 3 pence.", "Ada: Any time.", "THE END")
    assert last_lines[-1] == "Bo: Sit down."
    assert len(set(pictures)) == 6


def test_in_pygame_the_nearest_questions_outlast_a_frame(pygame, root, restaurant):
    game = runpy.run_path(str(root / "clients/pygame/talk.py"))["Game"](restaurant)
    game.show(game.scene.say("Does the chef own a yacht in Monaco?"))
    game.update(1 / 60)
    assert game.menu[0].bin == "near"
