"""`railsim-mod`: tools for the makers of mods."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from railsim.content import Diagnostic, FileError
from railsim.content.program import REFUSED, command_line, exit_status, new_parser
from railsim.mod_runtime.checking import check_mods
from railsim.mod_runtime.discovery import MANIFEST, default_folders, discover
from railsim.mod_runtime.installing import AlreadyInstalledError, install_mod, pack_mod
from railsim.mod_runtime.mods import load_mods
from railsim.mod_runtime.program import add_mods_option
from railsim.mod_runtime.scaffold import new_mod


def main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-mod` with these arguments, and return its exit status."""
    parser = new_parser("railsim-mod", "Tools for the makers of mods.")
    add_mods_option(parser)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    check = commands.add_parser("check", help="report all errors and warnings; exit 1 on errors")
    check.add_argument("folders", nargs="+", metavar="DIR", help="a mod, or a folder of mods")
    check.add_argument("--drive", action="store_true", help="have the AI drive every scenario")
    check.set_defaults(work=_check)

    new = commands.add_parser("new", help="begin a mod in ./mods, or in the first --mods folder")
    new.add_argument("id", metavar="ID", help="goes before the colon in the ids of its content")
    new.add_argument("--name", default="", help="shown to the player; by default the id")
    new.set_defaults(work=_new)

    listing = commands.add_parser("list", help="show the mods in load order, and their ids")
    listing.set_defaults(work=_list)

    pack = commands.add_parser("pack", help="check a mod, and write it as a .crails archive")
    pack.add_argument("folder", metavar="DIR", help="the mod")
    pack.add_argument("--out", metavar="FILE", help="by default ID-VERSION.crails")
    pack.set_defaults(work=_pack)

    install = commands.add_parser(
        "install", help="unpack an archive into your data folder, or the first --mods folder"
    )
    install.add_argument("archive", metavar="FILE", help="a .crails or .zip file")
    install.add_argument("--replace", action="store_true", help="replace the mod of the same id")
    install.set_defaults(work=_install)

    for command in commands.choices.values():
        add_mods_option(command, default=argparse.SUPPRESS)
    arguments = parser.parse_args(argv)
    return exit_status(parser.prog, lambda: arguments.work(arguments))


def _show(notes: Iterable[Diagnostic]) -> int:
    """Print them, and count the errors."""
    errors = 0
    for note in notes:
        print(f"{note.file}:{note.line or 1}:{note.column or 1}: {note.severity}: {note.message}")
        errors += note.severity == "error"
    return errors


def _check(arguments: argparse.Namespace) -> int:
    notes = check_mods(
        arguments.folders,
        others=arguments.mods,
        drive=arguments.drive,
        on_driven=lambda result: print(result, file=sys.stderr),
    )
    errors = _show(notes)
    print(f"errors: {errors}, warnings: {len(notes) - errors}", file=sys.stderr)
    return REFUSED if errors else 0


def _new(arguments: argparse.Namespace) -> None:
    folder = new_mod(arguments.id, (arguments.mods or ["mods"])[0], name=arguments.name)
    where = ["--add-mods", arguments.mods[0]] if arguments.mods else []
    command = command_line(["railsim-app", *where, "--scenario", f"{arguments.id}:first"])
    print(f"Made {folder}. Drive it with: {command}")
    for place in filter(Path.is_dir, map(Path, arguments.mods or default_folders())):
        for other in discover([place], []):
            if other.id == arguments.id and not other.folder.samefile(folder):
                message = f"it hides the mod of the same id in {other.folder}"
                print(f"railsim-mod: warning: {folder}: {message}", file=sys.stderr)


def _list(arguments: argparse.Namespace) -> None:
    mods = load_mods(arguments.mods)
    for mod in mods.found:
        manifest = mod.manifest
        title = " ".join(filter(None, (manifest.name, manifest.version)))
        print(f"{mod.id}: {title}{'' if manifest.enabled else ' (disabled)'}, in {mod.folder}")
        if manifest.depends:
            print(f"  depends on: {', '.join(manifest.depends)}")
        for shelf in mods.shelves:
            if ids := [key for key in shelf.files if key.startswith(f"{mod.id}:")]:
                print(f"  {shelf.noun}s: {', '.join(ids)}")
    for note in mods.diagnostics:
        if note.file.endswith(MANIFEST):
            print(f"railsim-mod: {note.severity}: {note}", file=sys.stderr)


def _pack(arguments: argparse.Namespace) -> None:
    if _show(check_mods([arguments.folder], others=arguments.mods)):
        raise FileError(arguments.folder, "it has errors, so it was not packed")
    print(f"Wrote {pack_mod(arguments.folder, arguments.out)}")


def _install(arguments: argparse.Namespace) -> None:
    home = arguments.mods[0] if arguments.mods else None
    try:
        mod = install_mod(arguments.archive, home, replace=arguments.replace)
    except AlreadyInstalledError as error:
        message = f"{error.diagnostic.message}; add `--replace` to replace it"
        raise FileError(arguments.archive, message) from None
    print(f"Installed `{mod.id}` in {mod.folder}")
    mods = load_mods(arguments.mods)
    winner = next(each for each in mods.found if each.id == mod.id)
    if winner.folder.samefile(mod.folder):
        _show(mods.problems(winner))
    else:
        _show([Diagnostic(str(mod.folder / MANIFEST), f"it is hidden by {winner.folder}")])
