"""What the passes share: the context, shaders, textures and the count of work done."""

import io
import re
import struct
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary, WeakSet

import moderngl
from PIL import Image

from railsim.world_render.gl.uploads import Uploads

_PACKAGE = files("railsim.world_render")
_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
SRGB8_ALPHA8 = 0x8C43
_Texture = TypeVar("_Texture", moderngl.Texture, moderngl.TextureArray)

# Writing bytes to a uniform takes a third of the time of setting its `value`.
pack_vector = struct.Struct("3f").pack

UNITS = {
    name: unit
    for unit, name in enumerate(
        (
            *("atlas", "light", "colour_map", "finish_map", "emissive_map", "poses", "joints"),
            *("shadow_maps", "sky_table", "noise", "grass", "stones"),
            *("plant_colours", "plant_normals", "plant_kinds", "plants"),
            *("parcels", "cover", "crops", "heights"),
            *("ballast_normals", "ballast_depth", "ballast_occlusion"),
        )
    )
}
"""Each sampler of the shaders has a texture unit of its own, so most are bound only once."""
_SCRATCH_UNIT = 38
_SHARED = ("weather_map", "roofs", "billows", "cloud_picture", "depth_map", "source", "second")
UNITS |= {name: _SCRATCH_UNIT + n for n, name in enumerate((*_SHARED, "bloom", "normal_map"), 1)}


@dataclass
class Work:
    """Of one frame. `seconds_in_gl` covers the calls in which a software renderer does its work."""

    draw_calls: int = 0
    triangles: int = 0
    seconds_in_gl: float = 0.0
    _entered: float = 0.0

    def __enter__(self) -> None:
        self._entered = time.perf_counter()

    def __exit__(self, *_: object) -> None:
        self.seconds_in_gl += time.perf_counter() - self._entered


Setting = tuple[Callable[[Any], object], Any]


def bound(texture: Any, sampler: str) -> Setting:
    return texture.use, UNITS[sampler]


class Call(NamedTuple):
    """A draw call, with all looked up that stays the same from frame to frame.

    A frame has hundreds, and their look-ups would cost more than the calls themselves.
    `place` writes the one uniform that changes. Each setting is a function and its argument.
    """

    array: moderngl.VertexArray
    triangles: int
    place: Callable[[Any], object]
    settings: tuple[Setting, ...] = ()
    first: int = 0


Order = tuple[Call, bytes | memoryview, int]
"""With what to give its `place`, and the number of copies."""


class Device:
    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        # Buffers are freed with the objects that hold them, at `context.gc()`.
        context.gc_mode = "context_gc"
        # moderngl binds a texture there while it writes to it.
        context.default_texture_unit = _SCRATCH_UNIT
        self.work = Work()
        self.screens: WeakKeyDictionary[object, moderngl.Texture] = WeakKeyDictionary()
        """The textures of the cab screens that have been painted."""
        self.uploads = Uploads(context)
        self._ground_textures: WeakSet[Any] = WeakSet()
        self._ground_size = 512
        self.features: tuple[str, ...] = ()
        """Defined in every shader that is made from now on."""

    def program(self, vertex: str, fragment: str, *defines: str) -> Any:
        defines = (*self.features, *defines)
        header = "#version 330 core\n" + "".join(f"#define {name}\n" for name in defines)
        program: Any = self.context.program(
            header + _source(f"{vertex}.vert", set()), header + _source(f"{fragment}.frag", set())
        )
        for name in program:
            if name in UNITS:
                program[name].value = UNITS[name]
            elif name == "Frame":
                program[name].binding = 0
        return program

    def texture(self, data: bytes, *, is_colour: bool) -> moderngl.Texture:
        """From an encoded picture. Colours are sRGB; anything else is taken as it is."""
        image = Image.open(io.BytesIO(data)).convert("RGBA")
        largest = self.context.info["GL_MAX_TEXTURE_SIZE"]
        image.thumbnail((largest, largest))
        storage = SRGB8_ALPHA8 if is_colour else None
        texture = self.context.texture(image.size, 4, image.tobytes(), internal_format=storage)
        texture.build_mipmaps()
        return texture

    def shipped_texture(self, name: str, *, is_colour: bool = False) -> moderngl.Texture:
        return self.texture((_PACKAGE / "textures" / name).read_bytes(), is_colour=is_colour)

    def shipped_image(self, name: str) -> Image.Image:
        return Image.open(io.BytesIO((_PACKAGE / "textures" / name).read_bytes()))

    def as_ground(self, texture: _Texture) -> _Texture:
        """Let a texture with mipmaps follow the setting `texture_quality`."""
        self._ground_textures.add(texture)
        texture.build_mipmaps(base=max(texture.width // self._ground_size, 1).bit_length() - 1)
        return texture

    def limit_ground_textures(self, size: int) -> None:
        if size != self._ground_size:
            self._ground_size = size
            for texture in list(self._ground_textures):
                self.as_ground(texture)

    def draw(self, orders: Iterable[Order]) -> None:
        clock, mode, seconds, calls, total = time.perf_counter, moderngl.TRIANGLES, 0.0, 0, 0
        for (array, count, place, settings, first), value, copies in orders:
            for apply, setting in settings:
                apply(setting)
            place(value)
            # Not `with self.work`, which would cost more than the call itself.
            began = clock()
            array.render(mode, 3 * count, 3 * first, copies)
            seconds += clock() - began
            calls += 1
            total += count * copies
        self.work.seconds_in_gl += seconds
        self.work.draw_calls += calls
        self.work.triangles += total

    def triangles(self, array: moderngl.VertexArray, count: int, *, first: int = 0) -> None:
        self._render(array, moderngl.TRIANGLES, 3 * count, 3 * first, 1, count)

    def cards(self, array: moderngl.VertexArray, count: int) -> None:
        """A quadrilateral for each instance, whose corners the vertex shader works out."""
        self._render(array, moderngl.TRIANGLE_STRIP, 4, 0, count, 2 * count)

    def _render(
        self, array: Any, mode: int, vertices: int, first: int, copies: int, triangles: int
    ) -> None:
        work, began = self.work, time.perf_counter()
        array.render(mode, vertices, first, copies)
        work.seconds_in_gl += time.perf_counter() - began
        work.draw_calls += 1
        work.triangles += triangles


def _source(name: str, included: set[str]) -> str:
    """A file is included once only."""
    if name in included:
        return ""
    included.add(name)
    text = (_PACKAGE / "gl" / "shaders" / name).read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda match: _source(match[1], included), text)
