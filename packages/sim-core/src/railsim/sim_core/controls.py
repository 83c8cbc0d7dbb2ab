"""The driver's desk: its controls by name, and the record that holds their positions."""

from enum import IntEnum, auto
from typing import Annotated, Final, NamedTuple

from railsim.jit import Record
from railsim.schema import About, TupleVariant


class Input(IntEnum):
    """A control of the cab. Each has a position from 0 to 1."""

    Throttle = 0
    BrakeValve = auto()
    DirectBrake = auto()
    InstrumentLight = auto()
    AfbTarget = auto()
    Reverser = auto()
    TrainType = auto()
    Wipers = auto()
    Battery = auto()
    Pantograph = auto()
    MainSwitch = auto()
    Compressor = auto()
    ParkingBrake = auto()
    EpBrake = auto()
    Afb = auto()
    CabLight = auto()
    Headlights = auto()
    RoadGear = auto()
    Sifa = auto()
    PzbAcknowledge = auto()
    PzbExempt = auto()
    PzbOverride = auto()
    LzbTakeover = auto()
    LzbEnd = auto()
    LzbTest = auto()
    Horn = auto()
    Sanding = auto()
    BrakeRelease = auto()
    EngineStart = auto()
    DoorReleaseLeft = auto()
    DoorReleaseRight = auto()
    DoorClose = auto()
    Display0 = auto()
    Display1 = auto()
    Display2 = auto()
    Display3 = auto()
    Display4 = auto()
    Display5 = auto()
    Display6 = auto()
    Display7 = auto()
    EngineStop = auto()
    EmergencyValve = auto()
    PowerSource = auto()
    CabEnd = auto()
    Throttle1 = auto()
    Throttle2 = auto()
    Throttle3 = auto()
    Cutoff = auto()
    AutoCutoff = auto()
    AutoFireman = auto()
    Blower = auto()
    Damper = auto()
    Firehole = auto()
    InjectorLeft = auto()
    InjectorRight = auto()
    Shovel = auto()
    SifaIsolation = auto()
    PzbIsolation = auto()
    LzbIsolation = auto()
    GntIsolation = auto()
    Couple = auto()
    Uncouple = auto()


class DisplayKey(TupleVariant, frozen=True, tag="Display"):
    """A softkey beside a screen, as files name it."""

    key: Annotated[int, About("number of the key, taken modulo 8", at_least=0)]

    @property
    def input(self) -> Input:
        return Input(Input.Display0 + self.key % 8)


# Positions of `Input.BrakeValve`. Service braking spans FIRST_SERVICE to FULL_SERVICE.
VALVE_FILL: Final = 0.0
VALVE_RELEASE: Final = 0.15
VALVE_LAP: Final = 0.3
VALVE_FIRST_SERVICE: Final = 0.4
VALVE_FULL_SERVICE: Final = 0.9
VALVE_EMERGENCY: Final = 1.0
FULL_SERVICE_DROP_BAR: Final = 1.5


def service_position(drop_bar: float) -> float:
    """The position of the driver's brake valve that lowers the pipe by so much."""
    share = min(max(drop_bar / FULL_SERVICE_DROP_BAR, 0.0), 1.0)
    return VALVE_FIRST_SERVICE + share * (VALVE_FULL_SERVICE - VALVE_FIRST_SERVICE)


class Cab(Record):
    """Where the controls of a train's occupied cab stand."""

    throttle: float  # −1..1, negative = dynamic brake; the regulator on a steam locomotive
    throttle_1: float  # handles of drives that have their own
    throttle_2: float
    throttle_3: float
    brake_valve: float  # 0..1, see VALVE_RELEASE
    direct_brake: float  # 0..1
    afb_target: float  # share of the speed dial
    instrument_light: float
    cutoff: float  # share of the longest cutoff
    blower: float
    damper: float
    reverser: int  # −1, 0, 1, as the driver faces
    train_type: int  # 0, 1, 2 = O, M, U
    wipers: int  # off, interval, slow, fast
    power_source: int  # a DriveMode
    rear_cab: bool
    battery: bool
    pantograph: bool
    main_switch: bool
    compressor: bool
    parking_brake: bool
    ep_brake: bool
    emergency_valve: bool
    afb: bool
    cab_light: bool
    headlights: bool
    road_gear: bool
    sifa: bool
    pzb_acknowledge: bool
    pzb_exempt: bool
    pzb_override: bool
    lzb_takeover: bool
    lzb_end: bool
    lzb_test: bool
    sifa_isolated: bool
    pzb_isolated: bool
    lzb_isolated: bool
    gnt_isolated: bool
    horn: bool
    sanding: bool
    brake_release: bool
    engine_start: bool
    engine_stop: bool
    door_release_left: bool
    door_release_right: bool
    door_close: bool
    auto_cutoff: bool
    auto_fireman: bool
    firehole: bool
    injector_left: bool
    injector_right: bool
    shovel: bool
    couple: bool
    uncouple: bool
    display_0: bool
    display_1: bool
    display_2: bool
    display_3: bool
    display_4: bool
    display_5: bool
    display_6: bool
    display_7: bool


class Travel(NamedTuple):
    """How a control's position maps to its field of `Cab`."""

    field: str
    low: float = 0.0
    high: float = 1.0
    stepped: bool = False
    momentary: bool = False


def _latching(field: str) -> Travel:
    return Travel(field, stepped=True)


def _momentary(field: str) -> Travel:
    return Travel(field, stepped=True, momentary=True)


TRAVELS: Final[dict[Input, Travel]] = {
    Input.Throttle: Travel("throttle", -1),
    Input.Throttle1: Travel("throttle_1", -1),
    Input.Throttle2: Travel("throttle_2", -1),
    Input.Throttle3: Travel("throttle_3", -1),
    Input.BrakeValve: Travel("brake_valve"),
    Input.DirectBrake: Travel("direct_brake"),
    Input.InstrumentLight: Travel("instrument_light"),
    Input.AfbTarget: Travel("afb_target"),
    Input.Cutoff: Travel("cutoff"),
    Input.Blower: Travel("blower"),
    Input.Damper: Travel("damper"),
    Input.Reverser: Travel("reverser", -1, stepped=True),
    Input.TrainType: Travel("train_type", high=2, stepped=True),
    Input.Wipers: Travel("wipers", high=3, stepped=True),
    Input.PowerSource: Travel("power_source", high=2, stepped=True),
    Input.CabEnd: _latching("rear_cab"),
    Input.Battery: _latching("battery"),
    Input.Pantograph: _latching("pantograph"),
    Input.MainSwitch: _latching("main_switch"),
    Input.Compressor: _latching("compressor"),
    Input.ParkingBrake: _latching("parking_brake"),
    Input.EpBrake: _latching("ep_brake"),
    Input.EmergencyValve: _latching("emergency_valve"),
    Input.Afb: _latching("afb"),
    Input.CabLight: _latching("cab_light"),
    Input.Headlights: _latching("headlights"),
    Input.RoadGear: _latching("road_gear"),
    Input.AutoCutoff: _latching("auto_cutoff"),
    Input.AutoFireman: _latching("auto_fireman"),
    Input.Firehole: _latching("firehole"),
    Input.InjectorLeft: _latching("injector_left"),
    Input.InjectorRight: _latching("injector_right"),
    Input.SifaIsolation: _latching("sifa_isolated"),
    Input.PzbIsolation: _latching("pzb_isolated"),
    Input.LzbIsolation: _latching("lzb_isolated"),
    Input.GntIsolation: _latching("gnt_isolated"),
    Input.Sifa: _momentary("sifa"),
    Input.PzbAcknowledge: _momentary("pzb_acknowledge"),
    Input.PzbExempt: _momentary("pzb_exempt"),
    Input.PzbOverride: _momentary("pzb_override"),
    Input.LzbTakeover: _momentary("lzb_takeover"),
    Input.LzbEnd: _momentary("lzb_end"),
    Input.LzbTest: _momentary("lzb_test"),
    Input.Horn: _momentary("horn"),
    Input.Sanding: _momentary("sanding"),
    Input.BrakeRelease: _momentary("brake_release"),
    Input.EngineStart: _momentary("engine_start"),
    Input.EngineStop: _momentary("engine_stop"),
    Input.DoorReleaseLeft: _momentary("door_release_left"),
    Input.DoorReleaseRight: _momentary("door_release_right"),
    Input.DoorClose: _momentary("door_close"),
    Input.Couple: _momentary("couple"),
    Input.Uncouple: _momentary("uncouple"),
    Input.Shovel: _momentary("shovel"),
    **{Input(Input.Display0 + key): _momentary(f"display_{key}") for key in range(8)},
}


def move_control(cab: Cab, control: Input, position: float) -> None:
    """Put a control at a position; a stepped one takes the nearest detent."""
    travel = TRAVELS[control]
    value = travel.low + min(max(position, 0.0), 1.0) * (travel.high - travel.low)
    setattr(cab, travel.field, int((value + 0.5) // 1) if travel.stepped else value)


def control_position(cab: Cab, control: Input) -> float:
    """Where a control stands, from 0 to 1."""
    travel = TRAVELS[control]
    return (float(getattr(cab, travel.field)) - travel.low) / (travel.high - travel.low)
