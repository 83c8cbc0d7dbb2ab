"""A picture of the 3D world inside a panel, and what the user does on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import moderngl
import numpy as np
from imgui_bundle import imgui
from numpy.typing import ArrayLike

from railsim.editor_ui import theme, widgets
from railsim.editor_ui.gui import Point, Rectangle
from railsim.editor_ui.window import Button
from railsim.world_coords import Floats
from railsim.world_render import Camera, Frame, Renderer
from railsim.world_render.scene.camera import NEAR

if TYPE_CHECKING:
    from railsim.editor_ui.shell import Shell

_CLICK_SLACK = 4.0


@dataclass(frozen=True)
class View:
    """An area of the screen and this frame's input on it. All places are in screen units.

    A button is `held` from a press on the area until it goes up anywhere. It is `clicked` if it
    went up without a drag. `keys` are the places of the keys that are down, such as `KeyW`, and are
    empty while the user types or a dialog is up.
    """

    corner: Point
    size: Point
    pointer: Point
    moved: Point
    is_hovered: bool
    wheel: float
    pressed: frozenset[Button]
    held: frozenset[Button]
    released: frozenset[Button]
    clicked: frozenset[Button]
    double_clicked: frozenset[Button]
    keys: frozenset[str]
    ctrl: bool
    shift: bool
    alt: bool
    bars: list[Rectangle] = field(default_factory=list, compare=False)
    """Where `overlay` has put its bars so far."""

    @property
    def aspect(self) -> float:
        return self.size[0] / self.size[1]

    def ray(self, camera: Camera, place: Point | None = None) -> Floats:
        """The unit direction from the camera through a place, by default the pointer's."""
        x, y = np.subtract(place or self.pointer, self.corner) - np.divide(self.size, 2)
        direction = camera.axes @ (x, -y, -camera.focal_length * self.size[1] / 2)
        return np.asarray(direction / np.linalg.norm(direction))

    def project(self, camera: Camera, points: ArrayLike) -> Floats:
        """The places of points `(…, 3)` on the screen; NaN for those behind the camera."""
        seen = (np.asarray(points) - camera.position) @ camera.axes
        depth = np.where(seen[..., 2:] < -NEAR, -seen[..., 2:], np.nan)
        offset = seen[..., :2] * (1, -1) / depth * camera.focal_length * self.size[1] / 2
        return np.asarray(offset + self.corner + np.divide(self.size, 2))


class Surface:
    """An area that takes the mouse, under whatever widgets are drawn over it afterwards."""

    def __init__(self, shell: "Shell[Any]", name: str) -> None:
        self._shell, self._name = shell, name
        self._held: frozenset[Button] = frozenset()

    def begin(self, height: float = 0.0) -> View:
        """Fill what is left of the panel, or that height of it."""
        io, gui, free = imgui.get_io(), self._shell.gui, imgui.get_content_region_avail()
        size = (max(free.x, 16.0), max(height or free.y, 16.0))
        buttons = imgui.ButtonFlags_
        any_button = (
            buttons.mouse_button_left | buttons.mouse_button_right | buttons.mouse_button_middle
        )
        imgui.set_next_item_allow_overlap()
        imgui.invisible_button(self._name, size, any_button)
        widgets.mark(self._name)
        is_hovered = imgui.is_item_hovered()
        if is_hovered:
            imgui.set_item_key_owner(imgui.Key.mouse_wheel_y)
        pressed = frozenset(one for one in Button if is_hovered and imgui.is_mouse_clicked(one))
        before = self._held
        self._held = frozenset(one for one in before | pressed if imgui.is_mouse_down(one))
        released = frozenset(one for one in before - self._held if imgui.is_mouse_released(one))
        is_listening = not io.want_text_input and not self._shell.dialog
        return View(
            corner=widgets.last_place()[:2],
            size=size,
            pointer=(io.mouse_pos.x, io.mouse_pos.y),
            moved=(0.0, 0.0) if pressed else (io.mouse_delta.x, io.mouse_delta.y),
            is_hovered=is_hovered,
            wheel=io.mouse_wheel if is_hovered or self._held else 0.0,
            pressed=pressed,
            held=self._held,
            released=released,
            clicked=frozenset(
                one
                for one in released
                if not imgui.internal.is_mouse_drag_past_threshold(one, _CLICK_SLACK)
            ),
            double_clicked=frozenset(one for one in pressed if imgui.is_mouse_double_clicked(one)),
            keys=frozenset(gui.keys if is_listening else ()),
            ctrl=io.key_ctrl,
            shift=io.key_shift,
            alt=io.key_alt,
        )


class Viewport(Surface):
    """Call `begin`, act on the input, then `draw`. Paint over it with the window's draw list."""

    def __init__(self, shell: "Shell[Any]", name: str = "viewport") -> None:
        super().__init__(shell, name)
        self.renderer = Renderer(shell.display.device, shell.quality)
        self.output: moderngl.Framebuffer | None = None
        """What is shown: it keeps its picture until it is drawn into again or `is_new`."""
        self.is_new = True
        """Whether `output` has been made anew, for another size, and holds nothing yet."""
        self._texture: moderngl.Texture | None = None

    def begin(self, height: float = 0.0) -> View:
        view, gui = super().begin(height), self._shell.gui
        size = (round(view.size[0] * gui.scale), round(view.size[1] * gui.scale))
        if self._texture is None or self._texture.size != size:
            context = self._shell.display.device.context
            self._texture = context.texture(size, 3)
            self.output, self.is_new = context.framebuffer([self._texture]), True
        place = widgets.last_place()
        picture = gui.texture(self._texture)
        imgui.get_window_draw_list().add_image(picture, place[:2], place[2:], (0, 1), (1, 0))
        return view

    def draw(self, frame: Frame) -> None:
        """With the game's renderer. It does nothing in a frame that nobody will see."""
        if self._shell.is_painting and self.output:
            self.renderer.draw(frame, self.output, self.output.size)
            self.is_new = False


@contextmanager
def overlay(name: str, view: View, across: float = 0.0, down: float = 0.0) -> Iterator[None]:
    """A bar of widgets over a view, in the corner or at the edge that the shares name.

    Where an earlier bar is in the way, it moves towards the middle of the view's height.
    """
    storage = imgui.get_state_storage()
    keys = imgui.get_id(f"{name}:width"), imgui.get_id(f"{name}:height")
    margin, padding = 10, 5
    width, height = (storage.get_float(key, 0) + 2 * padding for key in keys)
    left = round(view.corner[0] + margin + across * (view.size[0] - 2 * margin - width))
    top = round(view.corner[1] + margin + down * (view.size[1] - 2 * margin - height))
    for bar in sorted(view.bars, key=lambda bar: bar[1], reverse=down > 0.5):
        if left < bar[2] and bar[0] < left + width and top < bar[3] and bar[1] < top + height:
            top = round(bar[1] - height - padding if down > 0.5 else bar[3] + padding)
    view.bars.append((left, top, left + width, top + height))
    widgets.mark(f"overlay.{name}", view.bars[-1])
    drawing = imgui.get_window_draw_list()
    drawing.add_rect_filled((left, top), (left + width, top + height), theme.OVERLAY, 8)
    imgui.set_cursor_screen_pos((left, top))
    imgui.set_next_item_allow_overlap()
    imgui.invisible_button(name, (width, height))
    imgui.set_cursor_screen_pos((left + padding, top + padding))
    imgui.begin_group()
    yield
    imgui.end_group()
    for key, extent in zip(keys, imgui.get_item_rect_size(), strict=True):
        storage.set_float(key, extent)
