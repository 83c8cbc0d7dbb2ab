import pytest
from msgspec.structs import replace
from railways import Layout, Station, consist, place, run_until, timetable, without_sifa

from railsim.schema import InputError
from railsim.sim_core import KMH, Input, Railway, Simulation
from railsim.sim_core.signalling import (
    DistantAspect,
    FlankSignal,
    FlankSwitch,
    MainAspect,
    Movement,
    Obstacle,
    RouteKind,
    RouteSpec,
    RouteState,
    SectionSpec,
    ShuntAspect,
    SignalKind,
    derive_routes,
)
from railsim.track_model import Facing, SwitchPosition

STRAIGHT, DIVERGING = SwitchPosition
WEST, EAST = Station.WEST_SWITCH, Station.EAST_SWITCH


@pytest.fixture
def station():
    return Station().open()


def test_a_switch_takes_its_throw_time(station):
    assert station.box.set_switch(WEST, DIVERGING)
    station.simulation.advance(1.9)
    assert station.box.is_moving(WEST)
    assert station.box.switches[WEST] == STRAIGHT
    station.simulation.advance(0.1)
    assert not station.box.is_moving(WEST)
    assert station.box.switches[WEST] == DIVERGING


@pytest.mark.parametrize(("s", "free"), [(50, False), (150, True)])
def test_a_switch_under_a_train_refuses_even_before_the_first_tick(station, s, free):
    place(station.simulation, 2, s)
    assert station.box.set_switch(WEST, DIVERGING) == free


def test_a_trailed_switch_halts_the_train_and_must_be_thrown_again(station):
    train = place(station.simulation, 3, 695, kmh=10)
    station.simulation.advance(5)
    assert train.front[:2] == (3, pytest.approx(700, abs=0.5))
    assert station.box.is_trailed(EAST)
    station.box.set_switch(EAST, STRAIGHT)
    assert station.box.is_moving(EAST)
    assert not station.box.is_trailed(EAST)


def test_a_signal_clears_only_when_the_switches_of_its_route_lie_and_are_locked(station):
    box, route = station.box, station.route(station.A, station.N2)
    assert box.request_route(route)
    assert box.route_state(route) == RouteState.Requested
    assert box.aspect(station.A).at_stop
    station.simulation.advance(2)
    assert box.route_state(route) == RouteState.Locked
    assert (box.aspect(station.A).main, box.aspect(station.A).speed) == (MainAspect.ProceedSlow, 40)
    assert not box.set_switch(WEST, STRAIGHT)


@pytest.mark.parametrize(
    ("first", "second", "obstacle"),
    [
        ("A N1", "A N2", Obstacle.RouteInUse),
        ("A N1", "F P1", Obstacle.SectionReserved),
        ("A N1", "N2 B", Obstacle.SectionReserved),
        ("N1 B", "N2 B", Obstacle.SignalHeld),
        ("A N1", "N1 B", None),
        ("N1 B", "A N1", None),
        ("P2 P2", "N1 B", None),
    ],
)
def test_routes_exclude_each_other_unless_one_leads_into_the_other(
    station, first, second, obstacle
):
    first, second = ([getattr(station, name) for name in one.split()] for one in (first, second))
    station.set_route(*first)
    refusal = station.box.refusal(station.route(*second))
    assert (refusal and refusal.obstacle) == obstacle
    assert station.box.request_route(station.route(*second)) == (obstacle is None)


@pytest.mark.parametrize("edge", [2, 4], ids=["path", "overlap"])
def test_a_train_route_needs_its_path_and_overlap_free(station, edge):
    place(station.simulation, edge, 250)
    refusal = station.box.refusal(station.route(station.A, station.N1))
    assert str(refusal) == f"section {edge} is occupied"


def test_a_signal_drops_when_something_enters_its_overlap(station):
    station.set_route(station.A, station.N1)
    place(station.simulation, 4, 250)
    station.simulation.advance(0.1)
    assert station.box.aspect(station.A).at_stop


def test_a_train_frees_its_route_behind_it_and_the_overlap_by_stopping(station):
    simulation, box = station.simulation, station.box
    route = station.set_route(station.A, station.N1)
    train = station.drive(0, 2500, stops=timetable((2, 500, 0)), kmh=60)
    run_until(simulation, lambda: train.front.edge == 1, 100)
    assert box.route_state(route) == RouteState.Occupied
    assert box.aspect(station.A).at_stop
    run_until(simulation, lambda: train.edges == (2,), 100)
    assert box.refusal(station.route(station.N2, station.B)) == (Obstacle.SectionReserved, 4)
    run_until(simulation, lambda: box.route_state(route) == RouteState.Free, 100)
    assert abs(train.speed) < 0.1
    assert box.request_route(station.route(station.A, station.N2))
    assert train.signals_passed_at_stop == train.protection.forced_brakings == 0


def test_a_diverging_speed_holds_through_the_station_and_until_the_rear_is_past_the_last_switch():
    station = Station(diverging_speed=60).open()
    routes = [station.set_route(station.A, station.N2), station.set_route(station.N2, station.B)]
    train = station.drive(0, 1000, kmh=120)
    fastest = dict.fromkeys(range(6), 0.0)

    def note():
        for edge in train.edges:
            fastest[edge] = max(fastest[edge], train.speed / KMH)

    run_until(station.simulation, lambda: train.front[:2] > (5, 1000), 400, note)
    assert 55 < fastest[1] <= 60
    assert fastest[3] <= 60
    assert fastest[5] > 80
    assert [station.box.route_state(route) for route in routes] == [
        RouteState.Free,
        RouteState.Occupied,
    ]
    assert train.protection.forced_brakings == 0


def test_a_cancelled_route_stays_locked_for_an_approaching_train(station):
    box, route = station.box, station.set_route(station.A, station.N2)
    assert box.cancel_route(route)
    assert box.route_state(route) == RouteState.Free
    station.drive(0, 1200, kmh=60)
    station.set_route(station.A, station.N2)
    assert box.cancel_route(route)
    assert box.aspect(station.A).at_stop
    station.simulation.advance(89)
    assert not box.set_switch(WEST, STRAIGHT)
    station.simulation.advance(2)
    assert box.set_switch(WEST, STRAIGHT)


def test_a_shunting_route_leads_into_an_occupied_track_under_sh1_with_the_magnet_off(station):
    simulation, box = station.simulation, station.box
    place(simulation, 2, 600)
    route = station.set_route(station.A, station.N1, RouteKind.Shunt)
    assert box.lamps(station.A).lit == ("red", "sh1")
    train = without_sifa(place(simulation, 0, 2950, consist(cars=0), kmh=24))
    run_until(simulation, lambda: train.front.edge == 1, 20)
    assert box.movement(train.index) == Movement.Shunting
    assert box.aspect(station.A).shunt is None
    assert box.signalled_limit(train.index) == pytest.approx(25 * KMH)
    assert train.signals_passed_at_stop == train.protection.forced_brakings == 0
    run_until(simulation, lambda: train.edges == (2,), 100)
    train.set_control(Input.DirectBrake, 1)
    run_until(simulation, lambda: box.route_state(route) == RouteState.Free, 60)


def test_the_magnet_stays_off_for_a_locomotive_that_propels_its_wagons_past_sh1(station):
    station.set_route(station.A, station.N1, RouteKind.Shunt)
    train = without_sifa(place(station.simulation, 0, 2850, kmh=-24, direction=-1))
    run_until(station.simulation, lambda: train.front.edge == 1, 60)
    assert station.box.lamps(station.A).lit == ("red",)
    assert train.protection.forced_brakings == 0


def test_an_unused_shunting_route_lapses_after_five_minutes(station):
    route = station.set_route(station.A, station.N1, RouteKind.Shunt)
    station.simulation.advance(295)
    assert station.box.route_state(route) == RouteState.Locked
    station.simulation.advance(5)
    assert station.box.route_state(route) == RouteState.Free


class Siding(Station):
    """A siding with a shunting signal and a track lock, which joins the main line before signal N.

    ```
    ──0──A──1──┬──3──Sh──N──4──
    ──2──Ls──Gs┘
    ```
    """

    def __init__(self):
        Layout.__init__(self)
        for start, end, length in (
            (0, 1, 2000),
            (1, 2, 200),
            (3, 2, 400),
            (2, 4, 600),
            (4, 5, 3000),
        ):
            self.track(start, end, length)
        self.switch(2, root=3, straight=1, diverging=2)
        self.A = self.signal(SignalKind.Main, 0, 1990, requires_route=True)
        self.Ls = self.signal(SignalKind.Shunting, 2, 350)
        self.Gs = self.signal(SignalKind.TrackLock, 2, 360, requires_route=True)
        self.N = self.signal(SignalKind.Main, 3, 590, requires_route=True)


def test_a_unit_leaves_its_siding_as_a_shunt_and_the_station_as_a_train():
    siding = Siding().open()
    simulation, box = siding.simulation, siding.box
    assert box.aspect(siding.Gs).at_stop
    train = siding.drive(2, 335, consist(cars=1), timetable((4, 2500, 0)))
    fastest = []
    run_until(
        simulation, lambda: train.front[:2] > (3, 530), 300, lambda: fastest.append(train.speed)
    )
    assert 20 < max(fastest) / KMH <= 25
    assert box.movement(train.index) == Movement.Shunting
    simulation.advance(60)
    assert box.aspect(siding.Gs).at_stop
    assert box.aspect(siding.Ls).shunt == ShuntAspect.Stop
    assert train.front.edge == 3
    siding.set_route(siding.N, siding.N)
    run_until(simulation, lambda: train.speed > 60 * KMH, 200)
    assert box.movement(train.index) == Movement.Train
    assert train.signals_passed_at_stop == train.protection.forced_brakings == 0


def test_a_track_lock_that_protects_a_flank_keeps_the_siding_shut():
    siding = Siding().open()
    siding.set_route(siding.A, siding.N)
    train = siding.drive(2, 300, consist(cars=1))
    siding.simulation.advance(120)
    assert train.front[:2] < (2, 350)
    refusal = siding.box.refusal(siding.route(siding.Ls, siding.N, RouteKind.Shunt))
    assert refusal == (Obstacle.SignalHeld, siding.Gs)


def test_a_shunting_signal_within_a_train_route_shows_sh1_and_does_not_slow_the_train():
    siding = Siding()
    within = siding.signal(SignalKind.Shunting, 3, 100)
    siding.open().set_route(siding.A, siding.N)
    assert siding.box.aspect(within).shunt == ShuntAspect.Proceed
    train = siding.drive(0, 1900, kmh=50)
    run_until(siding.simulation, lambda: train.front[:2] > (3, 120), 60)
    assert train.speed > 40 * KMH
    assert siding.box.movement(train.index) == Movement.Train
    assert siding.box.aspect(within).shunt == ShuntAspect.Stop


def test_a_derived_route_has_its_switches_path_overlap_and_flank(station):
    routes = station.simulation.railway.routes
    assert routes[station.route(station.A, station.N1)] == RouteSpec(
        station.A,
        station.N1,
        switches=((WEST, STRAIGHT),),
        sections=(1, 2),
        overlap=(4,),
        flank=(FlankSignal(station.P2),),
    )
    assert routes[station.route(station.N2, station.B)].diverging
    assert derive_routes(station.simulation.railway).routes == routes


@pytest.mark.parametrize(("speed", "overlap"), [(30, ()), (40, (4,)), (100, (4,))])
def test_an_entry_at_30_needs_no_overlap(speed, overlap):
    station = Station(diverging_speed=speed).open()
    assert (
        station.simulation.railway.routes[station.route(station.A, station.N2)].overlap == overlap
    )


def test_the_switches_of_a_crossover_protect_parallel_routes_from_each_other():
    layout = Layout()
    for start, end in ((0, 1), (1, 2), (3, 4), (4, 5), (1, 4)):
        layout.track(start, end, 500)
    layout.switch(1, root=0, straight=1, diverging=4)
    layout.switch(4, root=3, straight=2, diverging=4)
    layout.signal(SignalKind.Main, 0, 400, requires_route=True)
    layout.signal(SignalKind.Main, 3, 100, Facing.Backward, requires_route=True)
    simulation = Simulation(derive_routes(layout.railway()))
    routes = simulation.railway.routes
    east, west = (
        next(n for n, r in enumerate(routes) if r.sections == (section,)) for section in (1, 2)
    )
    assert routes[east].flank == (FlankSwitch(4, STRAIGHT),)
    assert simulation.interlocking.request_route(east)
    assert not simulation.interlocking.set_switch(4, DIVERGING)
    assert simulation.interlocking.request_route(west)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"sections": [SectionSpec((7,))]}, r"sections\[0\]: `edges` names edge 7"),
        ({"routes": [RouteSpec(0, 0)]}, r"routes\[0\]: `entry` names signal 0, .* no signals"),
    ],
)
def test_an_index_that_leads_nowhere_is_refused(parts, message):
    with pytest.raises(InputError, match=message):
        Railway(Layout().line(100).railway().network, **parts)


def test_commands_name_what_does_not_exist(station):
    with pytest.raises(InputError, match="node 1 is not a switch"):
        station.box.set_switch(1, DIVERGING)
    with pytest.raises(InputError, match="no route -1"):
        station.box.request_route(-1)


@pytest.mark.parametrize("is_restored", [False, True])
def test_an_entry_signal_announces_the_exit_that_its_route_leads_to(is_restored):
    station = Station()
    station.signals[station.A] = replace(station.signals[station.A], next=station.N1)
    box = station.open().box
    station.set_route(station.A, station.N2)
    if is_restored:
        station.simulation.restore(station.simulation.snapshot())
    assert box.aspect(station.A).distant == DistantAspect.ExpectStop
    station.set_route(station.N2, station.B)
    assert box.aspect(station.N1).at_stop
    assert box.aspect(station.A).distant == DistantAspect.ExpectSlow
