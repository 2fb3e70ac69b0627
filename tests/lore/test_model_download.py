"""Installing the English model from a mirror, which is a mock on this machine."""

import hashlib
import io
import json
import tarfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from offbook import OffbookError, conda
from offbook.lore.build.model import model_folder

NAME = "spacy-model-en_core_web_trf"
ARCHIVE = f"{NAME}-3.8.0-0.tar.bz2"
PATIENCE = 0.5


def channel():
    """Return the files of a channel whose model is one empty file."""
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:bz2") as package:
        package.addfile(tarfile.TarInfo("site-packages/model/config.cfg"))
    archive = content.getvalue()
    record = {"name": NAME, "version": "3.8.0", "build": "0", "build_number": 0, "depends": []}
    record |= {"size": len(archive), "sha256": hashlib.sha256(archive).hexdigest()}
    index = {"info": {"subdir": "noarch"}, "packages": {ARCHIVE: record}}
    return {ARCHIVE: archive, "repodata.json": json.dumps(index).encode()}


class Mirror(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        if server.is_silent:
            server.over.wait(60)
            return
        mishap = server.mishaps.pop(0) if name == ARCHIVE and server.mishaps else ""
        if mishap == "busy" or not (body := server.files.get(name)):
            self.send_error(503 if mishap else 404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "HEAD":
            return
        if mishap == "slow":  # in all, longer than a server may be silent
            for at in range(0, len(body), step := len(body) // 12):
                self.wfile.write(body[at : at + step])
                time.sleep(PATIENCE / 5)
        else:
            self.wfile.write(body[:20] if mishap in ("stall", "cut") else body)
        if mishap == "stall":
            server.over.wait(60)

    def log_message(self, *_):
        pass


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.delenv("OFFBOOK_SPACY_MODEL")
    monkeypatch.setenv("OFFBOOK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(conda, "_PATIENCE", PATIENCE)
    return model_folder.__wrapped__


@pytest.fixture
def mirror(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.mishaps, server.is_silent, server.over = channel(), [], False, Event()
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("OFFBOOK_CONDA_MIRROR", f"http://127.0.0.1:{server.server_port}/forge")
        yield server
        server.over.set()
        server.shutdown()


@pytest.mark.parametrize("mishaps", [["busy", "cut"], ["stall"]])
def test_it_is_installed_in_spite_of(install, mirror, mishaps):
    mirror.mishaps += mishaps
    assert (install() / "config.cfg").is_file()
    assert mirror.mishaps == []


def test_a_slow_download_is_not_begun_again(install, mirror):
    mirror.mishaps += ["slow"] * 3
    assert (install() / "config.cfg").is_file()


def test_a_silent_server_is_given_up_on(install, mirror, tmp_path):
    mirror.is_silent = True
    with pytest.raises(OffbookError, match=r"(?s)stopped answering.*OFFBOOK_CONDA_MIRROR"):
        install()
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_package_that_is_not_the_one_in_the_index_is_refused(install, mirror, tmp_path):
    index = json.loads(mirror.files["repodata.json"])
    index["packages"][ARCHIVE]["sha256"] = "0" * 64
    mirror.files["repodata.json"] = json.dumps(index).encode()
    with pytest.raises(OffbookError, match="damaged"):
        install()
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_mirror_may_be_a_folder(install, tmp_path, monkeypatch):
    (folder := tmp_path / "our mirror" / "noarch").mkdir(parents=True)
    for name, content in channel().items():
        (folder / name).write_bytes(content)
    monkeypatch.setenv("OFFBOOK_CONDA_MIRROR", str(folder.parent))
    assert (install() / "config.cfg").is_file()


def test_the_smaller_model_of_an_earlier_version_serves_with_no_network(
    install, tmp_path, monkeypatch, capsys
):
    (smaller := tmp_path / "cache" / "en_core_web_md").mkdir(parents=True)
    (smaller / "config.cfg").touch()
    (tmp_path / "empty").mkdir()
    monkeypatch.setenv("OFFBOOK_CONDA_MIRROR", str(tmp_path / "empty"))
    assert install() == smaller
    assert "worse questions" in capsys.readouterr().err


def test_a_damaged_model_is_refused_and_not_kept(install, tmp_path, monkeypatch):
    (tmp_path / "model" / "transformer").mkdir(parents=True)
    (tmp_path / "model" / "config.cfg").touch()
    (tmp_path / "model" / "transformer" / "model").write_text("cut short")
    monkeypatch.setenv("OFFBOOK_SPACY_MODEL", str(tmp_path / "model"))
    with pytest.raises(OffbookError, match="cannot install the English model"):
        install()
    assert list((tmp_path / "cache").iterdir()) == []
