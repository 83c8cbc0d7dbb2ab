"""Makes the committed models and textures anew: `python tools/generate.py [GROUP...]`."""

import argparse
import json
import re
from pathlib import Path

import cars
import dressing
import landmarks
import people
import signals
import sky
import textures
import trees
from glb import write_glb
from vehicles import br52, br101, hauled, mainline

from railsim.content import dumps

ROOT = Path(__file__).resolve().parent.parent
BUILTIN = "packages/content/src/railsim/content/builtin"
VEHICLES = {
    "br101": br101.br101,
    "br110": mainline.br110,
    "br218": mainline.br218,
    "br232": mainline.br232,
    "br52": br52.br52,
    "railcar": mainline.railcar,
    "coach": hauled.coach,
    "eaos": hauled.eaos,
}
LIVERIES = {"coach_regional": hauled.regional_coach}
# Besides the built-in vehicle of its name, these files use a model.
ALSO_USED_BY = {
    "br101": ["mods/example/vehicles/br101_afb.ron"],
    "eaos": [f"{BUILTIN}/vehicles/eaos_k.ron"],
}
_MODEL_KEY = re.compile(r"^    model: Some\(\(\n.*?^    \)\),\n", re.MULTILINE | re.DOTALL)


def model_key(entry):
    """The `model` of a vehicle file, with one part to a line."""

    def listed(key, specs, indent):
        rows = "".join(f"{indent}    {dumps(spec, one_line=True).strip()},\n" for spec in specs)
        return f"{indent}{key}: [\n{rows}{indent}],\n" if specs else ""

    text = f'    model: Some((\n        file: "{entry.file}",\n'
    text += listed("lods", entry.lods, " " * 8) + listed("parts", entry.parts, " " * 8)
    text += listed("seats", entry.seats, " " * 8)
    if cab := entry.cab:
        text += f"        cab: Some((\n            eye: {cab.eye},\n"
        text += listed("controls", cab.controls, " " * 12)
        if cab.wiper:
            text += f"            windscreen: {json.dumps(cab.windscreen)},\n"
            text += f"            wiper: Some({dumps(cab.wiper, one_line=True).strip()}),\n"
        text += "        )),\n"
    return text + listed("displays", entry.displays, " " * 8) + "    )),\n"


def write_vehicles(root):
    for name, make in LIVERIES.items():
        write_glb(make().build(), root / BUILTIN / "assets" / f"{name}.glb")
    for name, make in VEHICLES.items():
        builder = make()
        write_glb(builder.build(), root / BUILTIN / "assets" / f"{name}.glb")
        key = model_key(builder.entry(f"builtin/assets/{name}.glb"))
        for user in (f"{BUILTIN}/vehicles/{name}.ron", *ALSO_USED_BY.get(name, ())):
            text = _MODEL_KEY.sub("", (root / user).read_text(encoding="utf-8")).rstrip()
            (root / user).write_text(f"{text.removesuffix(')')}{key})\n", "utf-8", newline="\n")


GROUPS = {"vehicles": write_vehicles, "signals": signals.write, "textures": textures.write}
GROUPS["sky"] = sky.write
GROUPS |= {"people": people.write, "cars": cars.write}
GROUPS |= {"trees": trees.write, "landmarks": landmarks.write, "dressing": dressing.write}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}")
    groups = parser.parse_args().groups or GROUPS
    if unknown := set(groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    for group in groups:
        GROUPS[group](ROOT)
