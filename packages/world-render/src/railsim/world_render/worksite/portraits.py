"""A mod's object or signal alone in a picture, for a catalogue."""

from collections.abc import Collection
from datetime import UTC, datetime

import numpy as np

from railsim.sim_core.signalling import Addons
from railsim.world_render.scene.almanac import Almanac
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.daylight import Daylight
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.objects import Catalogue
from railsim.world_render.scene.quality import Quality
from railsim.world_render.scene.rig import Rig
from railsim.world_render.scene.season import Season
from railsim.world_render.signals import assembly

_MOMENT = datetime(2026, 6, 21, 9, 30, tzinfo=UTC)
_TOWARDS_THE_CAMERA = np.array([0.5, 0.12, 0.86])
_FIELD_OF_VIEW = 38.0


class Portraits:
    """The methods raise `InputError` for a model that cannot be read."""

    def __init__(self, library: Library, quality: Quality) -> None:
        self._library, self._catalogue, self._quality = library, Catalogue(library), quality
        almanac = Almanac.at(_MOMENT, 48.0, 10.0)
        self._light = Daylight.under(almanac, cloud_cover=0.0, sight=40_000.0, rain_mm_h=0.0)

    def of_object(self, key: str) -> Frame:
        return self._of(self._catalogue.looks(key, Season.of(_MOMENT)).rig, ())

    def of_signal_model(self, key: str, lamps: Collection[str] = ()) -> Frame:
        library = self._library
        built = assembly.from_parts(
            library.mods.signal_model(key), Addons(), library.model, library.warn
        )
        return self._of(built.rig, lamps)

    def _of(self, rig: Rig, lamps: Collection[str]) -> Frame:
        points = rig.mesh.geometry.vertices[:, :3].astype(float)
        low, high = points.min(axis=0, initial=0.0), points.max(axis=0, initial=0.0)
        middle, radius = (low + high) / 2, max(float((high - low).max()) / 2, 0.2)
        eye = middle + _TOWARDS_THE_CAMERA * radius * 3.5
        camera = Camera.looking_at(eye, middle, field_of_view=_FIELD_OF_VIEW)
        frame = Frame(camera, self._light, quality=self._quality, season=Season.of(_MOMENT))
        rig.draw(frame, np.eye(4)[None], np.array([[float(name in lamps) for name in rig.sources]]))
        return frame
