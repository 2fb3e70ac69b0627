import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from tests.server.players import PATIENCE, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@contextmanager
def studios(browser, folder):
    """Run the command and open its page. Any error, alert or request elsewhere is a failure."""
    faults, errors = [], folder / "stderr.txt"

    def stop(process):
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(60) == 0
        finally:
            process.kill()

    def open_(story):
        argv = [sys.executable, "-m", "offbook", "studio", str(story), "--port", "0"]
        stderr = stack.enter_context(errors.open("w"))
        process = subprocess.Popen(argv, cwd=folder, stdout=subprocess.PIPE, stderr=stderr)
        stack.enter_context(process)
        stack.callback(stop, process)
        address = re.search(r"http\S+", process.stdout.readline().decode())[0]
        page = stack.enter_context(browser.new_context()).new_page()
        page.set_default_timeout(2 * PATIENCE)
        own = (address, f"ws{address[4:]}", f"blob:{address}", "data:")
        for event in ("request", "websocket"):
            page.on(event, lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        for event in ("pageerror", "dialog"):
            page.on(event, faults.append)
        page.on("console", lambda said: said.type != "error" or faults.append(said.text))
        page.goto(address)
        return page

    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setenv("OFFBOOK_DATA", str(folder / "data"))
        yield open_
    assert not faults
    assert "Traceback" not in errors.read_text()


@pytest.fixture
def studio(browser, tmp_path):
    with studios(browser, tmp_path) as open_:
        yield open_


@pytest.fixture(scope="module")
def shared_studio(browser, tmp_path_factory):
    """The same for all of a module's tests, since a studio is slow to start."""
    with studios(browser, tmp_path_factory.mktemp("studio")) as open_:
        yield open_
