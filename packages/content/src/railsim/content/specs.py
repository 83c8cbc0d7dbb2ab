"""Reading and writing any spec type."""

import os
from collections.abc import Iterable
from typing import Any, TypeVar, cast

from railsim.content.diagnostics import Diagnostic, FileError, Finding, PathError, spell_path
from railsim.content.files import read_text, write_text
from railsim.content.ron import decoder, shapes, writer
from railsim.content.ron.document import Document
from railsim.schema import Spec

SpecType = TypeVar("SpecType", bound=Spec)


def load_spec(
    path: str | os.PathLike[str],
    spec_type: type[SpecType],
    *,
    warnings: list[Diagnostic] | None = None,
) -> SpecType:
    """Read a file as a spec type, adding a note on each unknown key to `warnings`.

    Raises `FileError`, which names file, line, column and key.
    """
    return loads(read_text(path), spec_type, file=str(path), warnings=warnings)


def loads(
    text: str,
    spec_type: type[SpecType],
    *,
    file: str = "<text>",
    warnings: list[Diagnostic] | None = None,
) -> SpecType:
    """Like `load_spec`, for text. `file` is the name that messages give it."""
    document = Document(text, file)
    remarks: list[decoder.Remark] = []
    try:
        spec = decoder.decode(document.value, spec_type, remarks)
    except PathError as error:
        message = f"{spell_path(error.path)}: {error}" if error.path else str(error)
        raise FileError(file, message, *document.position(error.path)) from None
    if warnings is not None:
        warnings.extend(_condensed(remarks, document))
    return cast(SpecType, spec)


def parse_ron(text: str, *, file: str = "<text>") -> Any:
    """Any RON text as lists, tuples, dicts and scalars, in the form that pyron uses."""
    return Document(text, file).value


def dumps(spec: Spec, *, one_line: bool = False, complete: bool = False) -> str:
    """The RON text of a spec value. Keys with their default are left out, unless `complete`."""
    shape = shapes.shape_of(type(spec))
    return (
        writer.write_line(spec, shape) if one_line else writer.write(spec, shape, complete=complete)
    )


def save_spec(path: str | os.PathLike[str], spec: Spec) -> None:
    """Replace a file atomically. A value that could not be read back is refused."""
    text = dumps(spec)
    loads(text, type(spec), file=str(path))
    write_text(path, text)


def locate(path: str | os.PathLike[str], findings: Iterable[Finding]) -> list[Diagnostic]:
    """Findings on the spec that was read from a file, as warnings with line and column."""
    listed = list(findings)
    if not listed:
        return []
    try:
        document = Document(read_text(path), str(path))
    except FileError:
        # It has changed since, or was a pipe.
        return [Diagnostic(str(path), str(finding)) for finding in listed]
    return [document.diagnostic(finding.path, str(finding)) for finding in listed]


def refusal(path: str | os.PathLike[str], error: PathError) -> FileError:
    """An error in the spec that was read from a file, with line and column."""
    (place,) = locate(path, [Finding("", error.path, "")])
    return FileError(str(path), str(error), place.line, place.column)


def _condensed(remarks: list[decoder.Remark], document: Document) -> list[Diagnostic]:
    """One warning for a key, even where each of a thousand trees has it."""
    alike: dict[tuple[str, ...], list[decoder.Remark]] = {}
    for remark in remarks:
        alike.setdefault(tuple(k for k in remark.path if isinstance(k, str)), []).append(remark)
    return [
        Diagnostic(
            document.file,
            first.message + (f" ({len(others)} more like it)" if others else ""),
            *document.position(first.path, of_key=True),
        )
        for first, *others in alike.values()
    ]
