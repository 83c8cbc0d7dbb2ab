"""Where the things of a block diagram are on the canvas."""

import math

import numpy as np

from railsim.sim_core.vehicle.logic import Block, Graph, Wire
from railsim.vehicle_editor import wiring
from railsim.vehicle_editor.wiring import Pin, Place

Box = tuple[float, float, float, float]
GROUP_TITLE = 30.0
_SHARES = np.linspace(0, 1, 65)[:, None]
_BERNSTEIN = np.hstack([math.comb(3, n) * _SHARES**n * (1 - _SHARES) ** (3 - n) for n in range(4)])


def curve(output: Place, input: Place) -> list[Place]:
    """The four points of a wire's Bézier curve."""
    pull = min(max(abs(input[0] - output[0]) / 2, abs(input[1] - output[1]) / 4, 30), 160)
    return [output, (output[0] + pull, output[1]), (input[0] - pull, input[1]), input]


class Layout:
    def __init__(self, graph: Graph, presets: wiring.Presets) -> None:
        self.graph, self.presets = graph, presets
        self.boxes: list[Box] = [
            (*one.pos, one.pos[0] + wiring.BLOCK_WIDTH, one.pos[1] + wiring.height_of(one, presets))
            for one in graph.blocks
        ]
        self.pins = dict(
            pin for one in reversed(graph.blocks) for pin in wiring.pins_of(one, presets)
        )
        self._by_port = {pin[:3]: pin for pin in self.pins}

    def ends(self, wire: Wire) -> tuple[Pin | None, Pin | None]:
        source, sink = (wire.from_, wire.from_port, True), (wire.to, wire.to_port, False)
        return self._by_port.get(source), self._by_port.get(sink)

    def bounds(self) -> Box:
        frames = [
            (*one.pos, one.pos[0] + one.size[0], one.pos[1] + one.size[1])
            for one in self.graph.groups
        ]
        lefts, tops, rights, bottoms = zip(*self.boxes, *frames, strict=True)
        left, top = min(lefts), min(tops)
        return left, top, max(*rights, left + 1), max(*bottoms, top + 1)

    def pin_at(self, place: Place, reach: float) -> Pin | None:
        pin = min(self.pins, key=lambda one: math.dist(self.pins[one], place), default=None)
        return pin if pin and math.dist(self.pins[pin], place) <= reach else None

    def block_at(self, place: Place) -> Block | None:
        pairs = zip(reversed(self.graph.blocks), reversed(self.boxes), strict=True)
        return next((block for block, box in pairs if _holds(box, place)), None)

    def blocks_within(self, corner: Place, other: Place) -> set[int]:
        (left, right), (top, bottom) = (sorted((corner[n], other[n])) for n in (0, 1))
        return {
            block.id
            for block, box in zip(self.graph.blocks, self.boxes, strict=True)
            if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top
        }

    def group_at(self, place: Place, reach: float) -> tuple[int, bool] | None:
        """The frame whose title or corner is there, and whether it is the corner."""
        for index, group in reversed(list(enumerate(self.graph.groups))):
            (left, top), (width, height) = group.pos, group.size
            if math.dist(place, (left + width - 6, top + height - 6)) <= 1.3 * reach:
                return index, True
            if _holds((left, top, left + width, top + GROUP_TITLE), place):
                return index, False
        return None

    def wire_at(self, place: Place, reach: float) -> Wire | None:
        nearest, found = reach, None
        for wire in self.graph.wires:
            source, sink = self.ends(wire)
            if source and sink:
                points = _BERNSTEIN @ curve(self.pins[source], self.pins[sink]) - place
                steps = np.diff(points, axis=0)
                along = -(points[:-1] * steps).sum(axis=1) / ((steps**2).sum(axis=1) + 1e-9)
                gaps = np.hypot(*(points[:-1] + along.clip(0, 1)[:, None] * steps).T)
                if gaps.min() < nearest:
                    nearest, found = gaps.min(), wire
        return found


def _holds(box: Box, place: Place) -> bool:
    return box[0] <= place[0] <= box[2] and box[1] <= place[1] <= box[3]
