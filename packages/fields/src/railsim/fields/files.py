"""Parcels from a shapefile, zipped or not, a GeoPackage or GeoJSON."""

import warnings
import zipfile
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from railsim.fields.parcel import Parcel, parcel_of
from railsim.fields.projections import WGS84, polygons_of, projected
from railsim.schema import InputError
from railsim.schema.file_names import portable_path

SUFFIXES = (".shp", ".zip", ".gpkg", ".geojson", ".json")


def read_parcels(path: Path, area: BaseGeometry | None = None) -> list[Parcel]:
    """Those of all its layers near `area`, in longitude and latitude. Raises `InputError`."""
    # GDAL is slow to load.
    import pyogrio
    from pyproj.exceptions import ProjError

    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: parcels are read from {', '.join(SUFFIXES)}")
    try:
        with warnings.catch_warnings(action="ignore"), portable_path(path) as portable:
            layers = [
                (source, name)
                for source in _sources(portable)
                for name, kind in pyogrio.list_layers(source)
                if "Polygon" in str(kind) or kind == "Unknown"
            ]
            if not layers:
                raise InputError(f"{path}: it holds no polygons")
            return [parcel for layer in layers for parcel in _read(path, *layer, area)]
    except (pyogrio.errors.DataSourceError, zipfile.BadZipFile, OSError):
        raise InputError(f"{path}: it is damaged, or not what its name says") from None
    except (pyogrio.errors.DataLayerError, ProjError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read: {error}") from None


def _sources(path: Path) -> list[str]:
    if path.suffix.lower() != ".zip":
        return [str(path)]
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
    inside = [name for name in names if name.lower().endswith((".shp", ".gpkg"))]
    return [f"/vsizip/{path}/{name}" for name in inside]


def _read(path: Path, source: str, layer: str, area: BaseGeometry | None) -> list[Parcel]:
    import pyogrio

    if not (system := pyogrio.read_info(source, layer)["crs"]):
        raise InputError(f"{path}: it names no coordinate system; a shapefile needs its .prj")
    box = projected(area.segmentize(0.02), WGS84, system).bounds if area else None
    about, _, shapes, columns = pyogrio.raw.read(source, layer, bbox=box, force_2d=True)
    return [
        parcel_of(
            projected(shapely.Polygon(part.exterior), system, WGS84),
            dict(zip(about["fields"], values, strict=True)),
        )
        for shape, *values in zip(shapely.from_wkb(shapes, "ignore"), *columns, strict=True)
        if shape is not None
        for part in polygons_of(shape)
    ]
