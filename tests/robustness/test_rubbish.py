"""A few seconds of what `tools/fuzz.py` does for minutes."""

import random

import pytest
from fuzz_targets import STORED, TARGETS

from railsim.mod_runtime import load_mods
from railsim.mod_runtime.saves.container import read_container, write_container
from railsim.schema import InputError

TRIES = {"line": 40, "vehicle": 80, "gltf": 80, "save": 60, "replay": 30, "ron": 300}


def mutated(sample, chance):
    data = bytearray(sample)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, noise = chance.randrange(len(data) + 1), chance.randbytes(chance.choice([0, 1, 1, 3]))
        data[at : at + chance.choice([len(noise), len(noise), 0, 8])] = noise
    return bytes(data)


@pytest.mark.parametrize("name", TARGETS)
def test_rubbish_is_accepted_or_refused_and_never_crashes(name):
    target, chance = TARGETS[name], random.Random(name)
    samples = sorted(target.samples())
    assert target.try_on(samples[0])
    tries = range(TRIES.get(name, 500))
    outcomes = {target.try_on(mutated(chance.choice(samples), chance)) for _ in tries}
    assert outcomes == {True, False}


@pytest.mark.parametrize("table", ["trains", "vehicles", "axles", "drives", "operations"])
def test_a_small_save_cannot_ask_for_a_huge_table(table, tmp_path):
    stored = read_container(STORED / "format-1.save")
    stored["state"]["tables"][table][0] = 2**31
    write_container(tmp_path / "huge.save", stored)
    with pytest.raises(InputError, match=rf"huge\.save: its {table} do not fit"):
        load_mods([STORED / "mods"]).load(tmp_path / "huge.save")
