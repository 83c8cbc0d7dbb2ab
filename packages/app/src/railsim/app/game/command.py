"""The command line of `railsim-app`."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from railsim.app.options import add_run_options, exit_status, new_parser, non_negative
from railsim.content.elevation.options import add_elevation_options
from railsim.content.program import frame_count, picture_size

IN_A_RUN = ("pause", "map", "debrief")
_PAGES = ("root", "run", "line", "loco", "setup", "load", "mods", "settings", "bindings", *IN_A_RUN)


def main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-app` with these arguments, and return its exit status."""
    began = time.perf_counter()
    parser = new_parser("railsim-app", "Drive a train. Any flag that names a run skips the menu.")
    add_run_options(parser)
    add_elevation_options(parser)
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
    logging.basicConfig(format="warning: %(message)s")

    def work() -> None:
        # Imported late, so that `--help` is quick and needs no OpenGL.
        from railsim.app.game.modes import play

        play(arguments, began)

    return exit_status(parser.prog, work)
