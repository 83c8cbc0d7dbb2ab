"""Renders the gallery of the README and the manual: `python tools/gallery.py [NAME...]`."""

import argparse
import datetime as dt
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from railsim.mod_runtime import load_mods
from railsim.sim_core.operations import WeatherPreset
from railsim.track_model import TrackPosition
from railsim.world_render import Camera, Display, Quality, Renderer, World, colour

ROOT = Path(__file__).resolve().parent.parent
MUSTERBAHN, TALBAHN, BAYREUTH = "builtin:musterbahn", "example:talbahn", "bayreuth:bayreuth"
EXPRESS = ("br101", *["coach"] * 5)
LOCAL = ("br218", *["coach"] * 3)
FREIGHT = ("br232", *["eaos"] * 14)
RAILCAR = ("railcar",)


class Shot(NamedTuple):
    """`when` is the day, the local time and the weather.

    `eye` and `target` are right, up and back from the leading vehicle.
    """

    line: str
    start: tuple[int, float]
    consist: tuple[str, ...]
    when: str
    eye: tuple[float, float, float]
    target: tuple[float, float, float]


SHOTS = {
    "noon": Shot(MUSTERBAHN, (1, 200), EXPRESS, "07-08 12:30 Cloudy", (9, 2.5, -21), (0, 3.6, 0)),
    "sunset": Shot(MUSTERBAHN, (0, 1900), EXPRESS, "10-01 18:38 Cloudy", (9, 2, -25), (2, 4, 0)),
    "night": Shot(TALBAHN, (9, 345), LOCAL, "08-12 23:40 Clear", (-11, 4.5, -32), (0, 8, 0)),
    "rain": Shot(TALBAHN, (4, 360), RAILCAR, "09-03 20:12 Rain", (-6.5, 2.3, -31), (-2, 2.8, 0)),
    "fog": Shot(MUSTERBAHN, (0, 2332), FREIGHT, "10-12 17:10 Fog", (5, 2.2, -24), (0, 3.5, 0)),
    "snow": Shot(TALBAHN, (14, 320), LOCAL, "01-20 14:00 Snow", (-6, 3.6, -24), (0, 3.5, 0)),
    "autumn": Shot(TALBAHN, (7, 3770), LOCAL, "10-15 10:40 Clear", (36, 3, -28), (0, 2, 16)),
    "station": Shot(MUSTERBAHN, (2, 2560), EXPRESS, "06-10 09:30 Clear", (-4, 4, -28), (-2, 3, 0)),
    "wood": Shot(MUSTERBAHN, (1, 760), FREIGHT, "06-05 09:10 Clear", (6, 2.2, -27), (0, 5.5, 0)),
    "bayreuth": Shot(BAYREUTH, (5, 900), RAILCAR, "06-20 17:40 Cloudy", (50, 30, -75), (0, 16, 10)),
}


def take(display, shot, quality):
    day, time, weather = shot.when.split()
    run = load_mods([ROOT / "mods"]).start(
        line=shot.line,
        consist=[f"builtin:{vehicle}" for vehicle in shot.consist],
        start=TrackPosition(shot.start[0], float(shot.start[1])),
        weather=WeatherPreset[weather],
        date=dt.date.fromisoformat(f"2026-{day}"),
        time=dt.time.fromisoformat(time),
    )
    world = World(run.simulation, run.mods, quality, line=run.line.spec)
    with closing(world), closing(Renderer(display.device, quality)) as renderer:
        cab, (width, height) = world.cab_frame(run.player), display.size
        eye, target = ((cab @ (*point, 1))[:3] for point in (shot.eye, shot.target))
        camera = Camera.looking_at(eye, target, field_of_view=42.0)
        frame = world.frame(
            camera, width / height, run.clock, run.weather, occupied=run.player, wait=True
        )
        renderer.draw(frame, display.output, display.size)
    if shot.line == BAYREUTH:
        credit(display, "© OpenStreetMap contributors; heights: NASA and USGS")
    return display.picture()


def credit(display, text):
    canvas = display.canvas
    canvas.begin(display.size)
    canvas.text(canvas.width - 10, canvas.height - 12, text, 12, colour("#ffffff"), anchor=1.0)
    canvas.end()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(SHOTS)}")
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "images")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SHOTS):
        parser.error(f"there is no picture {unknown.pop()}")
    arguments.out.mkdir(parents=True, exist_ok=True)
    with closing(Display((1600, 900))) as display:
        for name in arguments.names or SHOTS:
            file = arguments.out / f"{name}.jpg"
            take(display, SHOTS[name], Quality()).save(file, quality=86, optimize=True)
            print(file)
