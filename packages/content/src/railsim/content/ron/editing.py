"""Changing one key of a file that a person wrote, and no other byte."""

import re
from collections import deque
from itertools import takewhile

from railsim.content.files import encoding_of
from railsim.content.ron import reader

# What the reader does not expect, each replaced by one character so that offsets stay true.
_AS_BLANKS = str.maketrans({"\ufeff": " ", "\x1a": " ", "\r": "\n"})


def with_flag(data: bytes, key: str, value: bool) -> bytes:
    """A valid file that holds one struct, with that key set. One that is absent goes last."""
    encoding, word = encoding_of(data), "true" if value else "false"
    text = data.decode(encoding)
    plain = text.translate(_AS_BLANKS)
    spans = reader.read(plain)[1].parts or {}
    if key in spans:
        start = spans[key].offset
        rest = re.sub("true|false", word, text[start:], count=1)
        return (text[:start] + rest).encode(encoding)
    last, closing = deque(takewhile(lambda token: token.kind != "end", reader.tokens(plain)), 2)
    line_start = plain.rfind("\n", 0, closing.offset) + 1
    if plain[line_start : closing.offset].strip():
        place, entry = closing.offset, f" {key}: {word}"
    else:
        key_offset = max(span.key_offset or 0 for span in spans.values())
        key_line = plain[plain.rfind("\n", 0, key_offset) + 1 : key_offset]
        indent = key_line.removesuffix(key_line.lstrip())
        line_end = "\r\n" if text.endswith("\r\n", 0, line_start) else text[line_start - 1]
        place, entry = line_start, f"{indent}{key}: {word},{line_end}"
    comma = "" if last.kind == "," else ","
    edited = text[: last.end] + comma + text[last.end : place] + entry + text[place:]
    return edited.encode(encoding)
