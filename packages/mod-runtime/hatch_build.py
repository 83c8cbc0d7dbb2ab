"""Puts the checkout's `mods/` into the package, in a wheel and by way of an sdist."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = "railsim/mod_runtime/shipped"


class ShipMods(BuildHookInterface):
    def initialize(self, version, build_data):
        root = Path(self.root)
        # An unpacked sdist has them among its sources, and an editable install reads the checkout.
        if version == "editable" or (root / "src" / SHIPPED).is_dir():
            return
        target = SHIPPED if self.target_name == "wheel" else f"src/{SHIPPED}"
        build_data["force_include"][str(root.parents[1] / "mods")] = target
