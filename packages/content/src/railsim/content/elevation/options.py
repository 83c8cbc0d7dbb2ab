"""`--dgm PATH [--epsg N]`, as every program that takes elevation data has it."""

import argparse
from typing import Any

from railsim.content.elevation.catalogue import Sheet, survey_sheets


class _Dgm(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        arguments: argparse.Namespace,
        value: Any,
        flag: str | None = None,
    ) -> None:
        """An `--epsg` covers each `--dgm` since the last one. Several in a row take one each."""
        sources = list(arguments.dgm)
        if flag == "--dgm":
            sources.append((value, None))
        else:
            waiting = (index for index, (_, epsg) in enumerate(sources) if epsg is None)
            first = next(waiting, getattr(arguments, "next_epsg", 0))
            if first >= len(sources):
                parser.error("each --epsg needs a --dgm before it")
            sources[first:] = [(path, value) for path, _ in sources[first:]]
            arguments.next_epsg = first + 1
        arguments.dgm = sources


def add_elevation_options(parser: argparse.ArgumentParser) -> None:
    """They fill `dgm` with pairs of a path and its EPSG code or `None`."""
    parser.add_argument(
        "--dgm", action=_Dgm, default=[], metavar="PATH",
        help="a file or folder of heights: XYZ, ESRI ASCII, GeoTIFF or SRTM; may be repeated",
    )  # fmt: skip
    parser.add_argument(
        "--epsg", action=_Dgm, type=int, metavar="N", default=argparse.SUPPRESS,
        help="coordinate system of files that state none, for the --dgm before it",
    )  # fmt: skip


def survey_sheets_of(arguments: argparse.Namespace) -> list[Sheet]:
    return [sheet for path, epsg in arguments.dgm for sheet in survey_sheets(path, epsg)]
