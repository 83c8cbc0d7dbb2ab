"""The flags that choose a run, which `railsim-app` and `railsim-run` share.

parser = new_parser("railsim-app", "…")
add_run_options(parser)
arguments = parser.parse_args()
sys.exit(exit_status(parser.prog, lambda: play(start_run(arguments, autopilot=False))))
"""

import argparse
import datetime as dt
import math
import re
from pathlib import Path
from typing import Any

from railsim.content.program import exit_status, new_parser
from railsim.mod_runtime import Run, load_mods
from railsim.mod_runtime.program import add_mods_option
from railsim.schema import InputError
from railsim.sim_core.formation import MAX_VEHICLES
from railsim.sim_core.operations import WeatherPreset
from railsim.sim_core.units import KMH
from railsim.track_model import TrackPosition

__all__ = [
    "add_run_options",
    "exit_status",
    "new_parser",
    "non_negative",
    "start_options",
    "start_run",
]

WEATHERS = {preset.name.lower(): preset for preset in WeatherPreset}
_REPEATED = re.compile(r"(.*?)\s*\*\s*([0-9]{1,30})")


def add_run_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `start_run` reads."""
    add_mods_option(parser)
    what = parser.add_argument_group("what to run")
    what.add_argument(
        "--scenario",
        metavar="ID|FILE",
        help="default: builtin:regionalbahn, unless --day or --line is given",
    )
    what.add_argument(
        "--day", metavar="ID|FILE", help="an operating day; alone, 24 h from midnight"
    )
    what.add_argument("--service", type=int, metavar="N", help="the day's service to drive, from 0")
    what.add_argument("--line", metavar="ID|FILE", help="a line or composition; alone, a free run")
    what.add_argument("--weather", type=_weather, metavar="NAME", help=", ".join(WEATHERS))
    what.add_argument("--date", type=_date, metavar="YYYY-MM-DD", help="the day of the run")
    what.add_argument("--time", type=_time, metavar="HH:MM", help="the local time at its start")
    what.add_argument("--seed", type=int, default=0, metavar="N", help="for all that is random")
    what.add_argument(
        "--delay", type=non_negative, metavar="S", help="mean departure delay of the AI's trains"
    )
    what.add_argument(
        "--threads", type=int, default=1, metavar="N", help="for many trains; results are the same"
    )
    stored = what.add_mutually_exclusive_group()
    stored.add_argument("--load", type=Path, metavar="FILE", help="go on from a save")
    stored.add_argument("--replay", type=Path, metavar="FILE", help="play a recording again")

    train = parser.add_argument_group("the player's train")
    vehicles = train.add_mutually_exclusive_group()
    vehicles.add_argument("--loco", metavar="ID|FILE", help="its first vehicle")
    vehicles.add_argument(
        "--consist", type=_consist, metavar='"A,B*5"', help="all its vehicles, head first"
    )
    train.add_argument(
        "--start",
        type=_position,
        metavar="EDGE:S",
        help="where its front stands (default 0:200, or where it fits); add :-1 to face against s",
    )
    train.add_argument(
        "--speed", type=non_negative, default=0.0, metavar="KMH", help="a flying start"
    )


def start_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `Mods.start` that the flags state."""
    consist = None
    if arguments.consist:
        if (count := sum(count for _, count in arguments.consist)) > MAX_VEHICLES:
            raise InputError(f"--consist: a train has 1 to {MAX_VEHICLES} vehicles, not {count}")
        consist = [source for source, count in arguments.consist for _ in range(count)]
    options = {
        "scenario": arguments.scenario,
        "day": arguments.day,
        "service": arguments.service,
        "departure_delay": arguments.delay,
        "line": arguments.line,
        "loco": arguments.loco,
        "consist": consist,
        "start": arguments.start,
        "speed": arguments.speed * KMH or None,
        "seed": arguments.seed or None,
        "weather": arguments.weather,
        "date": arguments.date,
        "time": arguments.time,
    }
    return {name: value for name, value in options.items() if value is not None}


def start_run(arguments: argparse.Namespace, *, autopilot: bool) -> Run:
    """Load the mods and set up the run that the flags ask for. Raises `InputError`."""
    options, stored = start_options(arguments), arguments.load or arguments.replay
    if stored and options:
        flag = min(options).removeprefix("departure_")
        raise InputError(f"{stored}: it says itself what to run, so --{flag} cannot go with it")
    mods = load_mods(arguments.mods)
    if arguments.replay:
        run = mods.replay(arguments.replay)
    elif arguments.load:
        run = mods.load(arguments.load)
        run.autopilot = autopilot
    else:
        run = mods.start(autopilot=autopilot, **options)
    run.simulation.threads = arguments.threads
    return run


def non_negative(text: str) -> float:
    """An argparse type for a finite number from 0 up."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"expected a number from 0 up, such as 2.5, not {text!r}")
    return value


def _weather(text: str) -> WeatherPreset:
    if text.lower() not in WEATHERS:
        raise argparse.ArgumentTypeError(f"expected one of {', '.join(WEATHERS)}, not {text!r}")
    return WEATHERS[text.lower()]


def _parsed(text: str, formats: tuple[str, ...], example: str) -> dt.datetime:
    for form in formats:
        try:
            moment = dt.datetime.strptime(text.strip(), form)
        except ValueError:
            continue
        if dt.MINYEAR < moment.year < dt.MAXYEAR:
            return moment
    raise argparse.ArgumentTypeError(f"expected something like {example}, not {text!r}")


def _date(text: str) -> dt.date:
    return _parsed(text, ("%Y-%m-%d", "%d.%m.%Y"), "2026-08-15").date()


def _time(text: str) -> dt.time:
    return _parsed(text, ("%H:%M", "%H:%M:%S", "%H"), "06:45").time()


def _position(text: str) -> TrackPosition:
    match = re.fullmatch(r"\s*([0-9]{1,9}):([^:]+)(?::([+-]?1))?\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"expected something like 0:200, not {text!r}")
    return TrackPosition(int(match[1]), non_negative(match[2]), int(match[3] or 1))


def _consist(text: str) -> list[tuple[str, int]]:
    entries = []
    for entry in (part.strip() for part in text.split(",")):
        repeated = _REPEATED.fullmatch(entry)
        source, count = (repeated[1], int(repeated[2])) if repeated else (entry, 1)
        if not source or "*" in source:
            example = "builtin:br101,builtin:coach*5"
            raise argparse.ArgumentTypeError(f"expected something like {example}, not {text!r}")
        entries.append((source, count))
    return entries
