"""A file as its author wrote it, for saving edits without touching the rest."""

import codecs
import os
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from railsim.content.diagnostics import Diagnostic
from railsim.content.files import decode_text, encoding_of, read_bytes
from railsim.content.ron import decoder, shapes
from railsim.content.ron.document import Document
from railsim.content.ron.outline import Outline
from railsim.content.ron.rewriting import Rewriter
from railsim.content.specs import loads
from railsim.schema import InputError, Spec

SpecType = TypeVar("SpecType", bound=Spec)

_RON_ESCAPES = "railsim-ron-escapes"


def _escaped(error: UnicodeError) -> tuple[str, int]:
    """What Windows-1252 lacks can only stand in a string that an edit has brought."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(f"\\u{{{ord(character):x}}}" for character in lacking), error.end


codecs.register_error(_RON_ESCAPES, _escaped)


class Source(Generic[SpecType]):
    """The bytes of a file and the `spec` that they hold. Raises `FileError` if they hold none."""

    def __init__(self, data: bytes, spec_type: type[SpecType], *, file: str = "<text>") -> None:
        self.data, self.file = data, file
        self.warnings: list[Diagnostic] = []
        self.spec = loads(decode_text(data, file), spec_type, file=file, warnings=self.warnings)

    @classmethod
    def read(cls, path: str | os.PathLike[str], spec_type: type[SpecType]) -> "Source[SpecType]":
        return cls(read_bytes(Path(path)), spec_type, file=str(path))

    def rewritten(self, spec: SpecType) -> bytes:
        """These bytes, with only the values changed in which `spec` differs.

        Comments, unknown keys, layout, encoding and line ends stay. Parts that `spec` shares with
        `self.spec` cost no time. A value that could not be read back raises `FileError`.
        """
        if spec is self.spec or spec == self.spec:
            return self.data
        rewriter = Rewriter(self._outline)
        text = rewriter.file(self.spec, spec)
        data = text.encode(self._encoding, _RON_ESCAPES)
        try:
            for shape, texts in rewriter.written.items():
                written = Document(f"[{','.join(texts)}]").value
                decoder.decode_shape(written, shapes.ListOf(shape), [])
        except InputError:
            # Reading all of it is slow, but says where the value stands.
            loads(decode_text(data), type(spec), file=self.file)
            raise
        return data

    @cached_property
    def _encoding(self) -> str:
        return encoding_of(self.data)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.data.decode(self._encoding))
