"""A bad network between a client and a server of the tests."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from itertools import cycle
from urllib.parse import urlsplit


class _Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    lost = 0


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client = self.server, self.request
        with socket.create_connection(relay.behind) as server, suppress(OSError):
            for each in (client, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            left, last = next(relay.lives) + 1, None  # the handshake has a reply too
            while data := (source := select.select([client, server], [], [])[0][0]).recv(2**16):
                left -= source is server and last is client
                if not left:  # the server has applied the call, and the client will never hear so
                    relay.lost += 1
                    while relay.is_silent and client.recv(2**16):
                        pass
                    return
                (client if source is server else server).sendall(data)
                last = source


@contextmanager
def relay(link, lives=(1, 2, 3, 5, 8, 40), is_silent=False):
    """Yield a server with a `link`, whose connections each lose their reply of that number.

    It then cuts the connection, or with `is_silent`, leaves it open and passes nothing.
    """
    with _Relay(("127.0.0.1", 0), _Connection) as server:
        server.behind = "127.0.0.1", urlsplit(link).port
        server.lives, server.is_silent = cycle(lives), is_silent
        server.link = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
