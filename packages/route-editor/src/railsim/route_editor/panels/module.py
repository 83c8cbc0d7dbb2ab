"""What the module is: its name and anchor, its boundaries and neighbours, and the time of day."""

import calendar
import datetime as dt
import math
from functools import partial
from typing import TYPE_CHECKING, Final

from imgui_bundle import imgui

from railsim.content import editing
from railsim.editor_ui import Form, fields, spell_number, theme, widgets
from railsim.i18n import translate
from railsim.route_editor.daytime import Daytime, spell_time
from railsim.route_editor.panels.lists import draw_items
from railsim.schema import About
from railsim.track_model import SUPPLY_IDS
from railsim.world_render.scene.almanac import Almanac

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

FIELDS: Final = ("name", "credit", "year", "fictional", "electrification", "anchor", "script")
_JOINS_WITHIN: Final = 1.0
_ZONE: Final = About("", "h", at_least=-12, at_most=14)


def draw_module(editor: "RouteEditor") -> None:
    session, line = editor.session, editor.session.line
    suggestions = {"electrification": list(SUPPLY_IDS), "script": list(editor.mods.scripts.files)}
    if (new := Form("module", suggestions=suggestions).show(line, FIELDS)) is not line:
        session.edit("route-change", new)
    length = sum(editing.length_of(line, edge) for edge in range(len(line.edges)))
    fields.readout(
        "module.length", translate("route-category-track"), f"{spell_number(length / 1000, 2)} km"
    )
    for items in ("signals", "buildings", "trees"):
        fields.readout(
            f"module.{items}",
            translate(f"route-list-{items}"),
            spell_number(len(getattr(line, items))),
        )


def draw_boundaries(editor: "RouteEditor") -> None:
    session, home = editor.session, editor.session.keeper.home
    draw_items(editor, "boundaries")
    others = {key: key for key in editor.mods.lines.files if not home or key != home.line_id}
    if chosen := fields.combo(
        "neighbour",
        "",
        others,
        translate("route-neighbour"),
        help=translate("route-neighbour-help"),
    ):
        editor.attempt(partial(session.show_neighbour, chosen))
    own = session.track.node_points[session.track.node_legs == 1]
    for key, neighbour in list(session.neighbours.items()):
        gaps = [
            math.dist(session.point_of(pose.point), end)
            for _, pose in neighbour.ends
            for end in own
        ]
        gap = min(gaps, default=math.inf)
        detail = f"{spell_number(gap, 2)} m" if gaps else ""
        ink = theme.GOOD if gap <= _JOINS_WITHIN else theme.WARNING
        if widgets.item(
            f"neighbour.{key}:row", key, False, "link", detail=detail, ink=ink, spare=26
        ):
            ends = [session.point_of(pose.point) for _, pose in neighbour.ends]
            session.camera.frame((ends[0] if ends else neighbour.points[0])[None])
        widgets.tooltip(translate("route-neighbour-gap"))
        imgui.same_line(0, 2)
        if widgets.icon_button(f"neighbour.{key}:remove", "xmark", translate("editor-remove")):
            del session.neighbours[key]


def draw_daytime(editor: "RouteEditor") -> None:
    session, daytime = editor.session, editor.session.daytime
    fields.row("daytime.date", translate("route-date"))
    date_button("daytime.date", daytime)
    fields.row("daytime.clock", translate("route-clock"))
    day_rail("daytime.clock", daytime, widgets.room())
    daytime.utc_offset = fields.number(
        "daytime.zone", daytime.utc_offset, translate("route-zone"), _ZONE
    )
    cover = fields.slider(
        "daytime.clouds",
        100 * daytime.cloud_cover,
        0,
        100,
        translate("route-clouds"),
        unit="%",
        decimals=0,
    )
    daytime.cloud_cover = cover / 100
    almanac = Almanac.at(daytime.clock, *session.site.latitude_and_longitude((0.0, 0.0, 0.0)))
    for name, (bearing, elevation) in (("route-sun", almanac.sun), ("route-moon", almanac.moon)):
        words = translate("route-stands", bearing=round(bearing), elevation=round(elevation))
        fields.readout(f"daytime.{name}", translate(name), words)


def day_rail(name: str, daytime: Daytime, width: float) -> None:
    """A slider over the whole day, with the sun as its handle."""
    imgui.invisible_button(name, (max(width, 80), imgui.get_frame_height()))
    widgets.mark(name)
    left, top, right, bottom = widgets.last_place()
    start, end, middle = left + 9, right - 52, (top + bottom) / 2
    if imgui.is_item_active():
        share = min(max((imgui.get_mouse_pos().x - start) / (end - start), 0.0), 1.0)
        daytime.hours = min(round(share * 288), 287) / 12
    drawing, night, day = imgui.get_window_draw_list(), theme.RAISED, theme.ACCENT
    for low, high, first, last in (
        (start, (start + end) / 2, night, day),
        ((start + end) / 2, end, day, night),
    ):
        drawing.add_rect_filled_multi_color(
            (low, middle - 2), (high, middle + 2), first, last, last, first
        )
    x, is_day = start + daytime.hours / 24 * (end - start), 6 <= daytime.hours < 20
    drawing.add_circle_filled((x, middle), 9, theme.BACKDROP)
    widgets.write(
        (x, middle),
        theme.icon("sun" if is_day else "moon"),
        theme.WARNING if is_day else theme.TEXT,
        size=18,
        anchor=0.5,
    )
    widgets.write((right, middle), spell_time(3600 * daytime.hours), anchor=1)


def date_button(name: str, daytime: Daytime) -> None:
    """With a calendar behind it."""
    date = daytime.date
    if widgets.button(name, date.isoformat(), "calendar-days"):
        imgui.open_popup(f"{name}:calendar")
    imgui.push_style_var(imgui.StyleVar_.window_padding, (10, 10))
    is_open = imgui.begin_popup(f"{name}:calendar")
    imgui.pop_style_var()
    if not is_open:
        return
    cell, months = 34, 12 * date.year + date.month - 1
    for step, icon, column in (
        (-12, "angles-left", 0),
        (-1, "angle-left", 1),
        (1, "angle-right", 5),
        (12, "angles-right", 6),
    ):
        if column:
            imgui.same_line(10 + column * cell)
        if widgets.icon_button(f"{name}:{step:+}", icon, ""):
            year, month = divmod(min(max(months + step, 12 * 1800), 12 * 2200), 12)
            daytime.date = dt.date(
                year, month + 1, min(date.day, calendar.monthrange(year, month + 1)[1])
            )
    corner = imgui.get_window_pos()
    widgets.write(
        (corner.x + 10 + 3.5 * cell, corner.y + 22), f"{date:%Y-%m}", strong=True, anchor=0.5
    )
    for column, letters in enumerate(translate("route-weekdays").split()):
        imgui.same_line(18 + column * cell) if column else imgui.set_cursor_pos_x(18)
        widgets.text(letters, theme.FAINT, wrap=False)
    for week in calendar.monthcalendar(date.year, date.month):
        imgui.dummy((0, 0))
        for column, day in ((column, day) for column, day in enumerate(week) if day):
            imgui.same_line(10 + column * cell)
            if widgets.button(
                f"{name}:day{day}", str(day), primary=day == date.day, width=cell - 2
            ):
                daytime.date = date.replace(day=day)
                imgui.close_current_popup()
    imgui.end_popup()
