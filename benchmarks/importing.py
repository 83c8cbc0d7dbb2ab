"""Times the import of the 108.8 km Thüringer Bahn, and the opening of a large folder of heights.

    hatch run python benchmarks/importing.py vde8.2-rail.osm.pbf

The file is any OpenStreetMap extract with line 6340 from Halle to Erfurt. Exits 1 if a target is
missed. Needs a Unix, for the peak memory.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from railsim.content.elevation import Elevation, survey_sheets

IMPORT_TARGET_S = 30.0
MEMORY_TARGET_MB = 1000.0
FOLDER_TARGET_S = 1.0
STRAND = ["--ref", "6340", "--from", "2490952070", "--to", "3714249542"]


def time_import(extract: Path, folder: Path) -> tuple[float, float]:
    program = Path(sys.executable).with_name("railsim-import-line")
    began = time.perf_counter()
    subprocess.run([program, extract, *STRAND, "--out", folder / "line.ron"], check=True)
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    return time.perf_counter() - began, peak_mb


def time_folder(folder: Path) -> float:
    for number in range(3000):
        (folder / f"dgm1_32_{600 + number % 60}_{5600 + number // 60}_1_th.xyz").touch()
    began = time.perf_counter()
    Elevation(survey_sheets(str(folder), 25832))
    return time.perf_counter() - began


def main() -> int:
    parser = argparse.ArgumentParser(description="Times the importers.")
    parser.add_argument("extract", type=Path)
    with tempfile.TemporaryDirectory() as mod, tempfile.TemporaryDirectory() as heights:
        seconds, peak_mb = time_import(parser.parse_args().extract, Path(mod))
        opening = time_folder(Path(heights))
    print(f"import {seconds:.1f} s (target {IMPORT_TARGET_S:g})")
    print(f"memory {peak_mb:.0f} MB (target {MEMORY_TARGET_MB:g})")
    print(f"3,000 sheets {opening:.2f} s (target {FOLDER_TARGET_S:g})")
    return int(seconds > IMPORT_TARGET_S or peak_mb > MEMORY_TARGET_MB or opening > FOLDER_TARGET_S)


if __name__ == "__main__":
    sys.exit(main())
