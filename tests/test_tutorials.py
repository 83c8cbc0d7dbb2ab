"""A pupil who knows nothing but the texts completes each tutorial, and is helped after mistakes."""

import re
from functools import cache

import pytest

from railsim.app.game.bindings import Action
from railsim.app.game.driving import BUTTONS, Driver
from railsim.mod_runtime import load_mods
from railsim.sim_core.operations import spec

START, PZB, SHUNTING = LESSONS = [
    f"builtin:tutorial_{name}" for name in ("start", "pzb", "shunting")
]
COUNTS = {"twice": 2, "three times": 3, "four times": 4, "zweimal": 2, "dreimal": 3, "viermal": 4}
KEY = re.compile(r"\{key:([a-z0-9-]+)\}")
HOLD, PAUSE = "[Hh]old |[Hh]alten Sie ", "after two seconds |nach zwei Sekunden "
ORDER = re.compile(rf"({PAUSE})?({HOLD})?{KEY.pattern}(?: (?:noch )?({'|'.join(COUNTS)}))?")
SIFA_INTERVAL = 20.0


@cache
def mods():
    return load_mods([])


class Pupil:
    """Does what the latest message says. `misses` holds, for each message to ignore, a phrase."""

    def __init__(self, lesson, language="en", reaction=1.0, misses=(), forgets_sifa=False):
        self.run = mods().start(lesson, autopilot=False)
        self.run.language = language
        self.read = []
        self._driver, self._reaction = Driver(self.run), reaction
        self._misses, self._forgets_sifa = list(misses), forgets_sifa
        self._sifa_due, self._held = None, []

    def learn(self):
        latest = None
        while not self.run.finished and self.run.simulation.time < 900:
            self._wait(0.2)
            if (messages := self.run.messages) and messages[-1] != latest:
                latest = messages[-1]
                self.read.append(latest.text)
                self._wait(self._reaction)
                self._obey(latest.text)
        return self

    def has_read(self, phrase):
        return any(phrase in text for text in self.read)

    def _obey(self, text):
        while self._held:
            self._driver.release(self._held.pop())
        if missed := next((phrase for phrase in self._misses if phrase in text), None):
            self._misses.remove(missed)
            return
        for pause, hold, name, count in ORDER.findall(text):
            self._wait(2.0 if pause else 0.0)
            action = Action(name)
            if hold and action in BUTTONS:
                self._driver.press(action)
                self._held.append(action)
                continue
            for _ in range(COUNTS.get(count, 1)):
                self._press(action, 1.2 if hold else 0.1)

    def _press(self, action, seconds):
        if action == Action.Sifa:
            self._forgets_sifa &= not self.run.player.protection.forced_braking
            self._sifa_due = self.run.simulation.time + SIFA_INTERVAL
        self._driver.press(action)
        self._driver.advance(seconds)
        self._driver.release(action)
        self._driver.advance(0.1)

    def _wait(self, seconds):
        self._driver.advance(seconds)
        if self._sifa_due and self._sifa_due < self.run.simulation.time and not self._forgets_sifa:
            self._press(Action.Sifa, 0.1)


@pytest.mark.parametrize(("language", "reaction"), [("en", 0.5), ("de", 2.5)])
@pytest.mark.parametrize("lesson", LESSONS)
def test_doing_what_the_texts_say_completes_a_tutorial_without_fault(lesson, language, reaction):
    pupil = Pupil(lesson, language, reaction).learn()
    player = pupil.run.player
    assert pupil.run.success, pupil.read
    assert (player.protection.forced_brakings, player.collisions) == (0, 0)
    assert (player.signals_passed_at_stop, pupil.run.warnings) == (0, [])


@pytest.mark.parametrize(
    ("lesson", "mistake", "explanation"),
    [
        (START, {"forgets_sifa": True}, "no sign of life"),
        (START, {"misses": ["fast enough"]}, "faster than 45 km/h"),
        (START, {"reaction": 8.0}, "overshot"),
        (PZB, {"misses": ["start programme"]}, "faster than 45 km/h"),
        (PZB, {"misses": ["Now:"]}, "Wachsam did not come"),
        (PZB, {"misses": ["within 23 seconds"]}, "too fast after the distant signal"),
        (PZB, {"misses": ["live even at Zs 1"]}, "knows nothing of Zs 1"),
        (SHUNTING, {"forgets_sifa": True}, "no sign of life"),
    ],
)
def test_a_mistake_is_explained_and_the_lesson_goes_on(lesson, mistake, explanation):
    pupil = Pupil(lesson, **mistake).learn()
    assert pupil.has_read(explanation), pupil.read
    assert pupil.run.success, pupil.read


@pytest.mark.parametrize(
    ("lesson", "missed", "reason"),
    [
        (START, "Brake now", "ran through"),
        (PZB, "Stop before the red", "passed a signal at stop"),
        (SHUNTING, "Stop a little short", "ran into the wagons"),
    ],
)
def test_not_braking_ends_the_lesson_with_the_reason(lesson, missed, reason):
    outcome = Pupil(lesson, misses=[missed]).learn().run.outcome
    assert not outcome.success
    assert reason in outcome.reason


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_waits_for_its_pupil(lesson):
    run = mods().start(lesson, autopilot=False)
    run.advance(120)
    assert len(run.messages) == 1


@pytest.mark.parametrize("lesson", LESSONS)
def test_both_languages_give_the_same_orders_in_short_texts(lesson):
    scenario = mods().scenario(lesson)
    actions = [action for event in scenario.events for action in event.actions]
    texts = {scenario.name, scenario.description}
    texts |= {action.text for action in actions if isinstance(action, spec.Say)}
    texts |= {action.reason for action in actions if isinstance(action, spec.Finish)}
    assert (scenario.lesson, set(scenario.translations["de"])) == (LESSONS.index(lesson) + 1, texts)

    def orders(text):
        found = ORDER.findall(text)
        return [
            (bool(pause), bool(hold), Action(key), COUNTS.get(n)) for pause, hold, key, n in found
        ]

    for english, german in scenario.translations["de"].items():
        assert orders(english) == orders(german)
        assert max(len(KEY.sub("Key", text)) for text in (english, german)) <= 260
