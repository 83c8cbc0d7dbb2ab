"""The 3D world and 2D canvas of railsim, on moderngl."""

__all__: list[str] = []
