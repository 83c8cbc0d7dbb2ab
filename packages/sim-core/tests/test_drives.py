"""Every kind of drive, against values that are worked out here from its file's keys."""

import math

import numpy as np
import pytest
from msgspec.structs import replace
from proving_ground import (
    EMERGENCY,
    FULL_SERVICE,
    RELEASE,
    TRACTION_UNITS,
    builtin,
    drive_off,
    held_at,
    seconds_until,
    set_levers,
    start,
    stock,
    track,
)

from railsim.sim_core import KMH, STEP, Input, TractionBlock, start_up
from railsim.sim_core.vehicle.diesel import (
    AcMotors,
    Engine,
    FillGovernor,
    Gearbox,
    Hydrostatic,
    SpeedGovernor,
)
from railsim.sim_core.vehicle.drive import CurveDrive, Diesel, Drive, DriveMode, TapChanger
from railsim.sim_core.vehicle.electric import AsyncMotor, Grouping, SeriesMotor, Starter, Thermal

COACH = stock("coach")


def traction_of(name):
    return builtin(name).drives[0].traction


def on_the_rig(traction, kmh, handle=1.0, seconds=40, **levers):
    simulation, train = held_at(stock("br101", traction=traction), kmh)
    set_levers(train, Throttle=(handle + 1) / 2, **levers)
    simulation.advance(seconds)
    return train.vehicles[0].drives[0]


def root_of(rising, low, high):
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return low


def flux(motor, amperes, field=1.0):
    return field * motor.flux_constant * amperes / (1 + amperes / motor.saturation_current)


def turns(part):
    return part.gear_ratio / (part.wheel_diameter / 2)


def series_effort(motor, volts, kmh, ohms=0.0, field=1.0):
    def excess(amperes):
        back = flux(motor, amperes, field) * turns(motor) * kmh * KMH
        return amperes * (motor.resistance + ohms) + back - volts

    amperes = root_of(excess, 0, motor.max_current)
    return motor.count * flux(motor, amperes, field) * amperes * turns(motor) * motor.efficiency


@pytest.mark.parametrize(
    ("name", "kn"),
    [("br101", 300), ("br110", 275), ("br218", 235), ("br232", 353), ("railcar", 65)],
)
def test_starting_effort_is_that_of_the_data_sheet(name, kn):
    assert on_the_rig(traction_of(name), 0).force == pytest.approx(kn * 1e3, rel=0.03)


@pytest.mark.parametrize(
    ("name", "kmh", "kn"),
    [
        ("br101", 60, 300),
        ("br101", 120, 6400 / (120 * KMH)),
        ("br101", 200, 6400 / (200 * KMH) * 150 / 200),
        ("br101", 221, 0),
        ("br110", 40, 275),
        ("br110", 80, 3620 / (80 * KMH)),
        ("br110", 149, 3620 / (149 * KMH)),
    ],
)
def test_an_electric_locomotive_follows_its_force_and_power(name, kmh, kn):
    assert on_the_rig(traction_of(name), kmh).force == pytest.approx(kn * 1e3, rel=0.03)


@pytest.mark.parametrize(
    ("name", "kmh", "circuit"),
    [
        ("br218", 20, 0),
        ("br218", 55, 0),
        ("br218", 80, 1),
        ("br218", 135, 1),
        ("railcar", 40, 0),
        ("railcar", 100, 1),
    ],
)
def test_a_hydraulic_drive_settles_where_pump_and_engine_agree(name, kmh, circuit):
    diesel = traction_of(name)
    engine, box = diesel.engine, diesel.transmission
    stage = box.circuits[circuit]
    ratio = stage.ratio * box.final_ratio / (box.wheel_diameter / 2)
    coupling = stage.kind.name == "Coupling"

    def pump(omega):
        slip = max(1 - ratio * kmh * KMH / omega, 0) if coupling else 1
        return box.count * stage.absorption * omega**2 * slip

    def full_load(omega):
        return 0.92 * np.interp(omega * 30 / math.pi, *zip(*engine.torque_curve, strict=True))

    omega = root_of(
        lambda omega: pump(omega) - full_load(omega), 80, engine.rated_rpm * math.pi / 30
    )
    nu = ratio * kmh * KMH / omega
    gain = 1 if coupling else stage.stall_ratio - (stage.stall_ratio - 1) * nu / stage.coupling_nu
    drive = on_the_rig(diesel, kmh)
    assert drive.gear == circuit
    assert drive.force == pytest.approx(pump(omega) * gain * ratio * box.efficiency, rel=0.01)


@pytest.mark.parametrize("kmh", [20, 40, 80, 119])
def test_the_load_regulator_gives_the_generator_s_power_less_the_losses(kmh):
    diesel = traction_of("br232")
    drive, motor = on_the_rig(diesel, kmh), diesel.electric.motor.motor
    copper = motor.count * drive.motor_current**2 * motor.resistance
    assert drive.force * kmh * KMH == pytest.approx((2206e3 * 0.94 - copper) * 0.94, rel=0.01)
    assert drive.engine_rpm == pytest.approx(1000, rel=0.01)


def test_without_field_weakening_a_diesel_electric_runs_out_of_voltage():
    diesel = traction_of("br232")
    motor = replace(diesel.electric.motor.motor, field_steps=())
    electric = replace(diesel.electric, motor=replace(diesel.electric.motor, motor=motor))
    force = on_the_rig(replace(diesel, electric=electric), 119).force
    assert force == pytest.approx(series_effort(motor, 750, 119), rel=0.01)
    assert force < 0.6 * on_the_rig(diesel, 119).force


INDUCTION = AsyncMotor(
    count=4,
    pole_pairs=2,
    rated_torque=5000.0,
    pullout_ratio=2.0,
    pullout_slip=0.1,
    rated_frequency=40.0,
    max_frequency=120.0,
    gear_ratio=4.0,
    wheel_diameter=1.25,
    efficiency=0.9,
)


@pytest.mark.parametrize("kmh", [0, 50, 120, 205, 215])
def test_induction_motors_follow_kloss(kmh):
    rotor = 2 * turns(INDUCTION) * kmh * KMH / math.tau
    stator = min(rotor / 0.9, 120)
    slip = max(1 - rotor / stator, 1e-12) if kmh else 0.1
    pullout = 10_000 * min(1, 40 / max(stator, 1)) ** 2
    expected = 4 * 2 * pullout / (slip / 0.1 + 0.1 / slip) * turns(INDUCTION) * 0.9
    converter = replace(traction_of("br101"), motor=INDUCTION)
    assert on_the_rig(converter, kmh).force == pytest.approx(expected, rel=1e-3, abs=1)


def test_a_generator_feeds_induction_motors_its_power():
    diesel = traction_of("br232")
    electric = replace(diesel.electric, motor=AcMotors(INDUCTION), max_voltage=2000.0)
    drive = on_the_rig(replace(diesel, electric=electric), 60)
    assert drive.force * 60 * KMH == pytest.approx(2206e3 * 0.94 * 0.9, rel=0.01)


def test_a_curve_drive_ramps_to_its_table():
    curve = CurveDrive(
        force=((0.0, 200e3), (100.0, 100e3)),
        brake=((0.0, 0.0), (100.0, 80e3)),
        v_max=160.0,
        ramp_time=4.0,
    )
    assert on_the_rig(curve, 50, seconds=1).force == pytest.approx(150e3 / 4)
    assert on_the_rig(curve, 120, handle=0.5).force == pytest.approx(50e3)
    assert on_the_rig(curve, 50, handle=-0.5).brake_force == pytest.approx(20e3)


PLAIN_TAP = TapChanger(steps=10, max_force=200e3, max_power=2e6, v_max=150.0, step_time=0.5)
MOTOR = SeriesMotor(
    count=4,
    resistance=0.1,
    flux_constant=0.02,
    saturation_current=800.0,
    max_current=900.0,
    max_voltage=750.0,
    field_steps=(1.0,),
    gear_ratio=3.0,
    wheel_diameter=1.25,
    efficiency=0.95,
)


def test_a_tap_changer_climbs_notch_by_notch_and_stops_on_the_nearest():
    assert on_the_rig(PLAIN_TAP, 10, seconds=1.6).force == pytest.approx(0.3 * 200e3)
    assert on_the_rig(PLAIN_TAP, 72, handle=0.57).force == pytest.approx(0.6 * 100e3)
    assert on_the_rig(PLAIN_TAP, 72, handle=0.57).notch == pytest.approx(6)


@pytest.mark.parametrize(("fields", "field"), [((1.0,), 1.0), ((1.0, 0.6), 0.6)])
def test_series_motors_take_the_field_that_gives_most_force(fields, field):
    changer = replace(PLAIN_TAP, motor=replace(MOTOR, field_steps=fields))
    expected = series_effort(MOTOR, 0.8 * 750, 100, field=field)
    assert on_the_rig(changer, 100, handle=0.8).force == pytest.approx(expected, rel=1e-3)


STARTER = Starter(
    resistor_steps=(2.0, 0.8, 0.0), groups=(Grouping.Series, Grouping.Parallel), step_time=1.0
)


@pytest.mark.parametrize(
    ("handle", "volts", "ohms"),
    [
        (0.1, 75 / 4, 2.0 / 4),
        (0.4, 300 / 4, 0.0),
        (0.6, 450, 2.0),
        (0.8, 600, 0.8),
        (1.0, 750, 0.0),
    ],
)
def test_a_starter_runs_through_its_resistors_in_each_grouping(handle, volts, ohms):
    changer = replace(PLAIN_TAP, motor=MOTOR, starter=STARTER)
    expected = min(series_effort(MOTOR, volts, 60, ohms), 2e6 / (60 * KMH))
    assert on_the_rig(changer, 60, handle).force == pytest.approx(expected, rel=1e-3)


def test_a_chopper_is_stepless_and_eight_times_as_fast():
    starter = Starter(resistor_steps=(), groups=(), step_time=4.0, chopper=True)
    changer = replace(PLAIN_TAP, motor=MOTOR, starter=starter)
    expected = series_effort(MOTOR, 0.57 * 750, 60)
    assert on_the_rig(changer, 60, 0.57, seconds=0.3).force == pytest.approx(expected, rel=1e-3)


HEAT = Thermal(heat_capacity=1e5, cooling=1000.0, warn_temp=100.0, max_temp=150.0, ambient=10.0)


def test_a_motor_warms_towards_its_loss_over_its_cooling():
    changer = replace(PLAIN_TAP, motor=replace(MOTOR, thermal=HEAT), step_time=0.0)
    drive = on_the_rig(changer, 140, seconds=100)
    rise = 4 * drive.motor_current**2 * 0.1 / 1000
    assert drive.temperature == pytest.approx(10 + rise * (1 - math.exp(-1)), rel=1e-3)
    assert not drive.hot


@pytest.mark.parametrize("part", ["motor", "resistors", "brake"])
def test_a_hot_part_is_derated_linearly(part):
    brake = replace(traction_of("br110").dynamic_brake, thermal=HEAT if part == "brake" else None)
    cool = replace(
        PLAIN_TAP, motor=MOTOR, starter=STARTER, dynamic_brake=replace(brake, thermal=None)
    )
    hot = replace(
        cool,
        motor=replace(MOTOR, thermal=HEAT if part == "motor" else None),
        starter=replace(STARTER, thermal=HEAT if part == "resistors" else None),
        dynamic_brake=brake,
    )
    handle = {"motor": 1.0, "resistors": 0.8, "brake": -1.0}[part]
    full, derated = (on_the_rig(each, 20, handle, seconds=600) for each in (cool, hot))
    assert derated.hot
    share = (derated.force + derated.brake_force) / (full.force + full.brake_force)
    assert share == pytest.approx((150 - derated.temperature) / 50, rel=1e-3)


ENGINE = Engine(
    idle_rpm=600.0,
    rated_rpm=1800.0,
    max_rpm=2000.0,
    torque_curve=((600.0, 1000.0),),
    governor=SpeedGovernor(steps=0),
    inertia=6.0,
    response_time=0.5,
)
SMALL_DIESEL = Diesel(
    max_force=60e3, max_power=170e3, v_max=100.0, ramp_time=1.0, start_time=2.0, engine=ENGINE
)
GEARBOX = Gearbox(
    gears=(5.0, 3.0, 1.8, 1.0),
    final_ratio=3.0,
    wheel_diameter=0.9,
    efficiency=0.95,
    clutch_torque=1400.0,
    clutch_time=1.0,
    shift_time=1.5,
    shift_up_rpm=1650.0,
    shift_down_rpm=800.0,
)


def test_a_diesel_with_no_path_follows_force_and_power():
    assert on_the_rig(SMALL_DIESEL, 72).force == pytest.approx(170e3 / 20)
    assert on_the_rig(SMALL_DIESEL, 72).engine_rpm == pytest.approx(1800)


def test_a_gearbox_changes_up_through_its_gears_with_a_pause_in_each():
    railbus = stock(
        "br218",
        mass_empty=20_000.0,
        traction=replace(SMALL_DIESEL, gearbox=GEARBOX),
        davis=COACH.davis,
    )
    simulation, train = start([railbus], kmh=1e-9)
    drive = train.vehicles[0].drives[0]
    drive_off(train)
    for gear, ratio in enumerate(GEARBOX.gears[:-1]):
        seconds_until(simulation, lambda gear=gear: drive.gear > gear, every=STEP)
        assert train.speed == pytest.approx(1650 * math.pi / 30 * 0.45 / (3 * ratio), rel=0.01)
        assert seconds_until(simulation, lambda: drive.force > 0) == pytest.approx(1.5, abs=0.15)
    simulation.advance(20)
    assert drive.force == pytest.approx(920 * 3 * 0.95 / 0.45, rel=0.02)


def test_an_engine_that_is_dragged_down_in_first_gear_stalls():
    traction = replace(SMALL_DIESEL, gearbox=GEARBOX)
    simulation, train = start([stock("br218", traction=traction)], kmh=10)
    drive_off(train)
    simulation.advance(3)
    train.set_control(Input.DirectBrake, 1)
    simulation.advance(10)
    assert train.traction_block == TractionBlock.EngineStopped


@pytest.mark.parametrize(("kmh", "force"), [(2, 40e3), (54, 920 * 60 * math.pi * 0.8 / 15)])
def test_a_hydrostatic_drive_gives_its_pressure_and_then_the_engine_s_power(kmh, force):
    pump = Hydrostatic(max_force=40e3, efficiency=0.8, response_time=1.0)
    assert on_the_rig(replace(SMALL_DIESEL, hydrostatic=pump), kmh).force == pytest.approx(
        force, rel=0.02
    )


def test_the_governor_holds_the_notch_s_speed_less_its_droop():
    engine = replace(ENGINE, governor=SpeedGovernor(steps=4, droop=0.05))
    pump = Hydrostatic(max_force=20e3, efficiency=0.8, response_time=1.0)
    drive = on_the_rig(replace(SMALL_DIESEL, engine=engine, hydrostatic=pump), 15, handle=0.55)
    assert 0.3 < drive.fuel_rack < 1
    assert drive.engine_rpm == pytest.approx(
        600 + 0.5 * 1200 - 0.05 * 1800 * drive.fuel_rack, rel=1e-3
    )


def test_an_unloaded_engine_on_the_fuel_handle_idles_and_never_overspeeds():
    pump = Hydrostatic(max_force=0.0, efficiency=0.8, response_time=1.0)
    diesel = replace(
        SMALL_DIESEL, engine=replace(ENGINE, governor=FillGovernor()), hydrostatic=pump
    )
    assert on_the_rig(diesel, 0, handle=0).engine_rpm == pytest.approx(600, rel=1e-3)
    assert on_the_rig(diesel, 0).engine_rpm == pytest.approx(2000, rel=1e-3)


def test_a_transmission_that_is_filled_in_steps_pulls_in_steps():
    diesel = traction_of("br218")
    box = replace(diesel.transmission, speed_controlled=False, fill_steps=4)
    drive = on_the_rig(replace(diesel, transmission=box), 0, handle=0.8)
    assert drive.fill == 0.75
    assert drive.force == pytest.approx(235e3 * 0.75 * (1320 / 1500) ** 2, rel=0.01)


def test_the_change_point_comes_earlier_at_part_handle_and_has_hysteresis():
    simulation, train = held_at(stock("br218"), 62)
    drive = train.vehicles[0].drives[0]
    gears = []
    for handle in (0.5, 1.0):
        train.set_control(Input.Throttle, (handle + 1) / 2)
        simulation.advance(20)
        gears.append(drive.gear)
    assert gears == [1, 1]
    assert on_the_rig(traction_of("br218"), 50, handle=0.5).gear == 1
    assert on_the_rig(traction_of("br218"), 50).gear == 0


def test_shunting_gear_multiplies_the_effort_and_is_engaged_only_at_a_stand():
    diesel = traction_of("br218")
    assert on_the_rig(diesel, 0, RoadGear=0).force == pytest.approx(235e3 * 2.66 / 1.9, rel=0.01)
    assert not on_the_rig(diesel, 20, RoadGear=0).shunting_gear


@pytest.mark.parametrize(
    ("name", "kmh", "force"),
    [
        ("br101", 5, 75e3),
        ("br101", 40, 150e3),
        ("br101", 144, 2600e3 / 40),
        ("br110", 20, 50e3),
        ("br232", 72, 1300e3 / 20),
        ("br218", 36, 6.5 * (4 * 10) ** 2 * 4),
        ("br218", 108, 1000e3 / 30),
    ],
)
def test_the_dynamic_brake_follows_its_data(name, kmh, force):
    assert on_the_rig(traction_of(name), kmh, handle=-1).brake_force == pytest.approx(
        force, rel=1e-3
    )


def test_only_the_regenerative_brake_needs_the_line():
    assert on_the_rig(traction_of("br101"), 80, handle=-1, Pantograph=0).brake_force == 0
    assert on_the_rig(
        traction_of("br110"), 72, handle=-1, Pantograph=0
    ).brake_force == pytest.approx(60e3)


def test_a_diesel_s_brake_works_even_if_its_file_calls_it_regenerative():
    diesel = traction_of("br232")
    diesel = replace(diesel, dynamic_brake=replace(diesel.dynamic_brake, regenerative=True))
    assert on_the_rig(diesel, 72, handle=-1).brake_force == pytest.approx(65e3, rel=1e-3)


def test_regenerative_braking_is_counted():
    simulation, train = held_at(stock("br101"), 144)
    train.set_control(Input.Throttle, 0)
    simulation.advance(101.25)  # the ramp costs half of its 2.5 s
    assert train.recovered_energy == pytest.approx(2600e3 * 100, rel=1e-3)


def flat(force):
    return CurveDrive(force=((0.0, force),), v_max=200.0, ramp_time=0.0)


def test_drives_of_one_mode_add_up_each_on_its_own_handle():
    drives = tuple(Drive(traction=flat(10e3 * 2**index), throttle=index) for index in range(5))
    simulation, train = held_at(stock("br101", drives=drives), 50)
    set_levers(train, Throttle=1, Throttle2=1, Throttle3=0.75)
    simulation.advance(1)
    assert len(train.vehicles[0].drives) == 4
    assert train.tractive_effort == pytest.approx(10e3 + 40e3 + 40e3)


def test_a_dual_mode_locomotive_pulls_with_the_source_that_is_selected():
    drives = (Drive(traction=SMALL_DIESEL, mode=DriveMode.Diesel), Drive(traction=flat(100e3)))
    simulation, train = held_at(stock("br101", drives=drives), 72)
    efforts = []
    for source in (0.0, 0.5):
        set_levers(train, Throttle=1, PowerSource=source)
        simulation.advance(5)
        efforts.append(train.tractive_effort)
    assert efforts == pytest.approx([100e3, 8500], rel=1e-3)


def test_locomotives_in_multiple_all_obey_the_leading_cab():
    simulation, train = start(
        [stock("br101"), stock("br218"), COACH, stock("br110")], prepared=False
    )
    seconds_until(simulation, lambda: start_up(train))
    drive_off(train, 0.3)
    simulation.advance(25)
    assert [vehicle.tractive_effort > 5e3 for vehicle in train.vehicles] == [
        True,
        True,
        False,
        True,
    ]


@pytest.mark.parametrize("name", TRACTION_UNITS)
def test_each_unit_starts_from_cold_and_hauls_a_train(name):
    simulation, train = start(
        [builtin(name)] + [COACH] * (1 if name == "railcar" else 5), prepared=False
    )
    train.set_control(Input.SifaIsolation, 1)
    drive_off(train, 0.0)
    set_levers(train, BrakeValve=FULL_SERVICE)
    simulation.advance(1)
    if name != "br52":
        assert train.traction_block == TractionBlock.BatteryOff
    seconds_until(simulation, lambda: start_up(train) and not train.protection.is_testing)
    assert train.distance == 0
    drive_off(train, 0.6)
    assert seconds_until(simulation, lambda: train.speed > 30 * KMH) < 100


@pytest.mark.parametrize("name", TRACTION_UNITS)
def test_no_drive_pulls_during_an_emergency_brake(name):
    simulation, train = start([stock(name)] + [COACH] * 3, kmh=50)
    drive_off(train, 0.8)
    simulation.advance(20)
    drive = train.vehicles[0].drives[0]
    assert drive.force > 0
    train.set_control(Input.BrakeValve, EMERGENCY)
    for _ in range(400):
        simulation.advance(0.05)
        assert drive.force == 0
    assert train.traction_block == TractionBlock.EmergencyBrake


def test_the_reverser_and_the_cab_decide_the_direction():
    speeds = {}
    for rear_cab in (0, 1):
        for reverser in (0.0, 0.5, 1.0):
            simulation, train = start([stock("br101"), COACH, stock("br101")])
            set_levers(train, CabEnd=rear_cab, Reverser=reverser, BrakeValve=RELEASE, Throttle=0.7)
            simulation.advance(20)
            speeds[rear_cab, reverser] = int(np.sign(train.speed))
    assert list(speeds.values()) == [-1, 0, 1, 1, 0, -1]
    assert (train.cab_vehicle.index, train.cab_direction) == (2, -1)


def test_the_brake_is_worked_from_the_occupied_cab_which_is_changed_only_at_a_stand():
    simulation, train = start([stock("br101")] + [COACH] * 10 + [stock("br101")], track())
    set_levers(train, CabEnd=1)
    drive_off(train, 0.3)
    simulation.advance(40)
    set_levers(train, CabEnd=0, BrakeValve=EMERGENCY)
    simulation.advance(0.3)
    assert train.vehicles[-1].pipe_pressure < 3 < 4.9 < train.vehicles[0].pipe_pressure
