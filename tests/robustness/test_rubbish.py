"""A few seconds of what `tools/fuzz.py` does for minutes."""

import random

import pytest
from fuzz_targets import TARGETS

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
