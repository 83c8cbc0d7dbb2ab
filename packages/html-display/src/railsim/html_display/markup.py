"""Reads a page into elements, its style sheet and its script."""

import re
from dataclasses import dataclass, field
from typing import Any, Final

from selectolax.lexbor import LexborHTMLParser

from railsim.html_display.errors import PageError

LARGEST_PAGE: Final = 1024 * 1024
MOST_ELEMENTS: Final = 4096
DEEPEST: Final = 48
LONGEST_TEXT: Final = 256

# A browser would move or drop tables, paragraphs and titles. Under other names it leaves them be.
_PREFIX = "x-"
_AS_THEY_ARE = {"html", "head", "body", "br", "hr", "img", "input", "link", "meta", "wbr"}
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)(?=[\s>]).*?(?:</\1|\Z)|<(/?)([a-z][\w-]*)([^>]*)",
    re.DOTALL | re.IGNORECASE,
)


@dataclass(eq=False)
class Element:
    """`number` is its place in `Document.elements`."""

    number: int
    tag: str
    attributes: dict[str, str]
    children: list["Element | str"] = field(default_factory=list)


@dataclass
class Document:
    """The first two elements are `html` and `body`, whether or not the page spells them out."""

    elements: list[Element]
    css: str
    script: str
    lines_before_script: int


def tidy(text: str) -> str:
    return " ".join(text.split())[:LONGEST_TEXT].rstrip()


def parse(source: str) -> Document:
    if len(source) > LARGEST_PAGE:
        raise PageError(f"it is larger than {LARGEST_PAGE // 2**20} MB")
    count = 0

    def renamed(match: re.Match[str]) -> str:
        nonlocal count
        count += not match[2]
        if count > MOST_ELEMENTS:
            raise PageError(f"it has more than {MOST_ELEMENTS} elements")
        if not match[3] or match[3].lower() in _AS_THEY_ARE:
            return match[0]
        return f"<{match[2]}{_PREFIX}{match[3]}{match[4]}"

    tree = LexborHTMLParser(_TAG.sub(renamed, source.encode(errors="replace").decode()))
    scripts = tree.css("script")
    css = "\n".join(block.text() for block in tree.css("style"))
    document = Document([], css, scripts[0].text() if scripts else "", _lines_before_script(source))
    _add(tree.root, document.elements, 0)
    return document


def _lines_before_script(source: str) -> int:
    """The parser keeps no positions, so the script is looked for in the text."""
    starts = (tag.start() for tag in _TAG.finditer(source) if (tag[1] or "").lower() == "script")
    before = source[: source.find(">", next(starts, 0)) + 1]
    return len(re.findall(r"\r\n?|\n", before))


def _add(node: Any, elements: list[Element], depth: int) -> Element:
    if depth > DEEPEST:
        raise PageError(f"its elements are nested more than {DEEPEST} deep; is one not closed?")
    attributes = {name: value or "" for name, value in node.attributes.items()}
    elements.append(element := Element(len(elements), node.tag.removeprefix(_PREFIX), attributes))
    for child in node.iter(include_text=True):
        if child.is_text_node:
            if element.children and isinstance(before := element.children[-1], str):
                element.children[-1] = before + child.text_content
            else:
                element.children.append(child.text_content)
        elif child.is_element_node and child.tag not in ("head", "script", "style"):
            element.children.append(_add(child, elements, depth + 1))
    tidied = (tidy(child) if isinstance(child, str) else child for child in element.children)
    element.children = [child for child in tidied if child]
    return element
