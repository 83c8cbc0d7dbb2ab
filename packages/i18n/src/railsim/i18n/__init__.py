"""English and German texts of railsim, in Fluent."""

__all__: list[str] = []
