"""Heights of the ground, from surveyors' files and from a mod's own tiles."""

from railsim.content.elevation.catalogue import TILE_SIZE, Sheet, mod_sheets, survey_sheets
from railsim.content.elevation.model import Elevation

__all__ = ["TILE_SIZE", "Elevation", "Sheet", "mod_sheets", "survey_sheets"]
