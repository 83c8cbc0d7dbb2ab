"""Measures a vehicle by running it on the real core, on a straight test track.

Train protection and Lua scripts are left out, so that nothing intervenes.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from railsim.content import BUILTIN_FOLDER, LineSpec, compile_line, load_spec, loads
from railsim.sim_core import KMH, Input, RailCondition, Simulation, Train, VehicleSpec
from railsim.sim_core.blocks import block_kinds
from railsim.sim_core.controls import VALVE_EMERGENCY, VALVE_RELEASE
from railsim.sim_core.protection.spec import NO_SAFETY
from railsim.sim_core.units import AIR_DENSITY
from railsim.sim_core.vehicle.spec import Davis
from railsim.track_model import TrackPosition

Report = Callable[[float], None]
STARTED_KMH, STARTING_SECONDS = 15.0, 180.0
"""A load can be started if it reaches that speed in that time."""

_LINE = """(
    name: "", electrification: "{supply}", nodes: [Buffer, Buffer],
    edges: [(
        from: 0, to: 1, segments: [(len: {length}, k0: 0.0, dk: 0.0)], grade: [(0.0, {grade})],
        start: Geo(point: (lat: 51.0, lon: 10.0, height: 200.0), heading_deg: 0.0),
    )],
)"""
_FASTEST_KMH = 400.0
_POINTS, _SPACING = 29, 1100.0
_SETTLING = 40.0
_HELD = 1e6  # as a factor of rotating mass: no force changes the speed
_BEAT = 0.5
_LONGEST_RUN = 900.0
_START = 2000.0
_HEAVIEST = 20_000_000.0


class Curves(NamedTuple):
    """Forces at the wheel in kN by speed, before the limit of adhesion."""

    speed_kmh: list[float]
    effort_kn: list[float]
    dynamic_brake_kn: list[float]
    emergency_brake_kn: list[float]
    resistance_kn: list[float]


class Conditions(NamedTuple):
    load_t: float = 300.0
    gradient_per_mille: float = 10.0
    rail: RailCondition = RailCondition.Dry


class Trace(NamedTuple):
    seconds: list[float]
    metres: list[float]
    speed_kmh: list[float]

    def reaching(self, speed_kmh: float) -> tuple[float, float] | None:
        """The time and the distance at which it first had that speed."""
        after = next((n for n, speed in enumerate(self.speed_kmh) if speed >= speed_kmh), 0)
        if not after:
            return None
        around = slice(after - 1, after + 1)
        time, way = (np.interp(speed_kmh, self.speed_kmh[around], one[around]) for one in self[:2])
        return float(time), float(way)


class Results(NamedTuple):
    """Accelerating and braking are on the level with the load. No drive gives no `accelerating`."""

    accelerating: Trace | None
    braking: Trace
    heaviest_load_t: float | None


def top_speed_kmh(spec: VehicleSpec) -> float:
    return min(spec.dial_speed_kmh, _FASTEST_KMH)


def curves(spec: VehicleSpec) -> Curves:
    """As on a roller rig: one copy of it for each speed, each held at that speed."""
    speeds = np.linspace(0, top_speed_kmh(spec), _POINTS)
    speeds[0], speeds[-1] = 0.5, speeds[-1] - 0.5
    simulation = _track(spec, _POINTS * _SPACING + 4 * _SETTLING * speeds[-1] * KMH)
    simulation.unlimited_adhesion = True
    held = replace(_bare(spec), rotating_mass_factor=_HELD)
    trains = [
        simulation.add_train([held], TrackPosition(0, (n + 1) * _SPACING, 1), speed=speed * KMH)
        for n, speed in enumerate(speeds)
    ]

    def measure(handle: float, valve: float, seconds: float, force: str) -> list[float]:
        for train in trains:
            _set_handles(train, handle)
            train.set_control(Input.BrakeValve, valve)
        simulation.advance(seconds)
        readings = []
        # A steam engine's effort beats with its strokes.
        for _ in range(5):
            simulation.advance(0.2)
            readings.append([abs(getattr(train.vehicles[0], force)) for train in trains])
        return [float(newtons) / 1000 for newtons in np.mean(readings, axis=0)]

    effort = dynamic = [0.0] * _POINTS
    if spec.fitted_drives:
        effort = measure(1, VALVE_RELEASE, _SETTLING, "tractive_effort")
        dynamic = measure(-1, VALVE_RELEASE, _SETTLING, "dynamic_brake_force")
    emergency = measure(0, VALVE_EMERGENCY, _SETTLING, "brake_force")
    davis, metres_a_second = spec.davis, speeds * KMH
    drag = davis.c if spec.cw_a is None else AIR_DENSITY * spec.cw_a / 2
    resistance = (davis.a + davis.b * metres_a_second + drag * metres_a_second**2) / 1000
    return Curves(speeds.tolist(), effort, dynamic, emergency, resistance.tolist())


def run_trials(spec: VehicleSpec, conditions: Conditions, report: Report) -> Results:
    is_powered = bool(spec.fitted_drives)
    vehicles = _train(spec, conditions.load_t * 1000 * is_powered)
    top = top_speed_kmh(spec)
    accelerating = heaviest = None
    if is_powered:
        accelerating = _accelerate(vehicles, conditions.rail, 0.0, top - 1, _LONGEST_RUN)
        report(0.15)
        heaviest = _heaviest_load(spec, conditions, report) / 1000
    return Results(accelerating, _brake(vehicles, conditions.rail, top), heaviest)


def _heaviest_load(spec: VehicleSpec, conditions: Conditions, report: Report) -> float:
    """To within 2 %, by halving the ratio between a load that starts and one that does not."""

    def starts(kilograms: float) -> bool:
        rail, grade = conditions.rail, conditions.gradient_per_mille
        trace = _accelerate(_train(spec, kilograms), rail, grade, STARTED_KMH, STARTING_SECONDS)
        return trace.speed_kmh[-1] >= STARTED_KMH

    light, heavy, rounds = 1000.0, _HEAVIEST, 9
    if not starts(light):
        return 0.0
    for done in range(rounds):
        report(0.2 + 0.75 * done / rounds)
        middle = math.sqrt(light * heavy)
        light, heavy = (middle, heavy) if starts(middle) else (light, middle)
    return light


def _accelerate(
    vehicles: Sequence[VehicleSpec],
    rail: RailCondition,
    grade: float,
    goal_kmh: float,
    limit: float,
) -> Trace:
    """From a stand, by a driver who sands, and eases off while the wheels spin."""
    simulation = _track(vehicles[0], 2 * _START + limit * goal_kmh * KMH, grade)
    simulation.rail = rail
    train = simulation.add_train(vehicles, TrackPosition(0, _START, 1))
    leader, handle, trace = train.vehicles[0], 1.0, Trace([0.0], [0.0], [0.0])
    train.set_control(Input.Reverser, 1)
    train.set_control(Input.BrakeValve, VALVE_RELEASE)
    # The clock starts once the brake is off. Until then the load is held, as a driver would.
    while simulation.time < 120 and max(one.cylinder_pressure for one in train.vehicles) > 0.6:
        simulation.advance(_BEAT)
    began, start = simulation.time, leader.distance
    while trace.seconds[-1] < limit and -10 < trace.speed_kmh[-1] < goal_kmh:
        is_spinning = leader.slip > 0.3
        handle = min(max(handle + (-0.06 if is_spinning else 0.02), 0.1), 1.0)
        _set_handles(train, handle)
        train.set_control(Input.Sanding, handle < 1)
        simulation.advance(_BEAT)
        _note(trace, simulation.time - began, leader.distance - start, train)
        recent = trace.speed_kmh[-int(30 / _BEAT) :]
        if trace.seconds[-1] > 60 and max(recent) - min(recent) < 0.1:
            break
    return trace


def _brake(vehicles: Sequence[VehicleSpec], rail: RailCondition, speed_kmh: float) -> Trace:
    simulation = _track(vehicles[0], 2 * _START + _LONGEST_RUN * speed_kmh * KMH)
    simulation.rail = rail
    train = simulation.add_train(vehicles, TrackPosition(0, _START, 1), speed=speed_kmh * KMH)
    train.set_control(Input.BrakeValve, VALVE_EMERGENCY)
    trace = Trace([0.0], [0.0], [speed_kmh])
    while trace.speed_kmh[-1] > 0.05 and simulation.time < _LONGEST_RUN:
        simulation.advance(_BEAT)
        _note(trace, simulation.time, train.distance, train)
    return trace


def _note(trace: Trace, seconds: float, metres: float, train: Train) -> None:
    for column, value in zip(trace, (seconds, metres, train.speed / KMH), strict=True):
        column.append(value)


def _set_handles(train: Train, handle: float) -> None:
    for control in (Input.Throttle, Input.Throttle1, Input.Throttle2, Input.Throttle3):
        train.set_control(control, (handle + 1) / 2)


def _bare(spec: VehicleSpec) -> VehicleSpec:
    return replace(spec, safety=NO_SAFETY, script=None, graph=None, model=None)


def _train(spec: VehicleSpec, load: float) -> list[VehicleSpec]:
    """The load is one vehicle: the built-in coach, with mass, resistance and brake to scale."""
    if load < 10:
        return [_bare(spec)]
    coach = _bare(_coach())
    scale, brake = load / coach.mass_empty, coach.brake
    scaled = replace(
        coach,
        mass_empty=load,
        max_payload=0.0,
        v_max=_FASTEST_KMH,
        davis=Davis(a=coach.davis.a * scale, b=coach.davis.b * scale, c=coach.davis.c * scale),
        cw_a=None if coach.cw_a is None else coach.cw_a * scale,
        coupler=spec.coupler,
        brake=replace(
            brake,
            medium=spec.brake.medium,
            max_force=brake.max_force * scale,
            mg_force=brake.mg_force * scale,
        ),
    )
    return [_bare(spec), scaled]


@cache
def _coach() -> VehicleSpec:
    return load_spec(BUILTIN_FOLDER / "vehicles" / "coach.ron", VehicleSpec)


def _track(spec: VehicleSpec, length: float, grade: float = 0.0) -> Simulation:
    """Under the supply that the vehicle takes."""
    options = block_kinds()["pantograph"].parameters["system"].options
    supplies = (name for name, systems in options.items() if systems[0] in spec.supply.systems)
    text = _LINE.format(supply=next(supplies, "none"), length=float(length), grade=float(grade))
    return Simulation(compile_line(loads(text, LineSpec)).railway)
