"""Track types: what the permanent way is made of, how it sounds and how fast it may be run."""

from enum import IntEnum
from typing import Annotated

from railsim.schema import About, Spec
from railsim.track_model.spec import Colour


class RailProfile(IntEnum):
    R49 = 0
    R54 = 1
    R60 = 2

    @property
    def dimensions(self) -> tuple[float, float, float]:
        """Height, head width and foot width in metres."""
        return ((0.149, 0.067, 0.125), (0.154, 0.067, 0.125), (0.172, 0.072, 0.150))[self]


class SleeperKind(IntEnum):
    Concrete = 0
    Wood = 1
    Slab = 2


class Fastening(IntEnum):
    W14 = 0
    K = 1
    None_ = 2


class Superstructure(Spec, frozen=True):
    """Rails, sleepers and ballast (Oberbau)."""

    rail: Annotated[RailProfile, About("rail section")] = RailProfile.R60
    sleeper: Annotated[SleeperKind, About("a slab has no ballast")] = SleeperKind.Concrete
    sleeper_length: Annotated[float, About("across the track", "m", above=0)] = 2.6
    sleeper_width: Annotated[float, About("at its base", "m", at_least=0)] = 0.30
    sleeper_height: Annotated[float, About("under the rail", "m", at_least=0)] = 0.214
    sleeper_spacing: Annotated[float, About("centre to centre", "m", at_least=0)] = 0.60
    sleeper_top_width: Annotated[
        float | None, About("concrete tapers by 0.08 if unset", "m", at_least=0)
    ] = None
    sleeper_mid_height: Annotated[
        float | None, About("concrete dips by 0.039 if unset", "m", at_least=0)
    ] = None
    rail_pad: Annotated[float, About("between rail foot and sleeper", "m", at_least=0)] = 0.010
    fastening: Annotated[Fastening | None, About("K on wood, else W14, if unset")] = None
    ballast_overhang: Annotated[float, About("shoulder", "m", at_least=0)] = 0.40
    ballast_depth: Annotated[float, About("under the sleeper", "m", at_least=0)] = 0.30
    crib_drop: Annotated[float, About("top of the bed below the sleeper top", "m")] = 0.04
    ballast_slope: Annotated[float, About("run per fall of the shoulder", at_least=0)] = 1.5
    sleeper_texture: Annotated[str | None, About("asset path")] = None
    sleeper_normal_map: Annotated[str | None, About("asset path")] = None
    sleeper_texture_scale: Annotated[
        float | None, About("one repeat; if unset the sleeper's length on wood, else 1", "m")
    ] = None


class TrackType(Spec, frozen=True):
    """A file of `track_types/`."""

    name: Annotated[str, About("shown in the editor")]
    texture: Annotated[str | None, About("asset path of the ballast's colour")] = None
    normal_map: Annotated[str | None, About("asset path")] = None
    depth_map: Annotated[str | None, About("asset path")] = None
    occlusion_map: Annotated[str | None, About("asset path")] = None
    texture_scale: Annotated[float, About("one repeat of the texture", "m", above=0)] = 1.5
    color: Annotated[Colour, About("of the ballast, without a texture", "sRGB")] = (0.32, 0.3, 0.28)
    roughness: Annotated[float, About("factor on the rolling noise", at_least=0)] = 1.0
    reverb: Annotated[float, About("0 in the open, 1 in a tunnel", at_least=0, at_most=1)] = 0.0
    max_speed: Annotated[float, About("caps the speed limit", "km/h", at_least=0)] = 1000.0
    lzb: Annotated[bool, About("the rule check expects an LZB cable")] = False
    tags: Annotated[tuple[str, ...], About("free labels")] = ()
    oberbau: Annotated[Superstructure, About("rails, sleepers and ballast")] = Superstructure()


DEFAULT_TRACK_TYPE = TrackType(name="default")
