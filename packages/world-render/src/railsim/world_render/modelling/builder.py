"""Puts shapes into a tree of named nodes."""

import numpy as np

from railsim.content.gltf import Model, Node
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import Shape


class ModelBuilder:
    def __init__(self) -> None:
        self._nodes: list[Node] = []

    def add(
        self,
        name: str,
        shape: Shape | None = None,
        matrix: Floats | None = None,
        *,
        parent: int | None = None,
    ) -> int:
        """Add a node and return its index, by which it can be a `parent`."""
        primitives = shape.merged().primitives if shape else ()
        self._nodes.append(Node(name, parent, np.eye(4) if matrix is None else matrix, primitives))
        return len(self._nodes) - 1

    def build(self) -> Model:
        return Model(tuple(self._nodes))
