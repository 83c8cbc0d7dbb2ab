"""A run on a display: keys go in, frames come out."""

import time
from collections.abc import Iterable

from railsim.app.game.bindings import Action, Keyboard
from railsim.app.game.cameras import Cameras, View
from railsim.app.game.driving import Driver
from railsim.app.game.hud import Hud, HudStep
from railsim.app.game.hud.sheets import PauseMenu
from railsim.content.elevation import Sheet
from railsim.mod_runtime import Run
from railsim.world_render import Display, Frame, Quality, Renderer, Work, World

_VIEWS = {
    Action.CameraCab: View.Cab,
    Action.CameraOutside: View.Outside,
    Action.CameraLineside: View.Lineside,
}


class Game:
    def __init__(
        self,
        run: Run,
        display: Display,
        quality: Quality,
        *,
        camera: str = "cab",
        hud: str = "full",
        sheets: Iterable[Sheet] = (),
    ) -> None:
        self._run, self._display = run, display
        self._renderer = Renderer(display.device, quality)
        self._world = World(run.simulation, run.mods, quality, line=run.line.spec, sheets=sheets)
        self._keyboard = Keyboard()
        self._driver = Driver(run)
        self._pause: PauseMenu | None = None
        self.cameras = Cameras(self._world, run, View(camera))
        self.hud = Hud(run, HudStep(hud))
        self.wants_to_quit = False
        self.seconds_simulating = 0.0

    def close(self) -> None:
        self._world.close()

    def key(self, name: str, is_down: bool) -> None:
        action = self._keyboard.action(name, is_down=is_down)
        if not is_down:
            if action:
                self._driver.release(action)
        elif action == Action.Pause and self.hud.shows_keys:
            self.hud.shows_keys = False
        elif action == Action.Pause:
            self._pause = None if self._pause else PauseMenu()
        elif action == Action.KeySheet:
            self.hud.shows_keys = not self.hud.shows_keys
        elif action == Action.HudStep:
            self.hud.next_step()
        elif action in _VIEWS:
            self.cameras.choose(_VIEWS[action])
        elif self._pause:
            self._obey(self._pause.key(name))
        elif action:
            self.cameras.nudge(action)
            self._driver.press(action)

    def click(self, across: float, down: float) -> None:
        """At shares of the picture's width and height."""
        canvas = self._display.canvas
        if self._pause and not self.hud.shows_keys:
            x, y = (across - 0.5) * canvas.width, (down - 0.5) * canvas.height
            self._obey(self._pause.click(x, y))

    def advance(self, seconds: float) -> None:
        if not self._pause:
            self.cameras.move(self._keyboard.held, seconds)
            began = time.perf_counter()
            self._driver.advance(seconds)
            self.seconds_simulating += time.perf_counter() - began

    def load_surroundings(self) -> None:
        self._world.load_around(self.cameras.camera().position)

    def compose(self, *, wait: bool) -> Frame:
        run, (width, height) = self._run, self._display.size
        camera, weather = self.cameras.camera(), run.weather
        return self._world.frame(
            camera, width / height, run.clock, weather, occupied=run.player, wait=wait
        )

    def draw(self, *, wait: bool = False) -> Work:
        """With `wait`, all scenery is built first."""
        display = self._display
        display.device.work = Work()
        self._renderer.draw(self.compose(wait=wait), display.output, display.size)
        display.canvas.begin(display.size)
        self.hud.draw(display.canvas)
        if self._pause and not self.hud.shows_keys:
            self._pause.draw(display.canvas)
        display.canvas.end()
        return display.device.work

    def _obey(self, choice: str | None) -> None:
        if choice == "resume":
            self._pause = None
        self.wants_to_quit |= choice == "quit"
