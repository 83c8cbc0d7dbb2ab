"""Brings a register's parcels into a line as its fields."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
import shapely

from railsim import fields
from railsim.content.editing.flat_map import FlatMap
from railsim.content.editing.places import EditError
from railsim.content.files import MEGABYTE, read_text
from railsim.content.line_spec import LineSpec
from railsim.content.scenery import FarmField, FieldSource
from railsim.i18n import translate
from railsim.schema import InputError


@dataclass(frozen=True, kw_only=True)
class FieldImport:
    """With `files` no service is asked. `services` replaces addresses, by state or `OSM`.

    `crops` is a folder of CSV files that override the crop tables. `corridor` counts only for a
    line without an envelope. `smallest` is in m².
    """

    files: tuple[Path, ...] = ()
    only_osm: bool = False
    services: Mapping[str, str] = field(default_factory=dict)
    crops: Path | None = None
    corridor: float = 600.0
    keep_clear: float = 15.0
    smallest: float = 5000.0


@dataclass(frozen=True)
class Farmland:
    """What an import found. `is_partial` says that a source could not be read."""

    fields: tuple[FarmField, ...]
    sources: tuple[FieldSource, ...]
    parcels: int
    hectares: float
    warnings: tuple[str, ...]
    is_partial: bool

    @property
    def levels(self) -> Counter[str]:
        return Counter(one.level for one in self.fields)

    @property
    def credits(self) -> list[str]:
        return [credit for one in self.sources if (credit := fields.credit_for(one.land))]


def find_farmland(
    line: LineSpec,
    options: FieldImport,
    *,
    progress: Callable[[float], object] = lambda _: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Farmland:
    """Raises `InputError`, also if no source could be read, and `railsim.web.StoppedError`."""
    tables, chart = crop_tables(options.crops), FlatMap(line)
    area = chart.envelope or chart.along_the_track(options.corridor)
    if area.is_empty:
        raise EditError(translate("edit-line-is-nowhere"))
    harvest = fields.gather(
        chart.in_degrees(area),
        files=options.files,
        only_osm=options.only_osm,
        registers=_registers(options.services),
        progress=progress,
        should_stop=should_stop,
    )
    failures = [f"{source}: {reason}" for source, reason in harvest.failures.items()]
    if failures and not any(batch.parcels for batch in harvest.batches):
        raise InputError(translate("fields-none-fetched", reasons="; ".join(failures)))
    farmed = [
        (source, parcel, choice)
        for source, parcels in harvest.batches
        for parcel in parcels
        if (choice := tables.choose(parcel, source))
    ]
    drawn_by_hand = [chart.polygon(one.polygon) for one in line.fields if not one.source]
    plots = fields.tidy(
        chart.in_metres([parcel.outline for _, parcel, _ in farmed]),
        area,
        shapely.union_all([chart.along_the_track(options.keep_clear), *drawn_by_hand]),
        options.smallest,
    )
    made = []
    for index, outline in plots:
        source, parcel, choice = farmed[index]
        made.append(
            FarmField(
                polygon=chart.places(outline.exterior.coords[:-1]),
                crop=choice.crop,
                code=parcel.code,
                label=parcel.label,
                source=source,
                level=choice.level,
                direction_deg=round(fields.furrow_direction_deg(outline), 1),
                year=parcel.year,
                seed=parcel.seed,
                tags=("organic",) * parcel.is_organic,
            )
        )
    sources = tuple(
        FieldSource(
            land=land,
            year=max((one.year for one in made if one.source == land and one.year), default=None),
            fetched=int(time.time()),
        )
        for land in dict.fromkeys(one.source for one in made)
    )
    return Farmland(
        tuple(made),
        sources,
        sum(len(batch.parcels) for batch in harvest.batches),
        sum(plot.outline.area for plot in plots) / 10_000,
        (*failures, *harvest.warnings),
        bool(failures or harvest.left_out),
    )


def with_farmland(line: LineSpec, farmland: Farmland) -> LineSpec:
    """It replaces the fields of earlier imports, but never those drawn by hand.

    Where a source could not be read, the earlier fields stay.
    """
    if not farmland.fields:
        return line
    chart = FlatMap(line)
    covered = shapely.STRtree([chart.polygon(one.polygon) for one in farmland.fields])

    def stays(old: FarmField) -> bool:
        if not (old.source and farmland.is_partial):
            return not old.source
        return not len(covered.query(chart.polygon(old.polygon).buffer(-2), "intersects"))

    kept = tuple(filter(stays, line.fields))
    lands = {one.source for one in kept} - {one.land for one in farmland.sources}
    credits = [
        line.credit,
        *(one for one in farmland.credits if one.split(",")[0] not in line.credit),
    ]
    return msgspec.structs.replace(
        line,
        credit="; ".join(filter(None, dict.fromkeys(credits))),
        fields=(*kept, *farmland.fields),
        field_sources=(
            *(one for one in line.field_sources if one.land in lands),
            *farmland.sources,
        ),
    )


def crop_tables(folder: Path | None) -> fields.CropTables:
    """With the overrides in that folder, which need not exist. Raises `InputError`."""
    paths = sorted(folder.glob("*.[cC][sS][vV]")) if folder else []
    return fields.CropTables({str(path): read_text(path, limit=MEGABYTE) for path in paths})


def _registers(services: Mapping[str, str]) -> dict[str, fields.Register]:
    registers = dict(fields.REGISTERS)
    for source, address in services.items():
        known = fields.REGISTERS.get(source.upper())
        if not (known and known.endpoint):
            served = ", ".join(code for code, one in registers.items() if one.endpoint)
            raise InputError(
                f"`{source}` has no service whose address could be set; there are {served}"
            )
        # Berlin shares Brandenburg's service, and the two cities in the north Lower Saxony's.
        sharing = [code for code, one in fields.REGISTERS.items() if one is known]
        registers |= dict.fromkeys(sharing, replace(known, endpoint=address))
    return registers
