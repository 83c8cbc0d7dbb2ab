"""How a vehicle looks: its glTF model, moving parts, cab and screens."""

from typing import Annotated, Final

from railsim.schema import About, Spec, TupleVariant, Variant
from railsim.sim_core.controls import DisplayKey, Input
from railsim.sim_core.vehicle.fields import Colour, Vector
from railsim.sim_core.vehicle.sound import AnyQuantity

_Node = Annotated[str, About("name of a node of the model")]
_Pixels = Annotated[float, About("measured from the top left", "px")]
_Size = Annotated[float, About("height of the text", "px", at_least=0)]
_Colour = Annotated[Colour, About("linear red, green, blue and alpha")]
_WHITE: Final = (1.0, 1.0, 1.0, 1.0)


class Visibility(Variant, frozen=True):
    """The node shows from a value of 0.5."""


class Emissive(Variant, frozen=True):
    """The node glows in proportion to the value."""


class Rotate(Variant, frozen=True, kw_only=True):
    """The node turns in its own frame."""

    axis: Annotated[Vector, About("right-handed axis, of any length")]
    degrees: Annotated[float, About("angle at a value of 1", "°")]


class Translate(Variant, frozen=True, kw_only=True):
    """The node slides in its own frame."""

    axis: Annotated[Vector, About("direction; its length counts")]
    metres: Annotated[float, About("distance at a value of 1", "m")]


Motion = Visibility | Emissive | Rotate | Translate
_Motion = Annotated[Motion, About("what the node does with the value")]


class LevelOfDetail(Spec, frozen=True, kw_only=True):
    level: Annotated[int, About("shows the nodes named `…_LOD<level>`", at_least=0)]
    distance: Annotated[float, About("up to this distance", "m", at_least=0, infinite=True)]


class Part(Spec, frozen=True, kw_only=True):
    """A node that follows the simulation."""

    node: _Node
    function: Annotated[str, About("what it follows, such as `pantograph` or `gauge:speed`")]
    motion: _Motion = Visibility()


class Seat(Spec, frozen=True, kw_only=True):
    pos: Annotated[Vector, About("point on the floor under the seat", "m")]
    yaw_deg: Annotated[float, About("0 faces ahead", "°")] = 0.0


class CabControl(Spec, frozen=True, kw_only=True):
    """A node that is a control."""

    node: _Node
    input: Annotated[Input | DisplayKey, About("the control")]
    motion: _Motion = Visibility()


class Wiper(Spec, frozen=True, kw_only=True):
    """The arc that the wiper clears on the first pane."""

    pivot: Annotated[tuple[float, float], About("texture coordinates of the pivot")]
    length: Annotated[float, About("of the arm", "m", at_least=0)]
    rest_degrees: Annotated[float, About("parked angle, from up towards the right", "°")]
    sweep_degrees: Annotated[float, About("angle swept", "°")]
    pane: Annotated[tuple[float, float], About("width and height of the pane", "m")]


class CabModel(Spec, frozen=True, kw_only=True):
    """The cab inside a model."""

    eye: Annotated[Vector, About("where the driver's eyes are", "m")]
    controls: Annotated[tuple[CabControl, ...], About("nodes that are controls")] = ()
    windscreen: Annotated[tuple[str, ...], About("nodes that are panes")] = ()
    wiper: Annotated[Wiper | None, About("wiper of the first pane")] = None


class QuantitySource(TupleVariant, frozen=True, tag="Quantity"):
    quantity: AnyQuantity


class IndicatorSource(TupleVariant, frozen=True, tag="Indicator"):
    name: Annotated[str, About("name of an indicator with a value")]


_Source = Annotated[QuantitySource | IndicatorSource, About("what is shown")]


class LabelWidget(Variant, frozen=True, kw_only=True, tag="Label"):
    x: _Pixels
    y: _Pixels
    size: _Size
    text: Annotated[str, About("the text")]
    color: _Colour = _WHITE


class ValueWidget(Variant, frozen=True, kw_only=True, tag="Value"):
    x: _Pixels
    y: _Pixels
    size: _Size
    source: _Source
    decimals: Annotated[int, About("digits after the point", at_least=0, at_most=15)] = 0
    unit: Annotated[str, About("written after the number")] = ""
    scale: Annotated[float, About("factor on the value")] = 1.0
    color: _Colour = _WHITE


class BarWidget(Variant, frozen=True, kw_only=True, tag="Bar"):
    x: _Pixels
    y: _Pixels
    w: Annotated[float, About("width", "px")]
    h: Annotated[float, About("height", "px")]
    source: _Source
    max: Annotated[float, About("value that fills the bar")]
    color: _Colour = _WHITE


class Display(Spec, frozen=True, kw_only=True):
    """A screen in the cab."""

    name: Annotated[str, About("what scripts call it")]
    node: _Node
    width: Annotated[int, About("width", "px", at_least=1, at_most=16384)] = 256
    height: Annotated[int, About("height", "px", at_least=1, at_most=16384)] = 160
    widgets: Annotated[
        tuple[LabelWidget | ValueWidget | BarWidget, ...],
        About("shown if there is no page or hook"),
    ] = ()
    html: Annotated[str | None, About("asset path of a page")] = None


class VehicleModel(Spec, frozen=True, kw_only=True):
    """A glTF model: origin in the middle on the rail head, +X right, +Y up, −Z ahead."""

    file: Annotated[str, About("asset path; empty = a generated body")]
    lods: Annotated[tuple[LevelOfDetail, ...], About("finest first; empty shows every node")] = ()
    parts: Annotated[tuple[Part, ...], About("nodes that follow the simulation")] = ()
    seats: Annotated[tuple[Seat, ...], About("passengers' seats")] = ()
    cab: Annotated[CabModel | None, About("the driver's cab")] = None
    displays: Annotated[tuple[Display, ...], About("screens in the cab")] = ()
