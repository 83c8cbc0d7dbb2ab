"""Random commands and movements at random stations, judged from the track and the lamps alone."""

import random
from collections import Counter
from itertools import combinations

import pytest
from railways import Layout, consist, place

from railsim.ai_driver import Drivers
from railsim.sim_core import Input, Simulation
from railsim.sim_core.signalling import (
    RouteKind,
    RouteState,
    ShuntAspect,
    SignalKind,
    derive_routes,
)
from railsim.track_model import EdgeEnd, Facing, SwitchPosition


class RandomStation(Layout):
    """Two to five tracks between two trees of switches, some of them dead-end sidings.

    Each edge is laid either way round.
    """

    def __init__(self, chance):
        super().__init__()
        self.chance, self.nodes, self.eastward = chance, 0, []
        self.forks, self.approaches = {}, []
        count = chance.randint(2, 5)
        sidings = set(chance.sample(range(count), chance.randint(0, count - 1)))
        west, east = self.throat(count, +1), self.throat(count - len(sidings), -1)
        for number, (west_node, west_legs) in enumerate(west):
            east_node, east_legs = (self.node(), []) if number in sidings else east.pop()
            edge = self.lay(west_node, east_node, chance.uniform(250, 400))
            west_legs.append(edge)
            east_legs.append(edge)
            kind = SignalKind.Shunting if number in sidings else SignalKind.Main
            for way in (-1,) if number in sidings else (-1, 1):
                self.signal_at_end(kind, edge, way, chance.uniform(10, 70))
        for node, (root, *legs) in self.forks.items():
            self.switch(node, root, *chance.sample(legs, 2), chance.uniform(0, 6))

    def node(self):
        self.nodes += 1
        return self.nodes - 1

    def lay(self, west, east, length):
        self.eastward.append(self.chance.choice((1, -1)))
        return self.track(*(west, east)[:: self.eastward[-1]], length, speed=((0, 80),))

    def signal_at_end(self, kind, edge, way, before):
        along = way * self.eastward[edge]
        s = self.edges[edge].segments[0].len - before if along > 0 else before
        self.signal(kind, edge, s, Facing(along < 0), requires_route=True)

    def throat(self, tracks, way):
        """The line, its entry signal and the switches. Returns where the tracks attach."""
        outer, inner = self.node(), self.node()
        line = self.lay(*(outer, inner)[::way], 500)
        self.signal_at_end(SignalKind.Main, line, way, 10)
        self.approaches.append((line, way * self.eastward[line]))
        open_ends = [(inner, [])]
        while len(open_ends) < tracks:
            start, legs = open_ends.pop(self.chance.randrange(len(open_ends)))
            fork = self.node()
            legs.append(self.lay(*(start, fork)[::way], self.chance.uniform(30, 120)))
            self.forks[fork] = [legs[-1]]
            open_ends += [(fork, self.forks[fork])] * 2
        return open_ends


def way_from(simulation, signal, shunting):
    """The edges and nodes from a signal to the next one that stops such a movement."""
    railway, network = simulation.railway, simulation.railway.network
    ends = {
        (position.edge, position.direction)
        for other, spec in enumerate(railway.signals)
        if shunting or spec.kind.is_main
        for position in [railway.position_of(other)]
    }
    edges, nodes = set(), set()
    for stretch in network.walk(
        railway.position_of(signal), 5000, simulation.interlocking.switches
    ):
        if stretch.offset > 0:
            edges.add(stretch.edge)
            if (stretch.edge, stretch.direction) in ends:
                break
        nodes.add(network.node_at(EdgeEnd(stretch.edge, stretch.direction > 0)))
    return edges, {node for node in nodes if railway.is_switch(node)}


def check(simulation, tally):
    railway, box = simulation.railway, simulation.interlocking
    ways = []
    for signal in range(len(railway.signals)):
        aspect = box.aspect(signal)
        shunting = aspect.shunt == ShuntAspect.Proceed
        if shunting or (aspect.main is not None and not aspect.at_stop):
            edges, switches = way_from(simulation, signal, shunting)
            ways.append(edges)
            assert all(box.is_locked(node) and not box.is_moving(node) for node in switches)
            assert shunting or not any(map(simulation.occupancy, edges)), "proceed into a train"
    assert not any(one & other for one, other in combinations(ways, 2)), "conflicting signals"
    tally["parallel"] += len(ways) > 1

    locked = [r for n, r in enumerate(railway.routes) if box.route_state(n) == RouteState.Locked]
    assert not any(set(a.sections) & set(b.sections) for a, b in combinations(locked, 2))
    for node, position in (need for route in locked for need in route.switches):
        assert box.switches[node] == position
        assert not box.is_moving(node), "a switch moves in a locked route"

    for node in filter(box.is_moving, box.switches):
        root, *legs = (end.edge for end in railway.network.nodes[node].ends)
        for edges in (train.edges for train in simulation.trains):
            assert not (root in edges and set(legs) & set(edges)), "a switch moves under a train"


def act(simulation, station, drivers, chance, tally):
    box, routes = simulation.interlocking, simulation.railway.routes
    running = [train for train in simulation.trains if train.in_service]
    roll, route = chance.random(), chance.randrange(len(routes))
    if roll < 0.6:
        if routes[route].kind == RouteKind.Train or chance.random() < 0.1:
            tally["granted" if box.request_route(route) else "refused"] += 1
    elif roll < 0.7:
        box.cancel_route(route)
        # Now and then a route is torn from under its train, which leaves switches unlocked there.
        in_use = [n for n in range(len(routes)) if box.route_state(n) == RouteState.Occupied]
        if in_use and chance.random() < 0.15:
            box.release_route(chance.choice(in_use))
    elif roll < 0.9:
        node = chance.choice(list(box.switches))
        tally["switch refused"] += not box.set_switch(node, chance.choice(list(SwitchPosition)))
    elif roll < 0.95:
        edge, direction = chance.choice(station.approaches)
        if len(running) < 3 and not simulation.occupancy(edge):
            vehicles = consist(cars=chance.randint(0, 2))
            drivers.assign(
                place(simulation, edge, 250 + 100 * direction, vehicles, direction=direction)
            )
    elif running and not (train := chance.choice(running)).record.moving:
        if drivers.is_done(train) or chance.random() < 0.1:
            simulation.withdraw(train)
        elif train.edges[0] not in dict(station.approaches) and chance.random() < 0.3:
            train.set_control(Input.CabEnd, 1 - train.control(Input.CabEnd))
            drivers.assign(train)


def exercise(seeds, seconds):
    tally = Counter()
    for seed in seeds:
        chance = random.Random(seed)
        station = RandomStation(chance)
        simulation, drivers = Simulation(derive_routes(station.railway())), Drivers()
        simulation.controllers.append(drivers)
        for _ in range(seconds * 10):
            if chance.random() < 0.15:
                act(simulation, station, drivers, chance, tally)
            simulation.advance(0.1)
            try:
                check(simulation, tally)
            except AssertionError as error:
                error.add_note(f"seed {seed} at {simulation.time:.1f} s")
                raise
        tally["metres"] += sum(train.distance for train in simulation.trains)
    # Nothing would be proved by a signal box that refuses everything, or trains that never move.
    assert min(tally[key] for key in ("granted", "refused", "switch refused", "parallel")) > 50
    assert tally["metres"] > 1000 * len(seeds)


def test_the_interlocking_is_safe_under_random_commands():
    exercise(range(6), 900)


@pytest.mark.soak
def test_the_interlocking_is_safe_at_a_hundred_stations():
    exercise(range(100, 200), 1800)
