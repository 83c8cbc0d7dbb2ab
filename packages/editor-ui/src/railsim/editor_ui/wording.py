"""What the fields and variants of the spec types are called.

| For              | The first message that exists                 | Else                    |
|------------------|-----------------------------------------------|-------------------------|
| a field's label  | `field-Type-attribute`, `field-attribute`     | the attribute, in words |
| its help         | the `.help` of those messages                 | its `About`             |
| a variant        | `choice-Type-Name` (enums), `choice-Name`     | the name, in words      |
"""

import re
from dataclasses import replace
from enum import Enum
from functools import cache

from railsim.content.ron import shapes
from railsim.i18n import attribute, language, message_ids, translate
from railsim.schema import About, Variant


def field_label(owner: str, name: str) -> str:
    """`owner` is the name of the spec type."""
    key = _known("field", owner, name)
    return translate(f"field-{key}") if key else _in_words(name)


def field_about(owner: str, name: str, about: About) -> About:
    """With the help in the language in use."""
    return _about(language(), message_ids("en"), owner, name, about)


def choice_label(variant: Enum | type[Variant]) -> str:
    name = shapes.variant_name(variant)
    key = _known("choice", type(variant).__name__, name)
    return translate(f"choice-{key}") if key else _in_words(name)


def _known(family: str, owner: str, name: str) -> str | None:
    keys = (f"{owner}-{name}", name)
    return next((key for key in keys if f"{family}-{key}" in message_ids("en")), None)


@cache
def _about(code: str, known: frozenset[str], owner: str, name: str, about: About) -> About:
    """`code` and `known` are for the cache, which another language or catalogue outdates."""
    help = attribute(f"field-{owner}-{name}", "help") or attribute(f"field-{name}", "help")
    return replace(about, help=help or about.help)


@cache
def _in_words(name: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).replace("_", " ").strip()
    return words[:1].upper() + re.sub(r"\b[A-Z](?=[a-z])", lambda head: head[0].lower(), words[1:])
