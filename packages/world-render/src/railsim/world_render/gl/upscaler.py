"""Temporal upscaling: a large picture from a run of small ones."""

from typing import NamedTuple

import moderngl
import numpy as np

from railsim.world_coords import Floats
from railsim.world_render.gl.device import Device
from railsim.world_render.gl.effects import Picture, ScreenPass, Size
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.frame import Bodies, Frame

# The R2 sequence: each step lands far from all before it.
_JITTER_STEP = np.array([0.7548777, 0.5698403])
_CUT_DISTANCE = 40.0
# Clear of the rails below, the wire above and a platform beside.
_HALF_WIDTH, _BOTTOM, _TOP = 1.62, 0.06, 5.2
_BOX_CORNERS = 14


class _Last(NamedTuple):
    camera: Camera
    bodies: Bodies | None


class Upscaler:
    def __init__(self, device: Device, drawn: Size, shown: Size) -> None:
        self._device, self._drawn, self._aspect = device, drawn, shown[0] / shown[1]
        self._motion = Picture(device, drawn)
        self._results = [Picture(device, shown), Picture(device, shown)]
        self._land, self._gather = ScreenPass(device, "motion"), ScreenPass(device, "upscale")
        self._boxes = device.context.buffer(reserve=128, dynamic=True)
        content = [(self._boxes, "16f 16f/i", "in_box", "in_before")]
        program = device.program("motion", "motion", "BOX")
        self._vehicles = device.context.vertex_array(program, content)
        self._last: _Last | None = None
        self._count = 0
        for result in self._results:
            result.texture.write(bytes(8 * shown[0] * shown[1]))

    @property
    def jitter(self) -> tuple[float, float]:
        """How far aside to draw the next picture, in clip space."""
        x, y = ((0.5 + self._count * _JITTER_STEP) % 1 - 0.5) * 2 / self._drawn
        return x, y

    def enlarge(self, frame: Frame, light: Picture) -> Picture:
        camera, now = frame.camera, _Last(frame.camera, frame.bodies)
        last = self._last or now
        moved = camera.position - last.camera.position
        keeps = self._last is not None and np.linalg.norm(moved) < _CUT_DISTANCE
        self._last, self._count = now, self._count + 1

        projection = last.camera.view_projection(self._aspect, reversed_depth=True)
        before = projection.copy()
        before[:, 3] += projection[:, :3] @ moved
        self._motion.draw_into()
        self._device.context.enable_only(moderngl.NOTHING)
        self._land.draw(before=before.T.ravel().tolist())
        self._draw_vehicles(now, last, projection)

        self._results.reverse()
        result, history = self._results
        result.draw_into()
        light.read_as("light")
        history.read_as("source")
        self._motion.read_as("second")
        self._gather.draw(keeps=float(keeps))
        return result

    def _draw_vehicles(self, now: _Last, last: _Last, projection: Floats) -> None:
        """What lies in a vehicle's box has moved with it, the cab round the camera above all."""
        if not (now.bodies and last.bodies):
            return
        _, new, old = np.intersect1d(now.bodies.rows, last.bodies.rows, return_indices=True)
        if not len(new):
            return
        matrices, earlier = now.bodies.matrices[new], last.bodies.matrices[old]
        matrices[:, :3, 3] -= now.camera.position
        earlier[:, :3, 3] -= last.camera.position
        boxes = np.tile(np.diag([_HALF_WIDTH, (_TOP - _BOTTOM) / 2, 0.0, 1.0]), (len(new), 1, 1))
        boxes[:, 1, 3], boxes[:, 2, 2] = (_TOP + _BOTTOM) / 2, now.bodies.lengths[new] / 2
        pairs = np.stack([matrices @ boxes, projection @ earlier @ np.linalg.inv(matrices)], axis=1)
        rows = np.ascontiguousarray(pairs.swapaxes(2, 3), np.float32)
        with self._device.work:
            self._boxes.orphan(rows.nbytes)
            self._boxes.write(rows)
            self._vehicles.render(moderngl.TRIANGLE_STRIP, _BOX_CORNERS, 0, len(rows))
        self._device.work.draw_calls += 1
        self._device.work.triangles += (_BOX_CORNERS - 2) * len(rows)
