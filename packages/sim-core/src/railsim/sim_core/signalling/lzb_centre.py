"""The LZB centre: tells each train on a cable how fast and how far it may go."""

import math
from typing import TYPE_CHECKING, Any

import msgspec

from railsim.sim_core.memories import check_numbers
from railsim.sim_core.protection.lzb import CABLE_GAP, ORDER_REACH
from railsim.sim_core.protection.pzb import CATEGORY_SPEED
from railsim.sim_core.protection.records import LzbPhase, Protection
from railsim.sim_core.signalling.aspects import MainAspect
from railsim.sim_core.signalling.detection import Detection
from railsim.sim_core.signalling.lzb_curves import decelerations, top_speed
from railsim.sim_core.signalling.outlook import Ahead, AheadKind, Outlook, look_ahead
from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.signalling.signals import SignalBoard
from railsim.sim_core.units import KMH
from railsim.track_model import BlockMarkerPayload, LineConductorPayload, TrackPosition

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation
    from railsim.sim_core.views import Train

#: The cable crosses over this often, and so often the centre learns where a train is.
_LOOP_LENGTH = 100.0
_LONGEST_BLOCK = 10_000.0
_LONGEST_CABLE = 100_000.0


class _Contact(msgspec.Struct):
    """A train on a cable, and what its last telegram was made from."""

    train: int
    cable: int
    has_markers: bool
    revision: int = -1
    edges: list[int] = []
    renew_at: float = 0.0


class LzbCentre:
    def __init__(self, railway: Railway, signals: SignalBoard, detection: Detection) -> None:
        self._railway = railway
        self._signals = signals
        self._detection = detection
        self.contacts: dict[int, _Contact] = {}
        self.working = True
        payloads = [device.payload for device in railway.network.devices]
        self._marked = {p.section for p in payloads if isinstance(p, BlockMarkerPayload)}
        self._has_cables = any(isinstance(p, LineConductorPayload) for p in payloads)

    def admit(self, simulation: "Simulation", train: "Train") -> None:
        """Take on a train whose unit has found a cable."""
        record = train.protection.record
        if record.odometer >= record.lzb.cable_until:
            return
        network = self._railway.network
        cable = network.devices[record.lzb.cable_device]
        assert isinstance(cable.payload, LineConductorPayload)
        direction = cable.facing.direction or train.front.direction * train.cab_direction
        start = TrackPosition(cable.edge, cable.s, direction)
        has_markers = any(
            isinstance(network.devices[number].payload, BlockMarkerPayload)
            and 0 <= stretch.distance_to(network.devices[number].s) <= cable.payload.length
            for stretch in network.walk(
                start, cable.payload.length, simulation.interlocking.switches
            )
            for number in network.devices_on(stretch.edge)
        )
        known = self.contacts.get(train.index)
        has_markers = has_markers or (known is not None and known.has_markers)
        self.contacts[train.index] = _Contact(train.index, record.lzb.cable_device, has_markers)

    def admit_if_on_cable(self, simulation: "Simulation", train: "Train") -> None:
        """A train that appears at speed on a cable has passed its start."""
        record, network = train.protection.record, self._railway.network
        if not (self._has_cables and record.lzb.fitted and train.speed * train.cab_direction > 1):
            return
        behind = train.front.reversed() if train.cab_direction > 0 else train.rear
        for stretch in network.walk(behind, _LONGEST_CABLE, simulation.interlocking.switches):
            for number in network.devices_on(stretch.edge)[:: stretch.direction]:
                device = network.devices[number]
                back = stretch.distance_to(device.s)
                facing = device.facing.applies_to(-stretch.direction)
                if isinstance(device.payload, LineConductorPayload) and back >= 0 and facing:
                    if back < device.payload.length:
                        left = device.payload.length - back
                        record.lzb.cable_until = record.odometer + left + CABLE_GAP
                        record.lzb.cable_device = number
                        self.admit(simulation, train)
                    return

    def dismiss(self, train: int) -> None:
        self.contacts.pop(train, None)
        self._darken(train, [])

    def tick(self, simulation: "Simulation") -> None:
        for index, contact in list(self.contacts.items()):
            train = simulation.trains[index]
            record = train.protection.record
            odometer, lzb = record.odometer, record.lzb
            if odometer >= lzb.cable_until:
                self.dismiss(index)
            elif not self.working:
                lzb.telegram.valid = False
                self._darken(index, [])
            elif (
                odometer >= contact.renew_at
                or not lzb.telegram.valid
                or self._detection.has_changed(contact.edges, contact.revision)
            ):
                self._send(simulation, train, contact)

    def _send(self, simulation: "Simulation", train: "Train", contact: _Contact) -> None:
        record = train.protection.record
        telegram, here = record.lzb.telegram, record.odometer
        top = top_speed(record.data)
        telegram.sight = 4000.0 if top < 161 * KMH else 7000.0 if top < 201 * KMH else 9900.0
        # The centre looks beyond what the display shows if the brakes are weak.
        reach = max(telegram.sight, top**2 / (2 * decelerations(record.data, fall=0.0125)[0]) + 500)
        outlook = look_ahead(simulation, train, reach, heading=train.cab_direction, guided=True)
        dark = []
        if any(item.aspect and item.aspect.at_stop for item in outlook.items):
            far = reach + _LONGEST_BLOCK
            blocks = look_ahead(simulation, train, far, heading=train.cab_direction, guided=True)
            dark = self._passable_in_the_dark(record, contact, blocks, reach)
        if self._darken(train.index, dark):
            outlook = look_ahead(simulation, train, reach, heading=train.cab_direction, guided=True)

        cable = self._railway.network.devices[contact.cable].payload
        assert isinstance(cable, LineConductorPayload)
        telegram.deceleration, telegram.emergency_deceleration = decelerations(
            record.data, fall=outlook.steepest_fall(self._railway.network), cir_elke=cable.cir_elke
        )
        end = record.lzb.cable_until - CABLE_GAP - here if cable.end else self._end_ahead(outlook)
        telegram.end_at = here + end
        telegram.ceiling = min(top, outlook.limit)

        # Other trains are known to the centre only through the sections that they occupy.
        targets = [(i.distance, i.speed) for i in outlook.items if i.kind != AheadKind.Train]
        targets.append((end, CATEGORY_SPEED[record.pzb.category]))
        passed_on_order = record.lzb.order_at + ORDER_REACH - here if record.lzb.on_sight else 0.0
        distance, telegram.target_speed = min(
            (
                (distance, speed)
                for distance, speed in targets
                if speed < telegram.ceiling
                and distance <= reach
                and (speed > 0 or distance >= passed_on_order)
            ),
            key=lambda target: target[1] ** 2 + 2 * telegram.deceleration * target[0],
            default=(reach, telegram.ceiling),
        )
        telegram.target_at = here + distance
        telegram.magnets_binding = not contact.has_markers
        main = next(
            (i.aspect.main for i in outlook.items if i.aspect and i.aspect.main is not None), None
        )
        telegram.substitute = main == MainAspect.Substitute
        telegram.valid = True

        lapses = [run for speed, run in outlook.lapsing if speed <= outlook.limit]
        # The couplings give, so the distance to a stop is measured anew as it shrinks.
        stale_after = distance if telegram.target_speed else distance / 2
        contact.renew_at = here + min(_LOOP_LENGTH, stale_after, max(lapses, default=math.inf))
        contact.revision = self._detection.revision
        contact.edges = [stretch.edge for stretch in outlook.path]

    def _end_ahead(self, outlook: Outlook) -> float:
        for item in outlook.items:
            if item.kind == AheadKind.Device:
                payload = self._railway.network.devices[item.subject].payload
                if isinstance(payload, LineConductorPayload) and payload.end:
                    return item.distance + payload.length
        return math.inf

    def _passable_in_the_dark(
        self, record: Protection, contact: _Contact, outlook: Outlook, reach: float
    ) -> list[int]:
        """Block signals that show stop only for a train further on than the next block marker.

        The LZB lets its train into the free part of such a block, and red would contradict it.
        """
        if record.lzb.phase != LzbPhase.Guiding or not contact.has_markers:
            return []
        dark = []
        on_cable = record.lzb.cable_until - CABLE_GAP - record.odometer
        for position, item in enumerate(outlook.items):
            stopping = item.speed == 0 or (item.aspect is not None and item.aspect.at_stop)
            if not stopping:
                continue
            if item.kind != AheadKind.Signal or item.distance > min(on_cable, reach):
                break
            if not self._has_free_first_part(item, outlook.items[position + 1 :], contact.train):
                break
            dark.append(item.subject)
        return dark

    def _has_free_first_part(self, item: Ahead, beyond: tuple[Ahead, ...], train: int) -> bool:
        signals, index = self._signals, item.subject
        signal = self._railway.signals[index]
        automatic = signal.kind.is_main and not signal.requires_route
        if not automatic or signals.is_held(index) or index in signals.overrides:
            return False
        if any(signals.routes.is_reserved_against(section, index) for section in signal.guarded):
            return False
        occupied = [s for s in signal.guarded if self._detection.is_occupied_by_other(s, train)]
        if not occupied or not all(section in self._marked for section in occupied):
            return False
        stop = next((other for other in beyond if other.speed == 0), None)
        return (
            stop is not None
            and stop.kind == AheadKind.BlockMarker
            and stop.distance > item.distance + ORDER_REACH
        )

    def _darken(self, train: int, dark: list[int]) -> bool:
        """Make `dark` the signals that are dark for a train. Whether that changed anything."""
        darkened = self._signals.darkened
        before = [signal for signal, owner in darkened.items() if owner == train]
        if sorted(before) == sorted(dark):
            return False
        for signal in before:
            del darkened[signal]
        darkened.update(dict.fromkeys(dark, train))
        for signal in (*before, *dark):
            self._signals.touch(signal)
        self._signals.refresh()
        return True

    def snapshot(self) -> Any:
        contacts = msgspec.to_builtins(list(self.contacts.values()))
        return {"working": self.working, "contacts": contacts}

    def restore(self, data: Any) -> None:
        self.working = data["working"]
        self.contacts = {c.train: c for c in msgspec.convert(data["contacts"], list[_Contact])}
        network = self._railway.network
        for contact in self.contacts.values():
            check_numbers(contact.edges, len(network.edges), "track")
            if not isinstance(network.devices[contact.cable].payload, LineConductorPayload):
                raise IndexError("it names a cable that there is not")
