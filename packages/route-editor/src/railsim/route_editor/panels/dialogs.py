"""A new module, saving as a mod, and importing from OpenStreetMap."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from imgui_bundle import imgui
from msgspec.structs import replace

from railsim.content import LineSpec, Manifest, editing, save_spec
from railsim.content.scenery import Latitude, Longitude
from railsim.editor_ui import Dialog, Document, Form, Job, fields, theme, widgets
from railsim.i18n import translate
from railsim.mod_runtime.discovery import is_part_of_railsim, user_folder
from railsim.route_editor.plans import make_folder, mod_id_from
from railsim.route_editor.real_place.extension import RealPlace
from railsim.route_editor.real_place.place_map import PlaceMap
from railsim.schema import About, Spec
from railsim.track_model import GeoPoint

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor


class NewModule(Spec, frozen=True):
    name: Annotated[str, About("shown to the player")] = ""
    lat: Latitude = 50.9
    lon: Longitude = 10.3
    height: Annotated[float, About("of the first track", "m", at_least=-500, at_most=5000)] = 200.0
    size: Annotated[float, About("side of its first envelope", "km", at_least=0.2, at_most=200)] = (
        4.0
    )
    year: Annotated[int, About("period portrayed", at_least=1800, at_most=2200)] = 2026
    fictional: Annotated[bool, About("it portrays no real line")] = False


class NewModuleDialog(Dialog):
    icon, width = "map-location-dot", 620.0

    def __init__(self, editor: "RouteEditor") -> None:
        super().__init__(translate("route-new-module"))
        self._editor, self.values = editor, NewModule()
        self._map = PlaceMap(editor.extension(RealPlace))

    def draw(self) -> None:
        widgets.hint(translate("route-new-module-help"))
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        values = Form("new").show(self.values, ("name", "lat", "lon"))
        lat, lon = self._map.draw((values.lat, values.lon), 1000 * values.size)
        values = replace(values, lat=lat, lon=lon)
        self.values = values = Form("new").show(values, ("height", "size", "year", "fictional"))
        chosen = self.buttons("route-create", "dialog-cancel", enabled=bool(values.name.strip()))
        if chosen == "route-create" and not self._map.took_enter:
            self.close()
            anchor = GeoPoint(values.lat, values.lon, values.height)
            line = editing.new_module(
                values.name.strip(),
                anchor,
                size=1000 * values.size,
                year=values.year,
                fictional=values.fictional,
            )
            self._editor.shell.later(lambda: self._editor.shell.set_document(Document(line)))


class SaveAsModDialog(Dialog):
    """Makes a mod of the line, so that the game finds it."""

    icon, width = "box-archive", 560.0

    def __init__(self, editor: "RouteEditor", then: Callable[[], object] | None = None) -> None:
        super().__init__(translate("route-save-as-mod").rstrip("…"))
        self._editor, self._then = editor, then
        self._id = mod_id_from(editor.session.line.name)
        self._folder = str((editor.shell.arguments.mods or [user_folder()])[0])
        # A new mod with the id of one of these would hide it.
        self._shipped = {mod.id for mod in editor.mods.found if is_part_of_railsim(mod.folder)}

    def draw(self) -> None:
        widgets.hint(translate("route-save-as-mod-help"))
        self._id = fields.text_field("mod.id", self._id, translate("route-mod-id"))
        self._folder = fields.text_field("mod.folder", self._folder, translate("route-mod-folder"))
        key = mod_id_from(self._id)
        file = Path(self._folder).expanduser() / key / "lines" / f"{key}.ron"
        taken = key if key in self._shipped else str(file) if _exists(file) else ""
        widgets.hint(
            translate("route-mod-exists", name=taken) if taken else str(file),
            theme.WARNING if taken else theme.FAINT,
        )
        chosen = self.buttons("dialog-save", "route-elsewhere", "dialog-cancel", enabled=not taken)
        shell = self._editor.shell
        if chosen == "route-elsewhere":
            self.close()
            shell.files.save_as(self._then)
        elif chosen == "dialog-save":
            make_folder(file.parent)
            if not (manifest := file.parent.parent / "mod.ron").exists():
                save_spec(manifest, Manifest(id=key, name=shell.document.value.name))
            self.close()
            shell.later(lambda: shell.files.save_to(file, self._then))


def _exists(file: Path) -> bool:
    try:
        return file.exists()
    except (OSError, ValueError):
        return False


def with_a_home(editor: "RouteEditor", then: Callable[[], object]) -> None:
    """Do something that needs the line to lie in a mod, after saving it in one if need be."""
    if (home := editor.session.keeper.home) and not is_part_of_railsim(home.folder):
        then()
    else:
        editor.shell.open_dialog(SaveAsModDialog(editor, lambda: with_a_home(editor, then)))


class OsmImport(Spec, frozen=True):
    ref: Annotated[str, About("only the track with this line number; empty takes any")] = ""
    network: Annotated[bool, About("all tracks and their switches, not one strand")] = True
    scenery: Annotated[bool, About("buildings, roads, water, woods and fields too")] = True
    corridor: Annotated[float, About("scenery up to there", "m", at_least=20, at_most=5000)] = 400.0


class ImportDialog(Dialog):
    icon, width = "file-import", 560.0

    def __init__(self, editor: "RouteEditor") -> None:
        super().__init__(translate("route-import").rstrip("…"))
        self._editor, self._options = editor, OsmImport()
        self._paths = {"file": "", "heights": ""}
        self._revision = editor.document.revision

    def _path_field(self, key: str, label: str, placeholder: str) -> None:
        fields.row(f"osm.{key}", label)
        width = widgets.room() - imgui.get_frame_height() - 2
        self._paths[key] = fields.text_field(
            f"osm.{key}", self._paths[key], placeholder=placeholder, width=width
        )
        imgui.same_line(0, 2)
        if widgets.icon_button(f"osm.{key}:browse", "folder-open", label):
            self._editor.shell.files.choose(
                label,
                lambda path: self._paths.update({key: str(path)}),
                purpose="open" if key == "file" else "folder",
            )

    def draw(self) -> None:
        widgets.hint(translate("route-import-help"))
        self._path_field("file", translate("route-import-file"), ".osm, .osm.gz, .pbf, .json")
        self._path_field("heights", translate("route-section-heights"), translate("route-optional"))
        self._options = Form("osm").show(self._options)
        if (
            self.buttons("route-import-start", "dialog-cancel", enabled=bool(self._paths["file"]))
            == "route-import-start"
        ):
            self.close()
            self._editor.shell.jobs.start(self.title, self._work, self._done)

    def _work(self, job: Job) -> LineSpec:
        # Imported here, since the readers of maps are slow to load and seldom needed.
        from railsim.content.elevation import Elevation, survey_sheets
        from railsim.content.importer import import_line

        options, heights = self._options, self._paths["heights"].strip()
        return import_line(
            Path(self._paths["file"].strip()).expanduser(),
            ref=options.ref.strip() or None,
            network=options.network,
            elevation=Elevation(survey_sheets(heights) if heights else ()),
            scenery=options.scenery,
            corridor=options.corridor,
            progress=job.report,
        ).spec

    def _done(self, line: LineSpec) -> None:
        shell, document = self._editor.shell, Document(LineSpec(name=line.name, nodes=(), edges=()))
        document.edit(self.title, line)
        if shell.document.revision == self._revision:
            shell.set_document(document)
        else:
            shell.files.guard(lambda: shell.set_document(document))
