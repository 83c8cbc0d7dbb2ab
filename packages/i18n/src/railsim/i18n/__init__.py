"""Every text that a user reads in a window, in English and German."""

from railsim.i18n.c_locale import in_the_c_locale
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
    "in_the_c_locale",
    "language",
    "message_ids",
    "set_language",
    "translate",
    "translate_into",
]
