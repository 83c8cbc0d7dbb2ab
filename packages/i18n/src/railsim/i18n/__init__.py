"""Every text that a user reads in a window, in English and German."""

from railsim.i18n.messages import (
    LANGUAGES,
    attribute,
    language,
    message_ids,
    set_language,
    translate,
    translate_into,
)

__all__ = [
    "LANGUAGES",
    "attribute",
    "language",
    "message_ids",
    "set_language",
    "translate",
    "translate_into",
]
