"""Noise expressions: a small language that gives a height for every place.

Noise("perlin_noise(x / 500, 4, 0.5) * 30").evaluate(points, seed=7)

The text becomes a flat list of steps, each of which works on a whole array of points.
"""

from railsim.content.terrain.noise.expression import Noise, read_noise
from railsim.content.terrain.noise.octaves import compile_noise

__all__ = ["Noise", "compile_noise", "read_noise"]
