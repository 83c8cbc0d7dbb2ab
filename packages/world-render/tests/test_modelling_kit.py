import math

import numpy as np
import pytest

from railsim.world_render.modelling import (
    X,
    box,
    circle,
    cylinder,
    lettering,
    paint,
    panel,
    prism,
    rounded,
)
from railsim.world_render.stock.hull import Hull

GREY = paint("#808080")
CUBOID = Hull(5.0, np.array([(1.0, 1.5), (3.0, 1.5), (3.001, 0.0)]), np.zeros((1, 2)), radius=0.001)


def corners(shape):
    return np.concatenate([part.positions[part.triangles] for part in shape.primitives]).astype(
        float
    )


def area(shape):
    a, b, c = corners(shape).transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2].sum() / 2


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        (box((1, 2, 3), GREY, (5, 5, 5)), 6),
        (box((1, 2, 3), GREY).scaled(x=-2).turned(X, 30), 12),
        (prism([(0, 0), (0, 2), (3, 0)], 2, GREY), 6),
        (cylinder((1, 1, 1), (1, 5, 1), 1, GREY, 12), 4 * 6 * math.sin(math.pi / 6)),
        (CUBOID.skin([(0, GREY), (2, paint("#ff0000"))]), 10 * 3 * 2),
    ],
)
def test_solids_are_closed_and_face_outward(shape, volume):
    assert np.linalg.det(corners(shape)).sum() / 6 == pytest.approx(volume, rel=1e-3)
    for part in shape.primitives:
        a, b, c = part.positions[part.triangles].transpose(1, 0, 2)
        assert (
            (np.cross(b - a, c - a) * part.normals[part.triangles].sum(axis=1)).sum(axis=1) >= 0
        ).all()


def test_a_panel_fills_its_outline():
    assert area(panel(circle(1, 6), GREY)) == pytest.approx(3 * math.sin(math.pi / 3), rel=1e-5)
    assert 0.9 < area(panel(rounded([(0, 0), (1, 0), (1, 1), (0, 1)], 0.2), GREY)) < 1


def test_letters_have_their_height_and_their_holes():
    assert np.ptp(corners(lettering("H", 0.3, GREY))[..., 1]) == pytest.approx(0.3, rel=0.01)
    ring = lettering("O", 1, GREY)
    width, height, _ = np.ptp(corners(ring), axis=(0, 1))
    assert 0.3 < area(ring) / (math.pi / 4 * width * height) < 0.75


def test_a_long_name_narrows_to_fit_and_any_character_is_accepted():
    text = lettering("Groß Königsförde 東", 0.3, GREY, width=1.0)
    assert 0.9 < np.ptp(corners(text)[..., 0]) <= 1.0
    assert not lettering("", 1, GREY).primitives
    assert not lettering(" ", 1, GREY).primitives


def test_paints_are_linear():
    assert GREY.base_color[0] == pytest.approx(0.2159, abs=1e-4)
