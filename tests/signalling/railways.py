"""Small railways and trains for the tests of signalling and driving."""

from functools import cache, partial

from msgspec.structs import replace

from railsim.ai_driver import Drivers
from railsim.content import BUILTIN_FOLDER, LineSpec, compile_line, load_spec
from railsim.sim_core import KMH, Input, Railway, Simulation, VehicleSpec
from railsim.sim_core.operations.timetable import Stop, Timetable
from railsim.sim_core.signalling import (
    RouteKind,
    SectionSpec,
    SignalKind,
    SignalSpec,
    derive_routes,
)
from railsim.track_model import (
    Activation,
    BlockMarkerPayload,
    Buffer,
    Device,
    DeviceKind,
    EdgeSpec,
    Facing,
    Frequency,
    Geo,
    GeoPoint,
    Joint,
    LineConductorPayload,
    MagnetPayload,
    Segment,
    Switch,
    TrackPosition,
    build_network,
)


@cache
def vehicle(name, **safety):
    spec = load_spec(BUILTIN_FOLDER / "vehicles" / f"{name}.ron", VehicleSpec)
    return replace(spec, safety=replace(spec.safety, **safety)) if safety else spec


def express():
    """A train for 200 km/h."""
    return [vehicle("br101"), *[replace(vehicle("coach"), v_max=200.0)] * 3]


def consist(loco="br101", cars=3, car="coach", **safety):
    return [vehicle(loco, **safety), *[vehicle(car)] * cars]


@cache
def musterbahn():
    return compile_line(load_spec(BUILTIN_FOLDER / "lines/musterbahn.ron", LineSpec)).railway


def timetable(*stops):
    """Each stop is `(edge, s, departure)`."""
    calls = [Stop(name="Halt", edge=e, s=s, arrival=time, departure=time) for e, s, time in stops]
    return Timetable(number="1", stops=tuple(calls))


class Layout:
    """Builds a railway item by item. Every edge is a section of the same index."""

    def __init__(self):
        self.edges, self.devices, self.signals, self.switches = [], [], [], {}

    def track(self, start, end, length, **profiles):
        """An edge between two nodes. Geometry plays no part in signalling, so all lie alike."""
        place = Geo(GeoPoint(52, 10, 100), 90)
        self.edges.append(EdgeSpec(start, end, place, (Segment(length, 0, 0),), **profiles))
        return len(self.edges) - 1

    def line(self, *lengths, **profiles):
        for number, length in enumerate(lengths):
            self.track(number, number + 1, length, **profiles)
        return self

    def switch(self, node, root, straight, diverging, throw_time=2.0):
        legs = [(edge, self.edges[edge].to == node) for edge in (root, straight, diverging)]
        self.switches[node] = Switch(*legs, throw_time)

    def device(self, kind, edge, s, payload=None, facing=Facing.Forward, offset=0.0):
        self.devices.append(Device(kind, edge, s, facing, offset, payload))
        return len(self.devices) - 1

    def magnet(self, frequency, edge, s, signal=None, facing=Facing.Forward):
        when = Activation.WhenRestrictive if frequency == Frequency.Hz1000 else Activation.WhenStop
        self.device(DeviceKind.Magnet, edge, s, MagnetPayload(frequency, signal, when), facing)

    def signal(self, kind, edge, s, facing=Facing.Forward, **options):
        """A signal with the magnets that belong at it."""
        index, device = len(self.signals), self.device(DeviceKind.Signal, edge, s, None, facing)
        self.signals.append(SignalSpec(kind=kind, device=device, **options))
        if kind.is_distant:
            self.magnet(Frequency.Hz1000, edge, s, index, facing)
        if kind.is_main:
            self.magnet(Frequency.Hz2000, edge, s, index, facing)
            before = s - 250 * facing.direction
            if 0 < before < self.edges[edge].segments[0].len:
                self.magnet(Frequency.Hz500, edge, before, index, facing)
        return index

    def block(self, edge, guarded, **options):
        """A main signal at the end of an edge with its distant signal. Returns the main signal."""
        s = self.edges[edge].segments[0].len - 10
        main = self.signal(SignalKind.Main, edge, s, guarded=guarded, **options)
        self.signal(SignalKind.Distant, edge, s - 1000, next=main)
        return main

    def cable(self, edge, s, length, **options):
        self.device(DeviceKind.LineConductor, edge, s, LineConductorPayload(length, **options))

    def marker(self, edge):
        self.device(DeviceKind.BlockMarker, edge, 0.0, BlockMarkerPayload(edge))

    def railway(self, **parts):
        ends = [node for edge in self.edges for node in (edge.from_, edge.to)]
        nodes = [
            self.switches.get(node, Joint() if ends.count(node) == 2 else Buffer())
            for node in range(max(ends) + 1)
        ]
        sections = [SectionSpec((edge,)) for edge in range(len(self.edges))]
        return Railway(
            build_network(nodes, self.edges, self.devices), sections, self.signals, **parts
        )


def place(simulation, edge, s, vehicles=None, *, kmh=0.0, direction=1, **options):
    front = TrackPosition(edge, s, direction)
    return simulation.add_train(vehicles or consist(), front, speed=kmh * KMH, **options)


def driven(railway, edge, s, vehicles=None, stops=None, **options):
    """A simulation with one train and its driver."""
    simulation, drivers = Simulation(railway), Drivers()
    simulation.controllers.append(drivers)
    train = place(simulation, edge, s, vehicles, **options)
    drivers.assign(train, stops)
    return simulation, train, drivers


def run_until(simulation, condition, seconds, each_tick=None):
    for _ in range(round(seconds * 10)):
        if condition():
            return
        if each_tick:
            each_tick()
        simulation.advance(0.1)
    raise AssertionError(f"not reached within {seconds} s: {simulation.trains}")


def tap(simulation, train, control):
    for position in (1, 0):
        train.set_control(control, position)
        simulation.advance(0.1)


def without_sifa(train):
    train.set_control(Input.SifaIsolation, 1)
    return train


class Station(Layout):
    """A passing loop on a single line, with its routes derived.

    ```
    ──0──A──1──┬─P1──2──N1─┬──4──F──5──B──6──
               └─P2──3──N2─┘
    ```
    """

    WEST_SWITCH, EAST_SWITCH = 2, 3

    def __init__(self, *, diverging_speed=None, **entry_options):
        super().__init__()
        for start, end, length in ((0, 1, 3000), (1, 2, 200), (2, 3, 700), (2, 3, 700)):
            self.track(start, end, length)
        for start, end, length in ((3, 4, 300), (4, 5, 3000), (5, 6, 2000)):
            self.track(start, end, length)
        self.switch(2, root=1, straight=2, diverging=3)
        self.switch(3, root=4, straight=2, diverging=3)
        main = partial(self.signal, SignalKind.Main, requires_route=True)
        self.N1, self.N2 = main(2, 660), main(3, 660)
        self.P1, self.P2 = main(2, 40, Facing.Backward), main(3, 40, Facing.Backward)
        self.F = main(5, 10, Facing.Backward)
        self.A = self.block(
            0, (), requires_route=True, diverging_speed=diverging_speed, **entry_options
        )
        self.a = self.A + 1
        self.B = self.block(5, (6,))

    def open(self, **parts):
        self.simulation = Simulation(derive_routes(self.railway(**parts)))
        self.box = self.simulation.interlocking
        return self

    def route(self, entry, exit_signal, kind=RouteKind.Train):
        routes = [(route.entry, route.exit, route.kind) for route in self.simulation.railway.routes]
        return routes.index((entry, exit_signal, kind))

    def set_route(self, *ends):
        route = self.route(*ends)
        assert self.box.request_route(route), self.box.refusal(route)
        self.simulation.advance(2.5)
        return route

    def drive(self, edge, s, vehicles=None, stops=None, **options):
        drivers = Drivers()
        self.simulation.controllers.append(drivers)
        train = place(self.simulation, edge, s, vehicles, **options)
        drivers.assign(train, stops)
        return train
