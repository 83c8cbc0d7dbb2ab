"""The flags of `railsim-app` that open a socket. Without one of them it opens none."""

import argparse
import os
import re
from functools import partial
from pathlib import Path
from typing import Final

from railsim.app.net.addresses import DEFAULT_PORT, Address, parse_address
from railsim.app.net.messages import DEFAULT_PLAYERS, LONGEST_PASSWORD, MOST_PLAYERS
from railsim.schema import InputError

PASSWORD_VARIABLE: Final = "RAILSIM_PASSWORD"
ZUSI_PORT: Final = 1436
_LOOPBACK, _EVERYWHERE = "127.0.0.1", "0.0.0.0"
_ONLY_WITH: Final = {
    "dedicated": ("state", "fresh", "wait"),
    "connect": ("name", "train", "trust_anew"),
}
_NOT_WITH: Final = {
    "dedicated": ("zusi", "replay", "skip", "frames", "screenshot", "stats", "audio_out", "menu"),
    "connect": ("load", "replay", "skip", "wipers"),
}


def add_network_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("multiplayer and desks")
    role = group.add_mutually_exclusive_group()
    role.add_argument(
        "--dedicated",
        type=partial(_address, default_host=_EVERYWHERE),
        metavar="[ADDRESS:]PORT",
        help=f"be a server, with no window; clients try UDP port {DEFAULT_PORT} unless told",
    )
    role.add_argument("--connect", type=_address, metavar="HOST:PORT", help="join a server")
    group.add_argument(
        "--password",
        type=_password,
        default=os.environ.get(PASSWORD_VARIABLE, ""),
        help=f"the server's; default: ${PASSWORD_VARIABLE}, which other users cannot see",
    )
    group.add_argument("--name", help="what other players see you as")
    group.add_argument("--train", metavar="NUMBER", help="the server's train to ask for")
    group.add_argument(
        "--trust-anew", action="store_true", help="accept that the server's certificate has changed"
    )
    group.add_argument(
        "--max-players", type=_players, default=DEFAULT_PLAYERS, metavar="N", help="of a server"
    )
    group.add_argument(
        "--wait", action="store_true", help="stop the server's clock while nobody drives"
    )
    group.add_argument("--state", type=Path, metavar="FILE", help="where the server saves its run")
    group.add_argument("--fresh", action="store_true", help="begin anew instead of resuming it")
    group.add_argument(
        "--zusi",
        nargs="?",
        type=partial(_address, default_host=_LOOPBACK),
        const=Address(_LOOPBACK, ZUSI_PORT),
        metavar="[ADDRESS:]PORT",
        help=f"serve Zusi 3 desks and displays; alone, on {_LOOPBACK}:{ZUSI_PORT}",
    )


def check_network_options(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    """Exits with status 2 if a flag would have no effect."""
    for role, has_it in ((role, getattr(arguments, role)) for role in _ONLY_WITH):
        for flag in (_NOT_WITH if has_it else _ONLY_WITH)[role]:
            if getattr(arguments, flag):
                relation = "cannot go with" if has_it else "needs"
                parser.error(f"--{flag.replace('_', '-')} {relation} --{role}")


def _address(text: str, default_host: str = "") -> Address:
    try:
        return parse_address(text, default_host=default_host)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _password(text: str) -> str:
    if len(text) > LONGEST_PASSWORD:
        raise argparse.ArgumentTypeError(f"it can have up to {LONGEST_PASSWORD} characters")
    return text


def _players(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= MOST_PLAYERS:
        raise argparse.ArgumentTypeError(f"expected 1 to {MOST_PLAYERS}, not {text!r}")
    return int(text)
