"""Readies the compiled functions of the scene."""

from collections.abc import Callable
from functools import cache

import numpy as np

from railsim.jit import is_cached, new_table
from railsim.sim_core.records import TrainState, VehicleState
from railsim.world_render.scene.culling import cull_tiles
from railsim.world_render.scene.posing import find_glows, pose_slots, stand_on_bogies
from railsim.world_render.scene.vehicle_parts import read_parts

_ENTRY_POINTS: tuple[Callable[..., object], ...] = (
    *(pose_slots, stand_on_bogies, find_glows),
    *(cull_tiles, read_parts),
)


@cache
def compile_scene() -> None:
    """Compile them, or load them from the cache, so that no frame has to."""
    one, poses = np.zeros((0, 4, 4)), np.zeros((0, 1, 4, 4), np.float32)
    table, flags, pair = np.zeros((0, 0)), np.zeros(0, bool), np.zeros((2, 0, 4, 4))
    line, rows = np.zeros(0), np.zeros(0, np.intp)
    pose_slots(one, line, table, rows, pair, line, flags, flags, poses, line, one)
    stand_on_bogies(pair, one, table)
    find_glows(table, poses, np.zeros((0, 7), np.float32))
    cull_tiles(table, 0, line, table, (0.0, 0.0, False), np.zeros(0, np.uint8), line)
    vehicles, trains = new_table(VehicleState, 0), new_table(TrainState, 0)
    read_parts(vehicles, trains, rows, rows, table, (0.0, 0.0, 0.0), table)


def scene_is_compiled() -> bool:
    return all(is_cached(each) for each in _ENTRY_POINTS)
