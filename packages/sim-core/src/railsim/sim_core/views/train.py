"""A train, as users of the library see it."""

from typing import TYPE_CHECKING

from railsim.sim_core import formation
from railsim.sim_core.controls import Cab, Input, control_position
from railsim.sim_core.drives.records import TractionBlock
from railsim.sim_core.motion.track import position_of
from railsim.sim_core.protection import ProtectionView
from railsim.sim_core.records import TrainState, VehicleState
from railsim.sim_core.vehicle.logic import AuxSink
from railsim.sim_core.views.vehicle import Vehicle
from railsim.track_model import TrackPosition

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation

_VALVE_DELAY = 1.3  # s; half the time in which the driver's valve makes a full application
_SERVICE_SPREAD = 100.0  # m/s at which a full service application takes hold along the train


class Train:
    """A live view. Speeds and forces are positive towards vehicle 0."""

    def __init__(self, simulation: "Simulation", index: int, number: str) -> None:
        self._simulation = simulation
        self._tables = simulation.tables
        self.index = index
        self.number = number

    def __repr__(self) -> str:
        return f"<Train {self.index} {self.number!r} at {self.speed * 3.6:.1f} km/h>"

    @property
    def label(self) -> str:
        """What messages call it: its number, or else its index."""
        return self.number or str(self.index)

    @property
    def record(self) -> TrainState:
        """The raw row, for railsim's own packages. It is stale once another train is added."""
        return self._tables.trains.rows[self.index]

    @property
    def _rows(self) -> list[VehicleState]:
        return formation.rows_of(self._tables, self.record)

    def set_control(self, control: Input, position: float) -> None:
        """Move a control to a position from 0 to 1, where it stays."""
        self._simulation.set_control(self, control, position)

    def enter_train_data(self) -> None:
        """Set the PZB to the category that the brakes allow. It starts in the vehicle's own."""
        formation.enter_train_data(self._tables, self.record, keep_category=False)

    def control(self, control: Input) -> float:
        return control_position(self.record.cab, control)

    @property
    def cab(self) -> Cab:
        """The controls in their own units, to be read only."""
        return self.record.cab

    @property
    def cab_vehicle(self) -> Vehicle:
        return Vehicle(self._tables, self._tables.vehicles.rows[self.record.cab_vehicle].identity)

    @property
    def cab_direction(self) -> int:
        """+1 if the driver looks towards the front of the train, −1 from the rear cab."""
        return int(self.record.cab_direction)

    @property
    def vehicles(self) -> tuple[Vehicle, ...]:
        """Front first. A train that has been coupled to another has none."""
        return tuple(Vehicle(self._tables, row.identity) for row in self._rows)

    @property
    def in_service(self) -> bool:
        return self.record.in_service

    @property
    def front(self) -> TrackPosition:
        return position_of(self.record.front.cursor)

    @property
    def lead_point(self) -> TrackPosition:
        """The middle of its first vehicle, by which stops and a scenario's triggers go."""
        return position_of(self._tables.vehicles.rows[self.record.first_vehicle].cursor)

    @property
    def rear(self) -> TrackPosition:
        """It faces the same way as `front`."""
        return position_of(self.record.rear.cursor)

    @property
    def bogies(self) -> list[tuple[TrackPosition, TrackPosition]]:
        """For each vehicle its leading and its trailing one, facing the way that `front` does."""
        network, switches = self._simulation.railway.network, self._simulation.interlocking.switches
        pairs = []
        for row in self._rows:
            middle, pivot = position_of(row.cursor), self._tables.specs[row.kind].pivot_distance
            ahead, behind = (network.advance(middle, way * pivot, switches) for way in (1, -1))
            pairs.append((ahead, behind))
        return pairs

    @property
    def edges(self) -> tuple[int, ...]:
        """Those that any part of it is on."""
        return self._simulation.roster.occupancy.edges_under(self.index)

    @property
    def speed(self) -> float:
        return self.record.speed

    @property
    def acceleration(self) -> float:
        """Smoothed over about a second."""
        return self.record.acceleration

    @property
    def distance(self) -> float:
        """Metres run, in either direction."""
        return self.record.odometer

    @property
    def top_speed(self) -> float:
        """The highest that it has reached, in either direction."""
        return max(self.record.top_speed, abs(self.speed))

    @property
    def speed_limit(self) -> float:
        """The lowest permitted speed of the track under any part of it, or what the GNT grants."""
        return max(self.record.speed_limit, self.protection.granted_speed)

    @property
    def mass(self) -> float:
        return sum(row.mass for row in self._rows)

    @property
    def length(self) -> float:
        return self.record.protection.data.length

    @property
    def max_speed(self) -> float:
        """That of its slowest vehicle."""
        return self.record.protection.data.max_speed

    @property
    def brake_percentage(self) -> float:
        return self.record.protection.data.brake_percentage

    @property
    def service_deceleration(self) -> float:
        """What a full service application gives on the level, at 70 % of its top speed."""
        return self.record.service_deceleration

    @property
    def brake_delay(self) -> float:
        """The dead time that is as good as the gradual build-up of a full service application."""
        filling = max(row.brake.setting.apply_time for row in self._rows) / 2
        return _VALVE_DELAY + filling + self.length / _SERVICE_SPREAD / 2

    @property
    def tractive_effort(self) -> float:
        """At the rail; the dynamic brake counts against the movement."""
        return sum(vehicle.tractive_effort for vehicle in self.vehicles)

    @property
    def handle(self) -> float:
        """The demand on the drives from −1 to 1, after the AFB and the vehicle's logic."""
        return self.record.command.handle

    @property
    def traction_block(self) -> TractionBlock:
        """Why no drive can pull; `None_` if one can."""
        return TractionBlock(self.record.block)

    @property
    def energy(self) -> float:
        """Traction at the wheel so far, in J."""
        return self.record.energy

    @property
    def recovered_energy(self) -> float:
        """Regenerative braking at the wheel so far, in J."""
        return self.record.recovered_energy

    @property
    def has_door_control(self) -> bool:
        return self.record.doors.fitted

    @property
    def doors_unlocked(self) -> bool:
        return self.record.doors.unlocked

    @property
    def protection(self) -> ProtectionView:
        return ProtectionView(self.record.protection)

    @property
    def indicator_values(self) -> dict[str, float]:
        """What a cab can show by name: `protection.values`, and the `aux` that its logic sets."""
        values, vehicle = self.protection.values, self.cab_vehicle
        for sink, _ in vehicle.spec.signal.outputs:
            if isinstance(sink, AuxSink):
                index = sink.index % len(vehicle.aux)
                values[f"aux{index}"] = vehicle.aux[index]
        return values

    @property
    def signals_passed_at_stop(self) -> int:
        return self._simulation.interlocking.signals_passed_at_stop(self.index)

    @property
    def collisions(self) -> int:
        """With another train or the end of the track, at more than 7 km/h."""
        return self._simulation.roster.collisions[self.index]
