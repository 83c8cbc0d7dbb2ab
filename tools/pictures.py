"""Takes the pictures of the title screen and the manual: `python tools/pictures.py [NAME...]`."""

import datetime as dt
import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import gallery
from PIL import Image

from railsim.app.game import main as railsim_app
from railsim.mod_runtime import load_mods
from railsim.sim_core import Railway, Simulation
from railsim.sim_core.operations import Weather, WeatherPreset
from railsim.sim_core.signalling import (
    Addons,
    Aspect,
    Construction,
    Lamps,
    RouteKind,
    RouteSpec,
    SignalKind,
    SignalSpec,
    SignalSystem,
    SpeedIndicator,
    Zs1Kind,
)
from railsim.track_model import (
    Buffer,
    Device,
    DeviceKind,
    EdgeSpec,
    Geo,
    GeoPoint,
    Segment,
    TrackPosition,
    build_network,
)
from railsim.world_render import Camera, Display, Font, Quality, Renderer, World, colour

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
TILE, COLUMNS = (200, 400), 9
HV, KS, HL = SignalSystem
MAIN, DISTANT, COMBINED, SHUNTING, _ = SignalKind
SIX = SpeedIndicator((6,), Construction.Light)
BOARDS = Addons(zs3=SpeedIndicator((8,)), zs6=Construction.Form, zs12=True, zs103=True)
LIGHTS = Addons(zs1=Zs1Kind.ThreeLights, zs2=("K",), zs7=True, zs13=Construction.Light)
SIGNALS = [
    ("H/V Hp 0", HV, MAIN, "red", {}),
    ("Hp 0, Sh 1", HV, MAIN, "red sh1", {}),
    ("Hp 0, Zs 1", HV, MAIN, "red zs1", {}),
    ("Hp 2, Vr 0", HV, COMBINED, "green yellow distant_yellow_low distant_yellow_high", {}),
    ("Vr 2", HV, DISTANT, "distant_yellow_low distant_green_high", {}),
    ("Ks Hp 0", KS, MAIN, "red", {}),
    ("Ks 2, Zs 3", KS, COMBINED, "yellow zs3_6", {"addons": Addons(zs3=SIX)}),
    ("Ks 1, Zs 3v", KS, DISTANT, "green zs3v_6", {"addons": Addons(zs3v=SIX)}),
    ("Sh 1", KS, SHUNTING, "sh1", {}),
    ("Hl 2", HL, COMBINED, "green yellow_low bar_green", {}),
    ("Hl 12b", HL, COMBINED, "yellow yellow_low bar_yellow", {}),
    ("Hl 10", HL, DISTANT, "yellow", {}),
    ("Boards", KS, MAIN, "green", {"addons": BOARDS}),
    ("Zs 2, 7, 13", HV, MAIN, "red zs2_K zs7 zs13", {"addons": LIGHTS}),
    ("Mod: Ks", KS, COMBINED, "green zs3_8 zs3v_4", {"model": "example:ks_mast"}),
    ("Mod: Hp 0", HV, MAIN, "red", {"model": "example:form_hp"}),
    ("Mod: Hp 1", HV, MAIN, "fluegel1 green", {"model": "example:form_hp"}),
    ("Mod: Hp 2", HV, MAIN, "fluegel1 fluegel2 green yellow", {"model": "example:form_hp"}),
]


def showroom():
    """A line with a signal every 300 m, each showing its lamps."""
    start = Geo(point=GeoPoint(lat=52.0, lon=10.0, height=100.0), heading_deg=20.0)
    edge = EdgeSpec(from_=0, to=1, start=start, segments=(Segment(6000.0, 0.0, 0.0),))
    devices = [Device(DeviceKind.Signal, 0, 300.0 * (n + 1)) for n in range(len(SIGNALS))]
    signals = [
        SignalSpec(designation=f"N{n + 1}", system=system, kind=kind, device=n, **more)
        for n, (_, system, kind, _, more) in enumerate(SIGNALS)
    ]
    routes = [RouteSpec(entry=n, exit=n + 1, kind=RouteKind.Shunt) for n in (0, 1)]
    network = build_network([Buffer(), Buffer()], [edge], devices, electrification="none")
    simulation = Simulation(Railway(network, (), signals, routes))
    for index, (*_, lamps, _) in enumerate(SIGNALS):
        simulation.interlocking.override_aspect(index, Aspect(), Lamps(tuple(lamps.split())))
    return simulation


def signal_sheet():
    """Each row of signals by day, and below it the same by night."""
    quality, weather = Quality(1200.0), Weather(WeatherPreset.Clear).conditions
    sheet = Image.new("RGB", (TILE[0] * COLUMNS, TILE[1] * 2 * len(SIGNALS) // COLUMNS))
    world = World(showroom(), load_mods([ROOT / "mods"]), quality)
    with closing(world), closing(Display(TILE)) as display:
        renderer, canvas = Renderer(display.device, quality), display.canvas
        for index, (caption, _, kind, _, more) in enumerate(SIGNALS):
            top = 2.4 if kind == SHUNTING else 10.4 if "form" in more.get("model", "") else 8.2
            place = world.site.frame_at(TrackPosition(0, 300.0 * (index + 1)))
            eye, target = (
                (place @ (2.2, 2.0, 2.6 * top, 1))[:3],
                (place @ (3.25, 0.45 * top, 0, 1))[:3],
            )
            camera = Camera.looking_at(eye, target, field_of_view=21.0)
            for is_night, hour in enumerate((10, 23)):
                clock = dt.datetime(2026, 8, 15, hour, tzinfo=dt.UTC)
                frame = world.frame(camera, TILE[0] / TILE[1], clock, weather, wait=True)
                renderer.draw(frame, display.output, TILE)
                canvas.begin(TILE)
                canvas.rectangle(0, canvas.height - 190, canvas.width, 190, colour("#10151b"))
                x, y = canvas.width / 2, canvas.height - 95
                canvas.text(x, y, caption, 125, colour("#ffffff"), font=Font.Strong, anchor=0.5)
                canvas.end()
                row, column = divmod(index, COLUMNS)
                sheet.paste(display.picture(), (column * TILE[0], (2 * row + is_night) * TILE[1]))
    return sheet


BACKDROP = ROOT / "packages/app/src/railsim/app/game/menu/backdrop.jpg"
# The menu covers the left third, so the camera looks past the train.
BACKDROP_SHOT = gallery.SHOTS["sunset"]._replace(eye=(7.5, 1.7, -22), target=(3.2, 3.8, 0))
SCREENSHOTS = {
    "title": "--menu",
    "drive": "--menu line",
    "debrief": "--menu debrief --start 0:500 --speed 130 --skip 45",
    "map": "--menu map --day example:talbahn --service 4 --autopilot --skip 420",
    "cab": "--start 0:460 --speed 100 --skip 19 --time 15:40",
}


def take(name):
    file = IMAGES / f"{name}.jpg"
    if name == "backdrop":
        with closing(Display((2560, 1440))) as display:
            picture = gallery.take(display, BACKDROP_SHOT, Quality())
        picture.save(BACKDROP, quality=86, optimize=True)
    elif name in SCREENSHOTS:
        railsim_app([*SCREENSHOTS[name].split(), "--size", "1600x900", "--screenshot", str(file)])
    else:
        picture = {"signals": signal_sheet}[name]()
        picture.save(file, quality=88, subsampling=0)


if __name__ == "__main__":
    # Whoever takes them has settings and saves that should not show.
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home, TRAINSIM_LANG="en")
        for name in sys.argv[1:] or ("backdrop", "signals", *SCREENSHOTS):
            take(name)
