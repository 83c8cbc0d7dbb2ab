"""The sound table, with playback."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from imgui_bundle import imgui

from railsim.editor_ui import Form, appended, charts, fields, removed, theme, widgets
from railsim.i18n import translate
from railsim.sim_core.vehicle.sound import Loop, Quantity, Sound
from railsim.sound import SYNTHS, Output, default_sounds, table
from railsim.vehicle_editor import names
from railsim.vehicle_editor.audition import Audition, ranges

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor

_SUFFIXES = (".wav", ".ogg", ".flac")
_UNITS = {
    Quantity.Speed: "km/h",
    Quantity.Distance: "m",
    Quantity.EngineRpm: "1/min",
    **dict.fromkeys((Quantity.TractiveEffort, Quantity.BrakeEffort, Quantity.DynamicBrake), "kN"),
    **dict.fromkeys((Quantity.BrakePipe, Quantity.BrakeCylinder, Quantity.MainReservoir), "bar"),
    Quantity.AirFlow: "bar/s",
    Quantity.Slip: "m/s",
}


class SoundsPanel:
    """The sound card is opened when something is first played."""

    def __init__(self, editor: "VehicleEditor") -> None:
        self._editor = editor
        self.audition = Audition(lambda asset: editor.workshop.mods.asset(asset))
        self._output: Output | None = None
        self._chosen: int | None = None

    def reset(self) -> None:
        self._chosen = None
        self.audition.playing.clear()

    def update(self) -> None:
        self.audition.update(self._editor.document.value.sounds)

    def close(self) -> None:
        if self._output:
            self._output.close()

    def draw(self) -> None:
        editor, document = self._editor, self._editor.document
        sounds = document.value.sounds
        if not sounds:
            widgets.empty_state("volume-high", translate("sounds-empty"))
            if widgets.button(
                "sounds.defaults",
                translate("sounds-defaults"),
                "wand-magic-sparkles",
                primary=True,
                width=-1,
            ):
                document.set(
                    translate("sounds-defaults"), ("sounds",), default_sounds(editor.draft.baked)
                )
        else:
            self._draw_table(sounds)
        if widgets.button("sounds.add", translate("sounds-add"), "file-audio", width=-1):
            editor.workshop.choose_asset(translate("sounds-add"), _SUFFIXES, self._add)
        sounds = document.value.sounds
        if self._chosen is not None and self._chosen >= len(sounds):
            self._chosen = None
        rows = {*self.audition.playing, self._chosen}
        heard = [sound for row, sound in enumerate(sounds) if row in rows]
        if heard and widgets.section("quantities", translate("sounds-quantities"), "sliders"):
            self._draw_quantities(heard)
        if self._chosen is not None and widgets.section(
            "sound", sounds[self._chosen].name, "music"
        ):
            files = [*editor.workshop.assets(_SUFFIXES), *(f"synth:{name}" for name in SYNTHS)]
            Form("sound", suggestions={"file": files}).edit(document, ("sounds", self._chosen))

    def _add(self, asset: str) -> None:
        document = self._editor.document
        sound = Sound(name=asset.rpartition("/")[2].rpartition(".")[0], file=asset, positional=True)
        document.edit(translate("sounds-add"), appended(document.value, ("sounds",), sound))
        self._chosen = len(document.value.sounds) - 1

    def _draw_table(self, sounds: tuple[Sound, ...]) -> None:
        audition, document = self.audition, self._editor.document
        imgui.begin_child("table", (0, min(len(sounds), 9) * (imgui.get_frame_height() + 1) + 4))
        for row, sound in enumerate(sounds):
            name, is_playing = f"sounds.{row}", row in audition.playing
            tip = translate("editor-stop" if is_playing else "sounds-play")
            if widgets.icon_button(
                f"{name}:play",
                "stop" if is_playing else "play",
                tip,
                active=is_playing,
                enabled=self._editor.has_core(),
            ):
                self._editor.shell.later(partial(self._toggle, row, sound))
            imgui.same_line(0, 2)
            corner, width = imgui.get_cursor_screen_pos(), widgets.room() - imgui.get_frame_height()
            icon, file = (
                "repeat" if isinstance(sound.trigger, Loop) else "bolt",
                sound.file.rpartition("/")[2],
            )
            is_clicked, is_removed = widgets.removable_item(
                name, sound.name, row == self._chosen, icon, detail=file
            )
            if is_playing:
                y = corner.y + imgui.get_frame_height() - 2
                end = corner.x + 4 + (width - 10) * table.volume(sound, audition.read)
                imgui.get_window_draw_list().add_line((corner.x + 4, y), (end, y), theme.GOOD, 2)
            if is_clicked:
                self._chosen = row
            if is_removed:
                document.edit(translate("editor-remove"), removed(document.value, ("sounds", row)))
                self.reset()
        imgui.end_child()

    def _toggle(self, row: int, sound: Sound) -> None:
        if row in self.audition.playing:
            self.audition.playing.remove(row)
            return
        self.audition.play(row, sound)
        self._chosen = row
        if self._output is None:
            shell = self._editor.shell
            self._output = Output(play=shell.is_interactive)
            self._output.mixer = self.audition.mixer
            if not self._output.has_a_card:
                shell.notify(translate("sounds-no-card"), is_warning=True)

    def _draw_quantities(self, heard: list[Sound]) -> None:
        audition, spans = self.audition, ranges(heard)
        for quantity, (low, high) in spans.items():
            key = (
                quantity.name if isinstance(quantity, Quantity) else names.quantity_label(quantity)
            )
            unit = _UNITS.get(quantity, "") if isinstance(quantity, Quantity) else ""
            old, label = audition.read(quantity), names.quantity_label(quantity)
            new = fields.slider(
                f"quantity.{key}", old, low, high, label, unit=unit, decimals=2 * (high < 50)
            )
            if new != old:
                audition.values[quantity] = new
        # The layers of a crossfade, over the quantity that the first of them follows.
        if along := next((one.volume for one in heard if one.volume and one.volume.points), None):
            quantity, xs = along.quantity, np.linspace(*spans[along.quantity], 81).tolist()

            def level(sound: Sound, x: float) -> float:
                return table.volume(
                    sound, lambda asked: x if asked == quantity else audition.read(asked)
                )

            series = [charts.Series(one.name, xs, [level(one, x) for x in xs]) for one in heard[:5]]
            unit = _UNITS.get(quantity, "") if isinstance(quantity, Quantity) else ""
            charts.chart(
                "sounds.chart", series, unit, "", height=170, cursor=audition.read(quantity)
            )
