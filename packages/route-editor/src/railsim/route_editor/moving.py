"""Copies of a line's scenarios, days and timetables, for the line under a new name."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from railsim.schema import Spec
from railsim.schema.file_names import spelt
from railsim.sim_core.operations import Day, Scenario

SpecType = TypeVar("SpecType", bound=Spec)


def unused(file: Path, taken: Collection[Path | None] = ()) -> Path:
    """That name, or else the first numbered one that replaces nothing."""
    names = chain([file], (file.with_stem(f"{file.stem}_{number}") for number in count(2)))
    return next(name for name in names if name not in taken and not name.exists())


class Move:
    """Of `files` from the mod `old_id` to the mod in `folder`, whose line is `line_id`."""

    def __init__(
        self, files: Iterable[Path], old_id: str, folder: Path, line_id: str, reserved: Path | None
    ) -> None:
        self._line_id, new_id = line_id, line_id.partition(":")[0]
        self.places: dict[Path, Path] = {}
        for file in sorted(files):
            taken = (reserved, *self.places.values())
            self.places[file] = unused(folder / file.parent.name / file.name, taken)
        self._timetables: dict[str | None, str] = {
            f"{old_id}:{spelt(old.stem)}": f"{new_id}:{spelt(new.stem)}"
            for old, new in self.places.items()
            if old.parent.name == "timetable"
        }

    def files(self, files: Mapping[Path, Spec]) -> dict[Path, Spec]:
        return {self.places[file]: self.spec(spec) for file, spec in files.items()}

    def spec(self, spec: SpecType) -> SpecType:
        if not isinstance(spec, Day | Scenario):
            return spec
        consists = tuple(self._with_its_timetable(each) for each in spec.consists)
        return replace(self._with_its_timetable(spec), line=self._line_id, consists=consists)

    def _with_its_timetable(self, spec: SpecType) -> SpecType:
        key = self._timetables.get(getattr(spec, "timetable", None))
        return replace(spec, timetable=key) if key else spec
