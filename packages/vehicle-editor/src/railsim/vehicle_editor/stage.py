"""The vehicle on its track, drawn as the game draws it, with its parts where the user puts them."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from imgui_bundle import imgui
from msgspec.structs import replace

from railsim.content.gltf import Model
from railsim.editor_ui import Button, View, nodes, spell_number, theme, widgets
from railsim.editor_ui.studio import Orbit, Studio, box_corners, draw_box, draw_line
from railsim.editor_ui.theme import faded
from railsim.i18n import translate
from railsim.sim_core import Input, VehicleSpec
from railsim.sim_core.controls import TRAVELS
from railsim.sim_core.vehicle.drive import DriveMode
from railsim.sim_core.vehicle.model import CabControl
from railsim.vehicle_editor.hints import gesture_of
from railsim.world_coords import Floats
from railsim.world_render import Camera, Frame
from railsim.world_render.scene.desk import control_source
from railsim.world_render.scene.frame import ModelDraw
from railsim.world_render.scene.looks import Looks, Section
from railsim.world_render.scene.rig import NIGHT, levels_of
from railsim.world_render.scene.vehicle_parts import CARGO, SCREEN
from railsim.world_render.stock.stand_in import stand_in

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor

# Half the width, and the height, of a vehicle within the German loading gauge.
_HALF_WIDTH, _HEIGHT = 1.55, 4.3
_DARK_AT_REST = ("headlight:", "taillight:", "load:", CARGO)
_EYE_SPEED = 0.5
_EYE_KEYS = {
    "KeyA": (-1, 0, 0),
    "KeyD": (1, 0, 0),
    "KeyQ": (0, -1, 0),
    "KeyE": (0, 1, 0),
    "KeyW": (0, 0, -1),
    "KeyS": (0, 0, 1),
}

extent_of = lru_cache(maxsize=16)(
    lambda model, node=None: nodes.extent(
        model, None if node is None else nodes.family(model, node)
    )
)


class Stage:
    """`tried` holds the values that the user has given to functions and controls, by source."""

    def __init__(self, editor: "VehicleEditor") -> None:
        self._editor = editor
        self.studio = Studio(editor.shell, heading=200)
        self.shows_body = True
        self._made: tuple[object, Looks] | None = None
        self._held: CabControl | None = None
        self.reset()

    def reset(self) -> None:
        self.orbit = Orbit(yaw=128, pitch=9)
        self.head = Orbit(distance=1e-3, pitch=18, field_of_view=65)
        self.tried: dict[str, float] = {}
        self.node = ""
        self.livery: int | None = None
        self.load: int | None = None
        self.is_in_cab = False
        self._sized: object = None

    def show_all(self) -> None:
        self.is_in_cab, self._sized = False, None

    @property
    def file(self) -> str:
        """That of the livery which is shown."""
        spec = self._editor.document.value
        livery = dict(enumerate(spec.variants)).get(-1 if self.livery is None else self.livery)
        return (livery.model if livery else None) or (spec.model.file if spec.model else "")

    @property
    def model(self) -> Model | None:
        found = self._editor.workshop.model(self.file) if self.file else None
        return found if isinstance(found, Model) else None

    @property
    def looks(self) -> Looks:
        spec, model = self._editor.draft.baked, self.model
        entry = spec.model
        if entry and entry.cab:
            entry = replace(entry, cab=replace(entry.cab, eye=(0.0, 0.0, 0.0)))
        screens = [(one.node, one.width, one.height) for one in entry.displays] if entry else []
        modes = {drive.mode for drive in spec.fitted_drives}
        shape = (entry and replace(entry, displays=())) if model else _stand_in_key(spec)
        key = model, shape, modes, screens, spec.loads, spec.variants
        if self._made is None or self._made[0] != key:
            if model and spec.model:
                looks = Looks(spec, model, spec.model)
            else:
                is_electric = DriveMode.Electric in modes
                builder = stand_in(spec, is_powered=bool(modes), has_pantograph=is_electric)
                looks = Looks(spec, builder.build(), builder.entry())
            self._made = key, looks
        return self._made[1]

    def draw(self) -> View:
        editor, view = self._editor, self.studio.viewport.begin()
        spec = editor.document.value
        half = spec.length / 2
        body = box_corners((-_HALF_WIDTH, 0, -half), (_HALF_WIDTH, _HEIGHT, half))
        # It follows the size of the view until the user has steered.
        if self._sized not in (view.size, True):
            self.orbit.frame(body, view.aspect)
            self._sized = view.size
        if self.is_in_cab:
            camera = self._sit(view)
        else:
            self._sized = True if view.held or view.wheel else self._sized
            self.orbit.steer(view)
            camera = self.orbit.camera
        self._point(view, camera)
        if editor.shell.is_painting:
            state = (
                self.looks,
                tuple(self.tried.items()),
                self.load,
                self.livery,
                editor.screens.shown,
            )
            self.studio.draw(view, camera, (*state, self.is_in_cab), self._fill)
        if not self.is_in_cab and self.shows_body:
            self._mark_body(view, camera, body, spec)
        self._mark_node(view, camera)
        return view

    def _eye(self) -> tuple[float, float, float]:
        entry = self._editor.document.value.model
        return entry.cab.eye if entry and entry.cab else self.looks.eye

    def _sit(self, view: View) -> Camera:
        head, document = self.head, self._editor.document
        if Button.Right in view.held:
            head.turn(view)
            steps = [step for key, step in _EYE_KEYS.items() if key in view.keys]
            if steps and document.value.model and document.value.model.cab:
                way = np.sum(steps, axis=0) * _EYE_SPEED * imgui.get_io().delta_time
                eye = tuple(np.round(self._eye() + way, 3).tolist())
                document.set(translate("edit-eye"), ("model", "cab", "eye"), eye)
        head.target = np.array(self._eye())
        return head.camera

    def _point(self, view: View, camera: Camera) -> None:
        """A click selects a node. In the cab, a control is worked with its gesture."""
        entry, model = self._editor.document.value.model, self.model
        is_working = self.is_in_cab and (view.wheel or Button.Left in view.pressed)
        if entry and model and (is_working or (Button.Left in view.clicked and not self._held)):
            finest = entry.lods[0].level if entry.lods else None
            among = {
                n
                for n, level in enumerate(levels_of(model))
                if finest is None or level in (None, finest)
            }
            index = nodes.node_at(model, camera.position, view.ray(camera), among)
            controls = {one.node: one for one in entry.cab.controls} if entry.cab else {}
            name = "" if index is None else model.nodes[index].name
            while index is not None and model.nodes[index].name not in controls:
                index = model.nodes[index].parent
            self._held = (
                controls[model.nodes[index].name] if is_working and index is not None else None
            )
            if not view.wheel:
                self.node = self._held.node if self._held else name
            elif not self._held:
                angle = self.head.field_of_view * 0.9**view.wheel
                self.head.field_of_view = min(max(angle, 15), 90)
        if self._held:
            self._work(self._held, view)

    def _work(self, control: CabControl, view: View) -> None:
        source, is_held = control_source(control), Button.Left in view.held
        value = self.tried.get(source, 0.0)
        match gesture_of(control.input):
            case "press":
                value = float(is_held)
            case "drag":
                value += view.wheel / 20 - is_held * view.moved[1] / 150
            case "step":
                travel = TRAVELS[Input(control.input)]  # type: ignore[arg-type]
                step = 1 / (travel.high - travel.low)
                value += step * round(view.wheel)
                if Button.Left in view.pressed:
                    value = value + step if value < 0.999 else 0.0
        self.tried[source] = min(max(value, 0.0), 1.0)
        self._held = control if is_held else None

    def _fill(self, frame: Frame, body: Floats) -> None:
        looks = self.looks
        pose = looks.outside.rig.draw(frame, body[None], self._values(frame, looks.outside)[None])[
            0
        ]
        numbers = [one.numbers for one in looks.spec.variants][self.livery or 0 :]
        if looks.outside.plates and numbers and numbers[0]:
            mesh = looks.outside.plates.mesh(numbers[0][0])
            frame.models.append(ModelDraw(mesh, pose[None], casts_shadow=False))
        if self.is_in_cab:
            frame.is_indoors, frame.cab_light = True, 0.5 * frame.daylight.darkness
            for room in looks.driven_from:
                if room is not looks.outside:
                    room.rig.draw_room(frame, body, self._values(frame, room))

    def _values(self, frame: Frame, section: Section) -> Floats:
        given = {NIGHT: float(frame.daylight.is_night), SCREEN: 1.0}
        loads = self._editor.document.value.loads
        if self.load in range(len(loads)):
            given |= {f"load:{self.load}": 1.0, f"{CARGO}{loads[self.load or 0].node}": 1.0}
        if frame.daylight.is_night:
            given |= {"headlight:front": 1.0, "taillight:rear": 1.0}
        given |= self.tried
        values = section.desk.unoccupied.copy()
        for column, source in enumerate(section.rig.sources):
            counter, is_figure, figure = source.partition("=")
            if is_figure and counter in given:
                values[column] = str(round(given[counter])) == figure
            elif source in given or source.startswith(_DARK_AT_REST):
                values[column] = given.get(source, 0.0)
        return values

    def _mark_body(self, view: View, camera: Camera, body: Floats, spec: VehicleSpec) -> None:
        drawing, half = imgui.get_window_draw_list(), spec.length / 2
        draw_box(view, camera, body, faded(theme.TEXT, 0.45), 1.0)
        near_end = body[[0, 1, 3, 2]] if camera.position[2] < 0 else body[[4, 5, 7, 6]]
        if not np.isnan(places := view.project(camera, near_end)).any():
            drawing.add_convex_poly_filled(places.tolist(), faded(theme.ACCENT, 0.1))
        side = np.copysign(_HALF_WIDTH + 0.7, camera.position[0])
        draw_line(view, camera, (side, 0, -half), (side, 0, half), theme.ACCENT, 2.0)
        for end in (-half, half):
            draw_line(view, camera, (side * 0.69, 0, end), (side * 1.12, 0, end), theme.ACCENT, 2.0)
        words = translate("stage-length", length=spell_number(spec.length))
        _flag(view.project(camera, (side, 0, 0)), words, theme.ACCENT_FILL)

    def _mark_node(self, view: View, camera: Camera) -> None:
        model = self.model
        index = model.find(self.node) if model and self.node else None
        if index is not None and (box := extent_of(model, index)):
            draw_box(view, camera, box_corners(*box), theme.WARNING)
            top = (box[0] + box[1]) / 2
            top[1] = box[1][1]
            _flag(view.project(camera, top) - (0, 18), self.node, theme.OVERLAY)


def _stand_in_key(spec: VehicleSpec) -> object:
    body = spec.length, spec.axles, spec.pivot_distance, spec.passenger_doors
    return spec.name, body, spec.dial_speed_kmh, type(spec.safety)


def _flag(place: Floats, words: str, fill: int) -> None:
    if not np.isnan(place).any():
        (x, y), half = place.round().tolist(), imgui.calc_text_size(words).x / 2 + 9
        imgui.get_window_draw_list().add_rect_filled(
            (x - half, y - 11), (x + half, y + 11), fill, 11
        )
        widgets.write((x, y), words, anchor=0.5)
