"""The `--mods` flag, which every program that loads mods has."""

import argparse


def add_mods_option(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    parser.add_argument(
        "--mods",
        action="append",
        default=default,
        metavar="DIR",
        help="a folder of mods to use instead of the usual ones; may be repeated",
    )
