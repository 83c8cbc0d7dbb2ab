"""What a program tells the shell about itself."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Generic, Literal

from railsim.editor_ui.document import Document, SpecType
from railsim.mod_runtime.discovery import default_folders
from railsim.mod_runtime.library import Library, names_a_file
from railsim.mod_runtime.shelf import unknown_id
from railsim.schema import InputError
from railsim.schema.file_names import readable

if TYPE_CHECKING:
    from railsim.editor_ui.shell import Shell

Place = Literal["toolbox", "left", "left-lower", "centre", "bottom", "right", "right-lower"]


@dataclass(frozen=True)
class Panel:
    """`message` is the id of its title, and its name. Panels in one place are tabs.

    A `bare` panel has no padding and does not scroll. The centre and the toolbox have no tab.
    """

    message: str
    draw: Callable[[], None]
    place: Place = "right"
    _: KW_ONLY
    icon: str = ""
    bare: bool = False
    is_shown: bool = True
    when: Callable[[], bool] = lambda: True
    """For a panel that belongs to one mode of the editor."""


@dataclass(frozen=True)
class Command:
    """`message` is the id of its label, and its name; `menu` is the id of a menu's title.

    Shortcuts are such as `Ctrl+Shift+Z`, `F5`, `Delete`, `Space` or `W`, by the letter on the key.
    With no `menu` it has only its shortcuts. A new `group` gets a line above it.
    """

    message: str
    action: Callable[[], object]
    menu: str | None = None
    shortcuts: Sequence[str] = ()
    _: KW_ONLY
    icon: str = ""
    group: str = ""
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] = lambda: False


class Editor(Generic[SpecType]):
    """One of the programs. The shell makes it, then gives it a document, then draws frames."""

    program: ClassVar[str]
    title: ClassVar[str]
    """The id of its name."""
    new_label: ClassVar[str] = "command-new"
    """The id of the menu entry that calls `new`."""
    spec_type: type[SpecType]
    shelves: ClassVar[tuple[str, ...]] = ()
    """The mappings of `Mods` whose ids it opens. The first that has an id wins."""
    sizes: ClassVar[Mapping[Place, float]] = {}
    """Widths and heights of the places at the first start."""

    def __init__(self, shell: "Shell[SpecType]") -> None:
        self.shell = shell

    @property
    def document(self) -> Document[SpecType]:
        """Another one after New and Open: do not keep it."""
        return self.shell.document

    @classmethod
    def type_of(cls, file: Path) -> type[SpecType]:
        """For an editor of several kinds of file. It may raise `FileError`."""
        return cls.spec_type

    @classmethod
    def file_named(cls, source: Path, mod_folders: Sequence[Path] | None) -> Path:
        """The file of an id on the command line, or else that path. It may raise `InputError`."""
        key = readable(str(source))
        if not cls.shelves or ":" not in key or names_a_file(str(source)):
            return source
        library = Library(mod_folders or default_folders(), preload=())
        shelves = [getattr(library, name) for name in cls.shelves]
        files: Mapping[str, Path] = ChainMap(*(shelf.files for shelf in shelves))
        if key in files:
            return files[key]
        wanted = " or ".join(shelf.noun for shelf in shelves)
        if other := next((shelf for shelf in library.shelves if key in shelf.files), None):
            raise InputError(f"the {other.noun} `{key}` is no {wanted}, which this editor opens")
        raise InputError(unknown_id(wanted, key, files))

    def save_in_a_mod(self, then: Callable[[], object] | None) -> None:
        """Save a new document, or a copy of a file that came with railsim."""
        self.shell.files.save_as(then)

    def before_first_save(self, then: Callable[[], object]) -> None:
        """A new document is to be saved. It may ask first, in a dialog, and goes on with `then`."""
        then()

    def suggested_path(self) -> Path | None:
        """Where to offer to save a new document."""
        return None

    def blank(self) -> SpecType:
        """The value of a new document."""
        raise NotImplementedError

    def panels(self) -> Sequence[Panel]:
        """Asked once."""
        raise NotImplementedError

    def commands(self) -> Sequence[Command]:
        """Asked once. One with the message of a built-in command takes its place."""
        return ()

    def new(self) -> None:
        """File ▸ New, once unsaved work is dealt with. It may ask first, in a dialog."""
        self.shell.set_document(Document(self.blank()))

    def opened(self) -> None:
        """There is another document."""

    def finished(self, value: SpecType) -> SpecType:
        """What is written for an edited value."""
        return value

    def saved(self) -> None:
        """The document has been written, perhaps to another path."""

    def unsaved_beside(self) -> bytes:
        """Work that is saved with the document but into other files, for the recovery copy."""
        return b""

    def recover_beside(self, data: bytes) -> None:
        """The document has been recovered, and this was its `unsaved_beside`."""

    def dropped(self, path: Path) -> None:
        """A file was dropped on the window."""
        self.shell.files.open(path)

    def update(self, seconds: float) -> None:
        """Before each frame, while no widget is being drawn."""

    def status(self) -> None:
        """Draw the program's own part of the status bar, in one line."""

    def is_ready(self) -> bool:
        """Whether all has loaded that a screenshot should show."""
        return True

    def close(self) -> None:
        """The program ends."""
