"""`railsim-import-line` and `railsim-import-module`."""

import argparse
import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from tqdm import tqdm

from railsim.content import Manifest, atomic_writer, compile_line, dumps, load_spec
from railsim.content.elevation import Elevation
from railsim.content.elevation.options import add_elevation_options, survey_sheets_of
from railsim.content.figures import format_of
from railsim.content.importer.field_options import add_field_options, with_registered_fields
from railsim.content.importer.height_tiles import height_tiles
from railsim.content.importer.line_import import DEFAULT_SPEED_KMH, Imported, import_line
from railsim.content.importer.plot import plot_import
from railsim.content.importer.stopping_train import is_wired, stopping_train
from railsim.content.importer.surroundings import DEFAULT_CORRIDOR
from railsim.content.program import command_line, exit_status, new_parser
from railsim.content.scenery import HeightSource
from railsim.schema import InputError
from railsim.schema.file_names import on_disk, spelt

_FIRST_WORDS = "// Map data "


def line_main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-import-line` with these arguments, and return its exit status."""
    about = "Turn OpenStreetMap and elevation data into a line with its signals and platforms."
    return _main(new_parser("railsim-import-line", about), argv, scenery=False)


def module_main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-import-module` with these arguments, and return its exit status."""
    about = "Like railsim-import-line, with buildings, roads, water, woods, fields and the ground."
    parser = new_parser("railsim-import-module", about)
    parser.add_argument(
        "--corridor",
        type=_between(20, 5000),
        metavar="M",
        help=f"scenery within so many metres (default {DEFAULT_CORRIDOR:g})",
    )
    add_field_options(parser)
    return _main(parser, argv, scenery=True)


def _between(low: float, high: float) -> Any:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise argparse.ArgumentTypeError(
                f"expected a number from {low:g} to {high:g}, not {text}"
            )
        return float(text)

    return number


def _main(parser: argparse.ArgumentParser, argv: Sequence[str] | None, *, scenery: bool) -> int:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="Overpass JSON, .osm, .osm.gz or .pbf")
    add("--ref", metavar="REF", help="only the track with this line number")
    add("--from", dest="from_node", type=int, metavar="NODE", help="the OSM node to start at")
    add(
        "--to",
        dest="to_node",
        type=int,
        metavar="NODE",
        help="the one to end at; default: the longest run",
    )
    add("--network", action="store_true", help="all tracks and their switches, not one strand")
    add_elevation_options(parser)
    add("--name", metavar="NAME", help="default: the name that the track has in the map")
    add(
        "--default-speed",
        type=_between(5, 400),
        default=DEFAULT_SPEED_KMH,
        metavar="KMH",
        help="where the map has none (default %(default)g)",
    )
    add("--out", type=Path, required=True, metavar="LINE.ron", help="best as MOD/lines/NAME.ron")
    add("--scenario", action="store_true", help="add a stopping timetable and a scenario to MOD")
    add("--depart", default="", metavar="STATION", help="where the train of --scenario starts")
    add(
        "--report",
        type=Path,
        metavar="FILE.json",
        help="write figures, curves and what was left out",
    )
    add("--plot", type=Path, metavar="FILE.png", help="draw radii, cant, heights and deviation")
    parser.set_defaults(corridor=DEFAULT_CORRIDOR)
    arguments = parser.parse_args(argv)
    if arguments.network and (arguments.from_node or arguments.to_node):
        parser.error("--from and --to are for one strand, and cannot go with --network")
    return exit_status(parser.prog, lambda: _work(arguments, scenery=scenery))


def _work(arguments: argparse.Namespace, *, scenery: bool) -> None:
    out: Path = arguments.out
    outputs = [path.resolve() for path in (out, arguments.report, arguments.plot) if path]
    inputs = [Path(path).resolve() for path in (arguments.file, *(p for p, _ in arguments.dgm))]
    if twice := [path for path in outputs if (inputs + outputs).count(path) > 1]:
        raise InputError(
            f"{twice[0]}: the inputs, --out, --report and --plot must all be different files"
        )
    if folders := [path for path in outputs if path.is_dir()]:
        raise InputError(f"{folders[0]}: cannot write the file: it is a folder")
    plot_format = format_of(arguments.plot) if arguments.plot else ""
    mod = out.resolve().parent.parent if out.resolve().parent.name == "lines" else None
    if arguments.depart and not arguments.scenario:
        raise InputError("--depart needs --scenario")
    if arguments.scenario and mod is None:
        raise InputError(
            f"{out}: a scenario needs its line in a mod, such as mods/mine/lines/{out.name}"
        )
    if mod is not None and out.suffix != ".ron":
        raise InputError(f"{out}: a mod's line is only found if its name ends in .ron")
    elevation = Elevation(survey_sheets_of(arguments))
    with tqdm(total=100, disable=None, leave=False, delay=0.5, bar_format="{l_bar}{bar}") as bar:
        imported = import_line(
            arguments.file,
            ref=arguments.ref,
            from_node=arguments.from_node,
            to_node=arguments.to_node,
            network=arguments.network,
            elevation=elevation,
            name=arguments.name,
            default_speed_kmh=arguments.default_speed,
            scenery=scenery,
            corridor=arguments.corridor,
            progress=lambda share: bar.update(int(100 * share) - bar.n),
        )
    if scenery:
        imported = with_registered_fields(imported, arguments)
    compile_line(imported.spec)
    if elevation and not imported.report["elevation_coverage"]:
        print(_heights_elsewhere(imported), file=sys.stderr)

    # All is made before anything is written, so that a refusal leaves no half of a mod behind.
    texts: dict[Path, str] = {}
    spec, line_id = imported.spec, ""
    if mod is not None:
        line_id = f"{_mod_id(mod, imported, texts)}:{spelt(out.stem)}"
        if scenery and elevation:
            spec = replace(spec, heights=_add_heights(imported, elevation, mod, line_id, texts))
        if arguments.scenario:
            for folder, part in zip(
                ("timetable", "scenarios"),
                stopping_train(imported, line_id, arguments.depart),
                strict=True,
            ):
                texts[mod / folder / f"{out.stem}.ron"] = dumps(part)
    texts[out] = f"{_FIRST_WORDS}{spec.credit}\n{dumps(spec)}"
    files = {arguments.plot: plot_import(imported, plot_format)} if arguments.plot else {}
    if arguments.report:
        report = json.dumps(imported.report, indent=2, ensure_ascii=False)
        texts = {arguments.report: f"{report}\n"} | texts
    files |= {path: text.encode(errors="replace") for path, text in texts.items()}
    _write(_backup_of(out) | files)
    print(*_summary(imported, arguments, mod, line_id, carries_ground=bool(spec.heights)), sep="\n")


def _backup_of(out: Path) -> dict[Path, bytes]:
    """A file that no import made is somebody's work."""
    try:
        before = out.read_bytes() if out.is_file() else b""
    except OSError as error:
        raise InputError(f"{out}: cannot read the file: {error.strerror}") from None
    if not before or before.startswith(_FIRST_WORDS.encode()):
        return {}
    names = (out.with_name(f"{out.name}.{number}.bak") for number in count(1))
    backup = next(name for name in names if not name.exists())
    print(f"warning: {out} was not an imported line; it is kept as {backup}", file=sys.stderr)
    return {backup: before}


def _heights_elsewhere(imported: Imported) -> str:
    latitudes, longitudes = imported.plane.places(imported.tracks[0].plan.point([0.0]))
    return (
        "warning: --dgm has no heights under the track, so the line is level. It starts at "
        f"latitude {latitudes[0]:.3f}, longitude {longitudes[0]:.3f}; check the sheets and --epsg"
    )


def _mod_id(mod: Path, imported: Imported, texts: dict[Path, str]) -> str:
    if (mod / "mod.ron").exists():
        return load_spec(mod / "mod.ron", Manifest).id
    if mod.name == "builtin":
        raise InputError(f"{mod}: `builtin` is railsim's own mod; give the folder another name")
    manifest = Manifest(
        id=re.sub(r"[^\w-]+", "_", spelt(mod.name)) or "imported",
        name=imported.spec.name,
        description=imported.spec.credit,
    )
    texts[mod / "mod.ron"] = dumps(manifest)
    return manifest.id


def _add_heights(
    imported: Imported, elevation: Elevation, mod: Path, line_id: str, texts: dict[Path, str]
) -> tuple[HeightSource, ...]:
    mod_id, _, stem = line_id.partition(":")
    sources = {}
    for zone, name, text in height_tiles(imported, elevation):
        folder = f"heights/{stem}_{zone}"
        sources[zone] = HeightSource(path=f"{mod_id}:{folder}", zone=zone)
        texts[mod / on_disk(folder) / name] = text
    return tuple(sources.values())


def _write(files: dict[Path, bytes]) -> None:
    for path in files:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{path}: cannot make its folder: {error.strerror}") from None
    for path, content in files.items():
        with atomic_writer(path) as file:
            file.write(content)


def _summary(
    imported: Imported,
    arguments: argparse.Namespace,
    mod: Path | None,
    line_id: str,
    *,
    carries_ground: bool,
) -> Iterator[str]:
    report = imported.report
    counts = [
        f"{count} {key if count > 1 else re.sub('(?<=ch)es$|s$', '', key)}".replace("_", " ")
        for key, count in report.items()
        if isinstance(count, int) and count
    ]
    yield f"{imported.spec.name}: {report['length_m'] / 1000:.2f} km, {', '.join(counts)}"
    yield (
        f"  at most {report['max_deviation_m']:.1f} m from the map; "
        f"heights for {100 * report['elevation_coverage']:.0f} % of the track"
    )
    yield from (
        f"  not carried over: {what}: {count}" for what, count in report["not_carried_over"].items()
    )
    yield from (f"  assumed: {what}: {count}" for what, count in report["assumed"].items())
    if not arguments.scenario and any(signal.requires_route for signal in imported.spec.signals):
        yield "  signals before switches clear only for a train with a timetable: add --scenario"
    command = ["railsim-app", "--line", str(arguments.out)]
    if mod is not None:
        command[1:] = ["--scenario" if arguments.scenario else "--line", line_id]
        if mod.parent != Path("mods").resolve():
            command[1:1] = ["--add-mods", str(mod.parent)]
    if not (arguments.scenario or is_wired(imported)):
        command += ["--loco", "builtin:br218"]
    for path, epsg in () if carries_ground else arguments.dgm:
        command += ["--dgm", path, *(["--epsg", str(epsg)] if epsg else [])]
    yield f"Drive it with: {command_line(command)}"
