"""Earth-centred coordinates, local frames and geodesy for railsim."""

__all__: list[str] = []
