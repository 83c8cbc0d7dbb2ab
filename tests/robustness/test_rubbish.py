"""A few seconds of what `tools/fuzz.py` does for minutes."""

import random

import pytest
from fuzz_targets import STORED, TARGETS

from railsim.mod_runtime import load_mods
from railsim.mod_runtime.free_build import load_world
from railsim.mod_runtime.saves.container import read_container, write_container
from railsim.schema import InputError

TRIES = {"line": 40, "vehicle": 80, "gltf": 80, "save": 60, "replay": 30, "ron": 300}
TRIES |= {"world": 30, "settings": 60}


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


def first_row_of(value):
    return lambda column: value.to_bytes(8, "little", signed=True) + column[8:]


@pytest.mark.parametrize(
    ("kind", "place", "value", "reason"),
    [
        ("world", "blueprint/edges/0/segments/0/len", 1e9, "len: must be"),
        ("world", "state/controllers/0/1/journeys/0/1/blocks", [], "length >= 1"),
        ("world", "blueprint/nodes/5/throw_time", float("nan"), "throw_time: must be"),
        ("world", "blueprint/signals/0/point/0", float("nan"), r"signals\[0\].point"),
        ("world", "blueprint/plants/0/mark/heading", float("nan"), "mark.heading"),
        ("world", "blueprint/belts/0/points/0/0", 1e300, r"belts\[0\].points"),
        ("world", "seconds", float("nan"), "seconds"),
        ("world", "blueprint/plants/3/kind", 2, "no belt can"),
        ("world", "state/controllers/0/1/journeys/0/1/blocks/0/switches/0/0", 2, "a switch"),
        ("world", "state/controllers/1/1/stocks/2", [0], "books lack a column"),
        ("world", "state/controllers/1/1/ledger/totals", {}, "books lack a column"),
        ("world", "state/controllers/3/1/drivers/1/train", first_row_of(2**40), "not on its train"),
        ("world", "state/controllers/3/1/drivers/1/restriction_count", first_row_of(25), "restri"),
        ("world", "state/tables/trains/1/protection.pzb.category", first_row_of(3), "Category"),
        ("world", "state/tables/trains/1/rear.cursor.direction", first_row_of(0), "positions"),
        ("world", "state/tables/vehicles/1", -1, "damaged"),
        ("world", "state/interlocking/routes/0/sections/0", 70_000, "a section"),
        ("world", "state/interlocking/routes/1/index", 2, "a switch that is not on it"),
        ("save", "state/interlocking/detection/trains/0/1/0", 70_000, "a train"),
        ("save", "state/interlocking/lzb/contacts/0/cable", -1, "a cable"),
        ("save", "state/controllers/4/1/duties/0/1/edges/0", 70_000, "a track"),
        ("save", "state/tables/world/1/adhesion", first_row_of(-(2**52) - 1), "rails"),
        ("save", "state/tables/vehicles/1/speed", first_row_of(2**62 + 2**57), "speeds"),
        ("save", "state/tables/vehicles/1/mass", first_row_of(2**62 + 2**61), "vehicles do not"),
        ("save", "state/tables/vehicles/1/inertia", first_row_of(1), "masses"),
        ("save", "state/tables/trains/1/inertia", first_row_of(0), "masses"),
        ("save", "state/tables/vehicles/1/cursor.high", first_row_of(0), "positions"),
        ("save", "state/tables/world/1/step", first_row_of(2**56), "clocks"),
        ("save", "state/interlocking/signals/situations", [], "number of signals"),
        ("save", "state/controllers/0/1/player/3/2", float("nan"), "damaged"),
        ("save", "state/controllers/3/1/workings/0/0", 70_000, "a train that there is not"),
        ("save", "state/controllers/3/1/stalls_told", -1, "stalls_told"),
    ],
)
def test_what_would_crash_a_run_later_is_refused_on_loading(kind, place, value, reason, tmp_path):
    holder = stored = read_container(STORED / f"format-1.{kind}")
    *way, key = (int(step) if step.isdecimal() else step for step in place.split("/"))
    for step in way:
        holder = holder[step]
    holder[key] = value(holder[key]) if callable(value) else value
    write_container(file := tmp_path / "spoilt", stored)
    mods = load_mods([STORED / "mods"])
    with pytest.raises(InputError, match=f"spoilt: .*{reason}"):
        mods.load(file) if kind == "save" else load_world(mods, file)
