"""Days and scenarios for the tests, as text."""

from functools import cache
from pathlib import Path

from railsim.mod_runtime import load_mods

MODS = Path(__file__).parents[2] / "mods"
RAILCAR = 'vehicle: Some("builtin:railcar")'
# On example:talbahn, from west to east: the edges of each station's tracks.
TRACKS = [(0,), (4, 5), (9, 10), (14, 15), (19, 20)]


@cache
def shipped():
    return load_mods([MODS])


def stop(edge, s, arrival, departure=None):
    departure = arrival if departure is None else departure
    return f'(name: "{edge}", edge: ({edge}), s: {s}, arrival: {arrival}, departure: {departure})'


def service(number, stops, *, stock=RAILCAR, direction=1, more=""):
    """It appears with its front at the first of the stops, each given as to `stop`."""
    edge, s, *_ = stops[0]
    return (
        f'(number: "{number}", {stock}, origin: At(edge: ({edge}), s: {s}, dir: {direction}), '
        f"{more} stops: [{', '.join(stop(*each) for each in stops)}])"
    )


def start_day(folder, services, *, on="example:talbahn", more="", **options):
    file = folder / "day.ron"
    file.write_text(
        f'(name: "Day", line: Some("{on}"), weather: Fixed(Clear), {more} '
        f"services: [{', '.join(services)}])",
        encoding="utf-8",
    )
    return shipped().start(day=file, **options)


def start_scenario(folder, consists, *, on="example:beispielstrecke", more="", **options):
    file = folder / "scenario.ron"
    file.write_text(
        f'(name: "Scenario", line: Some("{on}"), {more} consists: [{", ".join(consists)}])',
        encoding="utf-8",
    )
    return shipped().start(file, **options)


def consist(vehicles, edge, s, *, direction=1, more=""):
    listed = ", ".join(
        f'(vehicle: "{key if ":" in key else "builtin:" + key}")' for key in vehicles
    )
    return f"(vehicles: [{listed}], at: At(edge: ({edge}), s: {s}, dir: {direction}), {more})"


def advance_until(run, condition, within):
    end = run.simulation.time + within
    while not condition():
        assert run.simulation.time < end, run.report()
        run.advance(1)


def all_arrive(run, count, within):
    """Runs until so many services have been put away, and returns their reports."""
    end = run.simulation.time + within
    while len(run.services.past) < count and run.simulation.time < end:
        run.advance(30)
    services = run.report()["services"]
    assert [each["state"] for each in services] == ["arrived"] * count, services
    assert incidents(services) == 0, services
    return services


def incidents(reports):
    keys = ("forced_brakings", "signals_passed_at_stop", "collisions")
    return sum(each[key] for each in reports for key in keys)
