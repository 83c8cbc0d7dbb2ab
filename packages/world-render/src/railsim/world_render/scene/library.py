"""Loads the models of mods once each, and collects what is wrong with them."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from railsim.content import Character, SceneryObject, SignalModel
from railsim.content.gltf import Model, load_model


class Assets(Protocol):
    """What the renderer needs of the loaded mods. The methods raise `InputError`."""

    @property
    def objects(self) -> Mapping[str, SceneryObject]: ...

    def asset(self, path: str, /) -> Path: ...

    def signal_model(self, name: str, /) -> SignalModel: ...

    @property
    def characters(self) -> Mapping[str, Character]: ...


class Library:
    def __init__(self, mods: Assets) -> None:
        self.mods = mods
        self.warnings: list[str] = []
        self._models: dict[str, Model] = {}

    def model(self, asset: str) -> Model:
        """Raises `InputError`."""
        if asset not in self._models:
            path = self.mods.asset(asset)
            # Side files may lie anywhere in the model's own mod.
            root = next((up for up in path.parents if (up / "mod.ron").is_file()), path.parent)
            self._models[asset] = load_model(path, root=root)
        return self._models[asset]

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)
            logging.getLogger(__name__).warning("%s", text)
