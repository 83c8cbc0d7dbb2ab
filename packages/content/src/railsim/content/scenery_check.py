"""The part of the rule check that looks at the map."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from railsim.content.diagnostics import Finding, KeyPath, suggestion
from railsim.content.line_spec import LineSpec
from railsim.world_coords import EnuFrame, Floats, to_ecef

CROPS = (
    *("winter-cereal", "summer-cereal", "maize", "rapeseed", "sugar-beet", "potato", "legume"),
    *("grassland", "vegetable", "orchard", "vineyard", "fallow", "other"),
)
_OVERLAP_ALLOWED_M2 = 1.0
_ENVELOPE_TOLERANCE = 1.0
_LONGEST_STEP_DEG = 0.5
# Finding, list, key of its points, and how many of them it needs.
_FEWEST_POINTS = (
    ("WalkPathTooShort", "walk_paths", "points", 2),
    ("RoadTooShort", "roads", "points", 2),
    ("WalkAreaTooSmall", "walk_areas", "polygon", 3),
    ("FieldTooSmall", "fields", "polygon", 3),
    ("WoodTooSmall", "woods", "polygon", 3),
)
# What must lie inside the envelope: a list, and the key of its items' points if they have several.
_INSIDE_ENVELOPE = (
    ("trees", ""),
    ("terrain", ""),
    ("markers", ""),
    ("walk_paths", "points"),
    ("walk_areas", "polygon"),
    ("fields", "polygon"),
    ("woods", "polygon"),
)


def check_scenery(spec: LineSpec) -> Iterator[Finding]:
    """Findings on shapes, crops and the envelope."""
    for kind, items, key, fewest in _FEWEST_POINTS:
        for index, item in enumerate(getattr(spec, items)):
            if len(getattr(item, key)) < fewest:
                yield Finding(kind, (items, index, key), f"it needs at least {fewest} points")
            elif stray := _stray_point(getattr(item, key)):
                message = "it is far from the point before it; are `lat` and `lon` swapped?"
                yield Finding("PointFarAway", (items, index, key, stray), message)
    for index, field in enumerate(spec.fields):
        if field.crop not in CROPS:
            message = f"unknown crop `{field.crop}` is bare soil{suggestion(field.crop, CROPS)}"
            yield Finding("FieldUnknownCrop", ("fields", index, "crop"), message)
    yield from _overlapping_fields(spec)
    if len(spec.envelope) >= 3:
        yield from _envelope(spec)


def _stray_point(points: Sequence[Any]) -> int:
    """The index of the first that is far from its predecessor, or 0."""
    steps = (max(abs(a.lat - b.lat), abs(a.lon - b.lon)) for a, b in pairwise(points))
    return next((index for index, step in enumerate(steps, 1) if step > _LONGEST_STEP_DEG), 0)


def in_metres(frame: EnuFrame, places: Iterable[Any]) -> Floats:
    """East and north of all that has a `lat` and a `lon`."""
    latitudes, longitudes = np.array([(place.lat, place.lon) for place in places]).reshape(-1, 2).T
    return frame.to_local(to_ecef(latitudes, longitudes, 0.0))[:, :2]


def _frame_at(place: Any) -> EnuFrame:
    return EnuFrame.at_geodetic(place.lat, place.lon, 0.0)


def _overlapping_fields(spec: LineSpec) -> Iterator[Finding]:
    indices = [index for index, field in enumerate(spec.fields) if len(field.polygon) >= 3]
    if len(indices) < 2:
        return
    frame = _frame_at(spec.fields[indices[0]].polygon[0])
    outlines = (in_metres(frame, spec.fields[index].polygon) for index in indices)
    fields = [shapely.make_valid(shapely.Polygon(outline)) for outline in outlines]
    touching = shapely.STRtree(fields).query(fields, predicate="intersects")
    for later, earlier in sorted(touching.T.tolist()):
        shared = fields[later].intersection(fields[earlier]).area if earlier < later else 0.0
        if shared > _OVERLAP_ALLOWED_M2:
            message = f"it shares {shared:.0f} m² with field {indices[earlier]}, which keeps them"
            yield Finding("FieldsOverlap", ("fields", indices[later]), message)


def _envelope(spec: LineSpec) -> Iterator[Finding]:
    frame = _frame_at(spec.envelope[0])
    corners = in_metres(frame, spec.envelope)
    if not shapely.LinearRing(corners).is_simple:
        yield Finding("EnvelopeSelfIntersects", ("envelope",), "its sides cross or touch")
        return
    allowed = shapely.Polygon(corners).buffer(_ENVELOPE_TOLERANCE)
    for items, key in _INSIDE_ENVELOPE:
        places: dict[KeyPath, Any] = {}
        for index, item in enumerate(getattr(spec, items)):
            if key:
                places |= {(items, index, key, n): at for n, at in enumerate(getattr(item, key))}
            else:
                places[items, index] = item
        if not places:
            continue
        outside = np.flatnonzero(
            ~shapely.contains_xy(allowed, in_metres(frame, [*places.values()]))
        )
        if outside.size:
            others = f", and so do {outside.size - 1} more of `{items}`" * (outside.size > 1)
            message = f"it lies outside the envelope{others}"
            yield Finding("OutsideEnvelope", [*places][outside[0]], message)
