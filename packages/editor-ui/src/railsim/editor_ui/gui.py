"""Dear ImGui on a display: events in, triangles out."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import moderngl
from imgui_bundle import imgui

from railsim.editor_ui import theme
from railsim.editor_ui.window import EditorEvent, EditorWindow, MouseButtonEvent
from railsim.world_render import Display
from railsim.world_render.gl.device import UNITS
from railsim.world_render.window.events import KeyEvent, PointerEvent, TextEvent, WheelEvent

Point = tuple[float, float]
Rectangle = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_KEYS = {
    **{name: name.lower() for name in ("Tab", "Home", "End", "Insert", "Delete", "Backspace")},
    **{name: name.lower() for name in ("Space", "Enter", "Escape")},
    **{f"Arrow{way}": f"{way.lower()}_arrow" for way in ("Left", "Right", "Up", "Down")},
    "PageUp": "page_up",
    "PageDown": "page_down",
    "NumpadEnter": "keypad_enter",
}
_MODIFIERS = {"Control": imgui.Key.mod_ctrl, "Shift": imgui.Key.mod_shift, "Alt": imgui.Key.mod_alt}
_CURSORS = {
    imgui.MouseCursor_.text_input: "text",
    imgui.MouseCursor_.resize_all: "size",
    imgui.MouseCursor_.resize_ew: "size_left_right",
    imgui.MouseCursor_.resize_ns: "size_up_down",
    imgui.MouseCursor_.hand: "hand",
}


@dataclass
class Probe:
    """Where the named widgets of the last frame are. Only a test driver attaches one."""

    places: dict[str, Rectangle] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    wanted: str | None = None
    """The widget to scroll to."""


class Gui:
    """`keys` holds the places of the keys that are down, as `KeyEvent` names them."""

    _current: "Gui | None" = None

    def __init__(self, display: Display) -> None:
        self._display, self._device = display, display.device
        self._window = display if isinstance(display, EditorWindow) else None
        self._context = imgui.create_context()
        self.activate()
        io = imgui.get_io()
        io.set_ini_filename("")
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        io.config_flags |= imgui.ConfigFlags_.docking_enable
        io.config_windows_move_from_title_bar_only = True
        # The window reports no Command key, so Control serves on every system.
        io.config_mac_osx_behaviors = False
        if window := self._window:
            platform = imgui.get_platform_io()
            platform.platform_get_clipboard_text_fn = lambda _: window.read_clipboard()
            platform.platform_set_clipboard_text_fn = lambda _, text: window.write_clipboard(text)
        self.fonts = theme.load_fonts()
        theme.apply()
        self.keys: set[str] = set()
        self.probe: Probe | None = None
        self.complaints: list[str] = []
        """Refusals by widgets, for the shell to show."""
        self.scratch: dict[object, Any] = {}
        """What widgets remember between frames."""
        self._textures: dict[int, moderngl.Texture] = {}
        self._borrowed: dict[int, moderngl.Texture] = {}
        context = self._device.context
        self._program = self._device.program("canvas", "canvas")
        self._vertices = context.buffer(reserve=4, dynamic=True)
        self._indices = context.buffer(reserve=4, dynamic=True)
        content = [(self._vertices, "2f 2f 4f1", "in_position", "in_uv", "in_colour")]
        self._array = context.vertex_array(self._program, content, self._indices)

    @classmethod
    def current(cls) -> "Gui":
        if cls._current is None:
            raise RuntimeError("widgets can be drawn only while a shell draws a frame")
        return cls._current

    @property
    def scale(self) -> float:
        return self._window.scale if self._window else 1.0

    def activate(self) -> None:
        """Needed again after anything has drawn on the display's `Canvas`."""
        Gui._current = self
        imgui.set_current_context(self._context)

    def texture(self, texture: moderngl.Texture) -> imgui.ImTextureRef:
        """For `imgui.image` or a draw list, in this frame."""
        self._borrowed[texture.glo] = texture
        return imgui.ImTextureRef(texture.glo)

    def feed(self, event: EditorEvent) -> None:
        io = imgui.get_io()
        match event:
            case PointerEvent(across, down):
                width, height = self._display.size
                io.add_mouse_pos_event(across * width / self.scale, down * height / self.scale)
            case MouseButtonEvent(button, is_down):
                # A tab takes a press only if it was hovered a frame earlier. For a touch screen
                # ImGui leaves that frame between a move and a press, which slow frames need too.
                if is_down:
                    io.add_mouse_source_event(imgui.MouseSource.touch_screen)
                io.add_mouse_button_event(button, is_down)
                io.add_mouse_source_event(imgui.MouseSource.mouse)
            case WheelEvent(notches):
                io.add_mouse_wheel_event(0, notches)
            case TextEvent(text) if text.isprintable():
                io.add_input_characters_utf8(text)
            case KeyEvent(key, is_down, False):
                (self.keys.add if is_down else self.keys.discard)(key)
                if key.startswith("Control") and not is_down:
                    # Or ImGui would put a quick Ctrl+V's letter and this release into one frame.
                    for other in self.keys:
                        self._feed_key(other, is_down=False)
                for name, modifier in _MODIFIERS.items():
                    if key.startswith(name):
                        io.add_key_event(modifier, self.is_held(name))
                self._feed_key(key, is_down=is_down)

    def is_held(self, modifier: str) -> bool:
        """`Control`, `Shift` or `Alt`."""
        return f"{modifier}Left" in self.keys or f"{modifier}Right" in self.keys

    def begin(self, seconds: float) -> None:
        self.activate()
        io: Any = imgui.get_io()
        io.display_size = tuple(edge / self.scale for edge in self._display.size)
        io.display_framebuffer_scale = (self.scale, self.scale)
        io.delta_time = max(seconds, 1e-4)
        if self.probe:
            self.probe.places, self.probe.texts = {}, []
        self._borrowed = {}
        imgui.new_frame()

    def end(self, *, paint: bool) -> None:
        if self._window:
            self._window.set_cursor(_CURSORS.get(imgui.MouseCursor_(imgui.get_mouse_cursor())))
        imgui.render()
        self._display.canvas.update_textures(self._textures)
        if paint:
            self._paint(imgui.get_draw_data())

    def close(self) -> None:
        imgui.destroy_context(self._context)
        Gui._current = None

    def _feed_key(self, key: str, *, is_down: bool) -> None:
        meaning = _KEYS.get(key) or (self._display.character(key) or "").lower()
        if meaning in imgui.Key.__members__:
            imgui.get_io().add_key_event(imgui.Key[meaning], is_down)

    def _paint(self, data: Any) -> None:
        context, output, scale = self._device.context, self._display.output, self.scale
        width, height = self._display.size
        output.use()
        output.viewport = output.scissor = (0, 0, width, height)
        output.clear(*imgui.color_convert_u32_to_float4(theme.BACKDROP))
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        self._program["size"].value = (width / scale, height / scale)
        textures = self._textures | self._borrowed
        for drawn in data.cmd_lists:
            for buffer, source, stride in (
                (self._vertices, drawn.vtx_buffer, imgui.VERTEX_SIZE),
                (self._indices, drawn.idx_buffer, imgui.INDEX_SIZE),
            ):
                if size := source.size() * stride:
                    buffer.orphan(size)
                    buffer.write(ctypes.string_at(source.data_address(), size))
            for command in drawn.cmd_buffer:
                left, top, right, bottom = (round(edge * scale) for edge in command.clip_rect)
                if command.elem_count and right > left and bottom > top:
                    output.scissor = (left, height - bottom, right - left, bottom - top)
                    textures[command.get_tex_id()].use(UNITS["atlas"])
                    first = command.idx_offset // 3
                    self._device.triangles(self._array, command.elem_count // 3, first=first)
        output.scissor = (0, 0, width, height)
