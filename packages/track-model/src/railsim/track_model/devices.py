"""Lineside devices and what their payloads mean."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, TypeAlias

from railsim.schema import About, Spec, TupleVariant


class DeviceKind(IntEnum):
    Signal = 0
    Magnet = 1
    LineConductor = 2
    BlockMarker = 3
    Balise = 4
    Platform = 5
    NeutralSection = 6
    SpeedBoard = 7
    StopBoard = 8


class Other(TupleVariant, frozen=True):
    """A kind of device that the simulation does not know."""

    name: Annotated[str, About("free name")]


class Facing(IntEnum):
    Forward = 0
    Backward = 1
    Both = 2

    @property
    def direction(self) -> int:
        """+1 along rising `s`, −1 against it, 0 for both."""
        return (1, -1, 0)[self]

    def applies_to(self, direction: int) -> bool:
        return self.direction in (0, direction)


class Activation(IntEnum):
    """When a magnet is live, by the aspect of its signal."""

    Always = 0
    WhenStop = 1
    WhenRestrictive = 2


class Frequency(IntEnum):
    Hz500 = 0
    Hz1000 = 1
    Hz2000 = 2


class SignalPayload(Spec, frozen=True):
    """Informational: the binding that counts is the signal's `device`."""

    signal: Annotated[int | None, About("the signal that stands here", at_least=0)] = None
    activation: Annotated[Activation, About("not used")] = Activation.Always


class MagnetPayload(Spec, frozen=True):
    """A PZB track magnet."""

    frequency: Annotated[Frequency, About("what it transmits")]
    signal: Annotated[int | None, About("the signal that switches it", at_least=0)] = None
    activation: Annotated[Activation, About("when it is live")] = Activation.Always


class LineConductorPayload(Spec, frozen=True):
    """The start of a stretch of LZB cable."""

    length: Annotated[float, About("cable after the device", "m", at_least=0)]
    cir_elke: Annotated[bool, About("CIR-ELKE centre")] = False
    end: Annotated[bool, About("the LZB area ends with this cable")] = False


class BlockMarkerPayload(Spec, frozen=True):
    """An LZB block limit."""

    section: Annotated[int, About("the section that it guards", at_least=0)]


class BalisePayload(Spec, frozen=True):
    """A GNT data point."""

    profile_speed: Annotated[float, About("speed for tilting trains; 0 grants nothing", "km/h")]
    target_speed: Annotated[float, About("speed at the target", "km/h", at_least=0)] = 0.0
    target_distance: Annotated[float, About("to the target; 0 for none", "m", at_least=0)] = 0.0
    length: Annotated[float, About("validity, to the train's rear", "m", at_least=0)] = 1000.0
    end: Annotated[bool, About("the GNT area ends here")] = False


class PlatformPayload(Spec, frozen=True, kw_only=True):
    """A platform, which extends from the device towards rising `s`."""

    name: Annotated[str, About("station name")] = ""
    length: Annotated[float, About("along the track", "m", at_least=0)]
    height: Annotated[float, About("above the rail; 0 is on the ground", "m")] = 0.0


class NeutralSectionPayload(Spec, frozen=True):
    """A dead stretch of contact line."""

    length: Annotated[float, About("without supply, at least 1", "m", at_least=0)] = 0.0


Payload: TypeAlias = (
    SignalPayload
    | MagnetPayload
    | LineConductorPayload
    | BlockMarkerPayload
    | BalisePayload
    | PlatformPayload
    | NeutralSectionPayload
)

PAYLOAD_TYPES: dict[DeviceKind | Other, type[Payload]] = {
    DeviceKind.Signal: SignalPayload,
    DeviceKind.Magnet: MagnetPayload,
    DeviceKind.LineConductor: LineConductorPayload,
    DeviceKind.BlockMarker: BlockMarkerPayload,
    DeviceKind.Balise: BalisePayload,
    DeviceKind.Platform: PlatformPayload,
    DeviceKind.NeutralSection: NeutralSectionPayload,
}


@dataclass(frozen=True, slots=True)
class Device:
    """A device with its payload decoded: `None` if it has none or an unreadable one."""

    kind: DeviceKind | Other
    edge: int
    s: float
    facing: Facing = Facing.Forward
    lateral_offset: float = 0.0
    payload: Payload | None = None


class DeviceSpec(Spec, frozen=True):
    """A device as a line file gives it."""

    kind: Annotated[DeviceKind | Other, About("what it is")]
    edge: Annotated[int, About("the edge", at_least=0)]
    s: Annotated[float, About("position along the edge", "m")]
    facing: Annotated[Facing, About("the movements that it applies to")] = Facing.Forward
    lateral_offset: Annotated[float, About("to the left of those movements", "m")] = 0.0
    payload: Annotated[str, About("a RON struct inside a string, by kind")] = ""

    def with_payload(self, payload: Payload | None) -> Device:
        """The device, given `payload` decoded as `PAYLOAD_TYPES[kind]`."""
        return Device(self.kind, self.edge, self.s, self.facing, self.lateral_offset, payload)
