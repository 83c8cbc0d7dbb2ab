"""`railsim-signal-editor`. A document is a signal model or a signal type; each shows the other."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from railsim.content import SignalModel, parse_ron, read_text
from railsim.content.gltf import Model
from railsim.editor_ui import (
    Command,
    Document,
    Editor,
    Panel,
    Shell,
    fields,
    overlay,
    replaced,
    theme,
    widgets,
)
from railsim.editor_ui.workshop import MODEL_SUFFIXES, Workshop
from railsim.i18n import translate
from railsim.signal_editor import checks, mast, rules
from railsim.signal_editor.panels import (
    bindings,
    findings,
    lamp_test,
    parts,
    rule_table,
    signal_type,
)
from railsim.signal_editor.stage import Stage
from railsim.sim_core.signalling import Lamps, SignalKind, SignalSystem, SignalType
from railsim.sim_core.signalling.aspects import Situation

Signal = SignalModel | SignalType
_SIGHTING = 60.0


class SignalEditor(Editor[Signal]):
    """`selected` is a list of the file and an index. `by_hand` are the lamps of the lamp test."""

    program, title, spec_type = "railsim-signal-editor", "signal-editor", SignalModel
    shelves = ("signal_types", "signal_models")
    sizes = {"left": 340, "right": 360, "bottom": 320, "right-lower": 400}  # noqa: RUF012

    def __init__(self, shell: Shell[Signal]) -> None:
        super().__init__(shell)
        self.workshop, self.stage = Workshop(shell), Stage(self)
        self.selected: tuple[str, int] = "", 0
        self.situation, self.speed_kmh = Situation(clear=True), 60.0
        self.by_hand: set[str] | None = None
        self.type_id = ""
        """The type that a model is tested with."""

    @classmethod
    def type_of(cls, file: Path) -> type[Signal]:
        value = parse_ron(read_text(file), file=str(file))
        return SignalType if isinstance(value, dict) and "rules" in value else SignalModel

    @property
    def model(self) -> SignalModel | None:
        value = self.document.value
        if isinstance(value, SignalModel):
            return value
        return self.workshop.mods.signal_models.get(value.model or "")

    @property
    def signal_type(self) -> SignalType | None:
        value = self.document.value
        return (
            value
            if isinstance(value, SignalType)
            else self.workshop.mods.signal_types.get(self.type_id)
        )

    @property
    def model_id(self) -> str:
        """Of the document, once it is a model that has been saved in a mod."""
        path, files = self.document.path, self.workshop.mods.signal_models.files
        return next((key for key, file in files.items() if path and file.absolute() == path), "")

    @property
    def models(self) -> list[Model | None]:
        return [one if isinstance(one, Model) else None for one in self._loaded()]

    @property
    def faults(self) -> list[checks.Fault]:
        value = self.document.value
        if isinstance(value, SignalModel):
            return list(checks.model_faults(value, self._loaded()))
        faults = list(checks.type_faults(value, self.model))
        if value.model and self.model is None:
            faults.insert(0, checks.Fault(True, translate("signal-no-model", model=value.model)))
        return faults

    @property
    def lamps(self) -> Lamps:
        """Those that the signal shows now."""
        signal_type = self.signal_type
        if self.by_hand is not None or signal_type is None:
            return Lamps(tuple(self.by_hand or ()))
        aspect, lamps = rules.showing(signal_type, self.situation, self.speed_kmh)
        return lamps if self.model else rules.generated_lamps(signal_type, aspect)

    def ask_for_part(self, mount: mast.Mount | None = None) -> None:
        self.shell.open_dialog(parts.PartDialog(self, mount))

    def add_part(self, mount: mast.Mount | None, asset: str) -> None:
        found, spec = self.workshop.model(asset), self.document.value
        if isinstance(found, str):
            self.shell.fail(found)
        elif isinstance(spec, SignalModel):
            label = translate("edit-add", what=parts.part_name(asset))
            self.document.edit(label, mast.with_part(spec, self.models, asset, found, mount))
            self.selected = "parts", len(spec.parts)

    def new_type(self) -> None:
        """For the model that is open, if it has an id by then."""

        def begin() -> None:
            table = rules.standard_rules(SignalSystem.Ks, SignalKind.Combined)
            self.shell.set_document(Document(SignalType(rules=table, model=self.model_id or None)))

        self.shell.files.guard(begin)

    def blank(self) -> Signal:
        return SignalModel(parts=())

    def before_first_save(self, then: Callable[[], object]) -> None:
        self.workshop.find_home(then)

    def suggested_path(self) -> Path | None:
        folder, path = "signal_models" if self._is_model() else "signals", self.document.path
        return self.workshop.suggested_path(folder, path.stem if path else "signal")

    def opened(self) -> None:
        self.workshop.reload()
        self.selected, self.by_hand = ("", 0), None
        self.stage.show_all()
        own, types = self.model_id, self.workshop.mods.signal_types
        self.type_id = next((key for key, one in types.items() if own and one.model == own), "")

    def saved(self) -> None:
        self.workshop.reload()

    def dropped(self, path: Path) -> None:
        if path.suffix.lower() in MODEL_SUFFIXES and self._is_model():
            self.workshop.adopt(path, partial(self.add_part, None))
        else:
            super().dropped(path)

    def update(self, seconds: float) -> None:
        self.workshop.update()
        self.stage.update(seconds, self.lamps)

    def chosen(self, key: str) -> int | None:
        """The index that is selected in that list of the file. An undo may have taken it away."""
        items: Sequence[Any] = getattr(self.document.value, key, ())
        return (
            self.selected[1] if self.selected[0] == key and self.selected[1] < len(items) else None
        )

    def edit_list(self, label: str, key: str, items: Sequence[Any]) -> None:
        self.document.edit(label, replaced(self.document.value, (key,), tuple(items)))

    def is_ready(self) -> bool:
        return self.stage.studio.is_ready

    def close(self) -> None:
        self.stage.studio.close()

    def status(self) -> None:
        errors = [fault.is_error for fault in self.faults]
        if widgets.findings_button(errors.count(True), errors.count(False)):
            self.shell.docking.show("panel-findings")
        imgui.same_line(0, 16)
        if not self.shell.notice:
            widgets.text(translate("signal-help"), theme.FAINT, wrap=False)

    def panels(self) -> Sequence[Panel]:
        def is_type() -> bool:
            return not self._is_model()

        def of(draw: Callable[["SignalEditor"], None]) -> Callable[[], None]:
            return partial(draw, self)

        return (
            Panel("panel-centre", self._draw_centre, "centre", bare=True),
            Panel("panel-parts", of(parts.draw), "left", icon="puzzle-piece", when=self._is_model),
            Panel("panel-type", of(signal_type.draw), "left", icon="traffic-light", when=is_type),
            Panel("panel-lamps", of(bindings.draw_lamps), icon="lightbulb", when=self._is_model),
            Panel("panel-motions", of(bindings.draw_motions), icon="rotate", when=self._is_model),
            Panel("panel-rule", of(signal_type.draw_rule), icon="pen", when=is_type),
            Panel("panel-test", of(lamp_test.draw), "right-lower", icon="toggle-on"),
            Panel("panel-rules", of(rule_table.draw), "bottom", icon="table"),
            Panel("panel-findings", of(findings.draw), "bottom", icon="list-check"),
        )

    def commands(self) -> Sequence[Command]:
        return (
            Command(
                "command-new-type",
                self.new_type,
                "menu-file",
                ["Ctrl+T"],
                icon="table",
                group="signal",
            ),
            Command(
                "command-add-part",
                self.ask_for_part,
                "menu-file",
                ["Ctrl+I"],
                icon="puzzle-piece",
                group="signal",
                enabled=self._is_model,
            ),
            Command(
                "workshop-reload",
                self.workshop.reload,
                "menu-file",
                ["Ctrl+R"],
                icon="arrows-rotate",
                group="signal",
            ),
            Command("studio-frame", self.stage.show_all, "menu-view", ["F"], icon="expand"),
        )

    def _is_model(self) -> bool:
        return isinstance(self.document.value, SignalModel)

    def _loaded(self) -> list[Model | str]:
        spec = self.model
        return [self.workshop.model(part.file) for part in spec.parts] if spec else []

    def _draw_centre(self) -> None:
        stage = self.stage
        view = stage.draw()
        with overlay("tools", view, 1.0):
            stage.studio.light_switch()
            imgui.same_line(0, 10)
            is_sighting = stage.sighting is not None
            if widgets.icon_button(
                "tool.cab", "eye", translate("signal-sighting"), active=is_sighting
            ):
                stage.sighting = None if is_sighting else _SIGHTING
            imgui.same_line(0, 2)
            if widgets.icon_button("tool.frame", "expand", translate("studio-frame")):
                stage.show_all()
        if stage.sighting is not None:
            with overlay("sighting", view, 0.5, 1.0):
                width = min(view.size[0] - 30, 320)
                stage.sighting = fields.slider(
                    "sighting.distance", stage.sighting, 10, 500, unit="m", decimals=0, width=width
                )
