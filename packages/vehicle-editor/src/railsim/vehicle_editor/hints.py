"""What the names and the `ts_` extras of a model's nodes say about them."""

import math
import re
from collections.abc import Iterator
from typing import Any, Literal

from msgspec.structs import replace

from railsim.content.gltf import Model
from railsim.editor_ui.nodes import extent, family, levels_from_names
from railsim.sim_core import Input
from railsim.sim_core.controls import TRAVELS, DisplayKey
from railsim.sim_core.vehicle.model import (
    CabControl,
    CabModel,
    Display,
    Emissive,
    Motion,
    Part,
    Rotate,
    Translate,
    VehicleModel,
    Visibility,
)

Gesture = Literal["drag", "press", "step"]
_X, _Y, _Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
_NEEDLE = Rotate(axis=_Z, degrees=-270.0)
# The first pattern that matches the start of a name gives the function and its usual motion.
_BY_NAME: tuple[tuple[str, str, Motion], ...] = (
    (r"door_(left|right)", r"door_\1", Translate(axis=_Z, metres=0.8)),
    (r"door", "door_left", Translate(axis=_Z, metres=0.8)),
    (r"pant(?:o|ograph)?(?:_|\d|$)", "pantograph", Rotate(axis=_X, degrees=45.0)),
    (r"(?:cab_lamp|cab_light)$", "switch:cab_light", Emissive()),
    (r"(?:instruments|instrument_light)$", "switch:instrument_light", Emissive()),
    (r"(?:sw|switch)_(.+)", r"switch:\1", Rotate(axis=_X, degrees=30.0)),
    (r"(?:gauge|needle)_(.+)", r"gauge:\1", _NEEDLE),
    (r"lamp_(.+)", r"lamp:\1", Visibility()),
    (r"digit_(.+)_(\d)$", r"digit:\1:\2", Visibility()),
    (r"(headlight|taillight)_(front|rear)", r"\1:\2", Visibility()),
    (r"bogie_(front|rear)$", r"bogie:\1", Rotate(axis=_Y, degrees=1.0)),
    (r"(?:wheel|wheelset|axle)(?:_|\d|$)", "wheel", Visibility()),
    (r"wiper(?:_|\d|$)", "wiper", Rotate(axis=_Z, degrees=90.0)),
    (r"(room_light|corridor|number)(?:_|\d|$)", r"\1", Visibility()),
)
FUNCTIONS = (
    *("pantograph", "pantograph:front", "pantograph:rear", "door_left", "door_right", "wheel"),
    *("bogie:front", "bogie:rear", "wiper", "cab_end", "number", "room_light", "corridor"),
    *(f"{lamp}:{end}" for lamp in ("headlight", "taillight") for end in ("front", "rear")),
    *(f"gauge:{name}" for name in ("speed", "brake_pipe", "cylinder", "main_reservoir")),
    *(f"gauge:{name}" for name in ("tractive_effort", "engine_rpm", "line_voltage", "mfa_v_soll")),
    *(f"gauge:{name}" for name in ("boiler_pressure", "water_glass", "fire")),
    *(f"switch:{name}" for name in ("throttle", "reverser", "direct_brake")),
    *(f"switch:{name}" for name in ("cab_light", "instrument_light")),
    *(f"lamp:{name}" for name in ("main_switch", "sanding", "compressor", "parking_brake")),
    *(f"lamp:{name}" for name in ("slip", "doors", "sifa", "55", "70", "85")),
    *(f"lamp:pzb_{name}" for name in ("500hz", "1000hz", "befehl")),
    *(f"lamp:lzb_{name}" for name in ("b", "ende", "g", "h", "s", "ue", "stoerung")),
    *(
        f"digit:{name}:{place}"
        for name in ("afb_target", "mfa_zielentfernung")
        for place in (0, 1, 2)
    ),
)
"""The usual ones. Any indicator may follow `gauge:`, `lamp:` or `digit:`."""
_INPUTS = {one.name.lower(): one for one in Input} | {"brake": Input.BrakeValve}
_CONTROL_MOTIONS: dict[Gesture, Motion] = {
    "drag": Rotate(axis=_X, degrees=-50.0),
    "press": Translate(axis=_Y, metres=-0.007),
    "step": Rotate(axis=_Y, degrees=-90.0),
}


def gesture_of(control: Input | DisplayKey) -> Gesture:
    """A lever is dragged, a button pressed, and a switch stepped."""
    travel = TRAVELS[control if isinstance(control, Input) else control.input]
    return "press" if travel.momentary else "step" if travel.stepped else "drag"


def part_for(model: Model, index: int) -> Part | None:
    """Its extras beat its name."""
    node = model.nodes[index]
    function, motion = _by_name(re.sub(r"_LOD\d+$|\.\d+$", "", node.name).lower())
    if isinstance(stated := node.extras.get("ts_function"), str) and stated.strip():
        function = stated.strip()
        motion = _by_name(function.replace(":", "_"))[1]
    if function == "wheel":
        motion = _rolling(model, index)
    if not function or not node.name:
        return None
    return Part(node=node.name, function=function, motion=_stated_motion(node.extras, motion))


def control_for(model: Model, index: int) -> CabControl | None:
    node = model.nodes[index]
    name = re.sub(r"^(cab|lever|button)_", "", node.name.lower()).replace("_", "")
    control: Input | DisplayKey | None = _INPUTS.get(name)
    if key := re.fullmatch(r"disp([1-8])|display([0-7])", name):
        control = DisplayKey(int(key[1]) - 1 if key[1] else int(key[2]))
    # A node that is only called `pantograph` or `battery` is the thing, and not its switch.
    if control is None or node.name in (name, "cab_light") or "ts_function" in node.extras:
        return None
    return bound_control(node.name, control, node.extras)


def bound_control(node: str, control: Input | DisplayKey, extras: dict[str, Any]) -> CabControl:
    motion = _stated_motion(extras, _CONTROL_MOTIONS[gesture_of(control)])
    return CabControl(node=node, input=control, motion=motion)


def with_parts(entry: VehicleModel, model: Model) -> VehicleModel:
    """With a part for each node that suggests one and is not bound yet."""
    parts = {part.node: part for part in entry.parts}
    controls = {one.node for one in entry.cab.controls} if entry.cab else set()
    found = []
    for index, node in enumerate(model.nodes):
        part = part_for(model, index)
        if part is None or node.name in parts or node.name in controls or control_for(model, index):
            continue
        # What hangs on a moving node moves with it, and must not move twice.
        carriers = (parts[name].function for name in _ancestors(model, index) if name in parts)
        if part.function not in carriers or "ts_function" in node.extras:
            parts[node.name] = part
            found.append(part)
    return replace(entry, parts=(*entry.parts, *found))


def with_controls(entry: VehicleModel, model: Model) -> VehicleModel:
    """With the controls and panes that names suggest. A new cab has the eyes behind them."""
    taken = {part.node for part in entry.parts}
    taken |= {one.node for one in entry.cab.controls} if entry.cab else set()
    suggested = (control_for(model, index) for index in range(len(model.nodes)))
    controls = {one.node: one for one in suggested if one and one.node not in taken}
    cab = entry.cab
    if cab is None:
        if not controls:
            return entry
        lever = min(controls.values(), key=lambda one: one.input != Input.Throttle)
        x, y, z = model.rest_matrix(model.find(lever.node) or 0)[:3, 3].tolist()
        cab = CabModel(eye=(round(x, 2), round(y + 0.6, 2), round(z + 0.7, 2)))
    panes = (node.name for node in model.nodes if node.name.lower().startswith("windscreen"))
    windscreen = cab.windscreen or tuple(panes)
    cab = replace(cab, controls=(*cab.controls, *controls.values()), windscreen=windscreen)
    return replace(entry, cab=cab)


def imported(entry: VehicleModel, model: Model) -> VehicleModel:
    """With all that the model's nodes suggest."""
    entry = with_parts(with_controls(entry, model), model)
    shown = {display.node for display in entry.displays}
    screens = (
        Display(name=node.name.removeprefix("screen_"), node=node.name)
        for node in model.nodes
        if node.name.startswith("screen_") and node.name not in shown
    )
    levels = levels_from_names([model], entry.lods)
    return replace(entry, lods=levels, displays=(*entry.displays, *screens))


def _by_name(name: str) -> tuple[str, Motion]:
    for pattern, function, motion in _BY_NAME:
        if match := re.match(pattern, name):
            return match.expand(function), motion
    return "", Visibility()


def _rolling(model: Model, index: int) -> Motion:
    """A wheel's value is the distance run, so the angle for a metre follows from its size."""
    box = extent(model, family(model, index))
    height = float(model.rest_matrix(index)[1, 3])
    # Its centre is a radius above the rail, while its shape includes the flange.
    radius = height if height > 0.1 or box is None else float(box[1][1] - box[0][1]) / 2
    return Rotate(axis=(-1.0, 0.0, 0.0), degrees=round(math.degrees(1 / max(radius, 0.1)), 2))


def _stated_motion(extras: dict[str, Any], usual: Motion) -> Motion:
    kind = str(extras.get("ts_motion", type(usual).__name__)).strip().lower()
    axis, amount = _numbers(extras.get("ts_axis")), _numbers(extras.get("ts_amount"))
    way = (axis[0], axis[1], axis[2]) if len(axis) == 3 else getattr(usual, "axis", _X)
    if kind == "rotate":
        return Rotate(axis=way, degrees=amount[0] if amount else getattr(usual, "degrees", 90.0))
    if kind == "translate":
        return Translate(axis=way, metres=amount[0] if amount else getattr(usual, "metres", 1.0))
    return Emissive() if kind == "emissive" else Visibility() if kind == "visibility" else usual


def _numbers(stated: Any) -> list[float]:
    """Blender exports a custom property as text, as a number or as a list."""
    words = stated if isinstance(stated, list) else re.split(r"[\s,;]+", str(stated).strip())
    try:
        numbers = [float(word) for word in words]
    except (TypeError, ValueError, OverflowError):
        return []
    return numbers if all(abs(number) < 1e9 for number in numbers) else []


def _ancestors(model: Model, index: int) -> Iterator[str]:
    while (parent := model.nodes[index].parent) is not None:
        index = parent
        yield model.nodes[index].name
