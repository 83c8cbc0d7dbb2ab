"""Works out the sky's look-up table, and the noise that clouds and mist are made of.

The method is from Hillaire, "A Scalable and Production Ready Sky and
Atmosphere Rendering Technique" (2020), with as much dust as Central Europe has on a clear day.
"""

import numpy as np
from scipy.interpolate import RegularGridInterpolator
from scipy.spatial import KDTree
from scipy.stats import rankdata
from textures import fractal, picture

EARTH, AIR = 6360e3, 100e3
# For the primaries of sRGB, rather than the paper's wavelengths, which make twilight purple.
RAYLEIGH = np.array([6.6e-6, 12.3e-6, 29.4e-6])
OZONE = np.array([2.0e-6, 1.9e-6, 0.1e-6])
MIE = np.array([2.6e-5, 3.1e-5, 3.9e-5])
MIE_ABSORBED, MIE_FORWARD = 0.4e-5, 0.76
GROUND_ALBEDO = 0.12
EYE_HEIGHT, CLOUD_HEIGHT = 200.0, 2500.0
SUN_ELEVATIONS = np.r_[-14:6:1.0, 6:20:2.0, 20:91:7.0]
SIZE = 32

HEIGHTS = AIR * np.linspace(0, 1, 40) ** 3
SINES = np.sinh(np.linspace(-3, 3, 161)) / np.sinh(3)


def media(height):
    """Rayleigh scattering, Mie scattering and all extinction, per metre."""
    height = np.maximum(height, 0)[..., None]
    rayleigh, dust = RAYLEIGH * np.exp(-height / 8000), np.exp(-height / 1200)
    ozone = OZONE * np.maximum(1 - np.abs(height - 25e3) / 15e3, 0)
    return rayleigh, MIE * dust, rayleigh + (MIE + MIE_ABSORBED) * dust + ozone


def ray(height, sine, steps=48):
    """Distances, heights and lengths of the steps along rays, and which end on the ground."""
    radius, sine = np.broadcast_arrays(EARTH + height, sine)
    level = radius**2 * (sine**2 - 1)
    grounded = (sine < 0) & (level + EARTH**2 > 0)
    end = np.where(
        grounded, -np.sqrt(np.abs(level + EARTH**2)), np.sqrt(level + (EARTH + AIR) ** 2)
    )
    edges = (end - radius * sine)[..., None] * np.linspace(0, 1, steps + 1) ** 2
    along = (edges[..., 1:] + edges[..., :-1]) / 2
    radius, sine = radius[..., None], sine[..., None]
    heights = np.sqrt(radius**2 + along**2 + 2 * radius * along * sine) - EARTH
    return along, heights, np.diff(edges), grounded


def transmittance(height, sine):
    _, heights, lengths, grounded = ray(height, sine)
    return np.exp(-(media(heights)[2] * lengths[..., None]).sum(axis=-2)) * ~grounded[..., None]


def by_height_and_sun(values, sines):
    table = RegularGridInterpolator((HEIGHTS, sines), values)
    return lambda height, sine: table((height.clip(0, AIR), sine.clip(-1, 1)))


def march(height, view_sine, sun_sine, between):
    """For each step: height, the sun's sine, and the metres of it that the eye sees."""
    along, heights, lengths, grounded = ray(height, view_sine)
    suns = ((EARTH + height) * sun_sine + along * between[..., None]) / (EARTH + heights)
    extinction = media(heights)[2]
    depth = extinction * lengths[..., None]
    seen = np.exp(depth - depth.cumsum(axis=-2)) * -np.expm1(-depth) / extinction
    return heights, suns, seen, np.exp(-depth.sum(axis=-2)) * grounded[..., None]


def cosine_between(view_sine, sun_sine, turn):
    return view_sine * sun_sine + np.sqrt((1 - view_sine**2) * (1 - sun_sine**2)) * np.cos(turn)


def multiple_scattering(sunlight):
    """Light scattered twice or more, taken to be alike in all directions: a geometric series."""
    view, turn = np.meshgrid(np.linspace(-0.95, 0.95, 20), np.linspace(0.4, np.pi - 0.4, 4))
    sines, table = SINES[::2], []
    for height in HEIGHTS.clip(1, AIR - 1):
        for sun in sines:
            heights, suns, seen, ground = march(height, view, sun, cosine_between(view, sun, turn))
            scattered = sum(media(heights)[:2]) * seen
            second = (scattered * sunlight(heights, suns)).sum(axis=-2) / (4 * np.pi)
            bounce = sunlight(np.zeros(1), np.array([sun])) * max(sun, 0) * GROUND_ALBEDO / np.pi
            again = scattered.sum(axis=-2).mean(axis=(0, 1))
            table.append((second + ground * bounce).mean(axis=(0, 1)) / (1 - again))
    logarithms = by_height_and_sun(np.log(np.reshape(table, (-1, len(sines), 3)) + 1e-14), sines)
    return lambda height, sine: np.exp(logarithms(height, sine))


def atmosphere():
    """`sky` is log radiance, where a white wall that faces the sun above the air has 1.

    Its axes are the sun's elevation, the root of the view's sine, and the sine of half the
    view's bearing from the sun.
    """
    sunlight = by_height_and_sun(transmittance(HEIGHTS.clip(1)[:, None], SINES), SINES)
    multiple = multiple_scattering(sunlight)
    steps = np.linspace(0, 1, SIZE)
    turn, view = np.meshgrid(2 * np.arcsin(steps), steps**2)
    sines, skies = np.sin(np.radians(SUN_ELEVATIONS)), []
    for sun in sines:
        between = cosine_between(view, sun, turn)
        heights, suns, seen, _ = march(EYE_HEIGHT, view, sun, between)
        rayleigh, mie, _ = media(heights)
        cosine, g = between[..., None, None], MIE_FORWARD
        once = rayleigh * 3 / 16 * (1 + cosine**2)
        once = once + mie * (1 - g * g) / (4 * (1 + g * g - 2 * g * cosine) ** 1.5)
        light = once * sunlight(heights, suns) + np.pi * (rayleigh + mie) * multiple(heights, suns)
        skies.append((light * seen).sum(axis=-2))
    return {
        "elevations": SUN_ELEVATIONS,
        "sky": np.log(skies).astype(np.float16),
        "sun": transmittance(EYE_HEIGHT, sines),
        "sun_on_clouds": transmittance(CLOUD_HEIGHT, sines),
    }


def cells(chance, shape, count):
    """Round heaps that tile, from 0 between them to 1 in their middles (Worley noise)."""
    points = chance.random((count ** len(shape), len(shape)))
    grid = np.stack(np.meshgrid(*[np.arange(n) / n for n in shape], indexing="ij"), axis=-1)
    return 1 - (KDTree(points, boxsize=1).query(grid)[0] * count).clip(0, 1) ** 1.5


def evened(values):
    """Spread evenly from 0 to 1, so that a threshold is also a share of the area."""
    return rankdata(values).reshape(values.shape) / values.size


def weather_map():
    """Where clouds stand, cirrus, and a coarse and a fine grain."""
    chance = np.random.default_rng(8)
    shape = (512, 512)
    heaps = 0.3 * cells(chance, shape, 15) + 0.13 * cells(chance, shape, 37)
    cover = evened(heaps + 0.7 * fractal(chance, 512, 4, 1.65))
    rows, columns = np.indices(shape)
    combed = (columns + 260 * fractal(chance, 512, 1, 3.2)).astype(int) * 3 % 512
    cirrus = 0.55 * fractal(chance, 512, 3, 1.35)[rows, combed] + 0.45 * fractal(chance, 512, 2, 2)
    grains = fractal(chance, 512, 5, 1.55), fractal(chance, 512, 14, 1.2)
    return picture(np.stack([cover, cirrus, *grains], axis=-1))


def billows():
    """A cube of 64 texels, slice under slice."""
    chance = np.random.default_rng(9)
    octaves = ((4, 0.55), (8, 0.28), (16, 0.17))
    values = sum(weight * cells(chance, (64,) * 3, count) for count, weight in octaves)
    return picture((0.5 + 0.19 * (values - values.mean()) / values.std()).reshape(-1, 64))


def write(root):
    folder = root / "packages/world-render/src/railsim/world_render/textures"
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / "atmosphere.npz", **atmosphere())
    weather_map().save(folder / "weather.png", optimize=True)
    billows().save(folder / "billows.png", optimize=True)
