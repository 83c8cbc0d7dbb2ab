"""The names and notes of providers and models, in the language in use.

`imagery.ron` and `ai.ron` hold them in English. What a user has rewritten there stays as written.
"""

from railsim.i18n import message_ids, translate, translate_into
from railsim.imagery import Provider
from railsim.vision import ModelSpec


def name_of(model: ModelSpec) -> str:
    key = f"real-name-{model.id}"
    return translate(f"real-name-{model.id}") if _is_shipped(key, model.name) else model.name


def note_of(entry: Provider | ModelSpec) -> str:
    key = f"real-note-{entry.id}"
    return translate(f"real-note-{entry.id}") if _is_shipped(key, entry.note) else entry.note


def _is_shipped(message: str, text: str) -> bool:
    return message in message_ids("en") and translate_into("en", message) == text
