"""File ▸ Detect from imagery."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from railsim.content import LineSpec
from railsim.editor_ui import Form, Job, fields, theme, widgets
from railsim.i18n import translate
from railsim.route_editor.real_place.detection import Detected, Detection
from railsim.route_editor.real_place.wording import name_of, note_of
from railsim.route_editor.real_place.work_dialog import WorkDialog
from railsim.route_editor.tools.tree import stands_of
from railsim.vision import ModelSpec, is_installed

if TYPE_CHECKING:
    from railsim.route_editor.real_place.extension import RealPlace


class DetectDialog(WorkDialog[Detected]):
    icon = "wand-magic-sparkles"

    def __init__(self, place: "RealPlace") -> None:
        super().__init__(place.editor, "real-detect-title")
        self._place, self._ai, session = place, place.configs.ai, place.editor.session
        # A model may have been added to the file since the dialog was last open.
        chosen = self._ai.value.active
        self._ai.load()
        self._ai.set(active=chosen)
        self._outlines = {"track": (), "ring": session.search_ring, "circle": session.last_circle}
        self._area = "ring" if session.search_ring else "track"

    def _name_of(self, model: ModelSpec) -> str:
        name = name_of(model)
        is_there = is_installed(model, self._place.configs.folder)
        return name if is_there else translate("real-model-missing", name=name)

    def draw_options(self) -> bool:
        place, session = self._place, self.editor.session
        widgets.hint(translate("real-detect-help", provider=place.config.provider.name))
        if self._ai.problem:
            words = translate("real-config-unread", reason=self._ai.problem)
            widgets.notice(words)
        names = {model.id: self._name_of(model) for model in self._ai.value.choices}
        chosen = self._ai.value.model.id
        self._ai.set(active=fields.combo("detect.model", chosen, names, translate("real-model")))
        model = self._ai.value.model
        if not (is_there := is_installed(model, place.configs.folder)):
            words = translate("real-model-belongs", path=str(place.configs.folder / model.file))
            widgets.notice(f"{words} {note_of(model)}", theme.WARNING, "download")
        areas = {key: translate(f"real-area-{key}") for key in self._outlines}
        self._area = fields.combo("detect.area", self._area, areas, translate("real-area"))
        is_along = self._area == "track"
        if not (has_area := bool(session.line.edges if is_along else self._outlines[self._area])):
            widgets.notice(translate(f"real-no-{self._area}"), theme.WARNING, "draw-polygon")
        stands = {"": translate("real-as-detected")} | {key: key for key in stands_of(session.mods)}
        form = Form(
            "detect",
            custom={"stand": lambda at: fields.combo(at.name, at.value, stands, at.label)},
        )
        shown = [*["corridor"] * is_along, "keep_clear"]
        shown += ["trees_apart", "stand"] * model.finds_trees
        place.detection = form.show(place.detection, shown)
        if any(one.conifer for one in model.classes) and not place.detection.stand:
            widgets.hint(translate("real-species-guess"))
        return is_there and has_area

    def work(self, job: Job) -> Detected:
        place, session = self._place, self.editor.session
        return Detection(
            *(session.line, session.mods.objects, place.config, place.store),
            *(self._ai.value.model, place.configs.folder, place.detection),
            self._outlines[self._area],
        ).run(job.report)

    def report(self, result: Detected) -> Iterable[tuple[str, bool]]:
        return result.report()

    def applied(self, result: Detected) -> LineSpec | None:
        return result.added_to(self.editor.session.line) if result.count else None
