"""At the right edge: all that a driver has no use for."""

from collections import deque
from collections.abc import Iterator

from railsim.app.game.theme import DIM, INK, NIGHT, YELLOW, distance_text, faded
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.sim_core.signalling import AheadKind, RouteState, look_ahead
from railsim.world_render import Canvas, Font, Work

WIDTH = 300.0
_PITCH, _SIGHT = 19.0, 5000.0
Line = tuple[str, str | None]


class FrameClock:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=30)

    def count(self, now: float | None) -> None:
        if now is not None:
            self._times.append(now)

    @property
    def milliseconds(self) -> float | None:
        """The mean time of the latest frames."""
        times = self._times
        return 1000 * (times[-1] - times[0]) / (len(times) - 1) if len(times) > 1 else None


def draw(
    canvas: Canvas, run: Run, milliseconds: float | None, work: Work, tiles: tuple[int, int]
) -> None:
    """`tiles` counts those that are drawn, and those still to come."""
    left, right, y = canvas.width - WIDTH + 14, canvas.width - 14, 2.0
    canvas.rectangle(canvas.width - WIDTH, 0, WIDTH, canvas.height, faded(NIGHT, 0.9))
    for label, value in (*_picture(run, milliseconds, work, tiles), *_train(run), *_railway(run)):
        y += _PITCH + 7 * (value is None)
        if value is None:
            canvas.text(left, y, label, 14, YELLOW, font=Font.Strong)
        else:
            room = right - left - canvas.text(left, y, label, 13, DIM) - 8
            canvas.text(right, y, canvas.shortened(value, 13, room), 13, INK, anchor=1)


def _figures(*values: float) -> str:
    return " / ".join(translate("hundredths", value=round(value, 2) + 0.0) for value in values)


def _picture(
    run: Run, milliseconds: float | None, work: Work, tiles: tuple[int, int]
) -> Iterator[Line]:
    trains = [train for train in run.simulation.trains if train.in_service]
    yield translate("probe-picture"), None
    yield translate("probe-frame"), "–" if milliseconds is None else _figures(milliseconds)
    yield translate("probe-draw-calls"), str(work.draw_calls)
    yield translate("probe-triangles"), translate("count", value=work.triangles)
    yield translate("probe-tiles"), f"{tiles[0]} / {tiles[1]}"
    yield translate("probe-trains"), f"{len(trains)} / {sum(len(t.vehicles) for t in trains)}"


def _train(run: Run) -> Iterator[Line]:
    train = run.player
    if not (vehicles := train.vehicles):
        return
    own, head, tail = train.cab_vehicle, vehicles[0], vehicles[-1]
    yield translate("probe-air"), None
    yield translate("probe-pipe"), _figures(head.pipe_pressure, tail.pipe_pressure)
    yield translate("probe-cylinder"), _figures(head.cylinder_pressure, tail.cylinder_pressure)
    reservoirs = own.main_reservoir_pressure, own.auxiliary_reservoir_pressure
    yield translate("probe-reservoirs"), _figures(*reservoirs)
    yield translate("probe-air-used"), str(round(sum(one.air_used for one in vehicles)))
    yield translate("probe-brake-percentage"), str(round(train.brake_percentage))
    yield translate("probe-running"), None
    yield translate("probe-slip"), " ".join(map(_figures, own.axle_slips[:6]))
    yield translate("probe-rail"), translate(f"rail-{run.simulation.rail.name}")
    yield translate("probe-acceleration"), _figures(train.acceleration)
    forces = [one.coupler_force / 1000 for one in vehicles]
    yield translate("probe-couplers"), f"{max(forces):z.0f} / {-min(forces):z.0f}"
    temperatures = [f"{drive.temperature:.0f}" for one in vehicles for drive in one.drives]
    yield translate("probe-drives"), " / ".join(temperatures[:4]) or "–"
    yield translate("probe-outside"), f"{run.weather.conditions.temperature_c:z.0f}"


def _railway(run: Run) -> Iterator[Line]:
    simulation, train = run.simulation, run.player
    railway, interlocking = simulation.railway, simulation.interlocking
    yield translate("probe-railway"), None
    states = map(interlocking.route_state, range(len(railway.routes)))
    yield translate("probe-routes"), str(sum(state != RouteState.Free for state in states))
    occupied = sum(map(interlocking.is_occupied, range(len(railway.sections))))
    yield translate("probe-sections"), f"{occupied} / {len(railway.sections)}"
    if train.in_service:
        yield translate("probe-place"), f"{train.front.edge}:{train.front.s:.0f}"
        items = look_ahead(simulation, train, _SIGHT).items
        for item in [item for item in items if item.kind == AheadKind.Signal][:4]:
            name = railway.signals[item.subject].designation[:12] or str(item.subject)
            lamps = " ".join(sorted(interlocking.lamps(item.subject).lit)) or "–"
            yield f"{name}, {distance_text(item.distance)}", lamps
