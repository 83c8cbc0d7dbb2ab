"""Farmland from OpenStreetMap, for where there is no register."""

from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from railsim.fields.crops import osm_crop
from railsim.fields.parcel import Parcel
from railsim.fields.projections import polygons_of
from railsim.fields.wfs import LARGEST_ANSWER, listing_in
from railsim.web import Client, WebError

_USES = "farmland|meadow|orchard|vineyard|plant_nursery|greenhouse_horticulture"


def fetch_farmland(client: Client, endpoint: str, area: BaseGeometry) -> list[Parcel]:
    """`area` is in longitude and latitude. Raises `WebError`."""
    west, south, east, north = area.bounds
    query = (
        f"[out:json][timeout:55][bbox:{south:.5f},{west:.5f},{north:.5f},{east:.5f}];"
        f'(wr[landuse~"^({_USES})$"];wr[natural=grassland];);out geom;'
    )
    answer = listing_in(client.get(endpoint, {"data": query}, limit=LARGEST_ANSWER), "elements")
    # Overpass reports running out of time inside an answer that looks whole.
    if "error" in str(answer.get("remark", "")):
        raise WebError(f"Overpass gave up: {answer['remark']}")
    try:
        parcels = [parcel for element in answer["elements"] for parcel in _parcels(element)]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise WebError("Overpass sent elements that are not as its format has them") from None
    return [parcel for parcel in parcels if area.intersects(parcel.outline)]


def _parcels(element: dict[str, Any]) -> list[Parcel]:
    crop = osm_crop(element.get("tags", {}))
    ways = [member for member in element.get("members", [element]) if member.get("role") != "inner"]
    courses = ([(at["lon"], at["lat"]) for at in way.get("geometry", ()) if at] for way in ways)
    lines = [shapely.LineString(course) for course in courses if len(course) > 1]
    if crop is None or not lines:
        return []
    return [
        Parcel(id=f"{element['type']}/{element['id']}", outline=outline, crop=crop)
        for outline in polygons_of(shapely.polygonize(lines))
    ]
