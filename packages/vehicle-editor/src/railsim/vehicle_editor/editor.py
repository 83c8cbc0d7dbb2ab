"""`railsim-vehicle-editor`: its panels, its commands, and the state that they share."""

from collections.abc import Callable, Sequence
from pathlib import Path

from imgui_bundle import imgui

from railsim.content.gltf import Model
from railsim.editor_ui import (
    Command,
    Editor,
    Job,
    Panel,
    Shell,
    View,
    overlay,
    replaced,
    theme,
    widgets,
)
from railsim.editor_ui.workshop import MODEL_SUFFIXES, Workshop
from railsim.i18n import translate
from railsim.sim_core import VehicleSpec
from railsim.sim_core.vehicle.logic import Graph
from railsim.sim_core.vehicle.model import VehicleModel
from railsim.vehicle_editor import hints
from railsim.vehicle_editor.canvas import Canvas
from railsim.vehicle_editor.core import load_core
from railsim.vehicle_editor.draft import Draft, blank_vehicle
from railsim.vehicle_editor.panels import base, cab, findings, liveries, model, sheet
from railsim.vehicle_editor.panels.displays import DisplaysPanel
from railsim.vehicle_editor.panels.palette import Palette
from railsim.vehicle_editor.panels.performance import Performance
from railsim.vehicle_editor.panels.sounds import SoundsPanel
from railsim.vehicle_editor.panels.templates import TemplateDialog
from railsim.vehicle_editor.screens import ScreenPreview
from railsim.vehicle_editor.stage import Stage

_NARROW = 480


class VehicleEditor(Editor[VehicleSpec]):
    program, title, spec_type = "railsim-vehicle-editor", "vehicle-editor", VehicleSpec
    shelves = ("vehicles",)
    sizes = {"left": 350, "right": 412, "bottom": 250, "left-lower": 500}  # noqa: RUF012

    def __init__(self, shell: Shell[VehicleSpec]) -> None:
        super().__init__(shell)
        self.shows_diagram = bool(getattr(shell.arguments, "graph", False))
        self.workshop = Workshop(shell)
        self.canvas, self.stage, self.screens = Canvas(self), Stage(self), ScreenPreview(self)
        self.performance, self.sounds = Performance(self), SoundsPanel(self)
        self._draft: Draft | None = None
        self._loading: Job | None = None
        self._has_core = False

    @property
    def draft(self) -> Draft:
        spec, presets = self.document.value, self.workshop.mods.block_presets
        if (
            self._draft is None
            or self._draft.spec is not spec
            or self._draft.presets is not presets
        ):
            self._draft = Draft(spec, presets)
        return self._draft

    @property
    def entry(self) -> VehicleModel:
        """The vehicle's `model`, or one that it would start from."""
        return self.document.value.model or VehicleModel(file="")

    def edit_entry(self, label: str, entry: VehicleModel) -> None:
        if entry != self.entry:
            self.document.set(label, ("model",), entry)

    def edit_graph(self, label: str, graph: Graph) -> None:
        draft = self.draft
        if graph != draft.graph:
            if draft.losses:
                words = translate("diagram-losses", keys=", ".join(draft.losses))
                self.shell.notify(words, is_warning=True)
            self.document.edit(label, draft.with_graph(graph))
            self.canvas.forget_the_missing()

    def import_model(self) -> None:
        self.workshop.choose_asset(translate("model-import"), MODEL_SUFFIXES, self.use_model)

    def use_model(self, asset: str) -> None:
        """With all that its nodes suggest. Bindings that are there already stay."""
        found = self.workshop.model(asset)
        if not isinstance(found, Model):
            self.shell.fail(found)
            return
        entry = hints.imported(replaced(self.entry, ("file",), asset), found)
        self.edit_entry(translate("model-import"), entry)
        self.shows_diagram = False
        self.shell.notify(
            translate("model-imported", levels=len(entry.lods), parts=len(entry.parts))
        )

    def has_core(self) -> bool:
        """Whether the simulation can run yet. Asking has it loaded."""
        if not self._has_core and self._loading not in self.shell.jobs.running:
            self._loading = self.shell.jobs.start(
                translate("core-loading"), load_core, lambda _: setattr(self, "_has_core", True)
            )
            self._loading.is_lasting = True
        return self._has_core

    def blank(self) -> VehicleSpec:
        return blank_vehicle(translate("vehicle-new"))

    def before_first_save(self, then: Callable[[], object]) -> None:
        self.workshop.find_home(then)

    def suggested_path(self) -> Path | None:
        return self.workshop.suggested_path("vehicles", self.document.value.name)

    def opened(self) -> None:
        self.workshop.reload()
        for part in (self.canvas, self.stage, self.performance, self.sounds):
            part.reset()

    def saved(self) -> None:
        self.workshop.reload()

    def dropped(self, path: Path) -> None:
        if path.suffix.lower() in MODEL_SUFFIXES:
            self.workshop.adopt(path, self.use_model)
        else:
            super().dropped(path)

    def update(self, seconds: float) -> None:
        self.canvas.forget_the_missing()
        for part in (self.workshop, self.screens, self.sounds, self.performance):
            part.update()

    def is_ready(self) -> bool:
        return self.shows_diagram or self.stage.studio.is_ready

    def close(self) -> None:
        self.stage.studio.close()
        self.sounds.close()

    def status(self) -> None:
        findings.draw_count(self)
        imgui.same_line(0, 16)
        is_in_cab = self.stage.is_in_cab
        message = (
            "help-diagram" if self.shows_diagram else "help-cab" if is_in_cab else "help-model"
        )
        if not self.shell.notice and not any(job.label for job in self.shell.jobs.running):
            widgets.text(translate(message), theme.FAINT, wrap=False)

    def panels(self) -> Sequence[Panel]:
        def on_diagram() -> bool:
            return self.shows_diagram

        def on_model() -> bool:
            return not self.shows_diagram

        def of(draw: Callable[["VehicleEditor"], None]) -> Callable[[], None]:
            return lambda: draw(self)

        return (
            Panel("panel-centre", self._draw_centre, "centre", bare=True),
            Panel("panel-vehicle", of(base.draw), "left", icon="train", when=on_model),
            Panel("panel-liveries", of(liveries.draw), "left", icon="palette", when=on_model),
            Panel("panel-palette", Palette(self).draw, "left", icon="shapes", when=on_diagram),
            Panel("panel-sheet", of(sheet.draw), "left-lower", icon="table-list", when=on_diagram),
            Panel("panel-model", model.ModelPanel(self).draw, icon="cube", when=on_model),
            Panel("panel-cab", of(cab.draw), icon="gauge-high", when=on_model),
            Panel("panel-displays", DisplaysPanel(self).draw, icon="display", when=on_model),
            Panel("panel-sounds", self.sounds.draw, icon="volume-high", when=on_model),
            Panel("panel-curves", self.performance.draw_curves, "bottom", icon="chart-line"),
            Panel("panel-trial", self.performance.draw_trial, "bottom", icon="stopwatch"),
            Panel("panel-findings", of(findings.draw), "bottom", icon="list-check"),
        )

    def commands(self) -> Sequence[Command]:
        canvas = self.canvas

        def on_diagram(
            message: str,
            action: Callable[[], None],
            icon: str,
            *keys: str,
            needs: Callable[[], object],
        ) -> Command:
            def is_enabled() -> bool:
                return self.shows_diagram and bool(needs())

            return Command(message, action, "menu-diagram", keys, icon=icon, enabled=is_enabled)

        def blocks() -> object:
            return self.draft.graph.blocks

        return (
            Command(
                "command-template",
                lambda: self.shell.files.guard(self._ask_for_template),
                "menu-file",
                icon="clone",
                group="import",
            ),
            Command(
                "command-import",
                self.import_model,
                "menu-file",
                ["Ctrl+I"],
                icon="file-import",
                group="import",
            ),
            Command(
                "workshop-reload",
                self.workshop.reload,
                "menu-file",
                ["Ctrl+R"],
                icon="arrows-rotate",
                group="import",
            ),
            Command(
                "view-model",
                lambda: self._show(diagram=False),
                "menu-view",
                ["Ctrl+1"],
                icon="cube",
                checked=lambda: not self.shows_diagram,
            ),
            Command(
                "view-diagram",
                lambda: self._show(diagram=True),
                "menu-view",
                ["Ctrl+2"],
                icon="diagram-project",
                checked=lambda: self.shows_diagram,
            ),
            Command("studio-frame", self._show_all, "menu-view", ["F"], icon="expand"),
            on_diagram(
                "command-delete",
                canvas.delete,
                "trash",
                "Delete",
                needs=lambda: canvas.selected or canvas.group is not None,
            ),
            on_diagram(
                "command-duplicate",
                canvas.duplicate,
                "copy",
                "Ctrl+D",
                needs=lambda: canvas.selected,
            ),
            on_diagram(
                "command-group",
                canvas.make_group,
                "object-group",
                "Ctrl+G",
                needs=lambda: canvas.selected,
            ),
            on_diagram("command-wire", canvas.wire_as_usual, "plug", "Ctrl+W", needs=blocks),
            on_diagram("command-tidy", canvas.tidy, "broom", "Ctrl+L", needs=blocks),
            Command(
                "command-trial",
                self.performance.start_trial,
                "menu-diagram",
                ["F5"],
                icon="stopwatch",
                group="trial",
            ),
        )

    def _ask_for_template(self) -> None:
        self.shell.open_dialog(TemplateDialog(self))

    def _show(self, *, diagram: bool) -> None:
        self.shows_diagram = diagram

    def _show_all(self) -> None:
        (self.canvas if self.shows_diagram else self.stage).show_all()

    def _draw_centre(self) -> None:
        view = self.canvas.draw() if self.shows_diagram else self.stage.draw()
        with overlay("modes", view):
            self._draw_mode("model", translate("view-model"), "cube", view)
            imgui.same_line(0, 4)
            self._draw_mode("diagram", translate("view-diagram"), "diagram-project", view)
        self._draw_tools(view)

    def _draw_mode(self, name: str, words: str, icon: str, view: View) -> None:
        label, tip = ("", words) if view.size[0] < _NARROW else (words, "")
        is_diagram = name == "diagram"
        if widgets.chip(f"chip.{name}", label, self.shows_diagram == is_diagram, icon, tip=tip):
            self.shell.later(lambda: self._show(diagram=is_diagram))

    def _draw_tools(self, view: View) -> None:
        stage = self.stage
        # Below the other bar, it would cover the vehicle.
        with overlay("tools", view, 1.0, down=float(view.size[0] < _NARROW)):
            if self.shows_diagram:
                if widgets.icon_button("tool.wire", "plug", translate("command-wire")):
                    self.canvas.wire_as_usual()
                imgui.same_line(0, 2)
                if widgets.icon_button("tool.tidy", "broom", translate("command-tidy")):
                    self.canvas.tidy()
            else:
                stage.studio.light_switch()
                imgui.same_line(0, 10)
                label = translate("stage-body")
                stage.shows_body ^= widgets.icon_button(
                    "tool.body", "ruler-horizontal", label, active=stage.shows_body
                )
                imgui.same_line(0, 2)
                stage.is_in_cab ^= widgets.icon_button(
                    "tool.cab", "eye", translate("cab-sit"), active=stage.is_in_cab
                )
            imgui.same_line(0, 2)
            if widgets.icon_button("tool.frame", "expand", translate("studio-frame")):
                self._show_all()
