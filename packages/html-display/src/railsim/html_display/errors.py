"""How a page fails."""


class PageError(ValueError):
    """The page cannot be shown, or not any longer. The text says why."""
