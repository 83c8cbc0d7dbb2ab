"""The coach and the open wagon."""

import numpy as np

from railsim.world_render.modelling import block, box, paint
from railsim.world_render.stock import bodies
from vehicles.br101 import TRAFFIC_RED

LIGHT_GREY = paint("#d7d9d6", 0.3)


def coach():
    bands = [(0, bodies.FRAME_GREY), (1.14, LIGHT_GREY), (1.66, TRAFFIC_RED), (1.88, LIGHT_GREY)]
    return bodies.coach(26.4, [*bands, (3.5, paint("#a9adae", 0.5))], LIGHT_GREY)


def regional_coach():
    """The same coach, node for node, in the red of regional trains."""
    bands = [(0, bodies.FRAME_GREY), (1.14, TRAFFIC_RED), (1.66, LIGHT_GREY), (1.76, TRAFFIC_RED)]
    return bodies.coach(26.4, [*bands, (3.4, bodies.ROOF_GREY)], LIGHT_GREY)


def scrap():
    """Sheets and girders, heaped up to just above the sides."""
    random = np.random.default_rng(57)
    metals = [paint(colour, 0.7, 0.3) for colour in ("#6b4128", "#4a3a32", "#85878a", "#8a5a30")]
    shape = block((-1.39, 1.3, -6.3), (1.39, 3.0, 6.3), paint("#2b221d", 0.9))
    for number in range(200):
        size = random.uniform((0.08, 0.03, 0.5), (0.6, 0.14, 1.2))
        piece = box(tuple(size), metals[number % 4]).turned(random.normal(size=3) * (1, 0, 1), 28)
        x, z = random.uniform((-0.8, -5.6), (0.8, 5.6))
        y = 3.05 + random.uniform(0, 0.42) * (1 - x**2)
        shape += piece.turned((0, 1, 0), random.uniform(0, 180)).moved(x, y, z)
    return shape


def eaos():
    builder = bodies.open_wagon(14.0, paint("#743a2b", 0.8), "Eaos")
    builder.part("scrap", "load:0", scrap())
    return builder
