"""The bytes behind a model: the GLB container, buffers, side files and accessors."""

import base64
import binascii
import codecs
import struct
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar
from urllib.parse import unquote

import msgspec
import numpy as np
from numpy.typing import NDArray

from railsim.content.gltf import document

MAX_BYTES = 512 * 2**20
"""The most that a model may hold, on disk with its side files, and again once unpacked."""

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_T = TypeVar("_T")


class ModelError(Exception):
    """What is wrong with a model; `load_model` adds the file's name."""


def pick(entries: Sequence[_T], index: int, what: str) -> _T:
    if index >= len(entries):
        raise ModelError(f"it refers to {what} {index}, but has only {len(entries)}")
    return entries[index]


class Storage:
    def __init__(self, path: Path, root: Path) -> None:
        self._folder = path.parent
        self._root = root.resolve()
        self._bytes_read = 0
        self._bytes_unpacked = 0
        text, self._binary_chunk = _split_container(self._read_file(path, "it"))
        self.document = _decode(text)
        self.misspelt: dict[str, str] = {}
        self._buffers: dict[int, bytes] = {}

    def fetch(self, uri: str) -> bytes:
        """The content of a `data:` URI or of a file near the model."""
        if uri.startswith("data:"):
            try:
                return base64.b64decode(uri.partition(",")[2], validate=True)
            except (binascii.Error, ValueError) as error:
                raise ModelError(f"embedded data is not base64 ({error})") from None
        name = unquote(uri).replace("\\", "/")
        if ":" in name or "\0" in name:
            raise ModelError(f"{uri!r} is not a file beside the model; give a relative path")
        found = _ignoring_case(self._folder, name)
        exact = found.relative_to(self._folder).as_posix()
        if exact != PurePosixPath(unquote(uri)).as_posix():
            self.misspelt[uri] = exact
        path = found.resolve()
        if not path.is_relative_to(self._root):
            raise ModelError(f"{uri!r} lies outside {self._root}")
        return self._read_file(path, f"its file {name!r}")

    def view(self, index: int) -> memoryview:
        view = pick(self.document.buffer_views, index, "buffer view")
        data = self._buffer(view.buffer)
        if view.byte_offset + view.byte_length > len(data):
            raise ModelError(f"buffer view {index} reaches past the end of its buffer")
        return memoryview(data)[view.byte_offset : view.byte_offset + view.byte_length]

    def floats(self, index: int, *widths: int) -> NDArray[np.float32]:
        accessor, values = self._accessor(index, widths)
        result = values.astype(np.float32)
        if accessor.normalized and values.dtype.kind != "f":
            result = np.maximum(result / np.float32(np.iinfo(values.dtype).max), np.float32(-1))
        if not np.isfinite(result).all():
            raise ModelError(f"accessor {index} holds a value that is not a finite number")
        return result

    def integers(self, index: int, width: int) -> NDArray[np.uint32]:
        _, values = self._accessor(index, (width,))
        if values.dtype.kind != "u":
            raise ModelError(f"accessor {index} must hold unsigned integers")
        return values.astype(np.uint32)

    def reserve(self, size: int) -> None:
        """Count memory about to be filled: a tiny file can describe a huge array."""
        self._bytes_unpacked += size
        if self._bytes_unpacked > MAX_BYTES:
            raise ModelError(f"it unpacks to more than {MAX_BYTES >> 20} MB")

    def _accessor(
        self, index: int, widths: tuple[int, ...]
    ) -> tuple[document.Accessor, NDArray[Any]]:
        accessor = pick(self.document.accessors, index, "accessor")
        width = _WIDTHS[accessor.type]
        if width not in widths:
            raise ModelError(f"accessor {index} is a {accessor.type}, which does not fit its use")
        self.reserve(accessor.count * width * 4)
        shape, component = (accessor.count, width), accessor.component_type
        if accessor.buffer_view is None:
            values = np.zeros(shape, _COMPONENTS[component])
        else:
            values = self._array(accessor.buffer_view, accessor.byte_offset, shape, component)
        if sparse := accessor.sparse:
            where, what = sparse.indices, sparse.values
            rows = self._array(
                where.buffer_view, where.byte_offset, (sparse.count, 1), where.component_type
            )
            if rows.size and rows.max() >= accessor.count:
                raise ModelError(f"accessor {index} replaces an element that it does not have")
            values = values.copy()
            values[rows[:, 0]] = self._array(
                what.buffer_view, what.byte_offset, (sparse.count, width), component
            )
        return accessor, values

    def _array(
        self, view: int, offset: int, shape: tuple[int, int], component: int
    ) -> NDArray[Any]:
        data, dtype = self.view(view), np.dtype(_COMPONENTS[component])
        row = shape[1] * dtype.itemsize
        stride = self.document.buffer_views[view].byte_stride or row
        if shape[0] == 0:
            return np.zeros(shape, dtype)
        if offset + stride * (shape[0] - 1) + row > len(data):
            raise ModelError(f"an accessor reaches past the end of buffer view {view}")
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))

    def _buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            buffer = pick(self.document.buffers, index, "buffer")
            data = self._binary_chunk if buffer.uri is None else self.fetch(buffer.uri)
            if len(data) < buffer.byte_length:
                raise ModelError(
                    f"buffer {index} is cut short: {len(data)} of {buffer.byte_length} bytes"
                )
            self._buffers[index] = data
        return self._buffers[index]

    def _read_file(self, path: Path, subject: str) -> bytes:
        try:
            self._bytes_read += path.stat().st_size
            if self._bytes_read > MAX_BYTES:
                raise ModelError(f"it is larger than {MAX_BYTES >> 20} MB")
            data = path.read_bytes()
        except OSError as error:
            raise ModelError(f"{subject} cannot be read: {error.strerror}") from None
        if data.startswith(b"version https://git-lfs"):
            raise ModelError(f"{subject} is a Git LFS pointer; fetch it with `git lfs pull`")
        return data


def _ignoring_case(folder: Path, name: str) -> Path:
    """Models made on Windows often spell their side files in another case."""
    for part in name.split("/"):
        spellings = sorted(entry.name for entry in folder.iterdir()) if folder.is_dir() else []
        if part not in spellings:
            part = next((other for other in spellings if other.lower() == part.lower()), part)
        folder /= part
    return folder


def _split_container(data: bytes) -> tuple[bytes, bytes]:
    """The JSON and the binary chunk of a GLB; any other file is JSON alone."""
    if not data.startswith(b"glTF"):
        return data, b""
    if len(data) < 20 or struct.unpack_from("<I", data, 8)[0] > len(data):
        raise ModelError("it is cut short")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise ModelError(f"it is GLB version {version}; export it as glTF 2.0")
    chunks: dict[bytes, bytes] = {}
    offset = 12
    while offset + 8 <= length and b"BIN\0" not in chunks:
        size, kind = struct.unpack_from("<I4s", data, offset)
        chunks.setdefault(kind, data[offset + 8 : offset + 8 + size])
        offset += 8 + size
    return chunks.get(b"JSON", b""), chunks.get(b"BIN\0", b"")


def _decode(data: bytes) -> document.Document:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    try:
        return msgspec.json.decode(text.rstrip("\0"), type=document.Document)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ModelError(f"it is not a glTF 2.0 model: {error}") from None
