"""Aerial imagery: providers, Web Mercator, fetching, a cache and the search for places."""

from railsim.imagery.mercator import TileKey, place_of, resolution, share_of, zoom_for
from railsim.imagery.mosaic import Picture, Quad, picture_of, tiles_under
from railsim.imagery.places import Place, PlaceSearch
from railsim.imagery.spec import (
    PROVIDERS,
    CacheSettings,
    Fixed,
    GeoTiff,
    ImageFormat,
    ImageryConfig,
    Provider,
    RequestSettings,
    Resolution,
    Template,
    Wms,
)
from railsim.imagery.store import Statistics, TileStore

__all__ = [
    "PROVIDERS",
    "CacheSettings",
    "Fixed",
    "GeoTiff",
    "ImageFormat",
    "ImageryConfig",
    "Picture",
    "Place",
    "PlaceSearch",
    "Provider",
    "Quad",
    "RequestSettings",
    "Resolution",
    "Statistics",
    "Template",
    "TileKey",
    "TileStore",
    "Wms",
    "picture_of",
    "place_of",
    "resolution",
    "share_of",
    "tiles_under",
    "zoom_for",
]
