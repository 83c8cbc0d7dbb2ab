"""Builds tiles in another process, where it cannot hold the interpreter's lock against a frame.

The process reads a pickled `TileBuilder` and then keys from its input, and answers each with a
tile. Arrays travel beside the pickle, so that receiving one is a read and no work for Python.
"""

import contextlib
import logging
import os
import pickle
import signal
import struct
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, Any, Protocol

import numpy as np

from railsim.content.terrain.grid import Key
from railsim.world_render.scene.tile import Tile

_PIPE_SIZE = 2**20
_NICENESS = 5


class TileSource(Protocol):
    def build(self, key: Key, /) -> Tile: ...


def _send(stream: IO[bytes], value: object) -> None:
    buffers: list[pickle.PickleBuffer] = []
    head = pickle.dumps(value, 5, buffer_callback=buffers.append)
    parts = [memoryview(head), *(buffer.raw() for buffer in buffers)]
    stream.write(struct.pack(f"<{len(parts) + 1}Q", len(parts), *map(len, parts)))
    stream.writelines(parts)
    stream.flush()


def _receive(stream: Any) -> Any:
    def read(size: int) -> Any:
        data = np.empty(size, np.uint8)
        if stream.readinto(data) != size:
            raise EOFError("the other process has ended")
        return data

    (count,) = struct.unpack("<Q", read(8))
    head, *buffers = map(read, struct.unpack(f"<{count}Q", read(8 * count)))
    return pickle.loads(head, buffers=buffers)


class TileWorker:
    """The process starts with the first order. Without one, or `in_process`, a thread builds."""

    def __init__(self, builder: TileSource, *, in_process: bool = False) -> None:
        self._builder = builder
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="scenery")
        self._process: subprocess.Popen[bytes] | None = None
        self._has_failed, self._is_closed = in_process, False

    @property
    def process_id(self) -> int | None:
        return self._process.pid if self._process else None

    def order(self, key: Key) -> Future[Tile]:
        return self._thread.submit(self._build, key)

    def close(self) -> None:
        self._is_closed = True
        if process := self._process:
            process.kill()
        self._thread.shutdown(cancel_futures=True)
        self._end_process()

    def _end_process(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            # Closing its pipes fails if they still hold something for it.
            with contextlib.suppress(OSError), process:
                pass

    def _build(self, key: Key) -> Tile:
        if not self._has_failed:
            try:
                return self._ask(key)
            except (OSError, EOFError, pickle.PickleError, AttributeError, TypeError) as error:
                if self._is_closed:
                    raise
                self._has_failed = True
                self._end_process()
                logging.getLogger(__name__).warning("scenery is built on a thread: %s", error)
        return self._builder.build(key)

    def _ask(self, key: Key) -> Tile:
        is_new = self._process is None
        self._process = process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pipesize=_PIPE_SIZE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        assert process.stdin
        if self._is_closed:
            raise EOFError("it was closed while it started")
        if is_new:
            _send(process.stdin, self._builder)
        _send(process.stdin, key)
        tile: Tile = _receive(process.stdout)
        return tile


def serve() -> None:
    """Runs until its input ends, which it does with the program that started it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with contextlib.suppress(EOFError, BrokenPipeError):
        builder = _receive(sys.stdin.buffer)
        while True:
            _send(answers, builder.build(_receive(sys.stdin.buffer)))
