"""What the drives' kernels read and change. A `rate` is full travels a second."""

from enum import IntEnum, auto
from typing import Annotated, Final

from railsim.jit import Record, Table
from railsim.sim_core.arithmetic import Curve
from railsim.sim_core.vehicle.drive import DriveMode

MAX_CIRCUITS: Final = 4
_PerCircuit = Annotated[Table[float], MAX_CIRCUITS]


class TractionBlock(IntEnum):
    """Why a train cannot pull."""

    None_ = 0
    NoDrive = auto()
    BatteryOff = auto()
    BatteryFlat = auto()
    PantographDown = auto()
    NoLineVoltage = auto()
    NeutralSection = auto()
    WrongSupply = auto()
    MainSwitchOpen = auto()
    EngineStopped = auto()
    LowSteam = auto()
    OtherPowerSource = auto()
    Overheated = auto()
    EmergencyBrake = auto()
    TrainProtection = auto()
    DoorsOpen = auto()
    ReverserNeutral = auto()


class Machinery(IntEnum):
    """What turns the handle into effort."""

    Table = 0
    Hyperbola = auto()  # a converter, or a diesel described by force and power alone
    TapChanger = auto()
    Hydraulic = auto()
    Generator = auto()
    Gearbox = auto()
    Hydrostatic = auto()
    Steam = auto()


class ThermalType(Record):
    heat_capacity: float  # J/K; 0 = the part does not heat
    cooling: float  # W/K
    natural_share: float
    warning: float  # °C
    limit: float
    ambient: float


class MotorType(Record):
    """All traction motors of a drive, series-wound or induction."""

    count: float  # 0 = not described
    induction: bool
    turns_per_metre: float  # rad of the rotor for a metre of track
    efficiency: float
    resistance: float
    flux_constant: float
    saturation_current: float
    max_current: float
    max_voltage: float
    fields: Curve  # y: shares of the full field, strongest first
    pullout_torque: float
    pullout_slip: float
    rated_speed: float  # m/s at which the stator runs at its rated frequency
    top_field_speed: float  # m/s at its highest
    thermal: ThermalType


class TapType(Record):
    steps: int
    rate: float
    chopper: bool
    starter_rate: float
    starter: Curve  # per position, x: share of the voltage, y: resistance for each motor
    thermal: ThermalType


class DynamicBrakeType(Record):
    max_force: float
    max_power: float
    fade_speed: float
    rate: float
    regenerative: bool
    table: Curve
    thermal: ThermalType


class RetarderType(Record):
    force_per_speed_squared: float
    max_force: float
    max_power: float
    fade_speed: float
    rate: float


class EngineType(Record):
    """Speeds in rad/s."""

    start_time: float
    idle: float  # 0 = no map
    rated: float
    overspeed: float
    torque: Curve
    speed_governed: bool
    steps: int
    droop: float
    inertia: float
    rack_rate: float


class PathType(Record):
    """Between a diesel engine and the wheels. Each kind of machinery uses its own fields."""

    turns_per_metre: float  # rad of the output shaft for a metre of track
    efficiency: float
    rate: float  # of filling, load regulator, clutch or swash plate
    shunting_factor: float  # on `turns_per_metre` in shunting gear
    count: float
    circuits: int
    fill_steps: int
    drain_rate: float
    hysteresis: float
    speed_controlled: bool
    ratio: _PerCircuit
    stall_ratio: _PerCircuit  # 0 marks a coupling
    coupling_point: _PerCircuit
    absorption: _PerCircuit
    absorption_slope: _PerCircuit
    shift_up_speed: _PerCircuit
    shift_primary_speed: _PerCircuit
    power: float  # of the generator, at its terminals
    max_voltage: float
    max_current: float
    idle_blower: float
    gears: Curve  # y: ratios
    clutch_torque: float
    shift_time: float
    shift_up: float  # rad/s
    shift_down: float
    max_force: float  # hydrostatic


class SteamType(Record):
    water_space: float  # l
    steam_space: float  # l
    working_pressure: float  # bar
    safety_valve: float
    grate_capacity: float  # kg
    max_burn: float  # kg/s
    evaporation: float  # kg of steam from a kg of coal
    blower_draught: float
    swept_per_metre: float  # m³ that the pistons sweep for a metre of track
    turns_per_metre: float
    max_cutoff: float
    back_pressure: float
    diagram_factor: float
    efficiency: float
    injector_rate: float  # l/s
    shovel_mass: float


class DriveType(Record):
    machinery: Machinery
    mode: DriveMode
    has_engine: bool
    handle: int  # 0 = the power controller
    max_force: float
    max_power: float
    top_speed: float
    pullout_speed: float
    rate: float
    table: Curve
    motor: MotorType
    tap: TapType
    brake: DynamicBrakeType
    retarder: RetarderType
    engine: EngineType
    path: PathType
    steam: SteamType


class BoilerState(Record):
    pressure: float  # bar
    water: float  # l
    fire: float  # kg on the grate
    tender_water: float
    tender_coal: float
    cutoff: float
    steam_used: float  # kg/s
    blowing_off: bool
    feeding: bool  # the fireman's injector is on
    shovel_wait: float  # s


class DriveState(Record):
    force: float  # N at the wheel, ≥ 0
    brake_force: float  # N, ≥ 0
    brake_available: float  # N at full handle
    level: float  # 0..1: the handle, after the ramp or as notch
    brake_level: float
    retarder_fill: float
    starter_level: float
    current: float  # A in one motor
    blower: float
    motor_temperature: float
    resistor_temperature: float
    brake_temperature: float
    running: bool
    shunting_gear: bool
    clutch_locked: bool
    cranking: float  # s left
    engine_speed: float  # rad/s
    rack: float
    headroom: float  # 0..1: how much of its power the engine can spare while it speeds up
    gear: int  # or circuit
    shift_wait: float
    coupling: float  # 0..1: clutch, load regulator or swash plate
    fill: _PerCircuit
    boiler: BoilerState


class SupplyType(Record):
    has_collector: bool
    systems: int  # a bit for each `Supply`
    pantograph_rate: float
    has_battery: bool
    battery_capacity: float  # A·s; 0 = never runs down
    source_voltage: float
    source_suffices: bool


class SupplyState(Record):
    live: bool  # the control circuits have power
    main_switch: bool
    generating: bool  # something can charge the battery and turn the compressor
    cranking: bool
    charge: float  # 0..1
    pantograph: float  # 0..1
    line_voltage: float  # V above the vehicle, whether or not it is collected
    fault: TractionBlock  # why the main switch is open
