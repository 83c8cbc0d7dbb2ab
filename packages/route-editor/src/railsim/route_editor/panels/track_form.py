"""The fields of a track: its figures, its gradient, and its other profiles."""

import math
from functools import partial
from typing import TYPE_CHECKING, Final

from imgui_bundle import imgui

from railsim.content import editing
from railsim.content.editing import Item
from railsim.editor_ui import Form, fields, spell_number, theme, widgets
from railsim.i18n import translate
from railsim.schema import About
from railsim.sim_core.signalling import SectionSpec
from railsim.track_model import TrackPosition

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

METRES: Final = About("", "m", at_least=0)
_GRADE: Final = About("", "‰", at_least=-125, at_most=125)
PROFILES: Final = ("speed", "cant", "track_type", "electrification", "formation")


def draw(editor: "RouteEditor", number: int, form: Form) -> None:
    session = editor.session
    edge = session.line.edges[number]
    length, radius = editing.length_of(session.line, number), editing.least_radius(edge.segments)
    fields.readout("edges.length", translate("route-edge-length"), f"{spell_number(length, 2)} m")
    sharpest = translate("route-straight") if math.isinf(radius) else f"{spell_number(radius, 0)} m"
    fields.readout("edges.radius", translate("route-edge-radius"), sharpest)
    if session.worksite.has_track:
        heights = [
            editing.pose_at(session.line, TrackPosition(number, s)).point.height
            for s in (0, length)
        ]
        words = " → ".join(spell_number(height, 2) for height in heights)
        fields.readout("edges.heights", translate("route-edge-heights"), f"{words} m")
        climb = spell_number(round(heights[1] - heights[0], 2) + 0.0, 2)
        fields.readout("edges.climb", translate("route-edge-climb"), f"{climb} m")
        _draw_gradient(editor, number, length)
    edge = session.line.edges[number]
    if (new := form.show(edge, PROFILES)) is not edge:
        changed = editing.with_item(session.line, "edges", number, new)
        editor.attempt(partial(session.edit_if_sound, "route-change", changed))
    sections = [n for n, section in enumerate(session.line.sections) if number in section.edges]
    if widgets.button(
        "edges.section",
        translate("route-show-section" if sections else "route-new-section"),
        "grip-lines",
    ):
        if sections:
            session.selection = (Item("sections", sections[0]),)
        else:
            session.add("route-new-section", "sections", SectionSpec((number,)))


def _draw_gradient(editor: "RouteEditor", number: int, length: float) -> None:
    session, scratch = editor.session, editor.shell.gui.scratch
    old = [(s, round(grade, 3) + 0.0) for s, grade in session.line.edges[number].grade] or [
        (0.0, 0.0)
    ]
    steps = []
    widgets.text(translate("route-edge-gradient"), theme.MUTED)
    for index, (s, grade) in enumerate(old):
        width = (widgets.room() - imgui.get_frame_height() - 6) / 2
        with widgets.enabled_if(index > 0):
            s = fields.number(
                f"gradient.{index}.s",
                s,
                about=About("", "m", at_least=0, at_most=length),
                width=width,
            )
        imgui.same_line(0, 4)
        grade = fields.number(f"gradient.{index}.grade", grade, about=_GRADE, width=width)
        imgui.same_line(0, 2)
        if not widgets.icon_button(
            f"gradient.{index}:remove", "xmark", translate("editor-remove"), enabled=index > 0
        ):
            steps.append((s, grade))
    carry = scratch["carry"] = fields.checkbox(
        "gradient.carry",
        scratch.get("carry", not session.line.heights),
        beside=translate("route-carry"),
        help=translate("route-carry-help"),
    )
    if steps != old:
        editor.attempt(
            lambda: session.edit(
                "route-tool-gradient",
                editing.set_gradient(session.line, number, steps, carry=carry),
            )
        )
