"""One state of an edited line: its land, what differs from the state before, and its tiles."""

import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from itertools import chain

import numpy as np
from msgspec.structs import replace

from railsim.content import Line, LineSpec, compile_line
from railsim.content.elevation import Elevation
from railsim.content.scenery import Building
from railsim.content.terrain import TILE_SIZE, HeightTile, Land, Site
from railsim.content.terrain.grid import Key
from railsim.schema import InputError
from railsim.sim_core.signalling import Railway, SignalType
from railsim.track_model import (
    EdgeSpec,
    Geo,
    GeoPoint,
    Joint,
    Segment,
    TrackType,
)
from railsim.world_coords import Floats
from railsim.world_render.scene import trackside
from railsim.world_render.scene.car_parks import parked_cars
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.objects import ground_plans
from railsim.world_render.scene.signals import Signals
from railsim.world_render.scene.surroundings import reach_of
from railsim.world_render.scene.tile import Tile
from railsim.world_render.scene.tile_builder import TileBuilder
from railsim.world_render.worksite.changes import BEACON_REACH, TRACK_REACH, changes_between, grown
from railsim.world_render.worksite.extents import IN_TILES, Extents

_NOWHERE = GeoPoint(51.0, 10.0, 100.0)
EVERYWHERE = np.array([[-np.inf, -np.inf, np.inf, np.inf]])
_NO_BOXES = np.zeros((0, 4))
# How far beyond itself scenery changes a tile, and track changes invented hills, in metres.
_SCENERY_REACH, _RELIEF_REACH = 45.0, 2500.0
_LONGEST_IN_HASTE = 700.0
_FINEST_SPACING, _GROUNDS_KEPT = 4.0, 40
_DRAWN = (*IN_TILES, "terrain", "waters")
_SHAPING = ("structures", "terrain", "waters", "roads")
_PLANTED = ("trees", "fields", "woods")

Settler = Callable[[Land, LineSpec, Floats, Floats], tuple[LineSpec, list[tuple[Building, Floats]]]]
"""Given the part of a line in a box, it adds scenery, and buildings with poses of their own."""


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
    So that a short new track shows at once, it is first drawn on the ground as that was. Cuttings,
    embankments and hills wait for a further stage while this one `is_hasty`.
    """

    def __init__(
        self,
        compiled: Line,
        has_track: bool,
        elevation: Elevation,
        library: Library,
        before: "Stage | None" = None,
        *,
        settles: bool = False,
        origin: Floats | None = None,
    ) -> None:
        """`origin`, in ECEF, is where a first stage has its site, if not about the line."""
        self.compiled, self.has_track = compiled, has_track
        self._elevation, self._library = elevation, library
        line = compiled.spec
        self.touched = self.shifted = self._unsettled = reshaped = _NO_BOXES
        if before is None:
            network = compiled.network
            self.site: Site = Site.of(network, line) if origin is None else Site(network, origin)
            self.land: Land = Land(self.site, line, elevation)
        else:
            reshaped = self._follow_the_track(before, settles)
        self.extents: Extents = Extents(self.land, line, before.extents if before else None)
        changed = {key: grown(boxes, _SCENERY_REACH) for key, boxes in self.extents.changed.items()}
        self.touched = np.concatenate([self.touched, *(changed.get(k, _NO_BOXES) for k in _DRAWN)])
        self._ground: dict[Key, HeightTile] = {}
        if before and elevation is before._elevation:
            reshaped = np.concatenate([reshaped, *(changed.get(k, _NO_BOXES) for k in _SHAPING)])
            known = before._ground.copy()
            self._ground = {key: known[key] for key in known.keys() - reached(known, reshaped)}
        self._reach: float = before._reach if before else -np.inf
        planted, replanted = (
            sum(len(boxes(key)) for key in _PLANTED)
            for boxes in (self.extents.boxes, lambda key: changed.get(key, ()))
        )
        is_new = before is None or line.fictional != before.compiled.spec.fictional
        if is_new or replanted > planted / 200:
            self._measure_reach()

    @property
    def is_hasty(self) -> bool:
        return len(self._unsettled) > 0

    def settled(self) -> "Stage":
        return Stage(
            self.compiled, self.has_track, self._elevation, self._library, self, settles=True
        )

    def _measure_reach(self) -> None:
        outlines = np.concatenate([self.extents.boxes(key) for key in ("fields", "woods")])
        corners = outlines[np.isfinite(outlines[:, 0])].reshape(-1, 2)
        mapped = np.concatenate([self.extents.boxes("trees")[:, :2], corners])
        is_mapped = len(mapped) and not self.compiled.spec.fictional
        reach = reach_of(self.land, mapped, 150) if is_mapped else -np.inf
        # A sample's estimate wavers, and a new one would rebuild every tile.
        if reach != self._reach and not abs(reach - self._reach) < 0.1 * reach:
            self._reach, self.shifted = reach, EVERYWHERE

    def _follow_the_track(self, before: "Stage", settles: bool) -> Floats:
        """Makes the site and the land. Gives the boxes whose ground must be surveyed anew."""
        line, old, network = self.compiled.spec, before.compiled.spec, self.compiled.network
        self.site, self.land, self._unsettled = before.site, before.land, before._unsettled
        reshaped = _NO_BOXES
        if network is not before.compiled.network:
            self.site = Site(network, like=before.site)
        if self.site is not before.site or line.structures is not old.structures:
            track, moved, devices, structures = changes_between(
                (old, before.site), (line, self.site)
            )
            reshaped = structures
            self.touched = np.concatenate([structures, grown(track, _SCENERY_REACH), devices])
            # A mere cut would change invented hills by a few decimetres, which is not worth it.
            if moved:
                # Generated hills do not give way to the track, so only its earthworks are due.
                step, reach = (1, TRACK_REACH) if before.land.landscape else (8, _RELIEF_REACH)
                self._unsettled = np.concatenate([self._unsettled, grown(track[::step], reach)])
            settles = moved > _LONGEST_IN_HASTE or self.has_track != before.has_track
            if moved and settles:
                self.touched = np.concatenate([self.touched, grown(track, TRACK_REACH)])
        settles |= self._elevation is not before._elevation
        if settles:
            self.shifted, self._unsettled = self._unsettled, _NO_BOXES
        is_shaped_alike = all(getattr(line, key) is getattr(old, key) for key in _SHAPING)
        if settles or self.site is not before.site or not is_shaped_alike:
            relief_of = None if settles else before.land
            self.land = Land(self.site, line, self._elevation, relief_of=relief_of)
        return np.concatenate([reshaped, self.shifted])

    def _ground_of(self, key: Key) -> HeightTile:
        """It is half the work of a tile, and most edits leave it as it was."""
        ground = self._ground.get(key) or HeightTile(self.land, key)
        if ground.spacing <= _FINEST_SPACING:
            self._ground[key] = ground
            if len(self._ground) > _GROUNDS_KEPT:
                del self._ground[max(self._ground, key=lambda other: math.dist(other, key))]
        return ground

    def build(self, key: Key, flora: Flora, settler: Settler | None = None) -> Tile:
        """From no more of the line than lies about the tile."""
        low, land = np.array(key) * TILE_SIZE, self.land

        def box(margin: float) -> tuple[Floats, Floats]:
            return low - margin, low + TILE_SIZE + margin

        edges = land.tracks.edges_between(*box(TRACK_REACH)) if self.has_track else []
        wider = set(land.tracks.edges_between(*box(BEACON_REACH)))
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
        sited: list[tuple[Building, Floats]] = []
        if settler:
            line, sited = settler(land, line, *box(_SCENERY_REACH))
        cars = parked_cars(land, line, self._library.mods.objects)
        builder = TileBuilder(
            land,
            line,
            fixtures,
            flora,
            cars,
            edges=edges,
            mapped_reach=self._reach,
            sited=sited,
            plans=ground_plans(line, self._library),
        )
        return builder.build(key, self._ground_of(key))


def reached(keys: Collection[Key], boxes: Floats) -> list[Key]:
    """Those of the tiles that reach into one of the boxes."""
    if not keys or not len(boxes):
        return []
    lows = np.array(list(keys)) * TILE_SIZE
    is_near = (boxes[:, 2:] >= lows.min(axis=0)) & (boxes[:, :2] <= lows.max(axis=0) + TILE_SIZE)
    near = boxes[is_near.all(axis=1)]
    return [
        key
        for key, low in zip(keys, lows, strict=True)
        if ((near[:, 2:] >= low) & (near[:, :2] <= low + TILE_SIZE)).all(axis=1).any()
    ]
