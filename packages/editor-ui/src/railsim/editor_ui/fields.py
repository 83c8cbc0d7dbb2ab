"""Widgets that edit one value. Each returns the value, which is the same one unless it was edited.

With a `label` a widget is a row of a form; without, it fills `width`, or what is left of the line.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from imgui_bundle import imgui

from railsim.content.ron.shapes import NO_ABOUT
from railsim.editor_ui import theme, widgets
from railsim.editor_ui.gui import Gui
from railsim.editor_ui.numbers import (
    may_mean_thousands,
    objection,
    parse_number,
    range_text,
    spell_number,
)
from railsim.editor_ui.widgets import last_place, mark, plain, room, write
from railsim.i18n import translate
from railsim.schema import About
from railsim.schema.file_names import readable

Key = TypeVar("Key")
Number = TypeVar("Number", int, float)
_LABEL_SHARE, _WIDEST_LABEL = 0.46, 230.0
_SEARCHED_FROM = 14


@dataclass
class _Typing:
    """A field that has the caret: the value that it had before, and what stands in it now."""

    before: Any
    text: str


def row(name: str, label: str, help: str = "") -> float:
    """Draw a label, with the next widget beside it. Gives how far the label is being dragged."""
    inset = imgui.get_cursor_pos_x() - imgui.get_cursor_start_pos().x
    width = max(min((room() + inset) * _LABEL_SHARE, _WIDEST_LABEL) - max(inset, 0), 40)
    imgui.push_item_flag(imgui.ItemFlags_.no_tab_stop, True)
    imgui.invisible_button(f"{name}:label", (width, imgui.get_frame_height()))
    imgui.pop_item_flag()
    mark(f"{name}:label")
    left, top, _, bottom = last_place()
    if imgui.is_item_visible():
        write((left, (top + bottom) / 2), label, theme.MUTED, widest=width)
    is_dragged = imgui.is_item_active() and imgui.is_mouse_dragging(0, 2.0)
    if not is_dragged:
        widgets.tooltip(help, label)
    imgui.same_line()
    return imgui.get_mouse_drag_delta(0, 2.0).x if is_dragged else 0.0


def readout(name: str, label: str, words: str, fill: int = theme.TEXT, *, help: str = "") -> None:
    """A row that only shows something."""
    row(name, label, help)
    imgui.align_text_to_frame_padding()
    widgets.text(words, fill)
    mark(name)


def number(
    name: str, value: Number, label: str = "", about: About = NO_ABOUT, *, width: float = 0.0
) -> Number:
    """Typed, with a point or a comma, or changed by dragging the label. An `int` stays whole."""
    kind, scratch = type(value), Gui.current().scratch
    if label:
        value = scrubbed(name, value, about, row(name, label, help_with_range(about)))
    key = imgui.get_id(f"##{name}")
    typing: _Typing | None = scratch.get(key)
    parsed = parse_number(typing.text, about.unit) if typing else value
    refusal = objection(parsed, about, whole=kind is int) if typing else None
    imgui.set_next_item_width(width or max(room(), 20))
    shown = typing.text if typing else spell_number(value)
    is_edited, typed = imgui.input_text(f"##{name}", shown, imgui.InputTextFlags_.auto_select_all)
    mark(name)
    left, top, right, bottom = last_place()
    if about.unit and imgui.is_item_visible():
        free = right - left - imgui.calc_text_size(typed).x - 18
        place, small = (right - 7, (top + bottom) / 2), theme.SMALL_SIZE
        write(place, about.unit, theme.FAINT, size=small, anchor=1, widest=free)
    if is_edited:
        typing = scratch[key] = _Typing(typing.before if typing else value, typed)
        parsed = parse_number(typed, about.unit)
        refusal = objection(parsed, about, whole=kind is int)
        is_as_before = refusal or parsed is None or typed == spell_number(typing.before)
        value = typing.before if is_as_before else kind(parsed or 0)
    _outline(theme.ERROR if refusal else theme.ACCENT)
    if not imgui.is_item_active():
        if (ended := scratch.pop(key, None)) and refusal:
            Gui.current().complaints.append(f"{typed}: {refusal}")
        elif ended and may_mean_thousands(typed):
            read = f"{spell_number(value)} {about.unit}".strip()
            Gui.current().complaints.append(translate("number-decimal", typed=typed, read=read))
    elif refusal:
        imgui.set_next_window_pos((left, bottom + 4))
        widgets.show_tooltip(refusal)
    return value


def help_with_range(about: About) -> str:
    return "\n".join(filter(None, (about.help[:1].upper() + about.help[1:], range_text(about))))


def scrubbed(name: str, value: Number, about: About, dragged: float) -> Number:
    """A number whose label has been dragged that far: about a percent of it for each pixel."""
    scratch, key = Gui.current().scratch, (imgui.get_id(name), "drag")
    if not dragged or math.isinf(value):
        if not imgui.is_mouse_down(0):
            scratch.pop(key, None)
        return value
    start = scratch.setdefault(key, value)
    power = math.floor(math.log10(abs(start) or 1)) - 2
    if isinstance(value, int):
        moved = round(start + dragged * max(10.0**power, 0.1))
    else:
        moved = round(start + round(dragged) * 10.0**power, max(-power, 0))
    moved = moved if about.at_least is None else max(moved, about.at_least)
    moved = moved if about.at_most is None else min(moved, about.at_most)
    return value if objection(moved, about, whole=False) else type(value)(moved)


def slider(
    name: str,
    value: float,
    low: float,
    high: float,
    label: str = "",
    *,
    unit: str = "",
    decimals: int = 2,
    help: str = "",
    width: float = 0.0,
) -> float:
    if label:
        row(name, label, help)
    imgui.invisible_button(name, (width or max(room(), 20), imgui.get_frame_height()))
    mark(name)
    left, top, right, bottom = last_place()
    if imgui.is_item_active():
        share = min(max((imgui.get_mouse_pos().x - left - 2) / (right - left - 4), 0), 1)
        value = round(low + share * (high - low), decimals)
    share = min(max((value - low) / (high - low or 1), 0), 1)
    drawing, end = imgui.get_window_draw_list(), left + 2 + share * (right - left - 4)
    drawing.add_rect_filled((left, top), (right, bottom), theme.FIELD, theme.ROUNDING)
    drawing.add_rect_filled((left, top), (end, bottom), theme.SELECTED, theme.ROUNDING)
    is_lit = imgui.is_item_hovered() or imgui.is_item_active()
    handle = imgui.get_color_u32(theme.ACCENT if is_lit else theme.ACCENT_FILL, 1.0)
    drawing.add_rect_filled((end - 2, top), (end + 2, bottom), handle, 2)
    words = f"{spell_number(value, decimals)} {unit}".strip()
    write(((left + right) / 2, (top + bottom) / 2), words, anchor=0.5)
    return value


def text_field(
    name: str,
    value: str,
    label: str = "",
    *,
    help: str = "",
    placeholder: str = "",
    suggestions: Iterable[str] | None = None,
    live: bool = True,
    width: float = 0.0,
) -> str:
    """Unless it is `live`, it gives the new text only once the caret has left."""
    if label:
        row(name, label, help)
    scratch, key = Gui.current().scratch, imgui.get_id(f"##{name}")
    typing: _Typing | None = scratch.get(key)
    spare = imgui.get_frame_height() + 2 if suggestions is not None else 0
    imgui.set_next_item_width(max((width or room()) - spare, 20))
    shown = typing.text if typing else readable(value)
    is_edited, typed = imgui.input_text_with_hint(f"##{name}", placeholder, shown)
    mark(name)
    widgets.note(typed)
    _outline(theme.ACCENT)
    if is_edited and not live:
        scratch[key] = _Typing(value, typed)
    if (is_edited and live) or (not imgui.is_item_active() and scratch.pop(key, None)):
        value = typed
    if suggestions is not None:
        imgui.same_line(0, 2)
        if widgets.icon_button(f"{name}:list", "chevron-down", ""):
            imgui.open_popup(f"{name}:popup")
        imgui.set_next_window_size_constraints((240, 0), (600, 380))
        if imgui.begin_popup(f"{name}:popup"):
            value = _options(name, value, {option: option for option in suggestions})
            imgui.end_popup()
    return value


def search_field(name: str, value: str, *, width: float = 0.0) -> str:
    placeholder = widgets.with_icon("magnifying-glass", translate("editor-search"))
    return text_field(name, value, placeholder=placeholder, width=width)


def matches(query: str, *texts: str) -> bool:
    """Whether every word of a search is in one of the texts."""
    whole = " ".join(texts).casefold()
    return all(word in whole for word in query.casefold().split())


def checkbox(name: str, value: bool, label: str = "", *, help: str = "", beside: str = "") -> bool:
    """`beside` is a text to the right of the box."""
    if label:
        row(name, label, help)
    imgui.push_style_var(imgui.StyleVar_.frame_border_size, 1.0)
    with widgets.coloured(frame_bg_hovered=theme.ACCENT if value else theme.RAISED):
        value = imgui.checkbox(f"{plain(beside)}###{name}", value)[1]
    imgui.pop_style_var()
    mark(name)
    widgets.tooltip("" if label else help)
    return value


def combo(
    name: str,
    value: Key,
    options: Mapping[Key, str],
    label: str = "",
    *,
    help: str = "",
    width: float = 0.0,
) -> Key:
    """Each option is named `name.key`, with an enum member's name as its key."""
    if label:
        row(name, label, help)
    width, corner = width or max(room(), 20), imgui.get_cursor_screen_pos()
    middle = corner.y + imgui.get_frame_height() / 2
    imgui.set_next_item_width(width)
    imgui.set_next_window_size_constraints((width, 0), (max(width, 600), 400))
    if imgui.begin_combo(f"##{name}", "", imgui.ComboFlags_.no_arrow_button):
        value = _options(name, value, options)
        imgui.end_combo()
    mark(name)
    write((corner.x + 8, middle), options.get(value, str(value)), widest=width - 30)
    write(
        (corner.x + width - 6, middle), theme.icon("chevron-down"), theme.FAINT, size=12, anchor=1
    )
    return value


def colour_field(name: str, value: tuple[float, ...], label: str = "", *, help: str = "") -> Any:
    """Three or four shares from 0 to 1."""
    if label:
        row(name, label, help)
    imgui.set_next_item_width(max(room(), 20))
    edit: Any = imgui.color_edit3 if len(value) == 3 else imgui.color_edit4
    is_edited, edited = edit(f"##{name}", list(value), imgui.ColorEditFlags_.display_hex)
    mark(name)
    return tuple(round(share, 3) for share in edited) if is_edited else value


def _options(name: str, value: Key, options: Mapping[Key, str]) -> Key:
    """Inside a popup. Escape closes it, and Enter takes the first option that a search has left."""
    scratch, query = Gui.current().scratch, ""
    if len(options) >= _SEARCHED_FROM:
        if imgui.is_window_appearing():
            scratch["search"] = ""
            imgui.set_keyboard_focus_here()
        query = scratch["search"] = search_field(f"{name}:search", scratch.get("search", ""))
    found = [key for key, words in options.items() if query and matches(query, words)]
    if found and _takes(imgui.Key.enter):
        value = found[0]
        imgui.close_current_popup()
    elif _takes(imgui.Key.escape):
        imgui.close_current_popup()
    if not options:
        widgets.text(translate("editor-nothing"), theme.FAINT, wrap=False)
    for index, (key, words) in enumerate(options.items()):
        if matches(query, words):
            if imgui.selectable(f"{plain(words)}###{index}", key == value)[0]:
                value = key
            mark(f"{name}.{getattr(key, 'name', key)}")
    return value


def _takes(key: imgui.Key) -> bool:
    """Whether it was pressed. If so, the dialog behind a popup does not get it as well."""
    if is_pressed := imgui.is_key_pressed(key, False):
        lock = imgui.internal.InputFlagsPrivate_.lock_this_frame
        imgui.internal.set_key_owner(key, imgui.get_id("popup"), lock)
    return is_pressed


def _outline(fill: int) -> None:
    if imgui.is_item_active():
        left, top, right, bottom = last_place()
        imgui.get_window_draw_list().add_rect((left, top), (right, bottom), fill, theme.ROUNDING)
