"""File names, whatever the locale.

A file's name need not be UTF-8: the locale may be another, or an archive from Windows was unpacked.
Python then hands out text that no file format and no C library takes.
"""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

_URI = "file://"
_UNDECODED = re.compile("[\udc80-\udcff]+")


def readable(text: object) -> str:
    """Text that may hold a path, fit to be shown or stored. It may no longer name the file."""

    def decoded(match: re.Match[str]) -> str:
        data = match[0].encode(errors="surrogateescape")
        return data.decode() if _is_utf8(data) else data.decode("cp1252", "replace")

    return plain if (plain := str(text)).isascii() else _UNDECODED.sub(decoded, plain)


def spelt(name: str) -> str:
    """A name from the disk, as ids and asset paths spell it."""
    data = os.fsencode(name)
    return data.decode() if _is_utf8(data) else readable(name)


def on_disk(name: str) -> str:
    """The reverse of `spelt`: in UTF-8 if the locale lacks one of its letters."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return os.fsdecode(name.encode(errors="surrogateescape"))
    return name


def to_stored(path: str) -> str:
    """Text from which `from_stored` gets that absolute path back, or an id as it is."""
    return path if readable(path) == path else _URI + quote(os.fsencode(path))


def from_stored(text: str) -> str:
    is_quoted = text.startswith(f"{_URI}/")
    return os.fsdecode(unquote_to_bytes(text.removeprefix(_URI))) if is_quoted else text


@contextmanager
def portable_path(path: Path) -> Iterator[Path]:
    """An absolute path to that file, for a library that has its own idea of how to encode one.

    If need be it is a link with an ASCII name, beside links to the files that share its stem.
    """
    path = path.resolve()
    if str(path).isascii() or str(path).encode(errors="replace") == os.fsencode(path):
        yield path
        return
    stem = path.name.partition(".")[0]
    with tempfile.TemporaryDirectory() as folder:

        def link_for(file: Path) -> Path:
            return Path(folder, re.sub(r"[^ -~]", "_", file.name))

        for file in {path, *path.parent.iterdir()}:
            if file.name.partition(".")[0] == stem and not link_for(file).is_symlink():
                link_for(file).symlink_to(file)
        yield link_for(path)


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data
