"""A passing loop with both its turnouts."""

import numpy as np

from railsim.content import editing
from railsim.content.editing import Item
from railsim.i18n import translate
from railsim.route_editor.pointer import REACH, Pointer
from railsim.route_editor.tools.track_tool import Spacing, TurnoutRadius, TwoClickTool
from railsim.schema import Spec


class LoopOptions(Spec, frozen=True):
    spacing: Spacing = 4.5
    turnout_radius: TurnoutRadius = 300.0


class Loop(TwoClickTool):
    name, icon = "loop", "code-branch"
    options = LoopOptions()

    def handle(self, pointer: Pointer) -> None:
        line, start, hit = self.session.line, self.start, pointer.track(4 * REACH, 15.0)
        self.preview, self.marks = [], [each for each in (start, hit and hit.position) if each]
        if hit and start is None:
            self.start = hit.position if pointer.is_clicked else None
        elif hit and start:
            arriving = editing.path_either_way(line, start, hit.position)[-1].direction
            left = self.options.spacing * (1 if hit.left > 0 else -1) * arriving
            figures = start, hit.position, left, self.options.turnout_radius
            loop = editing.laid_alone(editing.plan_loop(line, *figures), line.geoid_offset)
            self.readout = translate("route-usable-length", length=round(loop.length))
            self.show(loop)
            toes = [self.session.track_frame(each)[None, :3, 3] for each in self.marks]
            self.preview = [np.concatenate([toes[0], *self.preview, toes[1]])]
            if pointer.is_clicked:
                laid = editing.passing_loop(line, *figures)
                self.session.edit("route-tool-loop", laid, [Item("edges", len(line.edges))])
                self.reset()
