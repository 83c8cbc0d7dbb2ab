"""The sections of the timetable's category: the chosen train, scenarios, and the test drive."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from railsim.editor_ui import Form, fields, theme, widgets
from railsim.editor_ui.wording import field_label
from railsim.i18n import translate
from railsim.route_editor.panels.dialogs import with_a_home
from railsim.route_editor.scenarios import scenario_files
from railsim.route_editor.tools.train import set_services
from railsim.schema.file_names import readable
from railsim.sim_core.operations import Scenario

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

TRAIN: Final = (
    "number",
    "category",
    "vehicle",
    "cars",
    "wagons",
    "playable",
    "stable_at",
    "stable_way",
)
SCENARIO: Final = ("name", "description", "start", "weather", "events")


def draw_train(editor: "RouteEditor") -> None:
    session = editor.session
    if session.service is None:
        widgets.hint(translate("route-no-train"), theme.FAINT)
        return
    services, number = list(session.plans.services), session.service
    suggestions = {
        "vehicle": list(editor.mods.vehicles.files),
        "stable_at": [yard.name for yard in session.line.yards],
    }
    new = Form("train", suggestions=suggestions).show(services[number], TRAIN)
    if new is not services[number]:
        services[number] = new
        set_services(session, "route-change", services)


def _make_scenario(editor: "RouteEditor") -> None:
    session, plans = editor.session, editor.session.plans
    if plans.day and session.service is not None and (home := session.keeper.home):
        files = scenario_files(plans.day, session.service, home, list(plans.files))
        session.keeper.edit(
            translate("route-make-scenario"), plans._replace(files={**plans.files, **files})
        )
        editor.shell.gui.scratch["scenario"] = list(files)[-1]


def draw_scenarios(editor: "RouteEditor") -> None:
    session, scratch = editor.session, editor.shell.gui.scratch
    plans = session.plans
    scenarios: dict[Path, Scenario] = {
        f: spec for f, spec in plans.files.items() if isinstance(spec, Scenario)
    }
    for file, scenario in scenarios.items():
        is_chosen = file == scratch.get("scenario")
        if widgets.item(
            f"scenario.{readable(file.stem)}", scenario.name, is_chosen, "clapperboard"
        ):
            scratch["scenario"] = None if is_chosen else file
        if is_chosen and (new := Form("scenario").show(scenario, SCENARIO)) is not scenario:
            session.keeper.edit(
                translate("route-change"), plans._replace(files={**plans.files, file: new})
            )
    label, tip = translate("route-make-scenario"), translate("route-make-scenario-help")
    if widgets.button("scenario.make", label, "plus", enabled=session.service is not None, tip=tip):
        with_a_home(editor, partial(editor.attempt, partial(_make_scenario, editor)))
    if (
        plans.day
        and (name := fields.text_field("day.name", plans.day.name, translate("route-day-name")))
        != plans.day.name
    ):
        session.keeper.edit(
            translate("route-change"), session.plans._replace(day=replace(plans.day, name=name))
        )


def draw_trial(editor: "RouteEditor") -> None:
    vehicles = {key: spec.name or key for key, spec in editor.mods.vehicles.items() if spec.drives}
    label = field_label("Service", "vehicle")
    editor.trial_vehicle = fields.combo("trial.vehicle", editor.trial_vehicle, vehicles, label)
    if widgets.button(
        "trial.start",
        translate("route-trial"),
        "play",
        primary=True,
        tip=translate("route-trial-help"),
    ):
        editor.attempt(lambda: editor.test_drive(at_pointer=False))
