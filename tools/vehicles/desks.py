"""The desk that suits each built-in vehicle, by what its file says that it has."""

from railsim.mod_runtime import load_mods
from railsim.world_render.modelling import paint
from railsim.world_render.stock.console import Outfit, controls_of


def outfit(name, colour, *more, **options):
    spec = load_mods([]).vehicle(f"builtin:{name}")
    controls = controls_of(spec).union(more)
    return Outfit(spec.dial_speed_kmh, controls, paint(colour, 0.75), **options)
