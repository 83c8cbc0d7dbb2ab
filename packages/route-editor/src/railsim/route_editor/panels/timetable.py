"""The panel at the bottom: the trains, the stops of one, and the time–distance diagram."""

import math
from typing import TYPE_CHECKING, Final

import numpy as np
from imgui_bundle import imgui
from msgspec.structs import replace

from railsim.editor_ui import fields, theme, widgets
from railsim.i18n import translate
from railsim.route_editor import timetable
from railsim.route_editor.conflicts import Conflict, conflicts_of
from railsim.route_editor.daytime import parse_time, spell_time
from railsim.route_editor.diagram import Diagram, diagram_of
from railsim.route_editor.pointer import to_segments
from railsim.route_editor.tools.train import AddTrain, set_services
from railsim.sim_core.operations import Service

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

_TICKS: Final = (60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400)
_HOUR: Final = 3600.0


class TimetablePanel:
    def __init__(self, editor: "RouteEditor") -> None:
        self._editor = editor
        self._diagram: tuple[object, object, Diagram] | None = None
        self._conflicts: list[Conflict] = []
        self._window: tuple[float, float] | None = None
        """The times in view, once the user has zoomed or while a train is dragged."""
        self._dragged: Service | None = None

    def draw(self) -> None:
        session = self._editor.session
        imgui.begin_child("trains", (min(170, widgets.room() * 0.2), 0))
        self._draw_trains()
        imgui.end_child()
        imgui.same_line(0, 12)
        self._catch_up()
        if session.service is not None:
            imgui.begin_child("stops", (min(290, widgets.room() * 0.42), 0))
            self._draw_stops(session.service)
            imgui.end_child()
            imgui.same_line(0, 12)
        imgui.begin_child("diagram")
        if (diagram := self._catch_up()) and diagram.length:
            self._draw_diagram(diagram)
        else:
            widgets.empty_state("chart-line", translate("route-empty-timetable"))
        imgui.end_child()

    def _catch_up(self) -> Diagram | None:
        """Bring the diagram and the conflicts up to the trains as they are now."""
        session = self._editor.session
        if not session.worksite.has_track:
            self._conflicts = []
            return None
        known = self._diagram
        if not known or known[0] is not session.plans.services or known[1] is not session.site:
            diagram = diagram_of(session.line, session.plans.services)
            known = self._diagram = session.plans.services, session.site, diagram
            self._conflicts = conflicts_of(session.line, session.plans.services)
        return known[2]

    def _draw_trains(self) -> None:
        editor, session = self._editor, self._editor.session
        services, chosen = list(session.plans.services), session.service
        if widgets.icon_button("trains.add", "plus", translate("route-tool-train")):
            editor.bench.arm(AddTrain)
        imgui.same_line(0, 2)
        if widgets.icon_button(
            "trains.repeat", "clone", translate("route-repeat"), enabled=chosen is not None
        ):
            assert chosen is not None
            services.append(
                replace(
                    timetable.shifted(services[chosen], _HOUR),
                    number=timetable.free_number(services),
                )
            )
            set_services(session, "route-repeat", services)
            session.service = len(services) - 1
        imgui.same_line(0, 2)
        if widgets.icon_button(
            "trains.delete", "trash", translate("route-delete"), enabled=chosen is not None
        ):
            session.service = None
            set_services(
                session, "route-delete", [each for n, each in enumerate(services) if n != chosen]
            )
        imgui.begin_child("list")
        for number, service in enumerate(session.plans.services):
            ink, detail = theme.SERIES[number % len(theme.SERIES)], spell_time(service.departure)
            if widgets.item(
                f"trains.{number}",
                service.number,
                number == chosen,
                "train",
                detail=detail,
                ink=ink,
            ):
                session.service = number
        imgui.end_child()

    def _draw_stops(self, number: int) -> None:
        editor, session = self._editor, self._editor.session
        services = list(session.plans.services)
        new = old = services[number]
        corner, width = imgui.get_cursor_screen_pos(), widgets.room() - 2 * 64 - 32
        for message, x in (
            ("route-stop", 0),
            ("route-arrival", width + 4),
            ("route-departure", width + 70),
        ):
            widgets.write(
                (corner.x + x + 4, corner.y + 12),
                translate(message),
                theme.FAINT,
                size=theme.SMALL_SIZE,
            )
        imgui.dummy((0, 20))
        for index, stop in enumerate(old.stops):
            name = fields.text_field(f"stops.{index}.name", stop.name, width=width)
            if name != stop.name:
                new = replace(
                    old,
                    stops=(*old.stops[:index], replace(stop, name=name), *old.stops[index + 1 :]),
                )
            for key, time in (("arrival", stop.arrival), ("departure", stop.departure)):
                imgui.same_line(0, 3)
                shown = spell_time(time, with_seconds=True)
                typed = fields.text_field(f"stops.{index}.{key}", shown, live=False, width=64)
                if typed != shown and (wanted := parse_time(typed)) is not None:
                    # A train cannot leave before it has come, so that moves its arrival too.
                    is_early = (wanted - stop.arrival) % 86_400 > 43_200
                    moves = key == "arrival" or index == 0 or is_early
                    new = timetable.shifted(old, wanted - time, index, arrival=moves)
                elif typed != shown:
                    session.notify(translate("route-bad-time", text=typed), True)
            imgui.same_line(0, 0)
            if widgets.icon_button(
                f"stops.{index}:remove", "xmark", translate("editor-remove"), enabled=index > 0
            ):
                new = replace(old, stops=old.stops[:index] + old.stops[index + 1 :])
        if widgets.button("stops.add", translate("route-add-stops"), "plus"):
            editor.bench.arm(AddTrain).goes_on = True
        for time, one, other in (each for each in self._conflicts if number in each[1:]):
            names = {"one": services[one].number, "other": services[other].number}
            widgets.notice(translate("route-conflict", time=spell_time(time), **names), theme.ERROR)
        if new is not old:
            services[number] = new
            set_services(session, "route-change", services)

    def _draw_diagram(self, diagram: Diagram) -> None:
        free = imgui.get_content_region_avail()
        imgui.invisible_button("diagram", (max(free.x, 160), max(free.y, 80)))
        widgets.mark("diagram")
        outer, drawing = widgets.last_place(), imgui.get_window_draw_list()
        left, top, right, bottom = outer[0] + 96, outer[1] + 14, outer[2] - 20, outer[3] - 28
        drawing.add_rect_filled(outer[:2], outer[2:], theme.CANVAS, 6)
        times = np.concatenate([run[:, 0] for run in diagram.runs])
        first, last = self._window or (times.min() - 60, times.max() + 60)
        scale = np.array([(right - left) / (last - first), (bottom - top) / diagram.length])
        tick = next((each for each in _TICKS if each * scale[0] > 56), _TICKS[-1])
        for time in np.arange(math.ceil(first / tick) * tick, last, tick):
            x = round(left + (time - first) * scale[0])
            drawing.add_line((x, top), (x, bottom), theme.RAISED)
            widgets.write((x, bottom + 15), spell_time(time), theme.FAINT, size=13, anchor=0.5)
        written = -math.inf
        for name, place in diagram.stations:
            y = round(top + place * scale[1])
            drawing.add_line((left, y), (right, y), theme.LINE)
            if y - written >= 13:
                widgets.write(
                    (left - 8, written := y), name, theme.MUTED, size=13, anchor=1, widest=84
                )
        runs = [
            (run[np.isfinite(run[:, 1])] - (first, 0)) * scale + (left, top) for run in diagram.runs
        ]
        session = self._editor.session
        drawing.push_clip_rect((left, outer[1]), outer[2:], True)
        for number, (run, service) in enumerate(zip(runs, session.plans.services, strict=False)):
            is_chosen = number == session.service
            ink = theme.SERIES[number % len(theme.SERIES)]
            drawing.add_polyline(run.tolist(), ink, 3.5 if is_chosen else 1.5, 0)
            if len(run) > 2 and (is_chosen or len(runs) < 12):
                x, y = run[1] + (run[2] - run[1]) * 0.35
                widgets.write((x + 10, y), service.number, ink, size=13)
        for time, one, _ in self._conflicts:
            if len(run := runs[one]):
                x = left + (time - first) * scale[0]
                drawing.add_circle((x, float(np.interp(x, *run.T))), 8, theme.ERROR, 20, 2.5)
        drawing.pop_clip_rect()
        self._handle(
            runs, (first, last), (imgui.get_mouse_pos().x - left) / scale[0] + first, scale[0]
        )

    def _handle(
        self, runs: list[np.ndarray], window: tuple[float, float], time: float, scale: float
    ) -> None:
        """A train is dragged to another time, the wheel zooms, and a double click shows all."""
        session, io = self._editor.session, imgui.get_io()
        if imgui.is_item_hovered() and io.mouse_wheel:
            share = 0.8**io.mouse_wheel
            first, last = (time + (each - time) * share for each in window)
            self._window = (first, last) if 120 < last - first < 200_000 else window
        if imgui.is_item_activated():
            mouse = io.mouse_pos.x, io.mouse_pos.y
            gaps = [to_segments(mouse, run[:-1], run[1:])[0].min(initial=np.inf) for run in runs]
            self._dragged = None
            if min(gaps) < 8:
                session.service = int(np.argmin(gaps))
                self._dragged = session.plans.services[session.service]
            elif imgui.is_mouse_double_clicked(0):
                self._window = None
        if not imgui.is_item_active() or not imgui.is_mouse_dragging(0):
            return
        if self._dragged and session.service is not None:
            services, self._window = list(session.plans.services), window
            seconds = 30 * round(imgui.get_mouse_drag_delta(0).x / scale / 30)
            services[session.service] = timetable.shifted(self._dragged, seconds)
            set_services(session, "route-move", services)
        else:
            self._window = (
                window[0] - io.mouse_delta.x / scale,
                window[1] - io.mouse_delta.x / scale,
            )
