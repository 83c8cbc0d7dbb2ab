"""What every page has: the same few commands from keyboard, mouse and pad."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from railsim.app.game import theme
from railsim.app.game.bindings import Action
from railsim.app.game.menu import look
from railsim.app.game.theme import BLACK, INK, MUTED, YELLOW, faded
from railsim.i18n import translate
from railsim.sound import Mixer
from railsim.world_render import Canvas, Font
from railsim.world_render.window.events import (
    ButtonEvent,
    ClickEvent,
    Event,
    KeyEvent,
    PointerEvent,
    WheelEvent,
)

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

WIDTH, MARGIN = 1168.0, 56.0
FOOTER = 682.0


class Press(Enum):
    Up = auto()
    Down = auto()
    Left = auto()
    Right = auto()
    PageUp = auto()
    PageDown = auto()
    First = auto()
    Last = auto()
    Confirm = auto()
    Back = auto()
    Erase = auto()
    Switch = auto()


_PRESSES = {
    Press.Up: ("ArrowUp", "DPadUp", "StickUp"),
    Press.Down: ("ArrowDown", "DPadDown", "StickDown"),
    Press.Left: ("ArrowLeft", "DPadLeft", "StickLeft"),
    Press.Right: ("ArrowRight", "DPadRight", "StickRight"),
    Press.PageUp: ("PageUp", "LeftTrigger"),
    Press.PageDown: ("PageDown", "RightTrigger"),
    Press.First: ("Home",),
    Press.Last: ("End",),
    Press.Confirm: ("Enter", "South", "NumpadEnter"),
    Press.Back: ("Escape", "East"),
    Press.Erase: ("Backspace", "West", "Delete"),
    Press.Switch: ("Tab", "North"),
}
_BY_NAME = {name: press for press, names in _PRESSES.items() for name in names}
_ONCE = (Press.Confirm, Press.Back, Press.Erase, Press.Switch)
_ARROWS = {Press.Up: "↑ ↓", Press.Left: "← →"}


class _Spot(NamedTuple):
    box: tuple[float, float, float, float]
    click: Callable[[], object]
    hover: Callable[[], object] | None


class Page:
    """It is laid out for 1280 × 720 in the middle of the canvas, from `left` and `top`."""

    holds_the_run = True
    shows_the_hud = False
    hides_the_world = False
    has_a_scene = False
    """It draws a world of its own, which also shows behind the pages on top of it."""
    mixer: Mixer | None = None

    def __init__(self, shell: "Shell") -> None:
        self.shell = shell
        self.left, self.top = MARGIN, 0.0
        self._spots: list[_Spot] = []

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def draw_scene(self, *, wait: bool) -> None:
        """Before the canvas is begun. With `wait`, all scenery is built first."""

    def draw_backdrop(self, canvas: Canvas) -> None:
        """The part of its scene that is on the canvas."""

    def update(self, seconds: float) -> None:
        """Once a frame, while it is on top."""

    def refresh(self) -> None:
        """What it shows may have changed."""

    def close(self) -> None:
        """It has been taken off the stack."""

    def press(self, press: Press) -> bool:
        """False if it has no use for it."""
        if press == Press.Back:
            self.shell.back()
        return press == Press.Back

    def release(self, action: Action) -> None:
        """The key that began an action has gone up."""

    def scroll(self, notches: float) -> None:
        """The wheel was turned."""

    def paint(self, canvas: Canvas) -> None:
        self.left, self.top = (canvas.width - WIDTH) / 2, (canvas.height - 720) / 2
        self._spots = []
        self.draw(canvas)

    def handle(self, event: Event) -> bool:
        """False leaves the event to the run, if that goes on behind the page."""
        match event:
            case KeyEvent(name, True, is_repeat) | ButtonEvent(name, True, is_repeat):
                press = _BY_NAME.get(name)
                return bool(press and ((is_repeat and press in _ONCE) or self.press(press)))
            case ClickEvent(is_secondary=True):
                self.press(Press.Back)
            case ClickEvent(across, down) | PointerEvent(across, down):
                if spot := self._spot_at(across, down):
                    if spot.hover:
                        spot.hover()
                    if isinstance(event, ClickEvent):
                        spot.click()
            case WheelEvent(notches):
                self.scroll(notches)
            case _:
                return False
        return True

    def spot(
        self,
        box: tuple[float, float, float, float],
        click: Callable[[], object],
        hover: Callable[[], object] | None = None,
    ) -> None:
        """While drawing: a place that answers the mouse. A later one lies over an earlier."""
        self._spots.append(_Spot(box, click, hover))

    def draw_title(self, canvas: Canvas, title: str) -> None:
        canvas.rectangle(self.left, self.top + 40, 5, 30, YELLOW)
        title = canvas.shortened(title, 32, WIDTH - 18, font=Font.Strong)
        canvas.text(self.left + 18, self.top + 55, title, 32, INK, font=Font.Strong)

    def draw_hints(self, canvas: Canvas, hints: dict[Press, str]) -> None:
        """They name the keys, or the pad's buttons once it is used, and can be clicked."""
        x, y, keymap = self.left, self.top + FOOTER, self.shell.keymap
        for press, text in hints.items():
            label = _ARROWS.get(press) or keymap.name(_PRESSES[press][keymap.prefers_pad])
            width = theme.keycap(canvas, x, y, label) + 8
            width += canvas.text(x + width, y, text, 14, MUTED)
            if press not in _ARROWS:
                self.spot((x - 6, y - 16, width + 12, 32), partial(self.press, press))
            x += width + 26

    def _spot_at(self, across: float, down: float) -> _Spot | None:
        canvas = self.shell.display.canvas
        x, y = across * canvas.width, down * canvas.height
        for spot in reversed(self._spots):
            left, top, width, height = spot.box
            if left <= x < left + width and top <= y < top + height:
                return spot
        return None


class QuestionPage(Page):
    """A message. With `then` it is a question, and `verb` is the answer that goes ahead."""

    def __init__(
        self,
        shell: "Shell",
        title: str,
        text: str,
        verb: str = "",
        then: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(shell)
        self._title, self._text, self._then = title, text, then
        self._answers = [translate("answer-cancel"), verb] if then else [translate("answer-ok")]
        self._chosen = 0

    def press(self, press: Press) -> bool:
        if press in (Press.Left, Press.Right, Press.Up, Press.Down, Press.Switch):
            self._chosen = (self._chosen + 1) % len(self._answers)
        elif press == Press.Confirm:
            self.shell.back()
            if self._then and self._chosen:
                self._then()
        return super().press(press)

    def draw(self, canvas: Canvas) -> None:
        look.dim(canvas, 0.86)
        width, inner = 640.0, 640 - 2 * 32.0
        lines = min(len(canvas.wrapped(self._text[:2000], 16, inner)), 16)
        height = 160 + 22 * lines
        x, y = (canvas.width - width) / 2, (canvas.height - height) / 2
        look.panel(canvas, x, y, width, height)
        canvas.text(x + 32, y + 42, self._title, 24, INK, font=Font.Strong)
        look.paragraph(canvas, (x + 32, y + 70, inner, y + 71 + 22 * lines), self._text, 16)
        for number, answer in enumerate(self._answers):
            box = (x + width - 20 - 182 * (len(self._answers) - number), y + height - 66, 170, 40)
            is_chosen = number == self._chosen
            canvas.rectangle(*box, YELLOW if is_chosen else faded(INK, 0.1), 8)
            ink = BLACK if is_chosen else INK
            canvas.text(box[0] + 85, box[1] + 20, answer, 16, ink, font=Font.Strong, anchor=0.5)
            self.spot(box, partial(self.press, Press.Confirm), partial(self._choose, number))

    def _choose(self, number: int) -> None:
        self._chosen = number
