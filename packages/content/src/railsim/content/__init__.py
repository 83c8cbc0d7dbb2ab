"""Mod files, the line compiler and the built-in content of railsim."""

__all__: list[str] = []
