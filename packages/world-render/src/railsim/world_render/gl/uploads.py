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
    """A copy lives as long as its array. One with three axes is a picture, any other a buffer."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._copies: dict[int, _Copy] = {}

    def whole(self, array: NDArray[Any]) -> Any:
        """The buffer or texture, with whatever it still lacks sent now."""
        copy = self._copies.get(id(array))
        return copy.target if copy and copy.sent == array.nbytes else self.send(array, array.nbytes)

    def send(self, array: NDArray[Any], up_to: int) -> Any:
        key, copies = id(array), self._copies
        is_picture = array.ndim == 3
        if key not in copies:
            target = (
                self._picture(array) if is_picture else self._context.buffer(reserve=array.nbytes)
            )
            copies[key] = _Copy(weakref.ref(array, lambda _: copies.pop(key)), target)
        copy = copies[key]
        if up_to > copy.sent and not is_picture:
            copy.target.write(array.reshape(-1).view(np.uint8)[copy.sent : up_to], copy.sent)
        elif up_to > copy.sent:
            first, end = (sent * len(array) // array.nbytes for sent in (copy.sent, up_to))
            if end > first:
                copy.target.write(array[first:end], (0, first, array.shape[1], end - first))
        copy.sent = max(copy.sent, up_to)
        return copy.target

    def _picture(self, array: NDArray[Any]) -> moderngl.Texture:
        """Bytes are blended between texels; numbers are read as they are."""
        is_table = array.dtype == np.float32
        texture = self._context.texture(array.shape[1::-1], 4, dtype="f4" if is_table else "f1")
        texture.filter = (moderngl.NEAREST if is_table else moderngl.LINEAR,) * 2
        texture.repeat_x = texture.repeat_y = False
        return texture
