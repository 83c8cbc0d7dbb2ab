"""The track as the step sees it: a flat table of spans, and cursors that run along them.

A span has constant properties and no device inside it, so a cursor that stays within its span,
as it does on nearly every step, costs two comparisons. An edge end is numbered 2·edge + at_end.
"""

from bisect import bisect_right
from typing import Final, NamedTuple

from railsim.jit import Record, Table, kernel, new_table, python_view
from railsim.sim_core.signalling.switches import SwitchState
from railsim.track_model import EdgeEnd, Network, SwitchPosition, TrackPosition

NOWHERE: Final = -1


class Span(Record):
    edge: int
    start: float
    end: float
    grade: float
    curvature: float  # at `start`
    curvature_rate: float
    speed_limit: float
    supply: int
    first_mark: int  # the devices that stand at `start`
    mark_count: int


class Link(Record):
    """An edge end."""

    node: int
    span: int  # the one that touches this end
    straight: int  # the end that follows with the switch straight, or NOWHERE
    diverging: int


class Mark(Record):
    device: int


class Cursor(Record):
    """A point of a train on the track."""

    s: float
    low: float  # bounds of its span
    high: float
    direction: float  # +1 if the train faces rising `s`, else −1
    span: int
    edge: int


class TrackTables(NamedTuple):
    spans: Table[Span]
    links: Table[Link]
    marks: Table[Mark]


def pack_track(network: Network) -> TrackTables:
    cuts = [_cuts(network, edge) for edge in range(len(network.edges))]
    tables = TrackTables(
        new_table(Span, sum(len(starts) for starts in cuts)),
        new_table(Link, 2 * len(network.edges)),
        new_table(Mark, len(network.devices)),
    )
    spans, links, marks = (
        python_view(tables.spans),
        python_view(tables.links),
        python_view(tables.marks),
    )
    span_count = mark_count = 0
    for index, (edge, starts) in enumerate(zip(network.edges, cuts, strict=True)):
        devices_at: dict[float, list[int]] = {}
        for device in network.devices_on(index):
            devices_at.setdefault(_place_of(network, device), []).append(device)
        links[2 * index].span = span_count
        for number, (start, end) in enumerate(zip(starts, [*starts[1:], edge.length], strict=True)):
            span, piece = spans[span_count], edge.piece_at(start)
            span.edge, span.start, span.end = index, start, end
            span.grade, span.speed_limit, span.supply = piece.grade, piece.speed_limit, piece.supply
            span.curvature = piece.curvature + piece.curvature_rate * (start - piece.start)
            span.curvature_rate, span.first_mark = piece.curvature_rate, mark_count
            for device in devices_at.get(start, ()) if number else ():
                marks[mark_count].device = device
                mark_count += 1
            span.mark_count = mark_count - span.first_mark
            span_count += 1
        links[2 * index + 1].span = span_count - 1
        for at_end in (False, True):
            _pack_link(links[2 * index + at_end], network, EdgeEnd(index, at_end))
    return tables


def _place_of(network: Network, index: int) -> float:
    device = network.devices[index]
    return min(max(device.s, 0.0), network.edges[device.edge].length)


def _cuts(network: Network, edge: int) -> list[float]:
    """Where an edge's spans start. A device at the very start gets an empty span before it."""
    places = {_place_of(network, device) for device in network.devices_on(edge)}
    starts = sorted(places.union(piece.start for piece in network.edges[edge].pieces()))
    return [0.0, *starts] if 0.0 in places else starts


def _pack_link(link: Link, network: Network, end: EdgeEnd) -> None:
    def number(position: SwitchPosition) -> int:
        entered = network.onward(end, {link.node: position})
        return NOWHERE if entered is None else 2 * entered.edge + entered.at_end

    link.node = network.node_at(end)
    link.straight, link.diverging = (
        number(SwitchPosition.Straight),
        number(SwitchPosition.Diverging),
    )


def put_cursor(
    cursor: Cursor, spans: Table[Span], links: Table[Link], position: TrackPosition
) -> None:
    first, last = links[2 * position.edge].span, links[2 * position.edge + 1].span
    found = bisect_right(range(first, last + 1), position.s, key=lambda index: spans[index].start)
    cursor.span = first + max(found - 1, 0)
    cursor.edge, cursor.s, cursor.direction = position
    cursor.low, cursor.high = spans[cursor.span].start, spans[cursor.span].end


def position_of(cursor: Cursor) -> TrackPosition:
    return TrackPosition(cursor.edge, cursor.s, int(cursor.direction))


@kernel
def end_beyond(link: Link, switches: Table[SwitchState], forced: bool) -> int:
    """The end by which the next edge is entered, or NOWHERE.

    A vehicle within a train is `forced`: it follows the others whatever has become of the switch.
    """
    switch = switches[link.node]
    entered = link.diverging if switch.position == 1 else link.straight
    if forced:
        return entered if entered != NOWHERE else max(link.straight, link.diverging)
    return NOWHERE if switch.moving else entered


@kernel
def enter_next_span(
    cursor: Cursor,
    spans: Table[Span],
    links: Table[Link],
    switches: Table[SwitchState],
    forced: bool,
) -> bool:
    """Carry a cursor that has run out of its span into the next. False if there is none."""
    rising = cursor.s > cursor.high
    link = links[2 * cursor.edge + (1 if rising else 0)]
    if cursor.span != link.span:
        cursor.span += 1 if rising else -1
    else:
        entered = end_beyond(link, switches, forced)
        if entered == NOWHERE:
            return False
        excess = cursor.s - cursor.high if rising else cursor.low - cursor.s
        cursor.edge, cursor.span = entered // 2, links[entered].span
        by_its_end = entered % 2 == 1
        cursor.s = spans[cursor.span].end - excess if by_its_end else excess
        if by_its_end == rising:
            cursor.direction = -cursor.direction
    cursor.low, cursor.high = spans[cursor.span].start, spans[cursor.span].end
    return True
