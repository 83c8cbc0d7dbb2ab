"""Field types that recur in the vehicle file."""

from itertools import pairwise
from typing import Annotated

from railsim.schema import About

Points = tuple[tuple[float, float], ...]
"""(x, y) pairs with rising x: linear in between, and the end values held beyond."""
Vector = tuple[float, float, float]
Colour = tuple[float, float, float, float]

Efficiency = Annotated[float, About("efficiency", above=0, at_most=1)]
WheelDiameter = Annotated[float, About("diameter of the driven wheels", "m", above=0)]
MaxForce = Annotated[float, About("largest force at the wheel", "N", at_least=0, infinite=True)]
MaxPower = Annotated[float, About("largest power at the wheel", "W", at_least=0, infinite=True)]
TopSpeed = Annotated[float, About("no effort above this speed", "km/h", above=0, infinite=True)]
RampTime = Annotated[float, About("time from no effort to full effort", "s", at_least=0)]
FadeSpeed = Annotated[float, About("the force fades below this speed", "km/h", at_least=0)]


def check_rising(key: str, points: Points) -> None:
    """Refuse a table whose x values fall."""
    for before, after in pairwise(points):
        if after[0] < before[0]:
            raise ValueError(
                f"`{key}` must be in rising order, but {after[0]:g} follows {before[0]:g}"
            )
