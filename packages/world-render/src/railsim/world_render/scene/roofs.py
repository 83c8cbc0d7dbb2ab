"""The six shapes of roof. The ridge runs along X."""

from itertools import pairwise

import numpy as np

from railsim.content.scenery import RoofStyle
from railsim.world_render.scene.masonry import Faces, Finish, Point

_OVERHANG, _THICKNESS, _PARAPET = 0.45, 0.16, 0.35
_TOOTH = 7.0
# A mansard's steep part ends this far up the roof.
_KNEE = 0.72


def ring(x: float, z: float, y: float) -> list[Point]:
    """The corners of a centred rectangle, anticlockwise seen from above."""
    return [(-x, y, z), (x, y, z), (x, y, -z), (-x, y, -z)]


class Roof:
    """Over walls that reach to `x` and `z` each way and up to `top`."""

    def __init__(self, style: RoofStyle, x: float, z: float, top: float, rise: float) -> None:
        self._style, self._x, self._z, self._top = style, x, z, top
        self._is_hipped = style in (RoofStyle.Hip, RoofStyle.Mansard)
        self._overhang = 0.0 if style in (RoofStyle.Flat, RoofStyle.Sawtooth) else _OVERHANG
        half = min(x, z)
        if self._is_hipped:
            knee = [(min(0.3 * rise, 0.4 * half), _KNEE * rise)] * (style == RoofStyle.Mansard)
            profile = [(-_OVERHANG, 0.0), *knee, (half, rise)]
        elif style == RoofStyle.Gable:
            eaves = -rise * _OVERHANG / z
            profile = [(-z - _OVERHANG, eaves), (0.0, rise), (z + _OVERHANG, eaves)]
        elif style == RoofStyle.Shed:
            step = rise * _OVERHANG / (2 * z)
            profile = [(-z - _OVERHANG, -step), (z + _OVERHANG, rise + step)]
        elif style == RoofStyle.Sawtooth:
            cuts = np.linspace(-z, z, max(round(2 * z / _TOOTH), 2) + 1).tolist()
            profile = [(-z, 0.0), *(p for at in cuts[1:] for p in ((at - 0.01, rise), (at, 0.0)))]
        else:
            profile = [(-z, _PARAPET / 3), (z, _PARAPET / 3)]
        self._profile = profile
        """Heights over `top`: by Z, or on a hipped roof by the distance in from the walls."""
        self._curve = np.array(profile).T
        self.ridge_half_length = max(x - 0.7 * half, 0.3) if self._is_hipped else 0.8 * x

    def height_at(self, x: float, z: float) -> float:
        place = min(self._x - abs(x), self._z - abs(z)) if self._is_hipped else z
        return self._top + float(np.interp(place, self._curve[0], self._curve[1]))

    def eaves(self, side: int) -> tuple[float, float]:
        """Y and Z of the front's edge for −1, and of the back's for 1."""
        z = side * (self._z + self._overhang)
        return self.height_at(0.0, z), z + side * 0.08

    def add_to(
        self, faces: Faces, cover: Finish, wall: Finish, attic: Finish, trim: Finish, glass: Finish
    ) -> None:
        x, z, top = self._x, self._z, self._top
        if self._is_hipped:
            rings = [ring(x - inset, z - inset, top + y) for inset, y in self._profile]
            for lower, upper in pairwise(rings):
                faces.band(cover, lower, upper)
            soffit = ring(x + _OVERHANG, z + _OVERHANG, top - _THICKNESS)
            faces.band(trim, soffit, rings[0])
            faces.add(wall, *soffit[::-1])
        elif self._style == RoofStyle.Flat:
            crown, inner = ring(x, z, top + _PARAPET), ring(x - 0.3, z - 0.3, top + _PARAPET)
            deck = ring(x - 0.3, z - 0.3, top + _PARAPET / 3)
            faces.band(wall, ring(x, z, top), crown)
            faces.band(trim, crown, inner)
            faces.band(cover, inner, deck)
            faces.add(cover, *deck)
        else:
            self._add_slopes(faces, cover, trim, glass)
            self._add_gables(faces, wall, attic)

    def _add_slopes(self, faces: Faces, cover: Finish, trim: Finish, glass: Finish) -> None:
        x = self._x + 0.7 * self._overhang
        for (z0, y0), (z1, y1) in pairwise((z, y + self._top) for z, y in self._profile):
            corners = [(x, y0, z0), (-x, y0, z0), (-x, y1, z1), (x, y1, z1)]
            # Rows of tiles count from the lower edge.
            corners = corners if y1 >= y0 else corners[2:] + corners[:2]
            faces.add(glass if z1 - z0 < 0.1 else cover, *corners)
            if self._overhang:
                below = [(a, y - _THICKNESS, b) for a, y, b in corners]
                faces.band(trim, below, corners)
                faces.add(trim, *below[::-1])

    def _add_gables(self, faces: Faces, wall: Finish, attic: Finish) -> None:
        x, z, top = self._x, self._z, self._top
        if self._style == RoofStyle.Gable:
            triangles = [(-z, 0.0, z)]
        elif self._style == RoofStyle.Shed:
            triangles, y = [(-z, z, z)], self.height_at(0, z) - 0.02
            faces.add(wall, (-x, top, z), (x, top, z), (x, y, z), (-x, y, z))
        else:
            places = [place for place, _ in self._profile]
            triangles = list(zip(places[::2], places[1::2], places[2::2], strict=False))
        finish = attic if self._style == RoofStyle.Gable else wall
        for start, peak, end in triangles:
            y = self.height_at(0, peak) - 0.02
            faces.add(finish, (-x, top, start), (-x, top, end), (-x, y, peak), (-x, y, peak))
            faces.add(finish, (x, top, end), (x, top, start), (x, y, peak), (x, y, peak))
