"""Where a server listens."""

import socket
import sys
from ipaddress import ip_address

import ifaddr

from offbook.errors import OffbookError

# Home and office networks come before 172.16.0.0/12, which containers' bridges mostly take.
_LIKELIEST = ("192.168.", "10.")
_BACKLOG = 2048


def bound(host: str, port: int) -> socket.socket:
    """Return a socket that listens on a port, or with 0 on any."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = f"cannot listen on {host}, port {port}: {(error.strerror or '').partition(' (')[0]}"
        raise OffbookError("no-port", cause, "Choose another port or host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def beside(listener: socket.socket) -> socket.socket:
    """Return a socket on the same port, for another process.

    Processes that share one socket race for its connections, and the winner keeps winning. Linux
    deals them out evenly if each has its own.
    """
    if sys.platform != "linux":
        return listener.dup()
    # Set only now, so that `bound` still finds a port in use.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, True)
    address, family = listener.getsockname(), listener.family
    own = socket.create_server(address, family=family, backlog=_BACKLOG, reuse_port=True)
    own.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return own


def own_address() -> str:
    """Return what others on this machine's network reach it by. Phones seldom know its name."""
    held = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    addresses = [ip_address(each) for each in held if isinstance(each, str)]  # IPv4
    usable = [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]
    likely = (each for start in (*_LIKELIEST, "") for each in usable if each.startswith(start))
    return next(likely, socket.gethostname())
