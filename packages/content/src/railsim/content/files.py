"""Text as people save it, and writes that never leave half a file."""

import codecs
import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from railsim.content.diagnostics import FileError
from railsim.schema.file_names import readable

MEGABYTE = 1024 * 1024
RON_LIMIT = 256 * MEGABYTE

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DOS_END_OF_FILE = "\x1a"
_UTF8_UMLAUT = re.compile("|".join("ÄÖÜäöüß").encode())


def decode_text(data: bytes, file: str = "<text>") -> str:
    """UTF-8, UTF-16 with a byte order mark, or Windows-1252, with every line end made `\\n`."""
    text = _decoded(data, file)[0].lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip(_DOS_END_OF_FILE)


def encoding_of(data: bytes) -> str:
    """The codec that turns such text into the same bytes again, its byte order mark included."""
    return _decoded(data, "<text>")[1]


def _decoded(data: bytes, file: str) -> tuple[str, str]:
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if encoding == "cp1252" and _UTF8_UMLAUT.search(data):
            # Either reading would garble some of its letters.
            line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
            raise FileError(file, "the file is UTF-8 but for this line; type it again", line, 1)
        if "\0" not in text:
            return text, encoding
    raise FileError(file, "this is not text in a known encoding; save it as UTF-8")


def read_text(path: str | os.PathLike[str], *, limit: int = RON_LIMIT) -> str:
    """The text of a file of at most `limit` bytes, in any of the encodings of `decode_text`."""
    return decode_text(read_bytes(Path(path), limit=limit), str(Path(path)))


def read_start(file: Path, size: int) -> str:
    """The text of about the first `size` bytes. Only its ASCII characters can be relied on."""
    try:
        with file.open("rb") as stream:
            data = stream.read(size)
    except OSError as error:
        raise FileError(str(file), f"cannot read the file: {error.strerror}") from None
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8")
    return data.decode(encoding, "replace").lstrip("\ufeff").replace("\r", "\n")


def read_bytes(file: Path, *, limit: int = RON_LIMIT) -> bytes:
    """The content of a file of at most `limit` bytes."""
    too_large = FileError(str(file), f"the file is larger than the limit of {limit // MEGABYTE} MB")
    try:
        if file.stat().st_size > limit:
            raise too_large
        with file.open("rb") as stream:
            # A pipe or a device has no size to check beforehand.
            data = stream.read() if file.is_file() else stream.read(limit + 1)
    except OSError as error:
        raise FileError(str(file), f"cannot read the file: {error.strerror}") from None
    if len(data) > limit:
        raise too_large
    return data


@contextmanager
def atomic_writer(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose bytes replace the file at `path` only once the block has ended well."""
    try:
        with _replacing(Path(path)) as stream:
            yield stream
    except OSError as error:
        raise FileError(str(path), f"cannot write the file: {error.strerror}") from None


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Replace a file atomically with UTF-8 text."""
    with atomic_writer(path) as stream:
        stream.write(readable(text).encode())


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():
        # Renaming onto /dev/stdout or a pipe would destroy it.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    temporary = target.with_name(f".railsim-{secrets.token_hex(6)}.tmp")
    try:
        with temporary.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
