"""The file being edited: its value, the steps that led there, and saving."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from railsim.content import Diagnostic, FileError, Source, atomic_writer, dumps
from railsim.content.files import read_bytes
from railsim.editor_ui.values import ValuePath, replaced
from railsim.schema import Spec

SpecType = TypeVar("SpecType", bound=Spec)
Stamp = tuple[int, int, int]


class ChangedOnDiskError(FileError):
    """Saving would overwrite what another program has written since."""


class _Step(NamedTuple):
    label: str
    value: Any


class Document(Generic[SpecType]):
    """An edit replaces `value`, and undo puts the very same object back.

    So `part is part_before` tells cheaply what an edit, an undo or a redo has left alone.
    """

    def __init__(self, value: SpecType) -> None:
        self.value = value
        self.path: Path | None = None
        self.revision = 0
        """Counts every change of `value`."""
        self._source: Source[SpecType] | None = None
        self._saved: SpecType | None = value
        self._on_disk: bytes | None = None
        self.stamp: Stamp | None = None
        """Of the file as it was last read or saved."""
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._is_in_gesture = self._may_merge = False

    @classmethod
    def open(cls, path: str | os.PathLike[str], spec_type: type[SpecType]) -> "Document[SpecType]":
        """Raises `FileError`."""
        stamp, source = _stamp_of(Path(path)), Source.read(path, spec_type)
        document = cls(source.spec)
        document.path, document._source = Path(path).absolute(), source
        document._on_disk, document.stamp = source.data, stamp
        return document

    @classmethod
    def restore(
        cls, source: Source[SpecType], path: Path | None, stamp: Stamp | None = None
    ) -> "Document[SpecType]":
        """Unsaved work from another place than the file that it belongs in."""
        document = cls(source.spec)
        document.path, document._source, document._saved = path, source, None
        document.stamp = stamp
        return document

    @property
    def warnings(self) -> list[Diagnostic]:
        """About the keys of the file that railsim does not know."""
        return self._source.warnings if self._source else []

    @property
    def is_modified(self) -> bool:
        return self.value is not self._saved

    @property
    def is_as_opened(self) -> bool:
        return self._source is not None and self.value == self._source.spec

    def edit(self, label: str, value: SpecType, *, even_if_equal: bool = False) -> None:
        """One step of undo. Within a gesture, edits with the same label are one step together.

        An equal copy, `even_if_equal`, stands for a change of what is saved beside the file.
        """
        if value is self.value or (value == self.value and not even_if_equal):
            return
        if not (self._may_merge and self._done[-1].label == label):
            self._done.append(_Step(label, self.value))
        self._may_merge = self._is_in_gesture
        self._undone.clear()
        if value == self._done[-1].value and not even_if_equal:
            value, self._may_merge = self._done.pop().value, False
        self._become(value)

    def set(self, label: str, path: ValuePath, part: Any) -> None:
        """As `edit`, for one part of the value."""
        self.edit(label, replaced(self.value, path, part))

    def begin_gesture(self) -> None:
        """The shell does this: a gesture lasts while a button is held or a field is typed in."""
        self._is_in_gesture = True

    def end_gesture(self) -> None:
        self._is_in_gesture = self._may_merge = False

    @contextmanager
    def gesture(self) -> Iterator[None]:
        self.begin_gesture()
        try:
            yield
        finally:
            self.end_gesture()

    def cancel_gesture(self) -> None:
        """Take back the step that is being dragged, leaving nothing to redo."""
        if self._may_merge:
            self._may_merge = False
            self._become(self._done.pop().value)

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def undo(self) -> None:
        self._travel(self._done, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._done)

    def to_bytes(self, value: SpecType | None = None) -> bytes:
        """What saving would write. Safe to call from another thread."""
        value = self.value if value is None else value
        # Always from the text as it was opened, so that undo brings back comments after a save too.
        source = self._source
        return source.rewritten(value) if source else self._first_source(value).data

    def save(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        overwrite: bool = False,
        finish: Callable[[SpecType], SpecType] | None = None,
    ) -> None:
        """Write to the document's file, or to another that becomes it. Raises `FileError`.

        `finish` derives what the file stores besides what is edited, and runs only after an edit.
        """
        target = Path(path).absolute() if path else self.path
        if target is None:
            raise ValueError("a new document needs a path to be saved to")
        if target == self.path and not overwrite and self.has_changed_on_disk():
            raise ChangedOnDiskError(str(target), "another program has changed the file")
        value = finish(self.value) if finish and not self.is_as_opened else self.value
        source = self._source or self._first_source(value, str(target))
        source.file = str(target)
        data = source.rewritten(value) if self._source else source.data
        if target.exists() and not os.access(target, os.W_OK):
            raise FileError(str(target), "cannot write the file: it is read-only")
        with atomic_writer(target) as stream:
            stream.write(data)
        self.path, self._source, self._saved = target, source, self.value
        self._on_disk, self.stamp = data, _stamp_of(target)
        self._may_merge = False

    def has_changed_on_disk(self) -> bool:
        """Whether the file holds other bytes than were last read or saved. Cheap to ask often."""
        stamp = _stamp_of(self.path) if self.path else None
        if self.path is None or stamp is None or stamp == self.stamp:
            return False
        with suppress(FileError):
            if read_bytes(self.path) == self._on_disk:
                self.stamp = stamp
                return False
        return True

    def reload(self, label: str) -> None:
        """Take over what the file holds now, as a step that can be undone."""
        if self.path:
            other = Document.open(self.path, type(self.value))
            self._done.append(_Step(label, self.value))
            self._undone.clear()
            self._source, self._on_disk, self.stamp = other._source, other._on_disk, other.stamp
            self._saved, self._may_merge = other.value, False
            self._become(other.value)

    @staticmethod
    def _first_source(value: SpecType, file: str = "<text>") -> Source[SpecType]:
        return Source(dumps(value).encode(), type(value), file=file)

    def _travel(self, origin: list[_Step], destination: list[_Step]) -> None:
        self._may_merge = False
        if origin:
            label, value = origin.pop()
            destination.append(_Step(label, self.value))
            self._become(value)

    def _become(self, value: SpecType) -> None:
        self.value = value
        self.revision += 1


def _stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
