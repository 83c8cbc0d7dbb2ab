import random
import threading

import pytest
from proving_ground import TRACTION_UNITS, drive_off, edge, stock

from railsim.schema import InputError
from railsim.sim_core import EventKind, Railway, Simulation, stepping
from railsim.track_model import Buffer, TrackPosition, build_network

TRACKS = 30


class Diary:
    def __init__(self):
        self.events = []

    def tick(self, simulation, events):
        self.events += events

    def snapshot(self):
        return None


def busy_yard(threads):
    """On every third track one train runs into another, which is far from it in number."""
    chance = random.Random(4)
    edges = [edge(2 * n, 2 * n + 1, 1500.0) for n in range(TRACKS)]
    simulation = Simulation(Railway(build_network([Buffer()] * 2 * TRACKS, edges)))
    simulation.threads = threads
    simulation.controllers.append(diary := Diary())
    for number in range(TRACKS):
        vehicles = [stock(chance.choice(TRACTION_UNITS)), *[stock("eaos")] * 30]
        speed = chance.choice([0.0, 1.5, 20.0]) if number % 3 else chance.choice([1.5, 20.0])
        drive_off(simulation.add_train(vehicles, TrackPosition(number, 900.0), speed=speed))
    for number in range(0, TRACKS, 3):
        place = TrackPosition(number, chance.uniform(910, 960), -1)
        simulation.add_train([stock("coach")], place)
    return simulation, diary


def test_threads_give_the_same_state_and_the_same_events_in_the_same_order():
    alone, expected = busy_yard(1)
    shared, diary = busy_yard(3)
    alone.advance(40)
    for _ in range(160):
        shared.advance(0.25)
    assert shared.state_hash() == alone.state_hash()
    assert diary.events == expected.events
    kinds = {event.kind for event in diary.events}
    assert {EventKind.BuffersMet, EventKind.TrackEndMet, EventKind.TrainStarted} <= kinds


def test_the_work_is_shared_evenly(monkeypatch):
    simulation, _ = busy_yard(2)
    run, trains_by_thread = stepping.compiled_steps(), {}

    def watched(model, state, numbers, *rest):
        trains_by_thread[threading.get_ident()] = [simulation.trains[n] for n in numbers]
        run(model, state, numbers, *rest)

    monkeypatch.setattr(stepping, "compiled_steps", lambda: watched)
    simulation.advance(0.1)
    vehicles = [sum(len(one.vehicles) for one in share) for share in trains_by_thread.values()]
    assert vehicles == pytest.approx([470, 470], abs=31)


def test_no_threads_is_refused():
    with pytest.raises(InputError, match="1 to 256 threads"):
        busy_yard(0)
