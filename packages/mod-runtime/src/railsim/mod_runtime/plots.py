"""The two diagrams of the trade: speed over distance, and distance over time."""

import os
from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import numpy as np

from railsim.content import atomic_writer
from railsim.content.figures import AMBER, BLUE, GREY, RED, format_of, new_figure, tidy
from railsim.mod_runtime.logs import PathLog, TrainLog
from railsim.sim_core.operations.timetable import DAY
from railsim.track_model import PlatformPayload, TrackPosition

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run

_CATEGORY_COLOURS = (BLUE, RED, "#1d8348", AMBER, "#7d3c98", GREY)
_HOURS_IN_A_PANEL = 6
_MOST_LABELS = 400


def _save(figure: Any, path: str | os.PathLike[str]) -> None:
    with atomic_writer(path) as file:
        figure.savefig(file, format=format_of(path))


def plot_speed(run: "Run", log: TrainLog, path: str | os.PathLike[str]) -> None:
    """Speed against the line's limits and the supervision curves, with effort and brake below."""
    rows = log.table()
    km, speed = rows["distance_m"] / 1000, np.abs(rows["speed_kmh"])
    figure = new_figure(12, 7, " · ".join(filter(None, (run.name, run.player.number))))
    top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=(3.5, 1, 1))
    top.plot(km, rows["limit_kmh"], color=GREY, drawstyle="steps-post", label="line speed")
    top.plot(km, rows["supervised_kmh"], color=AMBER, linestyle="--", label="supervised")
    top.plot(km, speed, color=BLUE, linewidth=2, label="speed")
    if (forced := rows["forced_braking"] > 0).any():
        top.plot(
            km, np.where(forced, speed, np.nan), color=RED, linewidth=3, label="forced braking"
        )
    top.set_ylim(bottom=0)
    top.margins(x=0.005)
    figure.legend(loc="outside upper right", ncols=4, frameon=False)
    tidy(top, "km/h")
    middle.fill_between(km, rows["effort_kn"], color=BLUE, alpha=0.45, linewidth=0)
    tidy(middle, "effort, kN")
    bottom.plot(km, rows["pipe_head_bar"], color=AMBER, label="brake pipe")
    bottom.plot(km, rows["cylinder_bar"], color=RED, label="cylinder")
    bottom.legend(loc="center left", ncols=2, frameon=False)
    bottom.set_xlabel("distance run, km")
    tidy(bottom, "bar")
    _save(figure, path)


def plot_paths(run: "Run", log: PathLog, path: str | os.PathLike[str]) -> None:
    """The time–distance diagram, six hours to a panel, with a colour for each kind of train."""
    rows = log.table()
    began, ended = rows["time_s"][[0, -1]] if len(rows) else (0.0, run.simulation.time)
    midnight = run.started.replace(hour=0, minute=0, second=0, tzinfo=None)
    offset = (run.started.replace(tzinfo=None) - midnight).total_seconds()
    grid = _grid(min(ended - began, _HOURS_IN_A_PANEL * 3600.0))
    began -= (began + offset) % (6 * grid if ended - began > 3 * 3600 else grid)
    span = min(max(ended - began, 60.0), _HOURS_IN_A_PANEL * 3600.0)
    count = min(max(int(np.ceil((ended - began) / span - 1e-6)), 1), 8)
    span = max(span, (ended - began) / count)
    figure = new_figure(
        16, 1.5 + (3 * count if count > 1 else 6), f"{run.name} · {run.started.date()}"
    )
    if run.services:
        figure.text(
            0.99, 0.995, "solid: as run   dotted: as planned", ha="right", va="top", color=GREY
        )
    stations, planned = _stations(run, log), list(_planned(run, log))
    colours: dict[str, str] = {}

    def clock(seconds: Any) -> Any:
        return np.datetime64(midnight) + (np.asarray(seconds) + offset).astype("timedelta64[s]")

    for panel, axes in enumerate(figure.subplots(count, squeeze=False)[:, 0]):
        left, right = began + panel * span, began + (panel + 1) * span
        shown = rows[
            (rows["time_s"] >= left - log.interval) & (rows["time_s"] <= right + log.interval)
        ]
        for train, working in np.unique(shown[["train", "working"]]).tolist():
            own = shown[(shown["train"] == train) & (shown["working"] == working)]
            number = log.numbers[int(working)]
            next_colour = _CATEGORY_COLOURS[len(colours) % len(_CATEGORY_COLOURS)]
            colour = colours.setdefault(number.partition(" ")[0], next_colour)
            for part in np.split(
                own, np.flatnonzero(np.diff(own["time_s"]) > 1.5 * log.interval) + 1
            ):
                km = part["chainage_m"] / 1000
                axes.plot(clock(part["time_s"]), km, color=colour, linewidth=1.3)
                if np.ptp(km) > 0.2 and len(log.numbers) <= _MOST_LABELS:
                    _label_path(axes, number, clock(part["time_s"]), km, colour)
        for number, times, places in planned:
            if times[0] <= right and times[-1] >= left:
                colour = colours.get(number.partition(" ")[0], GREY)
                axes.plot(clock(times), places, color=colour, linewidth=0.8, linestyle=":")
        tidy(axes, "km")
        marks = np.arange(left + -(left + offset) % grid, right + 1, grid)
        axes.set_xticks(clock(marks), minor=True)
        axes.set_xticks(clock(marks[np.round(marks + offset) % (3 * grid) == 0]))
        axes.grid(axis="x", which="minor", color="#f0f2f4", linewidth=0.6)
        axes.grid(axis="y", visible=False)
        axes.set_xlim(
            midnight + timedelta(seconds=offset + left),
            midnight + timedelta(seconds=offset + right),
        )
        axes.xaxis.set_major_formatter(lambda days, _: _time_of_day(days))
        for name, km in stations.items():
            axes.axhline(km, color=GREY, linewidth=0.6, zorder=0)
            axes.annotate(
                name,
                (1.004, km),
                xycoords=("axes fraction", "data"),
                fontsize=8,
                va="center",
                parse_math=False,
            )
    _save(figure, path)


def _label_path(axes: Any, number: str, times: Any, km: Any, colour: str) -> None:
    """Write along the line and just above it, a little way into the journey."""
    at = np.argmax(np.abs(km - km[0]) > 0.12 * np.ptp(km))
    days = (times[at] - times[at - 1]) / np.timedelta64(1, "D")
    axes.text(
        times[at],
        km[at],
        number,
        rotation=np.degrees(np.arctan2(km[at] - km[at - 1], days)),
        transform_rotates_text=True,
        rotation_mode="anchor",
        ha="center",
        va="bottom",
        fontsize=7,
        color=colour,
        parse_math=False,
    )


def _grid(span: float) -> float:
    """Seconds between the lines of the time axis; every third is labelled."""
    return next((step for step in (20.0, 60.0, 300.0) if span <= 40 * step), 600.0)


def _planned(run: "Run", log: PathLog) -> Iterator[tuple[str, list[float], list[float]]]:
    """Each service that has been due, through its stops: seconds of the run, and km."""
    if run.services is None:
        return
    for turn in run.services.results():
        service, times, places = run.services.diagrams[turn.service].service, [], []
        for stop in service.stops:
            for time in (stop.arrival, stop.departure):
                times.append(turn.departure + (time - service.departure + DAY / 2) % DAY - DAY / 2)
                places.append(log.chainage(TrackPosition(stop.edge, stop.s)) / 1000)
        yield service.number, times, places


def _stations(run: "Run", log: PathLog) -> dict[str, float]:
    return {
        device.payload.name: log.chainage(
            TrackPosition(device.edge, device.s + device.payload.length / 2)
        )
        / 1000
        for device in run.line.network.devices
        if isinstance(device.payload, PlatformPayload) and device.payload.name
    }


def _time_of_day(days: float) -> str:
    hours, minutes = divmod(round(days * 1440) % 1440, 60)
    return f"{hours:02d}:{minutes:02d}"
