"""What blocks, their pins and their parameters are called, and how they are coloured."""

import re

from railsim.editor_ui import theme
from railsim.editor_ui.wording import choice_label
from railsim.i18n import attribute, message_ids, translate
from railsim.sim_core import Input
from railsim.sim_core.blocks import BakeFinding, block_kinds
from railsim.sim_core.blocks.kinds import Domain
from railsim.sim_core.controls import DisplayKey
from railsim.sim_core.vehicle.sound import ControlQuantity, Quantity
from railsim.vehicle_editor.wiring import Presets
from railsim.world_render import colour

CATEGORIES = {
    "Energy": ("bolt", colour("#d6b03e")),
    "Drive": ("gears", colour("#e0783f")),
    "Steam": ("fire", colour("#b4b4bc")),
    "Brake": ("compact-disc", colour("#4f97dd")),
    "Running gear": ("circle-dot", colour("#ab9279")),
    "Equipment": ("sliders", colour("#60b074")),
    "Logic": ("code-branch", colour("#a580d6")),
}
"""The icon and the colour of each."""
UNKNOWN = ("circle-question", theme.ERROR)
DOMAINS = {
    Domain.Mechanical: (colour("#c3c9d1"), 16, 0.0, True),
    Domain.Force: (colour("#ff9a4d"), 3, 0.0, True),
    Domain.Electrical: (colour("#f2d14b"), 4, 0.0, True),
    Domain.Pneumatic: (colour("#5cb8ff"), 16, 0.0, False),
    Domain.Signal: (colour("#66d696"), 4, 45.0, True),
    Domain.Fuel: (colour("#c4915c"), 6, 0.0, True),
    Domain.Steam: (colour("#f0e6f5"), 4, 0.0, False),
    Domain.Water: (colour("#5b7dff"), 3, 90.0, True),
    Domain.Heat: (colour("#ff6157"), 3, -90.0, False),
}
"""How a pin looks: its colour, its corners, their turn in degrees, and whether it is filled."""


def block_label(kind: str, presets: Presets) -> str:
    if kind in presets:
        return presets[kind].name
    return translate(f"component-{kind}") if kind in block_kinds() else kind


def block_help(kind: str, presets: Presets) -> str:
    if kind in presets:
        return presets[kind].description or block_label(presets[kind].base, {})
    return attribute(f"component-{kind}", "help") or ""


def category_label(category: str) -> str:
    return translate(f"category-{category.lower().replace(' ', '-')}")


def group_label(title: str) -> str:
    """A synthesised frame has its category as its title."""
    return category_label(title) if title in CATEGORIES else title


def port_label(port: str, domain: Domain) -> str:
    return domain_label(domain) if port == "out" else translate(f"port-{port}")


def domain_label(domain: Domain) -> str:
    return translate(f"domain-{domain.name}")


def option_label(parameter: str, option: str) -> str:
    is_special = f"option-{parameter}-{option}" in message_ids("en")
    key = f"{parameter}-{option}" if is_special else option.replace(".", "")
    return translate(f"option-{key}")


def input_label(control: Input | DisplayKey) -> str:
    return choice_label(control if isinstance(control, Input) else control.input)


def quantity_label(quantity: Quantity | ControlQuantity) -> str:
    return (
        choice_label(quantity) if isinstance(quantity, Quantity) else input_label(quantity.control)
    )


def finding_text(finding: BakeFinding) -> str:
    """In the language in use. Where only the core's own words say enough, those."""
    key = finding.key.removeprefix("bake-")
    if f"bake-{key}" not in message_ids("en"):
        return finding.message
    named = [block_label(word, {}) for word in re.findall("`([^`]+)`", finding.message)] or [""]
    return translate(f"bake-{key}", first=named[0], last=named[-1], detail=finding.message)
