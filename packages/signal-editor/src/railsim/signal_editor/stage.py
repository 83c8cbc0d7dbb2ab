"""The signal beside its track, drawn as the game draws it."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from imgui_bundle import imgui

from railsim.content import SignalModel
from railsim.content.gltf import Model
from railsim.editor_ui import Button, View, nodes, theme, widgets
from railsim.editor_ui.studio import Orbit, Studio, box_corners, draw_box
from railsim.i18n import translate
from railsim.schema import InputError
from railsim.signal_editor import mast, rules
from railsim.sim_core.signalling import Addons, Lamps, SignalType
from railsim.world_coords import Floats
from railsim.world_render import Camera, Frame
from railsim.world_render.scene.rig import NIGHT
from railsim.world_render.signals import assembly
from railsim.world_render.signals.assembly import ANY_OF, Assembly, lit_and_flashing
from railsim.world_render.signals.motion import Travel

if TYPE_CHECKING:
    from railsim.signal_editor.editor import SignalEditor

_BESIDE = 3.2
_CAB_EYE = (0.55 - _BESIDE, 2.85)
_generated = cache(assembly.generated)


class Stage:
    """`values` are those of the rig's sources at this moment."""

    def __init__(self, editor: "SignalEditor") -> None:
        self._editor = editor
        self.studio = Studio(editor.shell, heading=20, beside=_BESIDE)
        self.orbit = Orbit(yaw=-18, pitch=3)
        self.values: dict[str, float] = {}
        self.sighting: float | None = None
        """The distance from which a driver sees it, in place of the orbit."""
        self._built: tuple[object, Assembly | None] = None, None
        self._travels: dict[int, Travel] = {}
        self._framed: object = None

    def show_all(self) -> None:
        self.sighting = self._framed = None

    @property
    def built(self) -> Assembly | None:
        """Nothing while the parts cannot be joined, which the findings explain."""
        editor, value = self._editor, self._editor.document.value
        spec, models = editor.model, editor.models
        if spec is None and isinstance(value, SignalType):
            kind = rules.kind_of(value)
            speeds = Addons(
                zs3=assembly.ANY_SPEED if kind.is_main else None,
                zs3v=assembly.ANY_SPEED if kind.is_distant else None,
            )
            return _generated(
                assembly.Design(value.system, kind, kind.is_distant, kind.is_main, speeds)
            )
        if spec and (spec, models) != self._built[0]:
            self._built = (spec, models), _joined(spec, models)
        return self._built[1]

    def update(self, seconds: float, lamps: Lamps) -> None:
        built, self.values = self.built, {}
        if built is None:
            return
        lit, flashing = lit_and_flashing(lamps, built.rig.sources)
        is_dark = self._editor.shell.time % 1 >= 0.5
        for source in built.rig.sources:
            if source.startswith("motion:"):
                index = int(source.removeprefix("motion:"))
                travel = self._travels.setdefault(index, Travel(built.motions[index]))
                travel.spec, travel.target = (
                    built.motions[index],
                    float(built.motions[index].lamp in lit),
                )
                travel.advance(seconds)
                self.values[source] = travel.position
            else:
                names = lit.intersection(source.split(ANY_OF))
                self.values[source] = float(bool(names) and not (is_dark and names <= flashing))

    def draw(self) -> View:
        view, built = self.studio.viewport.begin(), self.built
        height = built.height if built else 6.0
        if view.held or view.wheel:
            self._framed, self.sighting = True, None
        if self._framed not in (True, (view.size, height)):
            self.orbit.frame(box_corners((-1, 0, -0.5), (1, height + 0.4, 0.5)), view.aspect)
            self._framed = view.size, height
        self.orbit.steer(view)
        camera = self.orbit.camera
        if self.sighting is not None:
            camera = Camera.looking_at(
                (*_CAB_EYE, self.sighting), (-1, 0.6 * height, 0), field_of_view=30
            )
        self.studio.draw(view, camera, (built, tuple(self.values.items())), self._fill)
        if isinstance(spec := self._editor.document.value, SignalModel) and self.sighting is None:
            self._mark(view, camera, spec)
        return view

    def _fill(self, frame: Frame, body: Floats) -> None:
        if built := self.built:
            values = self.values | {NIGHT: float(frame.daylight.is_night)}
            row = [values.get(source, 0.0) for source in built.rig.sources]
            built.rig.draw(frame, body[None], np.array([row], float))

    def _mark(self, view: View, camera: Camera, spec: SignalModel) -> None:
        """The selected part, and the free mount points. A click picks either."""
        editor, models = self._editor, self._editor.models
        placed, is_clicked = mast.placements(spec, models), Button.Left in view.clicked
        drawing = imgui.get_window_draw_list()
        for part, name in mast.free_mount_points(spec, models):
            if part not in placed or not (model := models[part]):
                continue
            point = (placed[part] @ model.rest_matrix(model.find(name) or 0))[:3, 3]
            if np.isnan(place := view.project(camera, point)).any():
                continue
            (x, y), is_near = (
                place.tolist(),
                view.is_hovered and np.hypot(*(place - view.pointer)) < 12,
            )
            drawing.add_circle_filled((x, y), 10 if is_near else 8, theme.ACCENT_FILL)
            widgets.write((x, y), theme.icon("plus"), size=12, anchor=0.5)
            widgets.mark(f"mount.{part}.{name}", (x - 8, y - 8, x + 8, y + 8))
            if is_near:
                widgets.show_tooltip(translate("signal-mount-here"), name)
            if is_near and is_clicked:
                is_clicked = False
                editor.ask_for_part((part, name))
        if is_clicked:
            self._pick(view, camera, placed)
        key, index = editor.selected
        if (
            key == "parts"
            and index in placed
            and (model := models[index])
            and (box := nodes.extent(model))
        ):
            corners = box_corners(*box) @ placed[index][:3, :3].T + placed[index][:3, 3]
            draw_box(view, camera, corners, theme.faded(theme.WARNING, 0.8), 1.0)

    def _pick(self, view: View, camera: Camera, placed: dict[int, Floats]) -> None:
        """The parts that hang on others come first, since they are in front of the mast."""
        self._editor.selected = "", 0
        for part in sorted(placed, reverse=True):
            inverse, model = np.linalg.pinv(placed[part]), self._editor.models[part]
            start, way = (inverse @ (*camera.position, 1))[:3], inverse[:3, :3] @ view.ray(camera)
            if model and nodes.node_at(model, start, way, range(len(model.nodes))) is not None:
                self._editor.selected = "parts", part
                return


def _joined(spec: SignalModel, models: list[Model | None]) -> Assembly | None:
    by_file = {
        part.file: model or Model(()) for part, model in zip(spec.parts, models, strict=True)
    }
    try:
        return assembly.from_parts(spec, Addons(), by_file.__getitem__, lambda _: None)
    except InputError:
        return None
