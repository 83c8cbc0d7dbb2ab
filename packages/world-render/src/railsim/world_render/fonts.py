"""Where the typefaces are."""

from importlib.resources import files
from pathlib import Path


def font_file(weight: str) -> Path:
    """Fira Sans in a weight such as `Regular` or `SemiBold`."""
    return Path(str(files("fontpkg_fira_sans") / "files" / f"FiraSans-{weight}.ttf"))
