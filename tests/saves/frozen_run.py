"""The run that the tests save. As a program: resume each save and print its hash at the end."""

import sys
from pathlib import Path

from railsim.mod_runtime import load_mods
from railsim.sim_core import Input

FOLDER = Path(__file__).parent
END = 200.0
# Train 1 creeps up to the wagons, couples, draws them back and leaves them again.
SHUNTING = [
    (1.0, Input.Reverser, 1),
    (1.0, Input.BrakeValve, 0.15),
    (1.0, Input.SifaIsolation, 1),
    (20.0, Input.Throttle, 0.508),
    (36.0, Input.Couple, 1),
    (45.0, Input.Throttle, 0.5),
    (45.0, Input.Reverser, 0),
    (70.0, Input.Throttle, 0.55),
    (80.0, Input.Throttle, 0.5),
    (80.0, Input.BrakeValve, 0.9),
    (82.0, Input.Uncouple, 1),
]


def with_levers(run):
    simulation = run.simulation
    for time, control, position in SHUNTING:
        if round(time * 200) >= simulation.step_count:
            simulation.schedule_control(time, simulation.trains[1], control, position)
    return run


def begin(folder=FOLDER / "mods"):
    return with_levers(load_mods([folder]).start("frozen:everything", seed=7))


def hash_at_the_end(run):
    run.simulation.advance_steps(round(END * 200) - run.simulation.step_count)
    return run.simulation.state_hash()


if __name__ == "__main__":
    mods = load_mods([FOLDER / "mods"])
    for path in sys.argv[1:]:
        print(hash_at_the_end(with_levers(mods.load(path))))
