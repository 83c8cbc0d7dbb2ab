"""Which mods a run draws on, so that the faults of the others need not be spelt out."""

import re
from collections.abc import Iterator
from pathlib import Path

from railsim.mod_runtime.discovery import MANIFEST, Mod
from railsim.mod_runtime.run import Run

# In the `repr` of specs: the `mod` of an id `mod:name`, or of an asset path `mod/file`.
_MOD_NAME = re.compile(r"""['"]([^'":/\\]+)[:/\\]""")


def unrelated_warnings(run: Run) -> dict[str, Path]:
    """Those of `run.warnings` that are about mods which it does not use, with the mod's folder."""
    if not run.mods.diagnostics:
        return {}
    used = {mod.folder for mod in _with_dependencies(run, list(_named_mods(run)))}
    unused = {mod.folder for mod in run.mods.found} - used
    homes = {}
    for note in run.mods.diagnostics:
        file = Path(note.file)
        # A mod whose manifest is broken is not among those found.
        folders = {file.parent} - used if file.name == MANIFEST else unused & {*file.parents}
        if folders:
            homes[str(note)] = min(folders)
    return homes


def _named_mods(run: Run) -> Iterator[Mod]:
    mods, line, options = run.mods, run.line, run.recipe.options
    vehicles = {id(v.spec): v.spec for train in run.simulation.trains for v in train.vehicles}
    # A vehicle does not know its id, and a save holds it whole.
    names = {spec.name for spec in vehicles.values()}
    keys = [key for key, spec in mods.vehicles.items() if spec.name in names]
    sources = [source for source in options.values() if isinstance(source, str)]
    text = repr(
        (sources, keys, line.id, line.modules, line.spec, run.scenario, run.plans, vehicles)
    )
    named = {name.lower() for name in _MOD_NAME.findall(text)}
    files = [source for source in options.values() if isinstance(source, Path)]
    files += map(Path, run.recipe.vehicle_files)
    for mod in mods.found:
        holds_a_file = any(file.is_relative_to(mod.folder.resolve()) for file in files)
        if holds_a_file or named & {mod.id.lower(), mod.folder.name.lower()}:
            yield mod


def _with_dependencies(run: Run, mods: list[Mod]) -> list[Mod]:
    for mod in mods:
        needed = (other for other in run.mods.found if other.id in mod.manifest.depends)
        mods += [other for other in needed if other not in mods]
    return mods
