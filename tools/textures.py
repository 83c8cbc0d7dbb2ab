"""Paints the textures of the ground, the ballast and the herbs."""

from pathlib import Path

import herbs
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


def write(root: Path):
    folder = root / "packages/world-render/src/railsim/world_render/textures"
    folder.mkdir(parents=True, exist_ok=True)
    images = {"noise": noise(), "grass": grass(), "stones": stones()}
    images["herbs"] = herbs.atlas()
    for name, image in images.items():
        image.save(folder / f"{name}.png")
