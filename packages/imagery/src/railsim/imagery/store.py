"""Hands out tiles from memory, from disk or from their provider, on threads of its own."""

import queue
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from railsim.imagery.disk import DiskCache
from railsim.imagery.mercator import TileKey
from railsim.imagery.orthophoto import Orthophoto
from railsim.imagery.services import BadTileError, decoded, request_for
from railsim.imagery.spec import GeoTiff, ImageryConfig, Provider
from railsim.schema import InputError
from railsim.web import Client, StoppedError, WebError

_LARGEST_TILE = 16 * 2**20  # bytes
_GIVE_UP_AFTER = 12  # tiles in a row that a provider fails to deliver
_DAY = 86_400
Tile = Image.Image | None
_Name = tuple[Provider, TileKey]


@dataclass(frozen=True)
class Statistics:
    """Counts of tiles since the store was made. `problem` is the reason for the last failure."""

    hits: int
    loads: int
    pending: int
    failed: int
    evictions: int
    disk_bytes: int
    problem: str


class TileStore:
    """Relative paths of the `config` start at `folder`. No method waits for a disk or a server.

    A tile that has failed is not asked for again before `retry`. `generation` rises whenever a
    tile may come out differently than before.
    """

    def __init__(self, config: ImageryConfig, folder: Path, *, back_off: float = 0.5) -> None:
        self._settings, self._folder, request = config.cache, folder, config.request
        self._offline, self.generation = config.cache.offline, 0
        self._disk = DiskCache(folder / config.cache.directory, config.cache.max_bytes)
        self._client = Client(
            user_agent=request.user_agent,
            timeout=request.timeout_seconds,
            retries=request.retries,
            back_off=back_off,
        )
        self._lock, self._opening = threading.Lock(), threading.Lock()
        self._memory: OrderedDict[_Name, Image.Image] = OrderedDict()
        self._pending: dict[_Name, Future[Tile]] = {}
        self._failed: set[_Name] = set()
        self._absent: set[_Name] = set()
        self._failures_in_a_row: dict[Provider, int] = {}
        self._photos: dict[str, Orthophoto] = {}
        self._hits, self._loads, self._problem = 0, 0, ""
        # Not an executor, whose threads would keep a closing program waiting for a slow server.
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread_count = request.parallel
        for _ in range(self._thread_count):
            threading.Thread(target=self._work, name="imagery", daemon=True).start()
        self._jobs.put(self._disk.tidy)

    def close(self) -> None:
        self.cancel_pending()
        self._client.close()
        for _ in range(self._thread_count):
            self._jobs.put(None)

    @property
    def offline(self) -> bool:
        return self._offline

    @offline.setter
    def offline(self, offline: bool) -> None:
        if offline != self._offline:
            self._offline = offline
            self.retry()

    @property
    def statistics(self) -> Statistics:
        disk, counts = self._disk, (len(self._pending), len(self._failed))
        return Statistics(
            self._hits, self._loads, *counts, disk.evictions, disk.bytes_used, self._problem
        )

    def request(self, provider: Provider, key: TileKey) -> Future[Tile]:
        """The future gives RGBA of the provider's tile size, or `None` if there is no such tile."""
        name, future = (provider, key), Future[Tile]()
        with self._lock:
            if name in self._pending:
                return self._pending[name]
            if name in self._memory:
                self._memory.move_to_end(name)
                self._hits += 1
                future.set_result(self._memory[name])
            elif name in self._failed or name in self._absent:
                future.set_result(None)
            else:
                self._pending[name] = future
                self._jobs.put(lambda: self._deliver(name, future))
        return future

    def cancel_pending(self) -> None:
        """Drop the requests that have not begun."""
        with self._lock:
            self._pending = {name: one for name, one in self._pending.items() if not one.cancel()}

    def retry(self) -> None:
        """Forget what has failed."""
        with self._lock:
            self._failed, self._absent, self._failures_in_a_row = set(), set(), {}
            self._problem, self.generation = "", self.generation + 1

    def clear(self) -> None:
        """Delete the tiles of all providers."""

        def job() -> None:
            self._disk.clear()
            with self._lock:
                self._memory.clear()
            self.retry()

        self.cancel_pending()
        self._jobs.put(job)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()

    def _deliver(self, name: _Name, future: Future[Tile]) -> None:
        if not future.set_running_or_notify_cancel():
            return
        generation, tile, has_failed = self.generation, None, False
        try:
            tile = self._load(*name)
        except StoppedError:
            pass
        except (WebError, BadTileError, InputError) as error:
            self._problem, has_failed = f"{name[0].name}: {error}", True
        finally:
            with self._lock:
                self._pending.pop(name, None)
                if tile is not None:
                    self._memory[name] = tile
                    while len(self._memory) > self._settings.memory_tiles:
                        self._memory.popitem(last=False)
                elif generation == self.generation:
                    (self._failed if has_failed else self._absent).add(name)
            future.set_result(tile)

    def _load(self, provider: Provider, key: TileKey) -> Tile:
        if isinstance(provider.url, GeoTiff):
            with self._opening:
                if (file := provider.url.path) not in self._photos:
                    self._photos[file] = Orthophoto(self._folder / file)
            return self._photos[file].tile(key, provider.tile_size)
        path, kept = self._disk.path(provider, key), None
        if found := self._disk.read(path):
            try:
                kept = decoded(found[0], provider.tile_size)
            except BadTileError:
                self._disk.discard(path)
        is_old = found and 0 < self._settings.max_age_days * _DAY < found[1]
        if self._offline or (kept is not None and not is_old):
            self._hits += kept is not None
            return kept
        try:
            return self._fetch(provider, key, path)
        except (WebError, BadTileError):
            if kept is None:
                raise
            return kept

    def _fetch(self, provider: Provider, key: TileKey, path: Path) -> Image.Image:
        failures = self._failures_in_a_row
        if failures.get(provider, 0) >= _GIVE_UP_AFTER:
            raise WebError(self._problem.removeprefix(f"{provider.name}: "))
        try:
            data = self._client.get(*request_for(provider, key), limit=_LARGEST_TILE)
            tile = decoded(data, provider.tile_size)
        except (WebError, BadTileError) as error:
            # A service that covers only part of the view is not broken.
            if getattr(error, "status", None) != 404:
                failures[provider] = failures.get(provider, 0) + 1
            raise
        failures[provider], self._loads = 0, self._loads + 1
        try:
            self._disk.write(path, data)
        except OSError as error:
            self._problem = f"{path}: cannot write to the cache: {error.strerror}"
        return tile
