"""Mixed trains follow each other over random block lines, and none may need its protection."""

import random

import pytest
from railways import Layout, consist, express, place, timetable

from railsim.ai_driver import Drivers
from railsim.sim_core import BrakePosition, Simulation
from railsim.sim_core.signalling import SignalKind

BLOCKS = 7
TRAINS = [
    express,
    lambda: consist("br110", 6),
    lambda: consist("br218", 3),
    lambda: consist("railcar", 0),
    lambda: consist("br101", 22, "eaos"),
    lambda: consist("br232", 12, "eaos_k"),
]


def random_line(chance):
    layout = Layout()
    lengths = [chance.uniform(1100, 2500) for _ in range(BLOCKS)]
    for edge, length in enumerate(lengths):
        speeds = [(chance.uniform(0, length), chance.choice((60, 100, 160, 200))) for _ in range(2)]
        grade = ((0, chance.uniform(-10, 10)),)
        layout.track(edge, edge + 1, length, speed=tuple(speeds), grade=grade)
    combined = chance.random() < 0.5
    for edge, length in enumerate(lengths[:-1]):
        if combined:
            following = edge + 1 if edge < BLOCKS - 2 else None
            layout.signal(
                SignalKind.Combined, edge, length - 10, guarded=(edge + 1,), next=following
            )
        else:
            layout.block(edge, (edge + 1,))
    if chance.random() < 0.5:
        layout.cable(1, 100, sum(lengths[1:5]), end=True)
        for edge in range(2, 6) if chance.random() < 0.7 else ():
            layout.marker(edge)
    return layout.railway()


def follow_each_other(seed):
    chance = random.Random(seed)
    simulation, drivers = Simulation(random_line(chance)), Drivers()
    simulation.controllers.append(drivers)
    waiting = chance.sample(TRAINS, 3)
    while waiting or any(train.in_service for train in simulation.trains):
        if waiting and not simulation.occupancy(0):
            train = place(simulation, 0, 400, waiting.pop()())
            for vehicle in train.vehicles if len(train.vehicles) > 20 else ():
                vehicle.brake_position = BrakePosition.G
            stops = [(edge, chance.uniform(300, 1000), 0) for edge in (chance.randint(1, 5), 6)]
            drivers.assign(train, timetable(*stops))
        simulation.advance(1)
        assert simulation.time < 4000, simulation.trains
        for train in (train for train in simulation.trains if train.in_service):
            assert train.protection.causes == (), (train, train.front)
            assert train.speed <= train.speed_limit, (train, train.front)
            assert train.signals_passed_at_stop == train.collisions == 0
            if drivers.is_done(train):
                stop = drivers.next_stop(train)
                assert (stop, train.front.edge) == (None, 6)
                simulation.withdraw(train)


@pytest.mark.parametrize("seed", range(4))
def test_trains_follow_each_other_without_an_intervention(seed):
    follow_each_other(seed)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(100, 200))
def test_trains_follow_each_other_on_a_hundred_lines(seed):
    follow_each_other(seed)
