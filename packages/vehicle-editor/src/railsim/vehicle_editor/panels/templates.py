"""A new vehicle as a copy of one that the mods have."""

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.content import Source
from railsim.editor_ui import Dialog, Document, fields, theme, widgets
from railsim.i18n import translate
from railsim.sim_core import VehicleSpec

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor


class TemplateDialog(Dialog):
    icon = "clone"

    def __init__(self, editor: "VehicleEditor") -> None:
        super().__init__(translate("template-title"))
        self._editor, self._query, self._chosen = editor, "", ""
        self._vehicles = dict(editor.workshop.mods.vehicles)

    def draw(self) -> None:
        self._query = fields.search_field("template.search", self._query)
        with widgets.coloured(child_bg=theme.FIELD):
            imgui.begin_child("list", (0, 300), imgui.ChildFlags_.always_use_window_padding)
        for key, spec in self._vehicles.items():
            icon = "train" if spec.fitted_drives else "trailer"
            if fields.matches(self._query, key, spec.name) and widgets.item(
                f"template.{key}", spec.name, key == self._chosen, icon, detail=key
            ):
                self._chosen = key
        imgui.end_child()
        if (
            self.buttons("dialog-copy", "dialog-cancel", enabled=bool(self._chosen))
            == "dialog-copy"
        ):
            self.close()
            source = Source.read(
                self._editor.workshop.mods.vehicles.files[self._chosen], VehicleSpec
            )
            self._editor.shell.set_document(Document.restore(source, None))
