"""What is wrong with a vehicle's sounds and screens, found without a loudspeaker or a window."""

from collections.abc import Iterator
from pathlib import Path

from railsim.content import Diagnostic, Finding, read_text
from railsim.content.diagnostics import suggestion
from railsim.content.files import MEGABYTE
from railsim.content.gltf import load_model
from railsim.content.sounds import SYNTH_PREFIX, header_fault, synth_of
from railsim.html_display import Page, PageError
from railsim.mod_runtime.assets import is_lfs_pointer, resolve_asset
from railsim.mod_runtime.mods import Mods
from railsim.mod_runtime.screens.line_book import ROW_FIELDS, LineBook
from railsim.mod_runtime.screens.readings import SOFTKEYS, Fields, machine_fields, page_fields
from railsim.mod_runtime.screens.screens import page_diagnostic
from railsim.schema import InputError
from railsim.sim_core import VehicleSpec
from railsim.sim_core.vehicle.model import Display

# Which of these there are depends on the vehicle and the moment, and a page may serve several.
_INDICATORS = ("lamp.", "lit.", "value.")
# Behind the vehicle, so that a driving trailer too has a locomotive's values to show.
_LOCOMOTIVE = "builtin:br101"


def sound_findings(vehicle: VehicleSpec, mods: Mods) -> Iterator[Finding]:
    """The rows of its sound table that can never be heard."""
    for row, sound in enumerate(vehicle.sounds):
        if sound.file.startswith(SYNTH_PREFIX):
            try:
                synth_of(sound.file)
            except InputError as error:
                yield Finding("UnknownSound", ("sounds", row, "file"), str(error))
        elif (file := _file_of(sound.file, mods)) and (fault := header_fault(file)):
            yield Finding("SoundUnreadable", ("sounds", row, "file"), f"`{sound.file}` {fault}")
        for index, each in enumerate(sound.conditions):
            if each.min > each.max:
                message = f"`min` {each.min:g} is above `max` {each.max:g}, so it never plays"
                yield Finding("ConditionNeverHolds", ("sounds", row, "conditions", index), message)


def screen_findings(vehicle: VehicleSpec, mods: Mods) -> Iterator[Finding]:
    """The displays whose node the model lacks."""
    model = vehicle.model
    if not model or not model.displays or not (file := _file_of(model.file, mods)):
        return
    root = next((mod.folder for mod in mods.loaded if file.is_relative_to(mod.folder)), None)
    try:
        names = {node.name for node in load_model(file, root=root).nodes}
    except InputError:
        return  # It is reported with the models of its mod.
    for index, display in enumerate(model.displays):
        if display.node and display.node not in names:
            message = f"`{model.file}` has no node `{display.node}`"
            path = ("model", "displays", index, "node")
            yield Finding("UnknownNode", path, message + suggestion(display.node, names))


def page_faults(vehicle: VehicleSpec, mods: Mods) -> Iterator[Diagnostic]:
    """Loads each page and gives it one tick, with the vehicle standing at the head of a train."""
    displays = vehicle.model.displays if vehicle.model else ()
    pages = [(each, file) for each in displays if (file := _file_of(each.html or "", mods))]
    fields = _first_fields(vehicle, mods) if pages else None
    for display, file in pages:
        for fault in _faults_of(display, file, fields):
            yield page_diagnostic(str(file), fault)


def _first_fields(vehicle: VehicleSpec, mods: Mods) -> Fields | None:
    try:
        run = mods.start(consist=[vehicle, _LOCOMOTIVE], autopilot=False)
    except InputError:
        return None  # Its pages can still be loaded.
    train = run.player
    return page_fields(run, train) | machine_fields(train) | LineBook(run).fields(train)


def _faults_of(display: Display, file: Path, fields: Fields | None) -> Iterator[str]:
    try:
        page = Page(read_text(file, limit=MEGABYTE), display.width, display.height)
        if fields is not None:
            known = fields.keys() | ROW_FIELDS
            for name in page.bound_names - known:
                if not name.startswith(_INDICATORS):
                    yield f"there is no value `{name}` to bind{suggestion(name, known)}"
            page.update(fields, [False] * len(SOFTKEYS))
        yield from page.warnings
    except (InputError, PageError) as error:
        yield str(error).removeprefix(f"{file}: ")


def _file_of(asset: str, mods: Mods) -> Path | None:
    """None for an empty path, and for one that has been reported with the broken references."""
    try:
        file, _ = resolve_asset(asset, mods.loaded)
    except InputError:
        return None
    return None if is_lfs_pointer(file) else file
