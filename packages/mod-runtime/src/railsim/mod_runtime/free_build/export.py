"""A world as a mod with an ordinary line, for the route editor and for driving."""

import os
import re
from itertools import permutations
from pathlib import Path
from typing import Final

import numpy as np
from msgspec.structs import replace

from railsim.content import FileError, LineSpec, Manifest, editing, save_spec, write_text
from railsim.content.editing import EditError, SignalStyle
from railsim.content.scenery import Building
from railsim.i18n import translate
from railsim.mod_runtime.arrival import ending_at
from railsim.mod_runtime.free_build.dressing import House, dressing_of
from railsim.mod_runtime.free_build.layout import ramps
from railsim.mod_runtime.free_build.plan import Plan
from railsim.mod_runtime.free_build.world import FreeBuild, freight_train
from railsim.mod_runtime.installing import staging_folder
from railsim.schema import Spec
from railsim.sim_core.operations import Consist, Scenario, Stop, Timetable
from railsim.sim_core.operations.consist import ConsistVehicle, SpawnAt

_DRESSED_WITHIN: Final = 600.0
_AHEAD_OF_THE_MIDDLE, _USUAL_SPEED = 55.0, 13.0
_LETTERS: Final = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


def export_line(world: FreeBuild, folder: str | os.PathLike[str]) -> str:
    """Write a new mod into a folder of mods, and return the id of its line.

    The signals get what the rulebook asks for: distant signals, magnets and overlaps. Trains,
    belts and cargo are no part of a line. If two stations are linked, a scenario with the same id
    runs from one to the other.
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
            for inner, spec in _first_run(world, line, f"{mod}:main"):
                (scratch / mod / inner).mkdir()
                save_spec(scratch / mod / inner / "main.ron", spec)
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
    points = np.concatenate(plan.courses)
    low, high = points.min(axis=0) - _DRESSED_WITHIN, points.max(axis=0) + _DRESSED_WITHIN
    found = dressing_of(world.country, world.blueprint, (low[0], low[1]), (high[0], high[1]))
    buildings = filter(None, (_beside_the_track(line, house) for house in found.houses))
    return editing.with_more(line, buildings=buildings, roads=found.roads, fields=found.fields)


def _first_run(world: FreeBuild, line: LineSpec, key: str) -> list[tuple[str, Spec]]:
    """Its timetable and its scenario, each with its folder."""
    plan = Plan(line, world.country.chart)
    for origin, goal in permutations(world.blueprint.stations, 2):
        start, end = plan.find(origin.middle), plan.find(goal.middle)
        assert start
        assert end
        for way in (start, start.reversed()):
            front = editing.moved_along(line, way, _AHEAD_OF_THE_MIDDLE)
            if not (path := editing.path_between(line, front, end)):
                continue
            due = 60.0 * round((path[-1].offset + path[-1].length) / _USUAL_SPEED / 60 + 1.5)
            edge, s, _ = editing.moved_along(
                line, end._replace(direction=path[-1].direction), _AHEAD_OF_THE_MIDDLE
            )
            stop = Stop(name=goal.name, edge=edge, s=s, arrival=due, departure=due)
            consist = Consist(
                vehicles=tuple(ConsistVehicle(vehicle=each) for each in freight_train()),
                at=SpawnAt(edge=front.edge, s=front.s, dir=front.direction),
            )
            name = f"{origin.name} – {goal.name}"
            scenario = Scenario(name=name, line=key, timetable=key, consists=(consist,))
            scenario = ending_at(scenario, stop)
            return [("timetable", Timetable(number="G 1", stops=(stop,))), ("scenarios", scenario)]
    return []


def _beside_the_track(line: LineSpec, house: House) -> Building | None:
    """A line's buildings are measured from its track, so one beyond its ends is left out."""
    beside = editing.locate(line, house.place)
    if beside is None or beside.distance > min(abs(beside.left) + 0.1, 2 * _DRESSED_WITHIN):
        return None
    yaw = (house.bearing_deg - editing.pose_at(line, beside.position).heading_deg) % 360
    edge, s, _ = beside.position
    return Building(edge=edge, s=s, lateral_offset=-beside.left, yaw_deg=yaw, spec=house.design)
