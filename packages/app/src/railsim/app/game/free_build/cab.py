"""A train of free build, driven from its cab with every lever, as in any other run."""

from typing import TYPE_CHECKING, Final

from railsim.app.game.bindings import Action
from railsim.app.game.game import Game
from railsim.app.game.hearing import Hearing
from railsim.mod_runtime.free_build import FreeBuild
from railsim.sound import Soundscape
from railsim.world_render import FreeBuildScene, Renderer
from railsim.world_render.window.events import (
    ButtonEvent,
    ClickEvent,
    Event,
    KeyEvent,
    PointerEvent,
    ReleaseEvent,
    WheelEvent,
)

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

BRANCH_KEYS: Final = ("BracketLeft", "BracketRight")
_LEAVING: Final = (Action.Pause, Action.Map, Action.Autopilot)
# They would leave the train, or take the world back without what was built in it.
_UNUSED: Final = (Action.Rewind, Action.TakeOver, Action.CameraWalk, Action.CameraFly)


class Cab:
    """The scene, the renderer and the sounds are lent to it, and outlive it."""

    def __init__(
        self,
        shell: "Shell",
        world: FreeBuild,
        train: str,
        lent: tuple[FreeBuildScene, Renderer, Soundscape | None],
    ) -> None:
        self._shell, self._world, (scene, renderer, sounds) = shell, world, lent
        run = world.enter_cab(train)
        self.game = Game(
            run,
            shell.display,
            scene.quality,
            world=scene,
            keymap=shell.keymap,
            hearing=Hearing(run, sounds) if sounds else None,
            renderer=renderer,
        )
        self.game.hud.step, self.game.hud.shows_the_score = shell.settings["hud"], False
        self.game.cameras.look_speed = shell.settings["look_speed"]

    def close(self) -> None:
        self.game.driver.let_go()
        self._world.simulation.after_tick.clear()

    def handle(self, event: Event) -> bool:
        """False if the player wants to leave."""
        game, shell = self.game, self._shell
        action = shell.hands.meaning(event)
        match event:
            case PointerEvent(across, down, right, up, is_dragging):
                if is_dragging:
                    game.drag(right, up)
                game.point(across, down)
            case ClickEvent(across, down, False):
                game.point(across, down)
                shell.tell(game.click())
            case ReleaseEvent():
                game.pointer.release()
            case WheelEvent(notches) if not game.pointer.wheel(notches):
                game.cameras.zoom(notches)
            case KeyEvent(key, True, False) if key in BRANCH_KEYS and self._world.hand:
                self._world.hand.choose(left=key == BRANCH_KEYS[0])
            case KeyEvent("Escape", True, False) if game.hud.shows_keys:
                game.hud.shows_keys = False
            case KeyEvent("Escape", True, False):
                return False
            case KeyEvent() | ButtonEvent() if action and action not in _UNUSED:
                shell.hands.begin(event, action)
                shell.tell(game.press(action))
        return action not in _LEAVING
