"""A world as a mod with an ordinary line, for the route editor and for driving."""

import os
import re
from pathlib import Path
from typing import Final

import numpy as np
from msgspec.structs import replace

from railsim.content import FileError, LineSpec, Manifest, editing, save_spec, write_text
from railsim.content.editing import EditError, SignalStyle
from railsim.content.scenery import Building, FarmField, Road
from railsim.i18n import translate
from railsim.mod_runtime.free_build.dressing import House, dressing_of
from railsim.mod_runtime.free_build.layout import ramps
from railsim.mod_runtime.free_build.plan import Plan
from railsim.mod_runtime.free_build.world import FreeBuild
from railsim.mod_runtime.installing import staging_folder

_DRESSED_WITHIN: Final = 600.0
_LETTERS: Final = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


def export_line(world: FreeBuild, folder: str | os.PathLike[str]) -> str:
    """Write a new mod into a folder of mods, and return the id of its line.

    The signals get what the rulebook asks for: distant signals, magnets and overlaps. Trains,
    belts and cargo are no part of a line.
    """
    if not world.blueprint.edges:
        raise EditError(translate("build-nothing-to-export"))
    stem = re.sub(r"[^a-z0-9]+", "_", world.settings.name.lower().translate(_LETTERS))[:40]
    stem, taken = stem.strip("_") or "world", {mod.id for mod in world.mods.found}
    ids = (stem if number == 1 else f"{stem}_{number}" for number in range(1, 10_000))
    mod = next(
        each for each in ids if each not in taken and not os.path.lexists(Path(folder, each))
    )
    line = _line_of(world)
    line = replace(line, heights=(replace(line.heights[0], path=f"{mod}:terrain/land.noise"),))
    try:
        with staging_folder(Path(folder)) as scratch:
            for inner in ("lines", "terrain"):
                (scratch / mod / inner).mkdir(parents=True)
            save_spec(scratch / mod / "mod.ron", Manifest(id=mod, name=world.settings.name))
            save_spec(scratch / mod / "lines" / "main.ron", line)
            write_text(scratch / mod / "terrain" / "land.noise", world.settings.noise)
            (scratch / mod).rename(Path(folder, mod))
    except OSError as error:
        raise FileError(str(folder), f"cannot make the folder: {error.strerror}") from None
    return f"{mod}:main"


def _line_of(world: FreeBuild) -> LineSpec:
    chart, plan = world.country.chart, world.layout.track
    for mark in world.layout.signal_marks:
        at = plan.find(mark)
        assert at
        plan = Plan(editing.place_signal(plan.line, at, SignalStyle()), chart)
    devices = [ramp for station in world.blueprint.stations for ramp in ramps(plan, station)]
    line = editing.derive_routes(editing.with_more(plan.line, devices=devices))
    houses, roads, fields = dict[House, None](), dict[Road, None](), dict[FarmField, None]()
    for course in plan.courses:
        low, high = course.min(axis=0) - _DRESSED_WITHIN, course.max(axis=0) + _DRESSED_WITHIN
        found = dressing_of(world.country, world.blueprint, (low[0], low[1]), (high[0], high[1]))
        houses |= dict.fromkeys(found.houses)
        roads |= dict.fromkeys(found.roads)
        fields |= dict.fromkeys(found.fields)
    buildings = filter(None, (_beside_the_track(line, house) for house in houses))
    return editing.with_more(line, buildings=buildings, roads=roads, fields=fields)


def _beside_the_track(line: LineSpec, house: House) -> Building | None:
    """A line's buildings are measured from its track, so one beyond its ends is left out."""
    beside = editing.locate(line, house.place)
    if beside is None or not np.isclose(beside.distance, abs(beside.left), atol=0.1):
        return None
    yaw = (house.bearing_deg - editing.pose_at(line, beside.position).heading_deg) % 360
    edge, s, _ = beside.position
    return Building(edge=edge, s=s, lateral_offset=-beside.left, yaw_deg=yaw, spec=house.design)
