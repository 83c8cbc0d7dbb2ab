"""A small top-down game on track-model and sim-core alone, drawn with pyglet.

W and S push the train either way, and Space throws the switch. Stop in the siding to win.
`--demo` plays it without a hand on the keys, and `--screenshot FILE.png` saves its last frame.
"""

import argparse
import math

import numpy as np
import pyglet

from railsim.sim_core import KMH, Environment, Input, Railway, Simulation, plain_vehicle
from railsim.track_model import (
    Buffer,
    Continue,
    EdgeSpec,
    Geo,
    GeoPoint,
    Joint,
    Segment,
    Switch,
    SwitchPosition,
    TrackPosition,
    build_network,
)

# Everything about how it drives. Try the Moon's 1.62 m/s², or a wagon of 90 t.
WORLD = Environment(gravity=9.81, air_density=1.225, grip=1.0)
CHASSIS = {"bogie_spacing": 9.0, "coupling_distance": 5.0, "rolling_friction": 0.002}
ENGINE = plain_vehicle("Engine", mass=60_000, tractive_effort=140_000, braking=1.1, **CHASSIS)
WAGON = plain_vehicle("Wagon", mass=20_000, braking=1.1, **CHASSIS)

SIZE, SCALE, CORNER = (960, 540), 2.3, np.array([-208.0, -40.0])
RADIUS, SWITCH, SIDING = 70.0, 0, 2


def straight(length):
    return Segment(length, 0.0, 0.0)


def bend(degrees):
    return Segment(math.radians(abs(degrees)) * RADIUS, math.copysign(1 / RADIUS, degrees), 0.0)


# An oval in two pieces, which begins and ends at the switch, and a siding inside it.
START = Geo(GeoPoint(50.0, 10.0, 100.0), heading_deg=90.0)
NETWORK = build_network(
    [Switch((1, True), (0, False), (SIDING, False), throw_time=0.5), Joint(), Buffer()],
    [
        EdgeSpec(0, 1, START, (straight(110), bend(180), straight(110))),
        EdgeSpec(1, 0, Continue(0), (straight(110), bend(180), straight(110))),
        EdgeSpec(0, 2, START, (bend(30), straight(25), bend(-30), straight(60))),
    ],
)


class Game:
    def __init__(self):
        self.simulation = Simulation(Railway(NETWORK), WORLD)
        self.train = self.simulation.add_train([ENGINE, *[WAGON] * 3], TrackPosition(1, 150.0))

    def push(self, way):
        """Power if the train stands or runs that way, and otherwise the brake."""
        train = self.train
        brakes = way * train.speed < -0.1 or not (way or train.record.moving)
        if way and not brakes:
            train.set_control(Input.Reverser, way > 0)
        train.set_control(Input.Throttle, 1.0 if way and not brakes else 0.5)
        train.set_control(Input.BrakeValve, 0.9 if brakes and train.record.moving else 0.15)
        train.set_control(Input.DirectBrake, brakes)

    def throw(self):
        interlocking = self.simulation.interlocking
        interlocking.set_switch(SWITCH, SwitchPosition(1 - interlocking.switch_aim(SWITCH)))

    @property
    def is_won(self):
        train = self.train
        return train.edges == (SIDING,) and not train.record.moving and not train.collisions


def on_screen(position, aside=0.0):
    pose = NETWORK.pose(position)
    east, north, _ = NETWORK.edges[0].alignment.frame.to_local(pose.position + aside * pose.right)
    return (np.array([east, north]) - CORNER) * SCALE


def line(start, end, width, colour, batch):
    return pyglet.shapes.Line(*start, *end, thickness=width, color=colour, batch=batch)


def track_shapes(batch):
    for index, edge in enumerate(NETWORK.edges):
        places = [
            TrackPosition(index, s) for s in np.linspace(0, edge.length, int(edge.length / 3))
        ]
        for place in places:
            yield line(on_screen(place, -2.4), on_screen(place, 2.4), 2.5, (92, 66, 44), batch)
        rails = (255, 201, 51) if index == SIDING else (215, 220, 225)
        for side in (-1.3, 1.3):
            points = [on_screen(place, side).tolist() for place in places]
            yield pyglet.shapes.MultiLine(*points, thickness=1.4, color=rails, batch=batch)


def draw(game, track):
    pyglet.gl.glClearColor(0.36, 0.52, 0.31, 1)
    pyglet.gl.glClear(pyglet.gl.GL_COLOR_BUFFER_BIT)
    track.draw()
    leg = SIDING if game.simulation.interlocking.switch_aim(SWITCH) else 0
    pyglet.shapes.Circle(*on_screen(TrackPosition(leg, 28.0)), 6, color=(85, 217, 138)).draw()
    for number, bogies in enumerate(game.train.bogies):
        ahead, behind = map(on_screen, bogies)
        overhang, colour = 0.2 * (ahead - behind), (70, 110, 170) if number else (210, 50, 45)
        line(ahead + overhang, behind - overhang, 11, colour, None).draw()
    text = f"{abs(game.train.speed) / KMH:.0f} km/h    W, S: push    Space: switch    "
    text += "Well done!" if game.is_won else "Stop in the yellow siding"
    pyglet.text.Label(text, x=20, y=SIZE[1] - 36, font_size=15).draw()


def play_by_itself(game):
    game.throw()
    while not game.is_won and game.simulation.time < 300:
        is_in = game.train.edges == (SIDING,)
        game.push(-1 if is_in else int(game.train.speed < 4))
        game.simulation.advance(0.1)
    print(f"{'Won' if game.is_won else 'Lost'} after {game.train.distance:.0f} m")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--demo", action="store_true")
    parser.add_argument("--screenshot")
    arguments, game = parser.parse_args(), Game()
    if arguments.demo:
        play_by_itself(game)
    pyglet.options.headless = bool(arguments.screenshot)
    window, track = pyglet.window.Window(*SIZE, "Top-down railsim"), pyglet.graphics.Batch()
    window.shapes = list(track_shapes(track))  # A batch does not keep its shapes alive.
    if arguments.screenshot:
        draw(game, track)
        pyglet.image.get_buffer_manager().get_color_buffer().save(arguments.screenshot)
        return
    key = pyglet.window.key
    held = key.KeyStateHandler()

    def update(seconds):
        game.push(held[key.W] - held[key.S])
        game.simulation.advance(min(seconds, 0.2))

    def on_key_press(symbol, _):
        if symbol == key.SPACE:
            game.throw()

    window.push_handlers(held)
    window.push_handlers(on_key_press, on_draw=lambda: draw(game, track))
    pyglet.clock.schedule_interval(update, 1 / 60)
    pyglet.app.run()


if __name__ == "__main__":
    main()
