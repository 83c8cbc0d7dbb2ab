"""The look that all of railsim's plots share."""

import os
from pathlib import Path
from typing import Any

from railsim.schema import InputError

FORMATS = ("png", "svg", "pdf")
BLUE, RED, AMBER, GREY = "#14569c", "#c4161c", "#e08a00", "#555c66"


def format_of(path: str | os.PathLike[str]) -> str:
    """Raises `InputError` unless the file's ending is that of a picture that can be drawn."""
    ending = Path(path).suffix.lower().lstrip(".")
    if ending not in FORMATS:
        raise InputError(f"{os.fspath(path)}: a plot's name ends in .{', .'.join(FORMATS)}")
    return ending


def new_figure(width: float, height: float, title: str) -> Any:
    # Imported here because it takes longer than all the rest of a headless start.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), dpi=130, layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", fontweight="bold", parse_math=False)
    return figure


def tidy(axes: Any, label: str) -> None:
    axes.set_ylabel(label)
    axes.grid(color="#e3e6ea", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
