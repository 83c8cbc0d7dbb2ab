"""A plain test track and the built-in fleet, for the tests of the physics."""

from functools import cache

from msgspec.structs import replace

from railsim.content import BUILTIN_FOLDER, load_spec
from railsim.sim_core import KMH, TICK, Input, Railway, Simulation, VehicleSpec
from railsim.sim_core.protection import NO_SAFETY
from railsim.sim_core.vehicle.drive import drive_of
from railsim.track_model import (
    Buffer,
    EdgeSpec,
    Geo,
    GeoPoint,
    Segment,
    TrackPosition,
    build_network,
)

GRAVITY = 9.80665
FILL, RELEASE, LAP, FULL_SERVICE, EMERGENCY = 0.0, 0.15, 0.3, 0.9, 1.0
ORIGIN = Geo(point=GeoPoint(lat=52.0, lon=10.0, height=100.0), heading_deg=90.0)
TRACTION_UNITS = ("br101", "br110", "br218", "br232", "br52", "railcar")


@cache
def builtin(name):
    return load_spec(BUILTIN_FOLDER / "vehicles" / f"{name}.ron", VehicleSpec)


def stock(name, *, brake=None, traction=None, **changes):
    """A built-in vehicle with no train protection to interfere, and with changes."""
    spec = replace(builtin(name), **{"safety": NO_SAFETY, **changes})
    if brake:
        spec = replace(spec, brake=replace(spec.brake, **brake))
    return replace(spec, drives=(drive_of(traction),)) if traction else spec


def edge(start_node, end_node, length, *, radius=None, **keys):
    segment = Segment(len=length, k0=1 / radius if radius else 0.0, dk=0.0)
    return EdgeSpec(from_=start_node, to=end_node, start=ORIGIN, segments=(segment,), **keys)


def track(length=60_000.0, *, per_mille=0.0, devices=(), **keys):
    keys = {"grade": ((0.0, per_mille),), "speed": ((0.0, 300.0),), **keys}
    return Railway(build_network([Buffer(), Buffer()], [edge(0, 1, length, **keys)], devices))


def start(vehicles, railway=None, *, kmh=0.0, at=2000.0, laden=False, **options):
    simulation = Simulation(railway or track())
    train = simulation.add_train(vehicles, TrackPosition(0, at), speed=kmh * KMH, **options)
    if laden:
        for vehicle in train.vehicles:
            vehicle.payload = vehicle.spec.max_payload
    return simulation, train


def set_levers(train, **positions):
    for name, position in positions.items():
        train.set_control(Input[name], position)


def drive_off(train, handle=1.0):
    set_levers(train, Reverser=1, BrakeValve=RELEASE, Throttle=(handle + 1) / 2)


def seconds_until(simulation, condition, *, within=600.0, every=TICK):
    began = simulation.time
    while not condition():
        assert simulation.time - began < within, f"still not so after {within} s"
        simulation.advance(every)
    return simulation.time - began


def stopping_distance(simulation, train, valve=EMERGENCY):
    before = train.distance
    train.set_control(Input.BrakeValve, valve)
    seconds_until(simulation, lambda: abs(train.speed) < 0.01)
    return train.distance - before


def held_at(spec, kmh, railway=None, **options):
    """A vehicle so heavy that it keeps its speed: a roller rig."""
    rig = replace(spec, mass_empty=1e12, max_payload=0.0)
    simulation, train = start([rig], railway, kmh=kmh, **options)
    set_levers(train, Reverser=1, BrakeValve=RELEASE)
    return simulation, train
