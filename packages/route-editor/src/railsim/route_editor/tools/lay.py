"""Laying track: a standing end, then a tangent curve to each click."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Final

import numpy as np
from msgspec.structs import replace

from railsim.content import editing
from railsim.content.editing import Finish, Plan, Start, TrackStyle, Waypoint
from railsim.content.terrain import FORMATION_DEPTH
from railsim.editor_ui import theme
from railsim.route_editor.pointer import REACH, Pointer
from railsim.route_editor.sketch import PREVIEW, Sketch
from railsim.route_editor.tools.tool import Switch
from railsim.route_editor.tools.track_tool import TrackTool, end_point, figures
from railsim.schema import About, Spec
from railsim.track_model import SUPPLY_IDS, EdgeEnd, Geo, GeoPoint, TrackPosition
from railsim.world_coords import Floats

_LEVEL_WITHIN: Final = 150.0


class LayOptions(Spec, frozen=True):
    track_type: Annotated[str, About("id of a track type")] = "builtin:hauptbahn"
    speed: Annotated[float, About("speed limit", "km/h", at_least=5, at_most=400)] = 100.0
    slow_in_curves: Annotated[bool, About("lower it to what the sharpest curve allows")] = True
    grade: Annotated[float, About("rise as it is laid", "‰", at_least=-125, at_most=125)] = 0.0
    electrification: Annotated[str, About("supply id")] = "ac-15kv"
    tracks: Annotated[int, About("laid side by side", at_least=1, at_most=8)] = 1
    spacing: Annotated[
        float,
        About("of the others, to the right; negative is left", "m", at_least=-100, at_most=100),
    ] = 4.5
    snap_radius: Annotated[bool, About("radii of the standard series")] = False
    easements: Annotated[bool, About("clothoids, with the rulebook's cant for the speed")] = False
    snap_to_terrain: Annotated[bool, About("the gradient follows the ground")] = False


class Lay(TrackTool):
    name, icon = "lay", "pen-nib"
    options = LayOptions()
    switches = (
        Switch("snap_radius", "magnet"),
        Switch("easements", "bezier-curve"),
        Switch("snap_to_terrain", "mountain"),
    )

    def reset(self) -> None:
        super().reset()
        self._start: Start | None = None
        self._is_aimed = self._is_placing = False
        self._waypoints: list[Waypoint] = []
        self._joints: list[Floats] = []
        """Where each leg ends: a straight or a standard radius misses the place of its click."""
        self._snapped: Start | None = None

    @property
    def is_busy(self) -> bool:
        return self._start is not None

    def shown_options(self) -> Sequence[str]:
        shown = ["track_type", "speed", "slow_in_curves", "grade", "electrification", "tracks"]
        return shown + ["spacing"] * (self.options.tracks > 1)

    def suggestions(self) -> Mapping[str, Iterable[str]]:
        return {"track_type": self.session.mods.track_types, "electrification": SUPPLY_IDS}

    def handle(self, pointer: Pointer) -> None:
        if self._start is None:
            self._snapped = self._snap(pointer, REACH)
            if pointer.is_pressed:
                self._start = self._snapped or (
                    self._free_start(pointer.place) if pointer.place else None
                )
                self._is_aimed = bool(self._snapped) and not isinstance(
                    self._snapped, TrackPosition
                )
                self._is_placing = self._start is not None
        elif self._is_placing:
            if not self._is_aimed and pointer.place and not pointer.is_clicked:
                self._start = self._aimed_at(pointer.place)
            if not pointer.is_held:
                self._is_aimed |= not pointer.is_clicked
                self._is_placing = False
        else:
            self._extend(pointer)

    def _snap(self, pointer: Pointer, reach: float) -> Start | None:
        if pointer.shift:
            return None
        if end := pointer.open_end():
            return end
        ends = [pose for other in self.session.neighbours.values() for _, pose in other.ends]
        points = np.array([self.session.point_of(pose.point) for pose in ends])
        if (found := pointer.nearest(points, 1.5 * REACH)) is not None:
            return ends[found]
        hit = pointer.track(reach)
        return hit.position if hit else None

    def _free_start(self, place: GeoPoint) -> Geo:
        """Level with track close by. Invented hills give way to track, so only real ones count."""
        line, beside = self.session.line, editing.locate(self.session.line, place)
        if beside and (beside.distance < _LEVEL_WITHIN or not line.heights):
            height = editing.pose_at(line, beside.position).point.height
        elif line.anchor and not line.heights:
            height = line.anchor.height
        else:
            height = float(self._rail_heights(np.array([place.lat]), np.array([place.lon]))[0])
        return Geo(replace(place, height=round(height, 2)), 90.0)

    def _rail_heights(self, latitudes: Floats, longitudes: Floats) -> Floats:
        return self.session.ground_heights(latitudes, longitudes) + FORMATION_DEPTH

    def _aimed_at(self, place: GeoPoint) -> Start:
        start, line = self._start, self.session.line
        if isinstance(start, Geo):
            return Geo(start.point, editing.bearing_deg(start.point, place))
        assert isinstance(start, TrackPosition)
        ahead = editing.Plane(editing.pose_at(line, start), line.geoid_offset).point(place).real
        return start if ahead >= 0 else start.reversed()

    def _plan(self, start: Start, waypoints: Sequence[Waypoint], finish: Finish | None) -> Plan:
        options = self.options
        style = TrackStyle(
            track_type=options.track_type,
            speed_kmh=options.speed,
            grade_per_mille=options.grade,
            electrification=options.electrification,
            snap_radius=options.snap_radius,
            easements=options.easements,
            slow_in_curves=options.slow_in_curves,
            tracks=options.tracks,
            spacing=options.spacing,
        )
        ground = self._rail_heights if options.snap_to_terrain else None
        return editing.plan_track(self.session.line, start, waypoints, finish, style, ground=ground)

    def _extend(self, pointer: Pointer) -> None:
        assert self._start is not None
        self._snapped = snapped = self._snap(pointer, 0.3 * REACH)
        self.preview = []
        if self._waypoints:
            self.show(self._plan(self._start, self._waypoints, None).laid)
        place = self.session.place_of(self._point_of(snapped)) if snapped else pointer.place
        if place is None:
            return
        start = self._start if self._is_aimed else self._aimed_at(place)
        waypoint = Waypoint(place.lat, place.lon, straight=pointer.ctrl)
        if snapped is None or snapped == self._start:
            plan = self._plan(start, [*self._waypoints, waypoint], None)
        else:
            plan = self._plan(start, self._waypoints, self._arriving(start, snapped, place))
        self.readout = figures(plan)
        self.show(plan.laid)
        if pointer.is_clicked and plan.finish:
            self.lay(plan)
        elif pointer.is_clicked:
            self._start, self._is_aimed = start, True
            self._waypoints.append(waypoint)
            self._joints.append(self.preview[0][-1])

    def _arriving(self, start: Start, snapped: Start, place: GeoPoint) -> Finish:
        if isinstance(snapped, Geo):
            return Geo(snapped.point, (snapped.heading_deg + 180) % 360)
        if isinstance(snapped, EdgeEnd):
            return snapped
        last = (
            self._waypoints[-1] if self._waypoints else self.session.place_of(self._point_of(start))
        )
        heading = editing.pose_at(self.session.line, snapped).heading_deg
        is_along = math.cos(math.radians(editing.bearing_deg(last, place) - heading)) >= 0
        return snapped if is_along else snapped.reversed()

    def _point_of(self, place: Start) -> Floats:
        if isinstance(place, Geo):
            return self.session.point_of(place.point)
        if isinstance(place, EdgeEnd):
            return end_point(self.session, place)
        return self.session.track_frame(place)[:3, 3]

    def finish(self) -> None:
        if self._start is not None and self._waypoints:
            self.lay(self._plan(self._start, self._waypoints, None))
        self.reset()

    def step_back(self) -> None:
        if self._waypoints:
            self._waypoints.pop()
            self._joints.pop()
        else:
            self.reset()

    def sketch(self, sketch: Sketch) -> None:
        super().sketch(sketch)
        session, start = self.session, self._start
        if self._snapped is not None:
            sketch.squares(self._point_of(self._snapped), theme.ACCENT, 6, filled=False)
        if start is not None:
            sketch.squares(self._point_of(start), PREVIEW, 5)
        if self._joints:
            sketch.dots(np.array(self._joints), PREVIEW, 3)
        if self._is_placing and isinstance(start, Geo):
            ahead = editing.Plane(start, session.line.geoid_offset).geo(1 + 0j).point
            point = self._point_of(start)
            sketch.arrow(point, session.point_of(ahead) - point, PREVIEW, 60)
        elif self._is_placing and isinstance(start, TrackPosition):
            sketch.arrow(self._point_of(start), -session.track_frame(start)[:3, 2], PREVIEW, 60)
