"""Small lines and mods to look at."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from railsim.content import LineSpec, compile_line, loads
from railsim.mod_runtime import load_mods
from railsim.sim_core import Simulation
from railsim.sim_core.operations import Weather
from railsim.world_render import Camera, Quality, World

MODS = Path(__file__).resolve().parents[3] / "mods"
NOON, MIDNIGHT = datetime(2026, 6, 21, 11, tzinfo=UTC), datetime(2026, 12, 21, 23, tzinfo=UTC)
CLEAR = Weather().conditions
SMALL = replace(Quality.lowest(), view_distance=600.0, shadows=True)
STRAIGHT = "segments: [(len: 2000.0, k0: 0.0, dk: 0.0)]"


def line(edge=STRAIGHT, more="", signal_types=None):
    """One edge that starts northward."""
    start = "Geo(point: (lat: 52.0, lon: 10.0, height: 100.0), heading_deg: 0.0)"
    edges = f"[(from: 0, to: 1, start: {start}, {edge})]"
    text = f'(name: "Stage", nodes: [Buffer, Buffer], edges: {edges}, {more})'
    return compile_line(loads(text, LineSpec), signal_types=signal_types)


class Stage:
    def __init__(self, line, mods=(MODS,)):
        self.mods = load_mods(mods)
        self.simulation = Simulation(line.railway)
        self.world = World(self.simulation, self.mods, SMALL, line=line.spec)

    def camera(self, s, eye, target):
        """`eye` and `target` are right, up and back from the track at `s`."""
        place = self.world.site.frames(0, s)[0]
        return Camera.looking_at((place @ (*eye, 1))[:3], (place @ (*target, 1))[:3])

    def frame(self, camera, clock=NOON, **options):
        return self.world.frame(camera, 1.5, clock, CLEAR, **options)

    def close(self):
        self.world.close()


def staged(*arguments):
    return closing(Stage(*arguments))


def points_of(draw, copy=0):
    """The corners of all that a draw shows, relative to the camera."""
    geometry = draw.mesh.geometry
    shown = [geometry.triangles[b.first : b.first + b.count_of_triangles] for b in draw.batches]
    vertices = geometry.vertices[np.unique(np.concatenate(shown))]
    poses = draw.poses[copy, vertices[:, -1].astype(int)]
    placed = np.einsum("nij,nj->ni", poses[:, :3, :3], vertices[:, :3]) + poses[:, :3, 3]
    return placed[poses[:, 3, 3] != 0]


def corners_of(tile, layer):
    """Of all its pieces in a layer, in the site's frame."""
    pieces = [piece.geometry.vertices[:, :3] for piece in tile.pieces if piece.layer == layer]
    return np.concatenate([np.zeros((0, 3)), *pieces]) + tile.origin


def place(east, north):
    """The keys of a place, from the straight track at s = 1000, which is the middle of the site."""
    return f"lat: {52 + (1000 + north) / 111_267}, lon: {10 + east / 68_678}"


def outline(*corners):
    return "[" + ", ".join(f"({place(*corner)})" for corner in corners) + "]"
