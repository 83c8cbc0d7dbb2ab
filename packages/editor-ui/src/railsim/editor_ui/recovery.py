"""Copies of unsaved work, which outlive a crash."""

import json
import secrets
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from railsim.content import FileError, Source, atomic_writer
from railsim.content.files import read_bytes
from railsim.editor_ui.document import Document, SpecType, Stamp

INTERVAL = 20.0
"""Seconds between two copies."""
_PARTS = (".ron", ".path", ".beside")


def recovery_folder(program: str) -> Path:
    return user_data_path("railsim", appauthor=False) / "recovery" / program


@dataclass(frozen=True)
class Rescue:
    """What an editor that no longer runs has left behind. `path` is the file that it was for."""

    copy: Path
    path: Path | None
    stamp: Stamp | None
    written: datetime

    def document(self, spec_type: type[SpecType]) -> Document[SpecType]:
        return Document.restore(Source.read(self.copy, spec_type), self.path, self.stamp)

    def beside(self) -> bytes:
        """What the editor gave as `unsaved_beside`."""
        file = self.copy.with_suffix(".beside")
        return read_bytes(file) if file.exists() else b""

    def discard(self) -> None:
        _remove(self.copy, *_PARTS, ".lock")


class Autosave:
    """A lock marks the copy as that of a running editor; the system drops it at any crash."""

    def __init__(self, folder: Path, beside: Callable[[], bytes] = bytes) -> None:
        self._folder, self._beside = folder, beside
        self._copy = folder / f"{secrets.token_hex(6)}.ron"
        self._lock = FileLock(self._copy.with_suffix(".lock"), thread_local=False)
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] | None = None
        self._copied: object = None
        self._due = INTERVAL

    def rescues(self) -> list[Rescue]:
        """The newest first."""
        found = []
        for copy in set(self._folder.glob("*.ron")) - {self._copy}:
            with (
                suppress(Timeout, OSError, ValueError),
                FileLock(copy.with_suffix(".lock"), timeout=0),
            ):
                place, stamp = json.loads(copy.with_suffix(".path").read_bytes())
                written = datetime.fromtimestamp(copy.stat().st_mtime)
                found.append(
                    Rescue(copy, Path(place) if place else None, stamp and tuple(stamp), written)
                )
        return sorted(found, key=lambda rescue: rescue.written, reverse=True)

    def advance(self, document: Document[Any], seconds: float) -> None:
        """Call it every frame. Raises `FileError` once for each copy that has failed."""
        if self._writing:
            if not self._writing.done():
                return
            writing, self._writing = self._writing, None
            writing.result()
        if not document.is_modified:
            self._due = INTERVAL
            if self._copied is not None:
                self._forget()
        elif document.value is not self._copied:
            self._due -= seconds
            if self._due <= 0:
                self._due, self._copied = INTERVAL, document.value
                self._writing = self._begin_writing(document)

    def write_now(self, document: Document[Any]) -> None:
        self._copied = document.value
        self._begin_writing(document).result()

    def close(self, *, keep: bool = False) -> None:
        self._writer.shutdown()
        self._lock.release(force=True)
        if not keep:
            _remove(self._copy, *_PARTS, ".lock")

    def _forget(self) -> None:
        self._copied = None
        _remove(self._copy, *_PARTS)

    def _begin_writing(self, document: Document[Any]) -> Future[None]:
        beside = b""
        # This may be what has just crashed, and must not cost the document's copy too.
        with suppress(Exception):
            beside = self._beside()
        return self._writer.submit(self._write, document, document.value, beside)

    def _write(self, document: Document[Any], value: Any, beside: bytes) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=1)
        except OSError as error:
            raise FileError(str(self._folder), f"cannot write there: {error.strerror}") from None
        place = json.dumps([str(document.path or ""), document.stamp]).encode()
        parts = {".path": place, ".beside": beside, ".ron": document.to_bytes(value)}
        for suffix, data in parts.items():
            with atomic_writer(self._copy.with_suffix(suffix)) as stream:
                stream.write(data)


def _remove(copy: Path, *suffixes: str) -> None:
    for suffix in suffixes:
        with suppress(OSError):
            copy.with_suffix(suffix).unlink()
