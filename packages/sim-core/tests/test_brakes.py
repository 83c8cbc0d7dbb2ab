"""The air brake against the UIC figures, and each of its fittings."""

import pytest
from proving_ground import (
    EMERGENCY,
    FILL,
    FULL_SERVICE,
    LAP,
    RELEASE,
    drive_off,
    held_at,
    seconds_until,
    set_levers,
    start,
    stock,
    stopping_distance,
    track,
)

from railsim.schema import InputError
from railsim.sim_core import (
    KMH,
    STEP,
    BrakePosition,
    Input,
    RailCondition,
    Retainer,
    service_position,
)
from railsim.sim_core.vehicle.brake import (
    BrakeMedium,
    CustomFriction,
    EpBrake,
    Friction,
    LoadBraking,
    Valve,
    ValvePreset,
)

LOCO, COACH, EAOS = stock("br101"), stock("coach"), stock("eaos")
FREIGHT = [LOCO] + [EAOS] * 40
# Stopping distance in m = C/(λ + D), for an emergency stop of a train on the level.
TRAIN_FORMULA = {100: (61300, 8.9), 120: (91633, 11.6), 140: (130995, 11.6), 160: (176714, 11.6)}


def released(vehicles, **options):
    """Standing, with the brake charged and released."""
    return start(vehicles, kmh=1e-9, **options)


def settle(simulation, train, valve, seconds=90):
    train.set_control(Input.BrakeValve, valve)
    simulation.advance(seconds)


@pytest.mark.parametrize("laden", [False, True])
@pytest.mark.parametrize(
    ("names", "kmh"),
    [
        (names, kmh)
        for names in (
            ["br101"] + ["coach"] * 3,
            ["br101"] + ["coach"] * 5,
            ["br101"] + ["coach"] * 12,
            ["br110"] + ["coach"] * 5,
            ["br218"] + ["coach"] * 4,
            ["br232"] + ["coach"] * 5,
            ["railcar"],
            ["railcar"] * 2,
        )
        for kmh in TRAIN_FORMULA
        if kmh <= stock(names[0]).v_max
    ],
    ids=lambda value: f"{value[0]}+{len(value) - 1}" if isinstance(value, list) else value,
)
def test_a_passenger_train_stops_as_its_braked_weight_promises(names, kmh, laden):
    simulation, train = start([stock(name) for name in names], kmh=kmh, laden=laden)
    c, d = TRAIN_FORMULA[kmh]
    expected = c / (train.brake_percentage + d)
    assert stopping_distance(simulation, train) == pytest.approx(expected, rel=0.10)


def test_the_brake_percentage_is_braked_weight_over_mass():
    _, express = start([LOCO] + [COACH] * 5)
    assert express.brake_percentage == pytest.approx(100 * (90 + 5 * 45) / (84 + 5 * 42))
    _, freight = start([LOCO, EAOS, EAOS])
    freight.vehicles[0].brake_position = BrakePosition.G
    freight.vehicles[2].take_load(0)
    assert freight.brake_percentage == pytest.approx(100 * (62 + 0.4 * 55 + 55) / (84 + 21 + 78))


@pytest.mark.parametrize(
    "name", ["br101", "br110", "br218", "br232", "br52", "railcar", "coach", "eaos", "eaos_k"]
)
@pytest.mark.parametrize(
    ("position", "fill", "release"),
    [
        (BrakePosition.G, (18, 30), (45, 60)),
        (BrakePosition.P, (3, 5), (15, 20)),
        (BrakePosition.R, (3, 5), (15, 20)),
    ],
    ids="GPR",
)
def test_cylinders_fill_and_release_in_the_uic_times(name, position, fill, release):
    simulation, train = released([LOCO, stock(name)], laden=True)
    vehicle = train.vehicles[1]
    vehicle.brake_position = position
    train.set_control(Input.BrakeValve, EMERGENCY)
    filled = seconds_until(simulation, lambda: vehicle.cylinder_pressure >= 0.95 * 3.8)
    assert fill[0] <= filled <= fill[1]
    settle(simulation, train, FULL_SERVICE)
    assert vehicle.cylinder_pressure == pytest.approx(3.8, abs=0.1)
    train.set_control(Input.BrakeValve, RELEASE)
    assert (
        release[0]
        <= seconds_until(simulation, lambda: vehicle.cylinder_pressure <= 0.4)
        <= release[1]
    )


@pytest.mark.parametrize(
    ("changes", "seconds"),
    [
        ({"apply_time_p": 9.0}, 9.0),
        ({"apply_time_p": None}, 4.0),
        ({"apply_time_p": None, "pilot_controlled": True}, 2.0),
    ],
)
def test_a_cylinder_fills_in_its_stated_time_or_else_the_usual_one(changes, seconds):
    simulation, train = released([LOCO, stock("coach", brake=changes)])
    train.set_control(Input.BrakeValve, EMERGENCY)
    taken = seconds_until(
        simulation, lambda: train.vehicles[1].cylinder_pressure >= 3.61, every=STEP
    )
    assert taken == pytest.approx(seconds, abs=0.15)


@pytest.mark.parametrize("wagon", ["eaos", "eaos_k"])
def test_an_emergency_drop_travels_along_40_wagons_at_250_to_330_metres_a_second(wagon):
    simulation, train = released([LOCO] + [stock(wagon)] * 40)
    last = train.vehicles[-1]
    train.set_control(Input.BrakeValve, EMERGENCY)
    taken = seconds_until(simulation, lambda: last.pipe_pressure < 4.7, every=STEP)
    assert 250 <= (train.length - 19.1 / 2 - 7) / taken <= 330


@pytest.mark.parametrize(("drop", "seconds", "applies"), [(0.6, 6.0, True), (0.3, 60.0, False)])
def test_a_valve_responds_to_a_brisk_fall_and_ignores_a_creeping_one(drop, seconds, applies):
    leak = drop / seconds * 20 * 60  # l/min from a pipe of 20 l
    simulation, train = released([stock("coach", brake={"leakage": leak})])
    simulation.advance(1.2 if applies else 60)
    assert (train.vehicles[0].cylinder_pressure > 0) == applies


@pytest.mark.parametrize("drop", [0.5, 0.9, 1.5])
def test_the_cylinder_follows_the_pipe_in_steps_both_ways(drop):
    simulation, train = released([LOCO, COACH, COACH])
    expected = 3.8 * (drop - 0.3) / 1.2
    for before in (RELEASE, FULL_SERVICE):
        settle(simulation, train, before)
        settle(simulation, train, service_position(drop))
        assert train.vehicles[2].pipe_pressure == pytest.approx(5 - drop, abs=0.01)
        assert train.vehicles[2].cylinder_pressure == pytest.approx(expected, abs=0.03)


def test_a_first_step_and_its_release_reach_every_wagon_of_a_long_train():
    simulation, train = released(FREIGHT)
    settle(simulation, train, service_position(0.5), 40)
    assert all(0.55 < vehicle.cylinder_pressure < 0.8 for vehicle in train.vehicles)
    settle(simulation, train, RELEASE, 60)
    assert [vehicle.cylinder_pressure for vehicle in train.vehicles] == [0.0] * 41


def test_a_single_release_valve_lets_go_at_the_first_rise():
    simulation, train = released([LOCO, EAOS, stock("eaos_k")])
    settle(simulation, train, FULL_SERVICE)
    settle(simulation, train, service_position(1.2), 120)
    assert train.vehicles[1].cylinder_pressure == pytest.approx(2.85, abs=0.05)
    assert train.vehicles[2].cylinder_pressure == 0


def test_braking_again_and_again_exhausts_only_the_single_release_valve():
    simulation, train = released([LOCO, EAOS, stock("eaos_k")])
    for _ in range(8):
        settle(simulation, train, RELEASE, 40)
        settle(simulation, train, FULL_SERVICE, 30)
    assert train.vehicles[1].cylinder_pressure > 3.7
    assert train.vehicles[2].cylinder_pressure < 3.45


def test_a_cylinder_cannot_rise_above_its_reservoir():
    simulation, train = released([LOCO, stock("coach", brake={"cylinder_to_reservoir": 1.0})])
    settle(simulation, train, EMERGENCY, 20)
    assert train.vehicles[1].cylinder_pressure == pytest.approx(5 / 2, abs=0.02)


def test_air_used_and_air_delivered_balance():
    simulation, train = start([LOCO] + [EAOS] * 20 + [stock("br218")] + [COACH] * 2)

    def stored():
        return sum(
            each.pipe_pressure * each.spec.brake.pipe_volume
            + each.auxiliary_reservoir_pressure * each.spec.brake.aux_volume
            + each.main_reservoir_pressure * each.spec.brake.main_volume
            for each in train.vehicles
        )

    before = stored()
    for valve in (RELEASE, 0.6, LAP, FILL, EMERGENCY, RELEASE, FULL_SERVICE, RELEASE):
        set_levers(train, DirectBrake=valve, EpBrake=valve == FULL_SERVICE)
        settle(simulation, train, valve, 70)
    used = sum(vehicle.air_used for vehicle in train.vehicles)
    delivered = sum(vehicle.air_delivered for vehicle in train.vehicles)
    assert used > 5000
    assert delivered - used == pytest.approx(stored() - before, abs=1e-6 * used)


def test_the_compressor_works_between_8_and_10_bar_at_its_delivery():
    simulation, train = released([stock("br101", brake={"leakage": 300.0})])
    locomotive = train.vehicles[0]
    seconds_until(simulation, lambda: locomotive.compressor)
    assert locomotive.main_reservoir_pressure == pytest.approx(8, abs=0.01)
    charging = seconds_until(simulation, lambda: not locomotive.compressor)
    assert locomotive.main_reservoir_pressure == pytest.approx(10, abs=0.01)
    assert charging == pytest.approx(2 * 1000 / (2400 - 300) * 60, rel=0.01)


def test_without_the_compressor_the_air_runs_out_and_the_brakes_apply():
    simulation, train = released([stock("br101", brake={"leakage": 600.0}), COACH])
    train.set_control(Input.Compressor, 0)
    seconds_until(simulation, lambda: train.vehicles[0].parking_brake > 0)
    assert train.vehicles[0].main_reservoir_pressure == pytest.approx(4.5, abs=0.01)
    assert train.vehicles[1].cylinder_pressure > 0.5


@pytest.mark.parametrize(("angleicher", "pipe"), [(True, 4.4), (False, 4.4 * 0.9705)])
def test_in_lap_the_pipe_leaks_unless_the_valve_makes_up_for_it(angleicher, pipe):
    # 3 l/min of 20 l at 5 bar is 3 % of the pressure a minute.
    simulation, train = released([stock("br101", brake={"angleicher": angleicher})])
    settle(simulation, train, service_position(0.6), 20)
    settle(simulation, train, LAP, 60)
    assert train.vehicles[0].pipe_pressure == pytest.approx(pipe, abs=0.005)


def test_fill_overcharges_the_pipe_and_releases_a_long_train_sooner():
    times = []
    for valve in (FILL, RELEASE):
        simulation, train = start(FREIGHT)
        train.set_control(Input.BrakeValve, valve)
        last = train.vehicles[-1]
        times.append(seconds_until(simulation, lambda last=last: last.cylinder_pressure < 0.4))
    assert times[0] < times[1]
    settle(simulation, train, FILL, 300)
    assert last.pipe_pressure == pytest.approx(5.4, abs=0.1)
    settle(simulation, train, RELEASE, 60)
    assert last.cylinder_pressure == 0


def test_the_direct_brake_acts_on_the_locomotive_alone_at_two_bar_a_second():
    simulation, train = released([stock("br101", brake={"direct_max_cylinder": 3.0}), COACH])
    train.set_control(Input.DirectBrake, 1)
    simulation.advance(1)
    assert train.vehicles[0].cylinder_pressure == pytest.approx(2.0)
    simulation.advance(2)
    assert [vehicle.cylinder_pressure for vehicle in train.vehicles] == pytest.approx([3.0, 0.0])


def test_the_release_button_frees_the_locomotive_until_the_driver_brakes_harder():
    simulation, train = released([LOCO, COACH])
    settle(simulation, train, service_position(0.9), 20)
    for held in (1, 0):
        train.set_control(Input.BrakeRelease, held)
        simulation.advance(2)
    assert [each.cylinder_pressure for each in train.vehicles] == pytest.approx([0, 1.9], abs=0.02)
    settle(simulation, train, EMERGENCY, 5)
    assert train.vehicles[0].cylinder_pressure == pytest.approx(3.8)


def brake_force_at(kmh, handle=FULL_SERVICE, position=None, **brake):
    """Of 100 kN stated, on a rig whose axle load counts as 20 t."""
    plain = {"max_force": 100e3, "valve": ValvePreset.KeGpr, "default_position": BrakePosition.P}
    plain |= dict.fromkeys(("brake_weight_g", "brake_weight_p", "brake_weight_r"))
    simulation, train = held_at(stock("br101", drives=(), brake=plain | brake), kmh)
    if position is not None:
        train.vehicles[0].brake_position = position
    settle(simulation, train, handle, 30)
    return train.vehicles[0].brake_force / 100e3


@pytest.mark.parametrize(
    ("kind", "share"),
    [
        (Friction.Block, (1 + 0.01 * 100) / (1 + 0.05 * 100)),
        (Friction.Disc, 1 / 1.3),
        (Friction.CompositeK, 1 / 1.45),
        (Friction.CompositeLl, 1 / 1.6),
        (Friction.Magnetic, 1 / 1.8),
        (CustomFriction(((0.0, 0.4), (200.0, 0.2))), 0.3 / 0.4),
    ],
)
def test_each_friction_pairing_fades_with_speed_as_stated(kind, share):
    assert brake_force_at(100, kind=kind) == pytest.approx(share, rel=1e-3)


def test_blocks_on_a_light_axle_fade_less():
    simulation, train = start(
        [stock("br101", drives=()), stock("eaos", mass_empty=20_000.0)], kmh=100
    )
    settle(simulation, train, EMERGENCY, 25)
    kmh = train.speed / KMH
    expected = 0.4 * stock("eaos").brake.max_force * (1 + 0.01 * kmh) / (1 + 0.038 * kmh)
    assert train.vehicles[1].brake_force == pytest.approx(expected, rel=5e-3)


FLAT = {"kind": CustomFriction(((0.0, 0.3),))}


@pytest.mark.parametrize(
    ("kmh", "valve", "position", "brake", "share"),
    [
        (100, FULL_SERVICE, BrakePosition.R, {}, 1.35),
        (50, FULL_SERVICE, BrakePosition.R, {}, 1.0),
        (100, FULL_SERVICE, BrakePosition.R, {"valve": ValvePreset.KeGp}, 1.0),
        (50, FULL_SERVICE, BrakePosition.R, {"brake_weight_r": 135.0}, 135 / 90),
        (50, FULL_SERVICE, BrakePosition.G, {"brake_weight_g": 45.0}, 1.0),
        (60, FULL_SERVICE, None, {"valve": ValvePreset.KeL2a}, 1.45),
        (50, FULL_SERVICE, None, {"valve": ValvePreset.KeL2a}, 1.0),
        (50, EMERGENCY, None, {"valve": ValvePreset.KeL2d}, 1.45),
        (50, service_position(0.9), None, {"valve": ValvePreset.KeL2d}, 0.5),
        (50, service_position(0.9), None, {"valve_params": Valve(full_service_drop=0.9)}, 0.4),
        (50, FULL_SERVICE, None, {"limit_pressure": 1.9}, 0.5),
        (100, FULL_SERVICE, BrakePosition.R, {"has_mg": True, "mg_force": 90e3}, 1.35 + 0.9 / 1.8),
        (45, FULL_SERVICE, BrakePosition.R, {"has_mg": True, "mg_force": 90e3}, 1.0),
        (100, FULL_SERVICE, BrakePosition.P, {"has_mg": True, "mg_force": 90e3}, 1.0),
        (100, service_position(0.9), BrakePosition.R, {"has_mg": True, "mg_force": 90e3}, 0.675),
    ],
)
def test_position_valve_and_fittings_scale_the_force(kmh, valve, position, brake, share):
    # With a full service drop of 0.9 bar, 60 % of the travel is 0.54 bar: (0.54 − 0.3)/0.6.
    assert brake_force_at(kmh, valve, position, **FLAT, **brake) == pytest.approx(share, rel=2e-3)


def test_the_track_brake_needs_no_adhesion():
    simulation, train = start([stock("railcar")], kmh=120)
    simulation.rail = RailCondition.Slippery
    settle(simulation, train, EMERGENCY, 3)
    assert train.vehicles[0].track_brake_force == pytest.approx(
        60e3 / (1 + 0.008 * train.speed / KMH), rel=1e-3
    )


def test_a_weighing_valve_scales_the_pressure_with_the_load():
    wagon = stock("eaos", brake={"load_braking": LoadBraking.Weighing})
    simulation, train = released([LOCO, wagon])
    train.vehicles[1].payload = 18_000
    settle(simulation, train, FULL_SERVICE)
    assert train.vehicles[1].cylinder_pressure == pytest.approx(3.8 * 39 / 78, abs=0.01)


@pytest.mark.parametrize(("payload", "share"), [(18_000, 0.4), (20_000, 1.0), (900_000, 1.0)])
def test_the_changeover_lever_follows_the_total_mass(payload, share):
    simulation, train = start([LOCO, EAOS])
    wagon = train.vehicles[1]
    wagon.payload = payload
    simulation.advance(1)
    assert wagon.mass == 21_000 + min(payload, 57_000)
    assert wagon.brake_force == pytest.approx(share * EAOS.brake.max_force, rel=1e-3)


@pytest.mark.parametrize("vents", [True, False])
def test_the_ep_brake_applies_everywhere_at_once(vents):
    ep = {"ep": EpBrake(apply_rate=2.5, release_rate=1.0, vents_pipe=vents)}
    simulation, train = released([stock("br101", brake=ep)] + [stock("coach", brake=ep)] * 14)
    train.set_control(Input.EpBrake, 1)
    settle(simulation, train, FULL_SERVICE, 1)
    assert [each.cylinder_pressure for each in train.vehicles] == pytest.approx([2.5] * 15)
    simulation.advance(30)
    assert train.vehicles[-1].pipe_pressure == pytest.approx(3.5 if vents else 5.0, abs=0.03)
    if not vents:
        settle(simulation, train, RELEASE, 2)
        assert train.vehicles[-1].cylinder_pressure == pytest.approx(1.8)


def test_a_stepped_ep_brake_takes_the_nearest_stage():
    ep = {"ep": EpBrake(apply_rate=2.5, release_rate=2.5, steps=4)}
    simulation, train = released([stock("br101", brake=ep)])
    train.set_control(Input.EpBrake, 1)
    settle(simulation, train, service_position(1.0), 5)
    assert train.vehicles[0].cylinder_pressure == pytest.approx(3.8 / 2)


@pytest.mark.parametrize("blends", [True, False])
def test_blending_hands_the_air_brake_s_force_to_the_motors(blends):
    simulation, train = held_at(stock("br101", brake={"supplement_brake": blends}), 50)
    settle(simulation, train, FULL_SERVICE, 20)
    locomotive = train.vehicles[0]
    air = LOCO.brake.max_force / (1 + 0.003 * 50)
    assert locomotive.brake_force == pytest.approx(air, rel=1e-3)
    assert locomotive.dynamic_brake_force == pytest.approx(air if blends else 0, rel=1e-3)
    train.set_control(Input.Throttle, 0)
    simulation.advance(5)
    assert locomotive.brake_force == pytest.approx(150e3)


@pytest.mark.parametrize(
    ("setting", "after_a_minute"),
    [
        (Retainer.Off, 0.0),
        (Retainer.Slow, 3.8 - 60 * 3.4 / 200),
        (Retainer.Low, 0.7),
        (Retainer.High, 1.4),
    ],
)
def test_a_retainer_keeps_the_wagon_braked_while_the_pipe_recharges(setting, after_a_minute):
    simulation, train = start([LOCO, stock("eaos", brake={"has_retainer": True})])
    train.vehicles[1].retainer = setting
    settle(simulation, train, RELEASE, 60)
    assert train.vehicles[1].cylinder_pressure == pytest.approx(after_a_minute, abs=0.02)


def test_wagons_behind_a_closed_angle_cock_do_not_brake():
    simulation, train = released([LOCO, COACH, COACH])
    train.vehicles[1].angle_cocks = (True, False)
    settle(simulation, train, EMERGENCY, 10)
    assert [each.cylinder_pressure > 0 for each in train.vehicles] == [True, True, False]


def test_a_vehicle_with_no_hose_at_one_end_cuts_the_pipe():
    simulation, train = released([LOCO, stock("coach", brake={"pipe_front": False})])
    settle(simulation, train, EMERGENCY, 10)
    assert train.vehicles[1].cylinder_pressure == 0


@pytest.mark.parametrize("how", ["cab", "passenger", "last cock"])
def test_an_emergency_valve_or_an_open_cock_stops_the_train_against_the_driver(how):
    simulation, train = start([LOCO] + [COACH] * 5, kmh=100)
    drive_off(train)
    if how == "cab":
        train.set_control(Input.EmergencyValve, 1)
    elif how == "passenger":
        train.vehicles[4].emergency_valve = True
    else:
        train.vehicles[5].angle_cocks = (True, True)
    assert seconds_until(simulation, lambda: train.speed == 0) < 50


def test_fittings_that_a_vehicle_lacks_are_refused_by_name():
    _, train = start([EAOS])
    for fitting, value in (
        ("retainer", Retainer.Low),
        ("hand_brake", True),
        ("emergency_valve", True),
    ):
        with pytest.raises(InputError, match="Eaos has no"):
            setattr(train.vehicles[0], fitting, value)


@pytest.mark.parametrize(("per_mille", "holds"), [(45.0, True), (55.0, False)])
def test_a_hand_brake_holds_what_its_force_can(per_mille, holds):
    # 20.9 kN of 412 kN is 50.7 ‰.
    simulation, train = start([COACH], track(per_mille=per_mille), kmh=1e-9)
    train.vehicles[0].hand_brake = True
    simulation.advance(100)
    assert (train.speed == 0) == holds


def test_the_parking_switch_applies_the_spring_brake():
    simulation, train = released([LOCO, COACH])
    train.set_control(Input.ParkingBrake, 1)
    simulation.advance(4)
    assert [vehicle.brake_force for vehicle in train.vehicles] == [90e3, 0]


def test_a_vacuum_brake_applies_as_the_vacuum_is_lost():
    vacuum = {"medium": BrakeMedium.Vacuum}
    simulation, train = released(
        [stock("br218", brake=vacuum)] + [stock("coach", brake=vacuum)] * 5
    )
    last = train.vehicles[-1]
    assert last.pipe_pressure == 0.68
    settle(simulation, train, 0.65, 30)
    assert last.pipe_pressure == pytest.approx(0.68 - 0.255, abs=0.005)
    assert last.cylinder_pressure == pytest.approx(3.8 * (0.255 - 0.05) / 0.46, abs=0.05)
    settle(simulation, train, EMERGENCY, 10)
    assert last.cylinder_pressure == pytest.approx(3.8)
    train.set_control(Input.Compressor, 0)
    settle(simulation, train, RELEASE, 30)
    assert last.cylinder_pressure == pytest.approx(3.8)
    train.set_control(Input.Compressor, 1)
    simulation.advance(30)
    assert last.cylinder_pressure == 0


def test_a_locomotive_that_states_no_air_supply_can_still_be_driven():
    bare = stock("br101", brake={"main_volume": 0.0, "compressor_delivery": 0.0})
    simulation, train = start([bare, COACH])
    drive_off(train, 0.2)
    simulation.advance(30)
    assert [vehicle.brake_force for vehicle in train.vehicles] == [0, 0]


@pytest.mark.parametrize("vehicles", [[LOCO] + [COACH] * 5, FREIGHT], ids=["express", "freight"])
def test_the_stated_braking_ability_is_on_the_safe_side_of_a_real_stop(vehicles):
    simulation, train = start(vehicles, kmh=100, laden=True)
    planned = train.speed * train.brake_delay + train.speed**2 / (2 * train.service_deceleration)
    assert 0.7 * planned < stopping_distance(simulation, train, FULL_SERVICE) < planned
