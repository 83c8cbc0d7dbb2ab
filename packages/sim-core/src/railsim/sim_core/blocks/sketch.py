"""Draws a diagram: blocks from spec values, the customary wires, and a tidy layout."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from railsim.schema import Spec, Variant
from railsim.sim_core.blocks.checks import expected_wires
from railsim.sim_core.blocks.kinds import Parameter, block_kinds
from railsim.sim_core.vehicle.logic import Block, Graph, Group, NumberValue, Value, Wire

_COLUMN_WIDTH = 280.0
_ROW_HEIGHT = 150.0
_MARGIN = 40.0
_FRAME_COLOURS = (
    *((214, 176, 62), (206, 110, 60), (170, 170, 178), (74, 140, 206)),
    *((130, 112, 96), (96, 168, 112), (150, 110, 196)),
)
# Wires beyond those that the checks expect. Each block of a kind on the right is fed by the first
# kind on the left that is present. A port is named where the first that fits would be wrong.
_CUSTOMARY = (
    ("pantograph voltage-source", "main-switch"),
    ("transformer voltage-source", "tap-changer traction-converter"),
    ("tap-changer", "rheostat chopper series-parallel-switch traction-motor"),
    ("generator", "series-motor async-motor"),
    ("traction-converter tap-changer generator", "dynamic-brake"),
    ("fuel-tank", "diesel-engine"),
    ("diesel-engine", "mechanical-gearbox hydrostatic-drive"),
    ("hydro-transmission diesel-engine", "retarder"),
    ("mechanical-gearbox hydrostatic-drive traction-curve", "wheelset"),
    ("parking-brake", "wheelset"),
    ("mg-brake", "wheelset"),
    ("tender", "injector"),
    ("boiler", "injector"),
    ("battery", "cab compressor"),
    ("cab", "afb"),
    ("afb cab", "traction-curve tap-changer traction-converter diesel-engine load-regulator"),
    ("cab.regulator", "steam-cylinders"),
    ("cab.brake", "driver-brake-valve ep-brake"),
    ("cab.direct", "direct-brake"),
    ("cab.sanding", "sander"),
    ("main-reservoir aux-reservoir", "direct-brake ep-brake mg-brake parking-brake sander"),
    ("direct-brake", "brake-cylinder"),
    ("brake-pipe", "angle-cock emergency-valve"),
    ("brake-rigging", "axle"),
    ("wheelset", "wheel-slide-protection"),
)
_INPUT_FED_BY = {"aux-reservoir": "aux", "main-reservoir": "supply"}


class Sketch:
    """A diagram in the making. Blocks are known by their ids."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._wires: list[Wire] = []

    def add(self, kind: str, /, *records: Spec | None, **given: Any) -> int:
        """A block whose parameters are read from the specs that they fill, or are given."""
        sources: dict[Any, Any] = {type(record): record for record in records if record}
        params: dict[str, Value] = {}
        for name, parameter in block_kinds()[kind].parameters.items():
            if name in given:
                plain = given[name]
            elif parameter.target in sources:
                plain = getattr(sources[parameter.target], parameter.key)
                if isinstance(plain, Variant):
                    sources[type(plain)] = plain
                plain = _as_parameter(plain, parameter)
            else:
                continue
            if plain != parameter.default.value:
                params[name] = type(parameter.default)(plain)
        self._blocks.append(Block(id=len(self._blocks), kind=kind, pos=(0.0, 0.0), params=params))
        return len(self._blocks) - 1

    def add_if(self, fitted: object, kind: str, /, *records: Spec | None, **given: Any) -> None:
        if fitted:
            self.add(kind, *records, **given)

    def wire(self, source: int, output: str, sink: int, port: str) -> None:
        wire = Wire(from_=source, from_port=output, to=sink, to_port=port)
        if wire not in self._wires:
            self._wires.append(wire)

    def finish(self) -> Graph:
        for source, sink in (*expected_wires(self._of_kind), *self._customary_wires()):
            self._join(source, sink)
        return self._laid_out()

    def _of_kind(self, kind: str) -> list[int]:
        return [block.id for block in self._blocks if block.kind == kind.partition(".")[0]]

    def _customary_wires(self) -> Iterator[tuple[str, str]]:
        for sources, sinks in _CUSTOMARY:
            if source := next(filter(self._of_kind, sources.split()), None):
                yield from ((source, sink) for sink in sinks.split())

    def _join(self, source: str, sink: str) -> None:
        kind, _, named = source.partition(".")
        outputs, inputs = block_kinds()[kind].outputs, block_kinds()[sink].inputs
        fitting = [
            (output, port)
            for output in ([named] if named else outputs)
            for port in inputs
            if outputs[output] == inputs[port]
        ]
        output, port = next((p for p in fitting if p[1] == _INPUT_FED_BY.get(kind)), fitting[0])
        for one in self._of_kind(kind):
            for other in self._of_kind(sink):
                self.wire(one, output, other, port)

    def _laid_out(self) -> Graph:
        """A framed band for each category, in which every block stands right of its sources."""
        placed: list[Block] = []
        frames: list[Group] = []
        top = 0.0
        categories = dict.fromkeys(kind.category for kind in block_kinds().values())
        for category, colour in zip(categories, _FRAME_COLOURS, strict=True):
            band = [b for b in self._blocks if block_kinds()[b.kind].category == category]
            if not band:
                continue
            columns, rows = self._columns(band), Counter[int]()
            for block in band:
                column = columns[block.id]
                place = (
                    column * _COLUMN_WIDTH + _MARGIN,
                    top + rows[column] * _ROW_HEIGHT + _MARGIN,
                )
                placed.append(replace(block, pos=place))
                rows[column] += 1
            size = ((max(rows) + 1) * _COLUMN_WIDTH, max(rows.values()) * _ROW_HEIGHT + _MARGIN)
            frames.append(
                Group(id=len(frames), title=category, color=colour, pos=(0.0, top), size=size)
            )
            top += size[1] + _MARGIN
        placed.sort(key=lambda block: block.id)
        return Graph(blocks=tuple(placed), wires=tuple(self._wires), groups=tuple(frames))

    def _columns(self, band: list[Block]) -> dict[int, int]:
        """Blocks are added in the order of the flow, so a wire back to an earlier one is a loop."""
        columns = dict.fromkeys((block.id for block in band), 0)
        for wire in sorted(self._wires, key=lambda wire: wire.to):
            if wire.from_ < wire.to and wire.from_ in columns and wire.to in columns:
                columns[wire.to] = max(columns[wire.to], columns[wire.from_] + 1)
        return columns


def _as_parameter(value: Any, parameter: Parameter) -> Any:
    if parameter.options:
        meant = type(value) if isinstance(value, Variant) else value
        names = (name for name, meaning in parameter.options.items() if meaning == meant)
        return next(names, parameter.default.value)
    if isinstance(parameter.default, NumberValue):
        return float(value or 0)
    return "" if value is None else value
