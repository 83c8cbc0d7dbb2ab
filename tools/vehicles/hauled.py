"""The coach and the open wagon."""

from railsim.world_render.modelling import paint
from railsim.world_render.stock import bodies
from vehicles.br101 import TRAFFIC_RED

LIGHT_GREY = paint("#d7d9d6", 0.3)


def coach():
    bands = [(0, bodies.FRAME_GREY), (1.14, LIGHT_GREY), (1.66, TRAFFIC_RED), (1.88, LIGHT_GREY)]
    return bodies.coach(26.4, [*bands, (3.5, paint("#a9adae", 0.5))], LIGHT_GREY)


def eaos():
    return bodies.open_wagon(14.0, paint("#743a2b", 0.8), "Eaos")
