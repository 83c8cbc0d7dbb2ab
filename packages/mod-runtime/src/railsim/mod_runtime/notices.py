"""Messages of the railway itself. They are kept by name, and worded when they are read."""

import json
from typing import Final

from railsim.ai_driver import Stall, StallCause
from railsim.i18n import translate_into

_MARK: Final = "\0"


def notice(message: str, /, **arguments: str) -> str:
    """What is posted in place of a text."""
    return _MARK + json.dumps([message, arguments])


def is_notice(text: str) -> bool:
    return text.startswith(_MARK)


def stall_notice(stall: Stall) -> str:
    return notice(
        "notice-stall",
        train=stall.number or str(stall.train),
        place=f"{stall.edge}:{stall.s:.0f}",
        cause=stall.cause.name,
        subject=stall.subject,
    )


def worded(text: str, language: str) -> str:
    """A notice in that language. Any other text stays as it is."""
    if not is_notice(text):
        return text
    try:
        message, arguments = json.loads(text[1:])
        if arguments.get("cause") == StallCause.NoTraction.name:
            # The cab's wording, less the key that would help a player.
            reason = translate_into(language, f"block-{arguments['subject']}", key="")
            arguments["subject"] = reason.partition(" (")[0]
        return translate_into(language, message, **arguments)
    except (ValueError, TypeError, KeyError, AttributeError):
        return text
