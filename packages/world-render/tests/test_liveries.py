from contextlib import closing

import numpy as np
import pytest
from msgspec.structs import replace
from stage import SMALL, line, points_of, staged

from railsim.content.gltf import load_model
from railsim.mod_runtime import load_mods
from railsim.sim_core.vehicle.spec import Livery, Load
from railsim.track_model import TrackPosition
from railsim.world_render import World

SCENARIO = """(
    name: "Liveries",
    line: Some("builtin:musterbahn"),
    consists: [(
        number: "RE 1",
        vehicles: [
            (vehicle: "builtin:br101", count: 2),
            (vehicle: "builtin:coach"),
            (vehicle: "builtin:coach", variant: Some(1)),
        ],
        at: At(edge: EdgeId(0), s: 400.0, dir: 1),
    )],
)"""


def test_a_consist_wears_its_liveries_and_numbers_and_keeps_them_in_a_save(tmp_path):
    (tmp_path / "liveries.ron").write_text(SCENARIO, encoding="utf-8")
    mods = load_mods([])
    run = mods.start(scenario=str(tmp_path / "liveries.ron"))
    run.save(tmp_path / "run.save")
    for train in (run.player, mods.load(tmp_path / "run.save").player):
        plain, red = (vehicle.spec.model.file for vehicle in train.vehicles[2:])
        assert (plain, red) == ("builtin/assets/coach.glb", "builtin/assets/coach_regional.glb")
    plain, red = ([node.name for node in load_model(mods.asset(f)).nodes] for f in (plain, red))
    assert plain == red

    def numbers(seed):
        with closing(World(run.simulation, mods, SMALL, seed=seed)) as world:
            return tuple(world.running_number(vehicle) for vehicle in run.player.vehicles)

    first, second, *coaches = numbers(1)
    assert first != second
    assert {first, second} <= set(mods.vehicle("builtin:br101").variants[0].numbers)
    assert coaches == ["", ""]
    assert numbers(1) == numbers(1) != numbers(2)


def test_the_running_number_is_lettered_on_both_ends_and_sides():
    with staged(line(), []) as stage:
        spec = replace(
            stage.mods.vehicle("builtin:br101"), variants=(Livery(name="", numbers=("1",)),)
        )
        stage.simulation.add_train([spec], TrackPosition(0, 500 + spec.length / 2))
        x, y, z = points_of(stage.frame(stage.camera(500, (0, 0, 0), (0, 0, -1))).models[-1]).T
    assert (np.ptp(x), np.ptp(z)) == pytest.approx((2.96, 18.03), abs=0.02)
    on_a_side = np.abs(x) > 1
    assert np.ptp(z[on_a_side]) < np.ptp(y[on_a_side]) == pytest.approx(0.15, abs=0.01)


def test_a_node_shows_with_each_load_that_names_it_and_with_no_other():
    loads = (
        Load(name="Light", mass=20e3, node="scrap"),
        Load(name="Unseen", mass=30e3),
        Load(name="Heavy", mass=50e3, node="scrap"),
    )
    with staged(line(), []) as stage:
        spec = stage.mods.vehicle("builtin:eaos")
        parts = tuple(part for part in spec.model.parts if part.node != "scrap")
        spec = replace(spec, loads=loads, model=replace(spec.model, parts=parts))
        (wagon,) = stage.simulation.add_train([spec], TrackPosition(0, 507.0)).vehicles

        def is_heaped():
            frame = stage.frame(stage.camera(500, (0, 0, 0), (0, 0, -1)))
            return points_of(frame.models[-1])[:, 1].max() > 3.4

        seen = [is_heaped()]
        for index in range(3):
            wagon.take_load(index)
            seen.append(is_heaped())
    assert seen == [False, True, False, True]
