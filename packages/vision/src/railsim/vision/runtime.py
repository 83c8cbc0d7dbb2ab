"""The one place that knows which program runs ONNX files.

tract aborts its process on a graph that it does not understand. So it gets a process of its own,
and the editor, with its unsaved work, gets a message.
"""

import os
import pickle
import re
import subprocess
import sys
import weakref
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from railsim.schema import InputError

Tensor = NDArray[np.float32]


def load_network(path: Path, shape: tuple[int, ...]) -> Callable[[Tensor], list[Tensor]]:
    """A function from an input of that shape to the outputs in order. Raises `InputError`."""
    # onnx takes a second to import, and the built-in detector does without it.
    from railsim.vision.graphs import read_graph

    model, name, outputs = read_graph(path, shape)
    tract = _Tract(path, model)

    def run(tensor: Tensor) -> list[Tensor]:
        results = tract.ask({name: tensor}, "run")
        order = outputs if results.keys() == set(outputs) else results
        return [results[key] for key in order]

    return run


class _Tract:
    """Its process ends when it is dropped."""

    def __init__(self, path: Path, model: bytes) -> None:
        folder = TemporaryDirectory(ignore_cleanup_errors=True)
        self._path, self._log = path, Path(folder.name, "log")
        file = Path(folder.name, "model.onnx")
        file.write_bytes(model)
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("tract_process.py")],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | {"RUST_BACKTRACE": "0"},
            )
        weakref.finalize(self, _end, self._process, folder)
        self.ask(file, "load")

    def ask(self, question: Path | dict[str, Tensor], verb: str) -> dict[str, Tensor]:
        assert self._process.stdin
        assert self._process.stdout
        try:
            pickle.dump(question, self._process.stdin)
            self._process.stdin.flush()
            answer: dict[str, Tensor] | str = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._process.wait()
            answer = _cause(self._log.read_text("utf-8", "replace"))
        if isinstance(answer, str):
            raise InputError(f"{self._path}: tract cannot {verb} it: {answer}")
        return answer


def _cause(log: str) -> str:
    if operator := re.search(r"ops[/\\](?:\w+[/\\])*(\w+)\.rs", log):
        return f"it fails at an operator of the kind `{operator[1]}`"
    return log.strip().partition("\n")[0] or "its process ended"


def _end(process: "subprocess.Popen[bytes]", folder: "TemporaryDirectory[str]") -> None:
    process.kill()
    process.communicate()
    folder.cleanup()
