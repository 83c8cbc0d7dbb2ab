"""Paints the pictures of cab screens into the textures that their models glow with."""

from functools import lru_cache
from weakref import WeakKeyDictionary

import moderngl

from railsim.html_display import LINE_HEIGHT, Colour, Line, Picture, Rectangle
from railsim.world_render.gl.canvas import Canvas
from railsim.world_render.gl.device import SRGB8_ALPHA8, Device
from railsim.world_render.scene.cab import Screen

_LARGEST_EDGE = 2048
# Small screens are painted larger, since the camera may come close to them.
_WANTED_EDGE = 768
_DARK = Picture((0.0, 0.0, 0.0, 1.0), ())


class ScreenPainter:
    def __init__(self, device: Device, canvas: Canvas) -> None:
        self._device, self._canvas = device, canvas
        self._targets: WeakKeyDictionary[Screen, moderngl.Framebuffer] = WeakKeyDictionary()
        self._shown: WeakKeyDictionary[Screen, Picture] = WeakKeyDictionary()

    def show(self, pictures: dict[Screen, Picture]) -> None:
        """Those that have changed are painted. A screen that is not among them goes dark."""
        for screen in {*self._shown, *pictures}:
            if (picture := pictures.get(screen, _DARK)) is not self._shown.get(screen):
                self._shown[screen] = picture
                self._paint(screen, picture)

    def _paint(self, screen: Screen, picture: Picture) -> None:
        device, canvas, edge = self._device, self._canvas, max(screen.size)
        scale = min(max(_WANTED_EDGE // edge, 1), 3, _LARGEST_EDGE / edge)
        width, height = (max(round(scale * each), 1) for each in screen.size)
        if screen not in self._targets:
            texture = device.context.texture((width, height), 4, internal_format=SRGB8_ALPHA8)
            texture.repeat_x = texture.repeat_y = False
            device.screens[screen] = texture
            self._targets[screen] = device.context.framebuffer([texture])
        with device.work:
            self._targets[screen].use()
            self._targets[screen].clear(*picture.background[:3], 1.0)
        canvas.begin((width, height), scale)
        for shape in picture.shapes:
            fill = _packed(shape.colour)
            if isinstance(shape, Rectangle):
                _rectangle(canvas, shape, fill)
            elif isinstance(shape, Line):
                canvas.path([shape[:2], shape[2:4]], fill, shape.width)
            elif shape.size > 0:
                middle = shape.y + shape.size * LINE_HEIGHT / 2
                canvas.typewrite(shape.x, middle, shape.text, min(shape.size, 256), fill)
        canvas.end()
        with device.work:
            device.screens[screen].build_mipmaps(max_level=3)


def _rectangle(canvas: Canvas, shape: Rectangle, fill: int) -> None:
    x, y, width, height, _, border = shape
    if not border or 2 * border >= min(width, height):
        canvas.rectangle(x, y, width, height, fill)
        return
    for top in (y, y + height - border):
        canvas.rectangle(x, top, width, border, fill)
    for left in (x, x + width - border):
        canvas.rectangle(left, y + border, border, height - 2 * border, fill)


@lru_cache(maxsize=1024)
def _packed(colour: Colour) -> int:
    return int.from_bytes(bytes(round(255 * channel) for channel in colour), "little")
