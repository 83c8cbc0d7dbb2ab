"""The pass that draws meshes: vehicles, people, signals, sleepers and a tile's structures."""

import struct
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from railsim.content.gltf import Texture
from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.gl.pictures import Pictures
from railsim.world_render.scene.cab import Screen
from railsim.world_render.scene.figures import SkinnedMesh
from railsim.world_render.scene.frame import Frame, ModelDraw
from railsim.world_render.scene.mesh import Batch, Mesh

_SLOTS_A_ROW = 256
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


class ModelPass:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._programs: dict[tuple[str, ...], Any] = {}
        self._meshes: WeakKeyDictionary[Mesh, _Uploaded] = WeakKeyDictionary()
        self._pictures = Pictures(device)
        self._black = device.context.texture((1, 1), 4, bytes(4))
        self._poses: moderngl.Texture | None = None
        self._batches: list[tuple[ModelDraw, Batch, bytes]] = []

    def prepare(self, frame: Frame) -> None:
        """Send every pose of the frame in one upload."""
        self._batches.clear()
        first = 0
        for draw in frame.models:
            copies, slots = draw.poses.shape[:2]
            place = struct.pack("2i", first, slots)
            self._batches += [(draw, batch, place) for batch in draw.batches]
            first += copies * slots
        rows = first // _SLOTS_A_ROW + 1
        poses = [draw.poses.reshape(-1, 16) for draw in frame.models]
        poses.append(np.zeros((rows * _SLOTS_A_ROW - first, 16), np.float32))
        if self._poses is None or self._poses.height < rows:
            self._poses = self._device.context.texture((_SLOTS_A_ROW * 4, 2 * rows), 4, dtype="f4")
            self._poses.filter = (moderngl.NEAREST, moderngl.NEAREST)
        data = np.concatenate(poses)
        with self._device.work:
            self._poses.write(data, viewport=(0, 0, _SLOTS_A_ROW * 4, rows))
        self._poses.use(UNITS["poses"])

    def draw_shadows(self, light_projection: bytes, only: Container[object] | None = None) -> None:
        prepared = set()
        for draw, batch, slots in self._batches:
            is_wanted = only is None or draw.mesh in only
            if is_wanted and draw.casts_shadow and not batch.style.blended:
                program = self._program(draw.mesh, "SHADOW")
                if program.glo not in prepared:
                    prepared.add(program.glo)
                    program["light_projection"].write(light_projection)
                self._draw(program, draw, batch, slots)

    def draw(self, *, blended: bool) -> None:
        # What moves is added to a frame last and is mostly in front, so it goes first.
        for draw, batch, slots in reversed(self._batches):
            if draw.in_view and batch.style.blended == blended:
                defines = ["BLENDED"] if blended else []
                if any(batch.style.textures):
                    defines.append("TEXTURED")
                    defines += ["BUMPED"] * bool(batch.style.textures[-1])
                    for name, texture in zip(_MAPS, batch.style.textures, strict=True):
                        self._map(texture, is_colour=name in _MAPS[::2]).use(UNITS[name])
                self._draw(self._program(draw.mesh, *defines), draw, batch, slots)

    def _draw(self, program: Any, draw: ModelDraw, batch: Batch, slots: bytes) -> None:
        program["slots"].write(slots)
        array, copies = self._array(draw.mesh, program), len(draw.poses)
        self._device.triangles(array, batch.count_of_triangles, first=batch.first, copies=copies)

    def _program(self, mesh: Mesh, *defines: str) -> Any:
        defines += ("SKINNED",) if isinstance(mesh, SkinnedMesh) else ()
        if defines not in self._programs:
            self._programs[defines] = self._device.program("model", "model", *defines)
        return self._programs[defines]

    def _array(self, mesh: Mesh, program: Any) -> moderngl.VertexArray:
        context = self._device.context
        if (uploaded := self._meshes.get(mesh)) is None:
            whole = self._device.uploads.whole
            uploaded = _Uploaded(whole(mesh.geometry.vertices), whole(mesh.geometry.triangles))
            self._meshes[mesh] = uploaded
            if isinstance(mesh, SkinnedMesh):
                samples, joints = mesh.palette.shape[:2]
                uploaded.influences = context.buffer(mesh.influences)
                uploaded.joints = context.texture(
                    (3 * joints, samples), 4, mesh.palette, dtype="f4"
                )
        if uploaded.joints:
            uploaded.joints.use(UNITS["joints"])
        if program.glo not in uploaded.arrays:
            used = [name for name, _ in _ATTRIBUTES if program.get(name, None) is not None]
            layout = " ".join(f"{n}f" if name in used else f"{n}x4" for name, n in _ATTRIBUTES)
            content = [(uploaded.vertices, layout, *used)]
            if uploaded.influences:
                content.append((uploaded.influences, "4f 4f", "in_joints", "in_weights"))
            uploaded.arrays[program.glo] = context.vertex_array(program, content, uploaded.indices)
        return uploaded.arrays[program.glo]

    def _map(self, source: Texture | None, *, is_colour: bool) -> moderngl.Texture:
        if isinstance(source, Screen):
            return self._device.screens.get(source, self._black)
        return self._pictures.of(source, is_colour=is_colour)
