"""Imagery of a made-up place, in metres east and north of the anchor of its line."""

import io
import math

import numpy as np
from PIL import Image

from railsim.content import editing, save_spec
from railsim.imagery import ImageryConfig, Provider, RequestSettings, Template
from railsim.track_model import Geo, GeoPoint

LAT, LON = 50.9, 10.3
# The length of a degree there, on the WGS 84 ellipsoid.
EAST_A_DEGREE, NORTH_A_DEGREE = 70_348.5, 111_246.4
SAND, RED, GREEN = (190, 165, 140), (255, 0, 0), (50, 110, 40)


def metres(place):
    return (place.lon - LON) * EAST_A_DEGREE, (place.lat - LAT) * NORTH_A_DEGREE


def place(east, north):
    return GeoPoint(LAT + north / NORTH_A_DEGREE, LON + east / EAST_A_DEGREE, 200.0)


def tiles_of(paint):
    """A tile service. `paint` gives the colours at arrays of east and north."""

    def answer(request):
        zoom, x, y = map(int, request.path.split("/")[-3:])
        down, across = (np.mgrid[:256, :256] + 0.5) / 256
        lat = np.degrees(np.arctan(np.sinh(math.pi * (1 - 2 * (y + down) / 2**zoom))))
        lon = 360 * (x + across) / 2**zoom - 180
        colours = paint((lon - LON) * EAST_A_DEGREE, (lat - LAT) * NORTH_A_DEGREE)
        stream = io.BytesIO()
        Image.fromarray(colours.astype(np.uint8)).save(stream, "PNG", compress_level=1)
        return stream.getvalue()

    return answer


def discs(middles, radius, colour):
    def paint(east, north):
        inside = np.any([np.hypot(east - x, north - y) < radius for x, y in middles], axis=0)
        return np.where(inside[..., None], colour, SAND)

    return paint


def write_config(folder, server, **changes):
    """Every address in it is the server's."""
    providers = tuple(
        Provider(
            id=key,
            name=key.title(),
            url=Template(f"{server.address}/{key}/{{z}}/{{x}}/{{y}}"),
            max_zoom=20,
            attribution=f"© {key}",
        )
        for key in ("photo", "osm_standard")
    )
    usual = {"radius": 120.0, "opacity": 1.0, "request": RequestSettings(retries=0)}
    config = ImageryConfig(
        active="photo",
        providers=providers,
        place_search=f"{server.address}/search",
        field_services=tuple((source, f"{server.address}/wfs") for source in ("TH", "HE", "OSM")),
        **(usual | changes),
    )
    save_spec(folder / "imagery.ron", config)
    return folder / "imagery.ron"


def short_line(heading_deg=90.0, size=1000):
    """200 m of straight track, with the anchor at its middle. A small envelope is soon searched."""
    way = 100 * np.array([math.sin(math.radians(heading_deg)), math.cos(math.radians(heading_deg))])
    line, end = editing.new_module("Luftbild", place(0, 0), size=size), place(*way)
    start = Geo(place(*-way), heading_deg)
    return editing.lay_track(line, start, [editing.Waypoint(end.lat, end.lon, straight=True)])
