"""The mods around a document: their content, their assets, and bringing files into one."""

import json
import struct
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from imgui_bundle import imgui

from railsim.content import FileError, atomic_writer
from railsim.content.files import MEGABYTE, read_bytes
from railsim.content.gltf import Model
from railsim.editor_ui import fields, theme, widgets
from railsim.editor_ui.dialogs import Dialog
from railsim.editor_ui.shell import Shell
from railsim.i18n import translate
from railsim.mod_runtime import Mods
from railsim.mod_runtime.discovery import (
    MANIFEST,
    Mod,
    default_folders,
    is_part_of_railsim,
    user_folder,
)
from railsim.mod_runtime.scaffold import new_mod
from railsim.schema import InputError
from railsim.schema.file_names import spelt
from railsim.world_render.scene.library import read_model

MODEL_SUFFIXES = (".glb", ".gltf")
_LARGEST_ASSET = 512 * MEGABYTE
_CHECK_INTERVAL = 1.0
_NEW_MOD = ""


def mod_folder_of(file: Path) -> Path | None:
    return next((up for up in file.absolute().parents if (up / MANIFEST).is_file()), None)


class Workshop:
    """The document's own mod counts wherever it lies, and even if it is disabled."""

    def __init__(self, shell: Shell[Any]) -> None:
        self._shell = shell
        self._added: list[Path] = []
        self._models: dict[str, tuple[object, Model | str]] = {}
        self._assets: dict[tuple[str, ...], list[str]] = {}
        self._checked = 0.0
        self.home: Path | None = None
        """The folder of the mod that is being worked on."""
        self.mods = self._load()

    def reload(self) -> None:
        """Read the mods again, as after a file has been opened or saved."""
        path = self._shell.document.path
        if path and (folder := mod_folder_of(path)):
            if not is_part_of_railsim(folder):
                self.home = folder
            elif folder not in self._added:
                self._added.append(folder)
        self.mods, self._models, self._assets = self._load(), {}, {}

    def model(self, asset: str) -> Model | str:
        """A model, or why there is none. It is read again whenever its file has changed."""
        if asset not in self._models:
            stamp = self._stamp(asset)
            try:
                self._models[asset] = stamp, read_model(self.mods.asset(asset))
            except InputError as error:
                self._models[asset] = stamp, str(error)
        return self._models[asset][1]

    def update(self) -> None:
        if self._shell.time - self._checked >= _CHECK_INTERVAL:
            self._checked, known = self._shell.time, self._models.items()
            self._models = {key: entry for key, entry in known if entry[0] == self._stamp(key)}

    def assets(self, suffixes: tuple[str, ...]) -> list[str]:
        """The asset paths of all such files in the mods, those of the home mod first."""
        if suffixes not in self._assets:
            self._assets[suffixes] = [
                _asset_path(mod, file)
                for mod in sorted(self.mods.loaded, key=lambda mod: mod.folder != self.home)
                for file in sorted(mod.folder.rglob("*"))
                if file.suffix.lower() in suffixes
            ]
        return self._assets[suffixes]

    def find_home(self, then: Callable[[], object]) -> None:
        """Ask which mod is being worked on, unless that is known."""
        if self.home:
            then()
        else:
            self._shell.open_dialog(_HomeDialog(self, then))

    def suggested_path(self, folder: str, name: str) -> Path | None:
        """Where in the home mod a new file belongs."""
        if self.home is None:
            return None
        with suppress(OSError):
            (self.home / folder).mkdir(exist_ok=True)
        stem = "_".join("".join(c if c.isalnum() else " " for c in name.lower()).split())
        return self.home / folder / f"{stem[:60] or 'new'}.ron"

    def choose_asset(
        self, title: str, suffixes: tuple[str, ...], then: Callable[[str], None]
    ) -> None:
        """Ask for a file, and hand its asset path to `then`."""
        assets = self.home / "assets" if self.home else None
        start = assets if assets and assets.is_dir() else None
        self._shell.files.choose(title, lambda file: self.adopt(file, then), suffixes, start=start)

    def adopt(self, file: Path, then: Callable[[str], None]) -> None:
        """A file outside every mod is first copied into one. A broken model raises `InputError`."""
        if file.suffix.lower() in MODEL_SUFFIXES:
            read_model(file)
        if (folder := mod_folder_of(file)) is None:
            self._shell.open_dialog(_CopyDialog(self, file, then))
            return
        mod = self._include(folder)
        then(_asset_path(mod, mod.folder / file.absolute().relative_to(folder)))

    def own_mods(self) -> list[Mod]:
        return [mod for mod in self.mods.loaded if not is_part_of_railsim(mod.folder)]

    def copy_in(self, file: Path, folder: Path) -> str:
        """Into the `assets` of a mod, with the files that it refers to. Gives its asset path."""
        contents = {
            name: read_bytes(file.parent / name, limit=_LARGEST_ASSET) for name in bundle(file)
        }
        for name, data in contents.items():
            target = folder / "assets" / name
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise FileError(str(target), f"cannot write the file: {error.strerror}") from None
            with atomic_writer(target) as stream:
                stream.write(data)
        mod = self._include(folder)
        self.home = self.home or mod.folder
        return _asset_path(mod, mod.folder / "assets" / file.name)

    def make_mod(self, mod_id: str) -> Path:
        if any(mod.id == mod_id for mod in self.mods.found):
            # The one would hide the other.
            raise InputError(translate("workshop-mod-exists", name=mod_id))
        folders = getattr(self._shell.arguments, "mods", None)
        folder = new_mod(mod_id, folders[0] if folders else user_folder()).absolute()
        self._include(folder)
        return folder

    def _include(self, folder: Path) -> Mod:
        self._added = [folder, *self._added]
        self.reload()
        mods = (mod for mod in self.mods.loaded if mod.folder.resolve() == folder.resolve())
        if mod := next(mods, None):
            return mod
        raise FileError(str(folder / MANIFEST), "this mod does not load; try `railsim-mod check`")

    def _load(self) -> Mods:
        given = getattr(self._shell.arguments, "mods", None) or default_folders()
        own = [folder for folder in (self.home, *self._added) if folder and folder.is_dir()]
        return Mods([*own, *given], enable=own, preload=())

    def _stamp(self, asset: str) -> object:
        try:
            status = self.mods.asset(asset).stat()
        except (InputError, OSError):
            return None
        return status.st_mtime_ns, status.st_size


def bundle(file: Path) -> list[str]:
    """The side files that a model refers to and then the file itself, relative to its folder."""
    if file.suffix.lower() not in MODEL_SUFFIXES:
        return [file.name]
    data = read_bytes(file, limit=_LARGEST_ASSET)
    if data.startswith(b"glTF"):
        data = data[20 : 20 + struct.unpack_from("<I", data, 12)[0]]
    document = json.loads(data.rstrip(b"\0"))
    entries: Iterable[Any] = (*document.get("buffers", ()), *document.get("images", ()))
    names = (unquote(entry.get("uri") or "").replace("\\", "/") for entry in entries)
    inside = (
        name
        for name in names
        if name
        and not name.startswith("data:")
        and (side := (file.parent / name).resolve()).is_relative_to(file.parent.resolve())
        and side.is_file()
    )
    return [*dict.fromkeys(inside), file.name]


def _asset_path(mod: Mod, file: Path) -> str:
    return "/".join(map(spelt, (mod.folder.absolute().name, *file.relative_to(mod.folder).parts)))


class _ModDialog(Dialog):
    """Asks for one of the mods, or for the id of a new one."""

    width = 520.0

    def __init__(self, title: str, workshop: Workshop) -> None:
        super().__init__(title)
        self._workshop = workshop
        self._folders = {mod.id: mod.folder for mod in workshop.own_mods()}
        homes = (key for key, folder in self._folders.items() if folder == workshop.home)
        self._chosen, self._new_id = next(homes, _NEW_MOD), ""

    def _draw_choice(self, name: str, text: str) -> bool:
        """Gives whether a mod is named."""
        widgets.text(text, theme.MUTED)
        widgets.space(8)
        options = {key: key for key in self._folders} | {_NEW_MOD: translate("workshop-new-mod")}
        self._chosen = fields.combo(f"{name}.mod", self._chosen, options, translate("workshop-mod"))
        if self._chosen == _NEW_MOD:
            fields.row(f"{name}.id", translate("workshop-mod-id"))
            if imgui.is_window_appearing():
                imgui.set_keyboard_focus_here()
            self._new_id = fields.text_field(f"{name}.id", self._new_id)
        return bool(self._chosen or self._new_id.strip())

    def _folder(self) -> Path:
        """A new mod is made now."""
        if self._chosen == _NEW_MOD:
            folder = self._workshop.make_mod(self._new_id.strip())
            self._chosen, self._folders[folder.name] = folder.name, folder
        return self._folders[self._chosen]


class _HomeDialog(_ModDialog):
    icon = "box-archive"

    def __init__(self, workshop: Workshop, then: Callable[[], object]) -> None:
        super().__init__(translate("workshop-home"), workshop)
        self._then = then

    def draw(self) -> None:
        is_named = self._draw_choice("home", translate("workshop-home-text"))
        answer = self.buttons("dialog-next", "dialog-no-mod", "dialog-cancel", enabled=is_named)
        if answer == "dialog-next":
            self._workshop.home = self._folder()
        if answer in ("dialog-next", "dialog-no-mod"):
            self.close()
            self._then()


class _CopyDialog(_ModDialog):
    icon = "file-import"

    def __init__(self, workshop: Workshop, file: Path, then: Callable[[str], None]) -> None:
        super().__init__(translate("workshop-copy"), workshop)
        self._file, self._then, self._names = file, then, bundle(file)

    def draw(self) -> None:
        is_named = self._draw_choice("copy", translate("workshop-copy-text", name=self._file.name))
        folder = self._folders.get(self._chosen)
        taken = [name for name in self._names if folder and (folder / "assets" / name).exists()]
        if taken:
            widgets.notice(translate("files-exists", name=", ".join(taken)))
        verb = "dialog-replace" if taken else "dialog-copy"
        if self.buttons(verb, "dialog-cancel", enabled=is_named) == verb:
            asset = self._workshop.copy_in(self._file, self._folder())
            self.close()
            self._then(asset)
