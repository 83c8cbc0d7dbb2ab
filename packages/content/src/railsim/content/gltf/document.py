"""The JSON of a glTF 2.0 file, as far as railsim reads it."""

from typing import Annotated, Any, Literal

import msgspec

Index = Annotated[int, msgspec.Meta(ge=0)]
Matrix = Annotated[tuple[float, ...], msgspec.Meta(min_length=16, max_length=16)]


class Entry(msgspec.Struct, rename="camel", frozen=True):
    pass


class Asset(Entry, frozen=True):
    version: str


class Buffer(Entry, frozen=True):
    byte_length: Index
    uri: str | None = None


class BufferView(Entry, frozen=True):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Annotated[int, msgspec.Meta(ge=0, le=252)] = 0


class SparsePart(Entry, frozen=True):
    buffer_view: Index
    byte_offset: Index = 0
    component_type: Literal[5121, 5123, 5125] = 5125


class Sparse(Entry, frozen=True):
    count: Index
    indices: SparsePart
    values: SparsePart


class Accessor(Entry, frozen=True):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Index
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Image(Entry, frozen=True):
    uri: str | None = None
    buffer_view: Index | None = None


class Sampler(Entry, frozen=True):
    wrap_s: int = 10497
    wrap_t: int = 10497


class Texture(Entry, frozen=True):
    source: Index | None = None
    sampler: Index | None = None


class TextureTransform(Entry, frozen=True):
    offset: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0
    scale: tuple[float, float] = (1.0, 1.0)


class TextureExtensions(Entry, frozen=True):
    transform: TextureTransform | None = msgspec.field(default=None, name="KHR_texture_transform")


class TextureUse(Entry, frozen=True):
    index: Index
    tex_coord: Index = 0
    extensions: TextureExtensions = TextureExtensions()


class Pbr(Entry, frozen=True):
    base_color_factor: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    base_color_texture: TextureUse | None = None
    metallic_factor: float = 1.0
    roughness_factor: float = 1.0
    metallic_roughness_texture: TextureUse | None = None


class EmissiveStrength(Entry, frozen=True):
    emissive_strength: float = 1.0


class MaterialExtensions(Entry, frozen=True):
    strength: EmissiveStrength = msgspec.field(
        default=EmissiveStrength(), name="KHR_materials_emissive_strength"
    )


class Material(Entry, frozen=True):
    name: str = ""
    pbr_metallic_roughness: Pbr = Pbr()
    normal_texture: TextureUse | None = None
    emissive_texture: TextureUse | None = None
    emissive_factor: tuple[float, float, float] = (0.0, 0.0, 0.0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = MaterialExtensions()


class Primitive(Entry, frozen=True):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4


class Mesh(Entry, frozen=True):
    primitives: tuple[Primitive, ...]


class Node(Entry, frozen=True):
    name: str = ""
    children: tuple[Index, ...] = ()
    mesh: Index | None = None
    skin: Index | None = None
    matrix: Matrix | None = None
    translation: tuple[float, float, float] = (0.0, 0.0, 0.0)
    rotation: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)
    scale: tuple[float, float, float] = (1.0, 1.0, 1.0)
    extras: Any = None


class Scene(Entry, frozen=True):
    nodes: tuple[Index, ...] = ()


class Skin(Entry, frozen=True):
    joints: tuple[Index, ...]
    inverse_bind_matrices: Index | None = None


class Target(Entry, frozen=True):
    path: str
    node: Index | None = None


class Channel(Entry, frozen=True):
    sampler: Index
    target: Target


class AnimationSampler(Entry, frozen=True):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Entry, frozen=True):
    channels: tuple[Channel, ...]
    samplers: tuple[AnimationSampler, ...]
    name: str = ""


class Document(Entry, frozen=True):
    asset: Asset
    extensions_required: tuple[str, ...] = ()
    scenes: tuple[Scene, ...] = ()
    nodes: tuple[Node, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    materials: tuple[Material, ...] = ()
    textures: tuple[Texture, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    images: tuple[Image, ...] = ()
    skins: tuple[Skin, ...] = ()
    animations: tuple[Animation, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    buffers: tuple[Buffer, ...] = ()
