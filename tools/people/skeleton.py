"""The joints of a person 1.75 m tall, and the clips that move them.

A pose gives degrees about X, Y and Z by joint. About X, positive swings a hanging limb forward.
"""

import math

import numpy as np

from railsim.content.gltf import Animation, Channel

HEIGHT = 1.75
SIDES = {"left": -1, "right": 1}
HIP, KNEE, ANKLE = 0.92, 0.5, 0.08
SHOULDER, ELBOW, WRIST = 1.41, 1.13, 0.88
SEAT = 0.45
_TOES = 0.175
_WALK_SPEED, _WALK_CYCLE, _STANCE = 1.25, 1.0, 0.6


def joints(shoulders):
    """Each joint's parent and place, parents first."""
    table = {
        "hips": (None, (0, 0.95, 0)),
        "spine": ("hips", (0, 1.08, 0)),
        "chest": ("spine", (0, 1.26, 0)),
        "head": ("chest", (0, 1.53, 0.01)),
    }
    for side, x in SIDES.items():
        table |= {
            f"arm_{side}": ("chest", (x * shoulders, SHOULDER, 0.01)),
            f"forearm_{side}": (f"arm_{side}", (x * (shoulders + 0.035), ELBOW, 0.02)),
            f"hand_{side}": (f"forearm_{side}", (x * (shoulders + 0.05), WRIST, 0)),
            f"thigh_{side}": ("hips", (x * 0.088, HIP, 0)),
            f"shin_{side}": (f"thigh_{side}", (x * 0.088, KNEE, 0)),
            f"foot_{side}": (f"shin_{side}", (x * 0.088, ANKLE, 0)),
        }
    return table


def _leg(side, hips, ankle, *, pitch=0.0, spread=0.0):
    """The angles that put the ankle at `(y, z)` while the hips are shifted by `(x, y, z)`."""
    down, ahead = HIP + hips[1] - ankle[0], hips[2] - ankle[1]
    bend = math.degrees(math.acos(min(math.hypot(down, ahead) / (HIP - ANKLE), 1.0)))
    swing = math.degrees(math.atan2(ahead, down))
    roll = SIDES[side] * spread - math.degrees(hips[0] / (HIP - ANKLE))
    return {
        f"thigh_{side}": (swing + bend, 0, roll),
        f"shin_{side}": (-2 * bend, 0, 0),
        f"foot_{side}": (pitch - swing + bend, -SIDES[side] * 6, -roll),
    }


def _arm(side, forward, bend, *, out=2.0, inward=0.0):
    x = SIDES[side]
    return {f"arm_{side}": (forward, x * inward, x * out), f"forearm_{side}": (bend, 0, 0)}


def _step(phase):
    """The ankle's `(y, z)` and the foot's pitch. On the ground it moves at walking speed."""
    stride = _WALK_SPEED * _WALK_CYCLE * _STANCE
    swing = max(phase - _STANCE, 0) / (1 - _STANCE)
    z = stride * (min(phase / _STANCE, 1) - (1 - math.cos(math.pi * swing)) / 2) - 0.31
    pitch = np.interp(phase, [0, 0.1, 0.36, 0.5, 0.62, 0.8, 1], [16, 0, 0, -16, -48, -14, 16])
    # The heel rises about the toes.
    heel = math.radians(max(-pitch, 0))
    y = ANKLE * math.cos(heel) + _TOES * math.sin(heel) + 0.035 * math.sin(math.pi * swing)
    return (y, z - _TOES * (1 - math.cos(heel)) - ANKLE * math.sin(heel)), pitch


def walk(phase):
    wave = math.cos(math.tau * phase)
    hips = (-0.014 * math.sin(math.tau * phase), -0.025 - 0.021 * math.cos(2 * math.tau * phase), 0)
    pose = {"spine": (-3, -3 * wave, 0), "chest": (0, 9 * wave, 0), "head": (2, -5 * wave, 0)}
    for side, x in SIDES.items():
        ankle, pitch = _step((phase + (x > 0) / 2) % 1)
        pose |= _leg(side, hips, ankle, pitch=pitch)
        pose |= _arm(side, 15 * x * wave - 4, 17 + 8 * x * wave, out=3)
    return hips, pose


def _glance(phase, turns):
    """A head that rests, and turns between rests."""
    held = np.repeat(turns, 2)
    times = np.add.outer(np.arange(len(turns)), [0, 0.7]).ravel() / len(turns)
    return float(np.interp(phase, times, held, period=1))


def _standing(phase):
    sway, breath = math.sin(math.tau * phase), math.sin(3 * math.tau * phase)
    hips = (0.022 * sway, -0.003, 0)
    pose = {"spine": (0, 0, 2 * sway), "chest": (0.8 * breath, 0, -1.2 * sway)}
    for side, x in SIDES.items():
        pose |= _leg(side, hips, (ANKLE, 0.035 * x), spread=1.5) | _arm(side, -2, 13 + breath)
    return hips, pose


def look_around(phase):
    hips, pose = _standing(phase)
    turn = _glance(phase, [0, 42, 5, -32])
    return hips, pose | {"head": (0, turn, 0), "chest": (0, turn / 5, pose["chest"][2])}


def read_phone(phase):
    hips, pose = _standing(phase)
    pose |= _arm("right", 8, 102, inward=24) | {"hand_right": (0, -55, 0)}
    return hips, pose | {"head": (_glance(phase, [-24, -22, -25, -2]), -6, 0)}


def hands_behind(phase):
    hips, pose = _standing(phase)
    for side in SIDES:
        pose |= _arm(side, -30, 44, inward=62, out=-14)
    return hips, pose | {"head": (3, _glance(phase, [-20, 8, 30]), 0)}


def sit(phase, scale):
    hips = (0, (SEAT + 0.075) / scale - HIP, 0.04)
    pose = {"spine": (-5, 0, 0), "chest": (math.sin(2 * math.tau * phase), 0, 0)}
    for side, x in SIDES.items():
        pose |= _leg(side, hips, (ANKLE, -0.4 + 0.04 * x)) | _arm(side, 16, 52, inward=26)
    return hips, pose | {"head": (0, _glance(phase, [0, -30, 18]), 0)}


def _quaternion(degrees):
    """About X, then Y, then Z."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(degrees) / 2), np.cos(np.radians(degrees) / 2)
    return (
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    )


def animations(table, scale):
    """For a model whose first nodes are the joints of `table`, `scale` times as large."""
    clips = {
        "idle": (look_around, 12.0, 40),
        "idle2": (read_phone, 14.0, 40),
        "idle3": (hands_behind, 11.0, 30),
        "sit": (lambda phase: sit(phase, scale), 10.0, 30),
        f"walk_{round(100 * _WALK_SPEED * scale)}": (walk, _WALK_CYCLE, 20),
    }
    for name, (move, seconds, steps) in clips.items():
        shifts, poses = zip(*(move(step % steps / steps) for step in range(steps + 1)), strict=True)
        tracks = [(0, "translation", np.add(shifts, table["hips"][1]) * scale)]
        for node, joint in enumerate(table):
            turns = [_quaternion(pose.get(joint, (0, 0, 0))) for pose in poses]
            tracks.append((node, "rotation", np.array(turns)))
        times = np.linspace(0, seconds, steps + 1, dtype=np.float32)
        channels = (
            Channel(node, path, "LINEAR", times, values.round(5).astype(np.float32))
            for node, path, values in tracks
        )
        yield Animation(name, tuple(channels))
