"""The flags that name folders of mods, which every program that loads mods has."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from railsim.mod_runtime.discovery import default_folders


class _ModFolders(argparse.Action):
    """Whichever flag comes first, `mods` ends as the whole search path."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        named = namespace.mod_flags = [
            *getattr(namespace, "mod_flags", ()),
            (option_string, values),
        ]
        added = [folder for flag, folder in named if flag == "--add-mods"]
        others = [folder for flag, folder in named if flag == "--mods"]
        if not others:
            taken = {Path(folder).resolve() for folder in added}
            usual = (folder for folder in default_folders() if folder.resolve() not in taken)
            others = [type(values)(folder) for folder in usual]
        namespace.mods = [*added, *others]


def add_mods_option(
    parser: argparse.ArgumentParser,
    default: str | None = None,
    *,
    folder_type: Callable[[str], Any] | None = None,
) -> None:
    """`--mods` and `--add-mods`. They leave the folders in `mods`, or `default` with neither."""
    for flag, text in (
        ("--mods", "a folder of mods to use instead of the usual ones; may be repeated"),
        ("--add-mods", "a folder of mods to look in before the others; may be repeated"),
    ):
        parser.add_argument(
            flag,
            action=_ModFolders,
            dest="mods",
            type=folder_type,  # type: ignore[arg-type]
            default=default,
            metavar="DIR",
            help=text,
        )
