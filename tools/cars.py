"""mods/cars: seven road vehicles of no particular make. Each stands on Y = 0 and faces −Z."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from glb import write_glb
from lofts import ball

from railsim.content import Manifest, SceneryObject, save_spec
from railsim.content.catalogue import Footprint
from railsim.world_render.modelling import (
    ModelBuilder,
    Shape,
    Y,
    Z,
    block,
    box,
    lathe,
    paint,
    surface,
    tube,
)

GLASS, TRIM, TYRE = paint("#141c22", 0.08), paint("#18191b", 0.6), paint("#141414", 0.9)
ALLOY, PLATE = paint("#b4b7ba", 0.35, 0.7), paint("#e4e4de", 0.5)
HEADLAMP, TAIL_LAMP = paint("#cfd8de", 0.1, 0.4), paint("#8e1014", 0.2)


@dataclass(frozen=True)
class Car:
    """Places are metres from the nose.

    `cabin` is the foot and the top of the windscreen, then the top and the foot of the rear window.
    `pillars` divide the side windows, which end at the last one.
    """

    name: str
    colour: str
    length: float
    width: float
    height: float
    belt: float
    axles: tuple[float, float]
    wheel: float
    cabin: tuple[float, float, float, float]
    pillars: tuple[float, ...]
    floor: float = 0.19
    roof_rails: bool = False
    box_to: float = 0.0


CARS = {
    "small": Car(
        "Small car", "#a8201c", 3.6, 1.64, 1.49, 0.93, (0.68, 3.06), 0.29, (0.8, 1.5, 3.15, 3.54),
        (2.15, 2.95),
    ),
    "hatchback": Car(
        "Hatchback", "#1f4a86", 4.26, 1.79, 1.46, 0.94, (0.86, 3.5), 0.315, (1.08, 1.9, 3.62, 4.17),
        (2.45, 3.35),
    ),
    "saloon": Car(
        "Saloon", "#17181c", 4.75, 1.83, 1.44, 0.94, (0.84, 3.69), 0.33, (1.35, 2.15, 3.42, 4.15),
        (2.72, 3.55),
    ),
    "estate": Car(
        "Estate", "#a4a8ac", 4.77, 1.83, 1.47, 0.94, (0.9, 3.69), 0.325, (1.22, 2.02, 4.15, 4.69),
        (2.6, 3.5, 4.2), roof_rails=True,
    ),
    "suv": Car(
        "SUV", "#3c4a42", 4.5, 1.86, 1.67, 1.1, (0.88, 3.58), 0.365, (1.15, 1.85, 3.98, 4.42),
        (2.48, 3.35, 3.9), 0.29, True,
    ),
    "van": Car(
        "Van", "#dddedb", 5.3, 1.92, 2.0, 1.16, (0.92, 4.25), 0.34, (0.8, 1.55, 5.14, 5.26), (2.3,),
        0.25,
    ),
    "lorry": Car(
        "Lorry", "#d6a31d", 2.5, 2.1, 2.3, 1.36, (1.0, 5.0), 0.4, (0.62, 1.3, 2.44, 2.49), (2.15,),
        0.4, box_to=6.9,
    ),
}  # fmt: skip


class _Body:
    """Built with the nose at Z = 0."""

    def __init__(self, car, *, is_fine):
        self.car, self.is_fine = car, is_fine
        self.paint = paint(car.colour, 0.22, 0.25)

    def half_width(self, z):
        ends = np.maximum(1 - z / 0.75, 0) ** 2.6 * 0.3
        if not self.car.box_to:
            ends = ends + np.maximum(1 - (self.car.length - z) / 0.6, 0) ** 2.6 * 0.17
        return self.car.width / 2 - ends

    def top(self, z):
        car = self.car
        places = (0, 0.06, 0.3, car.cabin[0], car.length - 0.05, car.length)
        return np.interp(z, places, car.belt - np.array([0.3, 0.23, 0.13, 0, -0.05, 0.06]))

    def _bottom(self, z):
        car = self.car
        reach = (car.wheel + 0.05) ** 2 - min(abs(z - axle) for axle in car.axles) ** 2
        lift = 0.1 * max(1 - min(z, car.length - z) / 0.4, 0)
        return car.wheel + reach**0.5 if reach > 0 and self.is_fine else car.floor + lift

    def hull(self):
        car = self.car
        places = [0, 0.06, 0.3, car.cabin[0], car.length - 0.3, car.length - 0.05, car.length]
        if self.is_fine:
            arch = np.array([1.01, *np.cos(np.linspace(0.1, np.pi - 0.1, 7)), -1.01])
            places += [
                0.16,
                *(axle + step * (car.wheel + 0.05) for axle in car.axles for step in arch),
            ]
        rows = []
        for z in sorted(place for place in places if place <= car.length):
            x, low, top = self.half_width(z), self._bottom(z), self.top(z)
            waist = max(top - 0.3, low + 0.01)
            half = [
                (x - 0.03 * (waist - low) / 0.4, low),
                (x, waist),
                (x - 0.015, max(top - 0.1, waist + 0.01)),
            ]
            half += [(x - 0.08, top - 0.01), (x * 0.55, top + 0.035)]
            # The lowest point is given twice, which makes the sill a sharp edge.
            half = [half[0], *(half if self.is_fine else half[::3])]
            rows.append([(*point, z) for point in (*half, *((-a, b) for a, b in half[::-1]))])
        nose, tail = (np.array(rows[end]) for end in (0, -1))
        ends = [
            row * (0, 0, 1) + (0, row[:, 1].mean(), way)
            for row, way in ((nose, -0.05), (tail, 0.03))
        ]
        inner = car.width / 2 - 0.25
        well = block((-inner, car.floor, 0.25), (inner, car.belt - 0.22, car.length - 0.2), TRIM)
        return surface([ends[0], *rows, ends[1]], self.paint, closed=True) + well

    def _roof(self, z):
        car = self.car
        foot, brow, crown, end = car.cabin
        places = (foot, (foot + brow) / 2, brow, brow + 0.35, crown - 0.3, crown, end)
        rise = car.height - car.belt
        heights = car.belt + rise * np.array([0, 0.5, 0.9, 1, 0.99, 0.93, 0.05 / rise]) - 0.04
        return np.interp(z, places, heights)

    def _side(self, z, share, out=0.0):
        """A point of the right side of the cabin, `share` of the way up."""
        low = self.top(z) - 0.04
        y = low + (max(self._roof(z), low) - low) * share
        lean = 0.15 if self.car.height > 1.9 else 0.33
        return self.half_width(z) - 0.055 - lean * (y - low) + out, y, z

    def _across(self, z, reach=1.0, out=0.0):
        """Points of the cabin's top, from right to left."""
        x, y, _ = self._side(z, 1)
        shares = np.array([1, 0.85, 0.45, 0, -0.45, -0.85, -1]) * reach
        bow = np.interp(z, self.car.cabin, (-0.12, -0.05, 0.03, 0.02))
        return [
            (x * s, y + 0.05 * (1 - s**4) + out, z + bow * (1 - s**2) + np.sign(bow) * out)
            for s in shares
        ]

    def cabin(self):
        car = self.car
        foot, brow, crown, end = car.cabin
        places = sorted({foot, (foot + brow) / 2, brow, brow + 0.35, crown - 0.3, crown, end})
        rows = [[self._side(z, 0), *self._across(z)] for z in places]
        shape = surface([[*row, np.multiply(row[0], (-1, 1, 1))] for row in rows], self.paint)

        def between(start, stop):
            return [start, *(z for z in places if start < z < stop), stop]

        screens = [(foot + 0.04, brow - 0.04)]
        screens += [(crown + 0.05, end - 0.07)] if car.height < 1.9 else []
        for start, stop in screens:
            shape += surface([self._across(z, 0.9, 0.012) for z in between(start, stop)], GLASS)

        def window(start, stop, material, out, margin):
            shares = (0.12 + margin, 0.9 - margin)
            grid = [[self._side(z, share, out) for share in shares] for z in between(start, stop)]
            return surface(grid, material).on_both_sides()

        shape += window(foot + 0.22, car.pillars[-1], TRIM if self.is_fine else GLASS, 0.006, 0)
        for start, stop in pairwise((foot + 0.25, *car.pillars)) if self.is_fine else ():
            shape += window(start + 0.04, stop - 0.04, GLASS, 0.011, 0.03)
        return shape

    def wheels(self):
        car, radius = self.car, self.car.wheel
        rim = 0.68 * radius
        if self.is_fine:
            tread = [(0, -0.2), (radius, -0.2), (radius, -0.03), (radius - 0.03, 0), (rim, 0)]
            wheel = lathe(tread, TYRE, 16) + lathe([(rim, -0.03), (0, -0.03)], TRIM, 16)
            wheel += lathe([(rim, 0.002), (rim - 0.03, -0.01)], ALLOY, 16)
            spoke = box((0.055, rim, 0.02), ALLOY, (0, rim / 2 - 0.01, -0.015))
            wheel += Shape.join(spoke.turned(Z, 72 * n) for n in range(5))
        else:
            wheel = lathe([(radius, -0.2), (radius, 0.012), (rim, 0.012)], TYRE, 8)
            wheel += lathe([(rim, 0.012), (0, 0.012)], ALLOY, 8)
        places = [(car.width / 2 - 0.01, radius, axle) for axle in car.axles]
        return wheel.turned(Y, 90).at_each(places).on_both_sides()

    def lamps(self):
        car, sides = self.car, 10 if self.is_fine else 4
        x, y = self.half_width(0.12), self.top(0.12) - 0.075
        shape = ball((x - 0.17, y, 0.15), (0.2, 0.06, 0.17), HEADLAMP, sides, 3)
        if not car.box_to:
            x, y = self.half_width(car.length - 0.1), car.belt - 0.12
            radii = (0.07, 0.2, 0.11) if car.height > 1.9 else (0.22, 0.065, 0.12)
            shape += ball((x + 0.015 - radii[0], y, car.length - 0.085), radii, TAIL_LAMP, sides, 4)
        return shape.on_both_sides()

    def details(self):
        car, nose = self.car, self.top(0)
        shape = ball((0, nose - 0.03, 0.03), (0.36, 0.055, 0.075), TRIM, 10, 4)
        shape += ball((0, car.floor + 0.17, 0.04), (0.56, 0.07, 0.085), TRIM, 10, 4)
        shape += box((0.52, 0.11, 0.02), PLATE, (0, nose - 0.16, -0.05))
        if not car.box_to:
            shape += box((0.52, 0.11, 0.02), PLATE, (0, car.belt - 0.3, car.length + 0.025))
            shape += ball((0, car.floor + 0.13, car.length - 0.07), (0.72, 0.07, 0.11), TRIM, 10, 4)
        x, z = car.width / 2, car.cabin[0] + 0.42
        side = ball((x + 0.04, car.belt + 0.08, z), (0.11, 0.06, 0.045), self.paint, 6, 3)
        doors = [each for each in car.pillars[:2] if each < car.axles[1] - 0.1]
        for z in (car.cabin[0] + 0.3, *doors):
            low, top = self._bottom(z) + 0.02, self.top(z)
            seam = [(x - 0.028, low), (x, max(top - 0.3, low + 0.01)), (x - 0.015, top - 0.1)]
            side += tube([(*point, z) for point in seam], 0.005, TRIM, 3)
        for z in doors:
            side += box((0.03, 0.03, 0.18), TRIM, (x - 0.005, self.top(z) - 0.15, z - 0.18))
        if car.roof_rails:
            ends = (
                car.cabin[1] + 0.15,
                car.cabin[1] + 0.35,
                car.cabin[2] - 0.3,
                car.cabin[2] - 0.1,
            )
            rail = [
                np.add(self._side(z, 1), (-0.07, up, 0))
                for z, up in zip(ends, (0.02, 0.07, 0.07, 0.02), strict=True)
            ]
            side += tube(rail, 0.017, TRIM, 4)
        return shape + side.on_both_sides()

    def cargo_box(self):
        start, end = self.car.length + 0.05, self.car.box_to
        shape = block((-1.12, 0.95, start), (1.12, 3.15, end), paint("#d9dad6", 0.45))
        shape += block((-0.45, 0.45, start - 0.2), (0.45, 0.95, end - 0.1), TRIM)
        shape += block((-1.05, 0.45, end - 0.1), (1.05, 0.62, end), TRIM)
        side = block((1.1, 0.92, start), (1.135, 1.04, end + 0.01), ALLOY)
        side += block((1.1, 3.08, start), (1.135, 3.16, end + 0.01), ALLOY)
        side += box((0.08, 2.2, 0.08), ALLOY).at_each(
            [(1.1, 2.05, start + 0.03), (1.1, 2.05, end - 0.03)]
        )
        side += block((0.6, 0.42, start + 0.4), (1.02, 0.85, start + 1.5), TRIM)
        side += block((0.55, 0.84, 4.5), (1.08, 0.9, 5.5), TRIM)
        side += box((0.3, 0.1, 0.02), TAIL_LAMP, (0.85, 0.54, end + 0.005))
        return shape + side.on_both_sides() + box((0.03, 2.1, 0.02), TRIM, (0, 2.05, end))


def model_of(car):
    builder = ModelBuilder()
    for level in range(2):
        body = _Body(car, is_fine=level == 0)
        shape = body.hull() + body.cabin() + body.wheels() + body.lamps()
        shape += body.details() if level == 0 else Shape()
        shape += body.cargo_box() if car.box_to else Shape()
        builder.add(f"car_LOD{level}", shape.moved(z=-(car.box_to or car.length) / 2))
    return builder.build()


def write(root):
    folder = root / "mods" / "cars"
    (folder / "objects").mkdir(parents=True, exist_ok=True)
    description = "Road vehicles to park beside the line. Made by tools/cars.py."
    save_spec(
        folder / "mod.ron",
        Manifest(id="cars", name="Cars", version="1.0", author="railsim", description=description),
    )
    for key, car in CARS.items():
        write_glb(model_of(car), folder / "assets" / f"{key}.glb")
        spec = SceneryObject(
            name=car.name,
            model=f"cars/assets/{key}.glb",
            lod_distances=(70.0, 900.0),
            footprint=Footprint(
                length=car.box_to or car.length, width=2.27 if car.box_to else car.width
            ),
            tags=("lorry",) if car.box_to else ("car",),
        )
        save_spec(folder / "objects" / f"{key}.ron", spec)
