"""What is wrong with one mod, as far as reading its files shows."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from railsim.content import Diagnostic, FileError, Finding, LineSpec, SceneryObject
from railsim.content.diagnostics import suggestion
from railsim.mod_runtime.assets import is_lfs_pointer
from railsim.mod_runtime.discovery import Mod
from railsim.mod_runtime.installing import files_of
from railsim.mod_runtime.library import Library
from railsim.schema import InputError
from railsim.sim_core import VehicleSpec
from railsim.sim_core.brakes.estimate import stopping_distances

_LARGEST_LFS_POINTER = 1024
# The formula is good to a tenth, and a lone vehicle may differ from its train by as much again.
_BRAKE_TOLERANCE = 1.3
_LEAST_KG_A_METRE = 20.0


def problems_of(mod: Mod, found: Sequence[Mod]) -> list[Diagnostic]:
    """From the files as they are now, and as if the mod were enabled."""
    folders = [each.folder for each in found if each.folder.is_dir()]
    library = Library(folders, enable=[mod.folder], preload=[mod.folder])
    for key, file in library.vehicles.files.items():
        if file.is_relative_to(mod.folder) and key in library.vehicles:
            library.report(file, plausibility_findings(library.vehicles[key]))
    own = [note for note in library.diagnostics if Path(note.file).is_relative_to(mod.folder)]
    notes = dict.fromkeys([*own, *lfs_pointers(mod, own)])
    return sorted(notes, key=lambda note: (note.severity != "error", note.file, note.line))


def plausibility_findings(vehicle: VehicleSpec) -> Iterator[Finding]:
    # Tonnes, or a German 31.000, make a coach that a child could lift.
    if vehicle.mass_empty < _LEAST_KG_A_METRE * vehicle.length:
        message = f"{vehicle.mass_empty:g} kg is too light for its length; write 31 t as 31000.0"
        yield Finding("MassTooLow", ("mass_empty",), message)
    yield from brake_findings(vehicle)


def brake_findings(vehicle: VehicleSpec) -> Iterator[Finding]:
    """A braked weight sets the PZB's category and what drivers expect, so the force must fit it."""
    try:
        by_force, by_weight = stopping_distances(vehicle)
    except InputError as error:
        yield Finding("BrakeImpossible", ("brake",), str(error))
        return
    is_braked = vehicle.brake.max_force or vehicle.brake.brake_weight
    if is_braked and not 1 / _BRAKE_TOLERANCE < by_force / by_weight < _BRAKE_TOLERANCE:
        message = (
            f"with this force, a laden train of such vehicles stops from 100 km/h in about "
            f"{by_force:.0f} m, but the braked weight promises {by_weight:.0f} m; "
            f"{'raise' if by_force > by_weight else 'lower'} `max_force`, or correct `brake_weight`"
        )
        yield Finding("BrakeForceContradictsWeight", ("brake", "max_force"), message)


def lfs_pointers(mod: Mod, known: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    """Those that no message names yet, such as the textures of a model."""
    named = " ".join(note.message for note in known if "Git LFS" in note.message)
    try:
        for file in files_of(mod.folder):
            is_small = file.is_file() and file.stat().st_size <= _LARGEST_LFS_POINTER
            path = file.relative_to(mod.folder).as_posix()
            if is_small and f"/{path}`" not in named and is_lfs_pointer(file):
                yield Diagnostic(str(file), "this is a Git LFS pointer; run `git lfs pull`")
    except FileError as error:
        yield error.diagnostic


def stand_findings(line: LineSpec, objects: Iterable[SceneryObject]) -> Iterator[Finding]:
    """Nothing if no mod has plants, since the built-in ones then stand in for every wood."""
    tags = {tag for each in objects for tag in each.tags}
    stands = {tag.removeprefix("stand-") for tag in tags if tag.startswith("stand-")}
    for index, wood in enumerate(line.woods):
        if stands and wood.stand not in stands:
            message = f"no object is tagged `stand-{wood.stand}`{suggestion(wood.stand, stands)}"
            yield Finding("UnknownStand", ("woods", index, "stand"), message)
