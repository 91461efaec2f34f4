"""The site's listening socket, and the addresses that reach it."""

import errno
import ipaddress
import socket
from argparse import ArgumentParser, ArgumentTypeError

import psutil

from punksite.launcher.errors import LaunchError


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= 65535):
        raise ArgumentTypeError(f"{text!r} is not a port (0 to 65535)")
    return int(text)


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="H", help="default 127.0.0.1; 0.0.0.0 lets other devices in"
    )
    parser.add_argument(
        "--port", default=8000, type=_port, metavar="N", help="default 8000; 0 takes a free one"
    )


def listen(host: str, port: int) -> socket.socket:
    host = host.strip("[]")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family, backlog=2048, dualstack_ipv6=host == "::")
    except (OSError, ValueError) as error:
        reason = {
            errno.EADDRINUSE: f"port {port} is already in use. Free it, or choose another with --port.",
            errno.EACCES: f"only root may use port {port}. Choose one above 1023 with --port.",
        }.get(getattr(error, "errno", 0), f"can't listen on {host!r}: is it an address of this machine?")
        raise LaunchError(reason) from error


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def _is_everywhere(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_unspecified


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "127.0.0.1" if _is_everywhere(listener) else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def network_urls(listener: socket.socket) -> list[str]:
    """Where other devices find a site that listens on every address."""
    if not _is_everywhere(listener):
        return []
    states = psutil.net_if_stats()
    return [
        f"http://{address.address}:{listener.getsockname()[1]}"
        for name, addresses in psutil.net_if_addrs().items()
        if name in states and states[name].isup and not name.startswith(("docker", "br-", "virbr"))
        for address in addresses
        if address.family == socket.AF_INET and not address.address.startswith(("127.", "169.254."))
    ]
