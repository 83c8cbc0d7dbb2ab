"""Which of the LZB's braking curves a train gets."""

from bisect import bisect_right

from railsim.sim_core.protection.records import TrainData
from railsim.sim_core.units import KMH

# Permitted and emergency deceleration in m/s² of curves A, B and 1 to 10.
_CURVES = (
    *((0.08, 0.115), (0.14, 0.2), (0.21, 0.29), (0.27, 0.375), (0.33, 0.46), (0.39, 0.545)),
    *((0.45, 0.63), (0.51, 0.715), (0.57, 0.8), (0.64, 0.9), (0.71, 1.0), (0.79, 1.1)),
)
_CURVE_A, _CURVE_10 = -1, 10
# Brake percentages from which passenger trains get curves 4 to 10.
_PASSENGER_PERCENTAGES = (101, 120, 145, 163, 184, 206, 228)
_FREIGHT_PERCENTAGES = (40, 60, 70, 80, 90, 100)
_FREIGHT_CURVES = (-1, 0, 1, 2, 2, 3, 3)
_FREIGHT_CURVES_DOWNHILL = (-1, 0, 1, 1, 2, 2, 2)
_GENTLE_FALL = 0.005
_STEEP_FALL = 0.0125


def top_speed(data: TrainData) -> float:
    """The highest speed in m/s that the LZB gives a train with these brakes."""
    if data.freight_brake:
        allowed = 120.0
    elif data.brake_percentage < _PASSENGER_PERCENTAGES[0]:
        allowed = 160.0
    else:
        allowed = 300.0 if data.brake_percentage >= 145 else 200.0
    return min(allowed * KMH, data.max_speed)


def decelerations(data: TrainData, *, fall: float, cir_elke: bool = False) -> tuple[float, float]:
    """Of the permitted and the emergency curve. `fall` is the steepest downhill grade ahead."""
    percentage, downhill = data.brake_percentage, fall > _GENTLE_FALL
    if data.freight_brake or percentage < _PASSENGER_PERCENTAGES[0]:
        curves = _FREIGHT_CURVES_DOWNHILL if downhill else _FREIGHT_CURVES
        number = curves[bisect_right(_FREIGHT_PERCENTAGES, percentage)]
    else:
        number = 3 + bisect_right(_PASSENGER_PERCENTAGES, percentage) - downhill
        number -= sum(top_speed(data) > speed * KMH + 1e-6 for speed in (160, 200, 250))
    # The tables end at 12.5 ‰. Each further 6 ‰ takes as much deceleration as one curve gives.
    if fall > _STEEP_FALL:
        number -= int((fall - _STEEP_FALL) / 0.006) + 1
    return _CURVES[min(max(number + cir_elke, _CURVE_A), _CURVE_10) - _CURVE_A]
