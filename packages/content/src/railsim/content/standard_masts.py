"""Power lines with the figures of the built-in masts."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from railsim.content.scenery import Crossarm, LatLon, Mast, PowerLine

PYLON_HEIGHT: Final = 42.0
PYLON_ARMS: Final = (
    Crossarm(at=30.0, half_width=7.0, conductors=2),
    Crossarm(at=21.5, half_width=10.0, conductors=4),
)
POLE_HEIGHT: Final = 11.6
POLE_ARMS: Final = (Crossarm(at=10.5, half_width=1.4, conductors=2),)
# A suspension mast cannot take a sharper bend, in radians.
_SHARPEST: Final = 0.09


def power_line(places: Sequence[LatLon], *, is_local: bool = False, name: str = "") -> PowerLine:
    """On poles, or on pylons of which those at the ends and bends take the tension."""
    if is_local:
        poles = tuple(Mast(lat=place.lat, lon=place.lon) for place in places)
        return PowerLine(
            points=poles,
            object="builtin:pole",
            height=POLE_HEIGHT,
            sag=0.015,
            arms=POLE_ARMS,
            name=name,
        )
    shrink = np.cos(np.radians(places[0].lat))
    ways = np.diff([complex(place.lon * shrink, place.lat) for place in places])
    bends = [np.pi, *np.abs(np.angle(ways[1:] * ways[:-1].conj())), np.pi]
    return PowerLine(
        points=tuple(
            Mast(lat=place.lat, lon=place.lon, tension=bool(bend > _SHARPEST))
            for place, bend in zip(places, bends, strict=True)
        ),
        object="builtin:pylon",
        tension_object="builtin:tension_pylon",
        height=PYLON_HEIGHT,
        root=1.2,
        sag=0.025,
        arms=PYLON_ARMS,
        name=name,
    )
