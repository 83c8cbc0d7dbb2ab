"""Uses every program in the current folder, and writes what came of it to `results.json`.

`test_locales.py` runs it in other locales. With the argument `pictures` it also draws.
"""

import csv
import json
import locale
import os
import shutil
import sys
from importlib.metadata import entry_points
from pathlib import Path

from railsim.content import BUILTIN_FOLDER
from railsim.html_display import Page, Text
from railsim.imagery.orthophoto import Orthophoto
from railsim.mod_runtime import load_mods
from railsim.sound.samples import read_sound

SCRIPT = """return { on_frame = function(ctx)
  return { message = "Tür " .. 1.5 .. string.format(" %.2f", tonumber("2.25")) }
end }"""
PAGE = """<p id=a></p><script>
document.getElementById("a").textContent = [1.5, JSON.parse("2.25")].join(" ")
</script>"""
SCENARIO = """(name: "Fahrt nach Süden", line: Some("sued:brücke"), script: Some("sued:tür"),
  events: [])"""
POST = '(name: "Pfosten", model: "sued/assets/Pföstchen.glb")'


def named(text):
    """As a shell would pass it: in the locale's encoding, or in UTF-8 if that has no umlauts."""
    return os.fsdecode(text.encode()) if sys.getfilesystemencoding() == "ascii" else text


def call(program, line):
    arguments = [named(word).replace("@", f"{Path.cwd()}/") for word in line.split()]
    (entry,) = entry_points(group="console_scripts", name=f"railsim-{program}")
    status = entry.load()(arguments)
    assert status == 0, f"railsim-{program} {line}: status {status}"


def write(name, text):
    (path := Path(named(name))).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def text_of(name):
    return Path(named(name)).read_text(encoding="utf-8")


def make_a_mod():
    call("mod", "new sued --name Süd --mods @Entwürfe")
    heights = "--dgm @höhe.tif --dgm @höhe.asc --epsg 25832"
    call(
        "import-line", f"@süd.osm {heights} --out @Entwürfe/sued/lines/brücke.ron --report @ü.json"
    )
    write("Entwürfe/sued/scripts/tür.lua", SCRIPT)
    write("Entwürfe/sued/scenarios/süd.ron", SCENARIO)
    write("Entwürfe/sued/objects/pfosten.ron", POST)
    Path(named("Entwürfe/sued/assets")).mkdir(exist_ok=True)
    post = Path(__file__).parents[2] / "mods" / "example" / "assets" / "post.glb"
    shutil.copy(post, named("Entwürfe/sued/assets/Pföstchen.glb"))
    call("mod", "pack @Entwürfe/sued --out @süd.crails")
    call("mod", "install @süd.crails --mods @Züge")
    call("mod", "check @Züge --mods @Züge")


def drive():
    write("hebel_ü.csv", "time_s;control;value\n0,5;Throttle;0,75\n")
    shutil.copy(named("Züge/sued/lines/brücke.ron"), named("brücke.ron"))
    outputs = "--save @ü.save --record @ü.replay --log @ü.csv --report @erst_ü.json"
    call("run", f"--line @brücke.ron --speed 40 --levers @hebel_ü.csv --seconds 2 {outputs}")
    call("run", "--load @ü.save --seconds 1")
    call("run", "--replay @ü.replay --report @wieder_ü.json")
    shutil.copy(named("Züge/sued/scenarios/süd.ron"), named("süd.ron"))
    shutil.copy(BUILTIN_FOLDER / "vehicles" / "br218.ron", named("lök.ron"))
    call("run", "--mods @Züge --scenario @süd.ron --loco @lök.ron --seconds 1 --save @ä.save")
    call("run", "--mods @Züge --load @ä.save --seconds 1")
    outputs = "--save @ö.save --report @fahrt_ü.json"
    call("run", f"--mods @Züge --scenario sued:süd --seconds 1 {outputs}")
    call("run", "--mods @Züge --load @ö.save --seconds 1")


def draw():
    small = "--size 640x400 --frames 2 --screenshot"
    module = "--out @Züge/sued/lines/höhe.ron --scenario --plot @karte_ü.png"
    call("import-module", f"@süd.osm --dgm @höhe.tif --fields-file @äcker.geojson {module}")
    call("run", "--line @brücke.ron --seconds 1 --plot @plot_ü.png")
    outputs = "--stats @stats_ü.json --audio-out @ü.wav"
    call("app", f"--mods @Züge --scenario sued:höhe {outputs} {small} @spiel_ü.png")
    call("app", f"--load @ü.save {small} @weiter_ü.png")
    for page in ("mods", "load", "settings", "run"):
        call("app", f"--mods @Züge --menu {page} {small} @{page}_ü.png")
    call("app", f"--free-build 7 {small} @welt_ü.png")
    call("route-editor", f"@Züge/sued/lines/höhe.ron --mods @Züge --offline {small} @route_ü.png")
    for kind, file in (("vehicle", "vehicles/kleinlok"), ("signal", "signal_models/sh")):
        example = Path(__file__).parents[2] / "mods" / "example"
        shutil.copy(example / f"{file}.ron", named(f"{kind}_ü.ron"))
        call(f"{kind}-editor", f"@{kind}_ü.ron {small} @{kind}_ü.png")


def main():
    # As scripts do that format numbers for Germans. C libraries then expect decimal commas.
    locale.setlocale(locale.LC_ALL, "")
    make_a_mod()
    drive()
    assert len(read_sound("tön", lambda _: Path(named("tön.wav")), loops=False))
    Orthophoto(Path(named("höhe.tif"))).close()
    if "pictures" in sys.argv:
        draw()
    reports = [json.loads(text_of(f"{name}_ü.json")) for name in ("erst", "wieder", "fahrt")]
    *_, last_row = csv.DictReader(text_of("ü.csv").splitlines())
    mods = load_mods([named("Züge")])
    (run := mods.start(scenario="sued:süd")).advance(0.1)
    results = {
        "decimal point": locale.localeconv()["decimal_point"],
        "file names": sys.getfilesystemencoding(),
        "line": run.line.spec.name,
        "mod": mods.loaded[-1].manifest.name,
        "coverage": json.loads(text_of("ü.json"))["elevation_coverage"],
        "log": {column: last_row[column] for column in ("time_s", "throttle")},
        "hashes": [report["state_hash"] for report in reports[:2]],
        "warnings": [warning for report in reports for warning in report["warnings"]],
        "script": [message.text for message in run.messages if "1" in message.text],
        "page": [each.text for each in Page(PAGE, 99, 99).picture.shapes if isinstance(each, Text)],
    }
    write("results.json", json.dumps(results))


if __name__ == "__main__":
    main()
