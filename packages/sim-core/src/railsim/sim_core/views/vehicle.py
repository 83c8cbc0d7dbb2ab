"""A vehicle, as users of the library see it."""

import math

from railsim.schema import InputError
from railsim.sim_core import formation
from railsim.sim_core.brakes.packing import adjust_brake
from railsim.sim_core.brakes.records import Retainer
from railsim.sim_core.drives.records import TractionBlock
from railsim.sim_core.motion.track import position_of
from railsim.sim_core.packing import Tables
from railsim.sim_core.records import VehicleState
from railsim.sim_core.units import GRAVITY, KMH
from railsim.sim_core.vehicle.brake import BrakePosition
from railsim.sim_core.vehicle.spec import VehicleSpec
from railsim.sim_core.views.drive import DriveUnit
from railsim.track_model import TrackPosition

_HUNTING_WAVELENGTH = 17.0  # m; Klingel's formula for a usual wheel profile
_HUNTING_AMPLITUDE = 0.004  # m at 160 km/h

SLIPPING = 0.3
"""The `slip` from which a lamp or a desk shows it, in m/s."""


class Vehicle:
    """A live view. Its setters are what staff do by hand beside the train."""

    def __init__(self, tables: Tables, index: int) -> None:
        self._tables = tables
        self.index = index
        """Among all vehicles of the simulation; it never changes."""

    def __repr__(self) -> str:
        return f"<Vehicle {self.index} {self.spec.name!r}>"

    @property
    def _row(self) -> VehicleState:
        return self._tables.vehicles.rows[self._tables.row_of[self.index]]

    def _refresh(self) -> None:
        row, tables = self._row, self._tables
        adjust_brake(row.brake.setting, self.spec, row.mass)
        for number in range(tables.trains.count):
            train = tables.trains.rows[number]
            if 0 <= tables.row_of[self.index] - train.first_vehicle < train.vehicle_count:
                formation.refresh_train(tables, train)

    @property
    def spec(self) -> VehicleSpec:
        return self._tables.specs[self._row.kind]

    @property
    def position(self) -> TrackPosition:
        """Of its middle, facing the way that its own front does."""
        position = position_of(self._row.cursor)
        return position.reversed() if self.reversed else position

    @property
    def reversed(self) -> bool:
        """It was coupled on the other way round. Speeds, forces and doors are still the train's."""
        return self._row.reversed

    @property
    def speed(self) -> float:
        return self._row.speed

    @property
    def distance(self) -> float:
        """How far it is from where it started, along the track and signed."""
        return self._row.distance

    @property
    def line_speed(self) -> float:
        """The permitted speed of the track under its middle."""
        return self._tables.spans[self._row.cursor.span].speed_limit

    @property
    def sway(self) -> float:
        """How far hunting has shifted the body to the right, in m."""
        row = self._row
        amplitude = _HUNTING_AMPLITUDE * (1 + self.spec.hunting) * abs(row.speed) / (160 * KMH)
        return amplitude * math.sin(math.tau * row.distance / _HUNTING_WAVELENGTH + self.index)

    @property
    def tilt(self) -> float:
        """How far a tilting body leans into the curve beyond the cant; radians, + to the left."""
        row = self._row
        span = self._tables.spans[row.cursor.span]
        curvature = span.curvature + span.curvature_rate * (row.cursor.s - span.start)
        # The cant takes about half of the lateral acceleration.
        wanted = math.atan(row.speed**2 * curvature * row.cursor.direction / GRAVITY) / 2
        most = math.radians(self.spec.tilt_angle_deg)
        return min(max(wanted, -most), most)

    @property
    def mass(self) -> float:
        return self._row.mass

    @property
    def payload(self) -> float:
        """In kg, capped by the spec's `max_payload`."""
        return self._row.mass - self.spec.mass_empty

    @payload.setter
    def payload(self, kilograms: float) -> None:
        if not 0 <= kilograms < math.inf:
            raise InputError(f"{self.spec.name}: a payload cannot be {kilograms} kg")
        self._tables.set_payload(self._tables.row_of[self.index], kilograms)
        self._refresh()

    def take_load(self, index: int) -> None:
        """Put on one of the spec's `loads`."""
        if not 0 <= index < len(self.spec.loads):
            raise InputError(
                f"{self.spec.name} has {len(self.spec.loads)} loads, so no load {index}"
            )
        self.payload = self.spec.loads[index].mass

    @property
    def coupler_force(self) -> float:
        """In the coupling behind it; tension is positive."""
        return self._row.joint.force

    @property
    def coupler_stretch(self) -> float:
        """Of the coupling behind it, from the middle of its free play."""
        return self._row.joint.stretch

    @property
    def tractive_effort(self) -> float:
        """At the rail; the dynamic brake counts against the movement."""
        row = self._row
        return row.rail_traction - math.copysign(self.dynamic_brake_force, row.speed)

    @property
    def brake_force(self) -> float:
        """Of all its brakes at the rail; at a stand, what they could hold."""
        return self._row.rail_braking

    @property
    def dynamic_brake_force(self) -> float:
        row = self._row
        return min(row.dynamic_brake, row.rail_braking) if row.speed else 0.0

    @property
    def track_brake_force(self) -> float:
        return self._row.brake.rail_force

    @property
    def slip(self) -> float:
        """Of its worst axle in m/s: positive while it spins, negative while it slides."""
        return self._row.slip

    @property
    def axle_slips(self) -> tuple[float, ...]:
        row = self._row
        count = self._tables.kinds.rows[row.kind].axle_count
        return tuple(self._tables.axles.rows[row.first_axle + n].slip for n in range(count))

    @property
    def sanding(self) -> bool:
        return self._row.sanding

    @property
    def pipe_pressure(self) -> float:
        """With a vacuum brake, the depth of the vacuum."""
        return self._row.brake.pipe

    @property
    def cylinder_pressure(self) -> float:
        """The highest of the automatic, direct and ep brake, before any blending."""
        return self._row.brake.cylinder

    @property
    def automatic_pressure(self) -> float:
        """The automatic brake's part of `cylinder_pressure`."""
        return min(self._row.brake.automatic, self._row.brake.cylinder)

    @property
    def auxiliary_reservoir_pressure(self) -> float:
        return self._row.brake.auxiliary

    @property
    def main_reservoir_pressure(self) -> float:
        return self._row.brake.main

    @property
    def air_used(self) -> float:
        """Litres of free air that it has vented, leaked or put into its cylinders."""
        return self._row.brake.air_used

    @property
    def air_delivered(self) -> float:
        """Litres of free air that its compressor has made."""
        return self._row.brake.air_delivered

    @property
    def compressor(self) -> bool:
        """It is delivering."""
        return self._row.brake.compressor_running

    @property
    def parking_brake(self) -> float:
        """How far it is applied, from 0 to 1."""
        return self._row.brake.parking

    @property
    def hand_brake(self) -> bool:
        """The parking brake is wound on at the vehicle, whatever the cab says."""
        return self._row.brake.setting.hand_brake

    @hand_brake.setter
    def hand_brake(self, applied: bool) -> None:
        if applied and not self.spec.brake.parking_force:
            raise InputError(f"{self.spec.name} has no parking brake")
        self._row.brake.setting.hand_brake = applied
        self._refresh()

    @property
    def brake_position(self) -> BrakePosition:
        return BrakePosition(self._row.brake.setting.position)

    @brake_position.setter
    def brake_position(self, position: BrakePosition) -> None:
        self._row.brake.setting.position = BrakePosition(position)
        self._refresh()

    @property
    def retainer(self) -> Retainer:
        return Retainer(self._row.brake.setting.retainer)

    @retainer.setter
    def retainer(self, setting: Retainer) -> None:
        if setting != Retainer.Off and not self.spec.brake.has_retainer:
            raise InputError(f"{self.spec.name} has no retaining valve")
        self._row.brake.setting.retainer = Retainer(setting)
        self._refresh()

    @property
    def angle_cocks(self) -> tuple[bool, bool]:
        """Whether the front and the rear one are open. An open one at a train's end vents it."""
        setting = self._row.brake.setting
        return setting.front_cock_open, setting.rear_cock_open

    @angle_cocks.setter
    def angle_cocks(self, are_open: tuple[bool, bool]) -> None:
        setting = self._row.brake.setting
        setting.front_cock_open, setting.rear_cock_open = are_open
        self._refresh()

    @property
    def emergency_valve(self) -> bool:
        """The vehicle's own handle is pulled, as by a passenger."""
        return self._row.brake.setting.emergency_valve

    @emergency_valve.setter
    def emergency_valve(self, pulled: bool) -> None:
        if pulled and not self.spec.brake.has_emergency_valve:
            raise InputError(f"{self.spec.name} has no emergency valve")
        self._row.brake.setting.emergency_valve = pulled
        self._refresh()

    @property
    def drives(self) -> tuple[DriveUnit, ...]:
        count = self._tables.kinds.rows[self._row.kind].drive_count
        return tuple(DriveUnit(self._tables, self.index, number) for number in range(count))

    @property
    def traction_block(self) -> TractionBlock:
        """Why it cannot pull; `None_` if it can."""
        powered = self._tables.kinds.rows[self._row.kind].drive_count
        return TractionBlock(self._row.block) if powered else TractionBlock.NoDrive

    @property
    def battery(self) -> bool:
        """Its control circuits have power."""
        return self._row.supply.live

    @property
    def battery_charge(self) -> float:
        return self._row.supply.charge

    @property
    def battery_voltage(self) -> float:
        """It sags as the charge falls, and while the starter turns."""
        supply = self._row.supply
        sag = 0.15 * (1 - supply.charge) + 0.25 * supply.cranking
        return self.spec.supply.battery_voltage * (1 - sag)

    @property
    def has_pantograph(self) -> bool:
        return self._tables.kinds.rows[self._row.kind].supply.has_collector

    @property
    def pantograph(self) -> float:
        """From 0, lowered, to 1, at the wire."""
        return self._row.supply.pantograph

    @property
    def main_switch(self) -> bool:
        return self._row.supply.main_switch

    @property
    def line_voltage(self) -> float:
        """Of the wire above a powered vehicle, whether or not its pantograph is up."""
        return self._row.supply.line_voltage

    @property
    def door_left(self) -> float:
        """From 0, shut, to 1, open; left as seen towards the front of the train."""
        return self._row.door_left

    @property
    def door_right(self) -> float:
        return self._row.door_right

    @property
    def aux(self) -> tuple[float, ...]:
        """The four free outputs of its logic."""
        return tuple(self._row.aux)
