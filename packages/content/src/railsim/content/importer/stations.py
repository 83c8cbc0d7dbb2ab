"""Stations, platforms, and the bridges, tunnels and level crossings along the tracks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import numpy as np

from railsim.content.importer.graph import TrackGraph
from railsim.content.importer.layout import Layout
from railsim.content.importer.osm import OsmData, Tags
from railsim.content.importer.tracks import Track
from railsim.content.importer.way_tags import number_in, structure_of
from railsim.content.scenery import Structure, StructureKind
from railsim.content.specs import dumps
from railsim.track_model import DeviceKind, DeviceSpec, Facing, PlatformPayload

_PLATFORM_REACH: Final = 5.0  # m from the track's middle; the next track's platform is further
_PLATFORM_DEPTH: Final = 14.0
_SHORTEST_PLATFORM: Final = 30.0
_ASSUMED_LENGTH: Final = 160.0
_USUAL_HEIGHT: Final = 0.55
_NAME_REACH: Final = 600.0
_HALT_REACH: Final = 60.0
_CROSSING_WIDTHS: Final = {"level_crossing": 7.0, "crossing": 2.5}
_OTHER_MODES: Final = ("tram", "subway", "light_rail", "bus")


class Platform(NamedTuple):
    track: Track
    start: float
    end: float
    side: int  # +1 left
    name: str
    number: str
    height: float


def _is_for_trains(tags: Tags) -> bool:
    other = tags.get("station") in _OTHER_MODES or any(
        tags.get(mode) == "yes" for mode in _OTHER_MODES
    )
    return tags.get("train") == "yes" or not other


class Stations:
    """The named places where trains stop."""

    def __init__(self, data: OsmData, graph: TrackGraph) -> None:
        named = {
            node: tags
            for node, tags in data.node_tags.items()
            if tags.get("railway") in ("station", "halt", "stop")
            and "name" in tags
            and _is_for_trains(tags)
        }
        self.nodes, self.tags = list(named), list(named.values())
        self.points = graph.plane.points([data.places[node] for node in named])

    def name_near(self, point: complex, reach: float) -> str:
        distances = np.abs(self.points - point)
        if not len(distances) or distances.min() > reach:
            return ""
        return self.tags[int(distances.argmin())]["name"]


def find_platforms(
    data: OsmData,
    graph: TrackGraph,
    tracks: Sequence[Track],
    stations: Stations,
    skipped: Counter[str],
    assumed: Counter[str],
) -> list[Platform]:
    """Those that are mapped, and one for each stop on a track that has none. In order of track."""
    outlines = [
        (
            graph.plane.points([data.places[node] for node in way.nodes if node in data.places]),
            way.tags,
        )
        for way in (*data.ways, *data.platform_relations)
        if way.tags.get("railway") == "platform" and _is_for_trains(way.tags)
    ]
    outlines = [(points, tags) for points, tags in outlines if len(points) > 1]
    bounds = np.cumsum([len(points) for points, _ in outlines])[:-1]
    platforms, used = [], set()
    for track in tracks:
        own: list[Platform] = []
        if outlines:
            located = track.plan.locate(np.concatenate([points for points, _ in outlines]))
            for index, (s, offsets) in enumerate(
                zip(*(np.split(each, bounds) for each in located), strict=True)
            ):
                beside = s[np.abs(offsets) < _PLATFORM_DEPTH]
                if (
                    np.abs(offsets).min() <= _PLATFORM_REACH
                    and np.ptp(beside) >= _SHORTEST_PLATFORM
                ):
                    used.add(index)
                    side = 1 if offsets[np.abs(offsets).argmin()].imag > 0 else -1
                    own.append(
                        _platform(
                            track, beside.min(), beside.max(), side, outlines[index][1], stations
                        )
                    )
        own = _without_doubles(own)
        for station, tags in _stops_on(track, stations, any_near=len(tracks) == 1):
            served = (
                each.name == tags["name"] or each.start - 150 < station < each.end + 150
                for each in own
            )
            if not any(served):
                start = max(
                    min(station - _ASSUMED_LENGTH / 2, track.plan.length - _ASSUMED_LENGTH), 0.0
                )
                end = min(start + _ASSUMED_LENGTH, track.plan.length)
                own.append(
                    Platform(
                        track,
                        start,
                        end,
                        -1,
                        tags["name"],
                        tags.get("local_ref", ""),
                        _USUAL_HEIGHT,
                    )
                )
                assumed["platforms at stops that have none mapped"] += 1
        platforms += sorted(own, key=lambda each: each.start)
    skipped["platforms beside no imported track"] += len(outlines) - len(used)
    return platforms


def _without_doubles(platforms: list[Platform]) -> list[Platform]:
    """A platform is often mapped both as an area and as its edge."""
    kept: list[Platform] = []
    for platform in sorted(platforms, key=lambda each: each.start - each.end):
        middle = (platform.start + platform.end) / 2
        if not any(each.side == platform.side and each.start < middle < each.end for each in kept):
            kept.append(platform)
    return kept


def _platform(
    track: Track, start: float, end: float, side: int, tags: Tags, stations: Stations
) -> Platform:
    name = stations.name_near(complex(track.plan.point((start + end) / 2)), _NAME_REACH)
    height = number_in(tags.get("height", "")) or _USUAL_HEIGHT
    # Heights are tagged in metres, but often in centimetres.
    height = min(height / 100 if height > 5 else height, 1.1)
    return Platform(
        track,
        float(start),
        float(end),
        side,
        name or tags.get("name", ""),
        tags.get("ref", ""),
        height,
    )


def _stops_on(track: Track, stations: Stations, *, any_near: bool) -> Iterator[tuple[float, Tags]]:
    """A lone strand also serves the stations and stops that are mapped beside it."""
    if not stations.nodes:
        return
    s, offsets = track.plan.locate(stations.points)
    for index in np.argsort(np.abs(offsets), kind="stable"):
        near = any_near and abs(offsets[index]) <= _HALT_REACH
        if near or (
            abs(offsets[index]) <= _HALT_REACH and stations.nodes[index] in track.chain.nodes
        ):
            yield float(s[index]), stations.tags[index]


def platform_devices(layout: Layout, platforms: Sequence[Platform]) -> list[DeviceSpec]:
    return [
        DeviceSpec(
            DeviceKind.Platform,
            edge,
            s,
            Facing.Both,
            platform.side * _PLATFORM_REACH,
            dumps(
                PlatformPayload(name=platform.name, length=length, height=platform.height),
                one_line=True,
            ),
        )
        for platform in platforms
        for edge, s, length in layout.spans(platform.track, platform.start, platform.end)
    ]


def find_structures(
    graph: TrackGraph, layout: Layout, tracks: Sequence[Track]
) -> tuple[list[Structure], Counter[str]]:
    """Each in a part for every edge that it touches, and how many whole ones there are."""
    structures, counts = [], Counter[str]()
    for track in tracks:
        legs = track.chain.legs
        kinds = [structure_of(leg.tags) for leg in legs]
        stretches = [
            (start, end, kind) for start, end, kind in track.runs(kinds) if kind is not None
        ]
        for node, station in zip(track.chain.nodes, track.fit.stations.tolist(), strict=True):
            if width := _CROSSING_WIDTHS.get(graph.tags.get(node, {}).get("railway", "")):
                stretches.append(
                    (station - width / 2, station + width / 2, StructureKind.LevelCrossing)
                )
        for start, end, kind in sorted(stretches):
            counts[kind.name] += 1
            spans = layout.spans(track, start, end)
            structures += [
                Structure(kind=kind, edge=edge, s=s, length=length) for edge, s, length in spans
            ]
    return structures, counts
