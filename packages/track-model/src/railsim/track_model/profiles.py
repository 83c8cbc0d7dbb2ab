"""Cuts an edge into pieces of constant properties, with the track areas laid over it."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Generic, NamedTuple, TypeVar

from railsim.schema import InputError
from railsim.track_model.spec import AreaSpan, AreaSpec, EdgeSpec, Supply
from railsim.track_model.track_type import DEFAULT_TRACK_TYPE, TrackType

DEFAULT_SPEED_KMH = 160.0
#: Between the centres of the rail heads, which is what cant is measured over.
RAIL_SPACING = 1.5
_STEEPEST_PER_MILLE = 1000.0

Value = TypeVar("Value")


class Piece(NamedTuple):
    """A stretch `start` ≤ s < `end` on which curvature is linear and all else is constant.

    Signs are for travel along rising `s`: against it, curvature, grade and cant change sign.
    """

    start: float
    end: float
    curvature: float  #: 1/m at `start`, positive to the left
    curvature_rate: float  #: 1/m²
    grade: float  #: rise over run
    cant: float  #: m, positive raises the right rail
    speed_limit: float  #: m/s
    supply: Supply
    track_type: TrackType
    track_type_id: str  #: "" where the file names none


class _Profile(Generic[Value]):
    """Steps along an edge. The first also holds before its position."""

    def __init__(self, steps: Sequence[tuple[float, Value]], default: Value) -> None:
        ordered = sorted(steps, key=lambda step: step[0]) or [(0.0, default)]
        self.positions = [s for s, _ in ordered]
        self.values = [value for _, value in ordered]

    def at(self, s: float) -> Value:
        return self.values[max(bisect_right(self.positions, s) - 1, 0)]

    def overlay(self, span: AreaSpan, value: Value | None) -> None:
        if value is None or span.to <= span.from_:
            return
        before, after = self.values[0], self.at(span.to)
        steps = list(zip(self.positions, self.values, strict=True))
        head = [step for step in steps if step[0] < span.from_] or [(span.from_ - 1, before)]
        tail = [step for step in steps if step[0] > span.to]
        steps = [*head, (span.from_, value), (span.to, after), *tail]
        self.positions = [s for s, _ in steps]
        self.values = [value for _, value in steps]


def cut_into_pieces(
    edge: EdgeSpec,
    areas: Sequence[tuple[AreaSpec, AreaSpan]],
    electrification: str,
    track_types: Mapping[str, TrackType],
) -> tuple[Piece, ...]:
    """The pieces of an edge, given the area spans on it in file order."""
    segment_starts = [0.0, *accumulate(segment.len for segment in edge.segments)]
    length = segment_starts[-1]
    if not length > 0:
        raise InputError("it has no length: give it a segment with `len` above 0")
    grade, cant = _Profile(edge.grade, 0.0), _Profile(edge.cant, 0.0)
    speed = _Profile(edge.speed, DEFAULT_SPEED_KMH)
    type_id, supply = _Profile(edge.track_type, ""), _Profile(edge.electrification, electrification)
    for area, span in areas:
        grade.overlay(span, area.grade)
        cant.overlay(span, area.cant)
        speed.overlay(span, area.speed)
        type_id.overlay(span, area.track_type)
        supply.overlay(span, area.electrification)
    _check_ranges(grade.values, cant.values, speed.values)

    cuts = set(segment_starts)
    for profile in (grade, cant, speed, type_id, supply):
        cuts.update(s for s in profile.positions[1:] if 0 < s < length)
    pieces = []
    for start, end in pairwise(sorted(cuts)):
        number = bisect_right(segment_starts, start) - 1
        segment = edge.segments[number]
        track_type = track_types.get(type_id.at(start), DEFAULT_TRACK_TYPE)
        pieces.append(
            Piece(
                start=start,
                end=end,
                curvature=segment.k0 + segment.dk * (start - segment_starts[number]),
                curvature_rate=segment.dk,
                grade=grade.at(start) / 1000,
                cant=cant.at(start) / 1000,
                speed_limit=min(speed.at(start), track_type.max_speed) / 3.6,
                supply=Supply.from_id(supply.at(start)),
                track_type=track_type,
                track_type_id=type_id.at(start),
            )
        )
    return tuple(pieces)


def _check_ranges(grades: list[float], cants: list[float], speeds: list[float]) -> None:
    for grade in grades:
        if not abs(grade) <= _STEEPEST_PER_MILLE:
            raise InputError(f"a `grade` of {grade:g} ‰ is steeper than 45°")
    for cant in cants:
        if not abs(cant) <= RAIL_SPACING * 1000:
            raise InputError(f"a `cant` of {cant:g} mm is more than the rails are apart")
    for speed in speeds:
        if not speed >= 0:
            raise InputError(f"a `speed` of {speed:g} km/h is impossible: it must be 0 or more")
