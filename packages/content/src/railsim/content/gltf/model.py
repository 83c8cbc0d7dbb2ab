"""A loaded model: metres, +Y up, with every index checked and every reference resolved."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Texture:
    """A PNG, JPEG or WebP file, still encoded, and whether it repeats along u and v."""

    data: bytes
    repeat: tuple[bool, bool] = (True, True)


@dataclass(frozen=True)
class Material:
    """A metallic-roughness material. Colours are linear."""

    name: str = ""
    base_color: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    metallic: float = 1.0
    roughness: float = 1.0
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)
    base_color_texture: Texture | None = None
    metallic_roughness_texture: Texture | None = None
    normal_texture: Texture | None = None
    emissive_texture: Texture | None = None
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False


@dataclass(frozen=True, eq=False)
class Primitive:
    """Counter-clockwise triangles of one material. `uvs` include the texture transform."""

    positions: NDArray[np.float32]
    normals: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    material: Material
    uvs: NDArray[np.float32] | None = None
    colors: NDArray[np.float32] | None = None
    joints: NDArray[np.uint32] | None = None
    weights: NDArray[np.float32] | None = None


@dataclass(frozen=True, eq=False)
class Node:
    """`matrix` takes the node's own coordinates to its parent's."""

    name: str
    parent: int | None
    matrix: NDArray[np.float64]
    primitives: tuple[Primitive, ...] = ()
    skin: int | None = None
    extras: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Skin:
    joints: tuple[int, ...]
    inverse_bind_matrices: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Channel:
    """Key frames of one node's `translation`, `rotation` or `scale`."""

    node: int
    path: str
    interpolation: str
    times: NDArray[np.float32]
    values: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Animation:
    name: str
    channels: tuple[Channel, ...]


@dataclass(frozen=True, eq=False)
class Model:
    """The nodes of one scene. A parent always comes before its children."""

    nodes: tuple[Node, ...]
    skins: tuple[Skin, ...] = ()
    animations: tuple[Animation, ...] = ()
    misspelt: dict[str, str] = field(default_factory=dict)
    """Side files that were found in spite of their case or backslashes, and their true names."""

    def find(self, name: str) -> int | None:
        """The index of the first node of exactly that name."""
        return next((index for index, node in enumerate(self.nodes) if node.name == name), None)

    def rest_matrix(self, index: int) -> NDArray[np.float64]:
        """From a node's coordinates to the model's, with nothing moved."""
        node = self.nodes[index]
        matrix = node.matrix
        while node.parent is not None:
            node = self.nodes[node.parent]
            matrix = node.matrix @ matrix
        return matrix

    @property
    def triangle_count(self) -> int:
        return sum(len(part.triangles) for node in self.nodes for part in node.primitives)
