"""Choosing what to drive. The run comes first, and only what it leaves open is asked."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING, Any

from railsim.app.game.menu import catalogue
from railsim.app.game.menu.listing import ListPage, Row, heading
from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.page import WIDTH, Press
from railsim.app.game.theme import BLACK, DIM, INK, MUTED, YELLOW, faded
from railsim.i18n import language, translate
from railsim.mod_runtime.mods import DEFAULT_LINE
from railsim.schema import InputError
from railsim.sim_core import VehicleSpec
from railsim.sim_core.operations import Day, WeatherPreset
from railsim.sim_core.operations.day import FixedWeather
from railsim.world_render import Canvas, Font

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_WEATHERS = (None, *WeatherPreset)


class Step(Enum):
    """Its value is its name for `--menu`, and `step-<value>` words it."""

    Run = "run"
    Line = "line"
    Loco = "loco"
    Setup = "setup"


@dataclass(frozen=True)
class Choice:
    """A run, with the arguments of `Mods.start` that it brings and the steps that it needs."""

    name: str
    options: dict[str, Any]
    steps: tuple[Step, ...]
    day: Day | None = None


class DrivePage(ListPage):
    list_top = 172.0

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._step = Step.Run
        self._choices: dict[int, Choice] = {}
        self._run = Choice("", {}, (Step.Run,))
        self._picked: dict[Step, tuple[int, str]] = {}
        self._date, self._weather = dt.date.today(), _WEATHERS[0]

    def skip_to(self, step: Step) -> None:
        """By way of the first run that has that step."""
        self.rows  # noqa: B018
        index = next((at for at, run in self._choices.items() if step in run.steps), None)
        if index is not None and step != Step.Run:
            self.select(index)
            while self._step != step:
                self.press(Press.Confirm)

    def title(self) -> str:
        return translate("verb-drive")

    def make_rows(self) -> list[Row]:
        makers = {Step.Run: self._runs, Step.Line: self._lines, Step.Loco: self._vehicles}
        return makers.get(self._step, self._setup)()

    def press(self, press: Press) -> bool:
        if press != Press.Back or self._step == Step.Run:
            return super().press(press)
        self._go_to(self._run.steps[self._run.steps.index(self._step) - 1])
        return True

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        steps = (self._choices[self.selected] if self._step == Step.Run else self._run).steps
        pitch, current = WIDTH / 4, steps.index(self._step)
        for number, step in enumerate(steps):
            x, y = self.left + 16 + number * pitch, self.top + 116
            fill = YELLOW if number == current else MUTED if number < current else faded(INK, 0.16)
            canvas.disc((x, y), 15, fill)
            ink = BLACK if number <= current else MUTED
            canvas.text(x, y, str(number + 1), 16, ink, font=Font.Strong, anchor=0.5)
            label, ink = translate(f"step-{step.value}"), INK if number <= current else DIM
            width = canvas.text(x + 26, y, label, 18, ink, font=Font.Strong)
            if number + 1 < len(steps):
                canvas.rectangle(x + width + 38, y, pitch - width - 66, 1.5, faded(INK, 0.2))
            if number < current:
                picked = canvas.shortened(self._picked[step][1], 14, pitch - 50)
                canvas.text(x + 26, y + 24, picked, 14, YELLOW)
                self.spot((x - 16, y - 18, pitch - 10, 54), partial(self._go_to, step))

    def _go_to(self, step: Step) -> None:
        self._step, self.selected = step, self._picked.get(step, (0, ""))[0]
        self.refresh()

    def _pick(self, name: str, **options: Any) -> None:
        self._picked[self._step] = self.selected, name
        run = self._run = replace(self._run, options=self._run.options | options)
        if self._step != run.steps[-1]:
            self._go_to(run.steps[run.steps.index(self._step) + 1])
        else:
            mods = self.shell.mods
            self.shell.start(run.name, lambda: mods.start(autopilot=False, **run.options))

    def _pick_run(self, choice: Choice) -> None:
        self._run = choice
        self._picked.pop(Step.Setup, None)
        if day := choice.day:
            self._date = day.date.as_date()
            self._weather = day.weather.preset if isinstance(day.weather, FixedWeather) else None
        self._pick(choice.name)

    def _runs(self) -> list[Row]:
        mods = self.shell.mods
        groups: defaultdict[str, list[tuple[Row, Choice]]] = defaultdict(list)

        def steps(line: str | None, has_vehicle: bool, *last: Step) -> tuple[Step, ...]:
            return Step.Run, *[Step.Line] * (not line), *[Step.Loco] * (not has_vehicle), *last

        def route(line: str | None) -> str:
            return catalogue.line_name(mods, line) if line else translate("runs-any-line")

        scenarios = sorted(mods.scenarios.items(), key=lambda each: each[1].lesson or 0)
        lessons = groups[translate("runs-lessons")]
        about = Detail(translate("runs-free"), paragraphs=[translate("runs-free-help")])
        free = Choice(about.title, {}, steps(None, False))
        groups[route(None)].append((Row(about.title, detail=lambda: about), free))
        groups[route(DEFAULT_LINE)] = []
        for key, scenario in scenarios:
            name = scenario.translate(scenario.name, language())
            detail = partial(catalogue.scenario_detail, mods, key, scenario)
            row = Row(
                name, (translate("runs-scenario"),) * (scenario.lesson is None), detail=detail
            )
            choice = Choice(name, {"scenario": key}, steps(scenario.line, bool(scenario.consists)))
            group = groups[route(scenario.line)] if scenario.lesson is None else lessons
            group.append((row, choice))
        for key, day in mods.days.items():
            for index, service in sorted(enumerate(day.services), key=lambda e: e[1].departure):
                if service.playable:
                    label, time = catalogue.service_label(service), service.departure
                    detail = partial(catalogue.service_detail, mods, day, service)
                    row = Row(label, (catalogue.time_text(time),), detail=detail)
                    needs = steps(day.line, bool(service.vehicle), Step.Setup)
                    choice = Choice(service.number, {"day": key, "service": index}, needs, day)
                    groups[route(day.line)].append((row, choice))
        rows: list[Row] = []
        self._choices = {}
        for title, members in groups.items():
            rows += [heading(title)] * bool(members)
            for row, choice in members:
                self._choices[len(rows)] = choice
                rows.append(replace(row, confirm=partial(self._pick_run, choice)))
        return rows

    def _lines(self) -> list[Row]:
        mods = self.shell.mods
        names = {key: catalogue.line_name(mods, key) for key in (*mods.lines, *mods.compositions)}
        return [
            Row(
                names[key],
                confirm=partial(self._pick, names[key], line=key),
                detail=partial(catalogue.line_detail, mods, key),
            )
            for key in sorted(names, key=lambda key: (key != DEFAULT_LINE, names[key].casefold()))
        ]

    def _vehicles(self) -> list[Row]:
        return [
            Row(
                spec.name,
                (translate(f"source-{spec.fitted_drives[0].mode.name.lower()}"),),
                confirm=partial(self._pick, spec.name, loco=key),
                detail=partial(self._vehicle_detail, key, spec),
            )
            for key, spec in self.shell.mods.vehicles.items()
            if spec.fitted_drives
        ]

    def _vehicle_detail(self, key: str, spec: VehicleSpec) -> Detail:
        detail = catalogue.vehicle_detail(key, spec)
        if asset := spec.meta.thumbnail:
            try:
                detail.picture = self.shell.thumbnails.picture(self.shell.mods.asset(asset))
            except InputError as error:
                detail.warnings.append(str(error))
        return detail

    def _setup(self) -> list[Row]:
        date, weather = self._date, self._weather
        sky = translate("weather-dynamic" if weather is None else f"weather-{weather.name}")
        facts = [
            (translate("fact-date"), catalogue.date_text(date)),
            (translate("fact-weather"), sky),
        ]

        def about(text: str) -> Any:
            return lambda: Detail(self._run.name, paragraphs=[text], facts=facts)

        start = partial(self._pick, "", date=date, weather=weather, dynamic_weather=weather is None)
        return [
            Row(translate("setup-start"), confirm=start, detail=about(translate("setup-help"))),
            Row(
                facts[0][0],
                facts[0][1:],
                dial=self._dial_date,
                detail=about(translate("setup-date")),
            ),
            Row(
                facts[1][0],
                (sky,),
                dial=self._dial_weather,
                detail=about(translate("setup-weather")),
            ),
        ]

    def _dial_date(self, way: int) -> None:
        days = 30 if "Shift" in self.shell.hands.modifiers else 1
        if dt.MINYEAR + 1 < self._date.year + way < dt.MAXYEAR - 1:
            self._date += dt.timedelta(way * days)

    def _dial_weather(self, way: int) -> None:
        self._weather = _WEATHERS[(_WEATHERS.index(self._weather) + way) % len(_WEATHERS)]
