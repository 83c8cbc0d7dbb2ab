"""Two turnouts between parallel tracks."""

from railsim.content import editing
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.tools.track_tool import TurnoutRadius, TwoClickTool, figures
from railsim.schema import Spec


class CrossoverOptions(Spec, frozen=True):
    turnout_radius: TurnoutRadius = 300.0


class Crossover(TwoClickTool):
    name, icon = "crossover", "shuffle"
    options = CrossoverOptions()

    def handle(self, pointer: Pointer) -> None:
        line, hit, self.preview = self.session.line, pointer.track(), []
        self.marks = [self.start] if self.start else [hit.position] if hit else []
        if hit and self.start is None:
            self.start = hit.position if pointer.is_clicked else None
        elif hit and self.start:
            towards = editing.pose_at(line, hit.position).point
            plan = editing.plan_crossover(line, self.start, towards, self.options.turnout_radius)
            self.readout = figures(plan)
            self.show(plan.laid)
            if pointer.is_clicked:
                self.lay(plan)
