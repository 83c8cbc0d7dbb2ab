"""Paints grasses and crops as brightness, and the share of ear or blossom; shaders colour them."""

import numpy as np
from PIL import Image, ImageDraw

_CELL, _SCALE = 256, 768


class _Card:
    def __init__(self, seed):
        self.chance = np.random.default_rng(seed)
        self.image = Image.new("RGBA", (_SCALE, _SCALE))
        self._pen = ImageDraw.Draw(self.image)

    def _fill(self, light, height, tip):
        return int(np.clip(128 * light * (0.78 + 0.45 * height), 0, 255)), int(255 * tip), 0, 255

    def blade(self, root, way, bend, width, tip=0.0):
        """It tapers and curves towards `bend`. Returns where it ends."""
        share = np.linspace(0, 1, 7)[:, None]
        points = np.add(root, share * way + share**2 * bend)
        light = self.chance.uniform(0.72, 1.28)
        for step in range(6):
            line = (points[step : step + 2] * (1, -1) + (0, 1)) * _SCALE
            thickness = max(round(width * _SCALE * (1 - 0.12 * step)), 1)
            self._pen.line(
                line.ravel().tolist(), self._fill(light, points[step, 1], tip), thickness
            )
        return points[-1]

    def blob(self, middle, size, tip=0.0):
        x, y = middle[0] * _SCALE, (1 - middle[1]) * _SCALE
        wide, tall = np.multiply(size, _SCALE)
        fill = self._fill(self.chance.uniform(0.7, 1.3), min(middle[1], 0.75), tip)
        self._pen.ellipse((x - wide, y - tall, x + wide, y + tall), fill)

    def stalks(self, count, low, high, width, lean, *, mound=0.0):
        """Returns their ends. With `mound`, those at the sides are lower."""
        chance, ends = self.chance, []
        for x in chance.uniform(0.08, 0.92, count):
            height = chance.uniform(low, high) * (1 - mound * (2 * x - 1) ** 2)
            bend = np.clip(x + chance.normal(0, lean), 0.04, 0.96) - x
            ends.append(
                self.blade((x, 0), (bend / 3, height), (bend * 2 / 3, -abs(bend) / 3), width)
            )
        return ends


def _weeds(card):
    for end in card.stalks(45, 0.55, 0.88, 0.007, 0.07, mound=0.5):
        card.blade(end, (card.chance.normal(0, 0.015), 0.09), (0, 0), 0.013, 1.0)
    card.stalks(170, 0.15, 0.65, 0.012, 0.09, mound=0.7)


def _grass(card):
    card.stalks(230, 0.3, 0.97, 0.01, 0.05, mound=0.6)


def _cereal(card):
    for end in card.stalks(210, 0.68, 0.86, 0.008, 0.02):
        card.blade(end, (card.chance.normal(0, 0.012), 0.11), (0.008, 0), 0.017, 1.0)


def _maize(card):
    chance = card.chance
    for x in (0.5, 0.27, 0.72):
        top = card.blade((x, 0), (chance.normal(0, 0.02), chance.uniform(0.8, 0.88)), (0, 0), 0.02)
        for number, y in enumerate(np.linspace(0.1, 0.76, 13)):
            out = (-1) ** number * chance.uniform(0.1, 0.24)
            card.blade((x, y), (out, 0.28), (0, -chance.uniform(0.14, 0.3)), 0.036)
        for out in (-0.04, 0, 0.04):
            card.blade(top, (out, 0.1), (0, 0), 0.007, 1.0)


def _blossom(card):
    chance = card.chance
    ends = card.stalks(130, 0.5, 0.9, 0.009, 0.04, mound=0.15)
    for place in chance.uniform((0.08, 0.05), (0.92, 0.55), (170, 2)):
        card.blob(place, (0.024, 0.016))
    for end in ends:
        for spot in chance.normal(0, 0.02, (6, 2)):
            card.blob(end + spot, (0.011, 0.011), 1.0)


def _leaves(card):
    chance = card.chance
    for end in card.stalks(90, 0.2, 0.82, 0.012, 0.08, mound=0.7):
        card.blob(end.clip(0.08, 0.92), chance.uniform((0.03, 0.07), (0.06, 0.14)), chance.random())


def _vine(card):
    chance = card.chance
    for x in (0.25, 0.75):
        card.blade((x, 0), (0.02, 0.9), (0, 0), 0.025)
    for place in chance.normal((0.5, 0.62), (0.26, 0.15), (520, 2)).clip(0.05, 0.95):
        card.blob(place, (0.022, 0.026))


def _flowers(card):
    for end in card.stalks(16, 0.5, 0.92, 0.007, 0.06, mound=0.4):
        for spot in card.chance.normal(0, (0.014, 0.007), (5, 2)):
            card.blob(end + spot, (0.009, 0.009), 1.0)
    card.stalks(160, 0.15, 0.65, 0.012, 0.09, mound=0.7)


def atlas():
    """In the order that herb.vert and the crops count them."""
    sheet = Image.new("RGBA", (4 * _CELL, 2 * _CELL))
    painters = (_weeds, _grass, _cereal, _maize, _blossom, _leaves, _vine, _flowers)
    for index, paint in enumerate(painters):
        card = _Card(index)
        paint(card)
        values = np.array(card.image.resize((_CELL, _CELL), Image.Resampling.BOX))
        # Empty texels get their row's mean, or smaller copies would grow a dark fringe.
        weights = values[..., 3:] + 1e-3
        means = (values[..., :3] * weights + (0.15, 0, 0)).sum(axis=1) / weights.sum(axis=1)
        is_empty = values[..., 3:] < 30
        values[..., :3] = np.where(is_empty, means[:, None], values[..., :3]) // 4 * 4
        sheet.paste(Image.fromarray(values), (index % 4 * _CELL, index // 4 * _CELL))
    return sheet
