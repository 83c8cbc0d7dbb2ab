"""Numbers as people type and read them."""

import math
import re

from railsim.i18n import language, translate
from railsim.schema import About

_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?", re.IGNORECASE)
_LARGEST, _LARGEST_WHOLE = 1e30, 2.0**53


def spell_number(value: float, decimals: int | None = None) -> str:
    """With the decimal mark of the language, and no grouping, so that it can be typed again."""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    text = f"{value + 0:.10g}" if decimals is None else f"{round(value, decimals) + 0:.{decimals}f}"
    return text.replace(".", ",") if language() == "de" else text


def parse_number(text: str, unit: str = "") -> float | None:
    """Comma and point both mark decimals. With both, or one of them twice, the other groups."""
    text = re.sub(r"[\s_'’]", "", text.strip().removesuffix(unit)).replace("−", "-")
    if text.lower().lstrip("+-") in ("inf", "∞"):
        return -math.inf if text.startswith("-") else math.inf
    marks = re.findall("[.,]", text)
    if len(marks) > 1:
        if not re.fullmatch(rf"[+-]?\d{{1,3}}(\{marks[0]}\d{{3}})+([^\d{marks[0]}]\d*)?", text):
            return None
        text = text.replace(marks[0], "")
    text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else None


def may_mean_thousands(text: str) -> bool:
    """Such as `79.000` in German, which `parse_number` reads as 79."""
    grouping = "[.]" if language() == "de" else ","
    return bool(re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}{grouping}\d{{3}}\D*", text.strip()))


def objection(value: float | None, about: About, *, whole: bool) -> str | None:
    """Why a field cannot take that number."""
    if value is None or not (abs(value) <= _LARGEST or (about.infinite and math.isinf(value))):
        return translate("number-expected")
    if whole and not (abs(value) <= _LARGEST_WHOLE and value == int(value)):
        return translate("number-whole")
    is_low = (about.at_least is not None and value < about.at_least) or (
        about.above is not None and value <= about.above
    )
    is_high = about.at_most is not None and value > about.at_most
    return range_text(about) if is_low or is_high else None


def range_text(about: About) -> str:
    limits = (
        ("number-at-least", about.at_least),
        ("number-above", about.above),
        ("number-at-most", about.at_most),
    )
    return ", ".join(
        translate(message, limit=f"{spell_number(limit)} {about.unit}".strip())
        for message, limit in limits
        if limit is not None
    )
