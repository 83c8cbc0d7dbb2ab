"""Choosing a file: with the system's dialog, or a built-in one where there is none."""

import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from imgui_bundle import imgui, portable_file_dialogs

from railsim.editor_ui import fields, theme, widgets
from railsim.editor_ui.dialogs import Dialog
from railsim.i18n import translate
from railsim.schema.file_names import on_disk, readable

_LINUX_HELPERS = ("zenity", "matedialog", "qarma", "kdialog")


@dataclass(frozen=True)
class FileRequest:
    """`start` is a folder, or for saving the file to suggest. The first suffix is the default."""

    title: str
    purpose: Literal["open", "save", "folder"]
    suffixes: tuple[str, ...]
    start: Path
    chosen: Callable[[Path], object]

    def completed(self, path: Path) -> Path:
        if self.purpose != "save" or not self.suffixes or path.suffix.lower() in self.suffixes:
            return path
        return path.with_name(path.name + self.suffixes[0])


def has_system_dialogs() -> bool:
    return sys.platform != "linux" or any(map(shutil.which, _LINUX_HELPERS))


class SystemFileDialog(Dialog):
    """Keeps the editor waiting, but drawing, while the system's dialog is up."""

    icon = "folder-open"

    def __init__(self, request: FileRequest, instead: Callable[[Dialog], None]) -> None:
        super().__init__(request.title)
        self._request, self._instead = request, instead
        patterns = " ".join(f"*{suffix}" for suffix in request.suffixes) or "*"
        start, filters = str(request.start), [patterns, patterns]
        self._dialog: Any
        if request.purpose == "save":
            self._dialog = portable_file_dialogs.save_file(request.title, start, filters)
        elif request.purpose == "folder":
            self._dialog = portable_file_dialogs.select_folder(request.title, start)
        else:
            self._dialog = portable_file_dialogs.open_file(request.title, f"{start}/", filters)

    def draw(self) -> None:
        widgets.text(translate("files-waiting"), theme.MUTED)
        if self.buttons("dialog-cancel") or not self._dialog.ready(0):
            return
        self.is_open, result = False, self._dialog.result()
        if name := result if isinstance(result, str) else next(iter(result), ""):
            path = self._request.completed(Path(name))
            if path != Path(name) and _is(path.exists):
                # The system has asked about replacing another name than the one to be written.
                self._instead(FileBrowser(self._request, path))
            else:
                self._request.chosen(path)

    def close(self) -> None:
        self._dialog.kill()
        super().close()


class FileBrowser(Dialog):
    """Its widgets are `files.name`, `files.up` and `files.entry.NAME`."""

    width = 680.0
    icon = "folder-open"

    def __init__(self, request: FileRequest, start: Path | None = None) -> None:
        super().__init__(request.title)
        self._request = request
        start = (start or request.start).absolute()
        self._name = "" if _is(start.is_dir) else start.name
        self._problem = ""
        self._to_replace: Path | None = None
        self._enter(next(path for path in (start, *start.parents) if _is(path.is_dir)))

    def draw(self) -> None:
        if widgets.icon_button("files.up", "arrow-up", translate("files-up")):
            self._enter(self._folder.parent)
        imgui.same_line(0, 0)
        if widgets.icon_button("files.home", "house", translate("files-home")):
            self._enter(Path.home())
        imgui.same_line()
        typed = fields.text_field("files.folder", readable(self._folder), live=False)
        is_elsewhere = typed != readable(self._folder)
        if is_elsewhere:
            self._enter(self._folder / _expanded(typed))
        is_chosen = self._list()
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        placeholder = "  ".join((translate("files-name"), *self._request.suffixes))
        self._name = fields.text_field("files.name", self._name, placeholder=placeholder)
        path = self._path_of(self._name.strip())
        is_replacing = bool(self._name) and self._to_replace == path
        if is_replacing or self._problem:
            name = self._request.completed(path).name if is_replacing else ""
            widgets.notice(self._problem or translate("files-exists", name=name))
        verb = "dialog-save" if self._request.purpose == "save" else "dialog-open"
        verb = "dialog-replace" if is_replacing else verb
        is_named = bool(self._name.strip()) or self._request.purpose == "folder"
        is_chosen |= self.buttons(verb, "dialog-cancel", enabled=is_named) == verb
        if is_chosen and not is_elsewhere:
            self._choose(path)

    def _path_of(self, name: str) -> Path:
        listed = (path for path, _ in self._entries if readable(path.name) == name)
        return next(listed, self._folder / _expanded(name))

    def _list(self) -> bool:
        is_chosen = False
        with widgets.coloured(child_bg=theme.FIELD):
            height = min(320, imgui.get_main_viewport().size.y - 280)
            imgui.begin_child("entries", (0, height), imgui.ChildFlags_.always_use_window_padding)
        for path, is_folder in self._entries:
            icon, ink = ("folder", theme.WARNING) if is_folder else ("file", theme.MUTED)
            name = readable(path.name)
            if widgets.item(f"files.entry.{name}", name, name == self._name, icon, ink=ink):
                if is_folder:
                    self._enter(path)
                else:
                    self._name = name
            is_double = imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0)
            is_chosen |= is_double and name == self._name
        if not self._entries:
            widgets.empty_state("folder-open", translate("editor-nothing"))
        imgui.end_child()
        return is_chosen

    def _enter(self, folder: Path) -> None:
        try:
            entries = [(path, _is(path.is_dir)) for path in folder.iterdir()]
        except OSError as error:
            self._problem = f"{readable(folder)}: {error.strerror}"
            if hasattr(self, "_folder"):
                return
            entries = []
        else:
            self._problem = ""
        suffixes, wants_files = self._request.suffixes, self._request.purpose != "folder"
        self._folder: Path = folder.resolve()
        self._entries = sorted(
            (
                (path, is_folder)
                for path, is_folder in entries
                if not path.name.startswith(".")
                and (
                    is_folder or (wants_files and (not suffixes or path.suffix.lower() in suffixes))
                )
            ),
            key=lambda entry: (not entry[1], entry[0].name.casefold()),
        )

    def _choose(self, typed: Path) -> None:
        request = self._request
        if _is(typed.is_dir) and request.purpose != "folder":
            self._name = ""
            self._enter(typed)
            return
        path = request.completed(typed)
        if request.purpose != "save" and not _is(path.exists):
            self._problem = translate("files-missing", name=readable(path))
        elif request.purpose == "save" and _is(path.exists) and self._to_replace != typed:
            self._to_replace, self._problem = typed, ""
        else:
            self.close()
            request.chosen(path)


def _is(question: Callable[[], bool]) -> bool:
    try:
        return question()
    except OSError:
        return False


def _expanded(typed: str) -> Path:
    typed = on_disk(typed)
    try:
        return Path(typed).expanduser()
    except RuntimeError:
        return Path(typed)
