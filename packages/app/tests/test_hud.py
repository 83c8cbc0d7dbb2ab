import itertools
import math
import re
from contextlib import closing
from enum import StrEnum
from importlib.resources import files
from typing import get_args

import pytest
from msgspec.structs import replace
from onlooker import Reader

from railsim.app.game.bindings import GROUPS, SOFTKEYS, Action, Lever
from railsim.app.game.console import COMMANDS
from railsim.app.game.hud import Hud, HudStep, notices, protection, systems
from railsim.app.game.hud.glyphs import GLYPHS
from railsim.app.game.hud.journey import Journey
from railsim.app.game.keymap import WORDED, Keymap
from railsim.app.game.menu.drive import Step
from railsim.app.game.pointing import NAMED
from railsim.app.game.saves import SaveKind
from railsim.app.game.settings import OPTIONS
from railsim.app.game.theme import distance_text
from railsim.content import compile_line
from railsim.content.scenery import FieldSource
from railsim.i18n import LANGUAGES
from railsim.mod_runtime import load_mods
from railsim.sim_core import KMH, Input, TractionBlock
from railsim.sim_core.operations import WeatherPreset
from railsim.sim_core.operations.scoring import Deduction
from railsim.sim_core.protection import Cause, Intervention, Recovery
from railsim.sim_core.rail import RailCondition
from railsim.sim_core.signalling import Movement
from railsim.sim_core.vehicle.drive import DriveMode, Traction
from railsim.track_model import SwitchPosition, TrackPosition
from railsim.world_render import Display


@pytest.fixture(scope="module")
def display(open_gl):
    with closing(Display((1280, 720))) as display:
        yield display


@pytest.fixture
def read(display, speak, monkeypatch):
    canvas, reader = display.canvas, Reader(display, monkeypatch)

    def draw(hud, now):
        display.output.use()
        canvas.begin(display.size)
        try:
            hud.draw(canvas, now)
        finally:
            canvas.end()

    def texts(run, step=HudStep.Full, *, keys=False, diagnostics=False, hud=None, now=None):
        hud = hud or Hud(run, step, Keymap())
        hud.shows_keys, hud.shows_diagnostics = keys, diagnostics
        return reader.texts(lambda: draw(hud, now))

    return texts


def start(**options):
    return load_mods([]).start(**{"autopilot": False} | options)


def after(texts, label):
    return texts[texts.index(label) + 1]


@pytest.mark.parametrize(
    ("family", "names"),
    [
        ("cause", [cause.name for cause in Cause if cause]),
        ("recovery", [recovery.name for recovery in Recovery]),
        ("block", [block.name for block in TractionBlock if block]),
        ("action", [action.value for action in (*Action, *Lever) if action not in SOFTKEYS]),
        ("source", [mode.name.lower() for mode in DriveMode]),
        ("lamp", protection.LAMPS),
        ("annunciator", GLYPHS),
        ("group", GROUPS),
        ("rule", [cause.name for cause in Cause if cause]),
        ("key", WORDED),
        ("control", [control.name for control in NAMED]),
        ("command", COMMANDS),
        ("step", [step.value for step in Step]),
        ("saved", [kind.value for kind in SaveKind]),
        ("deduction", [kind.value for kind in Deduction]),
        ("rail", [condition.name for condition in RailCondition]),
        ("weather", ["dynamic", *(preset.name for preset in WeatherPreset)]),
        ("drive", [kind.__name__ for kind in get_args(Traction)]),
        ("section", {"controls", *(option.section for option in OPTIONS.values())}),
        ("setting", [*OPTIONS, *(f"{key}-help" for key in OPTIONS)]),
        ("choice", [s for one in OPTIONS.values() for s in one.steps if isinstance(s, StrEnum)]),
    ],
)
def test_each_family_of_messages_matches_what_it_names(family, names):
    # The editors' files have families of the same names.
    games = (files("railsim.i18n") / "locales/en/main.ftl").read_text(encoding="utf-8")
    defined = set(re.findall(rf"^({family}-\S+) =", games, re.MULTILINE))
    assert defined == {f"{family}-{name}" for name in names}


def test_a_forced_braking_is_explained_in_both_languages(speak):
    intervention = Intervention(Cause.Curve1000Hz, 92 * KMH, 85 * KMH)
    assert notices.intervention_texts(intervention, Keymap()) == (
        "1000 Hz curve: 92 km/h, 85 allowed",
        "Wait for the stop, then press Frei (End)",
    )
    speak("de")
    cause, _ = notices.intervention_texts(intervention, Keymap())
    assert cause == "1000-Hz-Überwachungskurve: 92 km/h, erlaubt 85"
    assert (
        notices.intervention_texts(Intervention(Cause.Sifa, 9, math.inf), Keymap())[0]
        == "Sifa nicht bedient"
    )


def test_the_start_shows_the_stop_the_signal_and_why_nothing_moves(read):
    run = start()
    run.advance(6)
    texts = read(run)
    assert "No traction: the reverser is in neutral (R)" in texts
    assert "RE 4711 to Musterstadt, you may depart." in texts
    assert {"Musterstadt", "6.4 km", "Signal A", "1.8 km", "on time"} <= set(texts)
    assert (after(texts, "Brake valve"), after(texts, "Wire")) == ("−1.5 bar", "15.0 kV")


def test_the_reduced_step_keeps_the_desk_and_off_keeps_nothing(read):
    run = start()
    reduced = set(read(run, HudStep.Reduced))
    assert {"Brake pipe", "85"} <= reduced
    assert not {"Musterstadt", "Wire", "Signal A"} & reduced
    assert read(run, HudStep.Off) == []


def test_an_unacknowledged_magnet_raises_the_banner(read):
    run = start(start=TrackPosition(0, 990.0), speed=60 * KMH)
    run.advance(6)
    assert after(read(run), "Forced braking") == "1000 Hz magnet not acknowledged in time"


def test_the_end_of_a_run_is_told_once(read):
    run = start(autopilot=True)
    while not run.finished:
        run.advance(1)
    assert read(run).count("Arrived at Musterstadt.") == 1


def test_on_a_greasy_rail_the_slip_lamp_lights_and_the_power_is_that_at_the_rail(read):
    run = start(line="builtin:musterbahn", speed=100 * KMH, weather=WeatherPreset.Snow)
    assert systems.annunciators(run.player)["slip"] is None
    run.player.set_control(Input.Throttle, 1)
    run.advance(10)
    texts = read(run)
    kilonewtons, kilowatts = (
        int("".join(filter(str.isdigit, after(texts, label)))) for label in ("Effort", "Power")
    )
    assert kilowatts == pytest.approx(kilonewtons * run.player.speed, rel=0.02)
    assert systems.annunciators(run.player)["slip"] is not None


def test_cab_signals_show_only_while_the_lzb_guides(read):
    run = start(line="builtin:musterbahn", start=TrackPosition(0, 2950.0), speed=100 * KMH)
    assert "Permitted" not in read(run)
    run.advance(8)
    assert after(read(run), "Permitted") == "130"


def test_released_doors_block_traction_and_say_so(read):
    run = start()
    run.player.set_control(Input.Reverser, 1)
    run.player.set_control(Input.DoorReleaseLeft, 1)
    run.advance(4)
    texts = read(run)
    assert after(texts, "Doors") == "released"
    assert "No traction: the doors are not locked (I)" in texts


@pytest.mark.parametrize(
    ("loco", "present", "absent"),
    [
        ("br101", {"Wire", "Power", "AFB", "LZB"}, {"Engine"}),
        ("br110", {"Wire", "Motor current", "Notch"}, {"AFB", "LZB"}),
        ("br218", {"Engine", "Fill", "Gear"}, {"Wire"}),
        ("br232", {"Engine", "Motor current"}, {"Wire"}),
        ("br52", {"Boiler", "Water glass", "Fire", "Cutoff"}, {"Wire", "Engine"}),
        ("eaos", {"No traction: the train has no drive"}, {"Wire", "Sifa"}),
    ],
)
def test_each_drive_labels_its_own_rows(read, speak, loco, present, absent):
    run = start(line="builtin:musterbahn", loco=f"builtin:{loco}", speed=30 * KMH)
    run.player.set_control(Input.Throttle, 0.8)
    run.player.set_control(Input.AutoFireman, 0)
    run.player.set_control(Input.DirectBrake, 0.2)
    run.advance(5)
    texts = {text.removesuffix(", blowing off") for text in read(run)}
    assert present <= texts
    assert not absent & texts
    speak("de")
    assert "Zusatzbremse" in read(run)


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_key_sheet_fits_in_every_language(read, speak, code):
    speak(code)
    for diagnostics in (False, True):
        texts = read(start(), keys=True, diagnostics=diagnostics)
        assert len(texts) > 2 * (len(Action) - len(SOFTKEYS))
        assert not [text for text in texts if text.endswith("…")]


def test_the_diagnostics_show_the_air_at_both_ends(read):
    run = start(speed=80 * KMH)
    run.player.set_control(Input.BrakeValve, 1)
    run.advance(0.4)
    head, tail = map(float, after(read(run, diagnostics=True), "Pipe, head / tail").split("/"))
    assert head < 4.5 < tail


def test_a_frame_redraws_one_zone_and_an_eighth_of_a_second_all(read):
    run = start(speed=80 * KMH)
    run.advance(0.2)
    hud = Hud(run, HudStep.Full, Keymap())
    everything = read(run, hud=hud, now=0.0)
    frames = [read(run, hud=hud, now=number / 60) for number in range(1, 9)]
    assert max(map(len, frames)) < len(everything) / 3
    assert {"80", "Musterstadt", "Wire", "Signal A", "Effort"} <= set(itertools.chain(*frames))


def test_a_lessons_text_stays_and_names_the_live_binding(read):
    run, keymap = start(scenario="builtin:tutorial_start"), Keymap()
    run.advance(25)
    keymap.bind(Action.Battery, "Shift+KeyQ")
    assert "[Shift+Q]" in " ".join(read(run, hud=Hud(run, HudStep.Reduced, keymap)))


def test_a_train_is_never_early_and_late_once_its_stop_is_due():
    run = start()
    journey = Journey(run)
    journey.update()
    assert journey.delay == 0
    run.advance(run.timetable.stops[0].arrival + 130)
    journey.update()
    assert journey.delay == pytest.approx(130)


def test_an_announcement_is_told_apart_from_a_message(read):
    run = start()
    run.runner.post("Mind the gradient.")
    assert "Announcement" not in read(run)
    run.runner.post("Ready to leave.", announcement=True)
    assert after(read(run), "Announcement") == "Ready to leave."


def test_the_registers_that_a_lines_fields_came_from_are_credited_once(read):
    line = load_mods([]).line("builtin:musterbahn")
    sources = (FieldSource(land="NW"), FieldSource(land="NW", year=2025), FieldSource(land="??"))
    spec = replace(line.spec, credit="© Somebody", field_sources=sources)
    texts = read(start(line=compile_line(spec)), HudStep.Off)
    assert texts == ["© Somebody; © Landwirtschaftskammer Nordrhein-Westfalen, dl-de/by-2-0"]


def test_a_shunting_movement_is_not_offered_the_line_speeds_ahead(read):
    run = start(line="builtin:musterbahn", start=TrackPosition(0, 2500.0))
    assert "Speed limit" in read(run)
    run.simulation.interlocking.set_movement(run.player.index, Movement.Shunting)
    assert "Speed limit" not in read(run)


def test_the_distance_to_a_stop_shows_before_the_switches_are_set_for_it(read):
    run = load_mods().start(day="example:beispieltag", service=0, autopilot=False)
    lead, stop = run.player.lead_point, run.timetable.stops[run.next_stop]
    network, switches = run.line.network, run.simulation.interlocking.switches
    assert network.distance(lead, stop.edge, stop.s, switches, within=9000) is None
    diverging = dict.fromkeys(range(len(network.nodes)), SwitchPosition.Diverging)
    distance = network.distance(lead, stop.edge, stop.s, diverging, within=9000)
    assert distance_text(distance) in read(run)
