"""Writes the outlines of the German states that `railsim.fields` uses.

    python tools/state_outlines.py ne_10m_admin_1_states_provinces_lakes.shp

The shapefile is Natural Earth's, which is in the public domain.
"""

import json
import sys
from pathlib import Path

import pyogrio
import shapely

OUT = Path(__file__).resolve().parent.parent / "packages/fields/src/railsim/fields/states.json"

if __name__ == "__main__":
    *_, shapes, (codes,) = pyogrio.raw.read(sys.argv[1], columns=["iso_3166_2"])
    outlines = {
        code[3:]: shapely.set_precision(shapely.from_wkb(shape).simplify(0.002), 0.001).wkt
        for code, shape in sorted(zip(codes, shapes, strict=True), key=str)
        if code and code.startswith("DE-")
    }
    OUT.write_text(json.dumps(outlines, indent=0).replace(", ", ",") + "\n", encoding="utf-8")
