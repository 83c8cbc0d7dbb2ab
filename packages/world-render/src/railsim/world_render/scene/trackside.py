"""Platforms, magnets, balises, boards and buffer stops."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial

import numpy as np

from railsim.content.gltf import Material
from railsim.content.terrain import Site, plumb
from railsim.track_model import (
    Buffer,
    DeviceKind,
    TrackPosition,
)
from railsim.world_coords import Floats
from railsim.world_render.modelling import (
    Shape,
    X,
    Y,
    block,
    box,
    cylinder,
    disc,
    glowing,
    lettering,
    paint,
    plate,
    prism,
    rounded,
    surface,
    translation,
)
from railsim.world_render.scene.masonry import Pattern, patterned
from railsim.world_render.scene.platforms import Platform, Platforms

Fixture = tuple[Floats, Callable[[], Shape]]
"""Where something stands, and how to make it about that point, along the site's axes."""

GALVANISED = paint("#8d9294", 0.55, 0.3)
WHITE = paint("#eeeeea")
BLACK = paint("#111213", 0.75)
_RED = paint("#b5201b")
_YELLOW = paint("#d8b13a")
_DARK_STEEL = paint("#3d4247", 0.5)
BENCH_SETBACK = 0.72
"""From the back of a platform to where one sits on a shelter's bench."""
_RAMP = 7.0
_LONGEST_HALT = 175.0
_ROOM_FOR_A_BENCH, _ROOM_FOR_A_ROOF = 2.2, 2.0


def fixture(frame: Floats, make: Callable[[], Shape]) -> Fixture:
    """Shapes are made about their own position, where 32 bits are precise enough."""
    turn = frame.copy()
    turn[:3, 3] = 0.0
    return frame[:3, 3], partial(_turned, make, turn)


def _turned(make: Callable[[], Shape], turn: Floats) -> Shape:
    return make().transformed(turn)


def beside(site: Site, position: TrackPosition, left: float) -> Floats:
    """Upright beside the track, +Z towards the driver. With no room given, on the right."""
    return plumb(site.frame_at(position)) @ translation(-left if abs(left) >= 1.5 else 3.2)


def board(face: Shape, width: float, height: float, centre: float) -> Shape:
    """A white board on a post, with `face` painted on it."""
    post = cylinder((0, -0.8, -0.05), (0, centre + height / 2, -0.05), 0.035, GALVANISED)
    sheet = box((width, height, 0.02), GALVANISED, (0, 0, -0.014)) + plate(width, height, WHITE)
    return post + (sheet + face.moved(z=0.004)).moved(y=centre)


def fixtures(site: Site, edges: Collection[int] | None = None) -> Iterator[Fixture]:
    network = site.network
    edges = range(len(network.edges)) if edges is None else edges
    for device in (each for each in network.devices if each.edge in edges):
        position = TrackPosition(device.edge, device.s, device.facing.direction or 1)
        if device.kind == DeviceKind.Magnet:
            yield fixture(site.frame_at(position), _magnet)
        elif device.kind == DeviceKind.Balise:
            yield fixture(site.frame_at(position), _balise)
        elif device.kind == DeviceKind.StopBoard:
            yield fixture(beside(site, position, device.lateral_offset), _stop_board)
        elif device.kind == DeviceKind.SpeedBoard:
            limit = network.edges[device.edge].piece_at(device.s + position.direction).speed_limit
            make = partial(_speed_board, round(limit * 3.6) // 10)
            yield fixture(beside(site, position, device.lateral_offset), make)
    has_any = any(d.kind == DeviceKind.Platform and d.edge in edges for d in network.devices)
    for platform in Platforms(site) if has_any else ():
        if network.devices[platform.index].edge in edges:
            yield platform.origin, partial(_platform, platform)
    for node in network.nodes:
        if isinstance(node.spec, Buffer) and len(node.ends) == 1 and node.ends[0].edge in edges:
            yield fixture(site.frame_at(network.entering(node.ends[0]).reversed()), _buffer_stop)


@cache
def _magnet() -> Shape:
    body = prism(rounded([(-0.1, -0.4), (0.1, -0.4), (0.1, 0.4), (-0.1, 0.4)], 0.06), 0.12, _YELLOW)
    brackets = box((0.42, 0.05, 0.06), _DARK_STEEL).at_each(
        [(0.93, -0.12, z) for z in (-0.25, 0.25)]
    )
    return body.turned(X, 90).moved(1.01, -0.03) + brackets


@cache
def _balise() -> Shape:
    return box((0.5, 0.06, 0.3), _YELLOW, (0, -0.13, 0))


def _stop_board() -> Shape:
    return board(lettering("H", 0.42, BLACK), 0.48, 0.65, 2.2)


def _speed_board(digit: int) -> Shape:
    rim = plate(0.6, 0.75, BLACK) + plate(0.53, 0.68, WHITE).moved(z=0.003)
    number = lettering(str(digit), 0.44, BLACK, width=0.48).moved(z=0.006)
    return board(rim + number, 0.6, 0.75, 2.4)


@cache
def _buffer_stop() -> Shape:
    frame = prism([(0.3, 0), (2.8, 0), (2.8, 0.14), (0.55, 1.25), (0.3, 1.25)], 0.1, _DARK_STEEL)
    shape = frame.turned(Y, 90).moved(0.75).on_both_sides()
    shape += block((-1.25, 0.86, -0.3), (1.25, 1.24, -0.03), _RED)
    shape += plate(0.4, 0.38, WHITE).moved(0.875, 1.05, -0.025).on_both_sides()
    sign = box((0.5, 0.5, 0.05), BLACK, (0, 0, -0.03)) + disc(0.21, WHITE, 24)
    sign += plate(0.41, 0.1, BLACK).moved(z=0.004) + box((0.05, 0.5, 0.04), BLACK, (0, -0.4, -0.03))
    return shape + sign.moved(0.9, 1.85, -0.15)


def _platform(platform: Platform) -> Shape:
    return _paving(platform) + _furniture(platform)


def _paving(platform: Platform) -> Shape:
    side, inner, top = platform.side, platform.inner, platform.height
    frames, backs = (
        platform.frames_at(platform.stations),
        platform.back_at(platform.stations).offset,
    )
    frames[:, :3, 3] -= platform.origin
    concrete, paving = patterned("#8f8b83", Pattern.Plaster), patterned("#77736e", Pattern.Paving)
    strips: list[tuple[list[tuple[float | Floats, float]], Material]] = [
        (
            [(inner + 0.15, -0.9), (inner + 0.15, top - 0.12)],
            patterned("#6d675e", Pattern.Concrete),
        ),
        ([(inner, top - 0.12), (inner, top)], concrete),
        ([(inner, top), (inner + 0.35, top)], concrete),
        ([(inner + 0.35, top), (inner + 0.8, top)], paving),
        ([(inner + 0.8, top), (inner + 1.05, top)], patterned("#d5d3cb", Pattern.Plaster)),
        ([(inner + 1.05, top), (backs, top)], paving),
        ([(backs, top), (backs, -0.9)], concrete),
    ]

    def line(offset: float | Floats, height: float) -> Floats:
        across = side * np.reshape(offset, (-1, 1)) * frames[:, :3, 0]
        return np.asarray(frames[:, :3, 3] + across + height * frames[:, :3, 1])

    shape = Shape.join(
        surface(np.stack([line(*point) for point in section[:: int(side)]], axis=1), material)
        for section, material in strips
    )
    slope = [(0, -0.9), (_RAMP, -0.9), (_RAMP, -0.7), (0, top)]
    for end, turn in ((0, -90), (-1, 90)):
        ramp = prism(slope, backs[end] - inner - 0.15, concrete).turned(Y, turn)
        shape += ramp.moved(side * (inner + backs[end] + 0.15) / 2).stamped(frames[[end]])
    return shape


def _furniture(platform: Platform) -> Shape:
    length, back_at = platform.length, platform.back_at

    def along_the_back(item: Shape, distances: Floats) -> Shape:
        """`item` faces +Z, which is turned towards the track."""
        if not len(distances):
            return Shape()
        frames = platform.frames_at(distances)
        offsets = platform.side * (back_at(distances).offset - 0.15)
        frames[:, :3, 3] += offsets[:, None] * frames[:, :3, 0] - platform.origin
        return item.turned(Y, -90 * platform.side).moved(y=platform.height).stamped(frames)

    def shared_on_an_island(item: Shape, half: Shape, distances: Floats) -> Shape:
        """There it stands once, in the middle: a `half` to each side, joined at the post."""
        back, half = back_at(distances), half.moved(z=-0.2)
        single = along_the_back(item, distances[~(back.leads | back.follows)])
        double = (half + half.turned(Y, 180)).moved(z=-0.15)
        return single + along_the_back(double, distances[back.leads])

    posts, benches = np.arange(1.25, length - 1.2, 2.5), np.arange(26, length - 3, 48.0)
    shape = along_the_back(_railing(), posts[back_at(posts).is_fenced])
    shape += shared_on_an_island(_lamp(), _lamp(), np.arange(8, length, 24.0))
    if platform.name:
        shape += along_the_back(_name_board(platform.name), np.arange(20, length, 56.0))
    has_room = back_at(benches).offset - platform.inner >= _ROOM_FOR_A_BENCH
    shape += along_the_back(_bench(), benches[has_room])
    if length >= _LONGEST_HALT:
        # Each roof fits between two lamps.
        for middle in np.array([[92.0], [116.0]]):
            if (width := back_at(middle).offset[0] - platform.inner) >= _ROOM_FOR_A_ROOF:
                depth = width - 0.5
                shape += shared_on_an_island(
                    _canopy(depth, -0.3), _canopy(depth + 0.35, 0.2), middle
                )
    return shape + along_the_back(_shelter(), platform.shelters)


@cache
def _railing() -> Shape:
    bars = box((2.5, 0.04, 0.04), GALVANISED).at_each([(0, y, 0) for y in (0.3, 0.7, 1.1)])
    return bars + box((0.05, 1.1, 0.05), GALVANISED, (0, 0.55, 0))


@cache
def _lamp() -> Shape:
    pole = cylinder((0, 0, 0.2), (0, 5.5, 0.2), 0.055, GALVANISED)
    light = plate(0.2, 0.55, glowing("#ffe6c0", 4.0, unlit="#c8c8c0")).turned(X, 90)
    return pole + box((0.28, 0.1, 0.9), _DARK_STEEL, (0, 5.5, 0.55)) + light.moved(0, 5.44, 0.68)


def _name_board(name: str) -> Shape:
    width = min(max(0.24 * len(name) + 0.5, 1.6), 5.0)
    posts = box((0.06, 2.8, 0.06), GALVANISED, (width / 2, 1.4, 0.2)).on_both_sides()
    text = lettering(name[:60], 0.27, WHITE, width=width - 0.3).moved(0, 2.5, 0.235)
    return posts + box((width, 0.56, 0.05), paint("#16295e", 0.4), (0, 2.5, 0.2)) + text


@cache
def _shelter() -> Shape:
    glass = Material("glass", (0.25, 0.33, 0.35, 0.25), 0.0, 0.08, alpha_mode="BLEND")
    shape = box((6.4, 0.12, 2.0), _DARK_STEEL, (0, 2.5, 0.95))
    shape += box((0.08, 2.5, 0.08), _DARK_STEEL).at_each(
        [(x, 1.25, 0.2) for x in (-3.0, -1.5, 0.0, 1.5, 3.0)] + [(-3, 1.25, 1.5), (3, 1.25, 1.5)]
    )
    shape += box((6.0, 2.0, 0.02), glass, (0, 1.25, 0.2))
    shape += box((0.02, 2.0, 1.3), glass, (3, 1.25, 0.85)).on_both_sides()
    return shape + box((3.0, 0.06, 0.45), paint("#8a6a43"), (0, 0.42, 0.5))


@cache
def _bench() -> Shape:
    """With a litter bin and the case for the timetable."""
    seat = box((1.8, 0.05, 0.45), _DARK_STEEL, (0, 0.43, 0.5))
    seat += box((1.8, 0.35, 0.04), _DARK_STEEL, (0, 0.7, 0.27))
    seat += box((0.05, 0.43, 0.4), GALVANISED, (0.75, 0.21, 0.48)).on_both_sides()
    case = box((1.1, 1.2, 0.1), _DARK_STEEL) + plate(0.9, 1.0, _YELLOW).moved(z=0.055)
    case += box((0.06, 1.0, 0.06), _DARK_STEEL, (0.52, -1.1, 0)).on_both_sides()
    return (
        seat
        + case.moved(2.6, 1.6, 0.25)
        + cylinder((-1.6, 0.1, 0.4), (-1.6, 0.9, 0.4), 0.2, GALVANISED)
    )


def _canopy(depth: float, rear: float) -> Shape:
    """It rises towards the track."""
    steel = paint("#3c4f5e", 0.5)
    roof = prism(
        [(rear, 3.5), (depth, 3.85), (depth, 4.0), (rear, 3.65)], 22.0, paint("#a9aaa6", 0.6)
    )
    frame = prism([(0.1, 0), (0.3, 0), (0.34, 3.2), (depth - 0.3, 3.8), (0.1, 3.54)], 0.16, steel)
    return roof.turned(Y, -90) + frame.turned(Y, -90).at_each([(x, 0, 0) for x in (-9, -3, 3, 9)])
