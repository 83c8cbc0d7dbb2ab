"""Turnouts: blades that move, a frog with its check rails, long bearers and a point machine.

The legs are ordinary edges. A turnout takes some rails and sleepers out of them and lays its own.
"""

from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from railsim.content.terrain import Site
from railsim.track_model import Superstructure, TrackPosition
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, box, cylinder, paint
from railsim.world_render.scene import permanent_way
from railsim.world_render.scene.mesh import Mesh, Placed
from railsim.world_render.scene.permanent_way import RUST, rail, rail_centre
from railsim.world_render.scene.tile import Blades, SleeperDesign, SleeperPart
from railsim.world_render.scene.trackside import GALVANISED

THROW = 0.16
"""How far the tip of an open blade stands from its stock rail."""
_LONGEST = 150.0
# How far apart the legs are at the blades' heel, and where each has sleepers of its own again.
_HEEL, _PARTED = 0.3, 2.3
_FLANGEWAY = 0.045
_MACHINE = paint("#6b7072", 0.6)


class Gap(NamedTuple):
    """A stretch of an edge without its left (−1) or right (1) rail, or without sleepers (0)."""

    edge: int
    start: float
    end: float
    side: int


class Turnout:
    """Distances count from the toe. `side` is 1 if the diverging leg lies on the right."""

    def __init__(self, site: Site, node: int) -> None:
        self._site, self.node = site, node
        network = site.network
        self._legs = [network.entering(end) for end in network.nodes[node].ends[1:]]
        self.parts: Superstructure = self._type_of(self._legs[0])
        room = min(_LONGEST, *(site.lengths[leg.edge] for leg in self._legs))
        self._distances = np.linspace(0, room, int(room) + 2)
        straight, diverging = (self._frames(leg, self._distances) for leg in (0, 1))
        apart = np.einsum("ni,ni->n", diverging[:, :3, 3] - straight[:, :3, 3], straight[:, :3, 0])
        self.side = 1 if apart[np.argmax(np.abs(apart) > _HEEL)] > 0 else -1
        self._apart = np.maximum.accumulate(apart * self.side)
        self.toe = straight[0]
        self.is_drawable = bool(self._apart[0] < 0.1 and self._apart[-1] > _HEEL)
        """Legs that do not meet, or never part, are left as they are."""
        self._heel, self._length = self._where(_HEEL), self._where(_PARTED)

    def _type_of(self, leg: TrackPosition) -> Superstructure:
        edge = self._site.network.edges[leg.edge]
        return edge.piece_at(leg.s + 0.1 * leg.direction).track_type.oberbau

    def _frames(self, leg: int, distances: Floats) -> Floats:
        edge, s, direction = self._legs[leg]
        return self._site.frames(edge, s + direction * distances, direction)

    def _where(self, apart: float) -> float:
        return float(np.interp(apart, self._apart, self._distances))

    def _inner(self, leg: int) -> int:
        """The side of a leg that faces the other."""
        return self.side if leg == 0 else -self.side

    def _frog(self) -> tuple[float, float]:
        """Where the inner rails break off to let the other leg's flanges through."""
        crossing, head = 2 * rail_centre(self.parts), self.parts.rail.dimensions[1]
        return self._where(crossing - head - _FLANGEWAY), self._where(crossing - head / 2)

    def gaps(self) -> Iterator[Gap]:
        for leg, (edge, s, direction) in enumerate(self._legs):
            inner = self._inner(leg) * direction
            for start, end, side in (
                (0, self._heel, inner),
                (*self._frog(), inner),
                (0, self._length, 0),
            ):
                low, high = sorted((s + direction * start, s + direction * end))
                yield Gap(edge, low, high, side)

    def sleepers(self) -> Iterator[tuple[SleeperDesign, Floats]]:
        spacing, length = permanent_way.sleeper_spacing(self.parts), self.parts.sleeper_length
        count = max(round(self._length / spacing), 1)
        distances = (np.arange(count) + 0.5) * self._length / count
        apart, bearers = (
            np.interp(distances, self._distances, self._apart),
            self._frames(0, distances),
        )
        fastenings = [bearers.copy(), self._frames(1, distances[apart > _HEEL])]
        yield SleeperDesign(self.parts, SleeperPart.Fastenings), np.concatenate(fastenings)
        bearers[:, :3, 3] += bearers[:, :3, 0] * (self.side * apart / 2)[:, None]
        bearers[:, :3, 0] *= (1 + apart / length)[:, None]
        yield SleeperDesign(self.parts, SleeperPart.Bearer), bearers

    def fixed_parts(self) -> Shape:
        """About the toe's position, along the site's axes."""
        parts, (throat, nose) = self.parts, self._frog()
        centre, clear = rail_centre(parts), parts.rail.dimensions[1] + _FLANGEWAY
        turn = self.toe.copy()
        turn[:3, 3] = 0.0
        shape = _machine(permanent_way.sleeper_top(parts), self.side).transformed(turn)
        if nose < self._distances[-1] - 3:
            for leg in (0, 1):
                inner = self._inner(leg)
                check = self._bent(
                    leg, nose + np.array([-2.6, -2, 2, 2.6]), inner * np.array([0.05, 0, 0, 0.05])
                )
                shape += rail(check, parts, -inner * (centre - clear), is_run_on=False)
                wing = self._bent(
                    leg, np.array([throat, nose + 1.4, nose + 2]), -inner * np.array([0, 0, 0.05])
                )
                shape += rail(wing, parts, inner * (centre - clear))
        return shape

    def _bent(self, leg: int, distances: Floats, rightward: Floats) -> Floats:
        frames = self._frames(leg, distances)
        frames[:, :3, 3] += frames[:, :3, 0] * rightward[:, None] - self.toe[:3, 3]
        return frames

    def blades(self) -> Blades:
        """Both closed, in the toe's frame. The straight leg's is slot 0, the other slot 1."""
        distances = np.linspace(0, self._heel, 9)
        head, placed = self.parts.rail.dimensions[1], []
        # A blade is planed to a thin tip, which lies inside the stock rail's running edge.
        width = np.clip(np.interp(distances, self._distances, self._apart) / head, 0.12, 1.0)
        for leg in (0, 1):
            frames = np.linalg.inv(self.toe) @ self._frames(leg, distances)
            offset = rail_centre(self.parts) - head / 2 * (1 - width) - 0.012 * (1 - width)
            frames[:, :3, 3] += frames[:, :3, 0] * (self._inner(leg) * offset)[:, None]
            frames[:, :3, 0] *= width[:, None]
            frames[:, 1, 3] -= 0.002
            blade = rail(frames, self.parts, 0.0).merged()
            placed += [Placed(part, slot=leg) for part in blade.primitives]
        return Blades(self.node, self.toe, self.side, self._heel, Mesh.of(placed))


@cache
def _machine(top: float, side: int) -> Shape:
    """With its rods, on the side away from the diverging leg. `top` is that of the sleepers."""
    machine = box((0.85, 0.26, 0.5), _MACHINE, (2.0, top + 0.1, -0.6))
    machine += box((1.0, 0.1, 1.0), RUST, (1.75, top - 0.05, -0.6))
    for z in (-0.5, -0.7):
        machine += cylinder((-0.7, top + 0.02, z), (1.6, top + 0.02, z), 0.018, GALVANISED, 5)
    return machine.scaled(x=-side)


def turnouts(site: Site, edges: Collection[int] | None = None) -> Iterator[Turnout]:
    """With `edges`, only those that have a leg among them."""
    for index, node in enumerate(site.network.nodes):
        if edges is not None and not any(end.edge in edges for end in node.ends):
            continue
        if node.is_switch and (turnout := Turnout(site, index)).is_drawable:
            yield turnout


def blade_poses(blades: Blades, thrown: float) -> Floats:
    """For both slots, in the site's frame. `thrown` is 0 for straight and 1 for diverging."""
    bends = np.tile(np.eye(4), (2, 1, 1))
    opening = blades.side * THROW * np.array([-thrown, 1 - thrown])
    bends[:, 0, 3], bends[:, 0, 2] = opening, opening / blades.length
    return np.asarray(blades.toe @ bends)
