"""What the detail pane reads out of a line, a vehicle, a scenario or a service."""

import datetime as dt
from collections.abc import Sequence

from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.track_layout import geographic
from railsim.app.game.theme import distance_text
from railsim.i18n import language, translate
from railsim.mod_runtime import Mods
from railsim.sim_core import KMH, VehicleSpec
from railsim.sim_core.operations import Day, Scenario, Service, Stop, TimetableKind
from railsim.sim_core.operations.timetable import DAY
from railsim.sim_core.vehicle.spec import Meta
from railsim.track_model import Supply

_LISTED_STOPS = 5


def time_text(seconds: float) -> str:
    hours, minutes = divmod(int(seconds % DAY // 60), 60)
    return f"{hours:02d}:{minutes:02d}"


def date_text(date: dt.date) -> str:
    return translate("date", day=date.day, month=date.month, year=str(date.year))


def line_name(mods: Mods, key: str) -> str:
    spec = mods.lines.get(key) or mods.compositions.get(key)
    return spec.name if spec and spec.name else key


def line_detail(mods: Mods, key: str) -> Detail:
    line = mods.line(key)
    network, railway = line.network, line.railway
    pieces = [piece for edge in network.edges for piece in edge.pieces()]
    length = sum(edge.length for edge in network.edges)
    wired = sum(piece.end - piece.start for piece in pieces if piece.supply != Supply.None_)
    fastest = max((piece.speed_limit for piece in pieces), default=0.0)
    steepest = max((abs(piece.grade) for piece in pieces), default=0.0)
    facts = [
        (translate("fact-track-length"), distance_text(length)),
        (translate("fact-line-speed"), translate("kmh", value=round(min(fastest / KMH, 999)))),
        (translate("fact-gradient"), translate("per-mille", value=round(1000 * steepest))),
        (translate("fact-signals"), str(len(railway.signals))),
        (translate("fact-wired"), translate("percent", value=round(100 * wired / (length or 1)))),
    ]
    if line.spec.year:
        facts.append((translate("fact-period"), str(line.spec.year)))
    paragraphs = [translate("line-fictional") * line.spec.fictional, line.credit]
    sketch = geographic(network, points_an_edge=24).points
    return Detail(line_name(mods, key), key, paragraphs, facts, sketch=sketch)


def vehicle_detail(key: str, spec: VehicleSpec) -> Detail:
    drives = [translate(f"drive-{type(one.traction).__name__}") for one in spec.fitted_drives]
    brake = spec.brake
    braked = translate("tonnes", value=round(brake.brake_weight))
    facts = [
        (translate("fact-mass"), translate("tonnes", value=round(spec.mass_empty / 1000, 1))),
        (translate("fact-length"), translate("metres", value=round(spec.length, 1))),
        (translate("fact-top-speed"), translate("kmh", value=round(spec.dial_speed_kmh))),
        (translate("fact-drive"), ", ".join(dict.fromkeys(drives))),
        (translate("fact-brake"), f"{brake.default_position.name}, {braked}"),
    ]
    return Detail(spec.name, key, [_origin_text(spec.meta), spec.meta.description], facts)


def _origin_text(meta: Meta) -> str:
    def worded(message: str, value: str | int) -> str:
        return translate(message, value=str(value)) if value else ""

    parts = (
        worded("meta-class", meta.class_),
        meta.manufacturer,
        worded("meta-built", meta.build_year),
        worded("meta-epoch", meta.epoch),
        meta.operator,
        meta.country,
        worded("meta-author", meta.author),
    )
    return " · ".join(filter(None, parts))


def scenario_detail(mods: Mods, key: str, scenario: Scenario) -> Detail:
    start = scenario.start.as_datetime()
    facts = [
        (translate("fact-start"), f"{date_text(start)}, {start:%H:%M}"),
        (translate("fact-weather"), translate(f"weather-{scenario.weather.name}")),
    ]
    if scenario.player_train < len(scenario.consists):
        vehicles = scenario.consists[scenario.player_train].vehicles
        if vehicles and (leader := mods.vehicles.get(vehicles[0].vehicle)):
            others = sum(entry.count for entry in vehicles) - 1
            facts.append((translate("fact-train"), _train_text(leader, others)))
    facts.append((translate("fact-events"), str(len(scenario.events))))
    if timetable := mods.timetables.get(scenario.timetable or ""):
        is_daily = timetable.kind == TimetableKind.Daily
        facts += _stops(timetable.stops, 0 if is_daily else 3600 * start.hour + 60 * start.minute)
    name, about = (scenario.translate(t, language()) for t in (scenario.name, scenario.description))
    return Detail(name, key, [about], facts)


def service_label(service: Service) -> str:
    ends = dict.fromkeys(stop.name for stop in (*service.stops[:1], *service.stops[-1:]))
    return f"{service.number}   {' – '.join(ends)}"


def service_detail(mods: Mods, day: Day, service: Service) -> Detail:
    facts = [
        (translate("fact-departure"), time_text(service.departure)),
        (translate("fact-arrival"), time_text(service.departure + service.duration)),
    ]
    if leader := mods.vehicles.get(service.vehicle or ""):
        others = service.cars + sum(entry.count for entry in service.wagons)
        facts.append((translate("fact-train"), _train_text(leader, others)))
    facts += _stops(service.stops[1:], 0)
    return Detail(service_label(service), day.name, [service.description or day.description], facts)


def _train_text(leader: VehicleSpec, others: int) -> str:
    return f"{leader.name} + {others}" if others else leader.name


def _stops(stops: Sequence[Stop], offset: float) -> list[tuple[str, str]]:
    rows = [(stop.name, time_text(offset + stop.arrival)) for stop in stops]
    return rows if len(rows) <= _LISTED_STOPS else [*rows[: _LISTED_STOPS - 2], ("…", ""), rows[-1]]
