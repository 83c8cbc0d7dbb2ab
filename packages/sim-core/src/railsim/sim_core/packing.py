"""Owns the arrays of a simulation, and packs vehicles into them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from railsim.jit import (
    Table,
    as_array,
    columns_of,
    fill_from_columns,
    new_record,
    new_table,
    python_view,
)
from railsim.sim_core.arithmetic import Point
from railsim.sim_core.brakes.packing import adjust_brake, pack_brake
from railsim.sim_core.drives.packing import pack_drive, pack_supply, start_drive
from railsim.sim_core.drives.records import DriveState, DriveType
from railsim.sim_core.events import EventRow, World
from railsim.sim_core.index_check import check_counts, check_indices
from railsim.sim_core.logic import pack_program
from railsim.sim_core.motion.track import pack_track
from railsim.sim_core.physics import EARTH, Environment
from railsim.sim_core.protection import SignalState, pack_devices
from railsim.sim_core.records import (
    AxleState,
    AxleType,
    EdgeState,
    Model,
    Operation,
    OperationState,
    State,
    TrainState,
    VehicleState,
    VehicleType,
)
from railsim.sim_core.signalling import Railway
from railsim.sim_core.signalling.switches import SwitchState
from railsim.sim_core.storage import Store
from railsim.sim_core.units import AIR_DENSITY, GRAVITY, KMH, STANDARD_GAUGE
from railsim.sim_core.vehicle.drive import DriveMode
from railsim.sim_core.vehicle.spec import Axle, VehicleSpec

_EVENTS_PER_TRAIN = 32
_ASSUMED_AXLES = 4


class Tables:
    """`model` and `state` are for the step; the other attributes are the same memory for Python."""

    def __init__(self, railway: Railway, environment: Environment = EARTH) -> None:
        self.environment = environment
        network = railway.network
        self._track = pack_track(network)
        self._devices = pack_devices(railway)
        self._world = new_table(World, 1)
        self._switches = new_table(SwitchState, len(network.nodes))
        self._signals = new_table(SignalState, len(railway.signals))
        self._edges = new_table(EdgeState, len(network.edges))
        self.spans, self.links = python_view(self._track.spans), python_view(self._track.links)
        self.switches, self.signals = python_view(self._switches), python_view(self._signals)
        self.world = python_view(self._world)[0]
        self.devices = python_view(self._devices)

        self._clear()

    def _clear(self) -> None:
        self.specs: list[VehicleSpec] = []
        self._kind_by_identity: dict[int, int] = {}
        self.row_of: list[int] = []
        """Where in `vehicles` each vehicle is, by its identity."""
        self.kinds, self.axle_kinds = Store(VehicleType), Store(AxleType)
        self.drive_kinds, self.programs = Store(DriveType), Store(Operation)
        self.points = Store(Point)
        self.trains, self.vehicles = Store(TrainState), Store(VehicleState)
        self.axles, self.drives = Store(AxleState), Store(DriveState)
        self.memories, self.events = Store(OperationState), Store(EventRow)
        # Room for one train to pass all that there is in one tick, however densely it stands.
        self.events.allocate(len(self.devices) + len(self.links))
        self._gather()

    def _gather(self) -> None:
        self.model = Model(
            *self._track,
            self._devices,
            self.kinds.table,
            self.axle_kinds.table,
            self.drive_kinds.table,
            self.programs.table,
            self.points.table,
        )
        self.state = State(
            self._world,
            self.trains.table,
            self.vehicles.table,
            self.axles.table,
            self.drives.table,
            self.memories.table,
            self._switches,
            self._signals,
            self._edges,
            self.events.table,
        )

    def _stores(self) -> dict[str, Store[Any]]:
        return {
            "trains": self.trains,
            "vehicles": self.vehicles,
            "axles": self.axles,
            "drives": self.drives,
            "operations": self.memories,
        }

    def _state_tables(self) -> dict[str, tuple[Table[Any], int]]:
        """Each with the number of its rows that are in use."""
        fixed: dict[str, Table[Any]] = {
            "world": self._world,
            "switches": self._switches,
            "signals": self._signals,
        }
        growing = {name: (store.table, store.count) for name, store in self._stores().items()}
        return {name: (table, len(table)) for name, table in fixed.items()} | growing

    def state_bytes(self) -> list[bytes]:
        tables = self._state_tables().values()
        return [as_array(table)[:count].view(np.uint8).tobytes() for table, count in tables]

    def snapshot(self) -> dict[str, Any]:
        tables = self._state_tables().items()
        return {name: [count, columns_of(table, count)] for name, (table, count) in tables}

    def restore(self, specs: Sequence[VehicleSpec], data: Mapping[str, Any]) -> None:
        """Pack the model afresh and fill in the state. Raises `InputError` if they do not fit."""
        self._clear()
        for spec in specs:
            self.kind_of(spec)
        self._gather()
        check_counts(self.model, data)
        for name, store in self._stores().items():
            store.allocate(data[name][0])
        self.events.allocate(_EVENTS_PER_TRAIN * self.trains.count)
        for name, (table, count) in self._state_tables().items():
            fill_from_columns(table, count, data[name][1])
        self._gather()
        counts = {name: store.count for name, store in self._stores().items()}
        check_indices(self.model, self.state, len(self.specs), counts)
        self._index_vehicles()

    def reorder_vehicles(self, first: int, rows: Sequence[int]) -> None:
        """Fill the rows from `first` on with those that are now at `rows`."""
        table = as_array(self.vehicles.table)
        # As bytes, since a copy by fields may leave the padding, which is hashed, undefined.
        memory = table.view(np.uint8).reshape(len(table), -1)
        memory[first : first + len(rows)] = memory[list(rows)]
        self._index_vehicles()

    def _index_vehicles(self) -> None:
        identities = as_array(self.vehicles.table)["identity"][: self.vehicles.count]
        self.row_of = np.argsort(identities).tolist()

    def add_train(self) -> int:
        number = self.trains.allocate()
        self.world.train_count = self.trains.count
        self.events.allocate(_EVENTS_PER_TRAIN)
        self._gather()
        return number

    def add_vehicle(self, spec: VehicleSpec) -> None:
        """An empty vehicle in the next row, not yet on the track."""
        kind_index = self.kind_of(spec)
        kind = self.kinds.rows[kind_index]
        index = self.vehicles.allocate()
        self.row_of.append(index)
        vehicle = self.vehicles.rows[index]
        vehicle.kind, vehicle.identity = kind_index, index
        vehicle.first_axle = self.axles.allocate(kind.axle_count)
        vehicle.first_operation = self.memories.allocate(kind.operation_count)
        vehicle.first_drive = self.drives.allocate(kind.drive_count)
        vehicle.brake.setting.position = spec.brake.default_position
        self.set_payload(index, 0.0)
        self._gather()

    def switch_on(self, vehicle: VehicleState, *, prepared: bool) -> None:
        """Its machinery as at the start of a day: cool, charged, and running if `prepared`."""
        kind = self.kinds.rows[vehicle.kind]
        for number, drive in enumerate(self.specs[vehicle.kind].fitted_drives):
            state = new_record(DriveState)
            start_drive(
                state, self.drive_kinds.rows[kind.first_drive + number], drive, prepared=prepared
            )
            self.drives.rows[vehicle.first_drive + number] = state
        vehicle.supply.charge, vehicle.supply.live = 1.0, prepared
        vehicle.supply.main_switch = prepared and kind.supply.has_collector
        vehicle.supply.pantograph = float(vehicle.supply.main_switch)

    def set_payload(self, index: int, payload: float) -> None:
        vehicle = self.vehicles.rows[index]
        spec = self.specs[vehicle.kind]
        vehicle.mass = spec.mass_empty + min(payload, spec.max_payload or payload)
        vehicle.inertia = vehicle.mass * (1 + spec.rotating_mass_factor)
        adjust_brake(vehicle.brake.setting, spec, vehicle.mass)

    def kind_of(self, spec: VehicleSpec) -> int:
        """The row of a spec in the model, which is packed when it is first met."""
        if id(spec) not in self._kind_by_identity:
            # Packed aside first, so that a spec that is refused leaves no row behind.
            kind = new_record(VehicleType)
            self._pack_kind(kind, spec)
            index = self.kinds.allocate()
            self.kinds.rows[index] = kind
            self._kind_by_identity[id(spec)] = index
            self.specs.append(spec)
        return self._kind_by_identity[id(spec)]

    def _pack_kind(self, kind: VehicleType, spec: VehicleSpec) -> None:
        pack_brake(kind.brake, spec, self.points)
        kind.gravity = self.environment.gravity
        kind.davis_a, kind.davis_b = spec.davis.a * (kind.gravity / GRAVITY), spec.davis.b
        kind.davis_c = spec.davis.c if spec.cw_a is None else AIR_DENSITY * spec.cw_a / 2
        kind.davis_c *= self.environment.air_density / AIR_DENSITY
        wheelbase = min(max(spec.axle_base_sum / 5, 0.5), 2.0) if spec.axle_base_sum else 1.0
        kind.curve_factor = wheelbase * spec.curve_resistance_factor * spec.gauge / STANDARD_GAUGE
        kind.slip_protection = spec.slip_protection
        kind.sand_factor = 1 + 0.25 * min(spec.sand_rate / 4, 1.4)
        kind.has_air_supply = spec.brake.main_volume > 0 or spec.brake.compressor_delivery > 0
        kind.has_doors, kind.door_control = spec.passenger_doors, spec.doors
        kind.has_afb, kind.dial_speed = spec.afb, spec.dial_speed_kmh * KMH
        kind.first_operation = self.programs.count
        kind.operation_count = pack_program(spec.signal, self.programs, self.points)
        self._pack_axles(kind, running_gear(spec))

        drives = spec.fitted_drives
        pack_supply(kind.supply, spec.supply, drives)
        kind.first_drive, kind.drive_count = self.drive_kinds.count, len(drives)
        kind.first_mode = first_mode(spec)
        for drive in drives:
            row = self.drive_kinds.append()
            pack_drive(row, drive, self.points)
            kind.drive_modes |= 1 << drive.mode
            kind.has_dynamic_brake |= row.brake.rate > 0 or row.retarder.rate > 0

    def _pack_axles(self, kind: VehicleType, axles: tuple[Axle, ...]) -> None:
        kind.first_axle, kind.axle_count = self.axle_kinds.count, len(axles)
        total = sum(axle.load_share for axle in axles)
        driven = sum(axle.driven for axle in axles)
        # With no driven axle the drives' force finds no way to the rail.
        kind.drive_strain = 0.0 if driven else 1e30
        for axle in axles:
            row = self.axle_kinds.append()
            row.load_share = axle.load_share / total if total else 1 / len(axles)
            if axle.driven:
                row.drive_share = 1 / driven
                strain = row.drive_share / max(row.load_share, 1e-30)
                kind.drive_strain = max(kind.drive_strain, strain)


def first_mode(spec: VehicleSpec) -> DriveMode:
    """Electric if the vehicle can be, else the mode of its first drive."""
    modes = [drive.mode for drive in spec.fitted_drives]
    return modes[0] if modes and DriveMode.Electric not in modes else DriveMode.Electric


def running_gear(spec: VehicleSpec) -> tuple[Axle, ...]:
    """The axles as stated, or as they follow from their number and the adhesive weight."""
    if spec.running_gear:
        return spec.running_gear
    count, fraction = spec.axles or _ASSUMED_AXLES, spec.adhesive_mass_fraction
    if not spec.axles and not fraction and spec.fitted_drives:
        fraction = 1.0
    driven = max(int(count * fraction + 0.5), 1) if fraction else 0
    if driven == count and fraction < 1:
        # All axles would be driven and bear all the weight; the stated fraction must hold.
        count += 1
    return tuple(
        Axle(driven=True, load_share=fraction / driven)
        if index < driven
        else Axle(driven=False, load_share=(1 - fraction) / (count - driven))
        for index in range(count)
    )
