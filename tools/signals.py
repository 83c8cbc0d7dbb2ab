"""The glTF parts of the example mod's signals."""

import numpy as np
from glb import write_glb

from railsim.sim_core.signalling import Construction, SpeedIndicator
from railsim.world_render.modelling import (
    ModelBuilder,
    Z,
    block,
    box,
    circle,
    cylinder,
    disc,
    plate,
    prism,
    rotation,
    translation,
    tube,
)
from railsim.world_render.scene.trackside import BLACK, WHITE
from railsim.world_render.signals import heads, subsidiary


def part(head, *, hangs=False):
    """A screen with a node `lamp_<name>` for each lamp, and a mount point on top."""
    builder = ModelBuilder()
    screen = builder.add("screen", head.body, translation(y=-head.height * hangs))
    for name, shape in head.lamps.items():
        builder.add(f"lamp_{name}", shape, parent=screen)
    builder.add("mp_top", matrix=translation(y=head.height * (not hangs) + 0.02))
    return builder


def mast(sign, screen_height):
    builder, top = ModelBuilder(), screen_height + 1.1
    builder.add("mast_LOD0", (heads.mast(top) + sign.moved(0, 1.6, -0.14)).moved(z=0.23))
    builder.add("mast_LOD1", block((-0.08, -0.7, -0.08), (0.08, top, 0.08), heads.MAST_GREY))
    builder.add("mp_screen", matrix=translation(0, screen_height, 0.23))
    builder.add("mp_below", matrix=translation(0, screen_height - 0.06, 0.23))
    return builder


def post():
    builder = ModelBuilder()
    builder.add("post", heads.mast(1.1).moved(z=0.23))
    builder.add("mp_screen", matrix=translation(0, 0.75, 0.23))
    return builder


def arm(length):
    """Level and pointing right from its pivot: white with a red edge, ending in a disc."""
    outline = [(-0.45, -0.11), (length, -0.11), (length, 0.11), (-0.45, 0.11)]
    shape = prism(outline, 0.012, heads.SIGN_RED) + prism(
        circle(0.23, 24), 0.016, heads.SIGN_RED
    ).moved(length)
    white = plate(length + 0.2, 0.09, WHITE).moved(length / 2 - 0.33) + disc(0.13, WHITE, 24).moved(
        length
    )
    return shape + white.moved(z=0.011) + cylinder((0, 0, -0.15), (0, 0, 0.03), 0.04, BLACK)


def semaphore():
    builder, top = ModelBuilder(), 8.0
    heights = np.linspace(-0.5, top, 22)
    lattice = tube(
        [((-1) ** n * (0.17 - 0.01 * y), y, 0) for n, y in enumerate(heights)],
        0.014,
        heads.MAST_GREY,
        4,
    )
    leg = prism(
        [(0.15, -0.7), (0.2, -0.7), (0.11, top + 0.25), (0.06, top + 0.25)], 0.12, heads.MAST_GREY
    )
    stripes = plate(0.18, 2.7, heads.SIGN_RED) + plate(0.18, 0.9, WHITE).moved(z=0.003)
    lanterns = box((0.26, 0.3, 0.2), BLACK).at_each(
        [(0.3, y, 0.05) for y in (top - 0.75, top - 2.95)]
    )
    builder.add("mast", lattice + leg.on_both_sides() + stripes.moved(0, 3.9, 0.07) + lanterns)
    builder.add("fluegel1", arm(1.55), translation(0, top, 0.16))
    builder.add("fluegel2", arm(1.35), translation(0, top - 2.2, 0.16) @ rotation(Z, 90))
    night = builder.add("lanterns_NIGHT")
    lamps = (("red", heads.RED, 0.75), ("green", heads.GREEN, 0.75), ("yellow", heads.YELLOW, 2.95))
    for name, colour, drop in lamps:
        builder.add(
            f"lamp_{name}", disc(0.085, colour), translation(0.3, top - drop, 0.16), parent=night
        )
    return builder


def write(root):
    digits = SpeedIndicator((3, 4, 5, 6, 8, 10), Construction.Light)
    three_lights = subsidiary.lights("zs1", [(-0.11, 0.09), (0.11, 0.09), (0.0, 0.27)], heads.CLEAR)
    models = {
        "mast_main": mast(heads.main_mast_sign(), 4.3),
        "mast_distant": mast(heads.distant_board(), 3.8),
        "post": post(),
        "screen_ks": part(heads.ks(is_main=True, announces=True, shunts=True)),
        "screen_hv_main": part(heads.hv_main(shunts=True)),
        "screen_hv_distant": part(heads.hv_distant()),
        "screen_sh": part(heads.shunting()),
        "zs1": part(three_lights, hangs=True),
        "zs3v": part(subsidiary.speed_indicator("zs3v", digits), hangs=True),
        "zs3": part(subsidiary.speed_indicator("zs3", digits)),
        "semaphore": semaphore(),
    }
    for name, builder in models.items():
        write_glb(builder.build(), root / "mods/example/assets" / f"{name}.glb")
