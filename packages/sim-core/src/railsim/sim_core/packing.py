"""Owns the arrays of a simulation, and packs vehicles into them."""

import numpy as np

from railsim.jit import as_array, new_table, python_view
from railsim.sim_core.arithmetic import Point
from railsim.sim_core.brakes.packing import adjust_brake, pack_brake
from railsim.sim_core.drives.packing import pack_drive, pack_supply, start_drive
from railsim.sim_core.drives.records import DriveState, DriveType
from railsim.sim_core.events import EventRow, World
from railsim.sim_core.logic import pack_program
from railsim.sim_core.motion.track import pack_track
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
from railsim.sim_core.units import AIR_DENSITY, KMH, STANDARD_GAUGE
from railsim.sim_core.vehicle.drive import DriveMode
from railsim.sim_core.vehicle.spec import Axle, VehicleSpec

_EVENTS_PER_TRAIN = 32
_ASSUMED_AXLES = 4


class Tables:
    """`model` and `state` are for the step; the other attributes are the same memory for Python."""

    def __init__(self, railway: Railway) -> None:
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

        self.specs: list[VehicleSpec] = []
        self._kind_by_identity: dict[int, int] = {}
        self.kinds, self.axle_kinds = Store(VehicleType), Store(AxleType)
        self.drive_kinds, self.programs = Store(DriveType), Store(Operation)
        self.points = Store(Point)
        self.trains, self.vehicles = Store(TrainState), Store(VehicleState)
        self.axles, self.drives = Store(AxleState), Store(DriveState)
        self.memories, self.events = Store(OperationState), Store(EventRow)
        # Room for one train to pass all that there is in one tick, however densely it stands.
        self.events.allocate(len(network.devices) + 2 * len(network.edges))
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

    def state_bytes(self) -> list[bytes]:
        """Every row that is in use."""
        fixed = (self._world, self._switches, self._signals)
        stores = (self.trains, self.vehicles, self.axles, self.drives, self.memories)
        used = [as_array(table) for table in fixed]
        used += [as_array(store.table)[: store.count] for store in stores]
        return [rows.view(np.uint8).tobytes() for rows in used]

    def add_train(self) -> int:
        number = self.trains.allocate()
        self.world.train_count = self.trains.count
        self.events.allocate(_EVENTS_PER_TRAIN)
        self._gather()
        return number

    def add_vehicle(self, spec: VehicleSpec, *, prepared: bool) -> int:
        """An empty vehicle, not yet on the track."""
        kind_index = self.kind_of(spec)
        kind = self.kinds.rows[kind_index]
        index = self.vehicles.allocate()
        vehicle = self.vehicles.rows[index]
        vehicle.kind = kind_index
        vehicle.first_axle = self.axles.allocate(kind.axle_count)
        vehicle.first_operation = self.memories.allocate(kind.operation_count)
        vehicle.first_drive = self.drives.count
        for number, drive in enumerate(spec.fitted_drives):
            drive_kind = self.drive_kinds.rows[kind.first_drive + number]
            start_drive(self.drives.append(), drive_kind, drive, prepared=prepared)
        vehicle.supply.charge, vehicle.supply.live = 1.0, prepared
        vehicle.supply.main_switch = prepared and kind.supply.has_collector
        vehicle.supply.pantograph = float(vehicle.supply.main_switch)
        vehicle.brake.setting.position = spec.brake.default_position
        self.set_payload(index, 0.0)
        self._gather()
        return index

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
            kind = python_view(new_table(VehicleType, 1))[0]
            self._pack_kind(kind, spec)
            index = self.kinds.allocate()
            self.kinds.rows[index] = kind
            self._kind_by_identity[id(spec)] = index
            self.specs.append(spec)
        return self._kind_by_identity[id(spec)]

    def _pack_kind(self, kind: VehicleType, spec: VehicleSpec) -> None:
        pack_brake(kind.brake, spec, self.points)
        kind.davis_a, kind.davis_b = spec.davis.a, spec.davis.b
        kind.davis_c = spec.davis.c if spec.cw_a is None else AIR_DENSITY * spec.cw_a / 2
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
