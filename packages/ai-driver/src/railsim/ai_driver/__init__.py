"""The computer driver of railsim."""

__all__: list[str] = []
