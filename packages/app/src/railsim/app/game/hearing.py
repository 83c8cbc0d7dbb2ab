"""Puts the listener where the camera is."""

import logging

from railsim.app.game.cameras import Cameras
from railsim.mod_runtime import Run
from railsim.sound import Listener, Soundscape
from railsim.world_render import World
from railsim.world_render.scene.lightning import Strike

_INTERVAL = 0.033


class Hearing:
    """`underground` is that of the latest picture."""

    def __init__(self, run: Run, sounds: Soundscape | None = None) -> None:
        self._run = run
        self.sounds = sounds or Soundscape(run.simulation, run.mods.asset)
        self.underground = 0.0
        self._since = _INTERVAL

    def advance(self, seconds: float, world: World, cameras: Cameras) -> None:
        self._since += seconds
        if self._since < _INTERVAL:
            return
        run, camera, self._since = self._run, cameras.camera(), 0.0
        weather, second = run.weather.conditions, int(run.simulation.time)
        if weather.strikes_per_minute and (
            strike := Strike.in_second(second, weather.strikes_per_minute)
        ):
            self.sounds.strike(second, strike.distance)
        ear, right = world.site.to_ecef([camera.position, camera.position + camera.axes[:, 0]])
        cab = run.player if run.is_driving or not cameras.walker else None
        listener = Listener(
            ear, right - ear, cab, cameras.rides, cameras.is_indoors, self.underground
        )
        self.sounds.update(listener, weather)
        while self.sounds.warnings:
            logging.getLogger(__name__).warning("%s", self.sounds.warnings.pop(0))
