"""Tiles on disk, as `<provider>/<zoom>/<x>/<y>.png` or `.jpg`.

The files are the whole cache. There is no index that a killed process could leave wrong.
"""

import contextlib
import re
import secrets
import threading
import time
from pathlib import Path

from railsim.imagery.mercator import TileKey
from railsim.imagery.spec import ImageFormat, Provider

# The user chooses the folder, so nothing else in it may ever be counted or deleted.
_OURS = re.compile(r"\d+/\d+/\d+\.(png|jpg)(\.[0-9a-f]{8}\.part)?")
_ABANDONED_AFTER = 600.0  # s


class DiskCache:
    """Holds at most `budget` bytes, unless that is 0. Threads may share it."""

    def __init__(self, folder: Path, budget: int) -> None:
        self._folder, self._budget, self._lock = folder, budget, threading.Lock()
        self._sizes: dict[Path, int] | None = None
        self.bytes_used = self.evictions = 0

    def path(self, provider: Provider, key: TileKey) -> Path:
        suffix = "jpg" if provider.format == ImageFormat.Jpeg else "png"
        return self._folder / provider.id / str(key.zoom) / str(key.x) / f"{key.y}.{suffix}"

    def read(self, path: Path) -> tuple[bytes, float] | None:
        """Its bytes, and its age in seconds."""
        try:
            return path.read_bytes(), time.time() - path.stat().st_mtime
        except OSError:
            return None

    def write(self, path: Path, data: bytes) -> None:
        """Raises `OSError`. The file appears whole or not at all."""
        if 0 < self._budget < len(data):
            return
        partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
        with self._lock:
            self._remove(path)
            self._make_room(len(data))
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                partial.write_bytes(data)
                partial.replace(path)
            finally:
                with contextlib.suppress(OSError):
                    partial.unlink()
            self._oldest_first()[path] = len(data)
            self.bytes_used += len(data)

    def discard(self, path: Path) -> None:
        with self._lock:
            self._remove(path)

    def tidy(self) -> None:
        """Count what is there, and bring it within the budget."""
        with self._lock:
            self._make_room(0)

    def clear(self) -> None:
        with self._lock:
            self._sizes = None
            for path in list(self._oldest_first()):
                self._remove(path)

    def _make_room(self, size: int) -> None:
        sizes = self._oldest_first()
        while sizes and 0 < self._budget < self.bytes_used + size:
            self._remove(next(iter(sizes)))
            self.evictions += 1

    def _remove(self, path: Path) -> None:
        size = self._oldest_first().pop(path, 0)
        self.bytes_used -= size
        with contextlib.suppress(OSError):
            path.unlink()

    def _oldest_first(self) -> dict[Path, int]:
        if self._sizes is None:
            found = []
            for path in self._folder.glob("*/*/*/*"):
                with contextlib.suppress(OSError):
                    if _OURS.fullmatch("/".join(path.parts[-3:])):
                        status = path.stat()
                        if path.suffix != ".part":
                            found.append((status.st_mtime, path, status.st_size))
                        elif time.time() - status.st_mtime > _ABANDONED_AFTER:
                            path.unlink()
            self._sizes = {path: size for _, path, size in sorted(found)}
            self.bytes_used = sum(self._sizes.values())
        return self._sizes
