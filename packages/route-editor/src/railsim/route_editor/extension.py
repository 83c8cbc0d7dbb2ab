"""A part of the editor that brings its own commands and takes part in each frame."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from railsim.editor_ui import Command, View
from railsim.world_render import Frame

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor


class Extension:
    """One is made for each entry of `registry.EXTENSIONS`, before there is a session."""

    def __init__(self, editor: "RouteEditor") -> None:
        self.editor = editor

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        """Its flags, which arrive in `editor.shell.arguments`."""

    def commands(self) -> Sequence[Command]:
        return ()

    def opened(self) -> None:
        """`editor.session` is a new one."""

    def saved(self) -> None:
        """The line has been written."""

    def update(self, seconds: float) -> None:
        """Before each frame."""

    def add_to_frame(self, frame: Frame, view: View) -> None:
        """The 3D picture is about to be drawn."""

    def picture_state(self) -> object:
        """The picture is drawn again only when this, the camera or the line has changed."""
        return None

    def draw_in_bar(self) -> None:
        """Its buttons in the viewport's bar, each followed by `imgui.same_line`."""

    def draw_over(self, view: View) -> None:
        """Whatever it paints over the picture."""

    def is_ready(self) -> bool:
        """Whether all has loaded that a screenshot should show."""
        return True

    def close(self) -> None:
        """The program ends."""
