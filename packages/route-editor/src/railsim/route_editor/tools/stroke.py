"""The gesture of pressing on a track and dragging along it."""

from railsim.content import editing
from railsim.i18n import translate
from railsim.route_editor.pointer import REACH, OnTrack, Pointer
from railsim.route_editor.sketch import PREVIEW, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.track_model import Stretch


class StrokeTool(Tool):
    def reset(self) -> None:
        self._start: OnTrack | None = None
        self._hovered: OnTrack | None = None
        self._path: list[Stretch] = []

    @property
    def is_busy(self) -> bool:
        return self._start is not None

    def stroked(self, path: list[Stretch]) -> None:
        raise NotImplementedError

    def handle(self, pointer: Pointer) -> None:
        self._hovered = hit = pointer.track(6 * REACH if self._start else REACH)
        if pointer.is_pressed:
            self._start = hit
        if self._start and not pointer.is_held:
            path = [part for part in self._path if part.length > 0.05]
            self.reset()
            if sum(part.length for part in path) >= 1.0:
                self.stroked(path)
        elif self._start and hit:
            self._path = editing.path_either_way(
                self.session.line, self._start.position, hit.position
            )
            self.readout = translate(
                "route-length", length=round(sum(p.length for p in self._path))
            )

    def sketch(self, sketch: Sketch) -> None:
        for part in self._path:
            sketch.ribbon(self.session.track_points(*part[:3]), 2.5, PREVIEW & 0x90FFFFFF)
        if self._hovered:
            sketch.dots(self.session.track_frame(self._hovered.position)[:3, 3], PREVIEW, 5)
