"""The pictures that mods bring for the detail pane."""

import hashlib
import io
import warnings
from pathlib import Path
from typing import Any

from PIL import Image

from railsim.content.files import MEGABYTE, read_bytes
from railsim.schema import InputError
from railsim.world_render import Canvas

_LARGEST_EDGE, _KEPT_EDGE = 4096, 768  # px


class Thumbnails:
    """Each is decoded once, and kept small."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._pictures: dict[bytes, Any] = {}

    def picture(self, file: Path) -> Any:
        """Raises `InputError`."""
        data = read_bytes(file, limit=16 * MEGABYTE)
        key = hashlib.sha256(data).digest()
        if key not in self._pictures:
            self._pictures[key] = self._canvas.load_picture(_shrunk(data, file))
        return self._pictures[key]


def _shrunk(data: bytes, file: Path) -> bytes:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
        if max(image.size) <= _LARGEST_EDGE:
            small, encoded = image.convert("RGBA"), io.BytesIO()
            small.thumbnail((_KEPT_EDGE, _KEPT_EDGE))
            small.save(encoded, "PNG", compress_level=0)
            return encoded.getvalue()
    except Image.DecompressionBombError:
        pass
    except (OSError, ValueError, SyntaxError):
        raise InputError(f"{file.name}: this is not a PNG, JPEG or WebP picture") from None
    raise InputError(f"{file.name}: an edge of a thumbnail may have {_LARGEST_EDGE} px")
