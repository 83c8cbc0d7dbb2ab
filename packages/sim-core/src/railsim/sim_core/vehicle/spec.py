"""The top of the vehicle file."""

from enum import IntEnum
from typing import Annotated, Final

from railsim.schema import About, Spec
from railsim.sim_core.protection.spec import NO_SAFETY, Safety
from railsim.sim_core.vehicle.brake import Brake
from railsim.sim_core.vehicle.drive import Drive, Traction, drive_of
from railsim.sim_core.vehicle.electric import PowerSupply
from railsim.sim_core.vehicle.logic import Graph, Program
from railsim.sim_core.vehicle.model import VehicleModel
from railsim.sim_core.vehicle.sound import Sound

MAX_DRIVES: Final = 4


class Davis(Spec, frozen=True, kw_only=True):
    """Running resistance a + b·v + c·v², with v in m/s."""

    a: Annotated[float, About("constant term", "N", at_least=0)]
    b: Annotated[float, About("linear term", "N·s/m", at_least=0)]
    c: Annotated[float, About("quadratic term", "N·s²/m²", at_least=0)]


class CouplerKind(IntEnum):
    Screw = 0
    CenterBuffer = 1
    Bar = 2


class Coupler(Spec, frozen=True, kw_only=True):
    """Draw and buffing gear. A joint takes the figures of the vehicle ahead of it."""

    kind: Annotated[CouplerKind, About("only equal kinds couple")] = CouplerKind.Screw
    slack: Annotated[float, About("whole free play", "m", at_least=0, at_most=1)]
    draw_stiffness: Annotated[float, About("in tension", "N/m", above=0)]
    buffer_stiffness: Annotated[float, About("in compression", "N/m", above=0)]
    damping: Annotated[float, About("outside the free play", "N·s/m", at_least=0)]
    breaking_force: Annotated[float, About("the joint parts above it", "N", above=0, infinite=True)]


class Axle(Spec, frozen=True, kw_only=True):
    driven: Annotated[bool, About("takes a share of the effort")]
    load_share: Annotated[float, About("share of the weight", at_least=0, at_most=1)]


class SlipProtection(IntEnum):
    """What the vehicle does about spinning wheels. Any of them also protects against sliding."""

    None_ = 0
    SlipBrake = 1
    TractionCutback = 2
    CreepControl = 3


class DoorControl(IntEnum):
    None_ = 0
    Tb0 = 1
    Tav = 2
    UicWtb = 3


class Meta(Spec, frozen=True, kw_only=True, rename={"class_": "class"}):
    """Description for catalogues."""

    class_: Annotated[str, About("class of vehicle")] = ""
    manufacturer: Annotated[str, About("who built it")] = ""
    build_year: Annotated[int, About("0 = unstated", at_least=0)] = 0
    epoch: Annotated[str, About("period portrayed")] = ""
    country: Annotated[str, About("two-letter ISO code")] = ""
    operator: Annotated[str, About("railway company")] = ""
    author: Annotated[str, About("who made the mod")] = ""
    description: Annotated[str, About("free text")] = ""
    thumbnail: Annotated[str, About("asset path of a picture")] = ""


class Livery(Spec, frozen=True, kw_only=True):
    """A variant of the looks, which never changes the physics."""

    name: Annotated[str, About("label")]
    model: Annotated[str | None, About("replaces the model's file")] = None
    numbers: Annotated[tuple[str, ...], About("running numbers to draw from")] = ()
    epoch: Annotated[str, About("replaces that of `meta`")] = ""
    description: Annotated[str, About("replaces that of `meta`")] = ""


class Load(Spec, frozen=True, kw_only=True):
    name: Annotated[str, About("label")]
    mass: Annotated[float, About("capped by `max_payload`", "kg", at_least=0)]
    node: Annotated[str | None, About("node that shows only with this load")] = None


class VehicleSpec(Spec, frozen=True, kw_only=True):
    """A locomotive, railcar, coach or wagon."""

    name: Annotated[str, About("shown to the player")]
    length: Annotated[float, About("over buffers", "m", at_least=1, at_most=1000)]
    mass_empty: Annotated[float, About("tare", "kg", at_least=10, at_most=1e8)]
    rotating_mass_factor: Annotated[
        float, About("added inertia of the turning parts, as share of the mass", at_least=0)
    ]
    davis: Annotated[Davis, About("running resistance")]
    brake: Annotated[Brake, About("brake equipment")]
    coupler: Annotated[Coupler, About("draw and buffing gear")]
    drives: Annotated[tuple[Drive, ...], About("up to four; none = unpowered")] = ()
    traction: Annotated[Traction | None, About("a single drive, used if `drives` is empty")] = None
    adhesive_mass_fraction: Annotated[
        float, About("share of the weight on driven axles", at_least=0, at_most=1)
    ] = 0.0
    axles: Annotated[int, About("number of axles; 0 = unstated", at_least=0, at_most=255)] = 0
    running_gear: Annotated[tuple[Axle, ...], About("axle by axle, front first")] = ()
    slip_protection: Annotated[SlipProtection, About("against spinning and sliding")] = (
        SlipProtection.None_
    )
    sand_rate: Annotated[float, About("0 = no sander", "kg/min", at_least=0)] = 4.0
    v_max: Annotated[
        float, About("limit of the running gear and end of the dials; 0 = 160", "km/h", at_least=0)
    ] = 0.0
    axle_base_sum: Annotated[
        float, About("wheelbases of the bogies added up; 0 = unstated", "m", at_least=0)
    ] = 0.0
    bogie_spacing: Annotated[
        float, About("from pivot to pivot; 0 = by its model or its length", "m", at_least=0)
    ] = 0.0
    curve_resistance_factor: Annotated[float, About("on Röckl's formula", at_least=0)] = 1.0
    cw_a: Annotated[float | None, About("drag area; replaces `davis.c`", "m²", at_least=0)] = None
    max_payload: Annotated[float, About("0 = no cap", "kg", at_least=0)] = 0.0
    gauge: Annotated[float, About("track gauge", "m", above=0)] = 1.435
    tilt_angle_deg: Annotated[float, About("above 0 marks a tilting vehicle", "°", at_least=0)] = (
        0.0
    )
    hunting: Annotated[
        float, About("sway at speed: −1 none, 0 usual, 1 twice that", at_least=-1, at_most=1)
    ] = 0.0
    safety: Annotated[Safety, About("train protection")] = NO_SAFETY
    afb: Annotated[bool, About("has the automatic speed control")] = False
    doors: Annotated[DoorControl, About("door control when it leads the train")] = DoorControl.None_
    passenger_doors: Annotated[bool, About("has doors that obey the door control")] = False
    supply: Annotated[PowerSupply, About("collector and battery")] = PowerSupply(
        battery_voltage=110.0, battery_capacity=250.0
    )
    script: Annotated[str | None, About("id of a Lua script")] = None
    model: Annotated[VehicleModel | None, About("how it looks")] = None
    sounds: Annotated[tuple[Sound, ...], About("replaces the default sounds")] = ()
    graph: Annotated[Graph | None, About("block diagram; overwrites the keys it covers")] = None
    signal: Annotated[Program, About("control logic")] = Program(ops=(), outputs=())
    meta: Annotated[Meta, About("description")] = Meta()
    variants: Annotated[tuple[Livery, ...], About("liveries")] = ()
    loads: Annotated[tuple[Load, ...], About("what it can carry; it starts empty")] = ()

    @property
    def fitted_drives(self) -> tuple[Drive, ...]:
        """The drives that count, whichever key states them."""
        if not self.drives and self.traction is not None:
            return (drive_of(self.traction),)
        return self.drives[:MAX_DRIVES]

    @property
    def pivot_distance(self) -> float:
        """From its middle to each bogie."""
        usual = max(0.29 * self.length, self.length / 2 - 4)
        return min(self.bogie_spacing, self.length) / 2 or usual

    @property
    def dial_speed_kmh(self) -> float:
        """Full scale of the speedometer and the AFB dial."""
        return self.v_max or 160.0
