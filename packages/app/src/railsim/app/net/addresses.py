"""Addresses as users type them."""

import re
import socket
from typing import Any, Final, NamedTuple

from railsim.i18n import translate
from railsim.schema import InputError

DEFAULT_PORT: Final = 27015
_FORM: Final = re.compile(r"(?:\[([0-9A-Za-z:.%]+)\]|([^\s:\[\]]+))(?::([0-9]{1,5}))?")


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str, *, default_host: str = "") -> Address:
    """`HOST:PORT`, with an IPv6 host in brackets. Raises `InputError`.

    With a `default_host` it is one to listen on: a port is enough, and port 0 is any free one.
    Otherwise it is a server's, and a host is enough.
    """
    text = text.strip()
    if default_host and text.isdecimal():
        text = f"{default_host}:{text}"
    match = _FORM.fullmatch(text)
    if match and not text.isdecimal() and (match[3] or not default_host):
        port = int(match[3] or DEFAULT_PORT)
        if port < 2**16 and (port or default_host):
            return Address(match[1] or match[2], port)
    raise InputError(translate("net-bad-address", text=text[:80]))


def resolve(address: Address, kind: socket.SocketKind) -> tuple[socket.AddressFamily, Any]:
    """IPv4 is preferred, since that is what a server listens on unless it is told otherwise."""
    try:
        found = socket.getaddrinfo(address.host, address.port, type=kind)
    except (OSError, UnicodeError):
        raise InputError(translate("net-unknown-host", host=address.host)) from None
    family, *_, place = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, place


def listening_socket(address: Address, kind: socket.SocketKind) -> socket.socket:
    """Bound and non-blocking. Raises `InputError`."""
    family, place = resolve(address, kind)
    opened = None
    try:
        if kind == socket.SOCK_STREAM:
            opened = socket.create_server(place, family=family)
        else:
            opened = socket.socket(family, kind)
            opened.bind(place)
    except OSError as error:
        if opened:
            opened.close()
        cause = (error.strerror or str(error)).partition(" (")[0]
        text = translate("net-cannot-listen", address=str(address), cause=cause)
        raise InputError(text) from None
    opened.setblocking(False)
    return opened
