"""The track of a line file: nodes, edges and areas."""

from enum import IntEnum
from typing import Annotated, TypeAlias

import msgspec

from railsim.schema import About, Spec, Variant

Colour: TypeAlias = tuple[float, float, float]


class SwitchPosition(IntEnum):
    Straight = 0
    Diverging = 1


class Supply(IntEnum):
    """What the contact line carries."""

    None_ = 0
    Ac15kv = 1
    Ac25kv = 2
    Dc3kv = 3
    Dc1500v = 4
    ThirdRail = 5

    @classmethod
    def from_id(cls, name: str) -> "Supply":
        """The supply that a line file names; an unknown name means no wire."""
        return SUPPLY_IDS.get(name, cls.None_)

    @property
    def voltage(self) -> float:
        """Nominal, in V."""
        return (0.0, 15_000.0, 25_000.0, 3000.0, 1500.0, 750.0)[self]


SUPPLY_IDS = {
    "none": Supply.None_,
    "ac-15kv": Supply.Ac15kv,
    "ac-25kv": Supply.Ac25kv,
    "dc-3kv": Supply.Dc3kv,
    "dc-1.5kv": Supply.Dc1500v,
    "third-rail": Supply.ThirdRail,
}


class Buffer(Variant, frozen=True):
    """A dead end."""


class Joint(Variant, frozen=True):
    """Links two edge ends in any orientation. With one edge it is a dead end."""


class Switch(Variant, frozen=True):
    """A turnout. Each leg is `(edge, at_end)`: true for that edge's end, false for its start."""

    root: Annotated[tuple[int, bool], About("the leg at the toe")]
    straight: Annotated[tuple[int, bool], About("the leg that it lies for at first")]
    diverging: Annotated[tuple[int, bool], About("the other leg")]
    throw_time: Annotated[float, About("time to move over", "s", at_least=0)] = 6.0


NodeSpec: TypeAlias = Buffer | Joint | Switch


class GeoPoint(Spec, frozen=True):
    lat: Annotated[float, About("latitude", "°", at_least=-90, at_most=90)]
    lon: Annotated[float, About("longitude", "°", at_least=-360, at_most=360)]
    height: Annotated[float, About("normal height (NHN)", "m", at_least=-20_000, at_most=20_000)]


class Geo(Variant, frozen=True):
    """An edge that starts at a place on the globe."""

    point: Annotated[GeoPoint, About("top of rail at the start")]
    heading_deg: Annotated[float, About("compass bearing: 0 is north, 90 east", "°")]


class Continue(Variant, frozen=True):
    """An edge that starts where an earlier one ends, in its direction."""

    edge: Annotated[int, About("an edge with a lower index", at_least=0)]


class Segment(Spec, frozen=True):
    """A straight, an arc or a clothoid."""

    len: Annotated[float, About("length in plan", "m", at_least=0, at_most=1e6)]
    k0: Annotated[
        float, About("curvature at its start, positive to the left", "1/m", at_least=-1, at_most=1)
    ]
    dk: Annotated[float, About("change of curvature per metre", "1/m²", at_least=-1, at_most=1)]


class EdgeSpec(Spec, frozen=True):
    """A track between two nodes. Profiles are `(s, value)` steps, each holding until the next."""

    from_: Annotated[int, About("node at s = 0", at_least=0)] = msgspec.field(name="from")
    to: Annotated[int, About("node at the end", at_least=0)]
    start: Annotated[Geo | Continue, About("where it starts")]
    segments: Annotated[tuple[Segment, ...], About("its plan, in order")]
    grade: Annotated[tuple[tuple[float, float], ...], About("rise along s", "‰")] = ()
    cant: Annotated[
        tuple[tuple[float, float], ...], About("positive raises the right rail", "mm")
    ] = ()
    speed: Annotated[
        tuple[tuple[float, float], ...], About("limit in both directions; 160 if empty", "km/h")
    ] = ()
    track_type: Annotated[tuple[tuple[float, str], ...], About("ids of track types")] = ()
    electrification: Annotated[
        tuple[tuple[float, str], ...], About("supply ids; the line's if empty")
    ] = ()
    formation: Annotated[bool, About("false: rails without ballast bed or earthworks")] = True

    @property
    def length(self) -> float:
        return sum(segment.len for segment in self.segments)


class AreaSpan(Spec, frozen=True):
    edge: Annotated[int, About("the edge", at_least=0)]
    from_: Annotated[float, About("start along the edge", "m")] = msgspec.field(name="from")
    to: Annotated[float, About("end along the edge, not included", "m")]


class AreaSpec(Spec, frozen=True):
    """Marked track whose values replace those of its edges. Later areas win."""

    name: Annotated[str, About("shown in the editor")]
    color: Annotated[Colour, About("colour in the editor", "sRGB")] = (0.35, 0.72, 0.95)
    width: Annotated[float, About("half-width of the editor's stroke", "m", at_least=0)] = 2.5
    spans: Annotated[tuple[AreaSpan, ...], About("the track that it covers")] = ()
    speed: Annotated[float | None, About("speed limit", "km/h", at_least=0)] = None
    cant: Annotated[float | None, About("cant", "mm", at_least=-1500, at_most=1500)] = None
    grade: Annotated[float | None, About("rise along s", "‰", at_least=-1000, at_most=1000)] = None
    track_type: Annotated[str | None, About("id of a track type")] = None
    electrification: Annotated[str | None, About("supply id")] = None
