"""Time, levers and the state hash."""

import math

import pytest
from proving_ground import builtin, drive_off, start, stock, track

from railsim.schema import InputError
from railsim.sim_core import Input, LeverChange, Simulation
from railsim.track_model import TrackPosition


def scripted():
    simulation, train = start([builtin("br101")] + [builtin("coach")] * 5)
    for time, control, position in [
        (0.013, Input.Reverser, 1),
        (0.5, Input.BrakeValve, 0.15),
        (3.337, Input.Throttle, 0.9),
        (25.001, Input.BrakeValve, 0.7),
    ]:
        simulation.schedule_control(time, train, control, position)
    return simulation, train


def test_the_state_does_not_depend_on_how_time_is_cut_up():
    hashes = set()
    for frames_a_second in (1 / 40, 15, 60, 144, 300):
        simulation, _ = scripted()
        for _ in range(round(40 * frames_a_second)):
            simulation.advance(1 / frames_a_second)
        assert simulation.step_count == 8000
        hashes.add(simulation.state_hash())
    assert len(hashes) == 1


def test_a_lever_moved_one_step_later_gives_another_state():
    hashes = set()
    for delay in (0.0, 0.005):
        simulation, train = scripted()
        simulation.schedule_control(10 + delay, train, Input.Throttle, 1)
        simulation.advance(20)
        hashes.add(simulation.state_hash())
    assert len(hashes) == 2


def test_the_lever_log_replays_a_run():
    first, train = scripted()
    first.advance(12.34)
    train.set_control(Input.Sanding, 1)
    first.advance(20)
    assert first.lever_log[0] == LeverChange(3, 0, Input.Reverser, 1)

    second, train = start([builtin("br101")] + [builtin("coach")] * 5)
    for step, _, control, position in first.lever_log:
        second.schedule_control(step / 200, train, control, position)
    second.advance_steps(first.step_count)
    assert second.state_hash() == first.state_hash()


@pytest.mark.parametrize("control", list(Input))
def test_every_control_goes_to_both_ends_of_its_travel(control):
    _, train = start([stock("br101")])
    for position in (7.0, 0.0, 1.0, -3.0):
        train.set_control(control, position)
        assert train.control(control) == min(max(position, 0), 1)


def test_a_position_that_is_no_number_is_refused():
    _, train = start([stock("br101")])
    with pytest.raises(InputError, match="Throttle"):
        train.set_control(Input.Throttle, math.nan)


def test_a_train_added_during_a_run_leaves_the_others_as_they_were():
    speeds = []
    for adds in (0, 40):
        simulation, train = start([stock("br218"), stock("coach")])
        drive_off(train)
        simulation.advance(10.03)
        for index in range(adds):
            simulation.add_train(
                [stock("br232"), stock("eaos")], TrackPosition(0, 5000.0 + 100 * index)
            )
        simulation.advance(20)
        speeds.append(train.speed)
    assert speeds[0] == speeds[1] > 0


def test_a_withdrawn_train_frees_its_track_and_is_in_nobody_s_way():
    simulation, train = start([stock("br101")], kmh=50)
    other = simulation.add_train([stock("coach")], TrackPosition(0, 2040.0))
    simulation.advance(0.2)
    simulation.withdraw(other)
    simulation.advance(20)
    assert (simulation.occupancy(0), other.edges, other.in_service) == (1, (), False)
    assert train.front.s > 2200


@pytest.mark.parametrize("count", [0, 257])
def test_a_train_has_1_to_256_vehicles(count):
    with pytest.raises(InputError, match="1 to 256"):
        Simulation(track()).add_train([stock("eaos")] * count, TrackPosition(0, 9000.0))
