"""The kinds of plant that a line needs, numbered, and the stands that mix them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from railsim.content import LineSpec, SceneryObject
from railsim.content.terrain.grid import noise
from railsim.world_coords import Floats

BROADLEAF, CONIFER, SHRUB = range(3)
"""The built-in plants, which stand in where no mod has one."""
_BUILT_IN = ("builtin:broadleaf", "builtin:conifer", "builtin:shrub")
_PLACEHOLDERS = {
    "laubwald": [BROADLEAF],
    "mischwald": [BROADLEAF, CONIFER],
    "nadelwald": [CONIFER],
    "feldgehoelz": [BROADLEAF],
    "auwald": [BROADLEAF],
    "bahndamm": [SHRUB],
    "hecke": [SHRUB],
    "garten": [SHRUB],
    "obstwiese": [SHRUB],
}


class Flora:
    """`ids` are the objects of the kinds."""

    def __init__(
        self, objects: Mapping[str, SceneryObject] | None = None, line: LineSpec | None = None
    ) -> None:
        known = dict(objects or {})
        stands = {*_PLACEHOLDERS, *(wood.stand for wood in (line.woods if line else ()))}
        members = {
            stand: sorted(key for key, spec in known.items() if f"stand-{stand}" in spec.tags)
            for stand in stands
        }
        named = {tree.object for tree in line.trees} if line else set()
        self.ids = (
            *_BUILT_IN,
            *sorted((named & known.keys()).union(*members.values()) - {*_BUILT_IN}),
        )
        self._numbers = {key: number for number, key in enumerate(self.ids)}
        self._stands = {
            stand: np.array(
                [self._numbers[key] for key in keys] or _PLACEHOLDERS.get(stand, [BROADLEAF])
            )
            for stand, keys in members.items()
        }

    def kind_of(self, key: str) -> int:
        """−1 for a tree that names no known object."""
        return self._numbers.get(key, -1)

    def mixed(self, stand: str, points: Floats, chance: np.random.Generator) -> NDArray[np.int64]:
        """Kinds for these places. Those with like names grow in groups, as a species does."""
        members = self._stands[stand]
        place = 2.5 * noise(points, 140.0) + chance.normal(0, 0.16, len(points))
        return np.asarray(members[(place * len(members)).astype(np.intp) % len(members)])

    def woodland(self, points: Floats, chance: np.random.Generator) -> NDArray[np.int64]:
        """Kinds for a wood of no stated stand."""
        needles = noise(points, 370.0) + 0.15 * chance.random(len(points))
        kinds = [
            self.mixed(name, points, chance) for name in ("laubwald", "mischwald", "nadelwald")
        ]
        return np.asarray(np.choose(np.digitize(needles, (0.45, 0.66)), kinds))
