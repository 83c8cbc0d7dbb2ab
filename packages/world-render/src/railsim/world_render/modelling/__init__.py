"""A small kit for making models in code: metres, +X right, +Y up, −Z ahead, as in glTF."""

from railsim.world_render.modelling.builder import ModelBuilder
from railsim.world_render.modelling.lettering import lettering
from railsim.world_render.modelling.materials import glowing, paint
from railsim.world_render.modelling.shape import Shape, X, Y, Z, rotation, translation
from railsim.world_render.modelling.solids import (
    block,
    box,
    circle,
    cylinder,
    disc,
    lathe,
    panel,
    plate,
    polygon,
    prism,
    rounded,
    surface,
    tube,
)

__all__ = [
    "ModelBuilder",
    "Shape",
    "X",
    "Y",
    "Z",
    "block",
    "box",
    "circle",
    "cylinder",
    "disc",
    "glowing",
    "lathe",
    "lettering",
    "paint",
    "panel",
    "plate",
    "polygon",
    "prism",
    "rotation",
    "rounded",
    "surface",
    "translation",
    "tube",
]
