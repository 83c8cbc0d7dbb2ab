"""Files that lines refer to by id, and the manifest of a mod."""

from enum import IntEnum
from typing import Annotated

from railsim.content.scenery import Tags
from railsim.schema import About, Spec, Variant
from railsim.sim_core.vehicle.model import LevelOfDetail, Motion

_Model = Annotated[str, About("asset path of a glTF model")]
_Lamp = Annotated[str, About("a name in the signal's set of lit lamps")]
_Part = Annotated[int, About("index of the part that has the node", at_least=0)]
_Node = Annotated[str, About("name of a node of that part")]
_Placing = About("what the editor copies into a new placement", "m")


class Manifest(Spec, frozen=True, kw_only=True):
    """`mod.ron`, which makes a folder a mod."""

    id: Annotated[str, About("goes before the colon in the ids of its content")]
    name: Annotated[str, About("shown to the player")]
    version: Annotated[str, About("shown to the player")] = ""
    author: Annotated[str, About("who made it")] = ""
    description: Annotated[str, About("free text")] = ""
    depends: Annotated[tuple[str, ...], About("ids of mods to load before it")] = ()
    enabled: Annotated[bool, About("false: listed, but not read")] = True

    def __post_init__(self) -> None:
        if not self.id or ":" in self.id:
            raise ValueError("`id` must be a word without a colon")


class SignalPart(Spec, frozen=True, kw_only=True):
    """One glTF file of a signal."""

    file: _Model
    mount: Annotated[
        tuple[int, str] | None, About("part and node that it hangs on; unset stands on the ground")
    ] = None


class SignalLamp(Spec, frozen=True, kw_only=True):
    """A node that shows only while its lamp is lit."""

    lamp: _Lamp
    part: _Part = 0
    node: _Node


class Linear(Variant, frozen=True):
    """The node travels at an even pace."""


class Semaphore(Variant, frozen=True, kw_only=True):
    """The node is pulled up by a wire, and falls back under its own weight."""

    fall_seconds: Annotated[float, About("from the top to the stop", "s", at_least=0)]
    rebound: Annotated[float, About("share of its speed kept in a bounce, up to 0.8", at_least=0)]


class SignalMotion(Spec, frozen=True, kw_only=True):
    """A node that travels from 0 to 1 while its lamp is lit, and back when it is not."""

    lamp: _Lamp
    part: _Part = 0
    node: _Node
    motion: Annotated[Motion, About("what the node does on the way")]
    seconds: Annotated[float, About("for the whole way; 0 is instant", "s", at_least=0)] = 1.5
    profile: Annotated[Linear | Semaphore, About("how it gets there")] = Linear()


class SignalModel(Spec, frozen=True, kw_only=True):
    """A file of `signal_models/`. The origin is the foot of the mast, at the top of rail."""

    parts: Annotated[tuple[SignalPart, ...], About("the models that it is put together from")]
    lamps: Annotated[tuple[SignalLamp, ...], About("nodes that are lamps")] = ()
    motions: Annotated[tuple[SignalMotion, ...], About("nodes that move")] = ()
    lods: Annotated[tuple[LevelOfDetail, ...], About("finest first; empty shows every node")] = ()
    tags: Tags = ()


class Footprint(Spec, frozen=True, kw_only=True):
    """The ground that an object covers."""

    length: Annotated[float, About("along the model's Z", "m", at_least=0)]
    width: Annotated[float, About("along the model's X", "m", at_least=0)]


class SceneryObject(Spec, frozen=True, kw_only=True):
    """A file of `objects/`: a mast, tree, car, pylon or anything else that stands still."""

    name: Annotated[str, About("shown in the editor")]
    model: _Model
    lateral_offset: Annotated[float, _Placing] = 0.0
    height: Annotated[float, _Placing] = 0.0
    yaw_deg: Annotated[float, About(_Placing.help, "°")] = 0.0
    autumn_model: Annotated[str | None, About("replaces the model in autumn")] = None
    winter_model: Annotated[str | None, About("replaces the model in winter")] = None
    lod_distances: Annotated[
        tuple[float, ...],
        About("far limit of each level of detail", "m", at_least=0, infinite=True),
    ] = ()
    footprint: Annotated[Footprint | None, About("size on the ground; of a plant, its crown")] = (
        None
    )
    tags: Tags = ()


class Gender(IntEnum):
    Unspecified = 0
    Female = 1
    Male = 2


class Role(IntEnum):
    Player = 0
    Passenger = 1


class Character(Spec, frozen=True, kw_only=True):
    """A file of `characters/`: a person."""

    name: Annotated[str, About("shown to the player")]
    model: _Model
    gender: Annotated[Gender, About("for choosing among characters")] = Gender.Unspecified
    roles: Annotated[tuple[Role, ...], About("what it may be used as")] = tuple(Role)
    height: Annotated[float, About("informational", "m", at_least=0)] = 0.0
    tags: Tags = ()
