"""A clothed body as rings of points, each point weighted to the joints that move it."""

from dataclasses import dataclass, replace

import numpy as np
from lofts import ball, loft

from people.skeleton import ANKLE, ELBOW, HIP, KNEE, SIDES, WRIST
from railsim.world_render.modelling import Shape, box, paint, surface


@dataclass(frozen=True)
class Look:
    """Colours are sRGB. `hem` is the height where the top ends; `skirt` is one with a colour."""

    female: bool
    height: float
    skin: str
    hair: str
    haircut: str
    top: str
    legs: str
    shoes: str = "#26221f"
    girth: float = 1.0
    hem: float = 0.88
    shirt: str | None = None
    short_sleeves: bool = False
    skirt: tuple[float, str] | None = None
    beard: bool = False
    glasses: bool = False
    cap: str | None = None
    scarf: str | None = None
    backpack: str | None = None
    handbag: str | None = None
    briefcase: str | None = None

    @property
    def shoulders(self):
        return (0.153 if self.female else 0.174) * (1 + self.girth) / 2


def cloth(colour):
    return paint(colour, 0.85)


def along(*chain):
    """Weights that pass from joint to joint. `chain` is `(joint, y)` from the bottom up."""
    names, heights = zip(*chain, strict=True)

    def weigh(points):
        return {
            name: np.interp(points[:, 1], heights, [float(name == other) for other in names])
            for name in names
        }

    return weigh


def rigid(joint):
    return along((joint, 0))


def _trunk_weights(points):
    """What hangs below the hips follows the legs, so that a coat swings and sits."""
    weights = along(("hips", 0.98), ("spine", 1.12), ("chest", 1.3))(points)
    hanging = np.interp(points[:, 1], [0.72, HIP + 0.04], [0.92, 0])
    right = np.interp(points[:, 0], [-0.09, 0.09], [0, 1])
    weights["hips"] = weights["hips"] - hanging
    return weights | {"thigh_left": hanging * (1 - right), "thigh_right": hanging * right}


class Body:
    """`level` is the level of detail. `parts` yields shapes, each with what weighs its points."""

    def __init__(self, look, level):
        self.look, self.level = look, level
        self.sides = (10, 6, 4, 3)[level]
        self.skin = paint(look.skin, 0.6)
        chest, waist, hips = (0.146, 0.124, 0.172) if look.female else (0.162, 0.15, 0.166)
        bust, belly = 0.014 * look.female, 0.12 * (look.girth - 1)
        self._trunk = np.array(
            [
                (0.4, hips + 0.035, 0.135, 0, 0),
                (0.8, hips + 0.012, 0.125, 0, 0.004),
                (0.92, hips, 0.116, 0, 0.008),
                (1.0, (hips + waist) / 2, 0.106 + belly, 0, 0.002 - belly),
                (1.1, waist, 0.097 + belly, 0, -0.004 - belly),
                (1.2, (chest + waist) / 2, 0.103 + belly / 2, 0, -0.004 - belly / 2),
                (1.29, chest, 0.11 + bust, 0, -0.002 - bust),
                (1.37, chest + 0.006, 0.101, 0, 0.004),
                (1.43, chest + 0.012, 0.08, 0, 0.013),
                (1.47, 0.112, 0.066, 0, 0.018),
                (1.5, 0.056, 0.054, 0, 0.018),
            ]
        ) * (1, look.girth, look.girth, 1, 1)

    def parts(self):
        yield from self._clothes()
        for side, x in SIDES.items():
            for shape, weigh in (*self._arm(side), *self._leg(side)):
                yield shape.scaled(x=x), weigh
        if self.level < 3:
            yield from self._luggage()

    def _fewer(self, rings):
        return [*rings[:-1][:: (1, 1, 2, 4)[self.level]], rings[-1]]

    def _ring(self, y, ease):
        ring = np.array([np.interp(y, self._trunk[:, 0], column) for column in self._trunk.T])
        return ring + np.array([0, ease, ease, 0, 0])

    def _garment(self, low, high, colour, ease):
        heights = [low, *(y for y in self._trunk[:, 0] if low + 0.02 < y < high - 0.01), high]
        rings = self._fewer([self._ring(y, ease) for y in heights])
        inside = [rings[0] * (1, 0.5, 0.5, 1, 1) + (0.02, 0, 0, 0, 0), rings[0]]
        sides = (16, 8, 6, 4)[self.level]
        return loft(inside * (self.level < 2) + rings, cloth(colour), sides, squareness=2.4)

    def _strip(self, heights, middles, halves, colour, ease, *, behind=False):
        """On the trunk between two heights. `middles` and `halves` give its X and half width."""
        low, high = heights
        ys = np.array([low, *(y for y in self._trunk[:, 0] if low < y < high), high])
        shares, grid = np.linspace(low, high, len(halves)), []
        for y in ys:
            _, width, depth, _, z = self._ring(y, ease)
            half, way = np.interp(y, shares, halves), -1 if behind else 1
            across = np.interp(y, heights, middles) + way * np.linspace(half, -half, 3)
            bulge = (1 - np.abs(across / width).clip(0, 1) ** 2.4) ** (1 / 2.4)
            grid.append(np.stack([across, np.full(3, y), z - way * depth * bulge], axis=1))
        return surface(grid, cloth(colour))

    def _strap(self, low, middles, half, colour):
        """Over a shoulder."""
        return Shape.join(
            self._strip((low, 1.49), middles, [half], colour, 0.015, behind=behind)
            for behind in (False, True)
        )

    def _clothes(self):
        look = self.look
        shape = self._garment(look.hem, 1.5, look.top, 0.009)
        low, colour = look.skirt or (0.83, look.legs)
        if low < look.hem:
            shape += self._garment(low, 1.0, colour, -0.002)
        if look.shirt and self.level < 3:
            shape += self._strip(
                (look.hem, 1.5), (0, 0), (0.006, 0.008, 0.045, 0.045), look.shirt, 0.014
            )
        if look.scarf and self.level < 2:
            rings = [(1.455, 0.085, 0.085), (1.49, 0.092, 0.09), (1.53, 0.06, 0.064)]
            shape += loft([(*ring, 0, 0.008) for ring in rings], cloth(look.scarf), self.sides)
            shape += self._strip((1.14, 1.47), (0.03, 0.01), [0.04], look.scarf, 0.022)
        yield shape, _trunk_weights
        neck = [(1.46, 0.054, 0.052, 0, 0.018), (1.52, 0.044, 0.047, 0, 0.014)]
        neck.append((1.6, 0.046, 0.05, 0, 0.005))
        yield loft(neck, self.skin, self.sides), along(("chest", 1.48), ("head", 1.57))

    def _arm(self, side):
        look, x = self.look, self.look.shoulders
        stout = look.girth * (0.88 if look.female else 1.0)
        rings = [
            (y, radius * stout, radius * stout * 1.1, x + out, z)
            for y, radius, out, z in (
                (WRIST, 0.033, 0.05, 0),
                (1.0, 0.04, 0.045, 0.01),
                (ELBOW - 0.04, 0.046, 0.038, 0.017),
                (ELBOW + 0.04, 0.047, 0.033, 0.02),
                (1.26, 0.052, 0.022, 0.016),
                (1.38, 0.055, 0.006, 0.012),
                (1.43, 0.047, -0.006, 0.012),
                (1.458, 0.02, -0.03, 0.014),
            )
        ]
        if look.short_sleeves:
            bare = np.multiply(rings[:5], (1, 0.78, 0.78, 1, 1))
            shape = loft(self._fewer(bare), self.skin, self.sides)
            shape += loft(self._fewer(rings[4:]), cloth(look.top), self.sides)
        else:
            shape = loft(self._fewer(rings), cloth(look.top), self.sides)
        upper, fore = f"arm_{side}", f"forearm_{side}"
        yield (
            shape,
            along((fore, ELBOW - 0.05), (upper, ELBOW + 0.05), (upper, 1.4), ("chest", 1.5)),
        )
        if self.level < 3:
            hand = ball((x + 0.048, 0.815, 0), (0.02, 0.095, 0.04 * stout), self.skin, self.sides)
            if self.level == 0:
                hand += ball((x + 0.036, 0.82, -0.036), (0.012, 0.04, 0.013), self.skin, 6)
                if side == "right":
                    hand += box((0.009, 0.13, 0.068), paint("#15161a", 0.2), (x + 0.026, 0.785, 0))
            yield hand, along((f"hand_{side}", WRIST - 0.02), (fore, WRIST + 0.02))

    def _leg(self, side):
        look = self.look
        is_slim = look.female or look.skirt
        radii = (0.033, 0.038, 0.054, 0.049, 0.056) if is_slim else (0.05, 0.052, 0.06, 0.06, 0.066)
        heights = (ANKLE - 0.01, 0.18, 0.35, KNEE - 0.04, KNEE + 0.05, 0.72, 0.86, 0.96)
        rings = [
            (y, radius * look.girth, radius * look.girth * 1.1, 0.088 - inward, z)
            for y, radius, inward, z in zip(
                heights,
                (*radii, 0.076, 0.082, 0.06),
                (0, 0, 0, 0, 0, 0.002, 0.008, 0.014),
                (0.005, 0.008, 0.012, 0, -0.004, 0, 0.004, 0.004),
                strict=True,
            )
        ]
        thigh, shin = f"thigh_{side}", f"shin_{side}"
        weigh = along((shin, KNEE - 0.06), (thigh, KNEE + 0.06), (thigh, 0.86), ("hips", 1.02))
        yield loft(self._fewer(rings), cloth(look.legs), self.sides), weigh
        if self.level < 3:
            rings = [(0.0, 0.001, 0.001, -0.055), (0.0, 0.046, 0.128, -0.055)]
            rings += [(0.035, 0.047, 0.128, -0.055), (0.062, 0.041, 0.095, -0.03)]
            rings += [(0.11, 0.034, 0.044, 0.006)]
            placed = [(y, width, depth, 0.088, z) for y, width, depth, z in rings]
            shoe = loft(placed, paint(look.shoes, 0.5), max(self.sides, 4), squareness=2.6)
            yield shoe, rigid(f"foot_{side}")

    def _luggage(self):
        look, sides = self.look, max(self.sides, 4)
        back = 0.11 * look.girth
        if look.backpack:
            canvas = cloth(look.backpack)
            shape = ball((0, 1.22, back + 0.06), (0.14, 0.21, 0.085), canvas, sides, 4)
            if self.level < 2:
                shape += ball((0, 1.14, back + 0.14), (0.1, 0.09, 0.03), canvas, sides, 4)
                shape += self._strap(1.2, (0.125, 0.085), 0.018, look.backpack).on_both_sides()
            yield shape, rigid("chest")
        if look.handbag:
            leather = paint(look.handbag, 0.5)
            shape = ball((-0.12, 0.95, back + 0.05), (0.12, 0.1, 0.045), leather, sides, 4)
            if self.level < 2:
                shape += self._strap(1.0, (-0.15, 0.085), 0.01, look.handbag)
            yield shape, along(("hips", 0.98), ("spine", 1.12), ("chest", 1.3))
        if look.briefcase:
            leather, x = paint(look.briefcase, 0.4), -look.shoulders - 0.06
            shape = box((0.07, 0.28, 0.38), leather, (x, 0.59, 0))
            yield shape + box((0.02, 0.05, 0.11), leather, (x, 0.75, 0)), rigid("hand_left")


def skinned(shape, weigh, names):
    """The primitives of a shape, each point with its four strongest joints."""
    for part in shape.merged().primitives:
        table = np.zeros((len(part.positions), len(names)), np.float32)
        for name, weights in weigh(part.positions).items():
            table[:, names.index(name)] = weights
        joints = np.argsort(-table, axis=1, kind="stable")[:, :4]
        weights = np.take_along_axis(table, joints, axis=1)
        weights /= weights.sum(axis=1, keepdims=True)
        yield replace(part, joints=(joints * (weights > 0)).astype(np.uint32), weights=weights)
