"""From a map file to a line: the steps in order."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from railsim.content.diagnostics import FileError
from railsim.content.elevation import Elevation
from railsim.content.importer import signals, stations
from railsim.content.importer.graph import Chain, TrackGraph
from railsim.content.importer.layout import GEOID_OFFSET, Layout
from railsim.content.importer.osm import CREDIT, read_osm
from railsim.content.importer.plane import Plane
from railsim.content.importer.surroundings import DEFAULT_CORRIDOR, Surroundings
from railsim.content.importer.tracks import Track, TrackFitter, value_at
from railsim.content.line_spec import LineSpec
from railsim.schema import InputError
from railsim.schema.file_names import spelt
from railsim.track_model import Switch

DEFAULT_SPEED_KMH = 100.0


@dataclass(frozen=True)
class Imported:
    """`spec` is the line, and `report` says what became of the map. The rest is for railsim."""

    spec: LineSpec
    report: dict[str, Any]
    plane: Plane
    tracks: list[Track]
    layout: Layout
    platforms: list[stations.Platform]


def import_line(
    path: str | os.PathLike[str],
    *,
    ref: str | None = None,
    from_node: int | None = None,
    to_node: int | None = None,
    network: bool = False,
    elevation: Elevation | None = None,
    name: str | None = None,
    default_speed_kmh: float = DEFAULT_SPEED_KMH,
    scenery: bool = False,
    corridor: float = DEFAULT_CORRIDOR,
    progress: Callable[[float], object] | None = None,
) -> Imported:
    """One strand from edge 0 on, or with `network` all track. Raises `InputError`.

    `progress` is told the share of the track that has been fitted.
    """
    data = read_osm(path, scenery=scenery)
    skipped, assumed = Counter[str](), Counter[str]()
    try:
        graph = TrackGraph(data, ref, skipped)
        chains = graph.network() if network else [graph.strand(from_node, to_node)]
    except InputError as error:
        raise FileError(os.fspath(path), str(error)) from None
    total, done = sum(graph.length(leg) for chain in chains for leg in chain.legs), 0.0

    def advance(metres: float) -> None:
        nonlocal done
        done += metres
        if progress:
            progress(min(done / total, 1.0))

    tracks = TrackFitter(
        graph,
        chains,
        elevation or Elevation(),
        assumed,
        default_speed_kmh=default_speed_kmh,
        one_way=not network,
        progress=advance,
    ).tracks()
    name = name or _name_of(chains[0], graph) or spelt(Path(path).name).partition(".")[0]
    places = stations.Stations(data, graph)
    mapped = signals.find_signals(graph, tracks, skipped, shunting=network)
    layout = Layout(graph.plane, tracks, signals.block_joints(mapped, strand=not network))

    def box_of(signal: signals.MappedSignal) -> str:
        return places.name_near(complex(signal.track.plan.point(signal.station)), 3000.0) or name

    devices, sections, wired = signals.wire_signals(layout, mapped, box_of, skipped)
    platforms = stations.find_platforms(data, graph, tracks, places, skipped, assumed)
    structures, structure_counts = stations.find_structures(graph, layout, tracks)
    spec = LineSpec(
        name=name,
        credit=CREDIT,
        geoid_offset=GEOID_OFFSET,
        electrification=tracks[0].supplies[0][1],
        nodes=tuple(layout.nodes),
        edges=tuple(layout.edges),
        devices=(*devices, *stations.platform_devices(layout, platforms)),
        sections=tuple(sections),
        signals=tuple(wired),
        structures=tuple(structures),
    )
    lists = (
        Surroundings(graph.plane, tracks, layout, corridor).lists(data, skipped) if scenery else {}
    )
    _count_the_rest(graph, tracks, skipped, network=network)

    length = sum(map(layout.length_of, range(len(layout.edges))))
    report = {
        "length_m": round(length, 1),
        "edges": len(spec.edges),
        "switches": sum(isinstance(node, Switch) for node in spec.nodes),
        "signals": len(spec.signals),
        "max_deviation_m": round(
            max(float(np.abs(each.fit.deviations).max()) for each in tracks), 2
        ),
        "elevation_coverage": round(
            sum(each.covered for each in tracks) / sum(each.plan.length for each in tracks), 4
        ),
        "platforms": len(platforms),
        "bridges": structure_counts["Bridge"],
        "tunnels": structure_counts["Tunnel"],
        "level_crossings": structure_counts["LevelCrossing"],
        **{key: len(items) for key, items in lists.items() if key != "field_sources"},
        "not_carried_over": dict(+skipped),
        "assumed": dict(+assumed),
        "curves": [curve for track in tracks for curve in _curves(track, layout)],
    }
    return Imported(replace(spec, **lists), report, graph.plane, tracks, layout, platforms)


def _name_of(chain: Chain, graph: TrackGraph) -> str:
    lengths = Counter[str]()
    for leg in chain.legs:
        lengths[leg.tags.get("name", "")] += round(graph.length(leg))
    return lengths.most_common(1)[0][0]


def _count_the_rest(
    graph: TrackGraph, tracks: list[Track], skipped: Counter[str], *, network: bool
) -> None:
    carried = {junction.node for track in tracks for junction in track.junctions.values()}
    for node in {node for track in tracks for node in track.chain.nodes} - carried:
        kind = graph.tags.get(node, {}).get("railway")
        if kind == "switch":
            skipped["switches with no third leg" if network else "switches off the strand"] += 1
        elif kind == "derail":
            skipped["derailers"] += 1
        elif kind == "railway_crossing" and network:
            skipped["diamond crossings, whose tracks do not detect each other"] += 1
    with_cab_signals = (
        leg for track in tracks for leg in track.chain.legs if leg.tags.get("railway:lzb") == "yes"
    )
    skipped["metres of LZB"] += round(sum(map(graph.length, with_cab_signals)))


def _curves(track: Track, layout: Layout) -> list[dict[str, Any]]:
    elements = track.plan.elements
    ends = [*(element.start for element in elements[1:]), track.plan.length]
    return [
        {
            "edge": (position := layout.position(track, element.start)).edge,
            "s": position.s,
            "length_m": round(end - element.start, 1),
            "radius_m": round(1 / abs(element.curvature), 1),
            "turn": "left" if element.curvature > 0 else "right",
            "transition_m": round(element.transition, 1),
            "cant_mm": abs(value_at(track.cants, (element.start + end) / 2)),
        }
        for element, end in zip(elements, ends, strict=True)
        if abs(element.curvature) > 1e-6
    ]
