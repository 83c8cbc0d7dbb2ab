"""Gathers the elevation data that a line is drawn on."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from railsim.content.elevation import Elevation, Sheet, mod_sheets
from railsim.content.elevation.grids import Grid
from railsim.content.line_spec import LineSpec
from railsim.content.scenery import HeightSource
from railsim.content.terrain.chart import Chart
from railsim.content.terrain.landscape import GeneratedElevation, Landscape
from railsim.content.terrain.noise import Noise, read_noise
from railsim.schema import InputError
from railsim.track_model import Geo

_NO_DATA = Grid(np.full((1, 1), np.nan, np.float32), 0.0, 0.0, 1.0, 1.0)


def line_elevation(
    line: LineSpec,
    asset: Callable[[str], Path],
    warn: Callable[[str], None],
    *,
    sheets: Iterable[Sheet] = (),
    noise: Noise | None = None,
) -> Elevation:
    """`sheets`, and where they have no data the line's own `heights`. `asset` is `Mods.asset`.

    Sheets are read in the middle of a run, so a broken one is a warning and a gap in the data.
    `noise` stands in for the file of the line's noise expression.
    """
    found, landscape = list(sheets), None
    for source in line.heights:
        try:
            if not source.is_noise:
                found += _own_sheets(source, asset)
            elif landscape is None:
                landscape = landscape_of(
                    line, source, noise or read_noise(noise_file(source, asset))
                )
        except InputError as error:
            warn(f"heights `{source.path}`: {error}; the ground there is invented")
    found = [sheet._replace(read=_Forgiving(sheet.read, warn)) for sheet in found]
    return GeneratedElevation(found, landscape) if landscape else Elevation(found)


def landscape_of(line: LineSpec, source: HeightSource, noise: Noise) -> Landscape:
    """About the source's own origin, or else the line's anchor or the start of its track."""
    starts = (edge.start.point for edge in line.edges if isinstance(edge.start, Geo))
    origin = source.origin or line.anchor or next(starts, None)
    if origin is None:
        raise InputError("it needs an `origin`, since the line is nowhere yet")
    chart = Chart(origin.lat, origin.lon, source.sea_level, line.geoid_offset)
    return Landscape(noise, chart, source.seed, source.size, source.water)


def noise_file(source: HeightSource, asset: Callable[[str], Path]) -> Path:
    mod, colon, inner = source.path.partition(":")
    if not (mod and colon):
        raise InputError("it must be spelt `<mod>:terrain/<name>.noise`")
    return asset(f"{mod}/{inner}")


class _Forgiving:
    def __init__(self, read: Callable[[Path], Grid], warn: Callable[[str], None]) -> None:
        self._read, self._warn, self._is_broken = read, warn, False

    def __reduce__(self) -> tuple[object, ...]:
        """In another process it warns through that one's log."""
        return _Forgiving, (self._read, logging.getLogger(__name__).warning)

    def __call__(self, path: Path) -> Grid:
        if not self._is_broken:
            try:
                return self._read(path)
            except InputError as error:
                self._is_broken = True
                self._warn(f"{error}; this sheet is left out")
        return _NO_DATA


def _own_sheets(source: HeightSource, asset: Callable[[str], Path]) -> list[Sheet]:
    mod, colon, inner = source.path.partition(":")
    if not (mod and colon):
        raise InputError("it must be spelt `<mod>:heights/<name>`")
    folder, home = asset(f"{mod}/{inner}"), asset(mod).resolve()
    sheets = mod_sheets(folder, source.zone or 0)
    paths = [folder, *(sheet.path for sheet in sheets)]
    if not all(path.resolve().is_relative_to(home) for path in paths):
        raise InputError("it leaves its mod")
    if not sheets:
        raise InputError("it holds no tile named like `x1350_y10820.asc`")
    return sheets
