"""Wires and lays out a whole diagram at once."""

from msgspec.structs import replace

from railsim.sim_core.blocks import block_kinds
from railsim.sim_core.blocks.sketch import Sketch
from railsim.sim_core.vehicle.logic import Block, Graph, Group, Wire
from railsim.vehicle_editor.names import CATEGORIES
from railsim.vehicle_editor.wiring import BLOCK_WIDTH, Presets, height_of, kind_of

# The cab lies between what it commands: the flow of power above, and that of air beneath.
_BANDS = (("Energy", "Steam", "Drive", "Running gear"), ("Equipment", "Logic"), ("Brake",))
_COLUMN, _GAP, _TITLE = BLOCK_WIDTH + 40, 20.0, 40.0
_TALLEST_COLUMN, _TALLEST_EQUIPMENT = 360.0, 170.0


def wired_as_usual(graph: Graph, presets: Presets) -> Graph:
    """With the wires that such blocks customarily have."""
    known, sketch = _in_order(graph, presets), Sketch()
    for kind, _ in known:
        sketch.add(kind)
    ids = [block.id for _, block in known]
    usual = (replace(w, from_=ids[w.from_], to=ids[w.to]) for w in sketch.finish().wires)
    return replace(graph, wires=(*graph.wires, *(w for w in usual if w not in graph.wires)))


def tidied(graph: Graph, presets: Presets) -> Graph:
    """Laid out in a frame for each category, which replace the frames that it had."""
    known, top = _in_order(graph, presets), 0.0
    places: dict[int, tuple[float, float]] = {}
    groups: list[Group] = []
    for band in _BANDS:
        left, bottom = 0.0, top
        for category in band:
            blocks = [block for kind, block in known if block_kinds()[kind].category == category]
            if not blocks:
                continue
            tallest = _TALLEST_EQUIPMENT if category == "Equipment" else _TALLEST_COLUMN
            columns, height = _columns(blocks, graph.wires, presets, tallest), 0.0
            for number, column in enumerate(columns):
                y = _TITLE
                for block in column:
                    places[id(block)] = left + _GAP + number * _COLUMN, top + y
                    y += height_of(block, presets) + _GAP
                height = max(height, y)
            red, green, blue, _ = CATEGORIES[category][1].to_bytes(4, "little")
            size, colour = (len(columns) * _COLUMN, height), (red, green, blue)
            groups.append(
                Group(id=len(groups), title=category, color=colour, pos=(left, top), size=size)
            )
            left, bottom = left + size[0] + _GAP, max(bottom, top + height + _GAP)
        top = bottom
    moved = (replace(block, pos=places.get(id(block), block.pos)) for block in graph.blocks)
    return replace(graph, blocks=tuple(moved), groups=tuple(groups))


def _in_order(graph: Graph, presets: Presets) -> list[tuple[str, Block]]:
    """The blocks of known kinds, each with its built-in kind, in the order of the flow."""
    order = list(block_kinds())
    known = [(kind.id, block) for block in graph.blocks if (kind := kind_of(block.kind, presets))]
    return sorted(known, key=lambda pair: order.index(pair[0]))


def _columns(
    blocks: list[Block], wires: tuple[Wire, ...], presets: Presets, tallest: float
) -> list[list[Block]]:
    """Each block stands to the right of those that feed it, as far as there is no loop."""
    depths: dict[int, int] = {}
    waiting = list(blocks)
    columns: list[list[Block]] = []
    while waiting:
        unplaced = {block.id for block in waiting}
        fed = {wire.to for wire in wires if wire.from_ in unplaced}
        block = next((one for one in waiting if one.id not in fed), waiting[0])
        waiting.remove(block)
        sources = (depths[w.from_] for w in wires if w.to == block.id and w.from_ in depths)
        depth = max(sources, default=-1) + 1
        while any(
            sum(height_of(one, presets) + _GAP for one in (*column, block)) > tallest
            for column in columns[depth : depth + 1]
        ):
            depth += 1
        columns += [[] for _ in range(depth + 1 - len(columns))]
        columns[depth].append(block)
        depths[block.id] = depth
    return columns
