"""A run on a display: actions go in, frames come out."""

import time
from collections.abc import Iterable
from pathlib import Path

from railsim.app.client import RemoteRun
from railsim.app.game import boarding
from railsim.app.game.bindings import Action
from railsim.app.game.cameras import FLYING_KEYS, Cameras, View
from railsim.app.game.driving import Driver
from railsim.app.game.hands import Hands
from railsim.app.game.hearing import Hearing
from railsim.app.game.hud import Hud
from railsim.app.game.hud.tooltip import draw_tooltip
from railsim.app.game.keymap import Keymap
from railsim.app.game.logbook import Logbook
from railsim.app.game.pointing import Pointer
from railsim.app.game.settings import HudStep
from railsim.content.catalogue import Role
from railsim.content.elevation import Sheet
from railsim.i18n import translate
from railsim.mod_runtime import Run, Screens
from railsim.sim_core import Train
from railsim.world_render import Display, Frame, Quality, Renderer, ScreenPainter, Work, World

RATES = (1, 2, 4, 8, 16, 32)
REWIND_SECONDS = 30.0
_VIEWS = {
    Action.CameraCab: View.Cab,
    Action.CameraOutside: View.Outside,
    Action.CameraLineside: View.Lineside,
    Action.CameraWalk: View.Walk,
    Action.CameraFly: View.Fly,
}


def world_of(run: Run, quality: Quality, sheets: Iterable[Sheet] = ()) -> World:
    """It needs no OpenGL, so any thread can build it."""
    return World(
        run.simulation, run.mods, quality, line=run.line.spec, sheets=sheets, seed=run.seed
    )


class Game:
    """`rate` is how many times as fast as the clock on the wall it runs."""

    def __init__(
        self,
        run: Run,
        display: Display,
        quality: Quality,
        *,
        camera: str = "cab",
        hud: str = "full",
        world: World | None = None,
        keymap: Keymap | None = None,
        hearing: Hearing | None = None,
        renderer: Renderer | None = None,
    ) -> None:
        self.run, self._display, self._quality = run, display, quality
        self.remote = run if isinstance(run, RemoteRun) else None
        """The run again, if it is a server's."""
        self.world = world or world_of(run, quality)
        self._renderer = renderer or Renderer(display.device, quality)
        self.driver = Driver(run)
        self.pointer = Pointer(run, self.world, self.driver)
        self._screens, self._painter = Screens(run), ScreenPainter(display.device, display.canvas)
        self.logbook = Logbook(run)
        self.cameras = Cameras(self.world, run, View(camera))
        self.hud = Hud(run, HudStep(hud.title()), keymap or Keymap())
        self.hearing = hearing
        bodies = (key for key, one in run.mods.characters.items() if Role.Player in one.roles)
        self.character = next(bodies, None)
        self.rate = 1
        self.seconds_simulating = 0.0
        self._train = run.player
        if not run.replay:
            self.driver.let_go()

    def close(self) -> None:
        if self.remote:
            self.remote.close()
        self.world.close()
        self._renderer.close()

    def set_quality(self, quality: Quality) -> None:
        if quality != self._quality:
            self._quality = self._renderer.quality = self.world.quality = quality

    def press(self, action: Action) -> str:
        """Returns what to tell the player, if anything."""
        match action:
            case Action.KeySheet:
                self.hud.shows_keys = not self.hud.shows_keys
            case Action.Diagnostics:
                self.hud.shows_diagnostics = not self.hud.shows_diagnostics
            case Action.Autopilot:
                return self.switch_autopilot()
            case Action.TakeOver:
                self.driver.let_go()
                is_seated = boarding.take_the_desk(self.run, self.world, self.cameras.walker)
                # A server's answer takes a moment, and `advance` sees it.
                if is_seated and not self.remote:
                    self._take_a_seat()
            case Action.Rewind:
                return self.rewind(REWIND_SECONDS)
            case Action.TimeFaster | Action.TimeSlower:
                index = RATES.index(self.rate) + (1 if action == Action.TimeFaster else -1)
                return self.set_rate(RATES[min(max(index, 0), len(RATES) - 1)])
            case _ if action in _VIEWS:
                return self.choose_view(_VIEWS[action])
            case _:
                self.cameras.nudge(action)
                if not (self.cameras.walker or self.driver.press(action)):
                    return self._why_not()
        return ""

    def point(self, across: float, down: float) -> None:
        """At shares of the picture from its top left; on foot, always at the crosshair."""
        cameras, (width, height) = self.cameras, self._display.size
        is_in_the_cab = cameras.is_indoors and cameras.rides is self.run.player
        place = ((across - 0.5) * width / height, 0.5 - down)
        camera = cameras.camera() if is_in_the_cab and not self.hud.shows_keys else None
        self.pointer.point(camera, (0.0, 0.0) if cameras.view == View.Walk else place)

    def click(self) -> str:
        return "" if self.pointer.press() else self._why_not()

    def drag(self, right: float, up: float) -> None:
        """By so many pixels: the control that is held, or else the view."""
        if self.pointer.is_holding:
            self.pointer.drag(right / self._display.size[1], up / self._display.size[1])
        else:
            self.cameras.drag(right, up)

    def _why_not(self) -> str:
        if self.run.is_driving:
            return translate("autopilot-has-it", key=self.hud.keymap.label(Action.Autopilot))
        return translate("not-your-train", key=self.hud.keymap.label(Action.TakeOver))

    def choose_view(self, view: View) -> str:
        self.cameras.choose(view)
        self.pointer.point(None, self.pointer.place)
        keymap = self.hud.keymap
        keys = [keymap.name(key) for key in FLYING_KEYS]
        if self.cameras.view == View.Walk:
            self.driver.let_go()
            door, back = keymap.name("KeyE"), keymap.label(Action.CameraCab)
            return translate("walking", keys=" ".join(keys[:4]), door=door, back=back)
        if self.cameras.view == View.Cab and self.cameras.walker:
            return translate("not-aboard", key=keymap.label(Action.CameraWalk))
        return translate("flying", keys=" ".join(keys)) if self.cameras.view == View.Fly else ""

    def use_the_door(self) -> str:
        walker = self.cameras.walker
        return boarding.use_the_door(self.run, walker) if walker else ""

    def switch_autopilot(self) -> str:
        self.driver.let_go()
        self.run.autopilot = wanted = not self.run.autopilot
        self.driver.let_go()
        is_on = wanted if self.run.is_driving else self.run.autopilot
        return translate("autopilot-on" if is_on else "autopilot-off")

    def set_rate(self, rate: int) -> str:
        if self.remote:
            return translate("net-server-decides")
        self.rate = rate
        return translate("time-rate", rate=rate)

    def rewind(self, seconds: float) -> str:
        if self.remote:
            return translate("net-server-decides")
        before, self.rate = self.run.simulation.time, 1
        self.run.rewind(seconds)
        self.logbook.forget_the_future()
        self._take_a_seat()
        return translate("rewound", seconds=round(before - self.run.simulation.time))

    def follow_the_player(self, *, was_driving: bool) -> None:
        """To the desk, if a train has been taken over."""
        if self.run.player is not self._train or (self.run.is_driving and not was_driving):
            self._take_a_seat()

    def _take_a_seat(self) -> None:
        self._train = self.run.player
        if self.cameras.walker:
            self.cameras.walker = None
            self.cameras.choose(View.Cab)
        self.driver.let_go()
        self.hud.start_afresh()

    def save(self, file: Path) -> None:
        self.logbook.attach()
        self.run.save(file)

    def advance(self, seconds: float, hands: Hands | None = None) -> None:
        """`hands` is `None` while a page has the keys and sticks."""
        self.driver.hold_levers(hands.levers if hands and not self.cameras.walker else {})
        incidents, began = len(self.logbook.incidents), time.perf_counter()
        was_driving = self.run.is_driving
        self.driver.advance(seconds * self.rate)
        if self.remote:
            self.follow_the_player(was_driving=was_driving)
        self.seconds_simulating += time.perf_counter() - began
        if len(self.logbook.incidents) > incidents:
            self.rate = 1
        self.cameras.move(hands or Hands(self.hud.keymap), seconds)
        if self.hearing:
            self.hearing.advance(seconds, self.world, self.cameras)

    @property
    def _occupied(self) -> Train:
        walker = self.cameras.walker
        return (walker and walker.train) or self.run.player

    def paint_the_screens(self) -> None:
        train, pictures = self._occupied, {}
        if train.in_service and self.cameras.view != View.Lineside:
            screens = self.world.screens(train)
            pictures = dict(zip(screens, self._screens.pictures(train), strict=True))
        self._painter.show(pictures)

    def compose(self, *, wait: bool) -> Frame:
        run, (width, height) = self.run, self._display.size
        camera, weather = self.cameras.camera(), run.weather
        walker, occupied = self.cameras.walker, self._occupied
        frame = self.world.frame(
            camera, width / height, run.clock, weather, occupied=occupied, wait=wait
        )
        frame.is_indoors |= self.cameras.is_indoors
        if walker and self.character and self.cameras.view != View.Walk:
            walked = walker.walked if walker.pace else None
            self.world.draw_person(frame, self.character, walker.matrix, walked)
        if self.hearing:
            self.hearing.underground = frame.underground
        return frame

    def draw_world(self, *, wait: bool = False) -> None:
        """With `wait`, all scenery is built first."""
        display = self._display
        frame = self.compose(wait=wait)
        self.paint_the_screens()
        self._renderer.draw(frame, display.output, display.size)
        self.hud.tiles = len(frame.tiles), self.world.tiles_missing

    def draw_hud(self, now: float | None = None) -> None:
        self.hud.rate, self.hud.has_a_crosshair = self.rate, self.cameras.view == View.Walk
        self.hud.is_on_foot = self.cameras.walker is not None
        self.hud.work = self._display.device.work
        self.hud.draw(self._display.canvas, now)
        if tooltip := self.pointer.tooltip(self.hud.keymap):
            draw_tooltip(self._display.canvas, self.pointer.place, *tooltip)

    def draw(self, *, wait: bool = False) -> Work:
        """A whole frame with no menus."""
        display = self._display
        display.device.work = Work()
        self.draw_world(wait=wait)
        display.canvas.begin(display.size)
        self.draw_hud()
        display.canvas.end()
        return display.device.work
