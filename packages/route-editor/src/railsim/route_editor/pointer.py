"""The mouse over the picture, and what lies under it. Picking is a question about pixels."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
import shapely

from railsim.content.editing import Item
from railsim.editor_ui import Button, View
from railsim.route_editor import placement
from railsim.route_editor.session import Session
from railsim.track_model import DeviceKind, EdgeEnd, GeoPoint, TrackPosition
from railsim.world_coords import Floats
from railsim.world_render.worksite.extents import OUTLINED

REACH: Final = 10.0
"""In pixels."""
GATHERED: Final = ("devices", "objects", "buildings", "trees", "markers")
"""What a multi-selection takes."""
_HALF_BED: Final = 1.7
# Height and half width of what stands on the ground, for a ray to hit.
_STANDING: Final = {"trees": (17.0, 2.5), "objects": (4.0, 0.8), "wind_turbines": (100.0, 3.0)}
_BESIDE_THE_RAY: Final = 20.0


class OnTrack(NamedTuple):
    """`left` is how far the pointer is to the left of rising `s`, in metres."""

    position: TrackPosition
    left: float
    pixels: float

    @property
    def for_drivers(self) -> TrackPosition:
        """Looking the way of the trains that have the pointer on their right."""
        return self.position._replace(direction=-1 if self.left > 0 else 1)


def to_segments(point: Sequence[float], starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The distance to each segment, infinite for one with a NaN, and how far along it that is."""
    runs, offsets = ends - starts, point - starts
    shares = np.clip((offsets * runs).sum(-1) / np.maximum((runs * runs).sum(-1), 1e-9), 0, 1)
    distances = np.linalg.norm(offsets - runs * shares[..., None], axis=-1)
    return np.nan_to_num(distances, nan=np.inf, posinf=np.inf), shares


class Pointer:
    """One frame's input. The `is_…` are about the left button, and false while Alt orbits."""

    def __init__(self, session: Session, view: View) -> None:
        self.session, self.view, self.camera = session, view, session.camera.camera
        self.pixel, self.ctrl, self.shift = view.pointer, view.ctrl, view.shift
        self.is_pressed, self.is_held, self.is_clicked, self.is_double_clicked = (
            Button.Left in buttons and not view.alt
            for buttons in (view.pressed, view.held, view.clicked, view.double_clicked)
        )
        self.is_released = Button.Left in view.released
        is_steering = bool(view.held - {Button.Left}) or view.alt
        self.is_over = (view.is_hovered or self.is_held or self.is_released) and not is_steering

    def project(self, points: Floats) -> Floats:
        return self.view.project(self.camera, points)

    def metres_per_pixel(self, point: Floats) -> float:
        depth = float((self.camera.position - point) @ self.camera.axes[:, 2])
        return max(depth, 0.1) / (self.camera.focal_length * self.view.size[1] / 2)

    @cached_property
    def ray(self) -> Floats:
        return self.view.ray(self.camera)

    @cached_property
    def ground(self) -> Floats | None:
        if not self.is_over:
            return None
        return self.session.worksite.ground_along(self.camera.position, self.ray)

    @cached_property
    def place(self) -> GeoPoint | None:
        return None if self.ground is None else self.session.place_of(self.ground)

    def at_level(self, height: float) -> Floats | None:
        """Where the ray meets the level plane of that Y."""
        run = (height - self.camera.position[1]) / (self.ray[1] or 1e-9)
        return self.camera.position + run * self.ray if 0 < run < 30_000 else None

    def nearest(self, points: Floats, reach: float = REACH) -> int | None:
        """Of the points that are so near on the screen."""
        if not self.is_over or not len(points):
            return None
        distances = np.nan_to_num(np.hypot(*(self.project(points) - self.pixel).T), nan=np.inf)
        return int(distances.argmin()) if distances.min() <= reach else None

    @cached_property
    def _nearest_track(self) -> OnTrack | None:
        track = self.session.track
        if not self.is_over or len(track.points) < 3:
            return None
        pixels = self.project(track.points)
        distances, shares = to_segments(self.pixel, pixels[:-1], pixels[1:])
        row = int(distances.argmin())
        if not math.isfinite(distances[row]):
            return None
        s = float(track.s[row] + shares[row] * (track.s[row + 1] - track.s[row]))
        edge = int(track.edges[row])
        position = TrackPosition(edge, min(round(s, 2), float(self.session.site.lengths[edge])))
        frame = self.session.track_frame(position)
        beside = self.at_level(frame[1, 3])
        left = 0.0 if beside is None else float((frame[:3, 3] - beside) @ frame[:3, 0])
        return OnTrack(position, left, float(distances[row]))

    def track(self, reach: float = REACH, metres: float = _HALF_BED) -> OnTrack | None:
        """The track within so many pixels, or metres where those are more."""
        if hit := self._nearest_track:
            scale = self.metres_per_pixel(self.session.track_frame(hit.position)[:3, 3])
            return hit if hit.pixels <= max(reach, metres / scale) else None
        return None

    def open_end(self) -> EdgeEnd | None:
        track = self.session.track
        rows = np.flatnonzero(track.node_legs == 1)
        found = self.nearest(track.node_points[rows], 1.5 * REACH)
        return None if found is None else track.node_ends[rows[found]]

    def item(self, *, nodes: bool = False, strokes: bool = False) -> Item | None:
        """What is under the pointer: small things first, then track, then what covers ground."""
        if not self.is_over:
            return None
        track = self.session.track
        if nodes and (row := self.nearest(track.node_points, 0.7 * REACH)) is not None:
            return Item("nodes", int(track.nodes[row]))
        marked = [*self._marked("markers"), *(self._marked("terrain") if strokes else ())]
        if found := min([*marked, *self._devices(), *self._yards()], default=None):
            return found[1]
        standing = [*self._standing(), *self._buildings()]
        hit = self.track(0.6 * REACH)
        if standing and not (hit and hit.pixels < 3):
            return min(standing)[1]
        return Item("edges", hit.position.edge) if hit else next(self._covering(), None)

    def _along_the_ray(self, items: str) -> list[int]:
        eye, extents = self.camera.position, self.session.worksite.extents
        end = eye + 3000 * self.ray if self.ground is None else self.ground
        # Of a steep ray only the last part runs low enough to meet anything.
        start = end - self.ray * min(math.dist(eye, end), 110 / max(-self.ray[1], 1e-3))
        margin = _BESIDE_THE_RAY + REACH * self.metres_per_pixel(end)
        ends = np.array([start, end])[:, ::2]
        rows = extents.within(items, ends.min(axis=0) - margin, ends.max(axis=0) + margin)
        boxes = extents.boxes(items)[rows]
        centres, radii = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2] - boxes[:, 0]) / 2
        distances, _ = to_segments((0.0, 0.0), ends[0] - centres, ends[1] - centres)
        return [int(row) for row in rows[distances < margin + radii]]

    def _marked(self, items: str) -> Iterator[tuple[float, Item]]:
        things, hidden = getattr(self.session.line, items), self.session.hidden_layers
        rows = [
            n for n in self._along_the_ray(items) if getattr(things[n], "layer", None) not in hidden
        ]
        points = placement.points_of(self.session, items, rows)
        if (found := self.nearest(points)) is not None:
            yield math.dist(self.project(points[found]), self.pixel), Item(items, rows[found])

    def _devices(self) -> Iterator[tuple[float, Item]]:
        feet, devices = self.session.track.devices, self.session.site.network.devices
        if len(feet) and len(devices) == len(self.session.line.devices):
            is_signal = np.array([device.kind == DeviceKind.Signal for device in devices])
            heads = feet + np.outer(is_signal, (0, 5.5, 0))
            distances, _ = to_segments(self.pixel, self.project(feet), self.project(heads))
            # From afar a signal and its magnets are one spot, and it is the signal that is meant.
            distances -= 3 * is_signal
            if distances.min() <= 0.7 * REACH:
                yield float(distances.min()), Item("devices", int(distances.argmin()))

    def _yards(self) -> Iterator[tuple[float, Item]]:
        for number in range(len(self.session.line.yards)):
            for point in placement.shape_of(self.session, Item("yards", number)):
                if self.nearest(point) is not None:
                    yield math.dist(self.project(point[0]), self.pixel), Item("yards", number)

    def _standing(self) -> Iterator[tuple[float, Item]]:
        for items, (height, radius) in _STANDING.items():
            if not (rows := self._along_the_ray(items)):
                continue
            things = getattr(self.session.line, items)
            scales = np.array([getattr(things[row], "scale", 1.0) for row in rows])
            feet = placement.points_of(self.session, items, rows)
            heads = feet + np.outer(scales, (0, height, 0))
            pixels, _ = to_segments(self.pixel, self.project(feet), self.project(heads))
            depths = np.linalg.norm(feet - self.camera.position, axis=1)
            widths = radius * scales * self.camera.focal_length * self.view.size[1] / 2 / depths
            for index in np.flatnonzero(pixels <= np.maximum(widths, 0.6 * REACH)):
                yield float(depths[index] * (1 + pixels[index] / 500)), Item(items, rows[index])

    def _buildings(self) -> Iterator[tuple[float, Item]]:
        for row in self._along_the_ray("buildings"):
            if placement.is_on_track(self.session, building := self.session.line.buildings[row]):
                corners = placement.corners_of(self.session, building)
                corners[4:, 1] += building.spec.roof_height / 2
                pixels = self.project(corners)
                hull = None if np.isnan(pixels).any() else shapely.MultiPoint(pixels).convex_hull
                if hull and hull.distance(shapely.Point(self.pixel)) < 3:
                    yield (
                        math.dist(corners.mean(axis=0), self.camera.position),
                        Item("buildings", row),
                    )

    def _covering(self) -> Iterator[Item]:
        if self.ground is None:
            return
        spot, margin = self.ground[::2], REACH * self.metres_per_pixel(self.ground) / 2
        worksite = self.session.worksite
        for items in sorted(
            OUTLINED, key=lambda key: (OUTLINED[key] == "polygon", key != "walk_areas")
        ):
            for row in worksite.extents.within(
                items, spot - margin - 10, spot + margin + 10
            ).tolist():
                thing = getattr(self.session.line, items)[row]
                points = worksite.land.points_of(getattr(thing, OUTLINED[items]))
                if OUTLINED[items] == "polygon":
                    is_hit = len(points) > 2 and bool(
                        shapely.contains_xy(shapely.Polygon(points), *spot)
                    )
                else:
                    distances, _ = to_segments(spot.tolist(), points[:-1], points[1:])
                    is_hit = bool((distances <= max(getattr(thing, "width", 4) / 2, margin)).any())
                if is_hit:
                    yield Item(items, row)


def items_within(
    session: Session, centre: Floats, radius: float, lists: Sequence[str]
) -> list[Item]:
    """Those that stand in a circle on the ground."""
    found, spot = [], centre[::2]
    for items in lists:
        points = (
            session.track.devices[:, ::2]
            if items == "devices"
            else session.worksite.extents.centres(items)
        )
        rows = np.flatnonzero(np.hypot(*(points - spot).T) <= radius).tolist()
        if items == "markers":
            rows = [n for n in rows if session.line.markers[n].layer not in session.hidden_layers]
        found += [Item(items, row) for row in rows]
    return found
