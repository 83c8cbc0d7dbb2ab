import itertools
import re
import shutil

import numpy as np
import pytest
from stage import MIDNIGHT, MODS, NOON, line, points_of, staged

from railsim.content.catalogue import Linear, Semaphore, SignalMotion
from railsim.mod_runtime import load_mods
from railsim.sim_core.signalling import (
    Aspect,
    DistantAspect,
    Lamps,
    MainAspect,
    SignalKind,
    SignalSystem,
    lamp_picture,
)
from railsim.sim_core.vehicle.model import Visibility
from railsim.world_render.signals.motion import Travel


def one_signal(fields, more="", signal_types=None):
    device = "devices: [(kind: Signal, edge: 0, s: 1000.0, lateral_offset: -3.5)]"
    return line(
        more=f"{device}, signals: [(device: 0, {fields})], {more}", signal_types=signal_types
    )


def view(stage, clock=NOON):
    return stage.frame(stage.camera(900, (3.5, 0, 0), (3.5, 4, -100)), clock)


def lights(stage, clock=NOON):
    """Colour, X and Y of each light that the driver sees, from the top down."""

    def colour(red, green, blue):
        if green > red:
            return "green"
        return "white" if blue > 0.5 * red else "yellow" if green > 0.25 * red else "red"

    rows = [row for rows in view(stage, clock).glows for row in rows]
    return [(colour(*row[4:]), row[0], row[1]) for row in sorted(rows, key=lambda row: -row[1])]


def show(stage, *lit, flashing=()):
    stage.simulation.interlocking.override_aspect(0, Aspect(), Lamps(lit, flashing))


def show_aspect(stage, **fields):
    railway, aspect = stage.simulation.railway, Aspect(**fields)
    lamps = lamp_picture(railway.system_of(0), railway.signals[0].kind, aspect)
    stage.simulation.interlocking.override_aspect(0, aspect, lamps)
    return lamps


STOP, PROCEED, SLOW = MainAspect.Stop, MainAspect.Proceed, MainAspect.ProceedSlow


@pytest.mark.parametrize(
    ("system", "kind", "aspect", "colours"),
    [
        ("HV", "Main", {"main": STOP}, "red"),
        ("HV", "Main", {"main": PROCEED}, "green"),
        ("HV", "Main", {"main": SLOW}, "green yellow"),
        ("HV", "Main", {"main": MainAspect.Substitute}, "red white white white"),
        ("HV", "Distant", {"distant": DistantAspect.ExpectStop}, "yellow yellow"),
        ("HV", "Distant", {"distant": DistantAspect.ExpectSlow}, "green yellow"),
        ("Ks", "Combined", {"main": PROCEED, "distant": DistantAspect.ExpectStop}, "yellow"),
        ("Ks", "Main", {"main": MainAspect.Substitute}, "red white"),
        ("Ks", "Main", {"main": MainAspect.DarkLight}, ""),
        ("Hl", "Main", {"main": SLOW, "speed": 100.0}, "green yellow" + " green" * 4),
        ("Hl", "Main", {"main": SLOW, "speed": 60.0}, "green yellow" + " yellow" * 4),
        ("Ks", "Shunting", {}, "red red"),
    ],
)
def test_generated_signals_show_the_pictures_of_the_signal_book(system, kind, aspect, colours):
    with staged(one_signal(f"system: {system}, kind: {kind}")) as stage:
        show_aspect(stage, **aspect)
        assert [colour for colour, _, _ in lights(stage)] == colours.split()


@pytest.mark.parametrize(
    ("fields", "lit"),
    [
        ("system: HV, kind: Distant", ("distant_yellow_low", "distant_yellow_high")),
        ("system: HV, kind: Distant", ("distant_green_low", "distant_green_high")),
        ("kind: Shunting", ("sh1",)),
    ],
)
def test_pairs_of_lights_rise_to_the_right(fields, lit):
    with staged(one_signal(fields)) as stage:
        show(stage, *lit)
        (_, upper_x, upper_y), (_, lower_x, lower_y) = lights(stage)
    assert upper_x - lower_x > 0.25
    assert upper_y - lower_y > 0.25


@pytest.mark.parametrize("system", SignalSystem)
def test_every_lamp_that_an_aspect_calls_for_exists(system):
    fields = f"system: {system.name}, kind: Combined, next: Some(0), diverging_speed: Some(60.0)"
    with staged(one_signal(fields)) as stage:
        names = set()
        for main, distant, speed in itertools.product(
            MainAspect, DistantAspect, (40.0, 60.0, 100.0)
        ):
            aspect = Aspect(main=main, distant=distant, speed=speed, distant_speed=speed)
            names.update(lamp_picture(system, SignalKind.Combined, aspect).lit)
        show(stage)
        dark = len(points_of(view(stage).models[-1]))
        for name in names:
            show(stage, name)
            assert len(points_of(view(stage).models[-1])) > dark, name


def test_sh1_puts_out_one_of_two_reds():
    route = "routes: [(entry: 0, exit: 0, kind: Shunt)]"
    with staged(one_signal("system: HV, kind: Main", route)) as stage:
        show(stage, "red")
        assert [light[0] for light in lights(stage)] == ["red", "red"]
        show(stage, "red", "sh1")
        assert [light[0] for light in lights(stage)] == ["red", "white", "white"]


def test_a_flashing_lamp_is_dark_for_half_of_each_second():
    with staged(one_signal("kind: Main")) as stage:
        show(stage, "red", "zs1", flashing=("zs1",))
        counts = []
        for _ in range(4):
            counts.append(len(lights(stage)))
            stage.simulation.advance(0.5)
    assert counts == [2, 1, 2, 1]


def test_a_display_with_one_value_answers_to_its_bare_name():
    addons = "addons: (zs3: Some((values: [4], construction: Light)))"
    with staged(one_signal(f'kind: Main, model: Some("example:hv_main"), {addons}')) as stage:
        counts = []
        for lit in ("zs3_5", "zs3_4", "zs3"):
            show(stage, lit)
            counts.append(len(points_of(view(stage).models[-1])))
    assert counts[0] < counts[1] == counts[2]


def test_a_type_without_a_model_is_shown_by_its_aspect():
    types = {"plain": load_mods([MODS]).signal_types["example:hv_form"]}
    types["plain"] = type(types["plain"])(system=SignalSystem.HV, rules=types["plain"].rules)
    with staged(one_signal('kind: Main, signal_type: Some("plain")', signal_types=types)) as stage:
        stage.simulation.interlocking.override_aspect(
            0, Aspect(main=SLOW), ["fluegel1", "fluegel2"]
        )
        assert [light[0] for light in lights(stage)] == ["green", "yellow"]


def test_a_semaphore_takes_its_time_and_its_lanterns_shine_only_at_night():
    with staged(one_signal('kind: Main, model: Some("example:form_hp")')) as stage:
        show(stage, "red")
        heights = [points_of(view(stage).models[-1])[:, 1].max()]
        show(stage, "fluegel1", "green")
        for _ in range(3):
            stage.simulation.advance(0.8)
            heights.append(points_of(view(stage).models[-1])[:, 1].max())
        assert (lights(stage), [light[0] for light in lights(stage, MIDNIGHT)]) == ([], ["green"])
    # The disc of 0.23 m is 1.55 m out on an arm that pivots 8 m up: half way is 22.5°.
    expected = 8.23 + 1.55 * np.sin(np.radians([0, 22.5, 45, 45]))
    assert heights == pytest.approx(expected, abs=0.03)


def test_every_lamp_of_the_example_types_is_bound_by_their_models():
    mods = load_mods([MODS])
    for name, signal_type in mods.signal_types.items():
        model = mods.signal_model(signal_type.model)
        bound = {binding.lamp for binding in (*model.lamps, *model.motions)}
        asked = {lamp.replace("*", "4") for rule in signal_type.rules for lamp in rule.lamps}
        assert asked <= bound, name
        with staged(one_signal(f'kind: Main, model: Some("{signal_type.model}")')) as stage:
            assert stage.world.warnings == []


def test_parts_of_connected_rails_hang_on_their_mount_points(reference_data):
    mods = [reference_data / "connected-rails" / "mods"]
    with staged(one_signal('kind: Main, model: Some("example:ks_mast")'), mods) as stage:
        show(stage, "red")
        ((colour, _, height),) = lights(stage)
        assert (colour, stage.world.warnings) == ("red", [])
    # The mount point is 3 m up the mast, and the lens 0.1 m above the origin of the screen.
    assert height == pytest.approx(3.1, abs=0.01)


def with_model(tmp_path, text):
    shutil.copytree(MODS / "example", tmp_path / "example")
    (tmp_path / "example/signal_models/mine.ron").write_text(text, encoding="utf-8")
    return staged(one_signal('kind: Main, model: Some("example:mine")'), [tmp_path])


def test_the_examples_of_the_manual_load(tmp_path):
    page = (MODS.parent / "docs/modding/signal-models.md").read_text(encoding="utf-8")
    examples = re.findall(r"```ron\n(\(\n    parts.*?)```", page, re.DOTALL)
    assert len(examples) == 2
    for number, example in enumerate(examples):
        with with_model(tmp_path / str(number), example) as stage:
            show(stage, "red")
            assert stage.world.warnings == []
            assert [light[0] for light in lights(stage, MIDNIGHT)] == ["red"]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ("", "no parts"),
        ('(file: "example/assets/lost.glb")', "lost.glb"),
        ('(file: "example/assets/post.glb", mount: Some((0, "mp_screen")))', "no part that stands"),
        (
            '(file: "example/assets/post.glb"),'
            '(file: "example/assets/zs1.glb", mount: Some((0, "top")))',
            "'top'",
        ),
    ],
)
def test_a_broken_model_is_named_and_a_generated_signal_stands_in(tmp_path, parts, cause):
    with with_model(tmp_path, f"(parts: [{parts}])") as stage:
        show(stage, "red")
        (warning,) = stage.world.warnings
        assert [light[0] for light in lights(stage)] == ["red"]
    assert "example:mine" in warning
    assert cause in warning


def travel(profile, seconds, position, target):
    spec = SignalMotion(lamp="a", node="a", motion=Visibility(), seconds=seconds, profile=profile)
    moving, positions = Travel(spec, position, target), [position]
    for _ in range(400):
        moving.advance(0.01)
        positions.append(moving.position)
    assert moving.is_settled
    return np.array(positions)


def test_linear_travel_is_even_and_zero_seconds_is_instant():
    assert travel(Linear(), 2.0, 1.0, 0.0)[[50, 100, 201]] == pytest.approx([0.75, 0.5, 0])
    assert travel(Linear(), 0.0, 0.0, 1.0)[1] == 1


def test_an_arm_is_raised_smoothly_and_falls_and_bounces_like_a_weight():
    profile = Semaphore(fall_seconds=0.8, rebound=0.5)
    rising, falling = travel(profile, 2.0, 0.0, 1.0), travel(profile, 2.0, 1.0, 0.0)
    assert rising[[50, 100, 150, 200]] == pytest.approx([1 / 8, 1 / 2, 7 / 8, 1], abs=0.005)
    assert falling[[40, 80]] == pytest.approx([3 / 4, 0], abs=0.005)
    assert falling[81:].max() == pytest.approx(0.5**2, abs=0.005)
