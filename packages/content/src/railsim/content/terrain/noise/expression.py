"""A checked expression, and running it over many points."""

import os
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from railsim.content.files import MEGABYTE, read_text
from railsim.content.terrain.noise.functions import apply
from railsim.content.terrain.noise.parser import Parser
from railsim.world_coords import Floats

HIGHEST: Final = 9000.0
# So that the values of a step stay in the processor's cache, and memory is bounded.
_POINTS_AT_A_TIME: Final = 8192


class Noise:
    """Raises `FileError`, with line and column. `file` is how that names the text."""

    def __init__(self, text: str, file: str = "<noise>") -> None:
        self.text, self._file = text, file
        parser = Parser(text, file)
        self._result, needed = parser.result, {parser.result}
        for index, step in reversed(list(enumerate(parser.steps))):
            if index in needed and step.value is None:
                needed.update(step.operands)
        self._steps = [(index, parser.steps[index]) for index in sorted(needed - {0})]

    def __reduce__(self) -> tuple[object, ...]:
        return Noise, (self.text, self._file)

    def evaluate(self, points: ArrayLike, seed: int = 0) -> Floats:
        """At `(n, 2)` points. A result is kept within ±`HIGHEST`, and 0/0 counts as 0."""
        places = np.reshape(np.asarray(points, np.float64), (-1, 2)).T
        result = np.empty(places.shape[1])
        for start in range(0, len(result), _POINTS_AT_A_TIME):
            part = slice(start, start + _POINTS_AT_A_TIME)
            values = {0: np.ascontiguousarray(places[:, part])}
            for index, (operation, operands, _, _, value) in self._steps:
                if value is None:
                    value = apply(operation, [values[each] for each in operands], seed)
                values[index] = value
            result[part] = values[self._result][0]
        result[np.isnan(result)] = 0.0
        return result.clip(-HIGHEST, HIGHEST)


def read_noise(path: str | os.PathLike[str]) -> Noise:
    """A `.noise` file. Raises `FileError`."""
    return Noise(read_text(path, limit=MEGABYTE), os.fspath(path))
