"""A drive, as users of the library see it."""

from typing import NamedTuple

from railsim.sim_core.drives.records import DriveState, DriveType, Machinery
from railsim.sim_core.drives.steam import GLASS_BOTTOM, GLASS_TOP
from railsim.sim_core.packing import Tables
from railsim.sim_core.units import RPM
from railsim.sim_core.vehicle.drive import Drive


class Boiler(NamedTuple):
    """The gauges of a steam locomotive at one moment."""

    pressure: float  # bar
    water_glass: float  # 0 at its bottom, 1 at its top; the water may be beyond either
    fire: float  # share of the grate's capacity
    cutoff: float  # share of the stroke
    steam_used: float  # kg/s
    blowing_off: bool
    tender_water: float  # l
    tender_coal: float  # kg


class DriveUnit:
    """A live view of one of a vehicle's drives."""

    def __init__(self, tables: Tables, vehicle: int, number: int) -> None:
        row = tables.vehicles.rows[tables.row_of[vehicle]]
        self._tables = tables
        self._index = row.first_drive + number
        self._kind_index = tables.kinds.rows[row.kind].first_drive + number
        self.spec: Drive = tables.specs[row.kind].fitted_drives[number]

    @property
    def _row(self) -> DriveState:
        return self._tables.drives.rows[self._index]

    @property
    def _kind(self) -> DriveType:
        return self._tables.drive_kinds.rows[self._kind_index]

    @property
    def force(self) -> float:
        """Its effort at the wheel before the adhesion limit; never negative."""
        return self._row.force

    @property
    def brake_force(self) -> float:
        """Its electric brake and retarder before the adhesion limit."""
        return self._row.brake_force

    @property
    def level(self) -> float:
        """How far it has followed the handle, from 0 to 1."""
        return self._row.level

    @property
    def notch(self) -> float:
        """Of a tap changer, fractional while it moves; 0 on any other drive."""
        return self._row.level * self._kind.tap.steps

    @property
    def notch_count(self) -> int:
        """Of a tap changer; 0 on any other drive."""
        return int(self._kind.tap.steps)

    @property
    def motor_current(self) -> float:
        """In one traction motor; 0 if the file does not describe it electrically."""
        return self._row.current

    @property
    def temperature(self) -> float:
        """Of its hottest part, in °C."""
        row = self._row
        return max(row.motor_temperature, row.resistor_temperature, row.brake_temperature)

    @property
    def hot(self) -> bool:
        """A part is so hot that it is derated."""
        row, kind = self._row, self._kind
        parts = (
            (kind.motor.thermal, row.motor_temperature),
            (kind.tap.thermal, row.resistor_temperature),
            (kind.brake.thermal, row.brake_temperature),
        )
        return any(part.heat_capacity and degrees > part.warning for part, degrees in parts)

    @property
    def has_engine(self) -> bool:
        return self._kind.has_engine

    @property
    def engine_running(self) -> bool:
        return self._kind.has_engine and self._row.running

    @property
    def engine_cranking(self) -> bool:
        return self._row.cranking > 0

    @property
    def engine_rpm(self) -> float:
        """On a steam locomotive, that of the driving wheels."""
        return self._row.engine_speed / RPM

    @property
    def fuel_rack(self) -> float:
        return self._row.rack

    @property
    def gear(self) -> int:
        """The gear or hydraulic circuit in use, from 0."""
        return self._row.gear

    @property
    def fill(self) -> float:
        """Of that circuit; on other diesels, how far clutch, regulator or pump are engaged."""
        row = self._row
        return row.fill[row.gear] if self._kind.machinery == Machinery.Hydraulic else row.coupling

    @property
    def shunting_gear(self) -> bool:
        return self._row.shunting_gear

    @property
    def boiler(self) -> Boiler | None:
        kind, boiler = self._kind, self._row.boiler
        if kind.machinery != Machinery.Steam:
            return None
        level = boiler.water / kind.steam.water_space
        return Boiler(
            pressure=boiler.pressure,
            water_glass=(level - GLASS_BOTTOM) / (GLASS_TOP - GLASS_BOTTOM),
            fire=boiler.fire / kind.steam.grate_capacity,
            cutoff=boiler.cutoff,
            steam_used=boiler.steam_used,
            blowing_off=boiler.blowing_off,
            tender_water=boiler.tender_water,
            tender_coal=boiler.tender_coal,
        )
