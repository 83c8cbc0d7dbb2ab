"""Earth-centred coordinates, local frames and geodesy."""

from railsim.world_coords.ellipsoid import Floats, to_ecef, to_geodetic
from railsim.world_coords.frames import EnuFrame
from railsim.world_coords.utm import from_utm, to_utm, utm_zone

__all__ = [
    "EnuFrame",
    "Floats",
    "from_utm",
    "to_ecef",
    "to_geodetic",
    "to_utm",
    "utm_zone",
]
