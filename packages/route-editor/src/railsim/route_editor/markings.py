"""What the map wears besides the picture: track lines, joints, areas, labels and the selection."""

from collections import defaultdict
from typing import Final

import numpy as np

from railsim.content.editing import Item
from railsim.editor_ui import theme
from railsim.route_editor import naming, placement
from railsim.route_editor.session import Session
from railsim.route_editor.sketch import (
    AXES,
    CHOSEN,
    GHOST,
    JOINT,
    LOOSE,
    PREVIEW,
    TRACK,
    Sketch,
    ink_of,
)
from railsim.sim_core.signalling import SignalKind
from railsim.track_model import DeviceKind, PlatformPayload, TrackPosition
from railsim.world_coords import Floats
from railsim.world_render import colour
from railsim.world_render.worksite.extents import AT_A_PLACE, OUTLINED

_ENVELOPE: Final = colour("#ffe08a", 0.75)
_MARKER: Final = colour("#ff8fd0")
_RAILS_SEEN_WITHIN: Final = 220.0
_MOST_OUTLINED: Final = 60
_NARROWEST_AREA: Final = 13.0  # px; wider than the line of a selected track
_DETAILS_WITHIN: Final = 1.2  # m a pixel


def always(session: Session, sketch: Sketch) -> None:
    line = session.line
    for number, area in enumerate(line.areas):
        fill = ink_of(area.color, 0.6)
        for points in placement.shape_of(session, Item("areas", number)):
            sketch.ribbon(points, area.width, fill, _NARROWEST_AREA)
    if len(line.envelope) > 2:
        outline, sight = session.draped(line.envelope, closed=True), 3 * session.camera.distance
        sketch.line(_between(sketch, outline, 0.0, max(sight, 1200.0)), _ENVELOPE, 1.5)
    for neighbour in session.neighbours.values():
        sketch.line(neighbour.points, GHOST, 2.0)
        for name, pose in neighbour.ends:
            sketch.squares(session.point_of(pose.point), GHOST, 5, filled=False)
            sketch.label(session.point_of(pose.point), name, GHOST, "link")
    rows = [n for n, marker in enumerate(line.markers) if marker.layer not in session.hidden_layers]
    points = placement.points_of(session, "markers", rows)
    sketch.dots(points, _MARKER)
    for row, _ in sketch.pixels(points)[:_MOST_OUTLINED]:
        marker = line.markers[rows[row]]
        sketch.label(points[row], marker.label or marker.layer, _MARKER)


def track_lines(session: Session, sketch: Sketch) -> None:
    """From high up the rails vanish, and this keeps the alignment readable."""
    sketch.line(_between(sketch, session.track.points, _RAILS_SEEN_WITHIN, np.inf), TRACK, 1.5)


def _between(sketch: Sketch, points: Floats, nearest: float, farthest: float) -> Floats:
    """The line, broken where it is not so far from the camera."""
    distances = np.linalg.norm(points - sketch.pointer.camera.position, axis=1, keepdims=True)
    return np.where((distances > nearest) & (distances < farthest), points, np.nan)


def track(session: Session, sketch: Sketch) -> None:
    lines = session.track
    sketch.line(lines.points, TRACK, 1.5)
    sketch.squares(lines.node_points[lines.node_legs > 1], JOINT, 3)
    sketch.squares(lines.node_points[lines.node_legs == 1], LOOSE, 4.5)
    if (item := session.selected) and item.items == "edges" and session.worksite.has_track:
        length = session.site.lengths[item.number]
        for s, direction, fill in ((0.0, -1, AXES[0]), (length, 1, AXES[2])):
            frame = session.track_frame(TrackPosition(item.number, s, direction))
            sketch.arrow(frame[:3, 3], -frame[:3, 2], fill, 44)


def equipment(session: Session, sketch: Sketch) -> None:
    line, points, devices = session.line, session.track.devices, session.site.network.devices
    track_lines(session, sketch)
    signals = {signal.device: signal for signal in line.signals}
    is_signal = np.array([device.kind == DeviceKind.Signal for device in devices], bool)
    if sketch.pointer.metres_per_pixel(session.camera.pivot) < _DETAILS_WITHIN:
        sketch.dots(points[~is_signal], theme.WARNING, 2.5)
    # Where labels crowd, it is the stations' names that stay.
    for number, device in enumerate(devices):
        if isinstance(device.payload, PlatformPayload):
            sketch.label(points[number], device.payload.name, PREVIEW, "train")
    rows = np.flatnonzero(is_signal)
    for row, _ in sketch.pixels(points[rows]):
        number = int(rows[row])
        device, signal = devices[number], signals.get(number)
        is_distant = signal and signal.kind == SignalKind.Distant
        fill = (
            theme.WARNING
            if is_distant
            else theme.ERROR
            if signal and signal.kind.is_main
            else JOINT
        )
        frame = session.track_frame(
            TrackPosition(device.edge, device.s, device.facing.direction or 1)
        )
        sketch.arrow(points[number], -frame[:3, 2], fill, 26)
        sketch.dots(points[number], fill, 4)
        sketch.label(points[number], signal.designation if signal else "?")
    named(session, sketch, "yards")


def named(session: Session, sketch: Sketch, items: str) -> None:
    for number, thing in enumerate(getattr(session.line, items)):
        for point in placement.shape_of(session, Item(items, number)):
            sketch.dots(point, theme.GOOD)
            sketch.label(point, thing.name, theme.GOOD, naming.ICONS[items])


def boundaries(session: Session, sketch: Sketch) -> None:
    track(session, sketch)
    named(session, sketch, "boundaries")


def near_the_view(session: Session, items: str) -> list[int]:
    """The items of a list that are nearest to the view point."""
    spot, reach = session.camera.pivot[::2], 2 * session.camera.distance + 200
    extents = session.worksite.extents
    rows = extents.within(items, spot - reach, spot + reach)
    order = np.hypot(*(extents.centres(items)[rows] - spot).T).argsort()
    return [int(row) for row in rows[order[:_MOST_OUTLINED]]]


def outlines(session: Session, sketch: Sketch, items: str, fill: int) -> None:
    rows = near_the_view(session, items)
    shapes = [line for row in rows for line in placement.shape_of(session, Item(items, row))]
    sketch.lines(shapes, fill, 1.5)


def people(session: Session, sketch: Sketch) -> None:
    for items in ("walk_paths", "walk_areas"):
        outlines(session, sketch, items, _MARKER)


def strokes(session: Session, sketch: Sketch) -> None:
    points = placement.points_of(session, "terrain", near_the_view(session, "terrain"))
    sketch.dots(points, theme.GOOD, 3)


def highlight(session: Session, sketch: Sketch, item: Item, fill: int, width: float = 3.0) -> None:
    shape = placement.shape_of(session, item)
    sketch.lines(
        [line for line in shape if len(line) > 1], fill, 2.0 if item.items == "buildings" else width
    )
    for point in (line for line in shape if len(line) == 1):
        sketch.rings(point, fill)
        if item.items == "terrain":
            sketch.circle(point[0], item.of(session.line).radius, fill, 1.5)


def selection(session: Session, sketch: Sketch) -> None:
    numbers: defaultdict[str, list[int]] = defaultdict(list)
    for items, number in session.selection:
        numbers[items].append(number)
    for items, rows in numbers.items():
        if (
            len(rows) > 12
            and items not in OUTLINED
            and (items in AT_A_PLACE or items in placement.ON_TRACK)
        ):
            sketch.dots(
                placement.points_of(session, items, rows[:: len(rows) // 3000 + 1]), CHOSEN, 3
            )
        else:
            for number in rows[:_MOST_OUTLINED]:
                highlight(session, sketch, Item(items, number), CHOSEN)
