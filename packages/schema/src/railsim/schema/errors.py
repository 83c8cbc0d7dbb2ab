"""The one exception that programs turn into a message instead of a traceback."""


class InputError(ValueError):
    """Input that is refused. The text names the cause and, where there is one, the file."""
