"""What lights the world after dark: lamps in the scenery, and the headlights of other trains."""

from weakref import WeakKeyDictionary

import numpy as np

from railsim.sim_core import Simulation
from railsim.world_coords import Floats
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.glows import piece_of_each
from railsim.world_render.scene.mesh import EMISSIVE, POSITION, SLOT, Mesh

_REACH, _POWER, _GLARE_RADIUS = 26.0, 3.6, 0.09
_FROM_GLARE = np.array([1, 1, 1, _REACH / _GLARE_RADIUS, _POWER, _POWER, _POWER], np.float32)
_LARGEST_LAMP = 2.5
# Only the player's beam is a real one. Others are lamps that hang unseen over the track ahead.
_POOLS = np.array([[0.0, 3.0, -10.0, 1.0], [0.0, 4.0, -26.0, 1.0]])
_POOL_LIGHT = np.array([[13.0, 1.5, 1.35, 1.1], [20.0, 1.0, 0.9, 0.75]])


class Lamps:
    """A lamp is a small face of a model that gives light and looks down."""

    def __init__(self) -> None:
        self._found: WeakKeyDictionary[Mesh, Floats | None] = WeakKeyDictionary()

    def shine(self, frame: Frame) -> None:
        """For the models that the frame has so far."""
        if not frame.daylight.darkness:
            return
        for draw in frame.models:
            if draw.mesh not in self._found:
                self._found[draw.mesh] = _lamps_of(draw.mesh)
            if (lamps := self._found[draw.mesh]) is None:
                continue
            poses = draw.poses[:, lamps[:, 0].astype(np.intp)]
            rows = np.empty((*poses.shape[:2], 7), np.float32)
            rows[..., :3] = (poses[..., :3, :] @ lamps[:, 1:5, None])[..., 0]
            rows[..., 3], rows[..., 4:] = _GLARE_RADIUS, lamps[:, 5:] * poses[..., 3, :1]
            rows = rows[poses[..., 3, 0] > 0.01]
            frame.glows.append(rows)
            frame.lamps.append(rows * _FROM_GLARE)


def _lamps_of(mesh: Mesh) -> Floats | None:
    """Slot, place with a fourth 1, and colour of each."""
    vertices, triangles = mesh.geometry.vertices, mesh.geometry.triangles
    triangles = triangles[vertices[triangles[:, 0], EMISSIVE].sum(axis=1) > 0]
    if not len(triangles):
        return None
    corners = vertices[triangles][..., POSITION].astype(np.float64)
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    points, welded = np.unique(corners.reshape(-1, 3).round(3), axis=0, return_inverse=True)
    pieces = piece_of_each(welded.reshape(-1, 3), len(points))
    lamps = []
    for piece in np.unique(pieces[faces[:, 1] < 0]):
        own = pieces == piece
        low, high = corners[own].min(axis=(0, 1)), corners[own].max(axis=(0, 1))
        looks_down = -faces[own, 1].sum() > 0.4 * np.linalg.norm(faces[own], axis=1).sum()
        if looks_down and (high - low).max() < _LARGEST_LAMP:
            vertex = vertices[triangles[own][0, 0]]
            colour = vertex[EMISSIVE] / vertex[EMISSIVE].max()
            lamps.append([vertex[SLOT], *(low + high) / 2, 1.0, *colour])
    return np.array(lamps) if lamps else None


def shine_headlights(frame: Frame, simulation: Simulation, but: int) -> None:
    """Of each train in the frame that is driven from its end, but not of the vehicle row `but`."""
    if not (frame.daylight.darkness and frame.bodies):
        return
    tables = simulation.tables
    trains = np.asarray(tables.trains.table)[: tables.trains.count]
    cabs, forward = trains["cab_vehicle"], trains["cab_direction"] > 0
    ends = trains["first_vehicle"] + (trains["vehicle_count"] - 1) * ~forward
    is_lit = trains["cab"]["headlights"] & trains["cab"]["battery"] & (cabs == ends) & (cabs != but)
    lit_cabs = np.where(is_lit, cabs, -1)
    for train, body in np.argwhere(lit_cabs[:, None] == frame.bodies.rows).tolist():
        is_turned = np.asarray(tables.vehicles.table)["reversed"][cabs[train]]
        pools = _POOLS - (0, 0, frame.bodies.lengths[body] / 2, 0)
        pools[:, 2] *= 1 if forward[train] != is_turned else -1
        places = (pools @ frame.bodies.matrices[body].T)[:, :3] - frame.camera.position
        light = _POOL_LIGHT * (1, *[frame.daylight.darkness] * 3)
        frame.lamps.append(np.hstack([places, light]).astype(np.float32))
