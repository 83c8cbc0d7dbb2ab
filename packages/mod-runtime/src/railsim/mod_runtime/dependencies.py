"""Mods whose content a mod names without saying so in its `depends`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple

from railsim.content import BUILTIN_FOLDER, Finding
from railsim.mod_runtime.assets import resolve_asset
from railsim.mod_runtime.discovery import Mod
from railsim.mod_runtime.library import Library
from railsim.schema import InputError


def missing_dependencies(mod: Mod, library: Library) -> Iterator[Finding]:
    """Findings on the mod's manifest, one for each such mod. Scripts and pages are not searched."""
    others = {
        other.id: other
        for other in library.loaded
        if other.id not in (mod.id, *mod.manifest.depends)
        and not other.folder.samefile(BUILTIN_FOLDER)
        # Two mods that depend on each other would be warned of as a cycle.
        and mod.id not in other.manifest.depends
    }
    ids = {key for shelf in library.shelves for key in shelf.files}
    ids.update(library.scripts.files, library.block_presets)
    uses: dict[str, tuple[Path, str]] = {}
    for file, spec in _specs_of(mod, library) if others else ():
        for text in dict.fromkeys(_texts_in(spec)):
            owner = text.partition(":")[0] if text in ids else _owner_of_asset(text, library)
            if owner in others:
                uses.setdefault(owner, (file, text))
    line = f"depends: {json.dumps([*mod.manifest.depends, *sorted(uses)], ensure_ascii=False)},"
    for owner, (file, text) in sorted(uses.items()):
        where = file.relative_to(mod.folder).as_posix()
        message = f"{where} names `{text}` of the mod `{owner}`; write `{line}` here"
        yield Finding("DependencyMissing", ("depends",), message)


def _specs_of(mod: Mod, library: Library) -> Iterator[tuple[Path, object]]:
    for shelf in library.shelves:
        for key, file in shelf.files.items():
            if file.is_relative_to(mod.folder) and key in shelf:
                yield file, shelf[key]


def _texts_in(value: object) -> Iterator[str]:
    """All of them, so that a new key that holds an id needs no entry in a list."""
    parts: Iterable[object] = ()
    if isinstance(value, str):
        yield value
    elif isinstance(value, Struct):
        parts = astuple(value)
    elif isinstance(value, Mapping):
        parts = value.values()
    elif isinstance(value, tuple | list):
        parts = value
    for part in parts:
        yield from _texts_in(part)


def _owner_of_asset(text: str, library: Library) -> str:
    if "/" in text or "\\" in text:
        with suppress(InputError):
            # Heights are named as `mod:heights/name`.
            file, _ = resolve_asset(re.sub(r"^([^/:]+):(?!/)", r"\1/", text), library.loaded)
            return next((mod.id for mod in library.loaded if file.is_relative_to(mod.folder)), "")
    return ""
