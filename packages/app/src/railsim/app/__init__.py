"""The railsim game and its headless runner."""

__all__: list[str] = []
