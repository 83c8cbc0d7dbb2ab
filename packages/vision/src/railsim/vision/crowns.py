"""Finds tree crowns without a trained model, and tells needles from leaves.

A crown is a round patch of rough, sunlit green. So a map is made of how much each pixel is all
three, and blobs are sought in it at every size, as peaks of a difference of Gaussians over place
and scale (Lindeberg 1998). The constants were tuned on one image: see docs/validation.md.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from railsim.vision.boxes import Detections, Floats

_DIAMETERS = 3.0 * 1.2 ** np.arange(11)  # m
# From where to where a pixel comes to count: as a share of the window's strongest green, of the
# brightness of the foliage around it, and as the share of specks among its neighbours.
_GREEN, _LIT, _ROUGH = (0.15, 0.45), (0.6, 1.1), (0.3, 0.55)
_FAINTEST_GREEN, _SPILT, _SPECK = 0.05, 0.3, 0.006
_SURROUNDINGS, _GRAIN = 8.0, 1.0  # m
_APART = 0.55  # of the larger diameter
_LEAST_ROUNDNESS = 0.1
_FAINTEST, _FULL_SCORE = 0.03, 0.267
_LIKING_FOR_LARGE, _SHADED_RIM = 0.3, 0.4
_LUMA = np.array([0.2126, 0.7152, 0.0722])


def find_crowns(pixels: NDArray[np.uint8], sample: float) -> Detections:
    """`pixels` are RGB, each `sample` metres wide."""
    foliage = _foliage(pixels.astype(np.float32), sample)
    responses = np.array([_blobs(foliage, diameter, sample) for diameter in _DIAMETERS.tolist()])
    is_peak = (responses == ndimage.maximum_filter(responses, 3)) & (responses > _FAINTEST)
    peaks = np.argwhere(is_peak)
    peaks = peaks[_are_round(responses, peaks)]
    strengths = responses[tuple(peaks.T)]
    order = np.argsort(-strengths, kind="stable")
    centres, diameters = (
        peaks[order, :0:-1] + 0.5,
        (_DIAMETERS[peaks[order, 0]] + _SHADED_RIM) / sample,
    )
    is_kept = np.ones(len(order), bool)
    for row in range(len(order)):
        if is_kept[row]:
            # No crown has its middle inside another.
            gaps = np.hypot(*(centres[row + 1 :] - centres[row]).T)
            is_kept[row + 1 :] &= gaps > _APART * np.maximum(diameters[row + 1 :], diameters[row])
    scores = np.minimum(strengths[order] / _FULL_SCORE, 1.0)
    boxes = np.column_stack([centres, diameters, diameters])
    return Detections(boxes, np.zeros(len(order)), scores, np.zeros(len(order), np.intp)).only(
        is_kept
    )


def looks_coniferous(pixels: NDArray[np.uint8], x: float, y: float, side: float) -> bool:
    """A cone has a hard shadow on one side, and needles are bluer than leaves. Both must hold."""
    radius = 0.35 * side
    top, left = max(int(y - radius), 0), max(int(x - radius), 0)
    square = pixels[top : int(y + radius) + 1, left : int(x + radius) + 1].astype(float)
    rows, columns = np.indices(square.shape[:2])
    disc = square[np.hypot(rows + top + 0.5 - y, columns + left + 0.5 - x) <= radius]
    if len(disc) < 24:
        return False
    luma, warmth = disc @ _LUMA, (disc[:, 0] - disc[:, 2]) / (disc.sum(axis=1) + 1)
    return bool(luma.std() > 0.2 * luma.mean() and warmth.mean() < 0.1)


def _blurred(values: Floats, sigma: float) -> Floats:
    return np.asarray(ndimage.gaussian_filter(values, sigma))


def _foliage(colours: Floats, sample: float) -> Floats:
    """From 0 to 1. Roughness keeps meadows out, which are as green and as bright."""
    red, green, blue = colours.transpose(2, 0, 1)
    brightness = (red + green + blue) / 3
    sharp = (green - (red + blue) / 2) / (brightness + 40)
    excess = _blurred(sharp, 1)
    # Blurring carries a crown's green out onto the ground, which would count as its lit rim.
    excess[sharp < _SPILT * excess] = 0
    greenness = excess / max(float(np.percentile(excess, 95)), _FAINTEST_GREEN)
    # Pixels are counted and not weighed, or the hard rim of a shadow would pass for leaves.
    soft = ndimage.uniform_filter(brightness, 3)
    is_speck = np.abs(brightness - soft) > _SPECK * soft
    grain = _blurred(is_speck.astype(np.float32), _GRAIN / sample)
    leaves = np.interp(greenness, _GREEN, (0, 1)) * np.interp(grain, _ROUGH, (0, 1))
    # Lit compared with other leaves, since a whole tree is darker than sand, stubble or a meadow.
    reach = _SURROUNDINGS / sample
    around = _blurred(brightness * leaves, reach) / (_blurred(leaves, reach) + 1e-4) + 1
    return np.asarray(leaves * np.interp(brightness / around, _LIT, (0, 1)), np.float32)


def _blobs(foliage: Floats, diameter: float, sample: float) -> Floats:
    """A disc answers most strongly at a sigma of its radius over √2."""
    sigma = diameter / sample / 8**0.5
    contrast = _blurred(foliage, sigma / 1.25) - _blurred(foliage, sigma * 1.25)
    return np.asarray(contrast * (diameter / 4) ** _LIKING_FOR_LARGE)


def _are_round(responses: Floats, peaks: NDArray[np.intp]) -> NDArray[np.bool_]:
    """The edge of a meadow gives a ridge, whose two curvatures differ widely."""
    padded = np.pad(responses, ((0, 0), (2, 2), (2, 2)), "edge")

    def at(down: int, across: int) -> Floats:
        return np.asarray(padded[tuple((peaks + np.array([0, 2 + 2 * down, 2 + 2 * across])).T)])

    north_south, east_west = (
        at(1, 0) + at(-1, 0) - 2 * at(0, 0),
        at(0, 1) + at(0, -1) - 2 * at(0, 0),
    )
    twist = (at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 4
    determinant, trace = north_south * east_west - twist**2, north_south + east_west
    return np.asarray(4 * determinant > _LEAST_ROUNDNESS * trace**2)
