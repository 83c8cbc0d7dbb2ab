"""The open line with all that tools work on. It needs no window."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content import LineSpec, compile_line, editing
from railsim.content.editing import Item
from railsim.content.scenery import LatLon
from railsim.content.terrain import Site
from railsim.content.terrain.land import Place
from railsim.editor_ui import Document
from railsim.i18n import translate
from railsim.mod_runtime import Mods
from railsim.route_editor.camera import FlownCamera
from railsim.route_editor.daytime import Daytime
from railsim.route_editor.plans import PlanKeeper, Plans
from railsim.schema import InputError
from railsim.track_model import Edge, EdgeEnd, Geo, GeoPoint, TrackPosition
from railsim.world_coords import Floats, to_ecef, to_geodetic
from railsim.world_render import Quality, Worksite

_RAILWAY = ("nodes", "edges", "devices", "areas", "sections", "signals", "routes")
_PARTS_KEPT = 1024
_DRAPE_STEP, _MOST_DRAPED = 12.0, 400


class TrackLines:
    """All track as one array of points about 8 m apart, with a row of NaN after each edge."""

    def __init__(self, site: Site, has_track: bool) -> None:
        self.site = site
        self.part = lru_cache(_PARTS_KEPT)(self._part)
        rows = [np.full((1, 5), np.nan)]
        for edge in range(len(site.lengths) * has_track):
            line = site.centre_line(edge)
            used = np.append(np.arange(0, len(line) - 1, 4), len(line) - 1)
            s = used * site.lengths[edge] / (len(line) - 1)
            rows += [np.column_stack([line[used], np.full(len(s), edge), s]), rows[0]]
        table = np.concatenate(rows)
        self.points, self.edges, self.s = table[:, :3], table[:, 3], table[:, 4]
        nodes = [(n, node) for n, node in enumerate(site.network.nodes) if node.ends and has_track]
        self.nodes: NDArray[np.intp] = np.array([number for number, _ in nodes], np.intp)
        self.node_ends: list[EdgeEnd] = [node.ends[0] for _, node in nodes]
        self.node_legs: NDArray[np.intp] = np.array([len(node.ends) for _, node in nodes], np.intp)
        places = [site.centre_line(edge)[-1 if at_end else 0] for edge, at_end in self.node_ends]
        self.node_points: Floats = np.array(places).reshape(-1, 3)

    def _part(self, edge: int, start: float, end: float) -> Floats:
        start, end = np.clip((start, end), 0.0, self.site.lengths[edge])
        s = np.linspace(start, end, min(int(abs(end - start) / 6), 600) + 2)
        return self.site.frames(edge, s)[:, :3, 3]

    @cached_property
    def devices(self) -> Floats:
        """Where each device stands."""
        devices = self.site.network.devices
        if not devices:
            return np.zeros((0, 3))
        frames = self.site.frames(*zip(*((each.edge, each.s) for each in devices), strict=True))
        lefts = [[each.lateral_offset * (each.facing.direction or 1)] for each in devices]
        return np.asarray(frames[:, :3, 3] - frames[:, :3, 0] * lefts)


class Neighbour(NamedTuple):
    """Another module, shown as a ghost. `ends` are its boundaries, looking off its track."""

    id: str
    points: Floats
    ends: list[tuple[str, Geo]]


class Session:
    """Points are in the frame of `site`. `notify` takes a text, and whether it is a warning."""

    def __init__(
        self,
        document: Document[LineSpec],
        mods: Mods,
        quality: Quality,
        notify: Callable[[str, bool], None] = lambda text, is_warning: None,
    ) -> None:
        self.document, self.mods, self.notify = document, mods, notify
        self.worksite = Worksite(document.value, mods, quality)
        self.camera, self.daytime = FlownCamera(), Daytime()
        self.keeper = PlanKeeper(document, lambda text: notify(text, True))
        self.selection: tuple[Item, ...] = ()
        self.service: int | None = None
        """The train of the timetable that is being worked on."""
        self.is_rotating = False
        self.wants_selection_shown = False
        self.hidden_layers: set[str] = set()
        self.picked_tiles: set[tuple[int, int, int]] = set()
        self.search_ring: tuple[LatLon, ...] = ()
        self.last_circle: tuple[LatLon, ...] = ()
        """Where a detector may look: the AI area, and what the select tool last grew."""
        self.neighbours: dict[str, Neighbour] = {}
        self._shown = document.value
        self._track = TrackLines(self.site, self.worksite.has_track)
        self._draped: dict[tuple[int, bool], tuple[object, Floats]] = {}
        self._draped_for: object = None

    def close(self) -> None:
        self.worksite.close()

    @property
    def line(self) -> LineSpec:
        return self.document.value

    @property
    def plans(self) -> Plans:
        return self.keeper.plans

    @property
    def site(self) -> Site:
        return self.worksite.site

    @property
    def track(self) -> TrackLines:
        if self._track.site is not self.site:
            self._track = TrackLines(self.site, self.worksite.has_track)
        return self._track

    @property
    def selected(self) -> Item | None:
        """The item, if exactly one is selected."""
        return self.selection[0] if len(self.selection) == 1 else None

    def edit(self, label: str, line: LineSpec, select: Iterable[Item] | None = None) -> None:
        """One step of undo, under the message `label`."""
        self.document.edit(translate(label), line)
        self.catch_up()
        if select is not None:
            self.selection = tuple(select)

    def edit_if_sound(self, label: str, line: LineSpec) -> None:
        """As `edit`, but an `InputError` refuses what would stop the line from compiling."""
        if line.edges and any(getattr(line, k) is not getattr(self.line, k) for k in _RAILWAY):
            try:
                compile_line(line, remember=True)
            except InputError:
                if self._compiles():
                    raise
        self.edit(label, line)

    def add(self, label: str, items: str, *new: Any, select: bool = True) -> None:
        first = len(getattr(self.line, items))
        added = [Item(items, first + number) for number in range(len(new) * select)]
        self.edit(label, editing.with_more(self.line, **{items: new}), added)

    def delete(self, items: Sequence[Item]) -> None:
        line, areas = self.line, {item.number for item in items if item.items == "areas"}
        if areas:
            line = editing.set_areas(line, [a for n, a in enumerate(line.areas) if n not in areas])
        others = (item for item in items if item.items != "areas")
        self.edit("route-delete", editing.delete(line, others), ())

    def _compiles(self) -> bool:
        try:
            compile_line(self.line, remember=True)
        except InputError:
            return False
        return True

    def catch_up(self) -> None:
        """Follow the document, which undo changes too."""
        before, self._shown = self._shown, self.line
        if before is self.line:
            return
        self.worksite.scenery.focus = self.camera.pivot
        self.worksite.show(self.line)
        self.keeper.follow(before)
        # Once a list has shrunk, an index may mean another item.
        kept = {key for key, _ in self.selection}
        kept = {key for key in kept if len(getattr(self.line, key)) >= len(getattr(before, key))}
        self.selection = tuple(item for item in self.selection if item.items in kept)
        if self.service is not None and self.service >= len(self.plans.services):
            self.service = None

    def place_of(self, point: Floats) -> GeoPoint:
        latitude, longitude, height = map(float, to_geodetic(self.site.to_ecef(point)))
        return GeoPoint(latitude, longitude, height - self.line.geoid_offset)

    def point_of(self, place: GeoPoint) -> Floats:
        height = place.height + self.line.geoid_offset
        return self.site.from_ecef(to_ecef(place.lat, place.lon, height))

    def on_ground(self, points: Floats) -> Floats:
        """Rows of X and Z with the ground's Y between them."""
        return np.insert(points, 1, self.worksite.rough_heights(points), axis=1)

    def ground_points(self, places: Sequence[Place]) -> Floats:
        return self.on_ground(self.worksite.land.points_of(places))

    def ground_heights(self, latitudes: Floats, longitudes: Floats) -> Floats:
        """Normal heights of the finished ground."""
        pairs = zip(latitudes, longitudes, strict=True)
        points = self.worksite.land.points_of([GeoPoint(lat, lon, 0.0) for lat, lon in pairs])
        ground = np.insert(points, 1, self.worksite.land.survey(points).heights, axis=1)
        return to_geodetic(self.site.to_ecef(ground))[2] - self.line.geoid_offset

    def draped(self, outline: Sequence[Place], *, closed: bool) -> Floats:
        """An outline that follows the ground. It is remembered until the ground changes."""
        state = (
            self.worksite.land,
            self.worksite.scenery.tiles_built // 8,
            self.worksite.is_complete,
        )
        if state != self._draped_for or len(self._draped) > _MOST_DRAPED:
            self._draped_for, self._draped = state, {}
        if (id(outline), closed) not in self._draped:
            corners = self.worksite.land.points_of(outline)
            corners = np.concatenate([corners, corners[: int(closed)]])
            along = np.cumsum([0.0, *np.hypot(*np.diff(corners, axis=0).T)])
            steps = np.union1d(along, np.arange(0, along[-1], max(_DRAPE_STEP, along[-1] / 600)))
            points = np.stack([np.interp(steps, along, axis) for axis in corners.T], axis=1)
            self._draped[id(outline), closed] = outline, self.on_ground(points)
        return self._draped[id(outline), closed][1]

    def track_frame(self, position: TrackPosition) -> Floats:
        """A matrix whose columns are right, up, back and the place."""
        s = min(max(position.s, 0.0), self.site.lengths[position.edge])
        return self.site.frame_at(position._replace(s=s))

    def track_points(self, edge: int, start: float = 0.0, end: float = np.inf) -> Floats:
        return self.track.part(edge, start, end)

    def laid_points(self, edge: Edge) -> Floats:
        """Of track that is not part of the line."""
        s = np.linspace(0, edge.length, min(int(edge.length / 5), 600) + 2)
        return self.site.from_ecef(edge.poses(s).position)

    def show_neighbour(self, key: str) -> None:
        line = self.mods.line(key)
        gap = np.full((1, 3), np.nan)
        points = [part for edge in line.network.edges for part in (self.laid_points(edge), gap)]
        nodes, spec = line.network.nodes, line.spec
        ends = [
            (each.name, editing.pose_at(spec, editing.leaving(spec, nodes[each.node].ends[0])))
            for each in spec.boundaries
            if each.node < len(nodes) and nodes[each.node].ends
        ]
        self.neighbours[key] = Neighbour(key, np.concatenate(points), ends)
