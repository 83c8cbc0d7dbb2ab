"""The vehicle's displays, drawn by the game's own code in a run of their own."""

from typing import TYPE_CHECKING

from railsim.html_display import Picture
from railsim.mod_runtime import Run
from railsim.mod_runtime.mods import DEFAULT_LINE
from railsim.mod_runtime.screens.screens import Screens
from railsim.schema import InputError
from railsim.sim_core import KMH, Input
from railsim.track_model import TrackPosition
from railsim.world_render import ScreenPainter

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor

_MOMENT = 0.3
_START = TrackPosition(0, 1050.0, 1)


class ScreenPreview:
    """It works only while it `is_wanted`, which whoever shows it says in every frame."""

    def __init__(self, editor: "VehicleEditor") -> None:
        self._editor = editor
        self.speed_kmh = 80.0
        self.is_wanted = False
        self.pictures: list[Picture] = []
        self.problems: list[str] = []
        self.shown = 0
        """Counts the changes of the pictures on the model."""
        self._key: object = None
        self._running: tuple[Run, Screens] | None = None
        self._painted: object = None
        display = editor.shell.display
        self._painter = ScreenPainter(display.device, display.canvas)

    def press(self, key: int) -> None:
        """A softkey."""
        if self._running:
            for position in (1, 0):
                self._running[0].player.set_control(Input(Input.Display0 + key), position)
                self._advance(*self._running)

    def update(self) -> None:
        editor, (is_wanted, self.is_wanted) = self._editor, (self.is_wanted, False)
        draft = editor.draft
        displays = draft.spec.model.displays if draft.spec.model else ()
        if not (is_wanted or editor.stage.is_in_cab) or not displays or not editor.has_core():
            return
        key = displays, draft.physics, self.speed_kmh, editor.workshop.mods
        if key != self._key:
            self._key, self._running, self.pictures = key, None, []
            try:
                run = editor.workshop.mods.start(
                    line=DEFAULT_LINE,
                    consist=[draft.baked],
                    start=_START,
                    speed=self.speed_kmh * KMH,
                    autopilot=False,
                )
            except InputError as error:
                self.problems = [str(error)]
                return
            self._running = run, Screens(run)
            self._advance(*self._running)
        if editor.stage.is_in_cab and editor.shell.is_painting:
            pictures = dict(zip(editor.stage.looks.screens, self.pictures, strict=False))
            if pictures != self._painted:
                self._painted, self.shown = pictures, self.shown + 1
                self._painter.show(pictures)

    def _advance(self, run: Run, screens: Screens) -> None:
        run.advance(_MOMENT)
        self.pictures = screens.pictures(run.player)
        self.problems = list(dict.fromkeys(map(str, run.diagnostics)))
