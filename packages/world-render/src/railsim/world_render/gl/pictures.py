"""The textures of mods on the graphics card."""

import logging
from weakref import WeakKeyDictionary, WeakValueDictionary

import moderngl

from railsim.content.gltf import Texture
from railsim.world_render.gl.device import Device


class Pictures:
    """A texture that is missing or damaged is white."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._textures: WeakKeyDictionary[Texture, moderngl.Texture | None] = WeakKeyDictionary()
        self._by_content: WeakValueDictionary[object, moderngl.Texture] = WeakValueDictionary()
        self._white = device.context.texture((1, 1), 4, b"\xff" * 4)

    def of(self, source: Texture | None, *, is_colour: bool = True) -> moderngl.Texture:
        if source is None:
            return self._white
        if source not in self._textures:
            self._textures[source] = None
            try:
                self._textures[source] = self._shared(source, is_colour)
            except (OSError, ValueError, SyntaxError) as error:
                logging.getLogger(__name__).warning("a texture is damaged: %s", error)
        return self._textures[source] or self._white

    def _shared(self, source: Texture, is_colour: bool) -> moderngl.Texture:
        """Models often use the same picture, as the trees of one species do."""
        key = source.data, source.repeat, is_colour
        if (texture := self._by_content.get(key)) is None:
            texture = self._by_content[key] = self._device.texture(source.data, is_colour=is_colour)
            texture.repeat_x, texture.repeat_y = source.repeat
        return texture
