"""Rain on a cab's panes: how much has gathered, and where the wiper has been."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from railsim.content.gltf import Model, Primitive
from railsim.sim_core.vehicle.model import CabModel, Wiper
from railsim.world_coords import Floats
from railsim.world_render.scene.desk import wiper_sweep
from railsim.world_render.scene.frame import Pane
from railsim.world_render.scene.rig import slot_carrying

SECTORS = 48
"""Of the wiper's arc; windscreen.frag has the same number."""
_STEP, _MEMORY = 1 / 30, 20.0  # s
# Below this speed drops trickle down, and above it the wind drives them up.
_BALANCE = 9.0  # m/s


def panes_of(model: Model, cab: CabModel, slots: Mapping[int, int]) -> Iterator[Pane]:
    for number, name in enumerate(cab.windscreen):
        if (node := model.find(name)) is None or not model.nodes[node].primitives:
            continue
        wiper, slot = cab.wiper if number == 0 else None, slot_carrying(model, node, slots)
        rest = model.rest_matrix(node)
        corners = [_corners(part, rest, wiper) for part in model.nodes[node].primitives]
        yield Pane(np.concatenate(corners).astype(np.float32), slot, wiper)


def _corners(part: Primitive, rest: Floats, wiper: Wiper | None) -> Floats:
    """Without texture coordinates, a pane lies upright across its X and Y."""
    places, flat = part.positions @ rest[:3, :3].T + rest[:3, 3], part.positions[:, :2]
    uvs = part.uvs
    if uvs is None:
        uvs = (flat - flat.min(axis=0)) / np.maximum(np.ptp(flat, axis=0), 1e-6)
    edges = np.linalg.lstsq(np.c_[uvs, np.ones(len(uvs))], places)[0][:2]
    size = wiper.pane if wiper else np.linalg.norm(edges, axis=1)
    return np.asarray(np.c_[places, uvs * size][part.triangles.ravel()])


class Rain:
    """A row of `water` is how wet a sector of the arc is, from 0 to 1, and how often it was wiped.

    The last row is for the glass that the wiper does not reach.
    """

    def __init__(self) -> None:
        self.water = np.zeros((SECTORS + 1, 2))
        self.run = 0.0
        self._time = -math.inf
        self._blade = 0

    def advance(
        self, time: float, rate_mm_h: float, speed: float, wipers: int, underground: float
    ) -> None:
        """After a jump in time, it is as if things had been like this for a while."""
        if not 0 <= time - self._time <= _MEMORY:
            self._time, self.water[:] = time - _MEMORY, 0.0
        start, self._time = self._time, time
        gathering = 0.1 * math.sqrt(rate_mm_h) * (1 + speed / 20) * (1 - underground)
        drying = 0.02 + 0.002 * speed + 2 * underground
        wetness = self.water[:, 0]
        if not gathering and not wetness.any():
            return
        self.run += 0.012 * (speed - _BALANCE) * (time - start)
        count = math.ceil((time - start) / _STEP)
        for step in range(1, count + 1):
            seconds = (time - start) / count
            wetness *= 1 - gathering * seconds
            wetness += (gathering - drying) * seconds
            np.minimum(np.maximum(wetness, 0.0), 1.0, out=wetness)
            blade = round(SECTORS * wiper_sweep(wipers, start + seconds * step))
            if blade != self._blade:
                swept = self.water[min(blade, self._blade) : max(blade, self._blade)]
                swept[:, 0], swept[:, 1], self._blade = 0.0, (swept[:, 1] + 1) % 64, blade
