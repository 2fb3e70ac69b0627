import os
import subprocess
import sys

from huggingface_hub import constants

import offbook
from offbook.words.encoder import Encoder
from offbook.words.hub import fetch_encoder


def test_playing_with_the_encoder_leaves_no_telemetry(tmp_path):
    (tmp_path / "offbook.toml").write_text("encoder = true")
    offbook.load(tmp_path).write(tmp_path / "a.offbook")
    (home := tmp_path / "home").mkdir()
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "ORT_"))}
    script = "import offbook, sys; assert offbook.load(sys.argv[1]).encoder"
    argv = [sys.executable, "-c", script, tmp_path / "a.offbook"]
    subprocess.run(argv, env=inherited | {"HOME": str(home)}, check=True)
    assert list(home.iterdir()) == []


def test_half_a_surrogate_pair_is_encoded_like_any_stray_sign():
    encode = Encoder(fetch_encoder()).encode
    assert encode("ale \ud800").pieces.tolist() == encode("ale ?").pieces.tolist()


def test_without_onnxruntime_a_story_plays_by_words_and_says_why():
    script = "import sys; sys.modules['onnxruntime'] = None; import offbook.cli as c; c.main()"
    argv = [sys.executable, "-c", script, "play", "restaurant"]
    done = subprocess.run(argv, input="what is in the soup?", capture_output=True, text=True)
    assert "leeks" in done.stdout
    assert "--python 3.13" in done.stderr


def test_an_encoder_that_is_here_already_needs_no_connection(tmp_path):
    fetch_encoder()
    script = """if True:
        import os, sys, offbook.words.hub as hub
        sys.addaudithook(lambda event, _: event == "socket.getaddrinfo" and os._exit(1))
        hub.fetch_encoder()"""
    models = {"HF_HUB_CACHE": constants.HF_HUB_CACHE, "HF_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=os.environ | models, check=True)
