"""Battery, pantograph, main switch and engine start, and the reasons given for not pulling."""

import pytest
from proving_ground import drive_off, seconds_until, set_levers, start, stock, track

from railsim.sim_core import Input, TractionBlock
from railsim.sim_core.vehicle.electric import PowerSupply
from railsim.track_model import Device, DeviceKind, Facing, NeutralSectionPayload, Supply


def wired(name):
    return track(electrification=((0.0, name),))


def test_each_step_of_the_cold_start_names_what_is_still_missing():
    simulation, train = start([stock("br101")], prepared=False)
    reasons = []
    for control in (Input.Battery, Input.Pantograph, Input.MainSwitch, Input.Reverser):
        simulation.advance(6)
        reasons.append(train.traction_block.name)
        train.set_control(control, 1)
    simulation.advance(1)
    assert reasons == ["BatteryOff", "PantographDown", "MainSwitchOpen", "ReverserNeutral"]
    assert train.traction_block == TractionBlock.None_


def test_the_pantograph_rises_in_its_time_and_falls_faster():
    simulation, train = start([stock("br101", supply=PowerSupply(rise_time=8.0))], prepared=False)
    locomotive = train.vehicles[0]
    train.set_control(Input.Pantograph, 1)
    assert seconds_until(simulation, lambda: locomotive.pantograph == 1) == pytest.approx(
        8, abs=0.11
    )
    train.set_control(Input.Pantograph, 0)
    assert seconds_until(simulation, lambda: locomotive.pantograph == 0) == pytest.approx(
        4.8, abs=0.11
    )


@pytest.mark.parametrize(
    ("wire", "supply", "volts", "block"),
    [
        ("ac-15kv", PowerSupply(), 15_000, "None_"),
        ("ac-25kv", PowerSupply(), 25_000, "WrongSupply"),
        ("ac-25kv", PowerSupply(systems=(Supply.Ac15kv, Supply.Ac25kv)), 25_000, "None_"),
        ("dc-3kv", PowerSupply(systems=(Supply.Dc3kv,)), 3000, "None_"),
        ("dc-1.5kv", PowerSupply(systems=(Supply.Dc1500v,)), 1500, "None_"),
        ("third-rail", PowerSupply(systems=(Supply.ThirdRail,)), 750, "None_"),
        ("none", PowerSupply(), 0, "NoLineVoltage"),
        ("none", PowerSupply(source_voltage=10_000.0), 10_000, "None_"),
        ("none", PowerSupply(source_voltage=9000.0), 0, "NoLineVoltage"),
    ],
)
def test_the_main_switch_closes_only_on_a_system_that_the_vehicle_takes(wire, supply, volts, block):
    simulation, train = start([stock("br101", supply=supply)], wired(wire))
    drive_off(train)
    simulation.advance(10)
    assert (train.vehicles[0].line_voltage, train.traction_block.name) == (volts, block)
    assert (train.speed > 0) == (block == "None_")


def test_a_shoe_is_on_the_third_rail_at_once():
    shoe = PowerSupply(systems=(Supply.ThirdRail,))
    simulation, train = start([stock("br101", supply=shoe)], wired("third-rail"), prepared=False)
    set_levers(train, Pantograph=1, MainSwitch=1)
    simulation.advance(0.01)
    assert train.vehicles[0].main_switch


def test_a_neutral_section_cuts_the_power_for_its_length():
    gap = Device(
        kind=DeviceKind.NeutralSection, edge=0, s=2100.0, facing=Facing.Forward, lateral_offset=0.0,
        payload=NeutralSectionPayload(length=80.0),
    )  # fmt: skip
    simulation, train = start([stock("br101")], track(devices=[gap]), kmh=72)
    for cut, s in ((True, 2100), (False, 2180)):
        seconds_until(
            simulation,
            lambda cut=cut: (train.traction_block == TractionBlock.NeutralSection) == cut,
            every=0.005,
        )
        assert train.front.s == pytest.approx(s, abs=0.3)


def test_a_battery_left_on_runs_flat_at_12_amperes():
    small = PowerSupply(battery_voltage=110.0, battery_capacity=1.0)
    simulation, train = start([stock("br101", supply=small)], prepared=False)
    train.set_control(Input.Battery, 1)
    taken = seconds_until(simulation, lambda: train.traction_block == TractionBlock.BatteryFlat)
    assert taken == pytest.approx(3600 / 12, abs=0.2)


def test_a_diesel_cranks_for_its_start_time_on_one_press_and_recharges_the_battery():
    simulation, train = start([stock("br218")], prepared=False)
    locomotive = train.vehicles[0]
    set_levers(train, Battery=1, EngineStart=1)
    simulation.advance(0.1)
    train.set_control(Input.EngineStart, 0)
    assert train.traction_block == TractionBlock.EngineStopped
    assert locomotive.battery_voltage < 90
    assert seconds_until(simulation, lambda: locomotive.drives[0].engine_running) == pytest.approx(
        7.9, abs=0.11
    )
    drained = (450 + 12) * 8 / (250 * 3600)
    assert locomotive.battery_charge == pytest.approx(1 - drained, abs=1e-4)
    assert seconds_until(simulation, lambda: locomotive.battery_charge == 1) == pytest.approx(
        drained * 3600, abs=0.3
    )
    train.set_control(Input.EngineStop, 1)
    simulation.advance(5)
    assert locomotive.drives[0].engine_rpm == 0


def test_a_weak_battery_cannot_crank():
    small = PowerSupply(battery_voltage=110.0, battery_capacity=1.0)
    simulation, train = start([stock("br218", supply=small)], prepared=False)
    train.set_control(Input.Battery, 1)
    seconds_until(simulation, lambda: train.vehicles[0].battery_charge < 0.14)
    train.set_control(Input.EngineStart, 1)
    simulation.advance(10)
    assert train.traction_block == TractionBlock.BatteryFlat


def test_a_train_with_nothing_that_pulls_says_so():
    simulation, train = start([stock("coach")])
    simulation.advance(0.1)
    assert train.traction_block == TractionBlock.NoDrive
