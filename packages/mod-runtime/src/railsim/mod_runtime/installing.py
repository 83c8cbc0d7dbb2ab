"""Switching mods on and off, packing them, and installing an archive whole or not at all."""

import lzma
import os
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Final

from railsim.content import BUILTIN_FOLDER, FileError, Manifest, load_spec, loads
from railsim.content.files import MEGABYTE, atomic_writer, decode_text
from railsim.content.ron.editing import with_flag
from railsim.mod_runtime.discovery import MANIFEST, Mod, discover, user_folder
from railsim.schema.file_names import on_disk, spelt

ARCHIVE_SUFFIX: Final = ".crails"
UNPACKED_LIMIT: Final = 4096 * MEGABYTE
FILE_LIMIT: Final = 200_000

_LITTER: Final = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_NOT_IN_NAMES: Final = {*'<>:"|?*/\\', *map(chr, range(32))}
_DEVICES: Final = {"con", "prn", "aux", "nul"} | {
    f"{port}{number}" for port in ("com", "lpt") for number in range(1, 10)
}
_DAMAGE: Final = (
    zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError,
)  # fmt: skip

FilePath = str | os.PathLike[str]


class AlreadyInstalledError(FileError):
    """The only thing against installing a mod is that it would replace itself."""


def set_enabled(mod: Mod, enabled: bool) -> None:
    """Rewrite `enabled` in its `mod.ron`, and no other byte. It counts from the next `load_mods`.

    Raises `InputError`, such as for a read-only file.
    """
    file = mod.folder / MANIFEST
    if mod.folder.resolve() == BUILTIN_FOLDER.resolve():
        raise FileError(str(file), "the built-in content is always enabled")
    try:
        data = file.read_bytes()
    except OSError as error:
        raise FileError(str(file), f"cannot read the file: {error.strerror}") from None
    loads(decode_text(data, str(file)), Manifest, file=str(file))
    if not file.stat().st_mode & stat.S_IWUSR:
        raise FileError(str(file), "cannot write the file: it is read-only")
    with atomic_writer(file) as stream:
        stream.write(with_flag(data, "enabled", enabled))


def is_portable_name(name: str) -> bool:
    """Whether a file can have this name on Windows, macOS and Linux alike."""
    is_device = name.partition(".")[0].lower() in _DEVICES
    return name[-1:] not in ("", ".", " ") and not is_device and _NOT_IN_NAMES.isdisjoint(name)


def files_of(folder: Path) -> Iterator[Path]:
    """A mod's files and links by name, without hidden ones, archives and the system's litter."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise FileError(str(folder), f"cannot read the folder: {error.strerror}") from None
    for entry in entries:
        if _is_litter(entry.name) or entry.suffix == ARCHIVE_SUFFIX:
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from files_of(entry)
        else:
            yield entry


@contextmanager
def staging_folder(home: Path) -> Iterator[Path]:
    """Inside a folder of mods, so that a rename finishes a job; hidden, so that none loads it."""
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".railsim-", dir=home) as scratch:
        yield Path(scratch)


def pack_mod(folder: FilePath, archive: FilePath | None = None) -> Path:
    """Write a mod as a zip, by default `ID-VERSION.crails`. Equal files give equal bytes.

    The only file that it replaces is an archive of a mod. Raises `InputError`.
    """
    source = Path(folder)
    manifest = load_spec(source / MANIFEST, Manifest)
    stem = "-".join(filter(None, (manifest.id, manifest.version)))
    default = "".join("_" if letter in _NOT_IN_NAMES else letter for letter in stem)
    target = Path(archive or on_disk(default) + ARCHIVE_SUFFIX)
    if os.path.isfile(target) and not _is_a_packed_mod(target):  # noqa: PTH113 (never raises)
        raise FileError(str(target), "it exists and is no zip archive of a mod; name another file")
    # Asset paths begin with the name of the mod's folder, so the archive keeps it.
    top = PurePosixPath(source.resolve().name)
    files = [file for file in files_of(source) if file.resolve() != target.resolve()]
    members = [_member_for(file, top / file.relative_to(source).as_posix()) for file in files]
    _checked_paths(members, str(source))
    with atomic_writer(target) as stream, zipfile.ZipFile(stream, "w") as packed:
        for file, member in zip(files, members, strict=True):
            with file.open("rb") as data, packed.open(member, "w") as into:
                shutil.copyfileobj(data, into)
    return target


def install_mod(archive: FilePath, folder: FilePath | None = None, *, replace: bool = False) -> Mod:
    """Unpack a mod's zip into a folder of mods, by default the user's.

    `replace` allows it to take the place of the mod of the same id there. Raises `InputError`,
    and then has changed no mod.
    """
    name, home = os.fspath(archive), Path(folder or user_folder())
    if os.path.isdir(name):  # noqa: PTH112 (never raises)
        message = f"this is a folder, not a zip archive; pack it first, or copy it into {home}"
        raise FileError(name, message)
    try:
        with zipfile.ZipFile(name) as packed:
            return _install(packed, name, home, replace)
    except FileError:
        raise
    except _DAMAGE as error:
        raise FileError(name, f"this is not a zip archive, or a damaged one ({error})") from None
    except OSError as error:
        raise FileError(name, f"cannot install it in {home}: {error.strerror or error}") from None


def _install(packed: zipfile.ZipFile, name: str, home: Path, replace: bool) -> Mod:
    files = _checked_paths(packed.infolist(), name)
    top = _top_folder(files, name)
    manifest = _manifest(packed, files[top / MANIFEST], name)
    target = home / on_disk(top.name or manifest.id)
    if not is_portable_name(top.name or manifest.id) or _is_litter(target.name):
        raise FileError(name, f"the id `{manifest.id}` cannot be the name of a folder")
    home.mkdir(parents=True, exist_ok=True)
    old = _to_be_replaced(manifest, target, name, replace)
    if sum(member.file_size for member in files.values()) > shutil.disk_usage(home).free:
        raise FileError(name, f"there is not enough free space in {home}")
    with staging_folder(home) as scratch:
        new, aside = scratch / "new", scratch / "old"
        for path, member in files.items():
            if path.is_relative_to(top):
                file = new / on_disk(str(path.relative_to(top)))
                file.parent.mkdir(parents=True, exist_ok=True)
                with packed.open(member) as data, file.open("xb") as into:
                    shutil.copyfileobj(data, into)
        try:
            if old:
                old.rename(aside)
            new.rename(target)
        except BaseException:
            if old and os.path.lexists(aside):
                aside.rename(old)
            raise
    return Mod(target, manifest)


def _is_a_packed_mod(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as packed:
            return any(PureWindowsPath(name).name == MANIFEST for name in packed.namelist())
    except (OSError, *_DAMAGE):
        return False


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _LITTER


def _member_for(file: Path, path: PurePosixPath) -> zipfile.ZipInfo:
    if file.is_symlink() or not file.is_file():
        raise FileError(str(file), "a link cannot be packed; put a copy in its place")
    if not os.access(file, os.R_OK):
        raise FileError(str(file), "cannot read the file")
    member = zipfile.ZipInfo("/".join(map(spelt, path.parts)))
    member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, file.stat().st_size
    member.external_attr = (stat.S_IFREG | 0o644) << 16
    return member


def _checked_paths(
    members: list[zipfile.ZipInfo], name: str
) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """The files by path. zipfile never yields more than a member declares, so sizes hold."""
    if len(members) > FILE_LIMIT:
        raise FileError(name, f"it has more than the limit of {FILE_LIMIT:,} files")
    if sum(member.file_size for member in members) > UNPACKED_LIMIT:
        limit = UNPACKED_LIMIT // (1024 * MEGABYTE)
        raise FileError(name, f"unpacked, it is larger than the limit of {limit} GB")
    files: dict[PurePosixPath, zipfile.ZipInfo] = {}
    seen: set[str] = set()
    for member in members:
        written = member.filename.replace("\\", "/")
        path = PurePosixPath(written)
        if fault := _fault_of(member, path):
            raise FileError(name, f"{member.filename!r} {fault}")
        if written.endswith("/") or any(map(_is_litter, path.parts)):
            continue
        folded = unicodedata.normalize("NFC", str(path)).casefold()
        if folded in seen:
            raise FileError(name, f"{member.filename!r} is there twice, if case is ignored")
        seen.add(folded)
        files[path] = member
    return files


def _fault_of(member: zipfile.ZipInfo, path: PurePosixPath) -> str:
    if path.is_absolute() or PureWindowsPath(path).drive or ".." in path.parts:
        return "leaves the mod's folder"
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        return "is a link or a device, which a mod may not hold"
    if member.flag_bits & 1:
        return "is encrypted"
    return "" if all(map(is_portable_name, path.parts)) else "is no valid name on every system"


def _top_folder(files: dict[PurePosixPath, zipfile.ZipInfo], name: str) -> PurePosixPath:
    manifests = [path for path in files if path.name == MANIFEST]
    if not manifests:
        raise FileError(name, f"it is not a mod: there is no `{MANIFEST}` in it")
    depth = min(len(path.parts) for path in manifests)
    first, *others = (path.parent for path in manifests if len(path.parts) == depth)
    if others:
        raise FileError(
            name, f"it holds several mods, `{first}` and `{others[0]}`; pack each alone"
        )
    return first


def _manifest(packed: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Manifest:
    file = f"{name}/{member.filename}"
    if member.file_size > MEGABYTE:
        raise FileError(file, "the file is larger than the limit of 1 MB")
    manifest = loads(decode_text(packed.read(member), file), Manifest, file=file)
    if manifest.id == discover([], [])[0].id:
        raise FileError(file, f"the id `{manifest.id}` is reserved")
    return manifest


def _to_be_replaced(manifest: Manifest, target: Path, name: str, replace: bool) -> Path | None:
    if (target.parent / MANIFEST).exists():
        raise FileError(str(target.parent), "this is a mod, not a folder of mods")
    installed = {mod.folder: mod for mod in discover([target.parent], [])}
    old = next((mod.folder for mod in installed.values() if mod.id == manifest.id), None)
    if target in installed and target != old:
        raise FileError(name, f"{target} holds another mod, `{installed[target].id}`")
    if os.path.lexists(target) and target != old:
        if old or not (target / MANIFEST).is_file():
            raise FileError(name, f"{target} is in the way")
        old = target  # A mod whose manifest is broken.
    if old and not replace:
        raise AlreadyInstalledError(name, f"`{manifest.id}` is already installed in {old}")
    return old
