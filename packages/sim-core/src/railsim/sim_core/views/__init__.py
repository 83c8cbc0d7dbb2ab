"""Typed views of the state. Units are SI, and pressures bar."""

from railsim.sim_core.views.drive import Boiler, DriveUnit
from railsim.sim_core.views.train import Train
from railsim.sim_core.views.vehicle import Vehicle

__all__ = ["Boiler", "DriveUnit", "Train", "Vehicle"]
