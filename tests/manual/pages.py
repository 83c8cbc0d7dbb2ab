"""The pages of the manual, and the commands and examples that are printed on them."""

import re
import shlex
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(
    page.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "docs/**/*.md", "mods/*/*.md", "packages/*/README.md")
    for page in ROOT.glob(pattern)
)
FENCED = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```", re.S | re.M)


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page):
    """The language and the text of each."""
    return [(language, textwrap.dedent(text)) for language, text in FENCED.findall(text_of(page))]


class Step(NamedTuple):
    """A Python example, or a command with its `words`."""

    text: str
    words: list[str] | None = None


def steps(page):
    for language, text in blocks(page):
        if language == "python":
            yield Step(text)
        for line in text.replace("\\\n", "").splitlines() if language == "sh" else ():
            if words := shlex.split(line, comments=True):
                yield Step(" ".join(words), words)
