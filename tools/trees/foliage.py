"""Paints a species' texture: one spray of leaves, stalk at the bottom, and a strip of bark."""

import numpy as np
from PIL import Image, ImageDraw
from textures import fractal

SIZE, BARK_WIDTH = 256, 64
SPRAY_SHARE = SIZE / (SIZE + BARK_WIDTH)
_SCALE = 3 * SIZE
# Length as a share of the spray, breadth as a share of the length, lobes, and leaves to a twig.
_LEAVES = {
    "oval": (0.062, 0.62, 0, 6),
    "round": (0.06, 0.9, 0, 5),
    "lobed": (0.07, 0.62, 4, 6),
    "palmate": (0.075, 1.05, 2.5, 4),
    "small": (0.04, 0.75, 0, 9),
    "narrow": (0.075, 0.22, 0, 12),
    "pinnate": (0.05, 0.36, 0, 14),
    "needles": (0.075, 0.07, 0, 24),
    "frond": (0.025, 0.24, 0, 60),
}


def _srgb(colour):
    return (*(np.clip(colour, 0, 1) ** (1 / 2.2) * 255).astype(int).tolist(), 255)


def _heading(angle):
    return np.array([np.sin(angle), np.cos(angle)])


def _twigs(chance, is_frond):
    """Start, heading, length and order of each."""
    yield np.array([0.5, 0.0]), 0.0, 0.88, 0
    count = 24 if is_frond else 11
    for number, along in enumerate(np.linspace(0.1, 0.82, count)):
        angle = (-1) ** number * chance.uniform(0.65, 1.0)
        outline = np.sin(np.pi * (0.2 + 0.85 * along))
        length = 0.45 * outline * chance.uniform(0.5 if is_frond else 0.7, 1.0)
        start = np.array([0.5, along])
        yield start, angle, length, 1
        for fork, share in enumerate(np.linspace(0.3, 0.8, 2 + int(length > 0.25) * 2)):
            turn = angle + (-1) ** fork * chance.uniform(0.5, 0.9)
            yield start + _heading(angle) * length * share, turn, length * 0.36, 2


def _leaf(root, angle, length, breadth, lobes):
    along = np.linspace(0, 1, 13)
    half = np.sin(np.pi * along**0.8) * breadth / 2 * (1 - 0.4 * np.sin(np.pi * lobes * along) ** 2)
    ahead, aside = _heading(angle), _heading(angle + np.pi / 2)
    return [root + length * (np.outer(along, ahead) + np.outer(s * half, aside)) for s in (-1, 1)]


def _spray(species, season, seed):
    chance = np.random.default_rng(seed)
    image = Image.new("RGBA", (_SCALE, _SCALE))
    pen = ImageDraw.Draw(image)

    def pixels(points):
        return [(x * _SCALE, (1 - y) * _SCALE) for x, y in points]

    twigs = list(_twigs(chance, species.has_whorls))
    is_bare = season == "winter"
    twigs = twigs[::2] if is_bare and species.has_whorls else twigs
    wood = np.minimum(species.bark, (0.085, 0.07, 0.06))
    for start, angle, length, order in twigs:
        line = pixels([start, start + _heading(angle) * length])
        pen.line(line, _srgb(wood), (8, 4, 3)[order])
        for share in (0.6,) if is_bare and order else ():
            root = start + _heading(angle) * length * share
            tip = root + _heading(angle + chance.normal(0, 0.7)) * 0.08
            pen.line(pixels([root, tip]), _srgb(wood * 1.2), 2)
    size, breadth, lobes, count = _LEAVES[species.leaf]
    for start, angle, length, _ in () if is_bare else twigs:
        turned = np.clip(chance.normal(0.85, 0.25), 0, 1) if season == "autumn" else 0.0
        tone = np.add(
            np.multiply(species.summer, 1 - turned), np.multiply(species.autumn or 0, turned)
        )
        tone = tone * chance.uniform(0.65, 1.3)
        for number in range(max(int(count * length / 0.17 * (1 - 0.25 * turned)), 2)):
            share = chance.uniform(0.25, 1.0) if count < 50 else chance.random()
            root = start + _heading(angle) * length * share
            turn = angle + (-1) ** number * chance.uniform(0.2, 1.2)
            colour = tone * chance.uniform(0.55, 1.5) * (0.85 + 0.4 * share)
            halves = _leaf(root, turn, size * chance.uniform(0.75, 1.15), breadth, lobes)
            for half, shade in zip(halves, (0.88, 1.12), strict=True):
                pen.polygon(pixels(half), _srgb(colour * shade))
    for start, angle, length, _ in twigs[2::5] if species.berries and season == "autumn" else ():
        ((x, y),) = pixels([start + _heading(angle) * length * 0.7])
        pen.ellipse((x - 12, y - 12, x + 12, y + 12), _srgb(species.berries))
    values = np.array(image.resize((SIZE, SIZE), Image.Resampling.BOX))
    # Empty texels get the mean colour, or smaller copies would grow a dark fringe.
    values[values[..., 3] < 40, :3] = values[values[..., 3] > 200, :3].mean(axis=0)
    values[..., 3] = np.round(values[..., 3] / 85) * 85
    return values


def _bark(species, seed):
    chance = np.random.default_rng(seed)
    furrows = np.repeat(fractal(chance, BARK_WIDTH, 6, 0.8), SIZE // BARK_WIDTH, axis=0)
    shade = 0.2 + 1.6 * furrows
    if min(species.bark) > 0.5:
        scars = fractal(chance, SIZE, 8, 1.0)[:, :16].repeat(BARK_WIDTH // 16, axis=1)
        shade = np.where(scars > 0.62, 0.08, 0.7 + 0.5 * furrows)
    colours = np.clip(shade[..., None] * species.bark, 0, 1) ** (1 / 2.2) * 255
    return np.dstack([colours, np.full(shade.shape, 255)]).astype(np.uint8)


def texture(species, season, seed):
    values = np.hstack([_spray(species, season, seed), _bark(species, seed)])
    values[..., :3] = values[..., :3] // 6 * 6 + 3
    return Image.fromarray(values)
