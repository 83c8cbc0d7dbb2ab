"""Two turnouts between parallel tracks."""

from railsim.content import editing
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.tools.track_tool import TrackTool, TurnoutRadius, figures
from railsim.schema import Spec
from railsim.track_model import TrackPosition


class CrossoverOptions(Spec, frozen=True):
    turnout_radius: TurnoutRadius = 300.0


class Crossover(TrackTool):
    name, icon = "crossover", "shuffle"
    options = CrossoverOptions()

    def reset(self) -> None:
        super().reset()
        self._start: TrackPosition | None = None

    @property
    def is_busy(self) -> bool:
        return self._start is not None

    def handle(self, pointer: Pointer) -> None:
        line, hit, self.preview = self.session.line, pointer.track(), []
        self.marks = [self._start] if self._start else [hit.position] if hit else []
        if hit and self._start is None:
            self._start = hit.position if pointer.is_clicked else None
        elif hit and self._start:
            towards = editing.pose_at(line, hit.position).point
            plan = editing.plan_crossover(line, self._start, towards, self.options.turnout_radius)
            self.readout = figures(plan)
            self.show(plan.laid)
            if pointer.is_clicked:
                self.lay(plan)
