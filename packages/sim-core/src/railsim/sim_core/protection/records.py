"""The state of a train's protection, and what it reads from train and track.

Speeds are m/s. A field named `…_at`, `…_from` or `…_until` is a reading of `Protection.odometer`,
so that nothing has to count down; a timer is seconds.
"""

from enum import IntEnum, auto
from typing import Annotated, Final

from railsim.jit import Record, Table, kernel
from railsim.sim_core.protection.causes import Cause
from railsim.sim_core.protection.spec import PzbVariant, SifaKind, TrainCategory

STANDSTILL: Final = 0.1
LOGGED_INTERVENTIONS: Final = 8


class Alert(IntEnum):
    """What sounds in the cab. Of several, the highest."""

    Silent = 0
    KeyTone = auto()  # while Wachsam, Frei or Befehl is held
    Warning = auto()  # too fast, or something waits to be acknowledged
    Horn = auto()  # Sifa
    ForcedBraking = auto()


class Sensors(Record):
    """What the train tells its protection in each step."""

    speed: float  # never negative
    travel: float  # m in this step, never negative
    pipe_pressure: float  # bar
    powered: bool  # the battery is on


class SignalState(Record):
    """What a signal means to the magnets that are wired to it."""

    stop: bool  # 2000 Hz and 500 Hz are live
    very_slow: bool  # 30 km/h or less: 500 Hz is live
    restrictive: bool  # 1000 Hz is live…
    trap_speed: float  # …for trains faster than this


class Transmitter(IntEnum):
    """What a device tells a passing train."""

    Nothing = 0
    Magnet500Hz = auto()
    Magnet1000Hz = auto()
    Magnet2000Hz = auto()
    Cable = auto()
    BlockLimit = auto()
    Balise = auto()


class DeviceRecord(Record):
    """A lineside device, as trains read it."""

    facing: int  # +1 along rising s, −1 against, 0 both
    neutral_length: float  # m; above 0 for a neutral section
    number: int  # in the network's list
    transmitter: Transmitter
    signal: int  # switches the magnet; −1 if it is always live
    live_when_restrictive: bool  # else when its signal is at stop
    length: float  # m of cable, or of a balise's validity
    is_last: bool  # of its LZB or GNT area
    speed: float
    target_speed: float
    target_distance: float


class Pzb(Record):
    fitted: bool
    variant: PzbVariant
    highest_category: TrainCategory
    acknowledge_time: float
    vehicle_speed: float  # the vehicle's own maximum

    category: TrainCategory
    category_switch: int  # where the switch stood when it was last obeyed
    braking: Cause
    limit: float
    too_fast: bool
    was_forward: bool
    was_exempt_pressed: bool

    acknowledge_timer: float  # above 0 while a 1000 Hz magnet waits for Wachsam
    acknowledge_held_from: float
    lamps_wait: bool  # for Wachsam to be let go
    blank_timer: float  # the yellow lamp goes out briefly for a further magnet
    yellow_until: float
    flashing_until: float

    hz1000_time: float  # since the curve began
    hz1000_until: float
    hz1000_slow_time: float
    release_from: float
    released: bool
    restrictive_until: float
    start_programme: bool  # the restrictive supervision is the start programme
    start_unseen: bool  # and has not shown itself yet

    hz500_at: float
    hz500_until: float
    hz500_slow_time: float
    hz500_restrictive: bool

    overriding: bool  # a 2000 Hz magnet was passed with Befehl, which is still held


class SifaStage(IntEnum):
    Quiet = 0
    Lamp = auto()
    Horn = auto()
    Braking = auto()


class Sifa(Record):
    fitted: bool
    kind: SifaKind

    stage: SifaStage
    stage_time: float
    stage_from: float
    was_pressed: bool
    held_time: float  # how long the control has been as it is
    is_pedal: bool  # the driver holds it down, as opposed to tapping a key
    press_timer: float  # until a press counts again


class LzbPhase(IntEnum):
    Ready = 0
    Guiding = auto()
    FailureAlarm = auto()  # transmission lost, not acknowledged yet
    FailureSlowing = auto()  # acknowledged; the second acknowledgement is due at the failure speed
    Failed = auto()  # running on signals, until the takeover key


class Telegram(Record):
    """What the LZB centre last told the train."""

    valid: bool
    ceiling: float  # permitted speed where the train is
    target_at: float
    target_speed: float  # the ceiling if nothing ahead restricts
    sight: float  # m that the display looks ahead
    deceleration: float  # m/s² of the permitted curve
    emergency_deceleration: float
    end_at: float  # of the LZB area; infinite if out of sight
    magnets_binding: bool  # no block markers: signals and PZB still protect the train
    substitute: bool  # the next main signal shows Zs 1


class Lzb(Record):
    fitted: bool
    telegram: Telegram

    phase: LzbPhase
    braking: Cause
    permitted: float
    too_fast: bool
    logon_timer: float  # a train that appears at speed has this long to hear from a centre
    cable_until: float
    cable_device: int  # the last one passed
    rear_cab: bool  # the cab that guidance belongs to
    was_key_pressed: bool
    response_timer: float
    end_announced: bool
    end_acknowledged: bool
    failure_speed: float
    failure_limit: float  # falls to the failure speed
    overrun: bool
    on_sight: bool  # passing a stop on a written order
    order_at: float  # that stop


class Gnt(Record):
    fitted: bool

    supervising: bool
    fault: bool
    braking: Cause
    permitted: float
    too_fast: bool
    profile_speed: float
    valid_until: float
    target_at: float  # infinite without a target
    target_speed: float


class TrainData(Record):
    """What the driver enters before a run."""

    length: float
    max_speed: float
    brake_percentage: float
    freight_brake: bool


class Protection(Record):
    """A train's protection. The rest of the simulation needs only the first six fields."""

    emergency_brake: bool  # vent the brake pipe
    traction_cut: bool
    supervised_speed: float  # infinite if none
    guided_speed: float  # cap for the AFB; infinite if none
    alert: Alert
    interventions: int

    fitted: bool
    powered: bool
    power_lost: bool  # while moving
    throttle_locked: bool  # after a forced braking, until the throttle has been at zero
    test_timer: float  # above 0 during the function test
    odometer: float
    speed: float
    pipe_low: bool
    pzb_isolated: bool
    sifa_isolated: bool
    lzb_isolated: bool
    gnt_isolated: bool
    data: TrainData

    pzb: Pzb
    sifa: Sifa
    lzb: Lzb
    gnt: Gnt

    # Rings of the latest interventions, indexed by their number.
    logged_cause: Annotated[Table[float], LOGGED_INTERVENTIONS]
    logged_speed: Annotated[Table[float], LOGGED_INTERVENTIONS]
    logged_limit: Annotated[Table[float], LOGGED_INTERVENTIONS]


@kernel
def log_intervention(protection: Protection, cause: Cause, limit: float) -> Cause:
    """Count a forced braking, and hand its cause back for the system to hold on to."""
    slot = protection.interventions % LOGGED_INTERVENTIONS
    protection.logged_cause[slot] = cause.value
    protection.logged_speed[slot] = protection.speed
    protection.logged_limit[slot] = limit
    protection.interventions += 1
    return cause
