"""Edits of a block diagram. Each gives a new graph."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from railsim.sim_core.blocks import BlockKind, BlockPreset, block_kinds
from railsim.sim_core.blocks.kinds import Domain
from railsim.sim_core.vehicle.diesel import Circuit, CircuitKind
from railsim.sim_core.vehicle.logic import Block, CircuitsValue, Graph, Group, Value, Wire

Presets = Mapping[str, BlockPreset]
Place = tuple[float, float]
BLOCK_WIDTH, HEADER, PIN_ROW = 190.0, 30.0, 18.0
GRID = 10.0
_GROUP_MARGIN, _GROUP_COLOUR = 30.0, (74, 140, 206)

# A transmission without circuits passes no force. These two take up the power of a new engine.
_STARTING = {
    "hydro-transmission": {
        "circuits": CircuitsValue(
            tuple(
                Circuit(
                    kind=CircuitKind.Converter,
                    ratio=ratio,
                    stall_ratio=stall_ratio,
                    coupling_nu=coupling_nu,
                    absorption=0.225,
                    shift_up_kmh=shift_up_kmh,
                )
                for ratio, stall_ratio, coupling_nu, shift_up_kmh in (
                    (1.6, 4.0, 0.63, 55.0),
                    (0.9, 2.6, 0.82, 140.0),
                )
            )
        )
    }
}


class Pin(NamedTuple):
    block: int
    port: str
    is_output: bool
    domain: Domain


def kind_of(name: str, presets: Presets) -> BlockKind | None:
    return block_kinds().get(presets[name].base if name in presets else name)


def pins_of(block: Block, presets: Presets) -> list[tuple[Pin, Place]]:
    """Each with its place on the canvas."""
    if (kind := kind_of(block.kind, presets)) is None:
        return []
    x, y = block.pos
    return [
        (
            Pin(block.id, port, is_output, domain),
            (x + BLOCK_WIDTH * is_output, y + HEADER + 4 + PIN_ROW * (row + 0.5)),
        )
        for is_output, ports in ((False, kind.inputs), (True, kind.outputs))
        for row, (port, domain) in enumerate(ports.items())
    ]


def height_of(block: Block, presets: Presets) -> float:
    kind = kind_of(block.kind, presets)
    rows = max(len(kind.inputs), len(kind.outputs)) if kind else 0
    return HEADER + (rows * PIN_ROW + 8 if rows else 0)


def snapped(place: Place) -> Place:
    return round(place[0] / GRID) * GRID, round(place[1] / GRID) * GRID


def place_below(graph: Graph, presets: Presets) -> Place:
    lefts = [block.pos[0] for block in graph.blocks]
    bottoms = [block.pos[1] + height_of(block, presets) for block in graph.blocks]
    bottoms += [group.pos[1] + group.size[1] for group in graph.groups]
    return snapped((min(lefts, default=40), max(bottoms, default=10) + 30))


def starting_values(kind: str) -> dict[str, Value]:
    """The parameters that a new block states."""
    return dict(_STARTING.get(kind, {}))


def added(graph: Graph, kind: str, place: Place) -> Graph:
    """The new block is the last."""
    block = Block(id=_free_id(graph), kind=kind, pos=snapped(place), params=starting_values(kind))
    return replace(graph, blocks=(*graph.blocks, block))


def without(graph: Graph, blocks: Collection[int]) -> Graph:
    return replace(
        graph,
        blocks=tuple(block for block in graph.blocks if block.id not in blocks),
        wires=tuple(w for w in graph.wires if w.from_ not in blocks and w.to not in blocks),
    )


def duplicated(graph: Graph, blocks: Collection[int]) -> Graph:
    """With the wires among them. The copies are the last."""
    chosen = [block for block in graph.blocks if block.id in blocks]
    ids = {block.id: _free_id(graph) + number for number, block in enumerate(chosen)}
    copies = (replace(b, id=ids[b.id], pos=(b.pos[0] + 30, b.pos[1] + 30)) for b in chosen)
    inner = (wire for wire in graph.wires if wire.from_ in ids and wire.to in ids)
    wires = (replace(wire, from_=ids[wire.from_], to=ids[wire.to]) for wire in inner)
    return replace(graph, blocks=(*graph.blocks, *copies), wires=(*graph.wires, *wires))


def moved(graph: Graph, blocks: Collection[int], by: Place, group: int | None = None) -> Graph:
    """`group` is the index of a frame that moves too."""

    def shifted(place: Place) -> Place:
        return place[0] + by[0], place[1] + by[1]

    return replace(
        graph,
        blocks=tuple(replace(b, pos=shifted(b.pos)) if b.id in blocks else b for b in graph.blocks),
        groups=tuple(
            replace(one, pos=shifted(one.pos)) if index == group else one
            for index, one in enumerate(graph.groups)
        ),
    )


def fits(one: Pin, other: Pin) -> bool:
    """Only like connects to like, and an output only to an input of another block."""
    is_opposite = one.is_output != other.is_output and one.block != other.block
    return is_opposite and one.domain == other.domain


def wired(graph: Graph, one: Pin, other: Pin) -> Graph:
    if not fits(one, other):
        return graph
    source, sink = (one, other) if one.is_output else (other, one)
    wire = Wire(from_=source.block, from_port=source.port, to=sink.block, to_port=sink.port)
    return graph if wire in graph.wires else replace(graph, wires=(*graph.wires, wire))


def unwired(graph: Graph, wire: Wire) -> Graph:
    return replace(graph, wires=tuple(other for other in graph.wires if other != wire))


def with_parameter(graph: Graph, index: int, name: str, value: Value | None) -> Graph:
    """`None` leaves it to the default."""
    block = graph.blocks[index]
    params = {key: old for key, old in block.params.items() if key != name or value is not None}
    block = replace(block, params=params if value is None else params | {name: value})
    return replace(graph, blocks=(*graph.blocks[:index], block, *graph.blocks[index + 1 :]))


def grouped(graph: Graph, blocks: Collection[int], title: str, presets: Presets) -> Graph:
    """With a frame around these blocks."""
    chosen = [block for block in graph.blocks if block.id in blocks]
    left, top = (min(block.pos[axis] for block in chosen) - _GROUP_MARGIN for axis in (0, 1))
    right = max(block.pos[0] for block in chosen) + BLOCK_WIDTH + _GROUP_MARGIN
    bottom = max(block.pos[1] + height_of(block, presets) for block in chosen) + _GROUP_MARGIN
    group = Group(
        id=max((one.id for one in graph.groups), default=-1) + 1,
        title=title,
        color=_GROUP_COLOUR,
        pos=(left, top - GRID),
        size=(right - left, bottom - top + GRID),
    )
    return replace(graph, groups=(*graph.groups, group))


def members(graph: Graph, group: Group) -> set[int]:
    return {
        block.id
        for block in graph.blocks
        if all(0 <= block.pos[axis] - group.pos[axis] < group.size[axis] for axis in (0, 1))
    }


def _free_id(graph: Graph) -> int:
    """Not one that a stray wire still leads to."""
    ends = (end for wire in graph.wires for end in (wire.from_, wire.to))
    return max((*(block.id for block in graph.blocks), *ends), default=-1) + 1
