"""Round solids for people and cars."""

import numpy as np

from railsim.world_render.modelling import surface


def loft(rings, material, sides, *, squareness=2.0):
    """Rings are `(y, half width, half depth, x, z)`, from the bottom up."""
    y, width, depth, x, z = np.array([(*ring, 0, 0)[:5] for ring in rings]).T[:, :, None]
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    across, along = (
        np.sign(f) * np.abs(f) ** (2 / squareness) for f in (np.sin(angles), np.cos(angles))
    )
    grid = np.broadcast_arrays(x - width * across, y, z - depth * along)
    return surface(np.stack(grid, axis=-1), material, closed=True)


def ball(centre, radii, material, sides=8, squareness=2.0):
    angles = np.linspace(-np.pi / 2, np.pi / 2, sides // 2 + 2)
    rings = [
        (centre[1] + radii[1] * np.sin(a), radii[0] * fullness, radii[2] * fullness, *centre[::2])
        for a in angles
        for fullness in [max(np.cos(a), 1e-4) ** (2 / squareness)]
    ]
    return loft(rings, material, sides, squareness=squareness)
