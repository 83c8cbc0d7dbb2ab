"""The menu bar and the status bar."""

from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from imgui_bundle import imgui

from railsim.editor_ui import fields, theme, widgets
from railsim.editor_ui.dialogs import Dialog
from railsim.editor_ui.editor import Command
from railsim.i18n import LANGUAGES, language, translate
from railsim.schema.file_names import readable

if TYPE_CHECKING:
    from railsim.editor_ui.shell import Shell

_FIRST_MENUS = ("menu-file", "menu-edit", "menu-view")
_STATUS_HEIGHT = 32.0


def built_in_commands(shell: "Shell[Any]") -> list[Command]:
    files = shell.files
    return [
        Command(
            shell.editor.new_label,
            lambda: files.guard(shell.editor.new),
            "menu-file",
            ["Ctrl+N"],
            icon="file",
        ),
        Command("command-open", files.open, "menu-file", ["Ctrl+O"], icon="folder-open"),
        Command(
            "command-save", files.save, "menu-file", ["Ctrl+S"], icon="floppy-disk", group="save"
        ),
        Command("command-save-as", files.save_as, "menu-file", ["Ctrl+Shift+S"], group="save"),
        Command(
            "command-undo",
            lambda: shell.document.undo(),
            "menu-edit",
            ["Ctrl+Z"],
            icon="rotate-left",
            group="history",
            enabled=lambda: shell.document.undo_label is not None,
        ),
        Command(
            "command-redo",
            lambda: shell.document.redo(),
            "menu-edit",
            ["Ctrl+Y", "Ctrl+Shift+Z"],
            icon="rotate-right",
            group="history",
            enabled=lambda: shell.document.redo_label is not None,
        ),
        Command(
            "command-about",
            lambda: shell.open_dialog(_About(shell)),
            "menu-help",
            ["F1"],
            icon="keyboard",
        ),
        Command(
            "command-quit", shell.quit, "menu-file", ["Ctrl+Q"], icon="power-off", group="quit"
        ),
    ]


def shortcut_text(shortcut: str) -> str:
    names = {
        "Ctrl": "shortcut-ctrl",
        "Shift": "shortcut-shift",
        "Delete": "shortcut-delete",
        "Space": "shortcut-space",
    }
    return "+".join(translate(names[key]) if key in names else key for key in shortcut.split("+"))


def draw_menu_bar(shell: "Shell[Any]") -> None:
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (8.0, 7.0))
    imgui.push_style_var(imgui.StyleVar_.window_border_size, 0.0)
    is_shown = imgui.begin_main_menu_bar()
    imgui.pop_style_var(2)
    if not is_shown:
        return
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (14.0, 9.0))
    named = (command.menu for command in shell.commands if command.menu not in (None, "menu-help"))
    for menu in dict.fromkeys((*_FIRST_MENUS, *filter(None, named), "menu-help")):
        start = imgui.get_cursor_screen_pos()
        widgets.mark(menu, (start.x, start.y + 4, start.x + 24, start.y + 24))
        if imgui.begin_menu(f"{translate(menu)}###{menu}"):
            _draw_menu(shell, menu)
            if imgui.is_key_pressed(imgui.Key.escape, False):
                imgui.close_current_popup()
            imgui.end_menu()
    imgui.pop_style_var()
    width, middle = imgui.get_window_width(), imgui.get_window_height() / 2
    name = shell.files.name + "  •" * shell.document.is_modified
    start_x = max(
        imgui.get_cursor_screen_pos().x + 20, width / 2 - imgui.calc_text_size(name).x / 2
    )
    widgets.write((start_x, middle), name, theme.MUTED, widest=width - start_x - 170)
    widgets.write((width - 14, middle), translate(shell.editor.title), theme.FAINT, anchor=1)
    imgui.end_main_menu_bar()


def draw_status_bar(shell: "Shell[Any]") -> None:
    flags = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
    imgui.push_style_var(imgui.StyleVar_.window_padding, (theme.PADDING, 4.0))
    imgui.push_style_var(imgui.StyleVar_.window_border_size, 0.0)
    with widgets.coloured(window_bg=theme.BACKDROP):
        view = imgui.get_main_viewport()
        imgui.internal.begin_viewport_side_bar(
            "###status", view, imgui.Dir.down, _STATUS_HEIGHT, flags
        )
    imgui.pop_style_var(2)
    imgui.align_text_to_frame_padding()
    imgui.dummy((0, 0))
    imgui.same_line(0, 0)
    shell.guarded(shell.editor.status)
    imgui.same_line()
    start = imgui.get_cursor_screen_pos().x + 16
    end, middle = view.size.x - theme.PADDING, view.size.y - _STATUS_HEIGHT / 2
    for job in [job for job in shell.jobs.running if job.label and not job.is_stopped][:1]:
        imgui.set_cursor_screen_pos((end - 24, middle - 12))
        if widgets.icon_button(
            "job.stop", "circle-stop", translate("editor-stop"), enabled=not job.is_lasting
        ):
            job.stop()
        imgui.set_cursor_screen_pos((end - 170, middle - 3))
        with widgets.coloured(frame_bg=theme.RAISED):
            busy = -imgui.get_time()
            imgui.progress_bar(busy if job.fraction is None else job.fraction, (140, 6), "")
        words = " · ".join(filter(None, (job.label, job.detail)))
        end -= 200 + widgets.write((end - 180, middle), words, anchor=1, widest=end - start - 180)
    if notice := shell.notice:
        icon = "triangle-exclamation" if notice.is_warning else "circle-check"
        ink = theme.WARNING if notice.is_warning else theme.GOOD
        end -= widgets.write((end, middle), notice.text, anchor=1, widest=end - start - 24)
        widgets.write((end - 6, middle), theme.icon(icon), ink, anchor=1)
    imgui.end()


def _draw_menu(shell: "Shell[Any]", menu: str) -> None:
    commands = [command for command in shell.commands if command.menu == menu]
    commands.sort(key=lambda command: command.message == "command-quit")
    for index, command in enumerate(commands):
        if index and command.group != commands[index - 1].group:
            imgui.separator()
        steps = {
            "command-undo": shell.document.undo_label,
            "command-redo": shell.document.redo_label,
        }
        label = ": ".join(filter(None, (translate(command.message), steps.get(command.message))))
        shortcut = shortcut_text(command.shortcuts[0]) if command.shortcuts else ""
        if widgets.menu_item(
            command.message,
            label,
            command.icon,
            shortcut=shortcut,
            checked=command.checked(),
            enabled=command.enabled(),
        ):
            shell.later(command.action)
        if command.message == "command-open":
            _draw_recent(shell, shell.preferences.recent)
    if menu == "menu-view":
        if commands:
            imgui.separator()
        _draw_view(shell)


def _draw_recent(shell: "Shell[Any]", recent: Sequence[str]) -> None:
    if widgets.submenu(
        "menu-recent", translate("menu-recent"), "clock-rotate-left", enabled=bool(recent)
    ):
        for index, path in enumerate(map(Path, recent)):
            if widgets.menu_item(
                f"recent.{index}", readable(path.name), "file", shortcut=readable(path.parent)[-48:]
            ):
                shell.later(partial(shell.files.open, path))
        imgui.end_menu()


def _draw_view(shell: "Shell[Any]") -> None:
    docking = shell.docking
    for panel in docking.panels:
        if panel.place != "centre" and panel.when():
            is_shown, label = docking.is_shown(panel.message), translate(panel.message)
            if widgets.menu_item(f"show.{panel.message}", label, panel.icon, checked=is_shown):
                docking.show(panel.message, not is_shown)
    imgui.separator()
    if widgets.menu_item(
        "command-reset-layout", translate("command-reset-layout"), "table-columns"
    ):
        docking.reset()
    if widgets.submenu("menu-language", translate("menu-language"), "language"):
        for code, name in LANGUAGES.items():
            if widgets.menu_item(f"language.{code}", name, checked=code == language()):
                shell.speak(code)
        imgui.end_menu()


class _About(Dialog):
    icon = "keyboard"

    def __init__(self, shell: "Shell[Any]") -> None:
        super().__init__(translate(shell.editor.title))
        self._commands = [command for command in shell.commands if command.shortcuts]

    def draw(self) -> None:
        widgets.hint(f"railsim {version('railsim-editor-ui')}")
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 0)
        for command in self._commands:
            keys = ",  ".join(map(shortcut_text, command.shortcuts))
            fields.readout(f"keys.{command.message}", translate(command.message), keys)
        imgui.pop_style_var()
        if self.buttons("dialog-close"):
            self.close()
