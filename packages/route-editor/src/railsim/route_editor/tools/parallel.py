"""A second track beside the clicked one."""

from typing import Annotated

from railsim.content import editing
from railsim.route_editor.pointer import REACH, Pointer
from railsim.route_editor.tools.track_tool import Spacing, TrackTool
from railsim.schema import About, Spec


class ParallelOptions(Spec, frozen=True):
    spacing: Spacing = 4.5
    over_joints: Annotated[bool, About("from one switch or open end to the next")] = True


class Parallel(TrackTool):
    name, icon = "parallel", "grip-lines"
    options = ParallelOptions()

    def reset(self) -> None:
        super().reset()
        self._previewed: object = None

    def handle(self, pointer: Pointer) -> None:
        line, options, hit = self.session.line, self.options, pointer.track(3 * REACH, 12.0)
        if hit is None:
            self.reset()
            return
        edge, left = hit.position.edge, options.spacing if hit.left > 0 else -options.spacing
        if self._previewed != (edge, left, options):
            run = editing.through_joints(line, edge) if options.over_joints else [(edge, 1)]
            parallels = (editing.plan_parallel(line, each, left * way) for each, way in run)
            self.show(*(editing.laid_alone(each, line.geoid_offset) for each in parallels))
            self._previewed = edge, left, options
        if pointer.is_clicked:
            laid = editing.parallel_track(line, edge, left, whole=options.over_joints)
            self.session.edit("route-tool-parallel", laid, ())
            self.reset()
