"""File ▸ Import fields."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from imgui_bundle import imgui

from railsim.content import LineSpec
from railsim.content.editing.farmland import Farmland, FieldImport, find_farmland, with_farmland
from railsim.content.editing.flat_map import FlatMap
from railsim.editor_ui import Form, Job, fields, theme, widgets
from railsim.fields import states_touched
from railsim.i18n import translate
from railsim.route_editor.real_place.work_dialog import WorkDialog
from railsim.schema import About, Spec

if TYPE_CHECKING:
    from railsim.route_editor.real_place.extension import RealPlace

_HECTARE = 10_000.0
_USUAL = FieldImport()


class FarmlandOptions(Spec, frozen=True):
    corridor: Annotated[
        float, About("to each side of the track", "m", at_least=20, at_most=5000)
    ] = _USUAL.corridor
    keep_clear: Annotated[
        float, About("no field is nearer to the track", "m", at_least=0, at_most=1000)
    ] = _USUAL.keep_clear
    smallest: Annotated[float, About("smaller pieces are dropped", "ha", at_least=0)] = (
        _USUAL.smallest / _HECTARE
    )


class FieldsDialog(WorkDialog[Farmland]):
    icon = "wheat-awn"

    def __init__(self, place: "RealPlace") -> None:
        super().__init__(place.editor, "real-fields-title")
        self._place, self._options, self._file = place, FarmlandOptions(), ""
        self._source = "file" if place.store.offline else "registers"
        self._replaced = 0
        chart = FlatMap(place.editor.session.line)
        self._has_envelope = chart.envelope is not None
        area = chart.envelope or chart.along_the_track(_USUAL.corridor)
        self._states = states_touched(chart.in_degrees(area))

    def draw_options(self) -> bool:
        widgets.hint(translate("real-fields-help"))
        sources = {key: translate(f"real-source-{key}") for key in ("registers", "osm", "file")}
        self._source = fields.combo(
            "fields.source", self._source, sources, translate("real-source")
        )
        if self._source == "file":
            self._draw_file()
        elif self._source == "registers":
            states = ", ".join(self._states) or translate("real-abroad")
            fields.readout("fields.states", translate("real-states"), states)
        shown = [*["corridor"] * (not self._has_envelope), "keep_clear", "smallest"]
        self._options = Form("fields").show(self._options, shown)
        if self._source != "file" and self._place.store.offline:
            widgets.notice(translate("real-is-offline"), theme.WARNING, "plug-circle-xmark")
            return False
        return self._source != "file" or bool(self._file.strip())

    def _draw_file(self) -> None:
        label = translate("real-file")
        fields.row("fields.file", label)
        width = widgets.room() - imgui.get_frame_height() - 2
        self._file = fields.text_field(
            "fields.file", self._file, placeholder=".shp, .zip, .gpkg", width=width
        )
        imgui.same_line(0, 2)
        if widgets.icon_button("fields.file:browse", "folder-open", label):
            self.editor.shell.files.choose(
                label, lambda path: setattr(self, "_file", str(path)), (".shp", ".zip", ".gpkg")
            )

    def work(self, job: Job) -> Farmland:
        place, options = self._place, self._options
        return find_farmland(
            self.editor.session.line,
            FieldImport(
                files=(Path(self._file.strip()).expanduser(),) if self._source == "file" else (),
                only_osm=self._source == "osm",
                services=dict(place.config.field_services),
                crops=place.configs.folder / "cache" / "fields" / "crops",
                corridor=options.corridor,
                keep_clear=options.keep_clear,
                smallest=options.smallest * _HECTARE,
            ),
            progress=job.report,
            should_stop=lambda: job.is_stopped,
        )

    def report(self, result: Farmland) -> Iterator[tuple[str, bool]]:
        sizes = {"count": len(result.fields), "hectares": round(result.hectares)}
        yield translate("real-fields-found", parcels=result.parcels, **sizes), False
        for level, count in result.levels.most_common():
            yield translate(f"real-level-{level}", count=count), False
        if self._replaced:
            yield translate("real-fields-replaced", count=self._replaced), False
        yield from ((translate("real-credit", credit=one), False) for one in result.credits)
        yield from ((warning, True) for warning in result.warnings)

    def applied(self, result: Farmland) -> LineSpec | None:
        before = self.editor.session.line
        after = with_farmland(before, result)
        self._replaced = len(before.fields) + len(result.fields) - len(after.fields)
        return after if result.fields else None
