"""All programs in German and ASCII locales, from a folder with spaces and umlauts."""

import json
import os
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest
import rasterio

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it builds glibc's locales")

MAP = """<osm version="0.6">
<node id="1" lat="51" lon="10"/><node id="2" lat="51" lon="10.02"/>
<node id="3" lat="51" lon="10.005"><tag k="railway" v="halt"/><tag k="name" v="Süd"/></node>
<node id="4" lat="51" lon="10.015"><tag k="railway" v="halt"/><tag k="name" v="Ost"/></node>
<way id="1"><nd ref="1"/><nd ref="2"/><tag k="railway" v="rail"/></way></osm>"""
FIELD = {"type": "Polygon", "coordinates": [[(10, 51), (10.01, 51), (10.01, 51.002), (10, 51)]]}
# The first covers the western half of the track, and the second the rest.
GEOTIFF = rasterio.Affine(500.5, 0, 569_900, 0, -500.5, 5_650_800)
GRID = "ncols 2\nnrows 2\nxllcorner 570000.5\nyllcorner 5649300\ncellsize 999.5\n1.5 2.5\n3.5 4.5"


def furnish(parent, encoding):
    """Returns the folder. Its name and those of its files are in that encoding."""

    def named(text):
        return os.fsdecode(text.encode(encoding))

    (folder := parent / named("Meine Züge (groß)")).mkdir()
    (folder / named("süd.osm")).write_text(MAP, encoding="utf-8")
    (folder / named("höhe.asc")).write_text(GRID)
    (folder / named("äcker.geojson")).write_text(json.dumps(FIELD))
    with (folder / named("tön.wav")).open("wb") as file, wave.open(file) as sound:
        sound.setparams((1, 2, 48_000, 0, "NONE", ""))
        sound.writeframes(bytes(9600))
    with rasterio.MemoryFile() as memory:
        with memory.open("GTiff", 2, 2, 1, "EPSG:25832", GEOTIFF, "uint8") as raster:
            raster.write(np.full((1, 2, 2), 3, "uint8"))
        (folder / named("höhe.tif")).write_bytes(memory.read())
    return folder


@pytest.fixture
def travel(tmp_path, lacking):
    """Runs the journey in a locale, with the user's data, settings and caches in its folder."""

    def run(name, *arguments, **variables):
        language, _, encoding = name.partition(".")
        if encoding:
            build = ["localedef", "--no-archive", "-i", language, "-f", encoding, tmp_path / name]
            if not shutil.which("localedef") or subprocess.run(build, check=False).returncode:
                lacking(f"the locale {name} cannot be built; install the package `locales`")
        folder = furnish(tmp_path, encoding or "utf-8")
        homes = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("DATA", "CONFIG", "CACHE")}
        locale = {"LOCPATH": str(tmp_path), "LANG": name, "LC_ALL": name, "PYTHONUTF8": "0"}
        others = {key: value for key, value in os.environ.items() if not key.startswith("LC_")}
        ended = subprocess.run(
            [sys.executable, Path(__file__).with_name("journey.py"), *arguments],
            cwd=folder,
            env=others | homes | locale | variables,
            capture_output=True,
            check=False,
        )
        assert ended.returncode == 0, ended.stderr.decode(errors="replace")
        return json.loads((folder / "results.json").read_bytes())

    return run


def assert_nothing_depended_on_the_locale(results, name):
    assert results["decimal point"] == ("." if name == "C" else ",")
    assert (results["line"], results["mod"], results["coverage"]) == ("süd", "Süd", 1)
    assert results["script"] == ["Tür 1.5 2.25"]
    assert results["page"] == ["1.5 2.25"]
    assert results["warnings"] == []
    # Three quarters of the lever's travel is half the power.
    assert results["log"] == {"time_s": "2.0", "throttle": "0.500"}
    assert results["hashes"][0] == results["hashes"][1]


def test_the_programs_without_a_window_work_with_german_numbers_and_undecodable_names(travel):
    """Both troubles in one journey, since each takes some seconds."""
    results = travel("de_DE.UTF-8", LC_ALL="", LC_CTYPE="C", PYTHONCOERCECLOCALE="0")
    assert_nothing_depended_on_the_locale(results, "de_DE.UTF-8")
    assert results["file names"] == "ascii"


@pytest.mark.soak
@pytest.mark.usefixtures("open_gl")
@pytest.mark.parametrize("name", ["de_DE.UTF-8", "de_DE.ISO-8859-1", "C"])
def test_the_game_and_the_editors_work_in_any_locale_and_folder(travel, name):
    assert_nothing_depended_on_the_locale(travel(name, "pictures"), name)
