"""What a tile service or WMS is asked, and whether its answer is a picture."""

import io
import re
from urllib.parse import quote

from PIL import Image

from railsim.imagery.mercator import TileKey
from railsim.imagery.spec import ImageFormat, Provider, Template, Wms

_LARGEST_SIDE = 4096


class BadTileError(ValueError):
    """What came instead of a picture."""


def request_for(provider: Provider, key: TileKey) -> tuple[str, dict[str, str]]:
    """The address, and the query to add to it."""
    source, (zoom, x, y) = provider.url, key
    names = provider.subdomains or ("",)
    values = {"z": zoom, "x": x, "y": y, "-y": 2**zoom - 1 - y, "s": names[(x + y) % len(names)]}
    values["key"] = quote(provider.api_key or "", safe="")

    def filled(text: str) -> str:
        return re.sub(r"\{(-?\w+)\}", lambda found: str(values.get(found[1], found[0])), text)

    if isinstance(source, Template):
        return filled(source.address), {}
    assert isinstance(source, Wms)
    query = {
        "SERVICE": "WMS",
        "REQUEST": "GetMap",
        "VERSION": source.version,
        "LAYERS": source.layers,
        "STYLES": source.styles,
        "FORMAT": "image/jpeg" if provider.format == ImageFormat.Jpeg else "image/png",
        "WIDTH": str(provider.tile_size),
        "HEIGHT": str(provider.tile_size),
        # The key was renamed with version 1.3.
        "SRS" if source.version < "1.3" else "CRS": "EPSG:3857",
        "BBOX": ",".join(f"{edge:.4f}" for edge in key.bounds),
    }
    extra = {name: value.replace("{key}", provider.api_key or "") for name, value in source.extra}
    return filled(source.endpoint), query | extra


def decoded(data: bytes, side: int) -> Image.Image:
    """As RGBA of that size. Raises `BadTileError` unless it is one whole, square picture."""
    try:
        image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
        if image.width != image.height or image.width > _LARGEST_SIDE:
            raise BadTileError(f"a picture of {image.width} × {image.height} pixels is no tile")
        whole = image.convert("RGBA")
    except BadTileError:
        raise
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise BadTileError(f"the answer is no picture{_gist(data)}") from None
    return whole if whole.width == side else whole.resize((side, side), Image.Resampling.BILINEAR)


def _gist(data: bytes) -> str:
    """What an error page says."""
    if not data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith((b"<", b"{")):
        return ", or a damaged one"
    words = re.sub(r"<[^>]*>?", " ", data[:4000].decode(errors="replace")).split()
    return f": {' '.join(words)[:160]}"
