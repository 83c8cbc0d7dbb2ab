"""What must hold for any consist, whatever the driver does."""

import os
import random
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from proving_ground import GRAVITY, TRACTION_UNITS, drive_off, start, stock, track

from railsim.sim_core import BrakePosition, Input, RailCondition

OFTEN = [Input.Throttle, Input.BrakeValve, Input.BrakeValve, Input.Reverser, Input.DirectBrake]
LENGTH = 12_000.0


def random_run(rng):
    names = [rng.choice(TRACTION_UNITS)]
    names += rng.choices(
        ["coach", "eaos", "eaos_k", *TRACTION_UNITS], [8, 8, 4, *[1] * 6], k=rng.randrange(25)
    )
    grades = [(s, rng.uniform(-40, 40)) for s in np.arange(0.0, LENGTH, 400.0).tolist()]
    railway = track(LENGTH, grade=tuple(grades), radius=rng.choice([None, 2500, -4000]))
    kmh = rng.choice([0, rng.uniform(-60, 120)])
    simulation, train = start([stock(name) for name in names], railway, at=LENGTH / 2, kmh=kmh)
    simulation.rail = rng.choice(list(RailCondition))
    for vehicle in train.vehicles:
        vehicle.payload = rng.uniform(0, vehicle.spec.max_payload)
        vehicle.brake_position = rng.choice(list(BrakePosition))
    heights = np.cumsum([0.0] + [grade * 0.4 for _, grade in grades])
    return simulation, train, lambda s: np.interp(s, np.arange(len(heights)) * 400.0, heights)


def potential_energy(vehicles, height):
    return sum(vehicle.mass * GRAVITY * height(vehicle.position.s) for vehicle in vehicles)


def stored_energy(vehicles, height):
    total = potential_energy(vehicles, height)
    for vehicle in vehicles:
        spec = vehicle.spec
        total += vehicle.mass * (1 + spec.rotating_mass_factor) * vehicle.speed**2 / 2
        sprung = max(abs(vehicle.coupler_stretch) - spec.coupler.slack / 2, 0)
        pulled = vehicle.coupler_stretch > 0
        total += (
            (spec.coupler.draw_stiffness if pulled else spec.coupler.buffer_stiffness)
            * sprung**2
            / 2
        )
    return total


def check_seed(seed, seconds):
    rng = random.Random(seed)
    simulation, train, height = random_run(rng)
    vehicles = train.vehicles
    drive_off(train)
    budget = stored_energy(vehicles, height)
    for _ in range(seconds):
        if rng.random() < 0.3:
            control = rng.choice(OFTEN if rng.random() < 0.8 else list(Input))
            train.set_control(control, rng.choice([rng.random(), 0.0, 0.15, 1.0]))
        count, potential = len(train.vehicles), potential_energy(vehicles, height)
        simulation.advance(1)
        if len(train.vehicles) > count:
            # To couple, the shunter draws the other train up, which may be uphill.
            budget += max(potential_energy(vehicles, height) - potential, 0)

        # It may never rise; 100 J allow for the springs' half step of phase.
        spare = stored_energy(vehicles, height) - sum(each.energy for each in simulation.trains)
        assert spare <= budget + 100, f"energy from nowhere at {simulation.time} s"
        budget = min(budget, spare) if len(simulation.trains) == 1 else budget
        for vehicle in vehicles:
            pressures = (
                vehicle.pipe_pressure,
                vehicle.cylinder_pressure,
                vehicle.auxiliary_reservoir_pressure,
                vehicle.main_reservoir_pressure,
            )
            assert all(0 <= pressure <= 10.1 for pressure in pressures)
            assert all(
                np.isfinite([drive.force, drive.temperature, drive.engine_rpm]).all()
                for drive in vehicle.drives
            )
        for ahead, behind in pairwise(vehicles):
            gap = (
                ahead.position.s - behind.position.s - (ahead.spec.length + behind.spec.length) / 2
            )
            assert gap > -0.35, f"a vehicle inside another at {simulation.time} s"


@pytest.mark.parametrize("seed", range(25))
def test_random_driving_breaks_no_law_of_nature(seed):
    check_seed(seed, 150)


def test_uncoupling_a_bunched_train_gives_it_no_kick():
    check_seed(367, 90)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(25, 400))
def test_random_driving_at_length(seed):
    check_seed(seed, 600)


def test_no_kernel_reads_outside_its_tables():
    files = ["test_motion.py", "test_drives.py", "test_logic_programs.py", "test_doors_and_afb.py"]
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-qx",
        "-p",
        "no:cacheprovider",
        *files,
    ]
    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1"}
    result = subprocess.run(
        command, cwd=Path(__file__).parent, env=checked, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout
