"""The models of free build: mines, works, loaders, belts and cargo.

Each stands on its origin, with X along the track, which passes 15 m away towards −Z.
"""

from functools import cache
from itertools import pairwise

import numpy as np

from railsim.content.gltf import Material
from railsim.world_render.modelling import (
    Shape,
    X,
    Y,
    block,
    box,
    cylinder,
    glowing,
    lathe,
    paint,
    surface,
    tube,
)
from railsim.world_render.scene.mesh import Mesh

BELT_HEIGHT, BELT_PIECE = 7.0, 4.0
_CARGOES = (paint("#8a4a2c", 0.95), paint("#1d1d20", 0.55), paint("#4f87b8", 0.5))
_STEEL, _DARK, _CONCRETE = paint("#5c7f72", 0.5, 0.2), paint("#25272a", 0.8), paint("#9b9992", 0.9)
_BRICK, _WHITE, _SHEET = paint("#8c4a38", 0.9), paint("#dcdad2"), paint("#a8adb0", 0.4, 0.5)
_ROCK = paint("#77716a", 0.95)
_LOADER, _UNLOADER = paint("#d9a521", 0.5), paint("#3f76ad", 0.5)
# Foundations reach so far down, for ground that is not level.
_FOOTING = -9.0


def _round(profile: list[tuple[float, float]], material: Material, sides: int = 18) -> Shape:
    """Of radii and heights, from the bottom up."""
    return lathe(profile, material, sides).turned(X, -90)


def _mound(material: Material, seed: int) -> Shape:
    """A rough cone of radius and height 1, which goes on below the ground."""
    chance, angles = np.random.default_rng(seed), np.linspace(0, 2 * np.pi, 14, endpoint=False)
    rows = []
    for radius, height in ((1.3, -0.5), (1.0, 0.0), (0.68, 0.42), (0.36, 0.78), (0.0, 1.0)):
        reach = radius * chance.uniform(0.86, 1.12, len(angles))
        lift = height + 0.08 * radius * chance.uniform(-1, 1, len(angles))
        rows.append(np.stack([reach * np.cos(angles), lift, -reach * np.sin(angles)], axis=1))
    return surface(rows, material, closed=True)


def _tower(half: float, top_half: float, height: float, storeys: int, material: Material) -> Shape:
    """Four legs, with rings and braces."""
    levels = [
        (half + (top_half - half) * n / storeys, height * n / storeys) for n in range(storeys + 1)
    ]
    side = cylinder((half, _FOOTING, half), (half, 0, half), 0.45, _CONCRETE)
    side += cylinder((half, 0, half), (top_half, height, top_half), 0.24, material, 5)
    for (low, bottom), (high, top) in pairwise(levels):
        corners = [(low, bottom, low), (-high, top, high), (high, top, high), (-low, bottom, low)]
        side += tube(corners, 0.11, material, 4)
    return Shape.join(side.turned(Y, 90 * n) for n in range(4))


def _hopper(material: Material) -> Shape:
    bin_ = _round([(0.0, 3.4), (0.7, 3.4), (3.6, 6.4), (3.6, 12.5), (0.0, 13.6)], material)
    band = _round([(3.66, 10.6), (3.66, 11.5)], _WHITE)
    return _tower(2.9, 2.9, 6.8, 2, _STEEL) + bin_ + band


def _boom(material: Material, height: float) -> Shape:
    """Out over the track."""
    boom = block((-1.0, height, -16.4), (1.0, height + 1.6, -2.5), material)
    boom += block((-1.15, height + 1.6, -16.6), (1.15, height + 1.75, -2.5), _SHEET)
    return boom + cylinder((0, 13.4, 0), (0, height + 1.7, -14), 0.09, _DARK, 4)


@cache
def mine() -> Mesh:
    wheel = tube(
        [(3 * np.cos(a), 3 * np.sin(a), 0) for a in np.linspace(0, 2 * np.pi, 17)], 0.2, _DARK
    )
    for a in np.linspace(0, np.pi, 4, endpoint=False):
        rim = 3 * np.cos(a), 3 * np.sin(a)
        wheel += cylinder((*rim, 0), (-rim[0], -rim[1], 0), 0.08, _DARK, 4)
    shape = _tower(3.6, 2.4, 26, 6, _STEEL) + block((-3.6, 26, -3), (3.6, 26.4, 3), _STEEL)
    shape += block((-4.6, _FOOTING, -4.6), (4.6, 8.6, 4.6), _BRICK)
    shape += block((-5, 8.6, -5), (5, 9, 5), _SHEET)
    for z in (-1.3, 1.3):
        shape += wheel.moved(-0.6, 29.4, z) + cylinder(
            (-0.6, 26, z * 1.4), (-0.6, 29.4, z), 0.2, _STEEL
        )
        shape += cylinder((-13, 6, 3 * z), (-2.4, 26, 1.7 * z), 0.38, _STEEL, 5)
        shape += cylinder((-15, 9, z), (-3.2, 31, z), 0.06, _DARK, 4)
    return Mesh.of_shape(shape + _mound(_ROCK, 2).scaled(10, 8, 10).moved(9, 0, -17))


@cache
def loader() -> Mesh:
    chute = cylinder((0, 8.2, -15), (0, 5.6, -15), 0.55, _DARK)
    return Mesh.of_shape(_hopper(_LOADER) + _boom(_LOADER, 8.0) + chute)


@cache
def unloader() -> Mesh:
    ropes = cylinder((0.5, 9.4, -15), (0.5, 7, -15), 0.05, _DARK, 4).on_both_sides()
    grab = _round([(0.0, 5.5), (1.15, 6.1), (0.9, 6.9), (0.0, 7.2)], _DARK, 6).moved(z=-15)
    cabin = block((1.0, 7.6, -11.5), (2.8, 9.6, -9.3), _WHITE)
    return Mesh.of_shape(_hopper(_UNLOADER) + _boom(_UNLOADER, 9.2) + ropes + grab + cabin)


@cache
def works() -> Mesh:
    """The furnace and the chimneys. The halls are buildings of the line."""
    furnace = [(5.5, _FOOTING), (5.5, 9.0), (6.2, 12.0), (3.6, 27.0), (1.6, 30.0), (0.0, 30.0)]
    shape = (_round(furnace, paint("#5a4a42", 0.6, 0.4)) + _tower(6, 4, 33, 6, _STEEL)).moved(
        10, 0, -22
    )
    shape += _round([(5.6, 5.0), (5.6, 5.8)], glowing("#ff7a1f", 2.0, unlit="#7a3510")).moved(
        10, 0, -22
    )
    stove = _round([(3.0, _FOOTING), (3.0, 21.0), (2.2, 23.2), (0.0, 24.0)], _SHEET)
    shape += stove.at_each([(-3.0, 0, -22), (-10.5, 0, -22), (-18.0, 0, -22)])
    shape += tube([(10, 30, -22), (10, 35, -22), (-3, 27, -22), (-18, 22.5, -22)], 0.8, _SHEET, 8)
    stack = _round([(2.6, _FOOTING), (1.5, 52.0), (1.1, 52.0), (1.1, 48.0)], _BRICK)
    stack += _round([(1.72, 44.0), (1.66, 47.0)], _WHITE)
    return Mesh.of_shape(shape + stack.at_each([(30.0, 0, -8), (30.0, 0, 6)]))


@cache
def belt() -> Mesh:
    half = BELT_PIECE / 2 + 0.05
    shape = block((-half, -0.12, -0.65), (half, 0.0, 0.65), _DARK)
    for z in (-0.75, 0.75):
        shape += block((-half, -0.5, z - 0.1), (half, 0.18, z + 0.1), _LOADER)
    return Mesh.of_shape(shape)


@cache
def stilt() -> Mesh:
    """It hangs from the belt."""
    legs = tube([(0, -16, -2.6), (0, -0.4, -0.7), (0, -0.4, 0.7), (0, -16, 2.6)], 0.13, _STEEL, 4)
    return Mesh.of_shape(
        legs + tube([(0, -0.4, 0.7), (0, -3.6, -1.1), (0, -3.6, 1.1)], 0.07, _STEEL, 4)
    )


@cache
def heap(cargo: int) -> Mesh:
    """Of radius and height 1."""
    if cargo < 2:
        return Mesh.of_shape(_mound(_CARGOES[cargo], cargo))
    crate = box((0.62, 0.5, 0.62), _CARGOES[cargo], (0, 0.25, 0))
    places = [(x, 0.0, z) for x in (-0.35, 0.35) for z in (-0.35, 0.35)]
    return Mesh.of_shape(crate.at_each([*places, (0.0, 0.5, 0.0)]))


@cache
def wagonload(cargo: int) -> Mesh:
    """For a wagon 1 m long. Its level is at 0."""
    body = block((-1.36, -0.3, -0.445), (1.36, 0.0, 0.445), _CARGOES[cargo])
    if cargo < 2:
        piles = (_mound(_CARGOES[cargo], n).scaled(1.0, 0.75, 0.125) for n in range(4))
    else:
        piles = (box((2.2, 1.2, 0.18), _CARGOES[cargo]) for _ in range(4))
    return Mesh.of_shape(body + Shape.join(p.moved(z=0.2 * n - 0.3) for n, p in enumerate(piles)))
