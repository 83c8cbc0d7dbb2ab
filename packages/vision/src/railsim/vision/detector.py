"""Makes an entry of `ai.ron` into a function from pixels to boxes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from railsim.schema import InputError
from railsim.vision.boxes import Detections
from railsim.vision.crowns import find_crowns
from railsim.vision.heads import decode_boxes, decode_retina
from railsim.vision.runtime import load_network
from railsim.vision.spec import ChannelOrder, Crowns, Layout, ModelSpec, Oriented, Retina

Detector = Callable[[NDArray[np.uint8]], Detections]
"""Takes RGB rows of the model's size, and gives what passes its confidence, best first."""


class NotInstalledError(InputError):
    """The text says where the file belongs, and how to get it."""


def is_installed(model: ModelSpec, folder: Path) -> bool:
    return isinstance(model.head, Crowns) or (folder / model.file).is_file()


def load_detector(model: ModelSpec, folder: Path) -> Detector:
    """`folder` is that of `ai.ron`. It, and the detector, raise `InputError`."""
    path, head = folder / model.file, model.head
    if not is_installed(model, folder):
        raise NotInstalledError(
            f"{model.name} is not installed: there is no {path}. {model.note}".strip()
        )
    candidates: Detector = (
        (lambda pixels: find_crowns(pixels, model.ground_sample))
        if isinstance(head, Crowns)
        else _network(model, path)
    )
    least = np.array(
        [head.confidence if one.confidence is None else one.confidence for one in model.classes]
    )

    def detect(pixels: NDArray[np.uint8]) -> Detections:
        found = candidates(pixels)
        return found.only(found.scores >= least[found.classes]).suppressed(head.iou)

    return detect


def _network(model: ModelSpec, path: Path) -> Detector:
    given, classes = model.input, len(model.classes)
    axes = (2, 0, 1) if given.layout == Layout.Nchw else (0, 1, 2)
    run = load_network(path, (1, *((given.height, given.width, 3)[axis] for axis in axes)))

    def candidates(pixels: NDArray[np.uint8]) -> Detections:
        channels = pixels[..., ::-1] if given.order == ChannelOrder.Bgr else pixels
        values = (channels * given.scale - np.array(given.mean)) / np.array(given.std)
        outputs = run(np.ascontiguousarray(values.transpose(axes)[None], np.float32))
        try:
            if isinstance(model.head, Retina):
                return decode_retina(outputs, classes, given.width, given.height)
            return decode_boxes(outputs, classes, has_angle=isinstance(model.head, Oriented))
        except ValueError as error:
            raise InputError(f"{path}: {error}; check its head and classes in ai.ron") from None

    return candidates
