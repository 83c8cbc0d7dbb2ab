"""The file `imagery.ron`."""

import re
from enum import IntEnum
from typing import Annotated

from railsim.schema import About, Spec, TupleVariant, Variant
from railsim.web import USER_AGENT

DEEPEST_ZOOM = 24
_Zoom = Annotated[int, About("a zoom level", at_least=0, at_most=DEEPEST_ZOOM)]


class Template(TupleVariant, frozen=True):
    """A tile service."""

    address: Annotated[
        str, About("with `{z}`, `{x}`, `{y}` or `{-y}`, and maybe `{s}` and `{key}`")
    ]


class Wms(Variant, frozen=True, kw_only=True):
    """A Web Map Service, which is asked for each tile's box in EPSG:3857."""

    endpoint: Annotated[str, About("its address, which may hold `{key}`")]
    layers: Annotated[str, About("names, separated by commas")]
    version: Annotated[str, About("of the protocol")] = "1.3.0"
    styles: Annotated[str, About("names, separated by commas")] = ""
    extra: Annotated[tuple[tuple[str, str], ...], About("more keys and values of the query")] = ()


class GeoTiff(TupleVariant, frozen=True):
    """An orthophoto on this machine, in any coordinate system."""

    path: Annotated[str, About("the file, absolute or from the folder of `imagery.ron`")]


class ImageFormat(IntEnum):
    Png = 0
    Jpeg = 1


class Provider(Spec, frozen=True, kw_only=True):
    """A source of imagery."""

    id: Annotated[str, About("also the name of its folder in the cache")]
    name: Annotated[str, About("shown in the editor")]
    url: Annotated[Template | Wms | GeoTiff, About("where its pictures come from")]
    subdomains: Annotated[tuple[str, ...], About("values of `{s}`, used in turn")] = ()
    min_zoom: _Zoom = 0
    max_zoom: _Zoom = 19
    tile_size: Annotated[int, About("side of a tile", "px", at_least=16, at_most=2048)] = 256
    format: Annotated[ImageFormat, About("of its tiles")] = ImageFormat.Png
    attribution: Annotated[str, About("the credit, shown with the picture")] = ""
    attribution_url: Annotated[str | None, About("where the credit links to")] = None
    note: Annotated[str, About("its terms of use")] = ""
    api_key: Annotated[str | None, About("the value of `{key}`")] = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w .+-]*", self.id):
            raise ValueError("`id` names a folder: use letters, digits, `_` and `-`")
        if self.min_zoom > self.max_zoom:
            raise ValueError("`min_zoom` must not be above `max_zoom`")


class Fixed(TupleVariant, frozen=True):
    """Always this zoom level."""

    level: _Zoom


class Resolution(TupleVariant, frozen=True):
    """The lowest zoom level that is at least this fine."""

    metres: Annotated[float, About("of ground for a pixel", "m", above=0)]


class CacheSettings(Spec, frozen=True, kw_only=True):
    """Where fetched tiles are kept."""

    directory: Annotated[str, About("absolute, or from the folder of `imagery.ron`")] = (
        "cache/imagery"
    )
    max_bytes: Annotated[int, About("on disk; the oldest go first; 0 is no limit", at_least=0)] = (
        2**31
    )
    memory_tiles: Annotated[int, About("tiles kept decoded", at_least=0)] = 256
    offline: Annotated[bool, About("fetch nothing, and show what the cache has")] = False
    max_age_days: Annotated[int, About("until it is fetched anew; 0 is never", at_least=0)] = 0


class RequestSettings(Spec, frozen=True, kw_only=True):
    """How services are asked."""

    user_agent: Annotated[str, About("how the editor names itself")] = USER_AGENT
    timeout_seconds: Annotated[int, About("for one attempt", "s", above=0)] = 15
    parallel: Annotated[int, About("requests at a time", at_least=1, at_most=64)] = 4
    retries: Annotated[int, About("attempts after the first", at_least=0, at_most=20)] = 2


PROVIDERS = (
    Provider(
        id="esri_world_imagery",
        name="Esri World Imagery",
        url=Template(
            "https://server.arcgisonline.com/ArcGIS/rest/services/World_Imagery/MapServer"
            "/tile/{z}/{y}/{x}"
        ),
        format=ImageFormat.Jpeg,
        attribution="Esri, Maxar, Earthstar Geographics",
        note="Read Esri's terms of use before you trace from it.",
    ),
    Provider(
        id="bkg_topplus_open",
        name="BKG TopPlusOpen",
        url=Template(
            "https://sgx.geodatenzentrum.de/wmts_topplus_open/tile/1.0.0/web/default/WEBMERCATOR"
            "/{z}/{y}/{x}.png"
        ),
        max_zoom=18,
        attribution="© Bundesamt für Kartographie und Geodäsie",
    ),
    Provider(
        id="osm_standard",
        name="OpenStreetMap",
        url=Template("https://tile.openstreetmap.org/{z}/{x}/{y}.png"),
        attribution="© OpenStreetMap contributors",
        attribution_url="https://www.openstreetmap.org/copyright",
        note="Not for bulk use.",
    ),
    Provider(
        id="dop_wms_vorlage",
        name="DOP (WMS)",
        url=Wms(endpoint="", layers="dop", extra=(("TRANSPARENT", "FALSE"),)),
        min_zoom=10,
        max_zoom=20,
        tile_size=512,
        format=ImageFormat.Jpeg,
        attribution="Landesvermessungsamt",
        note="A pattern: fill in the endpoint and layer of your state's orthophotos.",
    ),
)


class ImageryConfig(Spec, frozen=True, kw_only=True):
    """`imagery.ron`: what the route editor drapes over the ground."""

    enabled: Annotated[bool, About("the imagery is shown")] = True
    active: Annotated[str, About("id of the provider; an unknown one means the first")] = PROVIDERS[
        0
    ].id
    opacity: Annotated[float, About("0 shows only the ground", at_least=0, at_most=1)] = 0.8
    zoom: Annotated[Fixed | Resolution, About("kept within the provider's range")] = Resolution(0.5)
    radius: Annotated[float, About("loaded around the view point", "m", at_least=0)] = 1200.0
    max_tiles: Annotated[int, About("shown at once, the nearest first", at_least=0)] = 1024
    offset: Annotated[tuple[float, float], About("shifts it east and north", "m")] = (0.0, 0.0)
    height_offset: Annotated[float, About("lifts it above the ground", "m")] = 1.0
    cache: Annotated[CacheSettings, About("where tiles are kept")] = CacheSettings()
    request: Annotated[RequestSettings, About("how they are fetched")] = RequestSettings()
    providers: Annotated[tuple[Provider, ...], About("what there is to choose")] = PROVIDERS
    place_search: Annotated[str, About("address of a Nominatim search")] = (
        "https://nominatim.openstreetmap.org/search"
    )
    field_services: Annotated[
        tuple[tuple[str, str], ...], About("a state or `OSM`, and another address for its farmland")
    ] = ()

    def __post_init__(self) -> None:
        ids = [provider.id.lower() for provider in self.providers]
        if not ids:
            raise ValueError("`providers` needs at least one entry")
        if twice := [one for one in ids if ids.count(one) > 1]:
            raise ValueError(f"two providers have the id `{twice[0]}`")

    @property
    def provider(self) -> Provider:
        return next((one for one in self.providers if one.id == self.active), self.providers[0])
