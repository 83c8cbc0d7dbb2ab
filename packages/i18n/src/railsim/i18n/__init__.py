"""Every text that a user reads in a window, in English and German."""

from railsim.i18n.c_locale import in_the_c_locale
from railsim.i18n.messages import (
    LANGUAGES,
    add_catalogue,
    attribute,
    language,
    message_ids,
    set_language,
    translate,
    translate_into,
)

__all__ = [
    "LANGUAGES",
    "add_catalogue",
    "attribute",
    "in_the_c_locale",
    "language",
    "message_ids",
    "set_language",
    "translate",
    "translate_into",
]
