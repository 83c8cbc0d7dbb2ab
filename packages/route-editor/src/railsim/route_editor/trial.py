"""Test drive: the game, started on a copy of the line as it is now."""

import datetime as dt
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from railsim.content import LineSpec, Manifest, compile_line, dumps, editing, write_text
from railsim.content.editing import EditError
from railsim.i18n import translate
from railsim.route_editor.plans import make_folder
from railsim.route_editor.timetable import running_time
from railsim.schema import Spec
from railsim.sim_core.operations import Consist, Scenario, Stop, Timetable, spec
from railsim.sim_core.operations.consist import ConsistVehicle, SpawnAt
from railsim.track_model import TrackPosition

_ID: Final = "railsim-test-drive"
_BEFORE_THE_END: Final = 30.0
_LONGEST: Final = 200_000.0


def write_trial(
    folder: Path, line: LineSpec, at: TrackPosition, vehicle: str, length: float, clock: dt.datetime
) -> str:
    """A mod in which a train of that `length` stands `at` a place. Gives its scenario's id.

    Its timetable leads straight on to the end of the track, so that signals clear before it.
    """
    compile_line(line, remember=True)
    network, room = editing.network_of(line), length + 5
    behind = sum(part.length for part in editing.straight_on(network, at.reversed(), room))
    at = editing.moved_along(line, at, room - behind)
    ahead = list(editing.straight_on(network, at, _LONGEST))
    distance = sum(part.length for part in ahead) - _BEFORE_THE_END
    if distance < _BEFORE_THE_END:
        raise EditError(translate("route-trial-no-room"))
    edge, s, _ = editing.moved_along(line, at, distance)
    arrival, key = running_time(line, ahead), f"{_ID}:line"
    end = Stop(
        name=translate("route-trial-end"), edge=edge, s=s, arrival=arrival, departure=arrival
    )
    assert clock.tzinfo
    offset = (clock.utcoffset() or dt.timedelta()).total_seconds() / 3600
    train = Consist(
        vehicles=(ConsistVehicle(vehicle=vehicle),),
        at=SpawnAt(edge=at.edge, s=at.s, dir=at.direction),
        timetable=key,
    )
    files: dict[str, Spec] = {
        "mod.ron": Manifest(id=_ID, name=line.name),
        "lines/line.ron": line,
        "timetable/line.ron": Timetable(number="1", stops=(end,)),
        "scenarios/line.ron": Scenario(
            name=f"{translate('route-trial')}: {line.name}",
            start=spec.Start(
                year=clock.year,
                month=clock.month,
                day=clock.day,
                hour=clock.hour,
                minute=clock.minute,
                utc_offset=offset,
            ),
            line=key,
            timetable=key,
            consists=(train,),
        ),
    }
    for name, content in files.items():
        make_folder((folder / _ID / name).parent)
        write_text(folder / _ID / name, dumps(content))
    return key


class Trial:
    """The files last until `close`. The game reads them all as it starts."""

    def __init__(self) -> None:
        self._temporary = TemporaryDirectory(prefix="railsim-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        self.process: subprocess.Popen[bytes] | None = None

    def start(self, scenario: str, mod_folders: Sequence[Path], more: Sequence[str] = ()) -> None:
        if find_spec("railsim.app") is None:
            raise EditError(translate("route-trial-no-game"))
        flags = [word for each in (self.folder, *mod_folders) for word in ("--mods", str(each))]
        command = [sys.executable, "-P", "-m", "railsim.app.game", *flags, "--scenario", scenario]
        with (self.folder / "messages.txt").open("wb") as messages:
            self.process = subprocess.Popen([*command, *more], stdout=messages, stderr=messages)

    def outcome(self) -> str | None:
        """`None` while the game runs; then what it said if it failed, and else nothing."""
        if self.process is None or self.process.poll() is None:
            return None
        said = (self.folder / "messages.txt").read_text(errors="replace").strip().splitlines()
        return (
            (said[-1] if said else str(self.process.returncode)) if self.process.returncode else ""
        )

    def close(self) -> None:
        self._temporary.cleanup()
