"""Where the items of a line stand, and how they are shifted and turned."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from msgspec.structs import replace

from railsim.content import LineSpec, editing
from railsim.content.editing import Item
from railsim.content.line import read_payload
from railsim.content.scenery import Building
from railsim.content.terrain import plumb
from railsim.route_editor.session import Session
from railsim.sim_core.operations import Stop
from railsim.track_model import Facing, PlatformPayload, TrackPosition
from railsim.world_coords import Floats
from railsim.world_render.modelling import Y, rotation
from railsim.world_render.scene.buildings import clamped
from railsim.world_render.worksite.extents import AT_A_PLACE, BESIDE_THE_TRACK, OUTLINED

ON_TRACK: Final = ("devices", "yards", "structures", *BESIDE_THE_TRACK)
MOVABLE: Final = (*ON_TRACK, *AT_A_PLACE, *OUTLINED)
TURNABLE: Final = ("devices", "yards", "trees", "wind_turbines", *BESIDE_THE_TRACK)
_BOX: Final = np.array([(x, y, z) for y in (0, 1) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))])


def is_on_track(session: Session, thing: Any) -> bool:
    return session.worksite.has_track and thing.edge < len(session.site.lengths)


def pose_beside(session: Session, thing: Any) -> Floats:
    """The matrix of an object or a building."""
    pose = plumb(session.track_frame(TrackPosition(thing.edge, thing.s)))
    pose[:3, 3] += pose[:3, 0] * thing.lateral_offset
    if thing.snap_to_terrain:
        pose[:3, 3] = session.on_ground(pose[None, ::2, 3])[0]
    pose[1, 3] += thing.height
    return np.asarray(pose @ rotation(Y, -thing.yaw_deg))


def corners_of(session: Session, building: Building) -> Floats:
    """Four on the ground, then four at the eaves."""
    design, pose = clamped(building.spec), pose_beside(session, building)
    size = design.width / 2, design.floors * design.floor_height, design.length / 2
    return np.asarray((_BOX * size) @ pose[:3, :3].T + pose[:3, 3])


def stop_point(session: Session, stop: Stop) -> Floats | None:
    if not is_on_track(session, stop):
        return None
    return session.track_frame(TrackPosition(stop.edge, stop.s))[:3, 3]


def points_of(session: Session, items: str, numbers: Sequence[int]) -> Floats:
    """One point for each of some things that stand in one place."""
    if items == "devices":
        devices = session.track.devices
        return devices[[number for number in numbers if number < len(devices)]]
    if items in AT_A_PLACE or items in BESIDE_THE_TRACK:
        return session.on_ground(session.worksite.extents.centres(items)[list(numbers)])
    return np.zeros((0, 3))


def shape_of(session: Session, item: Item) -> list[Floats]:
    """Lines that show an item; a single point for what has no extent."""
    line, (items, number) = session.line, item
    thing, has_track = item.of(line), session.worksite.has_track

    def edges(numbers: Sequence[int]) -> list[Floats]:
        return [session.track_points(n) for n in numbers if has_track and n < len(line.edges)]

    if items in OUTLINED:
        outline = getattr(thing, OUTLINED[items])
        return [session.draped(outline, closed=OUTLINED[items] == "polygon")] if outline else []
    if items in AT_A_PLACE:
        return [points_of(session, items, [number])]
    if items in ON_TRACK and not is_on_track(session, thing):
        return []
    match items:
        case "edges":
            return edges([number])
        case "sections":
            return edges(thing.edges)
        case "routes" if len(session.site.network.devices) == len(line.devices) and has_track:
            return _route(session, number)
        case "areas":
            spans = (span for span in thing.spans if is_on_track(session, span))
            return [session.track_points(span.edge, span.from_, span.to) for span in spans]
        case "signals" if thing.device < len(line.devices):
            return shape_of(session, Item("devices", thing.device))
        case "nodes" | "boundaries":
            node = number if items == "nodes" else thing.node
            return [each[None] for each in session.track.node_points[session.track.nodes == node]]
        case "envelope":
            return [session.ground_points([thing])]
        case "devices" if isinstance(platform := read_payload(thing)[0], PlatformPayload):
            parts = session.site.network.walk(
                TrackPosition(thing.edge, thing.s), platform.length, {}
            )
            return [session.track_points(part.edge, part.start, part.end) for part in parts]
        case "devices":
            return [each[None] for each in points_of(session, items, [number])]
        case "yards":
            return [session.track_frame(thing.position)[None, :3, 3]]
        case "structures":
            return [session.track_points(thing.edge, thing.s, thing.s + thing.length)]
        case "objects":
            return [pose_beside(session, thing)[None, :3, 3]]
        case "buildings":
            return box_lines(corners_of(session, thing))
    return []


def box_lines(corners: Floats) -> list[Floats]:
    rings = [corners[[0, 1, 2, 3, 0]], corners[[4, 5, 6, 7, 4]]]
    return rings + [corners[[n, n + 4]] for n in range(4)]


def _route(session: Session, number: int) -> list[Floats]:
    line = session.line
    route = line.routes[number]
    if max(route.entry, route.exit) >= len(line.signals):
        return []
    ways = editing.route_ways(replace(line, routes=(route,)))[0]
    entry, goal = (editing.signal_position(line, each) for each in (route.entry, route.exit))
    shape = []
    for index, (edge, direction) in enumerate(ways):
        start, end = (0.0, np.inf)[::direction]
        is_last = index == len(ways) - 1 and route.exit != route.entry and edge == goal.edge
        shape.append(
            session.track_points(edge, start if index else entry.s, goal.s if is_last else end)
        )
    return shape


def frame_of(session: Session, item: Item) -> tuple[Floats, list[Floats]] | None:
    """Where an item's gizmo stands, and the axes that it has fields for.

    Beside a track they run along, across and up; elsewhere east and north.
    """
    thing = item.of(session.line)
    if item.items not in MOVABLE or not (shape := shape_of(session, item)):
        return None
    if item.items not in ON_TRACK:
        return shape[0].mean(axis=0), [np.array([1.0, 0, 0]), np.array([0, 0, -1.0])]
    frame = plumb(session.track_frame(TrackPosition(thing.edge, thing.s)))
    axes = [-frame[:3, 2], frame[:3, 0], frame[:3, 1]]
    if item.items in BESIDE_THE_TRACK:
        return pose_beside(session, thing)[:3, 3], axes
    if item.items == "devices":
        return session.track.devices[item.number], axes[:2]
    return frame[:3, 3], axes[:1]


def _changed(line: LineSpec, items: Sequence[Item], change: Any) -> LineSpec:
    numbers: defaultdict[str, list[int]] = defaultdict(list)
    for key, number in items:
        numbers[key].append(number)
    for key, chosen in numbers.items():
        things = list(getattr(line, key))
        for number in chosen:
            things[number] = change(key, things[number])
        line = replace(line, **{key: tuple(things)})
    return line


def shifted(session: Session, line: LineSpec, items: Sequence[Item], by: Floats) -> LineSpec:
    """Each item moves in its own fields: along, across and up, or in latitude and longitude."""
    here, there = (session.place_of(session.camera.pivot + step) for step in (0 * by, by))

    def moved(place: Any) -> Any:
        north, east = there.lat - here.lat, there.lon - here.lon
        return replace(place, lat=round(place.lat + north, 7), lon=round(place.lon + east, 7))

    def parts(thing: Any) -> tuple[float, float]:
        frame = plumb(session.track_frame(TrackPosition(thing.edge, thing.s)))
        return round(float(-by @ frame[:3, 2]), 2), round(float(by @ frame[:3, 0]), 2)

    def change(key: str, thing: Any) -> Any:
        if key in AT_A_PLACE:
            return moved(thing)
        if key in OUTLINED:
            thing = replace(
                thing, **{OUTLINED[key]: tuple(map(moved, getattr(thing, OUTLINED[key])))}
            )
            holes = getattr(thing, "holes", ())
            return (
                replace(thing, holes=tuple(tuple(map(moved, h)) for h in holes)) if holes else thing
            )
        along, right = parts(thing)
        if key == "devices":
            left = thing.lateral_offset - right * (thing.facing.direction or 1)
            return replace(thing, lateral_offset=round(left, 2))
        edge, s, sense = editing.moved_along(line, TrackPosition(thing.edge, thing.s), along)
        thing = replace(thing, edge=edge, s=s)
        if key not in BESIDE_THE_TRACK:
            return _flipped(thing) if sense < 0 and key == "yards" else thing
        return replace(
            thing,
            lateral_offset=round(thing.lateral_offset + right, 2) * sense,
            height=round(thing.height + float(by[1]), 2),
            yaw_deg=(thing.yaw_deg + 180) % 360 if sense < 0 else thing.yaw_deg,
        )

    items = [
        item
        for item in items
        if item.items in MOVABLE
        and (item.items not in ON_TRACK or is_on_track(session, item.of(line)))
    ]
    result = _changed(line, items, change)
    devices = [item.number for item in items if item.items == "devices"]
    for number in devices:
        if along := parts(line.devices[number])[0]:
            result = editing.move_device(result, number, along, with_magnets=len(devices) == 1)
    return result


def _flipped(thing: Any) -> Any:
    opposite = {Facing.Forward: Facing.Backward, Facing.Backward: Facing.Forward}
    return replace(thing, facing=opposite.get(thing.facing, thing.facing))


def turned(line: LineSpec, items: Sequence[Item], degrees: float) -> LineSpec:
    """Each about itself, clockwise. What only has a facing turns round from a right angle on."""

    def change(key: str, thing: Any) -> Any:
        if hasattr(thing, "yaw_deg"):
            return replace(thing, yaw_deg=round((thing.yaw_deg + degrees) % 360, 1))
        return _flipped(thing) if 90 < degrees % 360 < 270 else thing

    return _changed(line, [item for item in items if item.items in TURNABLE], change)
