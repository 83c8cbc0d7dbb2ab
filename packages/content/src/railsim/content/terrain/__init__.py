"""The shape of the ground about a line, cut into tiles. It needs no OpenGL."""

from railsim.content.terrain.chart import Chart
from railsim.content.terrain.grid import TILE_SIZE
from railsim.content.terrain.land import Land, Survey
from railsim.content.terrain.landscape import Landscape
from railsim.content.terrain.noise import Noise, read_noise
from railsim.content.terrain.site import Site, plumb
from railsim.content.terrain.sources import line_elevation
from railsim.content.terrain.tiles import HeightTile
from railsim.content.terrain.tracks import FORMATION_DEPTH, Course

__all__ = [
    "FORMATION_DEPTH",
    "TILE_SIZE",
    "Chart",
    "Course",
    "HeightTile",
    "Land",
    "Landscape",
    "Noise",
    "Site",
    "Survey",
    "line_elevation",
    "plumb",
    "read_noise",
]
