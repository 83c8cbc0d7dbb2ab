"""The pass that puts drops on the panes of the occupied cab."""

import math
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from railsim.world_render.gl.device import Device
from railsim.world_render.scene.frame import Frame, Pane


class WindscreenPass:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._program: Any = None
        self._arrays: WeakKeyDictionary[Pane, moderngl.VertexArray] = WeakKeyDictionary()

    def draw(self, frame: Frame) -> None:
        """It blends premultiplied colours."""
        device = self._device
        for pane, pose, water, run, speed in frame.wet_panes:
            program = self._program = self._program or device.program("windscreen", "windscreen")
            if pane not in self._arrays:
                content = [
                    (device.context.buffer(pane.corners), "3f 2f", "in_position", "in_glass")
                ]
                self._arrays[pane] = device.context.vertex_array(program, content)
            arc, pivot = (0.0, 1.0, 0.0), (0.0, 0.0)
            if (wiper := pane.wiper) and wiper.sweep_degrees:
                rest, sweep = math.radians(wiper.rest_degrees), math.radians(wiper.sweep_degrees)
                arc = rest, sweep, wiper.length
                pivot = wiper.pivot[0] * wiper.pane[0], wiper.pivot[1] * wiper.pane[1]
            program["pose"].write(pose[:3].tobytes())
            program["water"].write(water.astype(np.float32))
            program["arc"].value, program["pivot"].value = arc, pivot
            program["flow"].value = run % 64, speed
            device.context.disable(moderngl.CULL_FACE)
            device.triangles(self._arrays[pane], len(pane.corners) // 3)
