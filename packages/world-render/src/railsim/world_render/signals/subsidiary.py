"""The subsidiary signals (Zusatzsignale) that a line file can hang on a mast."""

from collections.abc import Iterator, Sequence

from railsim.content.gltf import Material
from railsim.sim_core.signalling import Addons, Construction, SpeedIndicator, Zs1Kind, Zs8Kind
from railsim.world_render.modelling import Shape, lettering, plate, polygon
from railsim.world_render.scene.trackside import BLACK, WHITE
from railsim.world_render.signals.heads import (
    CLEAR,
    SIGN_RED,
    SIGN_YELLOW,
    YELLOW,
    Head,
    rounded_sign,
    upright_screen,
)

_AS_AN_A = ((-0.11, 0.09), (0.11, 0.09), (0.0, 0.27))
_AS_A_V = ((-0.11, 0.27), (0.11, 0.27), (0.0, 0.09))
_SQUARE = ((-0.28, 0.0), (0.28, 0.0), (0.28, 0.62), (-0.28, 0.62))


def above_the_screen(addons: Addons) -> Iterator[Head]:
    if addons.zs3:
        yield speed_indicator("zs3", addons.zs3)


def below_the_screen(addons: Addons) -> Iterator[Head]:
    """From the top down."""
    if addons.zs1 is not None:
        single = addons.zs1 == Zs1Kind.BlinkingLight
        yield lights("zs1", [(0.0, 0.18)] if single else _AS_AN_A, CLEAR)
    if addons.zs7:
        yield lights("zs7", _AS_A_V, YELLOW)
    if addons.zs8 == Zs8Kind.ThreeLights:
        yield lights("zs8", _AS_AN_A, CLEAR)
    elif addons.zs8 is not None:
        yield _display({"zs8": _wrong_line(CLEAR)})
    if addons.zs3v:
        yield speed_indicator("zs3v", addons.zs3v)
    if addons.zs2:
        yield _characters("zs2", addons.zs2, CLEAR)
    if addons.zs2v:
        yield _characters("zs2v", addons.zs2v, YELLOW)
    if addons.zs6 == Construction.Light:
        yield _display({"zs6": _wrong_line(CLEAR)})
    elif addons.zs6 is not None:
        yield _board(WHITE, BLACK, _wrong_line(WHITE))
    if addons.zs13 == Construction.Light:
        yield _display({"zs13": _dead_end(YELLOW)})
    elif addons.zs13 is not None:
        yield _board(BLACK, BLACK, _dead_end(SIGN_YELLOW))
    if addons.zs12:
        yield _board(SIGN_RED, WHITE, lettering("M", 0.3, SIGN_RED))
    if addons.zs103:
        diamond = polygon([(-0.1, 0), (0, -0.085), (0.1, 0), (0, 0.085)], WHITE)
        yield _board(BLACK, BLACK, diamond.at_each([(0, y, 0) for y in (-0.18, 0.0, 0.18)]))


def lights(name: str, places: Sequence[tuple[float, float]], colour: Material) -> Head:
    head = upright_screen(0.42, 0.36)
    head.add_lamp(name, places, colour, 0.04)
    return head


def speed_indicator(name: str, indicator: SpeedIndicator) -> Head:
    """Zs 3 is white and its board points up; Zs 3v is yellow and its board points down."""
    announces = name == "zs3v"
    digits = [str(value) for value in indicator.values]
    if indicator.construction == Construction.Light or not digits:
        return _characters(name, digits, YELLOW if announces else CLEAR)
    colour, base = (SIGN_YELLOW, 0.76) if announces else (WHITE, 0.0)
    sign = rounded_sign([(-0.44, base), (0.44, base), (0, 0.76 - base)], colour, BLACK)
    figure = lettering(digits[0], 0.3, colour, width=0.32).moved(0, abs(base - 0.26), 0.006)
    return Head(0.76, sign + figure)


def _characters(name: str, values: Sequence[str], colour: Material) -> Head:
    shapes = {f"{name}_{value}": lettering(value, 0.46, colour, width=0.48) for value in values}
    return _display(shapes)


def _display(shapes: dict[str, Shape]) -> Head:
    head = upright_screen(0.58, 0.68)
    head.body += plate(0.52, 0.62, Material("", (0.002, 0.002, 0.002, 1), 0, 0.5)).moved(
        0, 0.34, 0.003
    )
    head.lamps = {name: shape.moved(0, 0.34, 0.008) for name, shape in shapes.items()}
    return head


def _board(border: Material, ground: Material, symbol: Shape) -> Head:
    return Head(0.62, rounded_sign(_SQUARE, border, ground) + symbol.moved(0, 0.31, 0.006))


def _wrong_line(colour: Material) -> Shape:
    """A stripe that rises to the left, with its ends bent upright."""
    half = [(0.12, -0.23), (0.19, -0.23), (0.19, -0.08), (-0.12, 0.12)]
    return polygon([*half, *((-x, -y) for x, y in half)], colour)


def _dead_end(colour: Material) -> Shape:
    """A T lying on its left side."""
    return plate(0.07, 0.42, colour).moved(-0.16) + plate(0.32, 0.07, colour).moved(0.035)
