"""The scenery lists of a line. None of them affects how trains run."""

from enum import IntEnum
from typing import Annotated, Final

from railsim.schema import About, Spec, TupleVariant

Latitude = Annotated[float, About("latitude", "°", at_least=-90, at_most=90)]
Longitude = Annotated[float, About("longitude", "°", at_least=-360, at_most=360)]
Tags = Annotated[tuple[str, ...], About("free labels")]
Name = Annotated[str, About("shown in the editor")]
_Edge = Annotated[int, About("the edge that it stands beside", at_least=0)]
_Along = Annotated[float, About("position along the edge", "m")]
_Offset = Annotated[float, About("to the right of rising s", "m")]
_Height = Annotated[float, About("above the top of rail, or above the ground if snapped", "m")]
_Yaw = Annotated[float, About("clockwise seen from above; at 0 the model's −Z points along s", "°")]
_Snap = Annotated[bool, About("stands on the ground, not at the height of the rail")]
_Seed = Annotated[int, About("chooses among random looks", at_least=0)]
_People = Annotated[int, About("number of people", at_least=0)]
_AboveGround = Annotated[float, About("above the ground", "m")]


class LatLon(Spec, frozen=True):
    """A place on the map."""

    lat: Latitude
    lon: Longitude


Polygon = Annotated[tuple[LatLon, ...], About("corners in either order, the first not repeated")]


class PlacedObject(Spec, frozen=True, kw_only=True):
    """A model beside the track."""

    object: Annotated[str, About("id of the object")]
    edge: _Edge
    s: _Along
    lateral_offset: _Offset = 0.0
    height: _Height = 0.0
    yaw_deg: _Yaw = 0.0
    snap_to_terrain: _Snap = False


class BuildingUse(IntEnum):
    Residential = 0
    Commercial = 1
    Industrial = 2


class RoofStyle(IntEnum):
    Gable = 0
    Hip = 1
    Flat = 2
    Shed = 3
    Mansard = 4
    Sawtooth = 5


class Facade(IntEnum):
    Plaster = 0
    RedBrick = 1
    YellowBrick = 2
    Concrete = 3
    MetalPanel = 4


class Roofing(IntEnum):
    ClayTile = 0
    Slate = 1
    StandingSeam = 2
    Bitumen = 3


class BuildingDesign(Spec, frozen=True, kw_only=True):
    """The figures of a generated building. One outside its range is clamped, not refused."""

    use_kind: Annotated[BuildingUse, About("what it is for")] = BuildingUse.Residential
    width: Annotated[float, About("of the front, 3 to 150", "m")] = 12.0
    length: Annotated[float, About("depth, 3 to 250", "m")] = 10.0
    floors: Annotated[int, About("1 to 40", at_least=0)] = 3
    floor_height: Annotated[float, About("2.2 to 8", "m")] = 2.9
    roof_style: Annotated[RoofStyle, About("shape of the roof")] = RoofStyle.Gable
    roof_height: Annotated[float, About("0 to 20", "m")] = 3.2
    facade: Annotated[Facade, About("material of the walls")] = Facade.Plaster
    facade_color: Annotated[tuple[float, float, float], About("linear tint")] = (0.82, 0.72, 0.58)
    roof: Annotated[Roofing, About("material of the roof")] = Roofing.ClayTile
    window_spacing: Annotated[float, About("1.2 to 12", "m")] = 2.6
    window_width: Annotated[float, About("0.5 to 82 % of the spacing", "m")] = 1.25
    window_height: Annotated[float, About("0.5 to 72 % of a floor", "m")] = 1.45
    lit_window_share: Annotated[float, About("share of the windows lit at night")] = 0.38
    balconies: Annotated[bool, About("has balconies")] = True
    balcony_every: Annotated[int, About("windows from one balcony to the next", at_least=0)] = 2
    balcony_depth: Annotated[float, About("0.6 to 4", "m")] = 1.4
    chimneys: Annotated[int, About("up to 8", at_least=0)] = 0
    roof_vents: Annotated[int, About("up to 24", at_least=0)] = 0
    skylights: Annotated[int, About("up to 24", at_least=0)] = 0
    rain_gutters: Annotated[bool, About("has gutters and downpipes")] = False
    entrance_canopy: Annotated[bool, About("has a roof over the door")] = False
    loading_doors: Annotated[int, About("1 to 10, on industrial buildings", at_least=0)] = 1
    seed: _Seed = 1


class Building(Spec, frozen=True, kw_only=True):
    """A generated building beside the track."""

    edge: _Edge
    s: _Along
    lateral_offset: _Offset = 0.0
    height: _Height = 0.0
    yaw_deg: _Yaw = 0.0
    snap_to_terrain: _Snap = True
    spec: Annotated[BuildingDesign, About("its figures")] = BuildingDesign()


class StructureKind(IntEnum):
    Bridge = 0
    Tunnel = 1
    LevelCrossing = 2


class Structure(Spec, frozen=True, kw_only=True):
    """A stretch of track that is carried, covered or crossed. One may go on over several edges."""

    kind: Annotated[StructureKind, About("a bridge or tunnel has no cutting or embankment")]
    edge: Annotated[int, About("the edge that it is on", at_least=0)]
    s: Annotated[float, About("where it begins", "m")]
    length: Annotated[
        float, About("towards rising s; of a crossing, the road's width", "m", above=0)
    ]
    name: Name = ""


class Tree(Spec, frozen=True, kw_only=True):
    """A tree or bush."""

    lat: Latitude
    lon: Longitude
    object: Annotated[str, About("id of the object; empty for a generic tree")] = ""
    yaw_deg: Annotated[float, About("clockwise from north", "°")] = 0.0
    scale: Annotated[float, About("factor on its size", at_least=0)] = 1.0


class Wood(Spec, frozen=True, kw_only=True):
    """An area that is planted when it is drawn, clear of track, roads, buildings and water."""

    polygon: Polygon
    stand: Annotated[str, About("its plants are the objects tagged `stand-` and this")] = (
        "mischwald"
    )
    area_per_tree: Annotated[float, About("ground for each plant", "m²", at_least=16)] = 70.0
    name: Name = ""
    tags: Tags = ()


class Marker(Spec, frozen=True, kw_only=True):
    """A note on the editor's map."""

    layer: Annotated[str, About("the group that it is shown with")]
    lat: Latitude
    lon: Longitude
    label: Annotated[str, About("its text")] = ""


class FarmField(Spec, frozen=True, kw_only=True):
    """Farmland. Where two fields overlap, the earlier keeps the ground."""

    polygon: Polygon
    crop: Annotated[str, About("id of what grows; an unknown one is bare soil")]
    code: Annotated[str, About("the register's code for the crop")] = ""
    label: Annotated[str, About("the register's name for it")] = ""
    source: Annotated[str, About("code of the state, `OSM`, or empty if drawn by hand")] = ""
    level: Annotated[str, About("how sure the crop is: `declared`, `group` or `drawn`")] = ""
    direction_deg: Annotated[float, About("of the furrows, anticlockwise from true east", "°")] = (
        0.0
    )
    year: Annotated[int | None, About("of the register's entry", at_least=0)] = None
    seed: _Seed = 0
    tags: Tags = ()


class FieldSource(Spec, frozen=True, kw_only=True):
    """The credit for one state's register of farmland."""

    land: Annotated[str, About("code of the state")]
    year: Annotated[int | None, About("of the register", at_least=0)] = None
    fetched: Annotated[int, About("when it was read, in Unix time", "s", at_least=0)] = 0


PARKED_CARS: Final = "parked-cars"
"""The tag of a road that is drawn with cars parked along it."""


class RoadSurface(IntEnum):
    Asphalt = 0
    Concrete = 1
    Gravel = 2


class CenterLine(IntEnum):
    None_ = 0
    Dashed = 1
    DashedUrban = 2
    Solid = 3


class Road(Spec, frozen=True, kw_only=True):
    """A road or farm track."""

    points: Annotated[tuple[LatLon, ...], About("its centre line")]
    width: Annotated[float, About("from kerb to kerb", "m", at_least=0)] = 6.0
    surface: Annotated[RoadSurface, About("what it is paved with")] = RoadSurface.Asphalt
    center_line: Annotated[CenterLine, About("marking in the middle")] = CenterLine.None_
    edge_lines: Annotated[bool, About("markings at the sides")] = True
    bridge: Annotated[bool, About("never dips below the line between its ends")] = False
    name: Name = ""
    tags: Tags = ()


class Water(Spec, frozen=True, kw_only=True):
    """A lake or river, whose level follows from the ground around it."""

    polygon: Polygon
    holes: Annotated[tuple[tuple[LatLon, ...], ...], About("islands")] = ()
    name: Name = ""
    tags: Tags = ()


class WalkPath(Spec, frozen=True, kw_only=True):
    """A path that people walk up and down."""

    points: Annotated[tuple[LatLon, ...], About("its centre line")]
    width: Annotated[float, About("whole width", "m", at_least=0)] = 2.0
    height: _AboveGround = 0.0
    people: _People = 4
    name: Name = ""
    tags: Tags = ()


class WalkArea(Spec, frozen=True, kw_only=True):
    """A place where people stand and stroll."""

    polygon: Polygon
    people: _People = 6
    walking_share: Annotated[float, About("share of them who walk", at_least=0, at_most=1)] = 0.5
    height: _AboveGround = 0.0
    name: Name = ""
    tags: Tags = ()


class Mast(Spec, frozen=True, kw_only=True):
    """One mast of a power line."""

    lat: Latitude
    lon: Longitude
    tension: Annotated[bool, About("a tension mast, not a suspension mast")] = False


class Crossarm(Spec, frozen=True, kw_only=True):
    """One level of a power line's masts."""

    at: Annotated[float, About("above the foot", "m")]
    half_width: Annotated[float, About("to the outermost conductor", "m", at_least=0)]
    conductors: Annotated[int, About("on both sides together; 0 counts as 2", at_least=0)]


class PowerLine(Spec, frozen=True, kw_only=True):
    """Masts with wires between them."""

    points: Annotated[tuple[Mast, ...], About("its masts in order")]
    object: Annotated[str, About("id of the masts' object; empty draws none")] = ""
    tension_object: Annotated[str, About("the same for tension masts; empty uses `object`")] = ""
    height: Annotated[float, About("of a mast", "m", at_least=0)]
    root: Annotated[float, About("half the width of a mast's body", "m", at_least=0)] = 0.0
    sag: Annotated[float, About("dip of the wires as a share of the span", at_least=0)] = 0.03
    arms: Annotated[tuple[Crossarm, ...], About("from the top down")] = ()
    name: Name = ""
    tags: Tags = ()


class WindTurbine(Spec, frozen=True, kw_only=True):
    """A wind turbine."""

    lat: Latitude
    lon: Longitude
    hub_height: Annotated[float, About("above the ground", "m", at_least=0)]
    rotor_diameter: Annotated[float, About("across the blades", "m", at_least=0)]
    object: Annotated[str, About("id of the object; empty draws nothing")] = ""
    yaw_deg: Annotated[float, About("bearing that the rotor faces", "°")] = 0.0
    model: Annotated[str, About("the maker's name for the type")] = ""
    mastr: Annotated[str, About("its number in the Marktstammdatenregister")] = ""
    tags: Tags = ()


class HeightSource(Spec, frozen=True, kw_only=True):
    """A folder of elevation grids, or a noise expression."""

    path: Annotated[str, About("as `mod:heights/name` or `mod:terrain/name.noise`")]
    zone: Annotated[int | None, About("UTM zone of the grids", at_least=1, at_most=60)] = None
    seed: Annotated[int, About("of the noise", at_least=0, at_most=2**32 - 1)] = 0
    origin: Annotated[LatLon | None, About("where the noise's x is zero; else the anchor")] = None
    sea_level: Annotated[
        float, About("normal height of the noise's zero", "m", at_least=-500, at_most=9000)
    ] = 100.0
    water: Annotated[bool, About("noise below zero is under water")] = True
    size: Annotated[
        float, About("side of the square that the noise fills; 0 = endless", "m", at_least=0)
    ] = 0.0

    def __post_init__(self) -> None:
        if self.zone is None and not self.is_noise:
            raise ValueError("a folder of grids needs its `zone`")

    @property
    def is_noise(self) -> bool:
        return self.path.lower().endswith(".noise")


class Raise(TupleVariant, frozen=True):
    """Lifts or lowers the ground."""

    metres: Annotated[float, About("at the centre; negative digs", "m")]


class Level(TupleVariant, frozen=True):
    """Draws the ground towards a height."""

    height: Annotated[float, About("above the ellipsoid", "m")]


class TerrainStroke(Spec, frozen=True, kw_only=True):
    """A round change of the ground that fades out towards its rim."""

    lat: Latitude
    lon: Longitude
    radius: Annotated[float, About("to the rim", "m", at_least=0)]
    edit: Annotated[Raise | Level, About("what it does")]
