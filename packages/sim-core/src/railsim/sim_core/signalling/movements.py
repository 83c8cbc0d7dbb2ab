"""What the signals behind a train have made of it: its kind of movement, and its speed."""

import math

import msgspec

from railsim.sim_core.signalling.aspects import SHUNTING_SPEED_KMH, Movement
from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.units import KMH
from railsim.track_model import EdgeEnd, Switches

# A main signal this near that needs a route is taken to be in the same station.
_STATION_LENGTH = 2000.0


class MovementState(msgspec.Struct):
    kind: Movement = Movement.Train
    signals_passed_at_stop: int = 0
    #: Signalled speeds that still bind, each with the odometer reading at which it ends.
    restrictions: list[tuple[float, float]] = []

    def limit(self, odometer: float) -> float:
        speeds = [speed for speed, until in self.restrictions if odometer < until]
        if self.kind == Movement.Shunting:
            speeds.append(SHUNTING_SPEED_KMH * KMH)
        return min(speeds, default=math.inf)


def switch_area_length(railway: Railway, signal: int, switches: Switches) -> float:
    """How far past a signal its speed binds (anschließender Weichenbereich).

    Behind an entry signal that is up to the next main signal, and otherwise up to the last switch.
    """
    network = railway.network
    last_switch = 0.0
    for stretch in network.walk(railway.position_of(signal), _STATION_LENGTH, switches):
        if stretch.offset > 0:
            entered_at = network.node_at(EdgeEnd(stretch.edge, stretch.direction < 0))
            if railway.is_switch(entered_at):
                last_switch = stretch.offset
        for number in network.devices_on(stretch.edge)[:: stretch.direction]:
            device = network.devices[number]
            distance = stretch.distance_to(device.s)
            if 0 < distance <= _STATION_LENGTH and device.facing.applies_to(stretch.direction):
                for other in (railway.signals[s] for s in railway.signals_at.get(number, ())):
                    if other.kind.is_main:
                        return distance if other.requires_route else last_switch
    return last_switch
