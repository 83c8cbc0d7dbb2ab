"""Train physics, air brakes, train protection and interlocking for railsim."""

from railsim.sim_core.brakes.records import Retainer
from railsim.sim_core.controls import Cab, Input, service_position
from railsim.sim_core.drives.records import TractionBlock
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.physics import Environment, plain_vehicle
from railsim.sim_core.rail import RailCondition
from railsim.sim_core.shunter import Shunter, ShuntResult
from railsim.sim_core.signalling import Interlocking, Railway
from railsim.sim_core.simulation import (
    Controller,
    LeverChange,
    Simulation,
    Snapshot,
    compile_core,
    core_is_compiled,
)
from railsim.sim_core.start_up import start_up
from railsim.sim_core.units import KMH, STEP, TICK
from railsim.sim_core.vehicle.brake import BrakePosition
from railsim.sim_core.vehicle.spec import VehicleSpec
from railsim.sim_core.views import Boiler, DriveUnit, Train, Vehicle

__all__ = [
    "KMH",
    "STEP",
    "TICK",
    "Boiler",
    "BrakePosition",
    "Cab",
    "Controller",
    "DriveUnit",
    "Environment",
    "Event",
    "EventKind",
    "Input",
    "Interlocking",
    "LeverChange",
    "RailCondition",
    "Railway",
    "Retainer",
    "ShuntResult",
    "Shunter",
    "Simulation",
    "Snapshot",
    "TractionBlock",
    "Train",
    "Vehicle",
    "VehicleSpec",
    "compile_core",
    "core_is_compiled",
    "plain_vehicle",
    "service_position",
    "start_up",
]
