"""Welding two open ends, or staking out the track between them."""

from typing import Annotated

from railsim.content import editing
from railsim.content.editing import Plan, Staking
from railsim.editor_ui import theme
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.sketch import Sketch
from railsim.route_editor.tools.tool import Switch
from railsim.route_editor.tools.track_tool import TrackTool, end_point, figures
from railsim.schema import About, Spec
from railsim.track_model import EdgeEnd


class JoinOptions(Spec, frozen=True):
    speed: Annotated[float, About("design speed", "km/h", at_least=5, at_most=400)] = 80.0
    radius: Annotated[
        float, About("0 takes the largest that fits", "m", at_least=0, at_most=25_000)
    ] = 0.0
    transition: Annotated[float, About("0 takes the rulebook's", "m", at_least=0, at_most=1000)] = (
        0.0
    )
    cant: Annotated[float, About("0 takes the rulebook's", "mm", at_least=0, at_most=180)] = 0.0
    least_straight: Annotated[float, About("between two curves", "m", at_least=0, at_most=5000)] = (
        20.0
    )
    easements: Annotated[bool, About("clothoids and cant")] = True


class Join(TrackTool):
    name, icon = "join", "link"
    options = JoinOptions()
    switches = (Switch("easements", "bezier-curve"),)

    def reset(self) -> None:
        super().reset()
        self._first: EdgeEnd | None = None
        self._hovered: EdgeEnd | None = None
        self._staked: tuple[object, Plan] | None = None

    @property
    def is_busy(self) -> bool:
        return self._first is not None

    def handle(self, pointer: Pointer) -> None:
        line, first, self.preview = self.session.line, self._first, []
        self._hovered = second = pointer.open_end()
        if second is None:
            return
        if first is None:
            self._first = second if pointer.is_clicked else None
            return
        # Two ends on one spot are one mark on the screen.
        ends = editing.open_ends(line) if second == first else [second]
        if twin := next((end for end in ends if editing.is_same_spot(line, first, end)), None):
            if pointer.is_clicked:
                self.session.edit("route-tool-join", editing.weld_ends(line, first, twin), ())
                self.reset()
        elif second != first:
            plan = self._stake(first, second)
            self.readout = figures(plan)
            self.show(plan.laid)
            if pointer.is_clicked:
                self.lay(plan)

    def _stake(self, first: EdgeEnd, second: EdgeEnd) -> Plan:
        options = self.options
        if not self._staked or self._staked[0] != (second, options):
            staking = Staking(
                options.speed,
                options.radius,
                options.easements,
                options.transition,
                options.cant,
                options.least_straight,
            )
            self._staked = (
                (second, options),
                editing.plan_join(self.session.line, first, second, staking),
            )
        return self._staked[1]

    def sketch(self, sketch: Sketch) -> None:
        super().sketch(sketch)
        for end, filled in ((self._hovered, False), (self._first, True)):
            if end:
                sketch.squares(end_point(self.session, end), theme.ACCENT, 6, filled=filled)
