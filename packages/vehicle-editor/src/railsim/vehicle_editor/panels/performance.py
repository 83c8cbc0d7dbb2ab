"""The live curves, and the test run."""

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.editor_ui import Job, charts, fields, spell_number, theme, widgets
from railsim.editor_ui.charts import Series
from railsim.editor_ui.wording import choice_label
from railsim.i18n import translate
from railsim.schema import About, InputError
from railsim.sim_core import RailCondition, VehicleSpec
from railsim.vehicle_editor import trials
from railsim.vehicle_editor.trials import Conditions, Curves, Results

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor

_LOAD = About("", "t", at_least=0, at_most=10_000)
_GRADIENT = About("", "‰", at_least=0, at_most=100)
_LOWEST_CHART = 150.0


class Performance:
    def __init__(self, editor: "VehicleEditor") -> None:
        self._editor = editor
        self.conditions = Conditions()
        self.reset()

    def reset(self) -> None:
        self.curves: Curves | str | None = None
        """Or why there are none."""
        self.results: Results | None = None
        self._measured: VehicleSpec | None = None
        self._tried: tuple[VehicleSpec, Conditions] | None = None
        self._measuring: Job | None = None
        self._trying: Job | None = None
        self._wants_trial = False

    def draw_curves(self) -> None:
        self._measure()
        found = self.curves
        if not isinstance(found, Curves):
            widgets.empty_state("chart-line", found or translate("core-loading"))
            return
        free, speeds = imgui.get_content_region_avail(), found.speed_kmh
        width, height = (free.x - theme.GAP) / 2, max(free.y, _LOWEST_CHART)
        pulling = [
            Series(translate("curves-effort"), speeds, found.effort_kn),
            Series(translate("curves-resistance"), speeds, found.resistance_kn, theme.SERIES[1]),
        ][not any(found.effort_kn) :]
        braking = [
            Series(translate("curves-emergency"), speeds, found.emergency_brake_kn, theme.ERROR),
            Series(translate("curves-dynamic"), speeds, found.dynamic_brake_kn, theme.GOOD),
        ][: 1 + any(found.dynamic_brake_kn)]
        charts.chart("curves.effort", pulling, "km/h", "kN", width=width, height=height)
        imgui.same_line()
        charts.chart("curves.brake", braking, "km/h", "kN", width=width, height=height)

    def start_trial(self) -> None:
        """As soon as the simulation is ready."""
        shell = self._editor.shell
        shell.docking.show("panel-trial")
        self._wants_trial = self._trying not in shell.jobs.running
        self.update()

    def update(self) -> None:
        editor, shell = self._editor, self._editor.shell
        if not self._wants_trial or not editor.has_core():
            return
        self._wants_trial = False
        tried = spec, conditions = editor.draft.physics, self.conditions

        def done(results: Results) -> None:
            self.results, self._tried = results, tried

        self._trying = shell.jobs.start(
            translate("panel-trial"),
            lambda job: trials.run_trials(spec, conditions, job.report),
            done,
        )

    def draw_trial(self) -> None:
        editor, free = self._editor, imgui.get_content_region_avail()
        imgui.begin_child("conditions", (min(free.x * 0.32, 250), 0))
        load, gradient, rail = self.conditions
        with widgets.enabled_if(bool(editor.draft.physics.fitted_drives)):
            load = fields.number("trial.load", load, translate("trial-load"), _LOAD)
            gradient = fields.number(
                "trial.gradient", gradient, translate("trial-gradient"), _GRADIENT
            )
        rails = {one: choice_label(one) for one in RailCondition}
        self.conditions = Conditions(
            load, gradient, fields.combo("trial.rail", rail, rails, translate("trial-rail"))
        )
        is_idle = editor.has_core() and self._trying not in editor.shell.jobs.running
        if widgets.button(
            "trial.start",
            translate("command-trial"),
            "play",
            primary=True,
            enabled=is_idle,
            width=-1,
        ):
            self.start_trial()
        if self.results and self._tried != (editor.draft.physics, self.conditions):
            widgets.hint(translate("trial-outdated"), theme.WARNING)
        imgui.end_child()
        imgui.same_line(0, 16)
        imgui.begin_child("results")
        if self.results and self._tried:
            self._draw_results(self.results, self._tried[1])
        else:
            widgets.empty_state("stopwatch", translate("trial-empty"))
        imgui.end_child()

    def _measure(self) -> None:
        """One measurement at a time, always of the newest vehicle."""
        editor, spec = self._editor, self._editor.draft.physics
        if (
            spec == self._measured
            or self._measuring in editor.shell.jobs.running
            or not editor.has_core()
        ):
            return

        def work(_: Job) -> Curves | str:
            try:
                return trials.curves(spec)
            except InputError as error:
                return str(error)

        self._measured = spec
        self._measuring = editor.shell.jobs.start(
            "", work, lambda found: setattr(self, "curves", found)
        )

    def _draw_results(self, results: Results, conditions: Conditions) -> None:
        free = imgui.get_content_region_avail()
        has_chart = free.x > 560
        imgui.begin_child("figures", (330 if has_chart else 0, 0))
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 1)
        for name, label, words in _figures(results, conditions):
            fields.readout(f"trial.{name}", label, words)
        imgui.pop_style_var()
        imgui.end_child()
        if has_chart:
            imgui.same_line()
            runs = (
                ("trial-accelerating", results.accelerating),
                ("curves-emergency", results.braking),
            )
            series = [
                Series(translate(label), run.seconds, run.speed_kmh) for label, run in runs if run
            ]
            charts.chart("trial.chart", series, "s", "km/h", height=max(free.y, _LOWEST_CHART))


def _figures(results: Results, conditions: Conditions) -> list[tuple[str, str, str]]:
    def whole(value: float) -> str:
        return spell_number(value, 0)

    figures = []
    if run := results.accelerating:
        fastest = max(run.speed_kmh)
        for speed in [speed for speed in (40, 80, 120, 160, 200, 250) if speed <= fastest][-3:]:
            seconds, metres = run.reaching(speed) or (0, 0)
            figures.append(
                (f"to.{speed}", f"0 → {speed} km/h", f"{whole(seconds)} s · {whole(metres)} m")
            )
        figures.append(("top", translate("trial-top"), f"{whole(fastest)} km/h"))
    stop = results.braking
    words = f"{whole(stop.metres[-1])} m · {whole(stop.seconds[-1])} s"
    label = translate("trial-stop", speed=whole(stop.speed_kmh[0]))
    figures.append(("stop", label, words if stop.speed_kmh[-1] < 1 else translate("trial-no-stop")))
    if results.heaviest_load_t is not None:
        label = translate("trial-heaviest", gradient=spell_number(conditions.gradient_per_mille))
        figures.append(("heaviest", label, f"{whole(float(f'{results.heaviest_load_t:.2g}'))} t"))
    return figures
