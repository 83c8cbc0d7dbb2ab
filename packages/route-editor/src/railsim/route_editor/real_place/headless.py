"""`--detect-run`: detection along the track with nobody in front of it."""

import argparse
import math
import sys
from contextlib import closing

from tqdm import tqdm

from railsim.content import LineSpec
from railsim.content.diagnostics import suggestion
from railsim.editor_ui import Document, parse_number
from railsim.imagery import TileStore
from railsim.mod_runtime import load_mods
from railsim.route_editor.plans import mod_folders_for
from railsim.route_editor.real_place.config import Configs
from railsim.route_editor.real_place.detection import Detection, DetectionOptions
from railsim.schema import InputError

_USUAL = DetectionOptions()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("detection without a window")
    group.add_argument(
        "--detect-run", action="store_true", help="detect along the track and write the file back"
    )
    for flag, default, meaning in (
        ("--corridor", _USUAL.corridor, "searched to each side of the track"),
        ("--keep-clear", _USUAL.keep_clear, "nothing is placed nearer to a rail"),
    ):
        words = f"{meaning} (default {default:g})"
        group.add_argument(flag, type=_metres, default=default, metavar="METRES", help=words)
    group.add_argument("--model", metavar="ID", help="of ai.ron, instead of its active one")


def _metres(text: str) -> float:
    value = parse_number(text)
    if value is None or not math.isfinite(value) or not 0 <= value <= 5000:
        raise argparse.ArgumentTypeError(f"`{text}` is no distance from 0 to 5000")
    return value


def detect_run(arguments: argparse.Namespace) -> None:
    """Raises `InputError`, and then leaves the file as it was."""
    document = Document.open(arguments.file, LineSpec)
    warnings: list[str] = []
    configs = Configs(arguments.imagery, warnings.append)
    # The defaults would fetch from a service that the file does not name.
    if problem := configs.imagery.problem or configs.ai.problem:
        raise InputError(problem)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    models = {model.id: model for model in configs.ai.value.choices}
    if (key := arguments.model or configs.ai.value.model.id) not in models:
        hint = suggestion(key, models) or f"; there are {', '.join(models)}"
        raise InputError(f"{configs.ai.path}: there is no model `{key}`{hint}")
    mods = load_mods(mod_folders_for(arguments.file, arguments.mods))
    options = DetectionOptions(arguments.corridor, arguments.keep_clear)
    imagery = configs.imagery.value
    with (
        closing(TileStore(imagery, configs.folder)) as store,
        tqdm(total=100, disable=None, leave=False, bar_format="{l_bar}{bar}") as bar,
    ):
        store.offline |= arguments.offline
        result = Detection(
            document.value, mods.objects, imagery, store, models[key], configs.folder, options
        ).run(lambda share: bar.update(round(100 * share) - bar.n))
    if result.survey.blank == result.survey.windows and not result.survey.finds:
        reason = f". {result.problem}" if result.problem else ""
        raise InputError(f"{imagery.provider.name} has no imagery along the track{reason}")
    for text, is_warning in result.report():
        print(f"warning: {text}" if is_warning else text)
    if result.count:
        document.edit("", result.added_to(document.value))
        document.save()
