"""What a page takes its reader to have already, made in the working folder."""

import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import osmium
import rasterio
from pages import ROOT, text_of

from railsim.content import BUILTIN_FOLDER, editing, save_spec
from railsim.imagery import GeoTiff, ImageryConfig, Provider
from railsim.mod_runtime import new_mod
from railsim.track_model import Geo, GeoPoint
from railsim.world_coords import to_utm


def mod(name, files):
    for path, text in ({"mod.ron": f'(id: "{name}", name: "{name}")'} | files).items():
        (file := Path("mods", name, path)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")


def example_mod():
    shutil.copytree(ROOT / "mods/example", "mods/example")


def printed_junction():
    printed = r"^`([\w/]+\.ron)`\n\n```ron\n(.*?)```"
    mod("branch", dict(re.findall(printed, text_of("docs/modding/signals.md"), re.M | re.S)))


def printed_catalogue():
    printed = r"^`([\w/-]+\.ftl)`\n\n```ftl\n(.*?)```"
    ((name, text),) = re.findall(printed, text_of("packages/editor-ui/README.md"), re.M | re.S)
    Path(name).parent.mkdir(parents=True)
    Path(name).write_text(text, "utf-8")


def first_line():
    """The route editor's own tests follow the walk-through, and drive what it saves."""
    scenarios = new_mod("kreuzdorf") / "scenarios"
    (scenarios / "first.ron").rename(scenarios / "kreuzdorf_1.ron")


def first_locomotive():
    mod("works", {"vehicles/v_160.ron": (BUILTIN_FOLDER / "vehicles/br218.ron").read_text("utf-8")})


def saved_world():
    shutil.copy(ROOT / "tests/saves/format-1.world", "Rotenwalde 2026-10-03 18.20.11.world")


def mapped_line(file, heights="."):
    """2 km of line 5051 across the 50th parallel, with two stations, on a plain at 350 m."""
    nodes, stops = [31485927, *range(1, 20), 31485888], {5: "Bindlach", 17: "Ramsenthal"}
    with osmium.SimpleWriter(file) as writer:
        for number, node in enumerate(nodes):
            tags = {"railway": "stop", "name": stops[number]} if number in stops else {}
            place = 11.6, 49.991 + 0.0009 * number
            writer.add_node(osmium.osm.mutable.Node(id=node, location=place, tags=tags))
        tags = {"railway": "rail", "ref": "5051", "maxspeed": "80"}
        writer.add_way(osmium.osm.mutable.Way(id=1, nodes=nodes, tags=tags))
    Path(heights).mkdir(exist_ok=True)
    for name in ("N49E011.hgt", "N50E011.hgt"):
        with zipfile.ZipFile(f"{heights}/{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, np.full((1201, 1201), 350, ">i2").tobytes())


def photographed_valley():
    """60 m of track, and an orthophoto on which one crown stands 30 m north of it."""
    middle = GeoPoint(50.9, 10.3, 200.0)
    start, end = Geo(GeoPoint(50.9, 10.2996, 200.0), 90.0), editing.Waypoint(50.9, 10.3004)
    mod("valley", {"lines/valley.ron": ""})
    line = editing.lay_track(editing.new_module("Valley", middle, size=100), start, [end])
    save_spec(Path("mods/valley/lines/valley.ron"), line)
    south, east = 0.2 * np.mgrid[-500:500, -500:500]
    leaves = np.random.default_rng(0).uniform(0.6, 1.4, east.shape) * [[[50]], [[110]], [[40]]]
    colours = np.where(np.hypot(east, south + 30) < 4, leaves, [[[190]], [[165]], [[140]]])
    x, y = map(float, to_utm(middle.lat, middle.lon, 32))
    corner = rasterio.Affine(0.2, 0, x - 100, 0, -0.2, y + 100)
    with rasterio.open(
        "photo.tif", "w", "GTiff", 1000, 1000, 3, "EPSG:25832", corner, dtype="uint8"
    ) as photo:
        photo.write(colours.astype(np.uint8))
    provider = Provider(id="photo", name="Photo", url=GeoTiff("photo.tif"), max_zoom=20)
    save_spec(Path("imagery.ron"), ImageryConfig(active="photo", providers=(provider,)))


STAND_INS = {
    "docs/editors/first-line.md": first_line,
    "docs/editors/first-locomotive.md": first_locomotive,
    "docs/editors/real-places.md": photographed_valley,
    "docs/editors/signal-editor.md": example_mod,
    "docs/editors/vehicle-editor.md": example_mod,
    "docs/free-build.md": saved_world,
    "docs/importing.md": lambda: mapped_line("region.osm.pbf", "heights"),
    "docs/modding/signals.md": printed_junction,
    "mods/bayreuth/README.md": lambda: mapped_line("north-bayreuth.osm.gz"),
    "packages/editor-ui/README.md": printed_catalogue,
}
