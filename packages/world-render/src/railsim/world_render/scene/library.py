"""Loads the models of mods once each, and collects what is wrong with them."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from railsim.content import Character, SceneryObject, SignalModel
from railsim.content.gltf import Model, Texture, load_model
from railsim.schema import InputError


class Assets(Protocol):
    """What the renderer needs of the loaded mods. The methods raise `InputError`."""

    @property
    def objects(self) -> Mapping[str, SceneryObject]: ...

    def asset(self, path: str, /) -> Path: ...

    def signal_model(self, name: str, /) -> SignalModel: ...

    @property
    def characters(self) -> Mapping[str, Character]: ...


def read_model(path: Path) -> Model:
    """Its side files may lie anywhere in its own mod. Raises `InputError`."""
    root = next((up for up in path.parents if (up / "mod.ron").is_file()), path.parent)
    return load_model(path, root=root)


class Library:
    def __init__(self, mods: Assets) -> None:
        self.mods = mods
        self.warnings: list[str] = []
        self._models: dict[str, Model] = {}
        self._textures: dict[str | None, Texture | None] = {None: None}

    def model(self, asset: str) -> Model:
        """Raises `InputError`."""
        if asset not in self._models:
            self._models[asset] = read_model(self.mods.asset(asset))
        return self._models[asset]

    def texture(self, asset: str | None) -> Texture | None:
        """One that cannot be read is a warning."""
        if asset is not None and asset not in self._textures:
            try:
                self._textures[asset] = Texture(self.mods.asset(asset).read_bytes())
            except (InputError, OSError) as error:
                self._textures[asset] = None
                self.warn(f"texture {asset}: {error}; it is left out")
        return self._textures[asset]

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)
            logging.getLogger(__name__).warning("%s", text)
