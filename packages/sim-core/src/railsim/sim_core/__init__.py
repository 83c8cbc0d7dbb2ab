"""Train physics, air brakes, train protection and interlocking for railsim."""

__all__: list[str] = []
