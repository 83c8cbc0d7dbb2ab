"""A graph with its kinds, parameters and wires looked up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple, TypeVar

from railsim.schema import InputError, Spec
from railsim.sim_core.blocks.kinds import BlockKind, BlockPreset, Parameter, block_kinds, tag_of
from railsim.sim_core.vehicle import logic
from railsim.sim_core.vehicle.logic import Graph, Value, Wire

SpecType = TypeVar("SpecType", bound=Spec)
GraphPath = tuple[str | int, ...]
"""The way from the top of a vehicle file to a block, a parameter or a wire."""

_BLANKS: dict[type, Any] = {
    logic.NumberValue: 0.0,
    logic.BoolValue: False,
    logic.ChoiceValue: "",
    logic.TextValue: "",
}


@dataclass(frozen=True, slots=True)
class BakeFinding:
    """Something wrong or doubtful in a diagram. It never stops the vehicle from loading."""

    key: str
    severity: Literal["error", "warning"]
    message: str
    path: GraphPath


class BakeError(InputError):
    """A parameter with an impossible value."""

    def __init__(self, path: GraphPath, message: str) -> None:
        super().__init__(message)
        self.path = path


@dataclass(frozen=True, eq=False)
class Component:
    """A block of a known kind. `values` are its own and its preset's parameters."""

    index: int
    kind: BlockKind
    values: Mapping[str, Value]

    @property
    def path(self) -> GraphPath:
        return ("graph", "blocks", self.index)

    def __getitem__(self, name: str) -> Any:
        """A parameter as the file has it. One of the wrong variant is 0, false or empty."""
        default = self.kind.parameters[name].default
        value = self.values.get(name, default)
        return value.value if type(value) is type(default) else _BLANKS.get(type(default), ())

    def choice(self, name: str) -> str:
        """The name chosen, or what stands in for an unknown one."""
        parameter = self.kind.parameters[name]
        return str(self[name]) if self[name] in parameter.options else parameter.fallback

    def keys_of(self, target: type[Spec]) -> dict[str, Any]:
        """What this block fills in of a spec type."""
        keys = dict(self.kind.sets) if self.kind.target is target else {}
        for parameter in self.kind.parameters.values():
            if parameter.target is target:
                keys[parameter.key] = self._converted(parameter)
        return keys

    def build(self, target: type[SpecType], **keys: Any) -> SpecType:
        """A spec from this block's parameters, and `keys`, which win."""
        try:
            return target(**(self.keys_of(target) | keys))
        except BakeError:
            raise
        except ValueError as error:
            raise BakeError(self.path, f"`{self.kind.id}`: {error}") from None

    def refusal(self, name: str, rule: str) -> BakeError:
        message = f"`{name}` of `{self.kind.id}` must be {rule}, not {self[name]}"
        return BakeError((*self.path, "params", name), message)

    def _converted(self, parameter: Parameter) -> Any:
        if parameter.options:
            meaning = parameter.options[self.choice(parameter.id)]
            return self.build(meaning) if isinstance(meaning, type) else meaning
        value = self[parameter.id]
        if isinstance(parameter.default, logic.NumberValue):
            return None if parameter.optional and value <= 0 else self._number(parameter, value)
        return (value or None) if parameter.optional else value

    def _number(self, parameter: Parameter, value: float) -> float:
        about = parameter.about
        low = -math.inf if about.at_least is None else about.at_least
        high = math.inf if about.at_most is None else about.at_most
        if self.kind.clamps or parameter.whole:
            value = min(max(value, low), high)
        if math.isnan(value) or (math.isinf(value) and not about.infinite):
            raise self.refusal(parameter.id, "finite")
        if about.above is not None and value <= about.above:
            raise self.refusal(parameter.id, f"above {about.above:g}")
        if not low <= value <= high:
            rule = f"at least {low:g}" if value < low else f"at most {high:g}"
            raise self.refusal(parameter.id, rule)
        return int(value) if parameter.whole else value


class Link(NamedTuple):
    """A wire that joins an output to an input of its domain."""

    source: Component
    output: str
    sink: Component
    input: str


class Diagram:
    """The blocks that count and the wires that fit, with findings on the others."""

    def __init__(self, graph: Graph, presets: Mapping[str, BlockPreset]) -> None:
        self.findings: list[BakeFinding] = []
        self.components: list[Component] = []
        self.links: list[Link] = []
        self._of_kind: dict[str, list[Component]] = {}
        self._by_id: dict[int, Component] = {}
        for index, block in enumerate(graph.blocks):
            self._add_block(index, block, presets)
        for index, wire in enumerate(graph.wires):
            self._add_wire(index, wire)

    def all(self, kind: str) -> list[Component]:
        return self._of_kind.get(kind, [])

    def first(self, *kinds: str) -> Component | None:
        """The first block of the first of these kinds that is present."""
        return next((self._of_kind[kind][0] for kind in kinds if kind in self._of_kind), None)

    def keys_of(self, target: type[Spec]) -> dict[str, Any]:
        """What the first block of each kind fills in of a spec type."""
        keys: dict[str, Any] = {}
        for kind in block_kinds():
            if component := self.first(kind):
                keys |= component.keys_of(target)
        return keys

    def error(self, key: str, message: str, at: Component | GraphPath = ("graph",)) -> None:
        path = at.path if isinstance(at, Component) else at
        self.findings.append(BakeFinding(f"bake-{key}", "error", message, path))

    def warn(self, key: str, message: str, at: Component | GraphPath = ("graph",)) -> None:
        path = at.path if isinstance(at, Component) else at
        self.findings.append(BakeFinding(f"bake-{key}", "warning", message, path))

    def _add_block(
        self, index: int, block: logic.Block, presets: Mapping[str, BlockPreset]
    ) -> None:
        preset = presets.get(block.kind)
        kind = block_kinds().get(preset.base if preset else block.kind)
        if kind is None:
            remedy = _remedy(block.kind, [*block_kinds(), *presets])
            message = f"there is no kind of block `{block.kind}`, so it is ignored{remedy}"
            self.error("unknown-block", message, ("graph", "blocks", index))
            return
        component = Component(index, kind, (preset.params if preset else {}) | block.params)
        if self._by_id.setdefault(block.id, component) is not component:
            self.error("duplicate-id", f"wires to id {block.id} go to an earlier block", component)
        if self.all(kind.id) and not kind.repeatable:
            self.error("duplicate-block", f"a second `{kind.id}` is ignored", component)
            return
        self.components.append(component)
        self._of_kind.setdefault(kind.id, []).append(component)
        for name, value in block.params.items():
            self._check_parameter(component, name, value)

    def _check_parameter(self, component: Component, name: str, value: Value) -> None:
        kind, path = component.kind, (*component.path, "params", name)
        parameter = kind.parameters.get(name)
        if parameter is None:
            message = f"`{kind.id}` has no parameter `{name}`{_remedy(name, [*kind.parameters])}"
        elif type(value) is not type(parameter.default):
            message = f"`{name}` needs a `{tag_of(type(parameter.default))}(…)`, and reads as blank"
        elif parameter.options and value.value not in parameter.options:
            message = f"`{name}` is one of {', '.join(parameter.options)}, not `{value.value}`"
        else:
            return
        self.warn("bad-parameter", message, path)

    def _add_wire(self, index: int, wire: Wire) -> None:
        source, sink = self._by_id.get(wire.from_), self._by_id.get(wire.to)
        if source is None or sink is None:
            fault = f"there is no block {wire.to if source else wire.from_}"
        elif wire.from_port not in source.kind.outputs:
            fault = f"`{source.kind.id}` has no output `{wire.from_port}`"
        elif wire.to_port not in sink.kind.inputs:
            fault = f"`{sink.kind.id}` has no input `{wire.to_port}`"
        else:
            given, taken = source.kind.outputs[wire.from_port], sink.kind.inputs[wire.to_port]
            if given == taken:
                self.links.append(Link(source, wire.from_port, sink, wire.to_port))
                return
            fault = f"it joins a {given.name} output to a {taken.name} input"
        self.error("bad-wire", fault, ("graph", "wires", index))


def _remedy(word: str, known: list[str]) -> str:
    matches = get_close_matches(word, known, 1)
    return f"; did you mean `{matches[0]}`?" if matches else ""
