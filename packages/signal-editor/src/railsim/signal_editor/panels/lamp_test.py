"""Switches for the situation and for each lamp. They change nothing in the file."""

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.editor_ui import fields, spell_number, theme, widgets
from railsim.editor_ui.wording import choice_label
from railsim.i18n import attribute, translate
from railsim.signal_editor import mast, rules
from railsim.sim_core.signalling.aspects import Aspect
from railsim.world_render.scene.rig import NIGHT

if TYPE_CHECKING:
    from railsim.signal_editor.editor import SignalEditor


def lamp_colour(name: str) -> int:
    inks = {"red": theme.ERROR, "green": theme.GOOD, "yellow": theme.WARNING, "zs3v": theme.WARNING}
    return next((ink for word, ink in inks.items() if word in name), theme.TEXT)


def aspect_text(aspect: Aspect) -> str:
    words = []
    for part, speed in (
        (aspect.main, aspect.speed),
        (aspect.distant, aspect.distant_speed),
        (aspect.shunt, None),
    ):
        if part is not None:
            words.append(choice_label(part) + (f" ({spell_number(speed)} km/h)" if speed else ""))
    return " · ".join(words) or "–"


def lamp_names(editor: "SignalEditor") -> list[str]:
    """Those of the model; without one, those of the generated signal, less its many digits."""
    if editor.model:
        return mast.lamp_names(editor.model)
    sources = editor.stage.built.rig.sources if editor.stage.built else ()
    return [one for one in sources if one != NIGHT and not one.startswith(("zs3_", "zs3v_"))]


def draw(editor: "SignalEditor") -> None:
    if editor.signal_type and widgets.section(
        "situation", translate("signal-situation"), "toggle-on"
    ):
        _draw_situation(editor)
    if not widgets.section("test", translate("signal-lamp-test"), "lightbulb"):
        return
    names, lit = lamp_names(editor), set(editor.lamps.lit)
    if not names:
        widgets.hint(translate("editor-nothing"), theme.FAINT)
        return
    half = (widgets.room() - theme.GAP) / 2
    if widgets.button("test.all", translate("signal-all-on"), width=half):
        editor.by_hand = set(names)
    imgui.same_line()
    if widgets.button("test.none", translate("signal-all-off"), width=half):
        editor.by_hand = set()
    for index, name in enumerate(names):
        if index:
            widgets.flow(imgui.calc_text_size(name).x + 22)
        if widgets.chip(f"test.{name}", name, name in lit):
            editor.by_hand = lit ^ {name}


def _draw_situation(editor: "SignalEditor") -> None:
    before, half = (editor.situation, editor.speed_kmh), widgets.room() / 2
    widest = max(imgui.calc_text_size(translate(f"situation-{flag}")).x for flag in rules.FLAGS)
    has_two_columns = imgui.get_frame_height() + theme.GAP + widest <= half
    for index, flag in enumerate(rules.FLAGS):
        if index % 2 and has_two_columns:
            imgui.same_line(half + theme.PADDING)
        old, help = getattr(editor.situation, flag), attribute(f"situation-{flag}", "help") or ""
        if (
            fields.checkbox(
                f"situation.{flag}", old, beside=translate(f"situation-{flag}"), help=help
            )
            != old
        ):
            editor.situation = rules.switched(editor.situation, flag, not old)
    label, help = translate("signal-speed"), translate("signal-speed-help")
    speed = fields.slider(
        "situation.speed", editor.speed_kmh, 10, 160, label, unit="km/h", decimals=0, help=help
    )
    editor.speed_kmh = round(speed, -1)
    if (editor.situation, editor.speed_kmh) != before:
        editor.by_hand = None
    if editor.by_hand is not None:
        if widgets.button("situation.follow", translate("signal-follow"), "table", width=-1):
            editor.by_hand = None
    elif signal_type := editor.signal_type:
        aspect, lamps = rules.showing(signal_type, editor.situation, editor.speed_kmh)
        with widgets.lettered(strong=True):
            ink = lamp_colour(next(iter((*lamps.flashing, *lamps.lit)), ""))
            widgets.notice(aspect_text(aspect), ink, "circle")
