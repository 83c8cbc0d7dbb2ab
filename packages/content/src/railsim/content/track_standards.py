"""What the rulebook gives for a curve. Speeds are km/h, cant is mm."""

import math
from typing import Final

STANDARD_RADII: Final = (
    150, 180, 190, 215, 250, 275, *range(300, 1000, 50), *range(1000, 2000, 100),
    *range(2000, 3000, 250), *range(3000, 5000, 500), *range(5000, 10_001, 1000),
)  # fmt: skip
_NEAR_ENOUGH: Final = 0.015
_BALANCED: Final = 11.8  # · V²/R
_USUAL: Final = 6.5
_STEEPEST_RAMP: Final = 400  # 1 in so many
_MOST_CANT: Final = 160.0
_LEAST_CANT: Final = 20.0
_MOST_DEFICIENCY: Final = 130.0


def standard_curvature(curvature: float) -> float | None:
    """That of the standard radius within 1.5 %, if there is one."""
    radius = min(STANDARD_RADII, key=lambda radius: abs(radius * abs(curvature) - 1))
    if abs(radius * abs(curvature) - 1) > _NEAR_ENOUGH:
        return None
    return 1 / radius if curvature > 0 else -1 / radius


def cant_for(curvature: float, speed: float) -> float:
    """The usual cant, or more where the deficiency would be too large. Signed as the curvature."""
    load = speed**2 * abs(curvature)
    cant = min(5 * round(max(_USUAL * load, _BALANCED * load - _MOST_DEFICIENCY) / 5), _MOST_CANT)
    return 0.0 if cant < _LEAST_CANT else cant if curvature > 0 else -cant


def transition_length(before: float, after: float, speed: float) -> float:
    """Between two curvatures: the longest that the cant ramp and the change of deficiency need."""
    cant = cant_for(after, speed) - cant_for(before, speed)
    deficiency = _BALANCED * speed**2 * (after - before) - cant
    return (
        max(10 * speed * abs(cant), _STEEPEST_RAMP * abs(cant), 4 * speed * abs(deficiency)) / 1000
    )


def within_ramps(cants: list[float], ramps: list[float]) -> list[float]:
    """The cants of consecutive elements, lowered until no ramp between them is too steep."""
    cants = cants.copy()
    pairs = list(enumerate(ramps))
    for index, ramp in (*pairs, *reversed(pairs)):
        higher, lower = sorted((index, index + 1), key=lambda each: -abs(cants[each]))
        while abs(cants[higher] - cants[lower]) > ramp * 1000 / _STEEPEST_RAMP + 1e-6:
            cants[higher] -= math.copysign(5, cants[higher])
            higher, lower = sorted((higher, lower), key=lambda each: -abs(cants[each]))
    return cants


def speed_in_curve(curvature: float, *, canted: bool) -> float:
    """The most that cant and deficiency allow, in tens."""
    allowed = _MOST_DEFICIENCY + (_MOST_CANT if canted else 0.0)
    return max(10.0 * int((allowed / _BALANCED / max(abs(curvature), 1e-6)) ** 0.5 / 10), 10.0)
