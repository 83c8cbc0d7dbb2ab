"""What lies ahead of a train: for the AI, the LZB centre and the driver's display alike."""

import math
from enum import IntEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from railsim.sim_core.signalling.aspects import Aspect, Movement
from railsim.sim_core.signalling.movements import switch_area_length
from railsim.track_model import BlockMarkerPayload, EdgeEnd, Network, Piece, Stretch, TrackPosition

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation
    from railsim.sim_core.views import Train

_MOVING = 0.1


class AheadKind(IntEnum):
    """The comments say what an item's `subject` holds."""

    SpeedLimit = 0  # the edge on which the line speed changes
    Signal = auto()  # the signal
    BlockMarker = auto()  # the section that it guards; a stop only for a train under LZB
    Device = auto()  # any other device that faces the train
    Train = auto()  # the other train
    TrackEnd = auto()  # the node: a buffer stop, or a switch that is not set


class Ahead(NamedTuple):
    """Something `distance` metres before the leading end.

    `speed` is the limit from there on in m/s: 0 for a stop, infinite if it sets none. A signal's
    speed binds the front for `length` metres.
    """

    kind: AheadKind
    distance: float
    speed: float
    subject: int
    aspect: Aspect | None = None
    length: float = 0.0


class Outlook(NamedTuple):
    """`limit` binds the train now, in m/s; `items` are nearest first."""

    limit: float
    items: tuple[Ahead, ...]
    #: At the leading end.
    line_speed: float
    #: The way ahead, edge by edge.
    path: tuple[Stretch, ...]
    #: Limits that bind now, each with the distance after which it no longer does.
    lapsing: tuple[tuple[float, float], ...]

    @property
    def stop(self) -> Ahead | None:
        """The first thing that the train must not pass."""
        return next((item for item in self.items if item.speed == 0), None)

    def steepest_fall(self, network: Network) -> float:
        """Fall over run on the way ahead; negative if all of it rises."""
        return max(
            -piece.grade * stretch.direction
            for stretch in self.path
            for piece in network.edges[stretch.edge].pieces()
            if piece.end >= min(stretch.start, stretch.end)
            and piece.start <= max(stretch.start, stretch.end)
        )


def heading_of(train: "Train") -> int:
    """+1 if the train runs or is set to run towards its vehicle 0, else −1."""
    speed = train.speed
    if abs(speed) > _MOVING:
        return 1 if speed > 0 else -1
    return -train.cab_direction if train.cab.reverser < 0 else train.cab_direction


def leading_end(train: "Train", heading: int) -> TrackPosition:
    return train.front if heading > 0 else train.rear.reversed()


def look_ahead(
    simulation: "Simulation",
    train: "Train",
    distance: float,
    *,
    heading: int | None = None,
    guided: bool | None = None,
    movement: Movement | None = None,
) -> Outlook:
    """The track for `distance` metres, along the switches as they lie.

    `heading` (+1 towards vehicle 0), `guided` (by the LZB) and `movement` default to the train's.
    """
    interlocking, network = simulation.interlocking, simulation.railway.network
    start = leading_end(train, heading or heading_of(train))
    if guided is None:
        guided = train.protection.is_guided
    if movement is None:
        movement = interlocking.movement(train.index)
    path = tuple(network.walk(start, distance, interlocking.passable))

    line_speed = _LineSpeed(train)
    lapsing = list(interlocking.signalled_limits(train.index))
    for stretch in network.walk(start.reversed(), train.length, interlocking.switches):
        for piece, behind in _pieces(simulation, stretch):
            lapsing.append((line_speed.at(piece, 0.0), train.length - behind))
    here = line_speed.at(network.edges[start.edge].piece_at(start.s - 1e-6 * start.direction), 0.0)

    items, current = [], here
    for stretch in path:
        pieces = _pieces(simulation, stretch)
        if stretch.offset < line_speed.reach < stretch.offset + stretch.length:
            s = stretch.start + (line_speed.reach - stretch.offset) * stretch.direction
            pieces.append((network.edges[stretch.edge].piece_at(s), line_speed.reach))
        for piece, ahead in sorted(pieces, key=lambda met: met[1]):
            if (speed := line_speed.at(piece, ahead)) != current:
                items.append(Ahead(AheadKind.SpeedLimit, ahead, speed, stretch.edge))
                current = speed
        movement = _add_devices(simulation, train, stretch, movement, guided, items)
        _add_trains(simulation, train, stretch, items)
    last = path[-1]
    if last.offset + last.length < distance - 1e-6:
        node = network.node_at(EdgeEnd(last.edge, last.direction > 0))
        items.append(Ahead(AheadKind.TrackEnd, last.offset + last.length, 0.0, node))
    items.sort(key=lambda item: item.distance)

    limit = min([here, *(speed for speed, _ in lapsing)])
    limit = min(limit, interlocking.signalled_limit(train.index))
    return Outlook(limit, tuple(items), here, path, tuple(lapsing))


class _LineSpeed:
    """The line speed, raised to what the GNT grants a tilting train as far as its data reach."""

    def __init__(self, train: "Train") -> None:
        record = train.protection.record
        gnt = record.gnt
        self._granted = gnt.profile_speed if gnt.supervising else 0.0
        until = min(gnt.valid_until - train.length, gnt.target_at)
        self.reach = until - record.odometer if gnt.supervising else 0.0

    def at(self, piece: Piece, distance: float) -> float:
        return max(piece.speed_limit, self._granted if distance < self.reach else 0.0)


def _pieces(simulation: "Simulation", stretch: Stretch) -> list[tuple[Piece, float]]:
    """The pieces that a stretch runs over, each with the distance at which it is met."""
    low, high = sorted((stretch.start, stretch.end))
    pieces = simulation.railway.network.edges[stretch.edge].pieces()[:: stretch.direction]
    return [
        (piece, max(min(map(stretch.distance_to, (piece.start, piece.end))), stretch.offset))
        for piece in pieces
        if piece.end > low and piece.start < high
    ]


def _add_devices(
    simulation: "Simulation",
    train: "Train",
    stretch: Stretch,
    movement: Movement,
    guided: bool,
    items: list[Ahead],
) -> Movement:
    """Returns the kind of movement that the train will be after the stretch."""
    railway, interlocking = simulation.railway, simulation.interlocking
    for number in railway.network.devices_on(stretch.edge)[:: stretch.direction]:
        device = railway.network.devices[number]
        distance = stretch.distance_to(device.s)
        within = stretch.offset <= distance <= stretch.offset + stretch.length and distance > 0
        if not within or not device.facing.applies_to(stretch.direction):
            continue
        if number in railway.signals_at:
            for signal in railway.signals_at[number]:
                speed = interlocking.limit_at(signal, movement, train=train.index)
                length = 0.0
                if 0 < speed < math.inf:
                    length = switch_area_length(railway, signal, interlocking.switches)
                aspect = interlocking.aspect(signal)
                items.append(Ahead(AheadKind.Signal, distance, speed, signal, aspect, length))
                if speed > 0:
                    movement = interlocking.movement_after(signal, movement)
        elif isinstance(device.payload, BlockMarkerPayload):
            section = device.payload.section
            if section < len(railway.sections):
                blocked = guided and interlocking.is_occupied(section, ignoring=train.index)
                speed = 0.0 if blocked else math.inf
                items.append(Ahead(AheadKind.BlockMarker, distance, speed, section))
        else:
            items.append(Ahead(AheadKind.Device, distance, math.inf, number))
    return movement


def _add_trains(
    simulation: "Simulation", train: "Train", stretch: Stretch, items: list[Ahead]
) -> None:
    for index in simulation.interlocking.trains_on(stretch.edge):
        if index == train.index:
            continue
        other = simulation.trains[index]
        distances = [
            stretch.distance_to(end.s)
            for end in (other.front, other.rear)
            if end.edge == stretch.edge
        ]
        # With an end elsewhere, it reaches to where this edge is entered or left.
        if len(distances) < 2 and stretch.offset > 0:
            entered_by = EdgeEnd(stretch.edge, stretch.direction < 0)
            before = simulation.railway.network.branches(entered_by)
            if any(end.edge in other.edges for end, _ in before):
                distances.append(stretch.offset)
        known = any(item.kind == AheadKind.Train and item.subject == index for item in items)
        if distances and not known and max(distances) > 0:
            nearest = max(min(distances), 0.0)
            if nearest <= stretch.offset + stretch.length:
                items.append(Ahead(AheadKind.Train, nearest, 0.0, index))
