"""Track geometry, topology, positions and devices for railsim."""

__all__: list[str] = []
