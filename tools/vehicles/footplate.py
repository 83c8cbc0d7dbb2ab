"""The BR 52's footplate. The driver stands on the right and looks along the boiler."""

import numpy as np

from railsim.sim_core import Input
from railsim.sim_core.vehicle.model import Emissive, Rotate, Translate
from railsim.world_render.modelling import (
    Shape,
    X,
    Y,
    Z,
    block,
    box,
    circle,
    cylinder,
    disc,
    glowing,
    lathe,
    paint,
    plate,
    polygon,
    prism,
    rotation,
    rounded,
    translation,
    tube,
)
from railsim.world_render.stock.board import PANEL, Fascia
from railsim.world_render.stock.console import ISOLATORS, PZB_KEYS
from railsim.world_render.stock.switchgear import METAL, Gear
from vehicles.desks import outfit

EYE = (1.15, 3.2, 1.45)
BACKHEAD = 0.45
IRON, RED, WOOD = paint("#403f3e", 0.6), paint("#b3221a", 0.45), paint("#6d5238", 0.85)
BRASS, COPPER = paint("#c9a24a", 0.35, 0.5), paint("#a8603a", 0.4, 0.5)


def handwheel(radius, material=RED, degrees=-270.0, legend=""):
    rim = [(x, y, 0.06) for x, y in circle(radius, 14)]
    wheel = tube([*rim, rim[0]], 0.13 * radius, material, 6)
    wheel += Shape.join(cylinder((0, 0, 0.05), end, 0.08 * radius, material, 5) for end in rim[::5])
    wheel += cylinder(rim[0], (radius, 0, 0.06 + 0.6 * radius), 0.12 * radius, METAL)
    stem = cylinder((0, 0, 0), (0, 0, 0.055), 0.25 * radius, BRASS)
    return Gear(legend, stem, wheel, Rotate(axis=Z, degrees=degrees))


def handle(length, start, degrees, grip=RED):
    """It swings over its board, from `start` degrees left of up."""
    arm = box((0.1 * length**0.5 / 2.5, length, 0.014), METAL, (0, length / 2, 0.05))
    arm += cylinder((0, length, 0.04), (0, length, 0.13), 0.016, grip, 10)
    boss = cylinder((0, 0, 0), (0, 0, 0.065), 0.035, BRASS, 12)
    return Gear("", boss, arm.turned(Z, start), Rotate(axis=Z, degrees=degrees))


def labelled(board, control, gear, legend, below=0.075):
    board.control(control, gear)
    board.at(0, -below, 0.002).write(legend, 0.014, 0.15)


def backhead():
    arch = [(0.92 * np.cos(turn), 3.05 + 0.92 * np.sin(turn)) for turn in np.linspace(0, np.pi, 15)]
    shape = prism([(-0.92, 1.62), (0.92, 1.62), *arch], 0.26, IRON).moved(z=BACKHEAD - 0.13)
    stays = [
        (x, y, BACKHEAD) for x in np.linspace(-0.8, 0.8, 11) for y in np.linspace(1.8, 3.3, 10)
    ]
    shape += lathe([(0.014, 0), (0, 0.008)], IRON, 6).at_each(stays)
    for x in (-0.55, 0.55):
        pipe = [(0, 3.85), (0.8 * x, 3.72), (1.45 * x, 3.2), (1.5 * x, 1.62)]
        shape += tube([(x, y, BACKHEAD + 0.02) for x, y in pipe], 0.014, COPPER, 6)
    return shape + block((-1.48, 1.62, 0.2), (1.48, 1.7, 3.0), WOOD)


def fire():
    """Tongues of flame over a bed of coals, as seen through the firehole."""
    random, shape = np.random.default_rng(52), disc(0.21, glowing("#d8400c", 1.2), 20)
    for layer, (colour, strength, height) in enumerate(
        (("#ff8a1c", 2, 0.26), ("#ffd060", 3, 0.15))
    ):
        for x in np.linspace(-0.14, 0.14, 8) + random.uniform(-0.01, 0.01, 8):
            tip = (0.9 * x, height * random.uniform(0.6, 1) * (1 - 15 * x**2) - 0.09)
            tongue = rounded([(x - 0.035, -0.12), (x + 0.035, -0.12), tip], 0.02, 2)
            shape += polygon(tongue, glowing(colour, strength)).moved(z=0.002 * (layer + 1))
    for x, y in random.uniform((-0.11, -0.16), (0.11, -0.1), (22, 2)):
        ember = glowing("#7a1c08" if x * 1000 % 2 < 1 else "#e05a14")
        shape += disc(0.02, ember, 5).turned(Z, 4000 * x).moved(x, y, 0.012 + y / 30)
    return shape.moved(z=0.004)


def add_boiler_fittings(fascia):
    builder, head = fascia.builder, fascia.board(translation(z=BACKHEAD + 0.01))
    # The regulator's travel below its middle, where other drives brake, does nothing.
    labelled(head.at(0.42, 3.05), Input.Throttle, handle(0.4, -125, 70), "Regler")
    labelled(head.at(0.1, 2.85), Input.Blower, handwheel(0.05), "Bläser")
    for x, control in ((-0.6, Input.InjectorLeft), (-0.35, Input.InjectorRight)):
        labelled(head.at(x, 2.85), control, handle(0.12, 45, -90, BRASS), "Speisepumpe")
    labelled(head.at(-0.58, 2.2), Input.Damper, handle(0.25, 30, -50), "Luftklappe")
    head.at(0.3, 3.48, 0.04).gauge("boiler_pressure", 0.11, 20, 2, "Kessel bar")
    head.at(0.3, 3.48).add(cylinder((0, 0, 0), (0, 0, 0.039), 0.125, BRASS, 20))
    glass = head.at(0.02, 3.1, 0.03)
    glass.add(box((0.07, 0.3, 0.05), BRASS, (0, 0.12, -0.005)))
    glass.mark(plate(0.04, 0.25, glowing("#ffe9c0", 0.2, unlit="#d5dcd8")).moved(0, 0.12, 0.02))
    level, rise = plate(0.04, 0.014, paint("#1c5fb0")), Translate(axis=Y, metres=0.24)
    place = glass.at(0, 0, 0.025).place
    builder.part("water_level", "gauge:water_glass", level, place, rise, parent=fascia.parent)
    hole = head.at(0, 2.25)
    hole.add(lathe([(0.27, 0), (0.25, 0.03), (0.21, 0.03), (0.21, 0)], IRON, 20))
    builder.part("fire", "gauge:fire", fire(), hole.place, Emissive(), parent=fascia.parent)
    door = lathe([(0, 0.03), (0.23, 0.03), (0.22, 0.05), (0, 0.07)], paint("#4a4542", 0.7), 20)
    door += tube([(0.1, 0, 0.06), (0.1, 0, 0.12), (0.2, 0, 0.12)], 0.012, METAL)
    swing = Gear("", Shape(), door.moved(0.24), Rotate(axis=Y, degrees=-100.0))
    hole.at(-0.24, 0).control(Input.Firehole, swing)
    shovel = box((0.24, 0.32, 0.012), METAL) + cylinder((0, 0.1, 0), (0, 0.85, 0), 0.018, WOOD)
    leaning = fascia.board(translation(0.55, 1.87, 0.75) @ rotation(X, -17))
    leaning.control(Input.Shovel, Gear("", Shape(), shovel, Translate(axis=X, metres=-0.2)))


def add_drivers_side(fascia):
    stand = fascia.board(translation(1.2, 2.68, 0.52) @ rotation(X, -25))
    stand.add(box((0.54, 0.42, 0.2), IRON, (0, 0, -0.101)))
    labelled(stand.at(-0.14, 0.07), Input.Cutoff, handwheel(0.085), "Steuerung", 0.115)
    labelled(stand.at(-0.14, -0.13), Input.Reverser, handle(0.07, 60, -120), "R  0  V", 0.05)
    labelled(
        stand.at(0.05, 0.05), Input.BrakeValve, handle(0.13, 35, -70, WOOD), "Führerbremse", 0.055
    )
    labelled(stand.at(0.19, 0.0), Input.DirectBrake, handle(0.09, 30, -60), "Zusatzbr.", 0.055)
    stand.at(0.11, -0.135).row(PZB_KEYS)
    gauges = fascia.board(translation(0.78, 3.36, BACKHEAD + 0.1) @ rotation(Y, 15))
    gauges.add(box((0.34, 0.42, 0.06), IRON, (0, 0, -0.031)))
    gauges.at(-0.08, 0.125).gauge("speed", 0.068, 80, 10, "km/h")
    gauges.at(0.08, 0.125).gauge("brake_pipe", 0.068, 6, 1, "HL bar")
    gauges.at(-0.08, -0.04).gauge("main_reservoir", 0.068, 12, 2, "HB bar")
    gauges.at(0.08, -0.04).gauge("cylinder", 0.068, 6, 1, "C bar")
    lamps = (("60", "60", "#4d9bff"), ("75", "75", "#4d9bff"), ("95", "95", "#4d9bff"))
    magnets = (("pzb_500hz", "500", "#ff3a2a"), ("pzb_1000hz", "1000", "#ffc928"))
    gauges.at(0, -0.165).lamps((*lamps, ("pzb_befehl", "B 40", "#ffffff"), *magnets))
    above = fascia.board(translation(1.08, 3.68, 0.6) @ rotation(X, 25))
    above.add(box((0.56, 0.2, 0.04), PANEL, (0, -0.008, -0.021)))
    rest = sorted(fascia.unplaced - set(ISOLATORS))
    above.at(0, 0.05).row(rest[: len(rest) // 2], 0.066)
    above.at(0, -0.045).row(rest[len(rest) // 2 :], 0.066)
    wall = fascia.board(translation(1.46, 2.7, 1.0) @ rotation(Y, -90))
    wall.add(box((0.14, 0.12, 0.03), PANEL, (0, 0, -0.016)))
    wall.row(ISOLATORS)


def add_footplate(builder):
    builder.eye = EYE
    room = builder.add("footplate_INSIDE")
    builder.detail("backhead", backhead())
    lamp = lathe([(0.07, 0), (0.05, 0.05), (0, 0.06)], glowing("#ffe2b0", 1.2, unlit="#eeeeee"))
    place = translation(0, 4.23, 1.2) @ rotation(X, 90)
    builder.part("cab_lamp", "switch:cab_light", lamp, place, Emissive(), parent=room)
    fascia = Fascia(builder, room, outfit("br52", "#000000").controls - {Input.Wipers})
    add_boiler_fittings(fascia)
    add_drivers_side(fascia)
    fascia.finish()
