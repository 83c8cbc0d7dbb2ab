import itertools
import math
from contextlib import closing

import pytest

from railsim.app.game.bindings import GROUPS, SOFTKEYS, Action
from railsim.app.game.hud import Hud, HudStep, notices, protection, systems
from railsim.app.game.hud.glyphs import GLYPHS
from railsim.app.game.hud.journey import Journey
from railsim.i18n import LANGUAGES, message_ids
from railsim.mod_runtime import load_mods
from railsim.sim_core import KMH, Input, TractionBlock
from railsim.sim_core.operations import WeatherPreset
from railsim.sim_core.protection import Cause, Intervention, Recovery
from railsim.sim_core.vehicle.drive import DriveMode
from railsim.track_model import TrackPosition
from railsim.world_render import Display


@pytest.fixture(scope="module")
def display(open_gl):
    with closing(Display((1280, 720))) as display:
        yield display


@pytest.fixture
def read(display, speak, monkeypatch):
    """Draws the HUD and gives its texts, after checking that none is cut off or covers another."""
    canvas, boxes = display.canvas, {}
    write = canvas.text

    def note(x, y, text, size, fill, **options):
        width = write(x, y, text, size, fill, **options)
        left = x - options.get("anchor", 0) * width
        if text and fill >> 24 > 0xA0:
            boxes[text, x, y] = (left, y - 0.3 * size, left + width, y + 0.3 * size)
        return width

    monkeypatch.setattr(canvas, "text", note)

    def texts(run, step=HudStep.Full, *, keys=False):
        boxes.clear()
        hud = Hud(run, step)
        hud.shows_keys = keys
        display.output.use()
        canvas.begin(display.size)
        try:
            hud.draw(canvas)
        finally:
            canvas.end()
        assert [
            key for key, box in boxes.items() if min(box) < 0 or box[2] > 1280 or box[3] > 720
        ] == []
        for (one, a), (other, b) in itertools.combinations(boxes.items(), 2):
            apart = a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
            assert apart, (one, other)
        return [text for text, _, _ in boxes]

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
        ("action", [action.value for action in Action if action not in SOFTKEYS]),
        ("source", [mode.name.lower() for mode in DriveMode]),
        ("lamp", protection.LAMPS),
        ("annunciator", GLYPHS),
        ("group", GROUPS),
    ],
)
def test_each_family_of_messages_matches_what_it_names(family, names):
    defined = {message for message in message_ids("en") if message.startswith(f"{family}-")}
    assert defined == {f"{family}-{name}" for name in names}


def test_a_forced_braking_is_explained_in_both_languages(speak):
    intervention = Intervention(Cause.Curve1000Hz, 92 * KMH, 85 * KMH)
    assert notices.intervention_texts(intervention) == (
        "1000 Hz curve: 92 km/h, 85 allowed",
        "Wait for the stop, then press Frei (End)",
    )
    speak("de")
    cause, _ = notices.intervention_texts(intervention)
    assert cause == "1000-Hz-Überwachungskurve: 92 km/h, erlaubt 85"
    assert (
        notices.intervention_texts(Intervention(Cause.Sifa, 9, math.inf))[0] == "Sifa nicht bedient"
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
    assert len(read(start(), keys=True)) > 2 * (len(Action) - len(SOFTKEYS))


def test_a_train_is_never_early_and_late_once_its_stop_is_due():
    run = start()
    journey = Journey(run)
    journey.update()
    assert journey.delay == 0
    run.advance(run.timetable.stops[0].arrival + 130)
    journey.update()
    assert journey.delay == pytest.approx(130)
