"""The graphics settings."""

from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    Low = "Low"
    Medium = "Medium"
    High = "High"

    def pick(self, low: float, medium: float, high: float) -> float:
        return low if self == "Low" else medium if self == "Medium" else high


class AntiAliasing(StrEnum):
    Off = "Off"
    Fxaa = "Fxaa"
    Smaa = "Smaa"
    Msaa = "Msaa"


class Upscaling(StrEnum):
    """`Fsr` is railsim's own temporal upscaler, under the name that settings files give it."""

    Off = "Off"
    Fsr = "Fsr"


@dataclass(frozen=True)
class Quality:
    """The defaults suit a graphics card. `view_distance` is in metres."""

    view_distance: float = 4000.0
    shadows: bool = True
    bloom: bool = True
    shadow_quality: Level = Level.Medium
    volumetric_clouds: bool = True
    mist: bool = True
    mist_quality: Level = Level.Medium
    texture_quality: Level = Level.High
    anti_aliasing: AntiAliasing = AntiAliasing.Msaa
    aa_quality: Level = Level.Medium
    upscaling: Upscaling = Upscaling.Off
    upscaling_quality: Level = Level.High

    @classmethod
    def lowest(cls) -> "Quality":
        """For a software renderer."""
        return cls(
            view_distance=1000.0,
            shadows=False,
            bloom=False,
            shadow_quality=Level.Low,
            volumetric_clouds=False,
            mist=False,
            mist_quality=Level.Low,
            texture_quality=Level.Low,
            anti_aliasing=AntiAliasing.Off,
            aa_quality=Level.Low,
            upscaling_quality=Level.Low,
        )

    @property
    def shadow_size(self) -> int:
        """The edge of a shadow map in texels, 0 without shadows."""
        return int(self.shadow_quality.pick(1024, 2048, 4096)) if self.shadows else 0

    @property
    def mist_steps(self) -> int:
        return int(self.mist_quality.pick(16, 32, 64)) if self.mist else 0

    @property
    def texture_size(self) -> int:
        """The edge of a ground texture in texels."""
        return int(self.texture_quality.pick(128, 256, 512))

    @property
    def smoothing(self) -> AntiAliasing:
        """What is really used: the upscaler smooths edges itself."""
        return self.anti_aliasing if self.upscaling == Upscaling.Off else AntiAliasing.Off

    @property
    def samples(self) -> int:
        """Of multisampling, 0 for none."""
        return int(self.aa_quality.pick(2, 4, 8)) if self.smoothing == AntiAliasing.Msaa else 0

    @property
    def drawn_share(self) -> float:
        """How much of each edge of the picture is really drawn."""
        is_off = self.upscaling == Upscaling.Off
        return 1.0 if is_off else self.upscaling_quality.pick(0.5, 0.59, 2 / 3)
