"""The matrices of moving parts and of vehicles on their bogies, and where lamps shine.

Compiled, because a frame asks for a few small ones, where numpy's cost for each call is all of it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from railsim.jit import entry
from railsim.world_coords import Floats


@entry
def pose_slots(
    bodies: Floats,
    origin: Floats,
    given: Floats,
    parents: NDArray[np.intp],
    terms: Floats,
    radians: Floats,
    hides: NDArray[np.bool_],
    glows: NDArray[np.bool_],
    poses: NDArray[np.float32],
    distances: Floats,
    scratch: Floats,
) -> None:
    """Fills `poses` as `Rig.poses` describes. Slot `n + 1` follows column `n` of `given`.

    Poses and `distances` count from `origin`. A slot comes after its parent.
    `scratch` has room for a matrix for each slot, and one more.
    """
    move = len(parents)
    for copy in range(len(bodies)):
        for row in range(4):
            for column in range(4):
                shift = origin[row] if column == 3 and row < 3 else 0.0
                scratch[0, row, column] = bodies[copy, row, column] - shift
                poses[copy, 0, row, column] = scratch[0, row, column]
        x, y, z = scratch[0, 0, 3], scratch[0, 1, 3], scratch[0, 2, 3]
        distances[copy] = math.sqrt(x * x + y * y + z * z)
        poses[copy, 0, 3, 0] = bodies[copy, 3, 3]
        for slot in range(1, len(parents)):
            bound, parent = slot - 1, parents[slot]
            is_given = not math.isnan(given[copy, bound])
            amount = given[copy, bound] if is_given else 0.0
            shown = 0.0 if hides[bound] and is_given and amount < 0.5 else 1.0
            angle = amount * radians[bound]
            sine, versine = math.sin(angle), 1 - math.cos(angle)
            for row in range(4):
                for column in range(4):
                    scratch[move, row, column] = shown * (
                        (row == column)
                        + sine * terms[bound, 0, row, column]
                        + versine * terms[bound, 1, row, column]
                        + amount * terms[bound, 2, row, column]
                    )
            for row in range(4):
                for column in range(4):
                    total = 0.0
                    for inner in range(4):
                        total += scratch[parent, row, inner] * scratch[move, inner, column]
                    scratch[slot, row, column] = poses[copy, slot, row, column] = total
            glow = amount if glows[bound] and is_given else 1.0
            poses[copy, slot, 3, 0] = shown * glow * poses[copy, parent, 3, 0]


@entry
def stand_on_bogies(bogies: Floats, bodies: Floats, swivels: Floats) -> None:
    """`bodies` come as the mean of the front and rear `bogies`, and are turned along their chord.

    `swivels` gets the degrees by which each bogie has turned under its body.
    """
    for one in range(len(bodies)):
        x = bogies[1, one, 0, 3] - bogies[0, one, 0, 3]
        y = bogies[1, one, 1, 3] - bogies[0, one, 1, 3]
        z = bogies[1, one, 2, 3] - bogies[0, one, 2, 3]
        length = max(math.sqrt(x * x + y * y + z * z), 1e-12)
        back = x / length, y / length, z / length
        x, y, z = bodies[one, 0, 1], bodies[one, 1, 1], bodies[one, 2, 1]
        lean = x * back[0] + y * back[1] + z * back[2]
        x, y, z = x - lean * back[0], y - lean * back[1], z - lean * back[2]
        length = max(math.sqrt(x * x + y * y + z * z), 1e-12)
        up = x / length, y / length, z / length
        for axis in range(3):
            second, third = (axis + 1) % 3, (axis + 2) % 3
            bodies[one, axis, 0] = up[second] * back[third] - up[third] * back[second]
            bodies[one, axis, 1], bodies[one, axis, 2] = up[axis], back[axis]
        for end in range(2):
            across = 0.0
            for axis in range(3):
                across += bogies[end, one, axis, 2] * bodies[one, axis, 0]
            swivels[end, one] = math.degrees(math.asin(min(max(across, -1.0), 1.0)))


@entry
def find_glows(lenses: Floats, poses: NDArray[np.float32], glows: NDArray[np.float32]) -> int:
    """Fills `glows` as `Frame.glows` has them, and counts them.

    A row of `lenses` is slot, centre, axis, radius and colour.
    """
    count = 0
    for copy in range(len(poses)):
        for lens in range(len(lenses)):
            slot = int(lenses[lens, 0])
            if poses[copy, slot, 3, 0] <= 0.01:
                continue
            away = squared = 0.0
            for row in range(3):
                place, axis = float(poses[copy, slot, row, 3]), 0.0
                for column in range(3):
                    place += poses[copy, slot, row, column] * lenses[lens, 1 + column]
                    axis += poses[copy, slot, row, column] * lenses[lens, 4 + column]
                glows[count, row] = place
                away, squared = away + axis * place, squared + place * place
            if away < 0:
                strength = poses[copy, slot, 3, 0] * (-away / math.sqrt(squared)) ** 3
                glows[count, 3] = lenses[lens, 7]
                for channel in range(3):
                    glows[count, 4 + channel] = lenses[lens, 8 + channel] * strength
                count += 1
    return count
