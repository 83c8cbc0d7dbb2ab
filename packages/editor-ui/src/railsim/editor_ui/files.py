"""The File menu: nothing here loses work without asking."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from railsim.content import FileError
from railsim.editor_ui.dialogs import Answer
from railsim.editor_ui.document import ChangedOnDiskError, Document
from railsim.editor_ui.file_dialogs import FileBrowser, FileRequest, SystemFileDialog
from railsim.editor_ui.recovery import Autosave, Rescue, recovery_folder
from railsim.i18n import translate
from railsim.mod_runtime.discovery import is_part_of_railsim
from railsim.schema.file_names import readable

if TYPE_CHECKING:
    from railsim.editor_ui.shell import Shell

Then = Callable[[], object] | None
_DISK_CHECK_INTERVAL = 1.0


class Files:
    def __init__(self, shell: "Shell[Any]", program: str) -> None:
        self._shell = shell
        self.autosave = Autosave(recovery_folder(program), lambda: shell.editor.unsaved_beside())
        self._until_disk_check = _DISK_CHECK_INTERVAL
        self._has_asked_about_disk = False

    @property
    def name(self) -> str:
        path = self._shell.document.path
        return readable(path.name) if path else translate("files-untitled")

    def choose(
        self,
        title: str,
        chosen: Callable[[Path], object],
        suffixes: tuple[str, ...] = (),
        *,
        purpose: Literal["open", "save", "folder"] = "open",
        start: Path | None = None,
    ) -> None:
        """Ask for a file or folder. `chosen` is called later, unless the user cancels."""
        shell = self._shell
        request = FileRequest(title, purpose, suffixes, start or self._folder(), chosen)
        if shell.uses_system_dialogs:
            shell.open_dialog(SystemFileDialog(request, shell.open_dialog))
        else:
            shell.open_dialog(FileBrowser(request))

    def guard(self, then: Callable[[], object]) -> None:
        """Do something that drops the document, once its changes are saved or given up."""
        if not self._shell.document.is_modified:
            then()
            return
        self._shell.ask(
            translate("files-unsaved"),
            translate("files-unsaved-text", name=self.name),
            Answer("dialog-save", lambda: self.save(then)),
            Answer("dialog-discard", then),
            Answer("dialog-cancel"),
        )

    def open(self, path: Path | None = None) -> None:
        if path is None:
            self.guard(lambda: self.choose(translate("files-open"), self.load, (".ron",)))
        else:
            self.guard(lambda: self.load(path))

    def load(self, path: Path) -> None:
        """Without asking. If the file is refused, the document stays."""
        shell = self._shell
        shell.set_document(Document.open(path, shell.editor.type_of(path)))
        shell.remember()

    def save(self, then: Then = None) -> None:
        path, editor = self._shell.document.path, self._shell.editor
        if path is None:
            editor.save_in_a_mod(then)
        elif is_part_of_railsim(path):
            self._shell.ask(
                translate("files-shipped"),
                translate("files-shipped-text", name=self.name),
                Answer("dialog-save-copy", lambda: editor.save_in_a_mod(then)),
                Answer("dialog-replace", lambda: self._write(path, then, overwrite=False)),
                Answer("dialog-cancel"),
            )
        else:
            self._write(path, then, overwrite=False)

    def save_to(self, path: Path, then: Then = None) -> None:
        """Without asking whether a file there may be replaced."""
        self._write(path, then, overwrite=True)

    def save_as(self, then: Then = None) -> None:
        path = self._shell.document.path
        own = None if path and is_part_of_railsim(path) else path

        def choose() -> None:
            self.choose(
                translate("files-save"),
                lambda path: self._write(path, then, overwrite=True),
                (".ron",),
                purpose="save",
                start=own or self._shell.editor.suggested_path(),
            )

        if own:
            choose()
        else:
            self._shell.editor.before_first_save(choose)

    def offer_recovery(self) -> None:
        for rescue in self.autosave.rescues()[:1]:
            name = str(rescue.path) if rescue.path else translate("files-untitled")
            self._shell.ask(
                translate("files-recover"),
                translate("files-recover-text", name=name, time=f"{rescue.written:%Y-%m-%d %H:%M}"),
                Answer("dialog-recover", partial(self._recover, rescue)),
                Answer("dialog-discard", rescue.discard),
                Answer("dialog-later"),
            )

    def advance(self, seconds: float) -> None:
        shell = self._shell
        try:
            self.autosave.advance(shell.document, seconds)
        except FileError as error:
            shell.notify(translate("files-autosave-failed", cause=str(error)), is_warning=True)
        self._until_disk_check -= seconds
        if self._until_disk_check > 0 or shell.dialog:
            return
        self._until_disk_check = _DISK_CHECK_INTERVAL
        has_changed = shell.document.has_changed_on_disk()
        if has_changed and not self._has_asked_about_disk:
            shell.ask(
                translate("files-changed"),
                translate("files-changed-text", name=self.name),
                Answer("dialog-reload", self._reload),
                Answer("dialog-keep"),
            )
        self._has_asked_about_disk = has_changed

    def _reload(self) -> None:
        self._has_asked_about_disk = False
        self._shell.document.reload(translate("dialog-reload"))

    def _recover(self, rescue: Rescue) -> None:
        shell = self._shell
        shell.set_document(rescue.document(shell.editor.type_of(rescue.copy)))
        if beside := rescue.beside():
            shell.editor.recover_beside(beside)
        self.autosave.write_now(shell.document)
        rescue.discard()

    def _write(self, path: Path, then: Then, *, overwrite: bool) -> None:
        shell = self._shell
        try:
            shell.document.save(path, overwrite=overwrite, finish=shell.editor.finished)
        except ChangedOnDiskError:
            self._has_asked_about_disk = True
            shell.ask(
                translate("files-changed"),
                translate("files-conflict-text", name=self.name),
                Answer("dialog-save-as", lambda: self.save_as(then)),
                Answer("dialog-replace", lambda: self._write(path, then, overwrite=True)),
                Answer("dialog-cancel"),
            )
        except FileError as error:
            shell.ask(
                translate("files-not-saved"),
                translate("files-not-saved-text", cause=str(error)),
                Answer("dialog-save-as", lambda: self.save_as(then)),
                Answer("dialog-cancel"),
            )
        else:
            shell.preferences.note_recent(path.absolute())
            shell.remember()
            shell.editor.saved()
            shell.notify(translate("files-saved", name=self.name))
            if then:
                then()

    def _folder(self) -> Path:
        path, recent = self._shell.document.path, self._shell.preferences.recent
        return path.parent if path else Path(recent[0]).parent if recent else Path.cwd()
