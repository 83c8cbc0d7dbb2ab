"""Zusi's messages: trees of numbered nodes and attributes, little-endian, with no types sent."""

import math
import struct
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Final

LARGEST_MESSAGE: Final = 64 * 1024
DEEPEST: Final = 16
_OPENS, _CLOSES = 0, 0xFFFFFFFF
_HEAD: Final = struct.Struct("<IH")
_LARGEST_F32: Final = 3.4e38
_UMLAUTS: Final = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"}
)

#: What is sent: payloads and nodes by their ids.
Tree = Mapping[int, "bytes | Tree"]


class FramingError(Exception):
    """The bytes are not Zusi's protocol."""


@dataclass
class Node:
    """What is received, in which an id may repeat."""

    id: int
    attributes: list[tuple[int, bytes]] = field(default_factory=list)
    nodes: list["Node"] = field(default_factory=list)

    def below(self, *path: int) -> list["Node"]:
        found = [self]
        for step in path:
            found = [node for parent in found for node in parent.nodes if node.id == step]
        return found

    def numbers(self, key: int, width: int = 2, *, signed: bool = False) -> list[int]:
        """Some clients send more bytes than they should, so only the leading ones are read."""
        payloads = (payload for number, payload in self.attributes if number == key and payload)
        return [int.from_bytes(payload[:width], "little", signed=signed) for payload in payloads]

    def number(self, key: int, width: int = 2, *, signed: bool = False) -> int:
        """0 if it is absent."""
        return next(iter(self.numbers(key, width, signed=signed)), 0)


class Reader:
    """Puts messages together from bytes that come in any pieces."""

    def __init__(self) -> None:
        self._unread = bytearray()
        self._open: list[Node] = []
        self._size = 0

    def feed(self, data: bytes) -> Iterator[Node]:
        """The messages that are now whole. Raises `FramingError`."""
        unread = self._unread
        unread += data
        while len(unread) >= 4:
            length = int.from_bytes(unread[:4], "little")
            size = {_OPENS: _HEAD.size, _CLOSES: 4}.get(length, 4 + length)
            if length == 1 or (length != _OPENS and not self._open):
                raise FramingError("these are not Zusi messages")
            if self._size + size > LARGEST_MESSAGE or len(self._open) > DEEPEST:
                raise FramingError("a message is too long or too deep")
            if len(unread) < size:
                return
            key, payload = int.from_bytes(unread[4:6], "little"), bytes(unread[6:size])
            del unread[:size]
            self._size += size
            if length == _OPENS:
                self._open.append(Node(key))
            elif length != _CLOSES:
                self._open[-1].attributes.append((key, payload))
            elif len(self._open) > 1:
                self._open[-2].nodes.append(self._open[-1])
                self._open.pop()
            else:
                self._size = 0
                yield self._open.pop()


def encoded(tree: Tree) -> bytes:
    """Attributes come before nodes, as clients expect."""
    parts = []
    for key, value in sorted(tree.items(), key=lambda e: (not isinstance(e[1], bytes), e[0])):
        if isinstance(value, bytes):
            parts += [_HEAD.pack(2 + len(value), key), value]
        else:
            parts += [_HEAD.pack(_OPENS, key), encoded(value), b"\xff" * 4]
    return b"".join(parts)


def u8(value: int) -> bytes:
    return bytes([value])


def u16(value: float) -> bytes:
    return struct.pack("<H", round(min(max(value, 0), 0xFFFF)))


def f32(value: float) -> bytes:
    return struct.pack("<f", value if math.fabs(value) < _LARGEST_F32 else 0.0)


def f64(value: float) -> bytes:
    return struct.pack("<d", value)


def text(value: str) -> bytes:
    """ASCII, since some clients read Latin-1 and others UTF-8."""
    plain = unicodedata.normalize("NFKD", value[:200].translate(_UMLAUTS))
    return plain.encode("ascii", errors="ignore")
