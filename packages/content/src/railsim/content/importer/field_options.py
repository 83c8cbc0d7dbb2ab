"""The flags of `railsim-import-module` that take its fields from a register."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from railsim.content.editing.farmland import FieldImport, find_farmland, with_farmland
from railsim.content.importer.line_import import Imported
from railsim.schema import InputError


def add_field_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("fields from a register, instead of the map's").add_argument
    add("--fields", action="store_true", help="ask the registers of the states, over the internet")
    add(
        "--fields-file",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="read a shapefile, zipped or not, or a GeoPackage; repeatable",
    )
    add(
        "--fields-service",
        type=_service,
        action="append",
        default=[],
        metavar="STATE=URL",
        help="another address for a state's register, or for OSM; repeatable",
    )
    add("--crops", type=Path, metavar="DIR", help="CSV files that override the crop tables")


def _service(text: str) -> tuple[str, str]:
    state, _, address = text.partition("=")
    if not address:
        raise argparse.ArgumentTypeError(f"expected something like BB=https://…, not {text}")
    return state, address


def with_registered_fields(imported: Imported, arguments: argparse.Namespace) -> Imported:
    if not (arguments.fields or arguments.fields_file or arguments.fields_service):
        if arguments.crops:
            raise InputError("--crops needs --fields or --fields-file")
        return imported
    if arguments.crops and not arguments.crops.is_dir():
        raise InputError(f"{arguments.crops}: there is no such folder")
    options = FieldImport(
        files=tuple(arguments.fields_file),
        services=dict(arguments.fields_service),
        crops=arguments.crops,
        corridor=arguments.corridor,
    )
    farmland = find_farmland(imported.spec, options)
    for warning in farmland.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if not farmland.fields:
        print("warning: the register gave no fields, so the map's are kept", file=sys.stderr)
    spec = with_farmland(imported.spec, farmland)
    report = imported.report | {"fields": len(spec.fields), "field_credits": farmland.credits}
    return replace(imported, spec=spec, report=report)
