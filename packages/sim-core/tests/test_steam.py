"""The BR 52: cylinders, boiler and fireman."""

import math

import pytest
from msgspec.structs import replace
from proving_ground import builtin, drive_off, held_at, seconds_until, set_levers, start, stock

from railsim.sim_core import KMH, Input

STEAM = builtin("br52").drives[0].traction
SWEPT = 2 * 2 * 0.66 * math.pi * 0.6**2 / 4  # m³ in a turn of the wheels
MOST_RAISED = 0.055 * 3.9 * 29 / 2.6 * (0.3 + 0.008 * 177 / 3.9)  # kg/s


def machine(kmh=0, **changes):
    simulation, train = held_at(
        stock("br52", traction=replace(STEAM, loco=replace(STEAM.loco, **changes))), kmh
    )
    return simulation, train, train.vehicles[0].drives[0]


@pytest.mark.parametrize(
    ("regulator", "lever", "superheater"), [(1.0, 1.0, True), (0.5, 0.4, True), (1.0, 0.2, False)]
)
def test_effort_and_steam_used_follow_the_indicator_diagram(regulator, lever, superheater):
    simulation, train, drive = machine(20, superheater=superheater)
    set_levers(train, AutoCutoff=0, Cutoff=lever, Throttle=(regulator + 1) / 2)
    simulation.advance(5)
    absolute, cutoff = drive.boiler.pressure + 1.013, lever * 0.75
    mean = (
        absolute * regulator * cutoff * (1 - math.log(cutoff)) * (0.94 if superheater else 0.85)
        - 1.3
    )
    turns = 20 * KMH / (math.pi * 1.4)
    assert drive.force == pytest.approx(1e5 * mean * SWEPT * 0.82 / (math.pi * 1.4), rel=1e-3)
    assert drive.boiler.steam_used == pytest.approx(
        0.51 * absolute * SWEPT * cutoff * regulator * turns, rel=1e-3
    )
    assert drive.engine_rpm == pytest.approx(turns * 60, rel=1e-3)


def test_the_fireman_keeps_steam_water_and_fire_through_an_hour_of_hard_work():
    simulation, train, drive = machine(50)
    drive_off(train)
    used = 0.0
    for _ in range(360):
        simulation.advance(10)
        used += 10 * drive.boiler.steam_used
        assert 12.5 < drive.boiler.pressure < 16.6
        assert 0 < drive.boiler.water_glass < 1
        assert 0.5 < drive.boiler.fire < 0.7
    assert used == pytest.approx(3600 * MOST_RAISED, rel=0.06)
    assert 10_000 - drive.boiler.tender_coal == pytest.approx(3600 * 0.055 * 3.9, rel=0.03)
    in_boiler = (0.70 + 0.25 * drive.boiler.water_glass - 0.82) * 8800
    assert 30_000 - drive.boiler.tender_water == pytest.approx(used + in_boiler, rel=0.01)


def test_a_long_cutoff_at_speed_beats_the_boiler():
    simulation, train, drive = machine(50)
    set_levers(train, AutoCutoff=0, Cutoff=1, Throttle=1)
    simulation.advance(180)
    assert drive.boiler.pressure < 8


def test_with_the_fireman_sent_away_the_fire_burns_down():
    simulation, train, drive = machine(50)
    set_levers(train, AutoFireman=0, Throttle=1)
    simulation.advance(700)
    assert drive.boiler.fire < 0.2
    assert (drive.boiler.tender_coal, drive.boiler.tender_water) == (10_000, 30_000)


def test_shovel_and_injectors_answer_to_hand():
    simulation, train, drive = machine()
    set_levers(train, AutoFireman=0, Shovel=1, InjectorLeft=1, InjectorRight=1)
    simulation.advance(9)
    assert drive.boiler.tender_coal == 10_000 - 5 * 6
    assert drive.boiler.tender_water == pytest.approx(30_000 - 9 * 2 * 3.2)
    assert drive.boiler.pressure < 16


@pytest.mark.parametrize(
    ("damper", "firehole", "draught"), [(1, 0, 0.35), (0.5, 0, 0.175), (1, 1, 0.175)]
)
def test_blower_damper_and_firehole_set_the_draught(damper, firehole, draught):
    simulation, train, drive = machine()
    set_levers(train, AutoFireman=0, Blower=1, Damper=damper, Firehole=firehole)
    simulation.advance(20)
    assert (0.6 - drive.boiler.fire) * 260 == pytest.approx(20 * 0.055 * 3.9 * draught)


def test_the_safety_valve_caps_the_pressure():
    simulation, train, drive = machine()
    set_levers(train, AutoFireman=0, Blower=1)
    seconds_until(simulation, lambda: drive.boiler.blowing_off)
    assert drive.boiler.pressure == pytest.approx(16.5, abs=0.01)
    seconds_until(simulation, lambda: not drive.boiler.blowing_off)
    assert drive.boiler.pressure < 16.3


def test_with_the_tender_dry_the_fire_is_dropped_and_the_engine_fails():
    simulation, train, drive = machine(50, tender_water=0.0)
    drive_off(train)
    seconds_until(
        simulation, lambda: drive.force == 0 and simulation.time > 5, within=4000, every=5
    )
    assert drive.boiler.fire == 0
    assert drive.boiler.water_glass < 0


def test_standing_with_the_fireman_it_neither_blows_off_nor_loses_steam():
    simulation, train = start([stock("br52")])
    drive = train.vehicles[0].drives[0]
    train.set_control(Input.Reverser, 1)
    for _ in range(60):
        simulation.advance(30)
        assert 15.5 < drive.boiler.pressure < 16.5
