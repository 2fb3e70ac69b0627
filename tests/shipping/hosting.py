"""A static host on this machine, and a visitor who can reach no other."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
READY = "#game[aria-busy=false]"
LAUNCH = """async () => {
    window.offbook = await import("./offbook.js");
    window.story = await offbook.launch();
}"""
SEND = """(line) => story.call(JSON.parse(line))
    .catch(({ code, message }) => ({ error: { code, message } }))
    .then(JSON.stringify)"""


class Host(SimpleHTTPRequestHandler):
    """It knows fewer types than most, and sends no special headers."""

    def guess_type(self, path):
        types = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
        return types.get(path.rpartition(".")[2], "application/octet-stream")

    def log_message(self, *_):
        pass


@contextmanager
def hosted(pack):
    """Yield the pack's address, which is not at the host's root."""
    handler = partial(Host, directory=pack.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{pack.name}/"
        finally:
            server.shutdown()


def with_the_module(page, address):
    """Launch the story in a page that is not the pack's, and return a `send` for it."""
    page.goto(f"{address}page/page.css")
    page.evaluate(LAUNCH.replace("./", address))
    return partial(page.evaluate, SEND)
