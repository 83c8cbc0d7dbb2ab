"""Modal dialogs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from imgui_bundle import imgui

from railsim.editor_ui import theme, widgets
from railsim.i18n import translate

_BUTTON_WIDTH = 96.0


class Dialog:
    """Subclass it, and hand one to `Shell.open_dialog`. Escape closes it."""

    width = 460.0
    icon = ""
    ink = theme.ACCENT

    def __init__(self, title: str) -> None:
        self.title = title
        self.is_open = True

    def draw(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        self.is_open = False

    def buttons(self, *messages: str, enabled: bool = True) -> str | None:
        """The last line: gives the id of the button that was chosen, or `None`.

        The first is the default, which Enter chooses and `enabled` is about. `dialog-cancel`
        closes the dialog by itself. Each is named by its message id.
        """
        widgets.space(12)
        labels = [translate(message) for message in messages]
        widths = [max(imgui.calc_text_size(label).x + 24, _BUTTON_WIDTH) for label in labels]
        imgui.dummy((0, 0))
        widgets.align_right(sum(widths) + theme.GAP * (len(widths) - 1))
        enter = (imgui.Key.enter, imgui.Key.keypad_enter)
        is_entered = any(imgui.is_key_pressed(key, False) for key in enter)
        chosen = messages[0] if enabled and is_entered and imgui.is_window_focused(_OWN) else None
        for index, (message, label) in enumerate(zip(messages, labels, strict=True)):
            if index:
                imgui.same_line()
            is_enabled = enabled or index > 0
            if widgets.button(
                message, label, primary=index == 0, enabled=is_enabled, width=widths[index]
            ):
                chosen = message
        if chosen == "dialog-cancel":
            self.close()
        return chosen


_OWN = imgui.FocusedFlags_.child_windows | imgui.FocusedFlags_.no_popup_hierarchy


class Answer(NamedTuple):
    message: str
    action: Callable[[], object] | None = None


class Question(Dialog):
    def __init__(
        self, title: str, text: str, answers: Sequence[Answer], icon: str, ink: int
    ) -> None:
        super().__init__(title)
        self.text, self._answers, self.icon, self.ink = text, dict(answers), icon, ink
        self.width = 520.0

    def draw(self) -> None:
        widgets.text(self.text)
        if chosen := self.buttons(*self._answers):
            self.close()
            if action := self._answers[chosen]:
                action()


def draw_dialog(dialog: Dialog, guarded: Callable[[Callable[[], None]], None]) -> None:
    name = f"###dialog{id(dialog)}"
    if not imgui.is_popup_open(name):
        imgui.open_popup(name)
    view = imgui.get_main_viewport()
    width = min(dialog.width, view.size.x - 24)
    imgui.set_next_window_pos(view.get_center(), imgui.Cond_.always, (0.5, 0.55))
    imgui.set_next_window_size_constraints((width, 0), (width, view.size.y - 48))
    imgui.push_style_var(imgui.StyleVar_.window_padding, (20.0, 18.0))
    kinds = imgui.WindowFlags_
    flags = kinds.no_title_bar | kinds.always_auto_resize | kinds.no_move | kinds.no_saved_settings
    with widgets.coloured(popup_bg=theme.PANEL):
        is_shown = imgui.begin_popup_modal(name, None, flags)[0]
    imgui.pop_style_var()
    if not is_shown:
        return
    is_escaped = imgui.is_key_pressed(imgui.Key.escape, False) and imgui.is_window_focused(_OWN)
    with widgets.lettered(theme.HEADING_SIZE, strong=True):
        if dialog.icon:
            widgets.text(theme.icon(dialog.icon), dialog.ink, wrap=False)
            imgui.same_line(0, 10)
        widgets.text(dialog.title)
    widgets.space(8)
    guarded(dialog.draw)
    if is_escaped:
        dialog.close()
    if not dialog.is_open:
        imgui.close_current_popup()
    imgui.end_popup()
