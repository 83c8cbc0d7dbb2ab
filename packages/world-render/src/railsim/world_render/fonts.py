"""Where the typefaces are."""

from importlib.resources import files
from pathlib import Path

# ImGui measures a typeface from its ascent to its descent.
MONOSPACED_EMS = 1.3


def font_file(weight: str) -> Path:
    """Fira Sans in a weight such as `Regular` or `SemiBold`."""
    return Path(str(files("fontpkg_fira_sans") / "files" / f"FiraSans-{weight}.ttf"))


def monospaced_font_file() -> Path:
    """IBM Plex Mono, whose characters are 0.6 em wide as those of a cab's screen must be."""
    return Path(str(files("fontpkg_ibm_plex_mono") / "files" / "IBMPlexMono-Medium.ttf"))
