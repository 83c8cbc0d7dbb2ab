"""Decides whom to ask for an area's farmland, and asks them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from railsim.fields.files import read_parcels
from railsim.fields.overpass import fetch_farmland
from railsim.fields.parcel import Parcel
from railsim.fields.registers import OSM, REGISTERS, Register
from railsim.fields.states import part_abroad, part_in, states_touched
from railsim.fields.wfs import fetch_parcels
from railsim.i18n import translate
from railsim.web import Client, StoppedError, WebError

_TIMEOUT = 60.0
_ABROAD = "abroad"


class Batch(NamedTuple):
    """`source` is the code of a state, or `OSM`."""

    source: str
    parcels: list[Parcel]


@dataclass
class Harvest:
    """`failures` has the reason for each source that could not be read.

    `left_out` are the states that have nothing to ask.
    """

    batches: list[Batch] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def gather(
    area: BaseGeometry,
    *,
    files: Sequence[Path] = (),
    only_osm: bool = False,
    registers: Mapping[str, Register] = REGISTERS,
    progress: Callable[[float], object] = lambda _: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Harvest:
    """The parcels of an area in longitude and latitude. With `files`, no service is asked.

    Raises `InputError` for a bad file, and `StoppedError`.
    """
    harvest = Harvest()
    for path in files:
        if parcels := read_parcels(path, area):
            # A state's file ends at its border, so most of its parcels tell whose it is.
            ground = shapely.MultiPoint([one.outline.centroid for one in parcels]).buffer(1e-4, 1)
            state = (states_touched(ground) or [_ABROAD])[0]
            harvest.batches.append(Batch(state, parcels))
            if state in registers:
                harvest.warnings.append(
                    translate("fields-file-credit", name=path.name, state=state)
                )
        else:
            harvest.warnings.append(translate("fields-file-elsewhere", path=str(path)))
    parts = {} if files else {OSM: area} if only_osm else _parts(area, registers)
    with closing(Client(timeout=_TIMEOUT, should_stop=should_stop)) as client:
        for number, (source, part) in enumerate(parts.items()):
            register = registers[source]

            def report(share: float, number: int = number) -> None:
                progress((number + share) / len(parts))

            try:
                if not register.endpoint:
                    harvest.left_out.append(source)
                    harvest.warnings.append(_why_left_out(source, register))
                elif source == OSM:
                    harvest.batches.append(
                        Batch(OSM, fetch_farmland(client, register.endpoint, part))
                    )
                else:
                    harvest.batches.append(
                        Batch(source, fetch_parcels(client, register, part, report))
                    )
            except StoppedError:
                raise
            except WebError as error:
                harvest.failures[source] = str(error)
    for source in dict.fromkeys(source for source, parcels in harvest.batches if parcels):
        if source == OSM:
            harvest.warnings.append(translate("fields-from-osm"))
        elif source not in registers or not registers[source].licence:
            whose = ", ".join(path.name for path in files) or source
            harvest.warnings.append(translate("fields-unclear-licence", source=whose))
    return harvest


def _why_left_out(state: str, register: Register) -> str:
    if register.download:
        return translate("fields-only-as-file", state=state, address=register.download)
    return translate("fields-no-register", state=state)


def _parts(area: BaseGeometry, registers: Mapping[str, Register]) -> dict[str, BaseGeometry]:
    """What to ask each source for. OpenStreetMap comes last, so a register wins an overlap."""
    parts: dict[str, BaseGeometry] = {}
    unregistered = part_abroad(area)
    for state in states_touched(area):
        if state not in registers:
            unregistered = unregistered.union(part_in(area, state))
            continue
        first = next((other for other in parts if registers[other] == registers[state]), state)
        parts[first] = part_in(area, state).union(parts.get(first, shapely.Polygon()))
    return {source: part for source, part in (parts | {OSM: unregistered}).items() if part.area}
