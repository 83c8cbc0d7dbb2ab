"""Texts, buttons and lists in the editors' look.

A widget's `name` is its identity, the same in every language, and what a test finds it by.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from imgui_bundle import imgui

from railsim.editor_ui import theme
from railsim.editor_ui.gui import Gui, Point, Rectangle
from railsim.i18n import translate
from railsim.schema.file_names import readable

Key = TypeVar("Key")
_Colour = imgui.Col_
_TOOLTIP_WIDTH = 360.0


def mark(name: str, place: Rectangle | None = None) -> None:
    """Name the last ImGui item, or a place on the screen, for tests."""
    if probe := Gui.current().probe:
        probe.places[name] = place or last_place()
        if name == probe.wanted and place is None:
            probe.wanted = None
            imgui.internal.scroll_to_item()


def note(words: str) -> str:
    """Words as ImGui takes them. A test is told that they are on the screen."""
    words = readable(words)
    if probe := Gui.current().probe:
        probe.texts.append(words)
    return words


def last_place() -> Rectangle:
    start, end = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    return start.x, start.y, end.x, end.y


def plain(words: str) -> str:
    """A label that ImGui will not cut off at `##`."""
    return note(words).replace("#", "#\u200b")


def with_icon(icon: str, words: str) -> str:
    return "  ".join(filter(None, (theme.icon(icon), words)))


def room() -> float:
    """The width that is left in this line."""
    return imgui.get_content_region_avail().x


@contextmanager
def coloured(**fills: int) -> Iterator[None]:
    """With other colours of the style, by their names in `imgui.Col_`."""
    for name, fill in fills.items():
        imgui.push_style_color(getattr(_Colour, name), fill)
    yield
    imgui.pop_style_color(len(fills))


@contextmanager
def lettered(size: float = theme.TEXT_SIZE, *, strong: bool = False) -> Iterator[None]:
    fonts = Gui.current().fonts
    imgui.push_font(fonts.strong if strong else fonts.text, size)
    yield
    imgui.pop_font()


@contextmanager
def enabled_if(is_enabled: bool) -> Iterator[None]:
    imgui.begin_disabled(not is_enabled)
    yield
    imgui.end_disabled()


def text(words: str, fill: int = theme.TEXT, *, wrap: bool = True) -> None:
    imgui.push_style_color(_Colour.text, fill)
    (imgui.text_wrapped if wrap else imgui.text_unformatted)(note(words))
    imgui.pop_style_color()


def hint(words: str, fill: int = theme.MUTED) -> None:
    with lettered(theme.SMALL_SIZE):
        text(words, fill)


def heading(words: str, icon: str = "") -> None:
    with lettered(strong=True):
        text(with_icon(icon, words))


def notice(words: str, fill: int = theme.WARNING, icon: str = "triangle-exclamation") -> None:
    text(theme.icon(icon), fill, wrap=False)
    imgui.same_line()
    text(words)


def empty_state(icon: str, words: str) -> None:
    """In place of a list that has nothing in it: what it is for, and how to fill it."""
    space(10)
    with lettered(30):
        indent = (room() - imgui.calc_text_size(theme.icon(icon)).x) / 2
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + indent)
        text(theme.icon(icon), theme.HOVERED, wrap=False)
    with lettered(theme.SMALL_SIZE):
        indent = max(room() - imgui.calc_text_size(words).x, 0) / 2
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + int(indent))
        text(words, theme.MUTED)
    space(6)


def space(height: float = theme.GAP) -> None:
    imgui.dummy((0, max(height - theme.GAP, 0)))


def tooltip(words: str, title: str = "") -> None:
    """For the last item."""
    wanted = imgui.HoveredFlags_.for_tooltip | imgui.HoveredFlags_.allow_when_disabled
    if (words or title) and imgui.is_item_hovered(wanted):
        show_tooltip(words, title)


def show_tooltip(words: str, title: str = "") -> None:
    imgui.push_style_var(imgui.StyleVar_.window_padding, (10.0, 8.0))
    imgui.push_style_var(imgui.StyleVar_.alpha, 1.0)
    if imgui.begin_tooltip():
        imgui.push_text_wrap_pos(_TOOLTIP_WIDTH)
        if title:
            with lettered(strong=True):
                text(title, wrap=False)
        if words:
            with lettered():
                text(words, theme.MUTED if title else theme.TEXT, wrap=False)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()
    imgui.pop_style_var(2)


def button(
    name: str,
    label: str,
    icon: str = "",
    *,
    primary: bool = False,
    enabled: bool = True,
    tip: str = "",
    width: float = 0.0,
) -> bool:
    """A `width` of −1 fills the line."""
    fills = {"button": theme.ACCENT_FILL, "button_hovered": theme.ACCENT} if primary else {}
    with enabled_if(enabled), coloured(**fills):
        is_pressed = imgui.button(f"{with_icon(icon, plain(label))}###{name}", (width, 0))
    mark(name)
    tooltip(tip)
    return is_pressed


def icon_button(
    name: str, icon: str, tip: str, *, active: bool = False, enabled: bool = True, size: float = 0.0
) -> bool:
    size = size or imgui.get_frame_height()
    fill, ink = (theme.ACCENT_FILL, theme.TEXT) if active else (theme.CLEAR, theme.MUTED)
    hovered = theme.ACCENT_FILL if active else theme.HOVERED
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (0.0, imgui.get_style().frame_padding.y))
    with enabled_if(enabled), coloured(button=fill, text=ink, button_hovered=hovered):
        is_pressed = imgui.button(f"{theme.icon(icon)}###{name}", (size, size))
    imgui.pop_style_var()
    mark(name)
    tooltip(tip)
    return is_pressed


def chip(name: str, label: str, is_on: bool, icon: str = "", *, tip: str = "") -> bool:
    """A pill that shows a state. Returns whether it was clicked."""
    imgui.push_style_var(imgui.StyleVar_.frame_rounding, 12.0)
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (11.0, 4.0))
    with coloured(text=theme.TEXT if is_on else theme.MUTED):
        is_pressed = button(name, label, icon, primary=is_on, tip=tip)
    imgui.pop_style_var(2)
    return is_pressed


def chips(
    name: str, chosen: Key, labels: Mapping[Key, str], icons: Mapping[Key, str] | None = None
) -> Key:
    """One of a few. Each is named `name.key`."""
    for index, (key, label) in enumerate(labels.items()):
        icon = icons[key] if icons else ""
        if index:
            flow(imgui.calc_text_size(with_icon(icon, label)).x + 22)
        if chip(f"{name}.{getattr(key, 'name', key)}", label, key == chosen, icon):
            chosen = key
    return chosen


def flow(width: float) -> None:
    """Go on in the same line if that much still fits."""
    imgui.same_line()
    if room() < width:
        imgui.new_line()


def align_right(width: float) -> None:
    imgui.same_line()
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(room() - width, 0))


def section(
    name: str, label: str, icon: str = "", *, detail: str = "", is_open: bool = True
) -> bool:
    """A heading that folds what follows. Returns whether that is to be drawn."""
    storage, key = imgui.get_state_storage(), imgui.get_id(name)
    is_open = storage.get_bool(key, is_open)
    if imgui.get_cursor_pos_y() > imgui.get_cursor_start_pos().y + imgui.get_scroll_y() + 1:
        space(8)
    if imgui.invisible_button(name, (max(room(), 1), 26)):
        is_open = not is_open
        storage.set_bool(key, is_open)
    mark(name)
    left, top, right, bottom = last_place()
    fill = theme.HOVERED if imgui.is_item_hovered() else theme.RAISED
    imgui.get_window_draw_list().add_rect_filled((left, top), (right, bottom), fill, theme.ROUNDING)
    middle = (top + bottom) / 2
    arrow = theme.icon("chevron-down" if is_open else "chevron-right")
    write((right - 8, middle), arrow, theme.FAINT, size=12, anchor=1)
    taken = write((right - 26, middle), detail, theme.MUTED, size=theme.SMALL_SIZE, anchor=1)
    if icon:
        write((left + 16, middle), theme.icon(icon), theme.ACCENT, anchor=0.5)
    start = left + (31 if icon else 9)
    write((start, middle), label, strong=True, widest=right - start - taken - 30)
    return is_open


def item(
    name: str,
    label: str,
    is_selected: bool = False,
    icon: str = "",
    *,
    detail: str = "",
    ink: int = theme.MUTED,
    spare: float = 0.0,
) -> bool:
    """A row of a list, which leaves `spare` free for buttons. `ink` colours its icon."""
    imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 1)
    is_pressed = imgui.invisible_button(name, (max(room() - spare, 1), imgui.get_frame_height()))
    imgui.pop_style_var()
    mark(name)
    left, top, right, bottom = last_place()
    if imgui.is_item_visible():
        if is_selected or imgui.is_item_hovered():
            fill = theme.SELECTED if is_selected else theme.RAISED
            drawing = imgui.get_window_draw_list()
            drawing.add_rect_filled((left, top), (right, bottom), fill, theme.ROUNDING)
        middle, start = (top + bottom) / 2, left + (29 if icon else 8)
        write((left + 15, middle), theme.icon(icon), ink, anchor=0.5)
        start += write((start, middle), label, widest=right - start - 6) + 14
        small = theme.SMALL_SIZE
        write((right - 8, middle), detail, theme.MUTED, size=small, anchor=1, widest=right - start)
    return is_pressed


def write(
    place: Point,
    words: str,
    fill: int = theme.TEXT,
    *,
    size: float = theme.TEXT_SIZE,
    strong: bool = False,
    anchor: float = 0.0,
    widest: float | None = None,
) -> float:
    """Paint one line centred on `place`'s height, taking no room in the layout. Gives its width."""
    if not words:
        return 0.0
    fonts = Gui.current().fonts
    font: Any = fonts.strong if strong else fonts.text
    imgui.push_font(font, size)
    shown = note(words).replace("\n", " ")
    width = imgui.calc_text_size(shown).x
    if widest is not None and width > widest:
        shown = shown[: max(int(len(shown) * widest / width) + 2, 0)]
        while (width := imgui.calc_text_size(f"{shown}…").x) > widest and shown:
            shown = shown[:-1]
        shown = shown and f"{shown.rstrip()}…"
    imgui.pop_font()
    corner = round(place[0] - anchor * width), round(place[1] - size / 2)
    # Not `get_color_u32`, which takes a colour that is under half opaque for an index, and crashes.
    ink = theme.faded(fill, imgui.get_style().alpha)
    imgui.get_window_draw_list().add_text(font, size, corner, ink, shown)
    return width


def menu_item(
    name: str,
    label: str,
    icon: str = "",
    *,
    shortcut: str = "",
    checked: bool = False,
    enabled: bool = True,
) -> bool:
    is_chosen = imgui.menu_item(f"       {plain(label)}###{name}", shortcut, checked, enabled)[0]
    mark(name)
    _menu_icon(icon, theme.MUTED if enabled else theme.FAINT)
    return is_chosen


def submenu(name: str, label: str, icon: str = "", *, enabled: bool = True) -> bool:
    """If it returns true, end it with `imgui.end_menu`."""
    start = imgui.get_cursor_screen_pos()
    write((start.x + 8, start.y + theme.TEXT_SIZE / 2), theme.icon(icon), theme.MUTED, anchor=0.5)
    is_open = imgui.begin_menu(f"       {plain(label)}###{name}", enabled)
    mark(name, (start.x, start.y, start.x + 80, start.y + theme.TEXT_SIZE))
    return is_open


def _menu_icon(icon: str, fill: int) -> None:
    left, top, _, bottom = last_place()
    centre = left + imgui.get_style().item_spacing.x / 2 + 8
    write((centre, (top + bottom) / 2), theme.icon(icon), fill, anchor=0.5)


def findings_button(errors: int, warnings: int) -> bool:
    """For the status bar."""
    counts = translate("findings-count", errors=errors, warnings=warnings)
    icon, ink = ("triangle-exclamation", theme.ERROR if errors else theme.WARNING)
    if not errors and not warnings:
        counts, icon, ink = translate("findings-none"), "circle-check", theme.GOOD
    with coloured(button=theme.CLEAR, text=ink):
        return button("status.findings", counts, icon)


def removable_item(
    name: str, label: str, is_selected: bool, icon: str, *, detail: str = "", ink: int = theme.MUTED
) -> tuple[bool, bool]:
    """An `item` with a cross. Gives whether it was clicked, and whether its cross was."""
    spare = imgui.get_frame_height() + 2
    is_clicked = item(name, label, is_selected, icon, detail=detail, ink=ink, spare=spare)
    imgui.same_line(0, 2)
    imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 1)
    is_removed = icon_button(f"{name}:remove", "xmark", translate("editor-remove"))
    imgui.pop_style_var()
    return is_clicked, is_removed


@contextmanager
def unfolded() -> Iterator[None]:
    """The details of the list item above, set in beside a line."""
    space(10)
    start = imgui.get_cursor_screen_pos()
    imgui.indent()
    yield
    imgui.unindent()
    end = start.x + 3, imgui.get_cursor_screen_pos().y - theme.GAP
    imgui.get_window_draw_list().add_line((start.x + 3, start.y), end, theme.SELECTED, 2)
    space(2)


def finding_list(name: str, rows: Sequence[tuple[bool, str, bool]]) -> int | None:
    """A row is whether it is an error, its text, and whether it is selected. Gives the clicked."""
    if not rows:
        notice(translate("findings-none"), theme.GOOD, "circle-check")
    clicked = None
    for index, (is_error, words, is_selected) in enumerate(rows):
        icon, ink = (
            ("circle-xmark", theme.ERROR) if is_error else ("triangle-exclamation", theme.WARNING)
        )
        if _wrapped_item(f"{name}.{index}", words, is_selected, icon, ink):
            clicked = index
    return clicked


def _wrapped_item(name: str, words: str, is_selected: bool, icon: str, ink: int) -> bool:
    """An `item` with as many lines as its text needs."""
    widest, line = max(room() - 35, 40), imgui.get_frame_height()
    inset = (line - imgui.get_text_line_height()) / 2
    height = imgui.calc_text_size(note(words), wrap_width=widest).y + 2 * inset
    imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 1)
    is_pressed = imgui.invisible_button(name, (max(room(), 1), height))
    imgui.pop_style_var()
    mark(name)
    (left, top, right, bottom), drawing = last_place(), imgui.get_window_draw_list()
    if is_selected or imgui.is_item_hovered():
        fill = theme.SELECTED if is_selected else theme.RAISED
        drawing.add_rect_filled((left, top), (right, bottom), fill, theme.ROUNDING)
    write((left + 15, top + line / 2), theme.icon(icon), ink, anchor=0.5)
    font, size, corner = imgui.get_font(), imgui.get_font_size(), (left + 29, top + inset)
    drawing.add_text(font, size, corner, theme.TEXT, words, wrap_width=widest)
    return is_pressed
