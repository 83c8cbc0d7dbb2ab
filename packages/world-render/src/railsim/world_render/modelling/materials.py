"""Materials from the sRGB colours that colour charts give."""

from railsim.content.gltf import Material


def linear(srgb: float) -> float:
    return srgb / 12.92 if srgb <= 0.04045 else float(((srgb + 0.055) / 1.055) ** 2.4)


def _channels(colour: str) -> tuple[float, float, float]:
    red, green, blue = (round(linear(byte / 255), 5) for byte in bytes.fromhex(colour[1:]))
    return red, green, blue


def paint(colour: str, roughness: float = 0.6, metallic: float = 0.0) -> Material:
    """A plain surface of the colour `#rrggbb`."""
    return Material(colour, (*_channels(colour), 1.0), metallic, roughness)


def glowing(colour: str, strength: float = 1.0, *, unlit: str = "#000000") -> Material:
    """A surface that gives light. At strength 1 it is as bright as white paper by day."""
    red, green, blue = (channel * strength for channel in _channels(colour))
    return Material(f"{colour} lit", (*_channels(unlit), 1.0), 0.0, 0.6, (red, green, blue))
