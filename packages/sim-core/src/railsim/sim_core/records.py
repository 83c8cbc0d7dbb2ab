"""The fixed `Model` and the changing `State`, which are all that the step knows.

Along a train, positive is towards vehicle 0: speeds, forces and distances are signed that way.
"""

from typing import Annotated, NamedTuple

from railsim.jit import Record, Table
from railsim.sim_core.arithmetic import Curve, Point
from railsim.sim_core.brakes.records import BrakeState, BrakeType, DriversValve
from railsim.sim_core.controls import Cab
from railsim.sim_core.drives.records import (
    DriveState,
    DriveType,
    SupplyState,
    SupplyType,
    TractionBlock,
)
from railsim.sim_core.events import EventRow, World
from railsim.sim_core.motion.track import Cursor, Link, Mark, Span
from railsim.sim_core.protection.records import DeviceRecord, Protection, Sensors, SignalState
from railsim.sim_core.signalling.switches import SwitchState
from railsim.sim_core.vehicle.spec import DoorControl, SlipProtection


class VehicleType(Record):
    """What all vehicles of one spec share."""

    davis_a: float
    davis_b: float
    davis_c: float
    gravity: float
    curve_factor: float
    slip_protection: SlipProtection
    sand_factor: float  # on the adhesion; 1 = no sander
    drive_strain: float  # force on the worst driven axle per load on it, for a unit of each
    first_axle: int
    axle_count: int
    first_drive: int
    drive_count: int
    drive_modes: int  # a bit for each `DriveMode`
    first_mode: int
    first_operation: int
    operation_count: int
    has_air_supply: bool
    has_doors: bool
    has_afb: bool
    has_dynamic_brake: bool
    dial_speed: float
    door_control: DoorControl
    brake: BrakeType
    supply: SupplyType


class AxleType(Record):
    load_share: float
    drive_share: float


class AxleState(Record):
    slip: float  # m/s by which the tread outruns the train; negative while it slides


class Operation(Record):
    """One step of a vehicle's logic. Operands count within the vehicle; −1 reads as 0."""

    code: int
    choice: int
    a: int
    b: int
    c: int
    numbers: Annotated[Table[float], 5]
    curve: Curve


class OperationState(Record):
    value: float
    memory: float
    previous: float


class Joint(Record):
    """The coupling behind a vehicle."""

    stretch: float  # m; 0 is the middle of the free play
    force: float  # N, tension positive
    half_slack: float
    draw_stiffness: float
    buffer_stiffness: float
    damping: float
    friction_damping: float  # N·s/m with which the gear's friction sets in
    breaking_force: float
    lasting_push: float  # N on the buffers, smoothed over about a second
    broken: bool


class VehicleState(Record):
    kind: int
    identity: int  # its row changes when trains are joined; this does not
    reversed: bool  # its own front looks to the rear of the train
    speed: float
    distance: float
    mass: float
    inertia: float  # kg, with the rotating masses
    slope_force: float
    curve_resistance: float
    traction: float  # N that the drives ask of the wheels
    dynamic_brake: float  # N, ≥ 0
    rail_traction: float  # N of the traction that reaches the rail
    rail_braking: float  # N of all braking that does, ≥ 0
    slip: float  # of the worst axle
    sanding: bool
    cursor: Cursor  # its middle
    joint: Joint
    brake: BrakeState
    supply: SupplyState
    block: int  # a `TractionBlock`
    door_left: float  # 0..1, as seen towards vehicle 0
    door_right: float
    logic_sanding: bool
    logic_blower: float
    aux: Annotated[Table[float], 4]
    first_axle: int
    first_drive: int
    first_operation: int


class TrainEnd(Record):
    """The ends of all trains are numbered 2·train for the front and 2·train + 1 for the rear."""

    cursor: Cursor
    halted: bool  # against a buffer stop or a switch
    touching: bool
    next_on_edge: int  # chains the ends on one edge while contacts are sought
    facing_end: int  # of another train, close ahead; −1 if none
    gap: float  # to it; negative while the buffers are compressed
    push: float  # N with which it presses this train inward


class Doors(Record):
    fitted: bool  # the train has a door control and doors that obey it
    released_left: bool  # as seen towards vehicle 0
    released_right: bool
    unlocked: bool
    since_command: float  # s
    bus_start: float  # s until the train bus has found its vehicles


class Command(Record):
    """What the cab asks of the train in this step, after the AFB, logic and interlocks."""

    handle: float
    direction: float  # of the effort: −1, 0 or 1
    brake_share: float  # of a full service application, besides the driver's
    direct_brake: float
    emergency: bool
    block: TractionBlock  # a reason that holds for the whole train
    afb_trim: float
    afb_target: float
    afb_target_fall: float  # m/s² at which the guided speed is coming down


class TrainState(Record):
    in_service: bool
    moving: bool
    has_logic: bool
    generating: bool
    resting_steps: int  # for which it has been stabled
    first_vehicle: int
    vehicle_count: int
    cab_vehicle: int  # index in the state's vehicles
    cab_direction: float  # +1 if the driver looks towards vehicle 0
    sensor_at_front: bool  # the end that reads the devices of the train protection
    speed: float  # of the centre of inertia
    acceleration: float  # smoothed over about a second
    odometer: float
    top_speed: float  # the highest so far, in either direction
    inertia: float
    speed_limit: float  # the lowest under the train
    service_deceleration: float  # m/s² of a full service application
    energy: float  # J of traction at the wheel
    recovered_energy: float  # J of regenerative braking
    neutral_section: float  # m still to run without supply
    block: int  # a `TractionBlock`
    interventions: int  # as last announced
    front: TrainEnd
    rear: TrainEnd
    cab: Cab
    command: Command
    valve: DriversValve
    doors: Doors
    sensors: Sensors
    protection: Protection


class EdgeState(Record):
    first_end: int  # 1 + the first train end on it while contacts are sought, else 0


class Model(NamedTuple):
    """Fixed during a step."""

    spans: Table[Span]
    links: Table[Link]
    marks: Table[Mark]
    devices: Table[DeviceRecord]
    vehicles: Table[VehicleType]
    axles: Table[AxleType]
    drives: Table[DriveType]
    operations: Table[Operation]
    points: Table[Point]


class State(NamedTuple):
    """With the snapshots of the tick's participants, all that decides the future."""

    world: Table[World]
    trains: Table[TrainState]
    vehicles: Table[VehicleState]
    axles: Table[AxleState]
    drives: Table[DriveState]
    operations: Table[OperationState]
    switches: Table[SwitchState]
    signals: Table[SignalState]
    edges: Table[EdgeState]
    events: Table[EventRow]
