"""Heights at any place, from sheets that are read only when a query falls on them."""

import math
import threading
from collections import OrderedDict
from collections.abc import Iterable
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike

from railsim.content.diagnostics import FileError
from railsim.content.elevation.catalogue import Sheet
from railsim.content.elevation.grids import Grid
from railsim.world_coords import Floats

SHEETS_HELD: Final = 8
_METRES_PER_DEGREE: Final = 111_000.0


class _System:
    """A run of sheets in one coordinate system."""

    def __init__(self, sheets: list[Sheet]) -> None:
        from pyproj import CRS, Transformer
        from pyproj.exceptions import ProjError

        try:
            crs = CRS(sheets[0].crs)
            self.transformer: Any = Transformer.from_crs("EPSG:4258", crs, always_xy=True)
        except ProjError:
            message = f"{sheets[0].crs[:40]} is no coordinate system that PROJ knows"
            raise FileError(str(sheets[0].path), message) from None
        self.metres = _METRES_PER_DEGREE if crs.is_geographic else 1.0
        self.sheets = sheets
        self.bounds = np.array([sheet.bounds for sheet in sheets])


class Elevation:
    """Where sheets overlap, the first that has data there counts. It is safe across threads."""

    def __init__(self, sheets: Iterable[Sheet] = ()) -> None:
        runs: list[list[Sheet]] = []
        for sheet in sheets:
            if not runs or runs[-1][0].crs != sheet.crs:
                runs.append([])
            runs[-1].append(sheet)
        self._systems = [_System(run) for run in runs]
        self._held: OrderedDict[Sheet, Grid] = OrderedDict()
        self._lock = threading.Lock()
        self.resolution = math.inf
        """In metres, of the finest sheet that has been read."""

    def __reduce__(self) -> tuple[object, ...]:
        """A copy, as for another process, starts with no sheet held."""
        return Elevation, ([sheet for system in self._systems for sheet in system.sheets],)

    def __bool__(self) -> bool:
        return bool(self._systems)

    @property
    def sheets_held(self) -> int:
        return len(self._held)

    def heights(self, latitude_deg: ArrayLike, longitude_deg: ArrayLike) -> Floats:
        """Normal heights in metres; NaN where there is no data. A broken sheet is a `FileError`."""
        latitude, longitude = np.broadcast_arrays(latitude_deg, longitude_deg)
        result = np.full(latitude.size, np.nan)
        for system in self._systems:
            wanted = np.flatnonzero(np.isnan(result))
            if not len(wanted):
                break
            places = system.transformer.transform(longitude.flat[wanted], latitude.flat[wanted])
            x, y = np.atleast_1d(*places)
            west, south, east, north = system.bounds.T
            near = (west <= x.max()) & (east >= x.min()) & (south <= y.max()) & (north >= y.min())
            for index in np.flatnonzero(near):
                inside = (x >= west[index]) & (x <= east[index]) & np.isnan(result[wanted])
                inside &= (y >= south[index]) & (y <= north[index])
                if inside.any():
                    grid = self._grid(system.sheets[index], system.metres)
                    result[wanted[inside]] = _within(grid, x[inside], y[inside])
        return result.reshape(latitude.shape)

    def _grid(self, sheet: Sheet, metres: float) -> Grid:
        with self._lock:
            if sheet not in self._held:
                while len(self._held) >= SHEETS_HELD:
                    self._held.popitem(last=False)
                self._held[sheet] = sheet.read(sheet.path)
                self.resolution = min(self.resolution, self._held[sheet].step_y * metres)
            self._held.move_to_end(sheet)
            return self._held[sheet]


def _within(grid: Grid, x: Floats, y: Floats) -> Floats:
    """A sheet at a border may hold less than its name says; its edge is not drawn out."""
    west, south, east, north = grid.bounds
    near = np.abs(x - (west + east) / 2) <= (east - west + 2 * grid.step_x) / 2
    near &= np.abs(y - (south + north) / 2) <= (north - south + 2 * grid.step_y) / 2
    return np.where(near, grid.sample(x, y), np.nan)
