"""Where each item of a line's scenery lies, kept up from one state of the line to the next."""

from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from railsim.content import LineSpec
from railsim.content.terrain import Land
from railsim.world_coords import Floats

AT_A_PLACE: Final = ("trees", "markers", "terrain", "wind_turbines")
OUTLINED: Final = {
    **dict.fromkeys(("woods", "fields", "waters", "walk_areas"), "polygon"),
    **dict.fromkeys(("roads", "walk_paths", "power_lines"), "points"),
}
BESIDE_THE_TRACK: Final = ("objects", "buildings")
IN_TILES: Final = (
    *("trees", "woods", "fields", "roads", "power_lines"),
    *("walk_paths", "walk_areas", "wind_turbines", *BESIDE_THE_TRACK),
)
"""The lists that a tile is built from, besides those that shape the land."""


class _Listed(NamedTuple):
    """`identities` stay unique for as long as `items` is held."""

    items: Sequence[Any]
    identities: NDArray[np.int64]
    boxes: Floats


_NOTHING: Final = _Listed((), np.zeros(0, np.int64), np.zeros((0, 4)))


class Extents:
    """A box is a row of the least X and Z, then the greatest, in the site's frame.

    Spec values are immutable, so an item that is the same object as `before` lies where it did.
    `changed` has the boxes of what came or went since then, and `added` what came, by list.
    """

    def __init__(self, land: Land, line: LineSpec, before: "Extents | None" = None) -> None:
        self._land, self._line = land, line
        self._lists: dict[str, _Listed] = {}
        self.changed: dict[str, Floats] = {}
        self.added: dict[str, list[Any]] = {}
        for key in (*AT_A_PLACE, *OUTLINED, *BESIDE_THE_TRACK):
            old = before._lists[key] if before else _NOTHING
            has_track_moved = before is not None and before._line.edges is not line.edges
            self._lists[key] = self._listed(
                key, old, anew=key in BESIDE_THE_TRACK and has_track_moved
            )

    def boxes(self, key: str) -> Floats:
        return self._lists[key].boxes

    def centres(self, key: str) -> Floats:
        boxes = self.boxes(key)
        return (boxes[:, :2] + boxes[:, 2:]) / 2

    def within(self, key: str, low: Floats, high: Floats) -> NDArray[np.intp]:
        """The indices of the items that reach into a box."""
        west, north, east, south = self.boxes(key).T
        rows = np.flatnonzero((east >= low[0]) & (west <= high[0]))
        return np.asarray(rows[(south[rows] >= low[1]) & (north[rows] <= high[1])])

    def excerpt(self, low: Floats, high: Floats) -> LineSpec:
        """The line with only that of its `IN_TILES` which reaches into a box."""
        lists = {key: (getattr(self._line, key), self.within(key, low, high)) for key in IN_TILES}
        kept = {key: tuple(items[n] for n in rows.tolist()) for key, (items, rows) in lists.items()}
        return replace(self._line, **kept)

    def _listed(self, key: str, old: _Listed, *, anew: bool) -> _Listed:
        items = getattr(self._line, key)
        if items is old.items and not anew:
            return old
        identities = np.fromiter(map(id, items), np.int64, len(items))
        rows = _rows_of(identities, old.identities)
        boxes = np.empty((len(items), 4))
        boxes[rows >= 0] = old.boxes[rows[rows >= 0]]
        missing = np.flatnonzero((rows < 0) | anew)
        self.added[key] = [items[n] for n in missing.tolist()]
        measured = self._measured(key, self.added[key])
        # What is measured again because the track changed has mostly not moved.
        with np.errstate(invalid="ignore"):
            has_moved = (rows[missing] < 0) | (np.abs(measured - boxes[missing]).max(axis=1) > 0.01)
        boxes[missing], rows[missing[has_moved]] = measured, -1
        is_gone = np.ones(len(old.items), bool)
        is_gone[rows[rows >= 0]] = False
        self.changed[key] = np.concatenate([old.boxes[is_gone], boxes[rows < 0]])
        return _Listed(items, identities, boxes)

    def _measured(self, key: str, items: list[Any]) -> Floats:
        if not items:
            return np.zeros((0, 4))
        if key in OUTLINED:
            return np.array(list(self._outlined([getattr(item, OUTLINED[key]) for item in items])))
        if key in AT_A_PLACE:
            centres = self._land.points_of(items)
        else:
            site = self._land.site
            edges = np.minimum([item.edge for item in items], len(site.lengths) - 1)
            frames = site.frames(edges, np.clip([it.s for it in items], 0, site.lengths[edges]))
            offsets = np.array([[item.lateral_offset] for item in items])
            centres = frames[:, ::2, 3] + frames[:, ::2, 0] * offsets
        radii = np.zeros((len(items), 1))
        if key == "terrain":
            radii[:, 0] = [stroke.radius for stroke in items]
        elif key == "buildings":
            radii[:, 0] = [max(each.spec.width, each.spec.length) * 0.71 for each in items]
        return np.hstack([centres - radii, centres + radii])

    def _outlined(self, outlines: list[Any]) -> Iterator[tuple[float, ...]]:
        for points in self._land.lines_of(outlines):
            yield (*points.min(axis=0), *points.max(axis=0)) if len(points) else (np.nan,) * 4


def _rows_of(wanted: NDArray[np.int64], among: NDArray[np.int64]) -> NDArray[np.intp]:
    """Where each is in `among`, or −1. Most edits leave the head of a list as it was."""
    rows, shared = np.full(len(wanted), -1), min(len(wanted), len(among))
    same = np.flatnonzero(wanted[:shared] == among[:shared])
    rows[same] = same
    rest = np.flatnonzero(rows < 0)
    if len(rest) and len(same) < len(among):
        order = among.argsort()
        found = order[np.searchsorted(among, wanted[rest], sorter=order).clip(max=len(among) - 1)]
        rows[rest] = np.where(among[found] == wanted[rest], found, -1)
    return rows
