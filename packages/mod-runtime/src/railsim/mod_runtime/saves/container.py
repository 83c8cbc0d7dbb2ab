"""The file around a save or a replay: a header, a checksum, and compressed MessagePack."""

import hashlib
import os
import struct
import zlib
from pathlib import Path
from typing import Any, Final

import msgspec

from railsim.content import atomic_writer
from railsim.content.files import MEGABYTE
from railsim.schema import InputError

FORMAT_VERSION: Final = 1
_MAGIC: Final = b"railsim\x1a"
_HEADER: Final = struct.Struct("<8sI32s")
_LARGEST: Final = 512 * MEGABYTE


def _checksum(payload: bytes) -> bytes:
    return hashlib.blake2b(payload, digest_size=32).digest()


def packed(content: object) -> bytes:
    payload = zlib.compress(msgspec.msgpack.encode(content))
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, _checksum(payload)) + payload


def write_container(path: str | os.PathLike[str], content: object) -> None:
    data = packed(content)
    with atomic_writer(path) as file:
        file.write(data)


def read_container(path: str | os.PathLike[str]) -> Any:
    """Raises `InputError` with the reason, for the caller to add the file's name to."""
    try:
        with Path(path).open("rb") as file:
            header = file.read(_HEADER.size)
            payload = file.read(_LARGEST) if header.startswith(_MAGIC) else b""
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None
    return unpacked(header + payload)


def unpacked(data: bytes) -> Any:
    """The reverse of `packed`. Raises `InputError` with the reason."""
    header, payload = data[: _HEADER.size], data[_HEADER.size :]
    if not header.startswith(_MAGIC):
        raise InputError("it is not a railsim save or replay")
    if len(header) < _HEADER.size:
        raise InputError("it is damaged: it ends within its header")
    _, version, checksum = _HEADER.unpack(header)
    if version > FORMAT_VERSION:
        raise InputError(
            f"it has format {version}, but this railsim reads up to {FORMAT_VERSION}; update it"
        )
    if checksum != _checksum(payload):
        raise InputError("it is damaged: it was cut short or changed after it was written")
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(payload, _LARGEST)
        if not unpacker.eof:
            raise InputError(f"it unpacks to more than {_LARGEST // MEGABYTE} MB")
        return msgspec.msgpack.decode(content)
    except (zlib.error, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"it is damaged: {error}") from None
