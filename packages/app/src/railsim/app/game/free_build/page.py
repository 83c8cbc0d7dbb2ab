"""The game of free build: events go in, frames come out."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Final

import numpy as np

from railsim.app.game.bindings import Action
from railsim.app.game.free_build.atlas import Atlas
from railsim.app.game.free_build.cab import BRANCH_KEYS, Cab
from railsim.app.game.free_build.markings import Markings
from railsim.app.game.free_build.panels import RATES, Box, Panels
from railsim.app.game.free_build.pause import BuildPause
from railsim.app.game.free_build.pen import Pen
from railsim.app.game.free_build.saves import is_an_autosave, new_file
from railsim.app.game.free_build.tools import Tool, Toolbox
from railsim.app.game.free_build.view import View
from railsim.app.game.menu import look
from railsim.app.game.menu.page import Page
from railsim.content.editing import EditError
from railsim.i18n import translate
from railsim.mod_runtime.free_build import FreeBuild, Point, save_world
from railsim.schema import InputError
from railsim.sim_core.operations.weather import PRESETS, WeatherPreset
from railsim.sound import Listener, Soundscape
from railsim.world_render import Canvas, FreeBuildScene, Renderer
from railsim.world_render.window.events import (
    ClickEvent,
    Event,
    KeyEvent,
    PointerEvent,
    ReleaseEvent,
    WheelEvent,
)

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_SKY: Final = PRESETS[WeatherPreset.Clear]
_PAN_SPEED, _TURN_RATE, _DEGREES_PER_UNIT = 620.0, 90.0, 0.25
_A_CLICK: Final = 5.0
_ARROWS: Final = {"ArrowUp": 1j, "ArrowDown": -1j, "ArrowLeft": -1, "ArrowRight": 1}
_WASD: Final = {"KeyW": 1j, "KeyS": -1j, "KeyA": -1, "KeyD": 1}
_NOWHERE: Final = (-1.0, -1.0)


class BuildPage(Page):
    """`file` is where the world came from. `rate` is how fast time runs, 0 for not at all."""

    has_a_scene = True

    def __init__(
        self,
        shell: "Shell",
        world: FreeBuild,
        scene: FreeBuildScene,
        sounds: Soundscape | None = None,
        file: Path | None = None,
    ) -> None:
        super().__init__(shell)
        self.world, self._scene, self._sounds = world, scene, sounds
        self.mixer = sounds.mixer if sounds else None
        stations = world.blueprint.stations
        self.view = View(
            world.country, stations[0].middle.point if stations else world.country.home
        )
        self.tools = Toolbox(world)
        self.rate, self._rate_before = 1, 1
        self.follows = False
        self.pointer: Point = _NOWHERE
        self.cab: Cab | None = None
        self.atlas = Atlas(world.country.landscape, shell.display.canvas)
        self._renderer = Renderer(shell.display.device, scene.quality)
        self._markings, self._boxes = Markings(world, self.tools), list[Box]()
        self._pressed_at: Point | None = None
        self._has_dragged = False
        self._autosave = file if file and is_an_autosave(file) else None
        self._saved, self._unsaved_seconds = self._moment, 0.0
        self._goals_reached = {goal.name for goal in world.ledger.goals if goal.is_reached}

    def close(self) -> None:
        try:
            self.autosave()
        except InputError as error:
            logging.getLogger(__name__).warning("%s", error)
        self.atlas.close()
        self._scene.close()
        self._renderer.close()

    # Saving

    @property
    def _moment(self) -> object:
        return self.world.blueprint, self.world.simulation.step_count, len(self.world.trains)

    @property
    def has_unsaved_progress(self) -> bool:
        is_built_on = self.world.blueprint.edges or self.world.blueprint.plants
        return bool(is_built_on) and self._moment != self._saved

    def save(self) -> None:
        self._write(new_file(self.shell.saves, self.world.settings.name, is_automatic=False))
        self.shell.tell(translate("told-saved", kind="manual"))

    def autosave(self) -> None:
        """Always to the same file, which is never one that the player saved."""
        self._unsaved_seconds = 0.0
        if self.shell.autosaves and self.has_unsaved_progress:
            name = self.world.settings.name
            self._autosave = self._autosave or new_file(self.shell.saves, name, is_automatic=True)
            self._write(self._autosave)

    def _write(self, file: Path) -> None:
        save_world(self.world, file)
        self._saved, self._unsaved_seconds = self._moment, 0.0

    # Commands, of the panels and of keys

    def set_rate(self, rate: int) -> None:
        self.rate, self._rate_before = rate, self.rate or self._rate_before

    def switch_view(self) -> None:
        self.view.show_map(not self.view.is_map)

    def undo(self) -> None:
        if self.tools.draft:
            self.tools.draft.pop()
        else:
            self.tools.choose(self.tools.tool)
            self.world.undo()

    def select(self, train: str) -> None:
        """A second time, the view goes to it. While driving, it is the one to drive."""
        self.follows |= train == self.tools.selected
        self.tools.choose(Tool.Select)
        self.tools.selected = train
        if self.world.hand:
            self.world.drive(train)

    def select_the_next(self) -> None:
        if names := [train.number for train in self.world.trains]:
            after = names.index(self.tools.selected) + 1 if self.tools.selected in names else 0
            self.select(names[after % len(names)])
            self.follows = True

    def drop_stop(self, number: int) -> None:
        if name := self.tools.selected:
            stops = self.world.traffic.orders_of(self.world.train(name)).stops
            known = self.world.layout.platforms
            self.world.schedule(
                name, [s for n, s in enumerate(stops) if n != number and s in known]
            )

    def switch_following(self) -> None:
        self.follows = not self.follows

    def switch_driving(self) -> None:
        self.world.drive(None if self.world.hand else self.tools.selected)
        if self.world.hand:
            self.tools.choose(Tool.Select)
            self.follows, self.rate = True, 1

    def enter_cab(self) -> None:
        if self.tools.selected:
            lent = self._scene, self._renderer, self._sounds
            self._scene.follow()
            self._scene.keep_level_at(self.world.middle_of(self.world.train(self.tools.selected)))
            self.cab = Cab(self.shell, self.world, self.tools.selected, lent)

    def leave_cab(self) -> None:
        if self.cab:
            self.cab.close()
            self.world.drive(None)
            self.cab, self.follows, self.rate = None, True, 1

    def remove_train(self) -> None:
        if self.tools.selected:
            self.world.remove_train(self.tools.selected)

    # Events

    def handle(self, event: Event) -> bool:
        with self._telling():
            if self.shell.hands.meaning(event) == Action.QuickSave:
                self.save()
            elif self.cab is None:
                self._handle_outside(event)
            elif isinstance(event, ClickEvent) and (
                spot := self._spot_at(event.across, event.down)
            ):
                spot.click()
            elif not self.cab.handle(event):
                self.leave_cab()
        if self.tools.selected not in [train.number for train in self.world.trains]:
            self.tools.selected = None
        return True

    def release(self, action: Action) -> None:
        if self.cab:
            self.cab.game.driver.release(action)

    @contextmanager
    def _telling(self) -> Iterator[None]:
        try:
            yield
        except EditError as error:
            self.shell.tell(str(error))

    def _handle_outside(self, event: Event) -> None:
        match event:
            case PointerEvent(across, down, is_dragging=is_dragging):
                self._move_the_pointer(self._on_the_canvas(across, down), is_dragging=is_dragging)
            case ClickEvent(across, down, False):
                self.pointer = self._on_the_canvas(across, down)
                if spot := self._spot_at(across, down):
                    spot.click()
                elif not self._is_over_a_panel:
                    self._pressed_at, self._has_dragged = self.pointer, False
                    self._hover()
                    self.tools.grab()
            case ReleaseEvent() if self._pressed_at:
                self._pressed_at = None
                if self._has_dragged and self.tools.dragged is not None:
                    self._hover()
                    self.tools.drop()
                elif not self._has_dragged:
                    self.tools.click()
            case WheelEvent(notches):
                middle = self.view.size[0] / 2, self.view.size[1] / 2
                is_free = not self.follows and self.pointer != _NOWHERE
                self.view.zoom(notches, self.pointer if is_free else middle)
            case KeyEvent(key, True, False) if command := self._commands().get(key):
                command()

    def _commands(self) -> dict[str, Callable[[], object]]:
        view, tools, hand = self.view, self.tools, self.world.hand
        faster = RATES[min(RATES.index(self.rate) + 1, len(RATES) - 1)]
        slower = RATES[max(RATES.index(self.rate) - 1, 0)]
        middle = view.size[0] / 2, view.size[1] / 2
        commands: dict[str, Callable[[], object]] = {
            "Escape": self._step_back,
            "KeyM": self.switch_view,
            "Tab": self.select_the_next,
            "KeyF": self.switch_driving,
            "KeyC": self.enter_cab,
            "Space": lambda: self.set_rate(0 if self.rate else self._rate_before),
            "Period": lambda: self.set_rate(faster),
            "Comma": lambda: self.set_rate(slower),
            "PageUp": lambda: view.zoom(2, middle),
            "PageDown": lambda: view.zoom(-2, middle),
            "Home": lambda: view.look_at(self.world.country.home),
        }
        if hand:
            return commands | {
                "KeyA": lambda: hand.choose(left=True),
                "KeyD": lambda: hand.choose(left=False),
            }
        commands |= {"Enter": tools.finish, "KeyU": self.undo, "Backspace": self.undo}
        if "Ctrl" in self.shell.hands.modifiers:
            # By the letter on the key, which is where people look for it.
            keys = (key for key in ("KeyY", "KeyZ") if self.shell.keymap.name(key) == "Z")
            commands |= dict.fromkeys(keys, self.undo)
        return commands | {tool.value: partial(tools.choose, tool) for tool in Tool}

    def _step_back(self) -> None:
        if self.world.hand:
            self.world.drive(None)
        elif not self.tools.cancel():
            self.shell.open(BuildPause(self))

    def _on_the_canvas(self, across: float, down: float) -> Point:
        return across * self.view.size[0], down * self.view.size[1]

    @property
    def _is_over_a_panel(self) -> bool:
        x, y = self.pointer
        return any(
            a <= x < a + width and b <= y < b + height for a, b, width, height in self._boxes
        )

    def _move_the_pointer(self, to: Point, *, is_dragging: bool) -> None:
        (right, down), self.pointer = np.subtract(to, self.pointer).tolist(), to
        if self._pressed_at:
            self._has_dragged |= math.dist(to, self._pressed_at) > _A_CLICK
            if self._has_dragged and self.tools.dragged is None:
                self.view.pan(-right, down)
                self.follows = False
        elif is_dragging and not self._is_over_a_panel:
            self.view.turn(-right * _DEGREES_PER_UNIT, down * _DEGREES_PER_UNIT)

    def _hover(self) -> None:
        is_idle = self.world.hand or self.pointer == _NOWHERE or self._is_over_a_panel
        point = (
            None if is_idle else self.view.ground_at(self.pointer, self.world.layout.track.courses)
        )
        self.tools.hover(point, self.view.scale)

    # Frames

    def update(self, seconds: float) -> None:
        if self.cab and self.world.hand is None:
            self.leave_cab()
        if self.cab:
            self.cab.game.advance(seconds, self.shell.hands)
        else:
            self._follow_the_keys(seconds)
            self.world.advance(seconds * self.rate)
            self._follow_the_train()
            self._hover()
            self._listen()
        self._announce_goals()
        self._unsaved_seconds += seconds
        if self._unsaved_seconds >= 60 * self.shell.settings["autosave_minutes"]:
            self.autosave()

    def _follow_the_keys(self, seconds: float) -> None:
        keys, hand = self.shell.hands.keys, self.world.hand
        if hand:
            hand.push(("KeyW" in keys) - ("KeyS" in keys))
        moves = _ARROWS if hand else _ARROWS | _WASD
        if way := sum(moves[key] for key in keys & moves.keys()) * _PAN_SPEED * min(seconds, 0.3):
            self.view.pan(way.real, way.imag)
            self.follows = False
        self.view.turn((("KeyE" in keys) - ("KeyQ" in keys)) * _TURN_RATE * seconds)

    def _follow_the_train(self) -> None:
        chosen = (train for train in self.world.trains if train.number == self.tools.selected)
        if (train := next(chosen, None)) is None:
            self.follows, self.tools.selected = False, None
        elif self.follows:
            self.view.look_at(self.world.middle_of(train))

    def _listen(self) -> None:
        if self._sounds:
            camera, site = self.view.camera(self._scene.site), self._scene.site
            ear, right = site.to_ecef([camera.position, camera.position + camera.axes[:, 0]])
            self._sounds.follow(self.world.simulation)
            self._sounds.update(Listener(ear, right - ear), _SKY)

    def _announce_goals(self) -> None:
        for goal in self.world.ledger.goals:
            if goal.is_reached and goal.name not in self._goals_reached:
                self._goals_reached.add(goal.name)
                text = translate(f"build-goal-{goal.name}", target=goal.target)
                self.shell.tell(translate("build-goal-reached", goal=text))

    def draw_scene(self, *, wait: bool) -> None:
        display, view, scene = self.shell.display, self.view, self._scene
        scene.quality = self._renderer.quality = self.shell.settings.quality
        view.farthest_in_3d = 0.6 * scene.quality.view_distance
        view.size = Canvas.extent(display.size)
        if view.is_map and not self.cab:
            self.atlas.stream(view, wait=wait)
            return
        scene.follow()
        if self.cab:
            self.cab.game.draw_world(wait=wait)
            return
        x, y = view.focus.tolist()
        scene.keep_level_at((x, y))
        camera, (width, height) = view.camera(scene.site), display.size
        scene.load_around(camera.position - camera.axes[:, 2] * view.distance)
        frame = scene.frame(camera, width / height, self.world.clock, _SKY, wait=wait)
        self._renderer.draw(frame, display.output, display.size)

    def draw_backdrop(self, canvas: Canvas) -> None:
        if self.view.is_map and not self.cab:
            self.atlas.draw(self.view)
        if not self.cab:
            self._markings.draw(Pen(canvas, self.view), shows_track=self._scene.is_outdated)

    def draw(self, canvas: Canvas) -> None:
        panels = Panels(self, canvas)
        if self.cab is None:
            panels.draw()
        elif hand := self.world.hand:
            self.cab.game.draw_hud(self.shell.now)
            if not self.cab.game.hud.shows_keys:
                look.panel(canvas, 16, 80, 208, 88)
                panels.fork(hand, 26, 80, BRANCH_KEYS)
        self._boxes = panels.boxes
