"""A piece of farmland as its register has it, whatever that calls its columns."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import shapely

_NAMES = {
    "code": ("code", "nutzcode", "kulturcode", "code_nr", "bnk"),
    "label": ("code_txt", "code_bez", "kulturart", "nutzung_txt", "bezeichnung", "name"),
    "group": ("use_code", "maincrop", "hauptfrucht"),
    "year": ("validfrom", "antragsjahr", "antragjahr", "jahr", "beginlifespanversion"),
    "id": ("id", "gml_id", "gmlid", "flik", "objectid"),
    "use": ("d_pg", "hauptbodennutzung", "bodennutzung", "flaechentyp", "nutzungsart",
            "landusetype"),
    "organic": ("organicfar", "organicfarming", "oeko"),
}  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Parcel:
    """`outline` is in longitude and latitude. `crop` is set where the source names one of ours."""

    id: str
    outline: shapely.Polygon
    code: str = ""
    label: str = ""
    group: str = ""
    crop: str = ""
    is_grassland: bool = False
    is_organic: bool = False
    year: int | None = None

    @property
    def seed(self) -> int:
        return zlib.crc32(self.id.encode(errors="replace"))


def parcel_of(outline: shapely.Polygon, columns: Mapping[str, object], own_id: str = "") -> Parcel:
    texts = {name.lower(): _text(value) for name, value in columns.items()}
    found = {
        key: next(filter(None, map(texts.get, names)), "") or "" for key, names in _NAMES.items()
    }
    # Lower Saxony names the group only as the last part of an address.
    ending = texts.get("description", "").rpartition("/")
    group = found["group"].rpartition("/")[2] or (ending[2] if ending[1] else "")
    use, year = found["use"].lower(), re.search(r"199\d|20\d\d", found["year"])
    middle = outline.centroid
    return Parcel(
        id=texts.get("id") or own_id or found["id"] or f"{middle.y:.5f} {middle.x:.5f}",
        outline=outline,
        code=found["code"],
        label=found["label"],
        group=group.upper() if len(group) <= 4 else "",
        is_grassland=use in ("dgl", "gl") or bool(re.search("^j|grün|gruen|grass", use)),
        is_organic=found["organic"].lower() in ("true", "1", "j", "ja", "y", "yes"),
        year=int(year[0]) if year else None,
    )


def _text(value: object) -> str:
    if isinstance(value, dict):
        # INSPIRE gives a value of a code list as a link.
        return _text(next((each for name, each in value.items() if "href" in name), None))
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    return "" if value is None else str(value).strip()
