"""Placing signals, magnets, platforms and the other devices."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Final

from msgspec.structs import replace

from railsim.content import LineSpec, editing
from railsim.content.editing import EditError, Item, SignalStyle
from railsim.editor_ui.wording import choice_label
from railsim.i18n import translate
from railsim.route_editor.pointer import REACH, OnTrack, Pointer
from railsim.route_editor.sketch import PREVIEW, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.schema import About, Spec
from railsim.sim_core.signalling import SignalKind, SignalSystem
from railsim.track_model import (
    BalisePayload,
    BlockMarkerPayload,
    DeviceKind,
    DeviceSpec,
    Facing,
    Frequency,
    LineConductorPayload,
    MagnetPayload,
    NeutralSectionPayload,
    Payload,
    PlatformPayload,
    TrackPosition,
)

_MAST, _NARROWEST, _PLATFORM = 3.2, 2.2, 3.5  # m from the track's centre
_OPTIONS_OF: Final = {
    DeviceKind.Signal: (
        *("signal_kind", "system", "designation", "signal_type", "model"),
        *("with_magnets", "with_distant", "with_section"),
    ),
    DeviceKind.Magnet: ("frequency",),
    DeviceKind.Platform: ("station", "length", "height"),
    DeviceKind.LineConductor: ("length",),
    DeviceKind.NeutralSection: ("length",),
    DeviceKind.Balise: ("speed",),
}


class DeviceOptions(Spec, frozen=True):
    kind: Annotated[DeviceKind, About("what a click places")] = DeviceKind.Signal
    signal_kind: Annotated[SignalKind, About("its function")] = SignalKind.Main
    system: Annotated[SignalSystem, About("its looks, unless it has a type")] = SignalSystem.Ks
    designation: Annotated[str, About("text of its plate; empty takes the next letter")] = ""
    signal_type: Annotated[str, About("id of a rule table; empty for the built-in logic")] = ""
    model: Annotated[str, About("id of a model, instead of its type's")] = ""
    with_magnets: Annotated[bool, About("also place its PZB magnets")] = True
    with_distant: Annotated[bool, About("also announce it at braking distance")] = True
    with_section: Annotated[bool, About("also begin a section behind it")] = True
    frequency: Annotated[Frequency, About("what it transmits")] = Frequency.Hz1000
    station: Annotated[str, About("name on the platform's boards")] = ""
    length: Annotated[float, About("along the track", "m", at_least=1, at_most=50_000)] = 140.0
    height: Annotated[float, About("above the rail", "m", at_least=0, at_most=2)] = 0.55
    speed: Annotated[float, About("for tilting trains", "km/h", at_least=0, at_most=400)] = 140.0


def mast_offset(line: LineSpec, at: TrackPosition) -> float:
    """To the driver's left: on the right, between two tracks if they leave room, or else left."""
    pose = editing.pose_at(line, at)
    others = [edge for edge in range(len(line.edges)) if edge != at.edge]
    probe = editing.Plane(pose, line.geoid_offset).geo(-_MAST * 1j).point
    beside = editing.locate(line, probe, others)
    if beside is None or beside.distance > _NARROWEST:
        return -_MAST
    apart = editing.locate(line, pose.point, [beside.position.edge])
    return -round(apart.distance / 2, 2) if apart and apart.distance >= 2 * _NARROWEST else _MAST


class PlaceDevice(Tool):
    """A click faces the trains that have the pointer on their right, and a drag those along it."""

    name, icon = "device", "traffic-light"
    options = DeviceOptions()

    def reset(self) -> None:
        self._pressed: OnTrack | None = None
        self._at: TrackPosition | None = None
        self._left = 0.0

    def shown_options(self) -> Sequence[str]:
        return "kind", *_OPTIONS_OF.get(self.options.kind, ())

    def suggestions(self) -> Mapping[str, Iterable[str]]:
        mods = self.session.mods
        return {"signal_type": ["", *mods.signal_types], "model": ["", *mods.signal_models]}

    def handle(self, pointer: Pointer) -> None:
        hit = pointer.track(2.5 * REACH, 6.0)
        if pointer.is_pressed:
            self._pressed = hit
        hit, self._at = self._pressed or hit, None
        if hit is None:
            return
        self._at, self._left = hit.for_drivers, hit.left
        frame = self.session.track_frame(hit.position)
        if self._pressed and (aim := pointer.at_level(frame[1, 3])) is not None:
            ahead = float((frame[:3, 3] - aim) @ frame[:3, 2])
            if abs(ahead) > 1.5 * REACH * pointer.metres_per_pixel(aim):
                self._at = hit.position._replace(direction=1 if ahead > 0 else -1)
        self.readout = choice_label(self.options.kind)
        if self._pressed and not pointer.is_held:
            at, self._pressed = self._at, None
            self._place(at)

    def _place(self, at: TrackPosition) -> None:
        session, options = self.session, self.options
        line, number = session.line, len(session.line.devices)
        if options.kind != DeviceKind.Signal:
            session.add("route-tool-device", "devices", self._device(at))
            return
        style = SignalStyle(
            kind=options.signal_kind,
            system=options.system,
            designation=options.designation.strip(),
            signal_type=options.signal_type or None,
            model=options.model or None,
            left=mast_offset(line, at),
            magnets=options.with_magnets,
            distant=options.with_distant,
            section=options.with_section,
        )
        session.edit(
            "route-tool-device", editing.place_signal(line, at, style), [Item("devices", number)]
        )
        self.set(designation="")
        self.reset()

    def _device(self, at: TrackPosition) -> DeviceSpec:
        line, options = self.session.line, self.options
        payload: Payload | None = None
        match options.kind:
            case DeviceKind.Platform:
                name = options.station.strip() or line.name
                payload = PlatformPayload(name=name, length=options.length, height=options.height)
                start = self._platform_start(at)
                left = math.copysign(_PLATFORM, self._left) * start.direction
                device = editing.device_at(options.kind, start, payload, left)
                return replace(device, facing=Facing.Both)
            case DeviceKind.Magnet:
                payload = MagnetPayload(options.frequency)
            case DeviceKind.LineConductor:
                payload = LineConductorPayload(options.length)
            case DeviceKind.NeutralSection:
                payload = NeutralSectionPayload(options.length)
            case DeviceKind.Balise:
                payload = BalisePayload(options.speed)
            case DeviceKind.BlockMarker:
                ahead = editing.moved_along(line, at, 30.0).edge
                sections = [n for n, section in enumerate(line.sections) if ahead in section.edges]
                if not sections:
                    raise EditError(translate("route-no-section"))
                payload = BlockMarkerPayload(sections[0])
        is_board = options.kind in (DeviceKind.SpeedBoard, DeviceKind.StopBoard)
        return editing.device_at(
            options.kind, at, payload, mast_offset(line, at) if is_board else 0.0
        )

    def _platform_start(self, at: TrackPosition) -> TrackPosition:
        """The click is its middle, as far as the edges behind run the same way."""
        middle = at._replace(direction=1)
        start = editing.moved_along(self.session.line, middle, -self.options.length / 2)
        return start if start.direction > 0 else middle._replace(s=0.0)

    def sketch(self, sketch: Sketch) -> None:
        if self._at is None:
            return
        session, frame = self.session, self.session.track_frame(self._at)
        if self.options.kind == DeviceKind.Platform:
            for part in session.site.network.walk(
                self._platform_start(self._at), self.options.length, {}
            ):
                right = session.track_frame(TrackPosition(part.edge, part.start, part.direction))[
                    :3, 0
                ]
                points = session.track_points(*part[:3]) - right * math.copysign(
                    _PLATFORM, self._left
                )
                sketch.ribbon(points, 1.8, PREVIEW & 0xA0FFFFFF)
        else:
            sketch.arrow(frame[:3, 3], -frame[:3, 2], PREVIEW, 48)
        sketch.dots(frame[:3, 3], PREVIEW, 5)
