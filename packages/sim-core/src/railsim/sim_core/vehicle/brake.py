"""The brake equipment of a vehicle."""

from enum import IntEnum
from typing import Annotated, Final

from railsim.schema import About, Spec, TupleVariant, Variant
from railsim.sim_core.vehicle.fields import Points, check_rising


class Friction(IntEnum):
    """What rubs on what, which decides how the force falls with speed."""

    Block = 0
    Disc = 1
    CompositeK = 2
    CompositeLl = 3
    Magnetic = 4


class CustomFriction(TupleVariant, frozen=True, tag="Custom"):
    """A friction curve of one's own."""

    points: Annotated[Points, About("coefficient of friction by speed in km/h")]

    def __post_init__(self) -> None:
        check_rising("Custom", self.points)
        if any(friction < 0 for _, friction in self.points):
            raise ValueError("a coefficient of friction cannot be negative")


class BrakePosition(IntEnum):
    """The changeover handle: goods, passenger, rapid."""

    G = 0
    P = 1
    R = 2


class BrakeMedium(IntEnum):
    Air = 0
    Vacuum = 1


class ValvePreset(IntEnum):
    """The usual control valves."""

    KGp = 0
    KeGp = 1
    KeGpr = 2
    KeTm = 3
    KeL2a = 4
    KeL2d = 5


class HighStageTrigger(IntEnum):
    None_ = 0
    Emergency = 1


class HighStageSpeed(TupleVariant, frozen=True, tag="Speed"):
    """The high stage acts above a speed."""

    kmh: Annotated[float, About("the high stage acts above this speed", "km/h", at_least=0)]


class Valve(Spec, frozen=True, kw_only=True):
    """A control valve. A key that is left out keeps the value of the vehicle's preset."""

    graduated_release: Annotated[bool | None, About("releases in steps, not all at once")] = None
    rapid_position: Annotated[bool | None, About("has position R; if not, R acts as P")] = None
    loco: Annotated[bool | None, About("obeys the release button")] = None
    high_stage: Annotated[
        float | None, About("factor on the cylinder pressure in the high stage", above=0)
    ] = None
    high_stage_trigger: Annotated[
        HighStageTrigger | HighStageSpeed | None, About("when the high stage acts")
    ] = None
    response_drop: Annotated[
        float | None, About("pipe drop at which the brake begins to apply", "bar", above=0)
    ] = None
    full_service_drop: Annotated[
        float | None, About("pipe drop that gives full pressure", "bar", above=0, at_most=5)
    ] = None


def _preset(
    *,
    graduated: bool = True,
    rapid: bool = True,
    loco: bool = False,
    trigger: HighStageTrigger | HighStageSpeed = HighStageTrigger.None_,
    response_drop: float = 0.3,
) -> Valve:
    return Valve(
        graduated_release=graduated,
        rapid_position=rapid,
        loco=loco,
        high_stage=1.0 if trigger == HighStageTrigger.None_ else 1.45,
        high_stage_trigger=trigger,
        response_drop=response_drop,
        full_service_drop=1.5,
    )


VALVE_PRESETS: Final = {
    ValvePreset.KGp: _preset(graduated=False, rapid=False, response_drop=0.35),
    ValvePreset.KeGp: _preset(rapid=False),
    ValvePreset.KeGpr: _preset(),
    ValvePreset.KeTm: _preset(loco=True),
    ValvePreset.KeL2a: _preset(loco=True, trigger=HighStageSpeed(55.0)),
    ValvePreset.KeL2d: _preset(loco=True, trigger=HighStageTrigger.Emergency),
}


class LoadBraking(IntEnum):
    None_ = 0
    Weighing = 1


class Changeover(Variant, frozen=True, kw_only=True):
    """An empty/loaded lever."""

    empty_share: Annotated[
        float, About("share of the force when set to empty", at_least=0, at_most=1)
    ]
    changeover_mass_t: Annotated[
        float, About("set to empty below this total mass", "t", at_least=0)
    ]


class EpBrake(Spec, frozen=True, kw_only=True):
    """The electro-pneumatic brake, which acts on all fitted vehicles at once."""

    apply_rate: Annotated[float, About("rise of the cylinder pressure", "bar/s", above=0)]
    release_rate: Annotated[float, About("fall of the cylinder pressure", "bar/s", above=0)]
    vents_pipe: Annotated[bool, About("the brake pipe drops as well")] = False
    steps: Annotated[int, About("number of stages; 0 = stepless", at_least=0)] = 0


_Weight = Annotated[float | None, About("braked weight in that position", "t", at_least=0)]
_ApplyTime = Annotated[float | None, About("cylinder from empty to 95 %", "s", above=0)]
_ReleaseTime = Annotated[float | None, About("cylinder from full to 0.4 bar", "s", above=0)]


class Brake(Spec, frozen=True, kw_only=True):
    """The brake of one vehicle, from the pipe to the wheel."""

    kind: Annotated[Friction | CustomFriction, About("friction pairing")]
    default_position: Annotated[
        BrakePosition, About("where the changeover handle starts", aliases=("position",))
    ] = BrakePosition.P
    valve: Annotated[ValvePreset, About("type of control valve")] = ValvePreset.KeGp
    valve_params: Annotated[Valve | None, About("changes to that type")] = None
    brake_weight: Annotated[
        float, About("braked weight when laden; gives the brake percentage", "t", at_least=0)
    ]
    brake_weight_g: _Weight = None
    brake_weight_p: _Weight = None
    brake_weight_r: _Weight = None
    load_braking: Annotated[LoadBraking | Changeover, About("how the brake follows the load")] = (
        LoadBraking.None_
    )
    max_force: Annotated[
        float, About("laden, standing, at full pressure, in the default position", "N", at_least=0)
    ]
    max_cylinder: Annotated[float, About("full cylinder pressure", "bar", above=0, at_most=10)]
    cylinder_to_reservoir: Annotated[
        float, About("volume of the cylinder over that of the auxiliary reservoir", at_least=0)
    ]
    apply_time_g: _ApplyTime = None
    apply_time_p: _ApplyTime = None
    release_time_g: _ReleaseTime = None
    release_time_p: _ReleaseTime = None
    has_mg: Annotated[
        bool, About("magnetic track brake: in R, above 50 km/h, pipe under 4 bar")
    ] = False
    mg_force: Annotated[float, About("force of the track brake, at low speed", "N", at_least=0)] = (
        0.0
    )
    has_direct: Annotated[bool, About("direct (additional) brake")] = False
    direct_max_cylinder: Annotated[
        float, About("its full pressure; 0 = `max_cylinder`", "bar", at_least=0, at_most=10)
    ] = 0.0
    parking_force: Annotated[float, About("hand or spring brake; 0 = none", "N", at_least=0)] = 0.0
    spring_parking: Annotated[
        bool, About("the parking brake also applies when the main reservoir is under 4.5 bar")
    ] = False
    pilot_controlled: Annotated[
        bool, About("the cylinder is fed from the main reservoir and cannot be exhausted")
    ] = False
    supplement_brake: Annotated[
        bool, About("air adds what the dynamic brake lacks; otherwise the stronger of the two acts")
    ] = False
    angleicher: Annotated[bool, About("the lap position makes up for leakage")] = False
    aux_volume: Annotated[float, About("auxiliary reservoir", "l", at_least=0)] = 100.0
    pipe_volume: Annotated[float, About("brake pipe", "l", above=0)] = 20.0
    main_volume: Annotated[float, About("main reservoir; 0 = none", "l", at_least=0)] = 0.0
    compressor_delivery: Annotated[float, About("free air delivered", "l/min", at_least=0)] = 0.0
    leakage: Annotated[float, About("free air lost by the charged pipe", "l/min", at_least=0)] = 3.0
    medium: Annotated[BrakeMedium, About("compressed air or vacuum")] = BrakeMedium.Air
    ep: Annotated[EpBrake | None, About("electro-pneumatic brake")] = None
    limit_pressure: Annotated[
        float, About("cap on the cylinder pressure; 0 = none", "bar", at_least=0)
    ] = 0.0
    has_retainer: Annotated[bool, About("retaining valve, set by hand")] = False
    has_emergency_valve: Annotated[bool, About("a handle that vents the pipe")] = False
    pipe_front: Annotated[bool, About("the pipe can be joined at the front")] = True
    pipe_rear: Annotated[bool, About("the pipe can be joined at the rear")] = True
