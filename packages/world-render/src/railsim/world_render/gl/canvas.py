"""Lines, shapes and text over the picture, on Dear ImGui's draw lists."""

import ctypes
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

import moderngl
from imgui_bundle import imgui

from railsim.world_render.fonts import font_file
from railsim.world_render.gl.device import UNITS, Device

Point = tuple[float, float]
_DESIGN_SIZE = (1280, 720)


class Font(StrEnum):
    Text = "Regular"
    Strong = "SemiBold"


def colour(code: str, opacity: float = 1.0) -> int:
    """`#rrggbb` in the form that a canvas takes."""
    return int.from_bytes(bytes.fromhex(code[1:]) + bytes([round(opacity * 255)]), "little")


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
        context = device.context
        self._program = device.program("canvas", "canvas")
        self._vertices = context.buffer(reserve=4, dynamic=True)
        self._indices = context.buffer(reserve=4, dynamic=True)
        content = [(self._vertices, "2f 2f 4f1", "in_position", "in_uv", "in_colour")]
        self._array = context.vertex_array(self._program, content, self._indices)
        self._textures: dict[int, moderngl.Texture] = {}
        self._widths: dict[tuple[str, float, Font], float] = {}
        self._list: Any = None
        self._scale = 0.0
        self.width, self.height = map(float, _DESIGN_SIZE)

    def close(self) -> None:
        imgui.destroy_context(self._imgui)

    def begin(self, size: tuple[int, int]) -> None:
        scale = min(size[0] / _DESIGN_SIZE[0], size[1] / _DESIGN_SIZE[1])
        if scale != self._scale or len(self._widths) > 4096:
            self._widths.clear()
        self._scale = scale
        self.width, self.height = size[0] / scale, size[1] / scale
        imgui.set_current_context(self._imgui)
        io: Any = imgui.get_io()
        io.display_size = size
        self._program["size"].value = size
        imgui.new_frame()
        self._list = imgui.get_background_draw_list()

    def end(self) -> None:
        """Paint what was recorded into the bound framebuffer."""
        imgui.render()
        self._update_textures()
        context = self._device.context
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        for commands in imgui.get_draw_data().cmd_lists:
            for buffer, source, stride in (
                (self._vertices, commands.vtx_buffer, imgui.VERTEX_SIZE),
                (self._indices, commands.idx_buffer, imgui.INDEX_SIZE),
            ):
                data = ctypes.string_at(source.data_address(), source.size() * stride)
                with self._device.work:
                    buffer.orphan(len(data))
                    buffer.write(data)
            for command in commands.cmd_buffer:
                self._textures[command.get_tex_id()].use(UNITS["atlas"])
                count, first = command.elem_count // 3, command.idx_offset // 3
                self._device.triangles(self._array, count, first=first)

    def rectangle(
        self, x: float, y: float, width: float, height: float, fill: int, radius: float = 0.0
    ) -> None:
        start, end = self._pixels([(x, y), (x + width, y + height)])
        self._list.add_rect_filled(start, end, fill, radius * self._scale)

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
        self._list.add_text(self._fonts[font], pixels, corner, fill, text)
        return width

    def text_width(self, text: str, size: float, *, font: Font = Font.Text) -> float:
        key = (text, size, font)
        if (width := self._widths.get(key)) is None:
            imgui.push_font(self._fonts[font], round(size * self._scale) or 1)
            width = self._widths[key] = imgui.calc_text_size(text).x / self._scale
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

    def wrapped(self, text: str, size: float, width: float) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and self.text_width(f"{lines[-1]} {word}", size) <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(self.shortened(word, size, width))
        return lines

    def _pixels(self, points: Sequence[Point]) -> Sequence[Point]:
        scale = self._scale
        return points if scale == 1 else [(x * scale, y * scale) for x, y in points]

    def _update_textures(self) -> None:
        status = imgui.ImTextureStatus
        for wanted in imgui.get_platform_io().textures:
            if wanted.status in (status.want_create, status.want_updates):
                self._textures.pop(wanted.get_tex_id(), None)
                size = (wanted.width, wanted.height)
                texture = self._device.context.texture(size, 4, wanted.get_pixels_array())
                self._textures[texture.glo] = texture
                wanted.set_tex_id(texture.glo)
                wanted.set_status(status.ok)
            elif wanted.status == status.want_destroy:
                self._textures.pop(wanted.get_tex_id(), None)
                wanted.set_tex_id(0)
                wanted.set_status(status.destroyed)
