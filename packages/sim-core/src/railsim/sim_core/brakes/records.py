"""What the brake's kernels read and change."""

from enum import IntEnum

from railsim.jit import Record
from railsim.sim_core.arithmetic import Curve
from railsim.sim_core.vehicle.brake import BrakePosition


class Retainer(IntEnum):
    """Settings of the retaining valve, which keeps a train braked while it recharges downhill."""

    Off = 0
    Slow = 1  # releases at a quarter of the rate
    Low = 2  # keeps 0.7 bar
    High = 3  # keeps 1.4 bar


class BrakeType(Record):
    """The brake equipment of a kind of vehicle. A vacuum counts as a positive pressure."""

    vacuum: bool
    graduated: bool
    has_release_button: bool
    fed_from_main: bool
    blends: bool
    holds_lap: bool
    spring_parking: bool
    high_stage_in_emergency: bool
    ep_vents_pipe: bool
    has_emergency_valve: bool
    released_pressure: float
    response_drop: float
    full_service_drop: float
    emergency_pressure: float  # below it the pipe counts as vented
    pipe_volume: float  # l
    pipe_friction: float  # the flow q loses friction·q²/p a second, at the absolute pressure p
    leak_rate: float  # share of the pipe's pressure lost in a second
    auxiliary_volume: float  # l
    cylinder_volume: float  # l
    main_volume: float  # l
    compressor_delivery: float  # l/s
    high_stage: float
    high_stage_speed: float  # m/s
    direct_pressure: float  # 0 = no direct brake
    pressure_limit: float
    parking_force: float  # N
    ep_apply_rate: float  # bar/s; 0 = no ep brake
    ep_release_rate: float
    ep_steps: int
    friction_rise: float  # s/m
    friction_curve: Curve  # relative to standing; replaces the formula if it has points


class BrakeSetting(Record):
    """What follows from the handles on a vehicle's side and from its load."""

    position: BrakePosition
    retainer: Retainer
    hand_brake: bool
    emergency_valve: bool
    front_cock_open: bool
    rear_cock_open: bool
    full_pressure: float
    apply_time: float  # s
    release_time: float  # s
    retained_pressure: float
    recharge_rate: float  # bar/s of the auxiliary reservoir
    force_per_bar: float  # N, standing
    rapid_factor: float  # on the force above 60 km/h
    friction_fall: float  # s/m
    track_brake_force: float  # N
    braked_weight: float  # kg


class BrakeState(Record):
    pipe: float
    hose_flow: float  # l/s to the next vehicle
    hose_conductance: float  # l/s² that a bar of difference adds to the flow; 0 = not joined
    open_ends: float  # how many hoses or emergency valves blow into the open
    air_used: float  # l let out or put into the cylinder so far
    reference: float  # follows the pipe down too slowly to hide an application
    chamber: float  # bar of pipe pressure that the accelerating chamber has swallowed
    auxiliary: float
    automatic: float  # what the control valve asks for
    direct: float
    ep: float
    cylinder: float
    applied: bool  # single-release valves: applied, not releasing
    compressor_running: bool
    turning_point: float  # single-release valves: lowest pipe if applied, else highest
    cancelled_drop: float  # the application that the release button took off
    parking: float  # 0..1
    track_brake: float  # 0..1
    main: float
    air_delivered: float  # l that the compressor has made so far
    wheel_force: float  # N asked of the wheels by cylinder and parking brake
    automatic_force: float  # N, the part of it that blending may hand to the drive
    rail_force: float  # N of the track brake
    setting: BrakeSetting


class DriversValve(Record):
    fitted: bool
    pipe_open: bool  # it blows off somewhere; the flow monitor then shuts the feed and the power
    equalising: float  # the pressure that the valve is bringing the pipe to
    service_share: float  # 0..1 of a full application, as the ep brake is told
    air_source: int  # the vehicle whose main reservoir feeds the train
