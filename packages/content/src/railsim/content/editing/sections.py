"""The sections in which trains are detected."""

from typing import Final

from msgspec.structs import replace

from railsim.content.editing.fitting import with_each, with_item, with_more
from railsim.content.editing.places import length_of, network_of
from railsim.content.editing.topology import SHORTEST_EDGE, split_track
from railsim.content.editing.ways import (
    route_ways,
    sections_beyond,
    sections_by_edge,
    signal_position,
)
from railsim.content.line_spec import LineSpec
from railsim.sim_core.signalling import RouteSpec, SectionSpec
from railsim.track_model import (
    EdgeEnd,
)

JOINT_BEYOND: Final = 10.0
_JOINT_NEAR_ENOUGH: Final = 25.0


def with_all_sections(line: LineSpec) -> LineSpec:
    """Each edge that is in no section gets one of its own."""
    watched = {edge for section in line.sections for edge in section.edges}
    more = [SectionSpec((edge,)) for edge in range(len(line.edges)) if edge not in watched]
    return with_more(line, sections=more) if more else line


def with_section_behind(line: LineSpec, signal: int) -> LineSpec:
    """Trains are detected by whole edges, so one must begin just behind the signal."""
    edge, s, direction = signal_position(line, signal)
    length, end = length_of(line, edge), EdgeEnd(edge, direction > 0)
    cut = s + direction * JOINT_BEYOND
    if (length - s if direction > 0 else s) > _JOINT_NEAR_ENOUGH and cut >= SHORTEST_EDGE:
        line = split_track(line, edge, min(cut, length - SHORTEST_EDGE))
        end = EdgeEnd(signal_position(line, signal).edge, direction > 0)
    return parted_at(with_all_sections(line), end)


def parted_at(line: LineSpec, end: EdgeEnd) -> LineSpec:
    """A section that runs on beyond `end` is made two, and all that named it names both."""
    network, node = network_of(line), network_of(line).node_at(end)
    for old in list(sections_by_edge(line)[end.edge]):
        edges, beyond = line.sections[old].edges, set()
        waiting = [entered.edge for entered, _ in network.branches(end)]
        while waiting:
            if (edge := waiting.pop()) in edges and edge not in beyond and edge != end.edge:
                beyond.add(edge)
                nodes = {line.edges[edge].from_, line.edges[edge].to} - {node}
                waiting += [other.edge for each in nodes for other in network.nodes[each].ends]
        if beyond:
            line = _parted(line, old, beyond)
    return line


def _parted(line: LineSpec, old: int, beyond: set[int]) -> LineSpec:
    edges, new = line.sections[old].edges, len(line.sections)
    line = with_item(line, "sections", old, SectionSpec(tuple(e for e in edges if e not in beyond)))
    line = with_more(line, sections=[SectionSpec(tuple(e for e in edges if e in beyond))])
    covering = sections_by_edge(line)

    def both(sections: tuple[int, ...]) -> tuple[int, ...]:
        return (*sections, new) if old in sections else sections

    def route_over_both(route: RouteSpec, path: list[int]) -> RouteSpec:
        is_over = not set(path).isdisjoint(edges)
        sections = sections_beyond(covering, path[0], path) if is_over else both(route.sections)
        overlap = tuple(section for section in both(route.overlap) if section not in sections)
        return replace(route, sections=sections, overlap=overlap)

    paths = ([edge for edge, _ in ways] for ways in route_ways(line))
    line = replace(line, routes=tuple(map(route_over_both, line.routes, paths)))
    return with_each(line, "signals", lambda signal: replace(signal, guarded=both(signal.guarded)))
