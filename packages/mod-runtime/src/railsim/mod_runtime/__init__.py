"""Finds and loads railsim mods and turns ids into a run."""

__all__: list[str] = []
