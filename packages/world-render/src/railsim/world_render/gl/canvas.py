"""Lines, shapes and text over the picture, on Dear ImGui's draw lists."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

import moderngl
import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from railsim.schema.file_names import readable
from railsim.world_render.fonts import MONOSPACED_EMS, font_file, monospaced_font_file
from railsim.world_render.gl.device import UNITS, Device

Point = tuple[float, float]
_DESIGN_SIZE = (1280, 720)


class Font(StrEnum):
    Text = "Regular"
    Strong = "SemiBold"
    Wordmark = "ExtraBoldItalic"


def colour(code: str, opacity: float = 1.0) -> int:
    """`#rrggbb` in the form that a canvas takes."""
    return int.from_bytes(bytes.fromhex(code[1:]) + bytes([round(opacity * 255)]), "little")


def faded(fill: int, opacity: float) -> int:
    return fill & 0xFFFFFF | int((fill >> 24) * opacity) << 24


def _usual_scale(size: tuple[int, int]) -> float:
    return min(size[0] / _DESIGN_SIZE[0], size[1] / _DESIGN_SIZE[1])


class Layer:
    """What was recorded on a canvas. Showing it again costs next to nothing."""

    def __init__(self, device: Device, program: Any) -> None:
        self._device = device
        self._vertices = device.context.buffer(reserve=4, dynamic=True)
        self._indices = device.context.buffer(reserve=4, dynamic=True)
        content = [(self._vertices, "2f 2f 4f1", "in_position", "in_uv", "in_colour")]
        self._array = device.context.vertex_array(program, content, self._indices)
        self._parts: list[tuple[moderngl.Texture, int, int]] = []

    def store(self, draw_list: Any, textures: dict[int, moderngl.Texture]) -> None:
        # It holds on to its textures, since the atlas that its letters are in may be replaced.
        self._parts = [
            (textures[command.get_tex_id()], command.elem_count // 3, command.idx_offset // 3)
            for command in draw_list.cmd_buffer
            if command.elem_count
        ]
        for buffer, source, stride in (
            (self._vertices, draw_list.vtx_buffer, imgui.VERTEX_SIZE),
            (self._indices, draw_list.idx_buffer, imgui.INDEX_SIZE),
        ):
            if self._parts:
                data = ctypes.string_at(source.data_address(), source.size() * stride)
                with self._device.work:
                    buffer.orphan(len(data))
                    buffer.write(data)

    def paint(self) -> None:
        for texture, count, first in self._parts:
            texture.use(UNITS["atlas"])
            self._device.triangles(self._array, count, first=first)


class Canvas:
    """Measured from the top left, in units that make it at least 1280 × 720 in any window.

    Text is drawn as it is given: nothing in it has a meaning.
    """

    def __init__(self, device: Device) -> None:
        self._device = device
        self._imgui = imgui.create_context()
        imgui.set_current_context(self._imgui)
        io = imgui.get_io()
        io.set_ini_filename("")
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        self._fonts = {
            font: io.fonts.add_font_from_file_ttf(str(font_file(font.value)), 16.0) for font in Font
        }
        self._monospaced = io.fonts.add_font_from_file_ttf(str(monospaced_font_file()), 16.0)
        self._program = device.program("canvas", "canvas")
        self._top = self.new_layer()
        self._shown: list[Layer] = []
        self._recorded: list[tuple[Layer, Any]] = []
        self._spare_lists: list[Any] = []
        self._textures: dict[int, moderngl.Texture] = {}
        self._widths: dict[tuple[str, float, Font, float], float] = {}
        self._list: Any = None
        self._scale = 0.0
        self.width, self.height = map(float, _DESIGN_SIZE)

    def close(self) -> None:
        self._spare_lists.clear()
        self._recorded.clear()
        imgui.destroy_context(self._imgui)

    @staticmethod
    def extent(size: tuple[int, int]) -> Point:
        """Its width and height in a picture of so many pixels."""
        return size[0] / _usual_scale(size), size[1] / _usual_scale(size)

    def begin(self, size: tuple[int, int], scale: float | None = None) -> None:
        """With a `scale`, a unit is that many pixels."""
        scale = scale or _usual_scale(size)
        if len(self._widths) > 4096:
            self._widths.clear()
        self._scale = scale
        self.width, self.height = size[0] / scale, size[1] / scale
        imgui.set_current_context(self._imgui)
        io: Any = imgui.get_io()
        io.display_size = size
        self._program["size"].value = size
        imgui.new_frame()
        self._list = imgui.get_background_draw_list()

    @property
    def scale(self) -> float:
        """Pixels to a unit."""
        return self._scale

    @contextmanager
    def shrunk(self, factor: float) -> Iterator[None]:
        """Meanwhile everything is drawn that much smaller, towards the top left."""
        scale = self._scale
        self._scale *= factor
        try:
            yield
        finally:
            self._scale = scale

    def new_layer(self) -> Layer:
        return Layer(self._device, self._program)

    @contextmanager
    def recording(self, layer: Layer) -> Iterator[None]:
        """What is drawn meanwhile replaces the content of the layer."""
        direct, spare = self._list, self._spare_lists
        own = spare.pop() if spare else imgui.ImDrawList(imgui.get_draw_list_shared_data())
        own._reset_for_new_frame()
        own._set_pixel_density(1.0)
        own.push_texture(imgui.get_io().fonts.tex_data.get_tex_ref())
        own.push_clip_rect_full_screen()
        self._recorded.append((layer, own))
        self._list = own
        try:
            yield
        finally:
            self._list = direct

    def show(self, layer: Layer) -> None:
        """In this frame, over the layers shown before and under all that is drawn directly."""
        self._shown.append(layer)

    def end(self) -> None:
        """Paint what was recorded into the bound framebuffer."""
        imgui.render()
        self.update_textures(self._textures)
        context = self._device.context
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        for layer, draw_list in (*self._recorded, (self._top, self._list)):
            layer.store(draw_list, self._textures)
        for layer in (*self._shown, self._top):
            layer.paint()
        self._spare_lists += [draw_list for _, draw_list in self._recorded]
        self._recorded, self._shown = [], []

    def load_picture(self, data: bytes) -> moderngl.Texture:
        """From an encoded picture. It lasts as long as the canvas."""
        texture = self._device.texture(data, is_colour=False)
        texture.repeat_x = texture.repeat_y = False
        self._textures[texture.glo] = texture
        return texture

    def new_picture(self, pixels: NDArray[np.uint8]) -> moderngl.Texture:
        """From rows of red, green and blue. It lasts until it is dropped."""
        texture = self._device.context.texture(pixels.shape[1::-1], 3, pixels.tobytes())
        texture.repeat_x = texture.repeat_y = False
        self._textures[texture.glo] = texture
        return texture

    def drop_picture(self, picture: moderngl.Texture) -> None:
        """Not in a frame that has drawn it."""
        del self._textures[picture.glo]
        self._device.context.gc()

    def picture(
        self, picture: moderngl.Texture, x: float, y: float, width: float, height: float
    ) -> None:
        start, end = self._pixels([(x, y), (x + width, y + height)])
        self._list.add_image(imgui.ImTextureRef(picture.glo), start, end)

    def outline(
        self, x: float, y: float, width: float, height: float, stroke: int, radius: float = 0.0
    ) -> None:
        start, end = self._pixels([(x, y), (x + width, y + height)])
        self._list.add_rect(start, end, stroke, radius * self._scale, max(self._scale, 1.0))

    def fade_across(
        self, x: float, y: float, width: float, height: float, left: int, right: int
    ) -> None:
        start, end = self._pixels([(x, y), (x + width, y + height)])
        self._list.add_rect_filled_multi_color(start, end, left, right, right, left)

    def rectangle(
        self, x: float, y: float, width: float, height: float, fill: int, radius: float = 0.0
    ) -> None:
        scale = self._scale
        start, end = (x * scale, y * scale), ((x + width) * scale, (y + height) * scale)
        self._list.add_rect_filled(start, end, fill, radius * scale)

    def gradient(
        self, x: float, y: float, width: float, height: float, top: int, bottom: int
    ) -> None:
        start, end = self._pixels([(x, y), (x + width, y + height)])
        self._list.add_rect_filled_multi_color(start, end, top, top, bottom, bottom)

    def disc(self, centre: Point, radius: float, fill: int) -> None:
        (x, y), scale = centre, self._scale
        self._list.add_circle_filled((x * scale, y * scale), radius * scale, fill)

    def ring(self, centre: Point, radius: float, stroke: int, thickness: float = 1.0) -> None:
        (x, y), scale = centre, self._scale
        self._list.add_circle((x * scale, y * scale), radius * scale, stroke, 0, thickness * scale)

    def path(self, points: Sequence[Point], stroke: int, thickness: float = 1.0) -> None:
        self._list.add_polyline(self._pixels(points), stroke, thickness * self._scale, 0)

    def polygon(self, points: Sequence[Point], fill: int) -> None:
        """Convex, and clockwise for a smooth edge."""
        self._list.add_convex_poly_filled(self._pixels(points), fill)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        fill: int,
        *,
        font: Font = Font.Text,
        anchor: float = 0.0,
    ) -> float:
        """One line centred on `y`; `anchor` 0 starts it at `x` and 1 ends it. Gives its width."""
        width, scale = self.text_width(text, size, font=font), self._scale
        # Whole pixels, or a decimal point can vanish between two of them.
        pixels = round(size * scale) or 1
        corner = round((x - anchor * width) * scale), round(y * scale - pixels / 2)
        self._list.add_text(self._fonts[font], pixels, corner, fill, readable(text))
        return width

    def typewrite(self, x: float, y: float, text: str, size: float, fill: int) -> None:
        """As `text`, with every character 0.6 times `size` wide."""
        scale = self._scale
        pixels = size * scale * MONOSPACED_EMS
        self._list.add_text(
            self._monospaced, pixels, (x * scale, y * scale - pixels / 2), fill, text
        )

    def text_width(self, text: str, size: float, *, font: Font = Font.Text) -> float:
        key = (text, size, font, self._scale)
        if (width := self._widths.get(key)) is None:
            imgui.push_font(self._fonts[font], round(size * self._scale) or 1)
            width = self._widths[key] = imgui.calc_text_size(readable(text)).x / self._scale
            imgui.pop_font()
        return width

    def shortened(self, text: str, size: float, width: float, *, font: Font = Font.Text) -> str:
        """The text, cut off with an ellipsis if it is wider than `width`."""
        if self.text_width(text, size, font=font) <= width:
            return text
        text = text[: int(4 * width / size)]
        while text and self.text_width(f"{text}…", size, font=font) > width:
            text = text[:-1]
        return f"{text}…"

    def wrapped(self, text: str, size: float, width: float, *, font: Font = Font.Text) -> list[str]:
        """A word that is wider than a line, such as a path, goes on in the next."""
        lines: list[str] = []
        for word in text.split():
            if lines and self.text_width(f"{lines[-1]} {word}", size, font=font) <= width:
                lines[-1] += f" {word}"
                continue
            while self.text_width(word, size, font=font) > width and len(word) > 1:
                fitting = max(len(self.shortened(word, size, width, font=font)) - 1, 1)
                lines.append(word[:fitting])
                word = word[fitting:]
            lines.append(word)
        return lines

    def _pixels(self, points: Sequence[Point]) -> Sequence[Point]:
        scale = self._scale
        return points if scale == 1 else [(x * scale, y * scale) for x, y in points]

    def update_textures(self, textures: dict[int, moderngl.Texture]) -> None:
        """Make and free the font atlases that the current ImGui context asks for."""
        status = imgui.ImTextureStatus
        for wanted in imgui.get_platform_io().textures:
            if wanted.status in (status.want_create, status.want_updates):
                textures.pop(wanted.get_tex_id(), None)
                size = (wanted.width, wanted.height)
                texture = self._device.context.texture(size, 4, wanted.get_pixels_array())
                textures[texture.glo] = texture
                wanted.set_tex_id(texture.glo)
                wanted.set_status(status.ok)
            elif wanted.status == status.want_destroy:
                textures.pop(wanted.get_tex_id(), None)
                wanted.set_tex_id(0)
                wanted.set_status(status.destroyed)
