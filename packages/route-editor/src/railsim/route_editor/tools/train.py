"""A train of the timetable: one click for each stop."""

from msgspec.structs import replace

from railsim.i18n import translate
from railsim.route_editor import placement, timetable
from railsim.route_editor.daytime import spell_time
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.session import Session
from railsim.route_editor.sketch import CHOSEN, PREVIEW, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.sim_core.operations import Day, Service
from railsim.track_model import TrackPosition


def set_services(session: Session, label: str, services: list[Service]) -> None:
    plans = session.plans
    day = replace(plans.day or Day(name=session.line.name, services=()), services=tuple(services))
    session.keeper.edit(translate(label), plans._replace(day=day))
    session.catch_up()


def sketch_stops(session: Session, sketch: Sketch) -> None:
    """Of the chosen train. It comes before other labels, which give way."""
    for stop in () if session.service is None else session.plans.services[session.service].stops:
        if (point := placement.stop_point(session, stop)) is not None:
            sketch.label(point, f"{stop.name}  {spell_time(stop.departure)}", CHOSEN)


def sketch_service(session: Session, sketch: Sketch) -> None:
    """The way and the stops of the chosen train."""
    if session.service is None or not session.worksite.has_track:
        return
    service = session.plans.services[session.service]
    parts = [part for leg in timetable.legs(session.line, service) for part in leg]
    sketch.lines([session.track_points(*part[:3]) for part in parts], CHOSEN, 3.0)
    for stop in service.stops:
        if (point := placement.stop_point(session, stop)) is not None:
            sketch.dots(point, CHOSEN, 6)


class AddTrain(Tool):
    """The first click makes a train, unless `goes_on` says to add to the chosen one."""

    name, icon = "train", "train"

    def reset(self) -> None:
        self.goes_on = False
        self._at: TrackPosition | None = None

    @property
    def is_busy(self) -> bool:
        return self.goes_on

    def finish(self) -> None:
        self.reset()

    def handle(self, pointer: Pointer) -> None:
        session, hit = self.session, pointer.track()
        self._at = hit.position if hit else None
        if hit is None:
            return
        platform = timetable.platform_at(session.line, hit.position)
        self.readout = platform[0] if platform else ""
        if pointer.is_clicked:
            services, number = list(session.plans.services), session.service
            if self.goes_on and number is not None:
                services[number] = timetable.with_stop(
                    session.line, services[number], hit.position, services
                )
            else:
                number = len(services)
                services.append(timetable.new_service(session.line, services, hit.position))
            set_services(session, "route-tool-train", services)
            # A selection's form would push the train's out of sight.
            session.service, session.selection, self.goes_on = number, (), True

    def sketch(self, sketch: Sketch) -> None:
        if self._at:
            sketch.dots(self.session.track_frame(self._at)[:3, 3], PREVIEW, 6)
