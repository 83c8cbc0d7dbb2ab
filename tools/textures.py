"""Paints the textures of the ground, the ballast and the plants."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

SIZE = 512


def fractal(chance, size, lowest, falloff):
    """Noise that tiles, with mean 0.5, from waves of `lowest` cycles upward."""
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(size, 1 / size)] * 2))
    spectrum = np.fft.fft2(chance.normal(size=(size, size)))
    spectrum *= (frequency >= lowest) * np.maximum(frequency, 1) ** -falloff
    values = np.fft.ifft2(spectrum).real
    return 0.5 + 0.15 * values / values.std()


def picture(values):
    return Image.fromarray((np.clip(values, 0, 1) * 255).round().astype(np.uint8))


def wrapped(points):
    """An outline, and its copies one repeat away, so that the texture tiles."""
    for shift in np.mgrid[-1:2, -1:2].reshape(2, -1).T * SIZE:
        moved = points + shift
        if (moved.max(axis=0) >= 0).all() and (moved.min(axis=0) <= SIZE).all():
            yield [tuple(point) for point in moved]


def noise():
    chance = np.random.default_rng(1)
    bands = ((3, 1.9), (3, 1.5), (4, 1.4), (3, 2.0))
    return picture(np.stack([fractal(chance, 256, *band) for band in bands], axis=-1))


def grass():
    """A factor on the colour of the ground, where 0.5 changes nothing."""
    chance = np.random.default_rng(2)
    image = Image.new("RGB", (SIZE, SIZE), (50, 50, 50))
    pen = ImageDraw.Draw(image)
    for _ in range(26_000):
        root = chance.random(2) * SIZE
        shade = chance.uniform(60, 190) * np.array([chance.uniform(0.85, 1.3), 1, 1])
        for line in wrapped(np.array([root, root + chance.normal(0, 5, 2)])):
            pen.line(line, tuple(shade.astype(int)))
    values = np.asarray(image) * (0.25 + 1.5 * fractal(chance, SIZE, 6, 1.2))[..., None]
    return picture(values * 0.5 / values.mean(axis=(0, 1)))


def stones():
    """Broken stone as brightness, slope along both axes, and warmth of colour."""
    chance = np.random.default_rng(3)
    image = Image.new("RGBA", (SIZE, SIZE), (18, 128, 128, 128))
    pen = ImageDraw.Draw(image)
    count = 4200
    for number in range(count):
        centre = chance.random(2) * SIZE
        angles = (np.arange(5) + chance.uniform(-0.3, 0.3, 5)) * 0.4 * np.pi + chance.random() * 7
        rim = np.stack([np.cos(angles), np.sin(angles)], axis=1) * chance.uniform(6, 13, (5, 1))
        peak = chance.normal(0, 2.5, 2)
        # Stones laid first lie deepest, where little light reaches.
        brightness = chance.uniform(85, 185) * (0.25 + 0.75 * number / count)
        warmth = int(chance.uniform(30, 255))
        for outline in wrapped(centre + rim * 1.16):
            pen.polygon(outline, (int(brightness * 0.3), 128, 128, warmth))
        for first, second in zip(rim, np.roll(rim, 1, axis=0), strict=True):
            slope = 128 + (first + second) * chance.uniform(1.5, 4.5)
            fill = (int(brightness * chance.uniform(0.88, 1.12)), *slope.astype(int), warmth)
            for outline in wrapped(centre + np.array([peak, first, second])):
                pen.polygon(outline, fill)
    return image


class Plant:
    """Leaves and branches in a unit cube, painted from back to front as colours and normals."""

    SCALE = 2 * SIZE

    def __init__(self, seed):
        self.chance = np.random.default_rng(seed)
        self.strokes = []

    def branch(self, start, end, width, colour, normal=(0.0, 0.1, 1.0)):
        self.strokes.append(((start[2] + end[2]) / 2, start, end, width, colour, normal))

    def foliage(self, centre, radii, count, colour, crown, *, leaf=0.007, droop=0.0):
        """A clump, shaded both as itself and as part of the crown about `crown`."""
        chance = self.chance
        outward = chance.normal(size=(count, 3))
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        depth = chance.random((count, 1)) ** 0.45 * chance.uniform(0.85, 1.2, (count, 1))
        places = centre + outward * depth * radii
        away = places - crown
        away /= np.linalg.norm(away, axis=1, keepdims=True)
        normals = 0.7 * outward + 0.8 * away + chance.normal(0, 0.3, (count, 3)) + (0, 0.35, 0)
        openness = np.clip(
            0.36 + 0.3 * depth[:, 0] + 0.26 * outward[:, 1] + 0.16 * away[:, 1], 0.1, 1
        )
        tone = np.array(colour) * chance.uniform(0.85, 1.2) * (chance.uniform(0.9, 1.15), 1, 1)
        for place, normal, light in zip(places, normals, openness, strict=True):
            tip = place + chance.normal(0, leaf * 0.6, 3) - (0, droop, 0)
            self.branch(place, tip, leaf, tone * light * chance.uniform(1.2, 1.8), normal)

    def paint(self):
        colours = Image.new("RGBA", (self.SCALE,) * 2)
        normals = Image.new("RGB", (self.SCALE,) * 2, (128, 170, 235))
        pens = ImageDraw.Draw(colours), ImageDraw.Draw(normals)
        for _, start, end, width, colour, normal in sorted(self.strokes, key=lambda s: s[0]):
            line = [((x + 0.5) * self.SCALE, (1 - y) * self.SCALE) for x, y, _ in (start, end)]
            srgb = np.clip(colour, 0, 1) ** (1 / 2.2) * 255
            direction = 127.5 + 127 * np.array(normal) / np.linalg.norm(normal)
            for pen, fill in zip(pens, (srgb, direction), strict=True):
                pen.line(line, tuple(fill.astype(int)), max(round(width * self.SCALE), 1))
        values = np.array(colours.resize((SIZE, SIZE), Image.Resampling.BOX))
        # Empty texels get the mean colour, or smaller copies would grow a dark fringe.
        values[values[..., 3] == 0, :3] = values[values[..., 3] > 200, :3].mean(axis=0)
        return Image.fromarray(values), normals.resize((SIZE // 2,) * 2, Image.Resampling.BOX)


BARK = np.array([0.05, 0.04, 0.03])


def broadleaf(seed, width, base, colour, *, clumps=85, bark=BARK, clump=0.066, **leaves):
    plant = Plant(seed)
    chance = plant.chance
    crown = np.array([0, (0.93 + base) / 2, 0])
    radii = np.array([width, (0.93 - base) / 2, width])
    for step in range(8 if base > 0 else 0):
        low, high = (0, step * 0.08, 0), (0, (step + 1) * 0.08, 0)
        plant.branch(low, high, (0.018 + 0.06 * width) * (1 - step / 11), bark)
    for _ in range(clumps):
        direction = chance.normal(size=3)
        direction *= chance.uniform(0.55, 1) / np.linalg.norm(direction)
        centre = crown + direction * radii * (1 - 0.22 * direction[1], 0.96, 1)
        if chance.random() < 0.3:
            fork = (0, max(centre[1] - 0.2, base + 0.1 * chance.random()), -0.02)
            plant.branch(fork, centre - (0, 0, 0.1), 0.004, BARK)
        size = np.array([1.15, 0.8, 1.1]) * clump * chance.uniform(0.65, 1.2)
        plant.foliage(centre, size, 300, colour, crown, **leaves)
    return plant


def spruce():
    plant = Plant(15)
    plant.branch((0, 0, 0), (0, 0.97, 0), 0.012, BARK)
    for height in np.linspace(0.14, 0.96, 30):
        for angle in plant.chance.random(8) * 2 * np.pi:
            reach = (0.012 + 0.25 * (0.97 - height)) * plant.chance.uniform(0.7, 1.1)
            for share in (0.3, 0.55, 0.8, 1.0):
                centre = np.array([np.cos(angle), -0.3 * share, np.sin(angle)]) * reach * share
                size = np.array([0.16, 0.08, 0.16]) * reach + 0.004
                colour = np.array([0.026, 0.055, 0.026]) * (0.5 + 0.7 * share)
                core = (0, height - 0.1, 0)
                place = centre + np.array([0, height, 0])
                plant.foliage(place, size, 26, colour, core, leaf=0.004, droop=0.009)
    return plant


def weeds():
    plant = Plant(18)
    chance = plant.chance
    for _ in range(300):
        point = np.array([chance.normal(0, 0.15), 0.0, chance.normal(0, 0.1)]).clip(-0.33, 0.33)
        lean, height = chance.normal(0, 0.035), chance.uniform(0.25, 0.9) - abs(point[0])
        is_dry = chance.random() < 0.3
        colour = np.array((0.27, 0.24, 0.10) if is_dry else (0.095, 0.155, 0.035))
        colour *= chance.uniform(0.75, 1.25)
        for step in range(5):
            tip = point + np.array([lean * step * 0.4, height / 5, 0])
            shade = colour * (0.65 + 0.14 * step)
            plant.branch(point, tip, 0.011 - 0.0015 * step, shade, (lean * 5, 1, 0.3))
            point = tip
    return plant


def plants():
    """Both atlases, in the order of the renderer's `Species`."""
    species = [
        broadleaf(11, 0.35, 0.17, (0.058, 0.100, 0.024), clumps=110),
        broadleaf(12, 0.28, 0.12, (0.070, 0.122, 0.026), clumps=110, clump=0.06),
        broadleaf(
            13,
            0.19,
            0.22,
            (0.105, 0.155, 0.04),
            bark=BARK * 5,
            clump=0.055,
            leaf=0.004,
            droop=0.008,
        ),
        broadleaf(14, 0.09, 0.06, (0.070, 0.120, 0.034), clump=0.042, leaf=0.005),
        spruce(),
        broadleaf(
            16,
            0.19,
            0.52,
            (0.04, 0.072, 0.034),
            clumps=48,
            bark=BARK * (3, 1.9, 1.3),
            clump=0.05,
            leaf=0.005,
        ),
        broadleaf(17, 0.34, -0.28, (0.075, 0.122, 0.030), clumps=150, clump=0.075, leaf=0.010),
        weeds(),
    ]
    colours = Image.new("RGBA", (4 * SIZE, 2 * SIZE))
    normals = Image.new("RGB", (2 * SIZE, SIZE))
    for index, plant in enumerate(species):
        for atlas, cell in zip((colours, normals), plant.paint(), strict=True):
            atlas.paste(cell, (index % 4 * cell.width, index // 4 * cell.height))
    return colours, normals


def write(root: Path):
    folder = root / "packages/world-render/src/railsim/world_render/textures"
    folder.mkdir(parents=True, exist_ok=True)
    images = {"noise": noise(), "grass": grass(), "stones": stones()}
    images["plant_colours"], images["plant_normals"] = plants()
    for name, image in images.items():
        image.save(folder / f"{name}.png")
