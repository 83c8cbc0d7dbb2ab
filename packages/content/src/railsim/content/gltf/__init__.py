"""Reads glTF 2.0 and GLB files into numpy arrays. Nothing here needs a graphics card."""

from railsim.content.gltf.model import (
    Animation,
    Channel,
    Material,
    Model,
    Node,
    Primitive,
    Skin,
    Texture,
)
from railsim.content.gltf.reader import load_model

__all__ = [
    "Animation",
    "Channel",
    "Material",
    "Model",
    "Node",
    "Primitive",
    "Skin",
    "Texture",
    "load_model",
]
