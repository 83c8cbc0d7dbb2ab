"""The pass that draws meshes: vehicles, people, signals, sleepers and a tile's structures."""

import struct
from collections.abc import Container
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from railsim.world_render.gl.device import UNITS, Call, Device, Order, Setting, bound
from railsim.world_render.gl.pictures import Pictures
from railsim.world_render.scene.cab import Screen
from railsim.world_render.scene.figures import SkinnedMesh
from railsim.world_render.scene.frame import Frame, ModelDraw
from railsim.world_render.scene.mesh import Mesh, Style

_SLOTS_A_ROW = 256
_pack_slots = struct.Struct("2i").pack
_ATTRIBUTES = (
    *(("in_position", 3), ("in_normal", 3), ("in_uv", 2), ("in_colour", 4)),
    *(("in_surface", 3), ("in_emissive", 3), ("in_slot", 1)),
)
_MAPS = ("colour_map", "finish_map", "emissive_map", "normal_map")


@dataclass
class _Uploaded:
    vertices: moderngl.Buffer
    indices: moderngl.Buffer
    influences: moderngl.Buffer | None = None
    joints: moderngl.Texture | None = None
    arrays: dict[int, moderngl.VertexArray] = field(default_factory=dict)
    calls: dict[tuple[int | None, str], list[Call]] = field(default_factory=dict)
    """By level of detail and variant."""


class ModelPass:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._programs: dict[tuple[str, ...], Any] = {}
        self._meshes: WeakKeyDictionary[Mesh, _Uploaded] = WeakKeyDictionary()
        self._pictures = Pictures(device)
        self._black = device.context.texture((1, 1), 4, bytes(4))
        self._poses: moderngl.Texture | None = None
        self._draws: list[tuple[ModelDraw, _Uploaded, bytes, int]] = []
        self._casters: list[Order] | None = None

    def prepare(self, frame: Frame) -> None:
        """Send every pose of the frame in one upload."""
        self._draws, self._casters, first = [], None, 0
        for draw in frame.models:
            copies, slots, _, _ = draw.poses.shape
            if draw.mesh.batches:
                uploaded = self._meshes.get(draw.mesh) or self._upload(draw.mesh)
                self._draws.append((draw, uploaded, _pack_slots(first, slots), copies))
            first += copies * slots
        rows = first // _SLOTS_A_ROW + 1
        padding = np.zeros(16 * (rows * _SLOTS_A_ROW - first), np.float32)
        if self._poses is None or self._poses.height < rows:
            self._poses = self._device.context.texture((_SLOTS_A_ROW * 4, 2 * rows), 4, dtype="f4")
            self._poses.filter = (moderngl.NEAREST, moderngl.NEAREST)
        data = np.concatenate([*[draw.poses.ravel() for draw in frame.models], padding])
        with self._device.work:
            self._poses.write(data, viewport=(0, 0, _SLOTS_A_ROW * 4, rows))
        self._poses.use(UNITS["poses"])

    def draw_shadows(self, light_projection: bytes, only: Container[object] | None = None) -> None:
        if only is not None:
            orders = self._orders([each for each in self._draws if each[0].mesh in only], "SHADOW")
        else:
            orders = self._casters = self._casters or self._orders(self._draws, "SHADOW")
        for defines, program in self._programs.items():
            if defines[0] == "SHADOW":
                program["light_projection"].write(light_projection)
        self._device.draw(orders)

    def draw(self, *, blended: bool) -> None:
        # What moves is added to a frame last and is mostly in front, so it goes first.
        self._device.draw(reversed(self._orders(self._draws, "BLENDED" if blended else "SOLID")))

    def _orders(
        self, draws: list[tuple[ModelDraw, _Uploaded, bytes, int]], variant: str
    ) -> list[Order]:
        orders: list[Order] = []
        for draw, uploaded, slots, copies in draws:
            if draw.casts_shadow if variant == "SHADOW" else draw.in_view:
                if (calls := uploaded.calls.get((draw.level, variant))) is None:
                    calls = self._calls(draw, uploaded, variant)
                    uploaded.calls[draw.level, variant] = calls
                for call in calls:
                    orders.append((call, slots, copies))
        return orders

    def _calls(self, draw: ModelDraw, uploaded: _Uploaded, variant: str) -> list[Call]:
        calls = []
        for style, first, count in draw.batches:
            if style.blended == (variant == "BLENDED"):
                defines, settings = [variant], []
                if any(style.textures) and variant != "SHADOW":
                    defines += ["TEXTURED", *["BUMPED"] * bool(style.textures[-1])]
                    settings += self._maps(style)
                if uploaded.joints:
                    defines.append("SKINNED")
                    settings.append(bound(uploaded.joints, "joints"))
                program = self._program(*defines)
                array = self._array(uploaded, program)
                calls.append(Call(array, count, program["slots"].write, tuple(settings), first))
        return calls

    def _program(self, *defines: str) -> Any:
        if defines not in self._programs:
            self._programs[defines] = self._device.program("model", "model", *defines)
        return self._programs[defines]

    def _upload(self, mesh: Mesh) -> _Uploaded:
        context, whole = self._device.context, self._device.uploads.whole
        uploaded = _Uploaded(whole(mesh.geometry.vertices), whole(mesh.geometry.triangles))
        if isinstance(mesh, SkinnedMesh):
            samples, joints = mesh.palette.shape[:2]
            uploaded.influences = context.buffer(mesh.influences)
            uploaded.joints = context.texture((3 * joints, samples), 4, mesh.palette, dtype="f4")
        self._meshes[mesh] = uploaded
        return uploaded

    def _array(self, uploaded: _Uploaded, program: Any) -> moderngl.VertexArray:
        if program.glo not in uploaded.arrays:
            used = [name for name, _ in _ATTRIBUTES if program.get(name, None) is not None]
            layout = " ".join(f"{n}f" if name in used else f"{n}x4" for name, n in _ATTRIBUTES)
            content = [(uploaded.vertices, layout, *used)]
            if uploaded.influences:
                content.append((uploaded.influences, "4f 4f", "in_joints", "in_weights"))
            context = self._device.context
            uploaded.arrays[program.glo] = context.vertex_array(program, content, uploaded.indices)
        return uploaded.arrays[program.glo]

    def _maps(self, style: Style) -> list[Setting]:
        return [
            (partial(_use_screen, self._device, source, self._black), UNITS[name])
            if isinstance(source, Screen)
            else bound(self._pictures.of(source, is_colour=name in _MAPS[::2]), name)
            for name, source in zip(_MAPS, style.textures, strict=True)
        ]


def _use_screen(device: Device, screen: Screen, unpainted: moderngl.Texture, unit: int) -> None:
    device.screens.get(screen, unpainted).use(unit)
