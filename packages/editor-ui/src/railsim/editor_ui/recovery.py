"""Copies of unsaved work, which outlive a crash."""

import json
import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from railsim.content import FileError, Source, atomic_writer
from railsim.editor_ui.document import Document, SpecType, Stamp

INTERVAL = 20.0
"""Seconds between two copies."""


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

    def discard(self) -> None:
        _remove(self.copy, ".ron", ".path", ".lock")


class Autosave:
    """A lock marks the copy as that of a running editor; the system drops it at any crash."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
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
                self._writing = self._writer.submit(self._write, document, document.value)

    def write_now(self, document: Document[Any]) -> None:
        self._copied = document.value
        self._writer.submit(self._write, document, document.value).result()

    def close(self, *, keep: bool = False) -> None:
        self._writer.shutdown()
        self._lock.release(force=True)
        if not keep:
            _remove(self._copy, ".ron", ".path", ".lock")

    def _forget(self) -> None:
        self._copied = None
        _remove(self._copy, ".ron", ".path")

    def _write(self, document: Document[Any], value: Any) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(timeout=1)
        except OSError as error:
            raise FileError(str(self._folder), f"cannot write there: {error.strerror}") from None
        place = json.dumps([str(document.path or ""), document.stamp]).encode()
        for suffix, data in ((".path", place), (".ron", document.to_bytes(value))):
            with atomic_writer(self._copy.with_suffix(suffix)) as stream:
                stream.write(data)


def _remove(copy: Path, *suffixes: str) -> None:
    for suffix in suffixes:
        with suppress(OSError):
            copy.with_suffix(suffix).unlink()
