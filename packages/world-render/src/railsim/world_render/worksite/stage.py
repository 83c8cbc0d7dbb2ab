"""One state of an edited line: its land, what differs from the state before, and its tiles."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np
from msgspec.structs import replace

from railsim.content import Line, LineSpec, compile_line
from railsim.content.elevation import Elevation
from railsim.content.terrain import TILE_SIZE, Land, Site
from railsim.content.terrain.grid import Key
from railsim.schema import InputError
from railsim.sim_core.signalling import Railway, SignalType
from railsim.track_model import (
    EdgeSpec,
    Geo,
    GeoPoint,
    Joint,
    PlatformPayload,
    Segment,
    TrackType,
)
from railsim.world_coords import Floats
from railsim.world_render.scene import trackside
from railsim.world_render.scene.car_parks import parked_cars
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.signals import Signals
from railsim.world_render.scene.surroundings import reach_of
from railsim.world_render.scene.tile import Tile
from railsim.world_render.scene.tile_builder import TileBuilder
from railsim.world_render.worksite.extents import IN_TILES, Extents

_NOWHERE = GeoPoint(51.0, 10.0, 100.0)
# How far beyond itself each thing changes a tile, in metres.
_SCENERY_REACH, _TRACK_REACH, _DEVICE_REACH, _BEACON_REACH = 45.0, 100.0, 12.0, 260.0
_RELIEF_REACH = 2500.0
_SHAPING = ("structures", "terrain", "waters", "roads")
_PLANTED = ("trees", "fields", "woods")


def drawable(
    line: LineSpec, track_types: Mapping[str, TrackType], signal_types: Mapping[str, SignalType]
) -> tuple[Line, bool]:
    """As much of the line as compiles, and whether any of its track is in that.

    The land takes its level from the track, so a line with none gets a stub at its anchor.
    """
    on_track = tuple(device for device in line.devices if device.edge < len(line.edges))
    unsignalled = replace(line, devices=on_track, signals=(), routes=(), sections=())
    for spec in (line, unsignalled):
        with suppress(InputError):
            compiled = compile_line(
                spec, track_types=track_types, signal_types=signal_types, remember=True
            )
            return compiled, True
    start = Geo(line.anchor or _NOWHERE, 90.0)
    stub = EdgeSpec(0, 1, start, (Segment(0.5, 0.0, 0.0),), formation=False)
    bare = replace(unsignalled, devices=(), areas=(), objects=(), buildings=(), structures=())
    return compile_line(
        replace(bare, nodes=(Joint(), Joint()), edges=(stub,)), remember=True
    ), False


class Stage:
    """`touched` are the boxes in which the picture has changed since the stage `before`.

    In the `shifted` ones it has changed a little, as invented hills do when track comes near.
    """

    def __init__(
        self,
        compiled: Line,
        has_track: bool,
        elevation: Elevation,
        flora: Flora,
        library: Library,
        before: "Stage | None" = None,
    ) -> None:
        self.compiled, self.has_track, self._flora, self._library = (
            compiled,
            has_track,
            flora,
            library,
        )
        line, network = compiled.spec, compiled.network
        self.site: Site = before.site if before else Site.of(network, line)
        self._elevation = elevation
        touched: list[Floats] = [np.zeros((0, 4))]
        self.shifted = np.zeros((0, 4))
        if before is None:
            self.land: Land = Land(self.site, line, elevation)
        else:
            self.site = (
                Site(network, like=before.site)
                if before.compiled.network is not network
                else self.site
            )
            touched += self._follow_the_track(before)
        self.extents: Extents = Extents(self.land, line, before.extents if before else None)
        changed = self.extents.changed
        touched += [
            _grown(changed[key], _SCENERY_REACH)
            for key in (*IN_TILES, "terrain", "waters")
            if key in changed
        ]
        self.touched = np.concatenate(touched)
        self._reach: float = before._reach if before else -np.inf
        is_new = before is None or line.fictional != before.compiled.spec.fictional
        if is_new or any(len(changed.get(key, ())) for key in _PLANTED):
            self._measure_reach()

    def _measure_reach(self) -> None:
        corners = [
            self.extents.boxes(key)[:, column] for key in _PLANTED[1:] for column in np.s_[:2, 2:]
        ]
        mapped = np.concatenate(
            [self.extents.boxes("trees")[:, :2], *(c[np.isfinite(c[:, 0])] for c in corners)]
        )
        is_mapped = len(mapped) and not self.compiled.spec.fictional
        reach = reach_of(self.land, mapped, 150) if is_mapped else -np.inf
        # A sample's estimate wavers, and a new one would rebuild every tile.
        if reach != self._reach and not abs(reach - self._reach) < 0.1 * reach:
            self._reach, self.shifted = reach, np.array([[-np.inf, -np.inf, np.inf, np.inf]])

    def _follow_the_track(self, before: "Stage") -> Iterator[Floats]:
        line, old = self.compiled.spec, before.compiled.spec
        is_same_ground = self.site is before.site and self._elevation is before._elevation
        if is_same_ground and all(getattr(line, k) is getattr(old, k) for k in _SHAPING):
            self.land = before.land
            return
        gone, new = _differing(before, self, Stage._edges)
        paths = [
            [stage.site.centre_line(n) for n in edges]
            for stage, edges in ((before, gone), (self, new))
        ]
        was, now = (sum(map(_moments, each), np.zeros(4)) for each in paths)
        has_moved = np.abs(was - now).max() > 0.05 * max(was[0], now[0]) or abs(was[0] - now[0]) > 1
        # Cutting an edge would change invented hills by a few decimetres, which is not worth it.
        keeps_relief = not has_moved and self._elevation is before._elevation
        self.land = Land(
            self.site, line, self._elevation, relief_of=before.land if keeps_relief else None
        )
        points = np.concatenate([np.zeros((0, 3)), *(p[::16] for p in chain(*paths))])[:, ::2]
        boxes = np.hstack([points, points])
        if has_moved:
            self.shifted = _grown(boxes[::8], _RELIEF_REACH)
        yield _grown(boxes, _TRACK_REACH if has_moved else _SCENERY_REACH)
        for stage, rows in zip(
            (before, self), _differing(before, self, Stage._things), strict=True
        ):
            things = stage._things() if rows else []
            for x, z, reach, *_ in (things[row] for row in rows):
                yield np.array([[x - reach, z - reach, x + reach, z + reach]])

    def _edges(self) -> list[tuple[object, ...]]:
        """What decides the looks of each edge, whatever its index."""
        network = self.compiled.network
        kinds = [type(node.spec) for node in network.nodes]
        return [(e.alignment, kinds[e.start_node], kinds[e.end_node]) for e in network.edges]

    def _things(self) -> list[tuple[float, float, float, object]]:
        """Place, reach and looks of each device and structure."""
        line, site = self.compiled.spec, self.site
        plates = {signal.device: (signal.designation, signal.kind) for signal in line.signals}
        rows: list[tuple[int, float, float, object]] = []
        for index, device in enumerate(self.compiled.network.devices):
            is_platform = isinstance(device.payload, PlatformPayload)
            reach = _BEACON_REACH if index in plates else _DEVICE_REACH
            looks = device.payload if is_platform else plates.get(index)
            rows.append(
                (
                    device.edge,
                    device.s,
                    reach,
                    (device.kind, device.facing, device.lateral_offset, looks),
                )
            )
        for each in line.structures:
            if each.edge < len(site.lengths):
                rows.append((each.edge, each.s, each.length + _TRACK_REACH, each.kind))
        edges, s = np.array([row[0] for row in rows], np.intp), np.array([row[1] for row in rows])
        places = site.frames(edges, s)[:, ::2, 3].round(1).tolist() if rows else []
        return [(x, z, *row[2:]) for (x, z), row in zip(places, rows, strict=True)]

    def build(self, key: Key) -> Tile:
        """From no more of the line than lies about the tile."""
        low, land = np.array(key) * TILE_SIZE, self.land

        def box(margin: float) -> tuple[Floats, Floats]:
            return low - margin, low + TILE_SIZE + margin

        edges = land.tracks.edges_between(*box(_TRACK_REACH)) if self.has_track else []
        wider = set(land.tracks.edges_between(*box(_BEACON_REACH)))
        whole = self.compiled.railway
        near = [
            replace(signal, next=None, guarded=())
            for signal in whole.signals
            if whole.network.devices[signal.device].edge in wider
        ]
        railway = Railway(whole.network, signals=near, signal_types=whole.signal_types)
        signals = Signals(self.site, railway, self._library)
        fixtures = chain(trackside.fixtures(self.site, edges), signals.fixtures())
        line = self.extents.excerpt(*box(_SCENERY_REACH))
        cars = parked_cars(land, line, self._library.mods.objects)
        builder = TileBuilder(
            land, line, fixtures, self._flora, cars, edges=edges, mapped_reach=self._reach
        )
        return builder.build(key)


def _grown(boxes: Floats, margin: float) -> Floats:
    return np.asarray(boxes + np.array([-margin, -margin, margin, margin]))


def _moments(path: Floats) -> Floats:
    """Its length, and the integral of its position: the same for a track however it is cut."""
    steps = np.linalg.norm(np.diff(path, axis=0), axis=1)
    return np.array([steps.sum(), *steps @ (path[1:] + path[:-1]) / 2])


def _differing(
    before: Stage, after: Stage, listing: Callable[[Stage], Sequence[Hashable]]
) -> tuple[list[int], list[int]]:
    """The rows of each stage's listing that the other lacks."""
    old, new = listing(before), listing(after)
    balance = Counter(old)
    balance.subtract(new)
    return [n for n, row in enumerate(old) if balance[row] > 0], [
        n for n, row in enumerate(new) if balance[row] < 0
    ]
