"""Vehicles as block diagrams: the kinds of block, baking, and the way back."""

from railsim.sim_core.blocks.baking import Baked, bake
from railsim.sim_core.blocks.diagram import BakeFinding
from railsim.sim_core.blocks.kinds import BlockKind, BlockPreset, block_kinds
from railsim.sim_core.blocks.synthesis import diagram_losses, synthesise_diagram

__all__ = [
    "BakeFinding",
    "Baked",
    "BlockKind",
    "BlockPreset",
    "bake",
    "block_kinds",
    "diagram_losses",
    "synthesise_diagram",
]
