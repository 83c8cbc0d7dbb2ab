"""Logic blocks to the program that runs in the step."""

import heapq
from typing import Any, Final

from railsim.sim_core.blocks.diagram import Component, Diagram
from railsim.sim_core.blocks.kinds import LOGIC
from railsim.sim_core.vehicle.logic import AuxSink, Program, Sink

OUTPUT_KIND: Final = "signal-out"
SINKS: Final[dict[str, Sink | AuxSink]] = {
    "throttle": Sink.Throttle,
    "brake": Sink.BrakeDemand,
    "sanding": Sink.Sanding,
    "blower": Sink.Blower,
    **{f"aux{index}": AuxSink(index) for index in range(4)},
}

_Feeds = dict[Component, dict[str, Component]]


def operand_key(port: str) -> str:
    """The key of an operation that an input port fills."""
    return "input" if port in ("in", "value") else port


def compile_logic(diagram: Diagram) -> Program:
    """Order the logic blocks so that each comes after those it reads."""
    feeds = _feeds(diagram)
    ordered = _dependencies_first(feeds)
    for dropped in sorted(feeds.keys() - ordered, key=lambda component: component.index):
        diagram.error("signal-cycle", "it is in or behind a loop of wires, and is dropped", dropped)
    computing = [component for component in ordered if component.kind.id != OUTPUT_KIND]
    position = {component: index for index, component in enumerate(computing)}
    reads_zero = len(computing)

    ops: list[Any] = []
    for component in computing:
        operands = {operand_key(port): reads_zero for port in component.kind.inputs}
        operands |= {operand_key(port): position[by] for port, by in feeds[component].items()}
        assert component.kind.target
        ops.append(component.build(component.kind.target, **operands))

    outputs = []
    for output in diagram.all(OUTPUT_KIND):
        source = feeds[output].get("in")
        if source in position:
            outputs.append((SINKS[output.choice("sink")], position[source]))
        elif source is None and computing:
            diagram.warn("signal-out-open", "no logic block feeds it, so it sets nothing", output)
    if computing and not diagram.all(OUTPUT_KIND):
        diagram.warn("signal-no-output", "the logic has no `signal-out` to act on", computing[0])
    return Program(ops=tuple(ops), outputs=tuple(outputs))


def _feeds(diagram: Diagram) -> _Feeds:
    """The first wire into a port counts, and only a logic block gives it a value."""
    feeds: _Feeds = {block: {} for block in diagram.components if block.kind.category == LOGIC}
    wired: set[tuple[Component, str]] = set()
    for source, _, sink, port in diagram.links:
        if sink in feeds and source in feeds and (sink, port) not in wired:
            feeds[sink][port] = source
        wired.add((sink, port))
    return feeds


def _dependencies_first(feeds: _Feeds) -> list[Component]:
    """Ties go by the order of the file. Blocks in or behind a cycle never become ready."""
    unmet = {component: len(sources) for component, sources in feeds.items()}
    readers: dict[Component, list[Component]] = {component: [] for component in feeds}
    for component, sources in feeds.items():
        for source in sources.values():
            readers[source].append(component)
    ready = [(component.index, component) for component in feeds if not unmet[component]]
    ordered = []
    while ready:
        ordered.append(heapq.heappop(ready)[1])
        for reader in readers[ordered[-1]]:
            unmet[reader] -= 1
            if not unmet[reader]:
                heapq.heappush(ready, (reader.index, reader))
    return ordered
