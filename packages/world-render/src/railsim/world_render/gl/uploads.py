"""The graphics card's copies of arrays, which may be sent in slices over several frames."""

import weakref
from dataclasses import dataclass
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray


@dataclass
class _Copy:
    original: weakref.ref[NDArray[Any]]
    target: Any
    sent: int = 0


class Uploads:
    """A copy lives as long as its array. Arrays of bytes are RGBA pictures, all others buffers."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._copies: dict[int, _Copy] = {}

    def whole(self, array: NDArray[Any]) -> Any:
        """The buffer or texture, with whatever it still lacks sent now."""
        return self.send(array, array.nbytes)

    def send(self, array: NDArray[Any], up_to: int) -> Any:
        key, copies = id(array), self._copies
        is_picture = array.dtype == np.uint8
        if key not in copies:
            context = self._context
            target = (
                context.texture((array.shape[1], array.shape[0]), 4)
                if is_picture
                else context.buffer(reserve=array.nbytes)
            )
            copies[key] = _Copy(weakref.ref(array, lambda _: copies.pop(key)), target)
        copy = copies[key]
        if up_to > copy.sent and not is_picture:
            copy.target.write(array.reshape(-1).view(np.uint8)[copy.sent : up_to], copy.sent)
        elif up_to > copy.sent:
            first, end = (sent * len(array) // array.nbytes for sent in (copy.sent, up_to))
            if end > first:
                copy.target.write(array[first:end], (0, first, array.shape[1], end - first))
            copy.target.filter = (moderngl.LINEAR, moderngl.LINEAR)
            copy.target.repeat_x = copy.target.repeat_y = False
        copy.sent = max(copy.sent, up_to)
        return copy.target
