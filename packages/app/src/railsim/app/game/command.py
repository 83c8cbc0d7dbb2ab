"""The command line of `railsim-app`."""

import argparse
import logging
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from railsim.app.game import garbage
from railsim.app.network_options import add_network_options, check_network_options
from railsim.app.options import add_run_options, exit_status, new_parser, non_negative
from railsim.content.elevation.options import add_elevation_options
from railsim.content.program import frame_count, picture_size
from railsim.i18n import translate
from railsim.jit import start_without_blas

IN_A_RUN = ("pause", "map", "debrief")
ANY_SEED = object()
_NOT_IN_FREE_BUILD = (
    "scenario", "day", "service", "line", "weather", "date", "time", "seed", "delay", "replay",
    "loco", "consist", "start", "speed", "autopilot", "menu", "connect", "dedicated", "zusi",
)  # fmt: skip
_PAGES = (
    "root", "run", "line", "loco", "setup", "load", "join", "mods", "settings", "bindings",
    "free-build", *IN_A_RUN, "lobby",
)  # fmt: skip


def main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-app` with these arguments, and return its exit status."""
    began = time.perf_counter()
    parser = new_parser("railsim-app", "Drive a train. Any flag that names a run skips the menu.")
    add_run_options(parser)
    add_elevation_options(parser)
    add_network_options(parser)
    build = parser.add_argument_group("free build")
    build.add_argument(
        "--free-build",
        nargs="?",
        const=ANY_SEED,
        type=int,
        metavar="SEED",
        help="build in a new world, by default a random one; --load opens a .world file",
    )
    build.add_argument("--terrain", metavar="ID|FILE", help="its noise; default builtin:lakeland")
    build.add_argument(
        "--world-size", type=non_negative, metavar="KM", help="its width; default endless"
    )
    view = parser.add_argument_group("the view")
    view.add_argument(
        "--size", type=picture_size, default=(1280, 720), metavar="WxH", help="in pixels"
    )
    view.add_argument("--camera", choices=("cab", "outside", "lineside", "walk", "fly"))
    view.add_argument("--character", metavar="ID", help="your body on foot, as `people:f01_lena`")
    view.add_argument("--audio-out", type=Path, metavar="FILE.wav", help="record the sound")
    view.add_argument("--hud", choices=("full", "reduced", "off"), type=str.lower)
    view.add_argument("--overlays", action="store_true", help="open the key sheet and diagnostics")
    view.add_argument("--console", action="store_true", help="open the console")
    view.add_argument(
        "--menu", nargs="?", const="root", choices=_PAGES, help="begin on that page of the menu"
    )
    view.add_argument("--settings", type=Path, metavar="FILE", help="instead of the user's own")
    view.add_argument("--wipers", type=int, choices=range(4), help="off, interval, slow, fast")
    view.add_argument("--autopilot", action="store_true", help="let the AI drive")
    view.add_argument(
        "--skip",
        type=non_negative,
        default=0.0,
        metavar="SECONDS",
        help="simulate that long before the first frame",
    )
    batch = parser.add_argument_group("without a window, at exactly 60 frames a second")
    batch.add_argument("--frames", type=frame_count, metavar="N", help="end after so many frames")
    batch.add_argument("--screenshot", type=Path, metavar="FILE.png", help="save the last frame")
    batch.add_argument("--stats", type=Path, metavar="FILE.json", help="write what a frame costs")
    arguments = parser.parse_args(argv)
    check_network_options(parser, arguments)
    if arguments.menu == "lobby" and not arguments.connect:
        parser.error("--menu lobby needs --connect")
    _check_free_build(parser, arguments)
    logging.basicConfig(format="warning: %(message)s")

    arguments.is_batch = bool(arguments.frames or arguments.screenshot or arguments.stats)
    announce = None if arguments.is_batch or arguments.dedicated else _announce_crash
    return exit_status(parser.prog, lambda: _work(arguments, began), announce=announce)


def _announce_crash(program: str, paragraphs: list[str]) -> None:
    from railsim.world_render.window.crash_notice import announce_crash

    announce_crash(program, paragraphs)


def _check_free_build(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    """Afterwards `is_free_build` says whether the flags ask for it."""
    is_a_world = arguments.load is not None and arguments.load.suffix.lower() == ".world"
    arguments.is_free_build = is_a_world or arguments.free_build is not None
    is_new = arguments.is_free_build and not arguments.load
    for flag in ("terrain", "world_size"):
        if getattr(arguments, flag) is not None and not is_new:
            parser.error(f"--{flag.replace('_', '-')} is for a new world of --free-build")
    for flag in _NOT_IN_FREE_BUILD if arguments.is_free_build else ():
        if getattr(arguments, flag) != parser.get_default(flag):
            parser.error(f"--{flag} cannot go with free build")


def _work(arguments: argparse.Namespace, began: float) -> None:
    """Its imports come late, so that `--help` is quick, and a server needs no OpenGL."""
    start_without_blas()
    if arguments.dedicated:
        from railsim.app.server import serve

        serve(arguments)
        return
    with ExitStack() as stack:
        arguments.remote = arguments.desks = None
        if arguments.zusi:
            from railsim.app.zusi import ZusiServer

            arguments.desks = stack.enter_context(closing(ZusiServer(arguments.zusi)))
            print(translate("zusi-listening", address=str(arguments.desks.address)), flush=True)
        if arguments.connect:
            from railsim.app.client.command import join_as_told

            arguments.remote = stack.enter_context(closing(join_as_told(arguments)))
        with garbage.importing():
            from railsim.app.game.modes import play

        play(arguments, began)
