"""A scenario and its timetables, made of one train of a day."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from railsim.content.editing import EditError
from railsim.i18n import translate
from railsim.mod_runtime.arrival import ending_at
from railsim.route_editor.plans import Home
from railsim.route_editor.timetable import shifted
from railsim.schema import Spec
from railsim.sim_core.operations import Consist, Day, Scenario, Timetable, spec
from railsim.sim_core.operations.consist import ConsistVehicle
from railsim.sim_core.operations.timetable import DAY


def scenario_files(day: Day, player: int, home: Home, taken: Sequence[Path]) -> dict[Path, Spec]:
    """A scenario in which the player drives one train and meets those that run at the same time."""
    own = day.services[player]
    if len(own.stops) < 2:
        raise EditError(translate("route-needs-two-stops"))
    stem = next(
        stem
        for stem in (f"{home.stem}_{number}" for number in count(1))
        if (file := home.folder / "scenarios" / f"{stem}.ron") not in taken and not file.exists()
    )
    begin = 60 * (own.departure // 60 - 1) % DAY
    origins = {own.origin}
    trains = [own]
    for other in day.services:
        # Each train of a scenario is there from the start, so no two can begin in one place.
        if (other.departure - begin) % DAY < own.duration + 120 and other.origin not in origins:
            origins.add(other.origin)
            trains.append(other)
    files: dict[Path, Spec] = {}
    consists = []
    for number, train in enumerate(trains):
        stops = shifted(train, -begin).stops
        files[home.folder / "timetable" / f"{stem}_{number}.ron"] = Timetable(
            number=train.number, category=train.category, stops=stops
        )
        vehicles = [ConsistVehicle(vehicle=train.vehicle or "builtin:br101")]
        vehicles += [ConsistVehicle(vehicle="builtin:coach", count=train.cars)] * bool(train.cars)
        consists.append(
            Consist(
                number=train.number,
                vehicles=(*vehicles, *train.wagons),
                at=train.origin,
                timetable=f"{home.id}:{stem}_{number}",
            )
        )
    last, date = own.stops[-1], day.date
    hour, minute = divmod(int(begin // 60), 60)
    scenario = Scenario(
        name=f"{own.number}: {own.stops[0].name} – {last.name}",
        start=spec.Start(
            year=date.year,
            month=date.month,
            day=date.day,
            hour=hour,
            minute=minute,
            utc_offset=day.utc_offset,
        ),
        line=home.line_id,
        timetable=consists[0].timetable,
        consists=tuple(consists),
    )
    files[home.folder / "scenarios" / f"{stem}.ron"] = ending_at(scenario, last)
    return files
