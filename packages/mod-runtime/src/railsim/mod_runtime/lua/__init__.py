"""Lua scripts of mods: the sandbox, and the hooks that the simulation calls."""
