"""The frame around an editor: it owns the document, and draws menus, panels and dialogs."""

import argparse
import os
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from imgui_bundle import imgui

from railsim.editor_ui import bars, theme
from railsim.editor_ui.dialogs import Answer, Dialog, Question, draw_dialog
from railsim.editor_ui.docking import Docking
from railsim.editor_ui.document import Document, SpecType
from railsim.editor_ui.editor import Editor
from railsim.editor_ui.file_dialogs import has_system_dialogs
from railsim.editor_ui.files import Files
from railsim.editor_ui.gui import Gui
from railsim.editor_ui.jobs import Jobs
from railsim.editor_ui.preferences import Preferences, preferences_file, set_aside
from railsim.editor_ui.window import CloseEvent, EditorEvent, EditorWindow
from railsim.i18n import LANGUAGES, set_language, translate
from railsim.schema import InputError
from railsim.world_render import Display, Quality
from railsim.world_render.window.events import DropEvent, KeyEvent

_NOTICE_SECONDS, _WARNING_SECONDS = 5.0, 12.0
# While a field has the caret, these are its own.
_TEXT_SHORTCUTS = {f"Ctrl+{key}" for key in (*"ACVXYZ", "Shift+Z", "Delete", "Backspace", "Space")}


@dataclass
class Notice:
    text: str
    is_warning: bool
    seconds_left: float


class Shell(Generic[SpecType]):
    """Unless it `remembers`, it neither reads nor writes preferences, and offers no recovery."""

    def __init__(
        self,
        editor_type: type[Editor[SpecType]],
        display: Display,
        arguments: argparse.Namespace,
        *,
        remembers: bool = True,
    ) -> None:
        self.display, self.arguments = display, arguments
        self.quality = Quality.lowest() if display.is_software else Quality()
        self._preferences_file = preferences_file(editor_type.program) if remembers else None
        self._dialogs: list[Dialog] = []
        self.preferences = self._read_preferences()
        if self.preferences.language in LANGUAGES:
            set_language(self.preferences.language)
        self.is_interactive = isinstance(display, EditorWindow)
        self.refusal: InputError | None = None
        """Why the file on the command line was not opened. Without a window it is raised."""
        opened = self._open_first(editor_type, getattr(arguments, "file", None))
        self.gui = Gui(display)
        self.jobs = Jobs()
        self.files = Files(self, editor_type.program)
        self.uses_system_dialogs = self.is_interactive and has_system_dialogs()
        self.notice: Notice | None = None
        self.is_painting = True
        """False in a frame that nobody will see, as in most frames of a test."""
        self.has_ended = False
        self.time = 0.0
        self._pending: deque[Callable[[], object]] = deque()
        self._after_typing: list[Callable[[], object]] = []
        self._active_item = 0
        self.editor = editor_type(self)
        self.document: Document[SpecType] = opened or Document(self.editor.blank())
        commands = (*bars.built_in_commands(self), *self.editor.commands())
        self.commands = list({command.message: command for command in commands}.values())
        remembered = self.preferences.shown_panels, self.preferences.layout
        self.docking = Docking(self.editor.panels(), editor_type.sizes, *remembered)
        self.set_document(self.document)
        if remembers:
            self.files.offer_recovery()
        if self.refusal:
            self.fail(str(self.refusal))

    def _read_preferences(self) -> Preferences:
        if (file := self._preferences_file) is None:
            return Preferences()
        try:
            return Preferences.read(file)
        except InputError as error:
            try:
                text = translate("preferences-kept", cause=str(error), name=set_aside(file).name)
            except OSError:
                self._preferences_file = None
                text = translate("preferences-left", cause=str(error))
        self.ask(translate("preferences-faulty"), text, Answer("dialog-close"))
        return Preferences()

    def _open_first(
        self, editor_type: type[Editor[SpecType]], path: Path | None
    ) -> Document[SpecType] | None:
        if path is None:
            return None
        try:
            path = editor_type.file_named(path, getattr(self.arguments, "mods", None))
            return Document.open(path, editor_type.type_of(path))
        except InputError as error:
            if not self.is_interactive:
                raise
            # Whoever opened it by a double click has no terminal.
            self.refusal = error
            return None

    @property
    def dialog(self) -> Dialog | None:
        """The one in front."""
        return next((dialog for dialog in reversed(self._dialogs) if dialog.is_open), None)

    @property
    def _has_only_a_message(self) -> bool:
        return isinstance(self.dialog, Question) and not self.document.is_modified

    @property
    def window_title(self) -> str:
        mark = "• " * self.document.is_modified
        return f"{mark}{self.files.name} – {translate(self.editor.title)}"

    def set_document(self, document: Document[SpecType]) -> None:
        """Without asking about the one before: see `files.guard`."""
        self.jobs.stop(lasting=False)
        self.document = document
        self.editor.opened()
        if document.path:
            self.preferences.note_recent(document.path)
        if warnings := document.warnings:
            text = translate("files-unknown-keys", count=len(warnings), first=warnings[0].message)
            self.notify(text, is_warning=True)

    def notify(self, text: str, *, is_warning: bool = False) -> None:
        """Show a line in the status bar for some seconds."""
        self.notice = Notice(text, is_warning, _WARNING_SECONDS if is_warning else _NOTICE_SECONDS)

    def open_dialog(self, dialog: Dialog) -> None:
        self._dialogs.append(dialog)

    def ask(self, title: str, text: str, *answers: Answer) -> None:
        """The first answer is the default."""
        self.open_dialog(Question(title, text, answers, "circle-question", theme.WARNING))

    def fail(self, text: str) -> None:
        """Say in a dialog why something was not done."""
        if getattr(self.dialog, "text", None) != text:
            title, answers = translate("editor-failed"), [Answer("dialog-close")]
            self.open_dialog(Question(title, text, answers, "circle-exclamation", theme.ERROR))

    def later(self, action: Callable[[], object]) -> None:
        """Do it before the next frame, as a step of undo of its own. Safe from any thread."""
        self._pending.append(action)

    def speak(self, code: str) -> None:
        # A choice made here is newer than the one that the program was started with.
        os.environ.pop("TRAINSIM_LANG", None)
        self.preferences.language = code
        set_language(code)
        self.later(self.remember)

    def quit(self) -> None:
        self.files.guard(lambda: setattr(self, "has_ended", True))

    def handle(self, event: EditorEvent) -> None:
        self.gui.activate()
        self.gui.feed(event)
        match event:
            case CloseEvent() if not self.dialog or self._has_only_a_message:
                self.later(self.quit)
            case DropEvent(path) if not self.dialog:
                self.later(lambda: self.editor.dropped(path))
            case KeyEvent(key, True, False) if not self.dialog:
                self._try_shortcut(key)

    def frame(self, seconds: float, *, paint: bool = True) -> None:
        self.time, self.is_painting = self.time + seconds, paint
        self.gui.activate()
        while self._pending:
            self.document.end_gesture()
            self._attempt(self._pending.popleft())
        self._attempt(self.jobs.deliver)
        self.files.advance(seconds)
        self._attempt(lambda: self.editor.update(seconds))
        self.gui.begin(seconds)
        if any(imgui.is_mouse_clicked(button) for button in range(3)):
            self.document.end_gesture()
        self.document.begin_gesture()
        bars.draw_menu_bar(self)
        bars.draw_status_bar(self)
        self.docking.draw(self.guarded)
        self._dialogs = [dialog for dialog in self._dialogs if dialog.is_open]
        if self.dialog:
            draw_dialog(self.dialog, self.guarded)
        self._end_frame(seconds)
        self.gui.end(paint=paint)

    def guarded(self, draw: Callable[[], None]) -> None:
        """Draw something. An `InputError` in it becomes a message, and the frame goes on."""
        state = imgui.internal.ErrorRecoveryState()
        imgui.internal.error_recovery_store_state(state)
        if not self._attempt(draw):
            self.gui.activate()
            io = imgui.get_io()
            io.config_error_recovery_enable_assert = io.config_error_recovery_enable_tooltip = False
            imgui.internal.error_recovery_try_to_recover_state(state)
            io.config_error_recovery_enable_assert = True

    def remember(self) -> None:
        if self._preferences_file:
            self.preferences.layout = imgui.save_ini_settings_to_memory()
            self.preferences.save(self._preferences_file)

    def close(self, *, has_crashed: bool = False) -> bool:
        """After a crash, unsaved work is left for the next start to offer. Gives whether it was."""
        is_kept, is_copied = has_crashed and self.document.is_modified, False
        if is_kept:
            with suppress(InputError):
                self.files.autosave.write_now(self.document)
                is_copied = True
        self.files.autosave.close(keep=is_kept)
        self.jobs.stop()
        self.gui.activate()
        if not has_crashed:
            self.remember()
        self.editor.close()
        self.gui.close()
        return is_copied

    def _attempt(self, action: Callable[[], object]) -> bool:
        try:
            action()
        except InputError as error:
            self.fail(str(error))
            return False
        return True

    def _end_frame(self, seconds: float) -> None:
        active = imgui.internal.get_active_id()
        is_idle = not active and not imgui.is_any_mouse_down()
        if is_idle or self._active_item not in (0, active):
            self.document.end_gesture()
        self._active_item = active
        self._pending += self._after_typing
        self._after_typing.clear()
        if self.notice:
            self.notice.seconds_left -= seconds
            self.notice = self.notice if self.notice.seconds_left > 0 else None
        while self.gui.complaints:
            self.notify(self.gui.complaints.pop(), is_warning=True)

    def _try_shortcut(self, key: str) -> None:
        held = [name for name in ("Control", "Alt", "Shift") if self.gui.is_held(name)]
        pressed = "+".join((*held, self.display.character(key) or key)).replace("Control", "Ctrl")
        is_typing = imgui.get_io().want_text_input
        is_free = held == ["Control"] or held == ["Control", "Shift"] or key[1:].isdigit()
        if imgui.is_any_mouse_down() or (is_typing and (not is_free or pressed in _TEXT_SHORTCUTS)):
            return
        for command in self.commands:
            if pressed in command.shortcuts and command.enabled():
                if is_typing:
                    # A field that commits on leaving gets one more frame to do so.
                    imgui.internal.clear_active_id()
                    self._after_typing.append(command.action)
                else:
                    self.later(command.action)
                return
