"""The picture of the line, with its markings and the bar of controls above it."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Final

from imgui_bundle import imgui

from railsim.editor_ui import Button, View, Viewport, fields, overlay, spell_number, theme, widgets
from railsim.i18n import translate
from railsim.route_editor import markings
from railsim.route_editor.camera import SPEED_FACTORS, SPEED_STEPS
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.sketch import REFUSED, Sketch

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

_BUTTON: Final = 28.0
_LEAST_SIGHT, _MOST_SIGHT, _SIGHT_STEP = 1500.0, 7000.0, 500.0
_LOWEST_EYE: Final = 0.6


class MapView:
    def __init__(self, editor: "RouteEditor") -> None:
        self._editor = editor
        self.viewport = Viewport(editor.shell, "map")
        self.view: View | None = None
        self.seconds = 0.0
        self._drawn_for: object = None

    def draw(self) -> None:
        editor, session = self._editor, self._editor.session
        self.view = view = self.viewport.begin()
        self._steer(view)
        pointer = Pointer(session, view)
        editor.bench.feed(pointer)
        if Button.Right in view.clicked and not session.camera.has_flown:
            editor.attempt(editor.bench.tool.finish)
        if session.wants_selection_shown:
            session.wants_selection_shown = False
            editor.show_section("selection")
        if editor.shell.is_painting:
            self._draw_picture(view)
        self._draw_markings(Sketch(pointer))
        for extension in editor.extensions:
            extension.draw_over(view)
        self._draw_bars(view)
        editor.drawer.draw(view)

    def _steer(self, view: View) -> None:
        session = self._editor.session
        camera, worksite = session.camera, session.worksite
        if view.wheel or view.pressed & {Button.Middle} or (view.alt and view.pressed):
            # Zooming and orbiting go by the distance to the ground that is in view.
            ground = worksite.ground_along(camera.camera.position, -camera.axes[:, 2])
            if ground is not None and Button.Right not in view.held:
                camera.rest_on(ground)
        towards = (
            worksite.ground_along(camera.camera.position, view.ray(camera.camera))
            if view.wheel
            else None
        )
        camera.steer(view, self.seconds, towards)
        eye = camera.camera.position
        lacking = worksite.scenery.heights_at(eye[None, ::2])[0] + _LOWEST_EYE - eye[1]
        if lacking > 0 and not worksite.is_in_a_tunnel(eye):
            camera.pivot = camera.pivot + (0, lacking, 0)  # noqa: RUF005

    def _draw_picture(self, view: View) -> None:
        editor, session = self._editor, self._editor.session
        camera, worksite, quality = session.camera.camera, session.worksite, editor.shell.quality
        sight = _SIGHT_STEP * math.ceil(2.4 * session.camera.distance / _SIGHT_STEP)
        sight = max(min(sight, _MOST_SIGHT), quality.view_distance, _LEAST_SIGHT)
        worksite.quality = self.viewport.renderer.quality = replace(quality, view_distance=sight)
        worksite.scenery.focus = session.camera.pivot
        sky = session.daytime.sky(camera.position[1] - session.camera.pivot[1])
        clock = session.daytime.clock
        frame = worksite.frame(camera, view.aspect, clock, sky, wait=not editor.is_live)
        models = len(frame.models)
        editor.bench.tool.add_ghosts(frame)
        for extension in editor.extensions:
            extension.add_to_frame(frame, view)
        # Time stands still here, so a picture is good until something changes.
        state = (
            *(camera.position.tolist(), camera.axes.tolist(), clock, sky, worksite.shown_state),
            [draw.poses.tobytes() for draw in frame.models[models:]],
            [extension.picture_state() for extension in editor.extensions],
        )
        if state != self._drawn_for or self.viewport.is_new:
            self._drawn_for = state
            self.viewport.draw(frame)

    def _draw_markings(self, sketch: Sketch) -> None:
        session, bench = self._editor.session, self._editor.bench
        markings.always(session, sketch)
        for draw in bench.category.markings:
            draw(session, sketch)
        markings.selection(session, sketch)
        bench.tool.sketch(sketch)
        sketch.beside_pointer(
            bench.tool.refusal or bench.tool.readout, REFUSED if bench.tool.refusal else theme.TEXT
        )
        sketch.write_labels()

    def _draw_bars(self, view: View) -> None:
        editor, session = self._editor, self._editor.session
        camera, docking = session.camera, editor.shell.docking

        def button(name: str, icon: str, tip: str, *, active: bool = False) -> bool:
            is_pressed = widgets.icon_button(f"bar.{name}", icon, tip, active=active, size=_BUTTON)
            imgui.same_line(0, 2)
            return is_pressed

        with overlay("bar.left", view):
            if button(
                "move",
                "up-down-left-right",
                f"{translate('route-move')} (W)",
                active=not session.is_rotating,
            ):
                session.is_rotating = False
            if button(
                "turn", "rotate", f"{translate('route-turn')} (E)", active=session.is_rotating
            ):
                session.is_rotating = True
            for extension in editor.extensions:
                extension.draw_in_bar()
            if button("trial", "play", f"{translate('route-trial')} (F9)"):
                editor.attempt(lambda: editor.test_drive(at_pointer=False))
        with overlay("bar.right", view, across=1):
            if button("north", "", f"{translate('route-north')} (N)"):
                camera.face_north()
            _draw_needle(camera.bearing)
            if button(
                "top-down", "map", f"{translate('route-top-down')} (V)", active=camera.is_top_down
            ):
                camera.toggle_top_down()
            self._draw_speed_dial()
            is_shown = docking.is_shown("route-properties")
            if button(
                "fold", "angles-right" if is_shown else "angles-left", translate("route-fold")
            ):
                docking.show("route-properties", not is_shown)
        self._draw_hint(view)

    def _draw_speed_dial(self) -> None:
        camera = self._editor.session.camera
        speed = f"{spell_number(camera.speed, 0)} m/s"
        imgui.push_style_var_y(imgui.StyleVar_.frame_padding, (_BUTTON - theme.TEXT_SIZE) / 2)
        with widgets.coloured(button=theme.CLEAR, text=theme.MUTED):
            label = f"{camera.speed_step} {theme.icon('caret-down')}"
            if widgets.button(
                "bar.speed", label, "gauge-high", tip=f"{translate('route-speed')}: {speed}"
            ):
                imgui.open_popup("speed")
        imgui.pop_style_var()
        imgui.same_line(0, 2)
        imgui.push_style_var(imgui.StyleVar_.window_padding, (12, 10))
        imgui.set_next_window_size((300, 0))
        if imgui.begin_popup("speed"):
            widgets.heading(f"{translate('route-speed')}: {speed}")
            low, high = SPEED_STEPS[0], SPEED_STEPS[-1]
            step = fields.slider(
                "speed.step",
                camera.speed_step,
                low,
                high,
                translate("route-speed-step"),
                decimals=0,
            )
            camera.speed_step = round(step)
            camera.speed_factor = fields.slider(
                "speed.factor",
                camera.speed_factor,
                *SPEED_FACTORS,
                translate("route-speed-factor"),
                unit="×",
                decimals=0,
            )
            imgui.end_popup()
        imgui.pop_style_var()

    def _draw_hint(self, view: View) -> None:
        """A scale, and how to begin on an empty module."""
        session = self._editor.session
        left, bottom = view.corner[0] + 16, view.corner[1] + view.size[1] - 16
        metres = Pointer(session, view).metres_per_pixel(session.camera.pivot)
        length = max(
            s * 10.0**p
            for p in range(-2, 5)
            for s in (1, 2, 5)
            if s * 10.0**p <= max(130 * metres, 0.01)
        )
        right, drawing = left + length / metres, imgui.get_window_draw_list()
        corners: Any = [(left, bottom - 5), (left, bottom), (right, bottom), (right, bottom - 5)]
        drawing.add_rect_filled((left - 6, bottom - 21), (right + 6, bottom + 6), theme.OVERLAY, 8)
        drawing.add_polyline(corners, theme.TEXT, 1.5, 0)
        label = f"{spell_number(length)} m"
        widgets.write((left + 6, bottom - 11), label, theme.TEXT, size=theme.SMALL_SIZE)
        tool = self._editor.bench.tool
        if not session.line.edges and tool.name == "select":
            with overlay("bar.begin", view, across=0.5, down=0.9):
                widgets.text(widgets.with_icon("pen-nib", translate("route-begin")), wrap=False)


def _draw_needle(bearing: float) -> None:
    left, top, right, bottom = widgets.last_place()
    centre, north = (
        complex(left + right, top + bottom) / 2,
        -complex(math.sin(bearing), math.cos(bearing)),
    )
    drawing = imgui.get_window_draw_list()
    drawing.add_circle((centre.real, centre.imag), 11.5, theme.FAINT, 24)
    for way, fill in ((north, theme.ERROR), (-north, theme.TEXT)):
        tip, one, other = (centre + way * at for at in (10, 3.5j, -3.5j))
        drawing.add_triangle_filled(
            (tip.real, tip.imag), (one.real, one.imag), (other.real, other.imag), fill
        )
