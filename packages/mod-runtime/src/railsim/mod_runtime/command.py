"""`railsim-mod`: tools for the makers of mods."""

import argparse
import sys
from collections.abc import Sequence

from railsim.content.program import REFUSED, exit_status, new_parser
from railsim.mod_runtime.checking import check_mods
from railsim.mod_runtime.mods import load_mods
from railsim.mod_runtime.program import add_mods_option


def main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-mod` with these arguments, and return its exit status."""
    parser = new_parser("railsim-mod", "Tools for the makers of mods.")
    add_mods_option(parser)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    check = commands.add_parser("check", help="report all errors and warnings; exit 1 on errors")
    check.add_argument("folders", nargs="+", metavar="DIR", help="a mod, or a folder of mods")
    check.set_defaults(work=_check)
    listing = commands.add_parser("list", help="show the mods in load order, and their ids")
    listing.set_defaults(work=_list)
    for command in (check, listing):
        add_mods_option(command, default=argparse.SUPPRESS)
    arguments = parser.parse_args(argv)
    return exit_status(parser.prog, lambda: arguments.work(arguments))


def _check(arguments: argparse.Namespace) -> int:
    notes = check_mods(arguments.folders, others=arguments.mods)
    for note in notes:
        print(f"{note.file}:{note.line or 1}:{note.column or 1}: {note.severity}: {note.message}")
    errors = sum(note.severity == "error" for note in notes)
    print(f"errors: {errors}, warnings: {len(notes) - errors}", file=sys.stderr)
    return REFUSED if errors else 0


def _list(arguments: argparse.Namespace) -> None:
    mods = load_mods(arguments.mods)
    for mod in mods.found:
        manifest = mod.manifest
        title = " ".join(filter(None, (manifest.name, manifest.version)))
        print(f"{mod.id}: {title}{'' if manifest.enabled else ' (disabled)'}, in {mod.folder}")
        for shelf in mods.shelves:
            if ids := [key for key in shelf.files if key.startswith(f"{mod.id}:")]:
                print(f"  {shelf.noun}s: {', '.join(ids)}")
