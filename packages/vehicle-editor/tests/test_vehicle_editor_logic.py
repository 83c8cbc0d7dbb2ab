"""What the vehicle editor works out, without a window."""

import itertools
import math

import numpy as np
import pytest
from msgspec.structs import replace

from railsim.content import BUILTIN_FOLDER, load_spec
from railsim.content.gltf import Model, Node, load_model
from railsim.content.ron import shapes
from railsim.i18n import attribute, message_ids
from railsim.sim_core import Input, RailCondition, VehicleSpec
from railsim.sim_core.blocks import bake, block_kinds
from railsim.sim_core.blocks.kinds import Domain
from railsim.sim_core.brakes.estimate import stopping_distances
from railsim.sim_core.vehicle.diesel import Circuit
from railsim.sim_core.vehicle.drive import CurveDrive, drive_of
from railsim.sim_core.vehicle.logic import CurveValue
from railsim.sim_core.vehicle.model import Emissive, Rotate, Translate, VehicleModel, Visibility
from railsim.sim_core.vehicle.sound import Quantity
from railsim.sim_core.vehicle.spec import Coupler, Davis, Meta
from railsim.vehicle_editor import hints, names, suggestions, trials, wiring
from railsim.vehicle_editor.draft import Draft, blank_vehicle
from railsim.vehicle_editor.layout import Layout

FLEET = sorted(file.stem for file in (BUILTIN_FOLDER / "vehicles").glob("*.ron"))


def built_in(name):
    return load_spec(BUILTIN_FOLDER / "vehicles" / f"{name}.ron", VehicleSpec)


def model_of(*nodes):
    return Model(tuple(Node(name, None, np.eye(4), extras=extras) for name, extras in nodes))


@pytest.mark.parametrize(
    ("name", "function"),
    [
        *[("door_left", "door_left"), ("pant_front", "pantograph"), ("wheel_1", "wheel")],
        *[("sw_throttle", "switch:throttle"), ("gauge_speed", "gauge:speed")],
        *[("lamp_left", "lamp:left"), ("Door_Right.001", "door_right")],
        *[("body_LOD0", None), ("pantry", None), ("wheelhouse", None)],
    ],
)
def test_a_name_suggests_a_function(name, function):
    part = hints.part_for(model_of((name, {})), 0)
    assert (part and part.function) == function


@pytest.mark.parametrize(
    ("extras", "motion"),
    [
        (
            {"ts_motion": "rotate", "ts_axis": "0 0 1", "ts_amount": -240},
            Rotate(axis=(0, 0, 1), degrees=-240),
        ),
        (
            {"ts_motion": "Translate", "ts_axis": [0, 1, 0], "ts_amount": "0.2"},
            Translate(axis=(0, 1, 0), metres=0.2),
        ),
        ({"ts_motion": "emissive"}, Emissive()),
        ({"ts_motion": "visibility"}, Visibility()),
        (
            {"ts_motion": 3, "ts_axis": {"x": 1}, "ts_amount": "nan"},
            Rotate(axis=(0, 0, 1), degrees=-270),
        ),
    ],
)
def test_extras_beat_the_name(extras, motion):
    part = hints.part_for(model_of(("door_left", {"ts_function": "gauge:fire", **extras})), 0)
    assert (part.function, part.motion) == ("gauge:fire", motion)


def test_importing_finds_what_the_built_in_file_states():
    stated = built_in("br218").model
    found = hints.imported(VehicleModel(file=""), load_model(BUILTIN_FOLDER / "assets/br218.glb"))
    assert [one.level for one in found.lods] == [0, 1]
    assert {(one.node, one.input) for one in found.cab.controls} == {
        (one.node, one.input) for one in stated.cab.controls
    }
    wheels = [
        [one.motion for one in entry.parts if one.function == "wheel"] for entry in (found, stated)
    ]
    assert wheels[0] == wheels[1] != []


def test_importing_the_model_of_connected_rails_binds_its_cab(reference_data):
    model = load_model(reference_data / "connected-rails/mods/example/assets/br101.gltf")
    found = hints.imported(VehicleModel(file=""), model)
    controls = {one.node: one.input for one in found.cab.controls}
    assert (controls["cab_brake"], controls["cab_pantograph"]) == (
        Input.BrakeValve,
        Input.Pantograph,
    )
    assert [one.node for one in found.parts if one.function == "pantograph"] == [
        "pant_front",
        "pant_rear",
    ]
    assert [one.name for one in found.displays] == ["mfa", "brake", "ebula"]


@pytest.mark.parametrize("name", FLEET)
def test_a_synthesised_diagram_is_tidy_and_bakes_to_the_same_vehicle(name):
    draft = Draft(built_in(name), {})
    for one, other in itertools.combinations(Layout(draft.graph, {}).boxes, 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]
    stored = draft.with_graph(draft.graph)
    assert bake(stored).spec == stored
    assert (stored.brake, stored.safety, draft.losses) == (draft.spec.brake, draft.spec.safety, [])


def test_an_impossible_parameter_is_a_finding_on_its_block():
    spec = blank_vehicle("x")
    graph = wiring.added(spec.graph, "traction-curve", (0, 0))
    graph = wiring.with_parameter(graph, 0, "force", CurveValue(((50.0, 1.0), (0.0, 2.0))))
    draft = Draft(Draft(spec, {}).with_graph(graph), {})
    assert [(one.severity, draft.block_of(one)) for one in draft.findings] == [("error", 0)]
    assert "rising order" in names.finding_text(draft.findings[0])


def test_the_suggested_brake_force_keeps_the_promise_of_the_braked_weight():
    spec = blank_vehicle("x")
    spec = replace(spec, brake=replace(spec.brake, max_force=suggestions.brake_force(spec)))
    # 50 t of 72 t is 69.4 %, for which the formula of UIC 544-1 gives 61300 / 78.3 m.
    assert stopping_distances(spec)[0] == pytest.approx(782.5, rel=0.005)


@pytest.fixture(scope="module")
def ideal():
    """100 kN at any speed on 80 t, with no resistance and no delay."""
    force = CurveDrive(force=((0.0, 1e5), (200.0, 1e5)), brake=(), v_max=200.0, ramp_time=0.0)
    return replace(
        built_in("br218"),
        drives=(drive_of(force),),
        mass_empty=80_000.0,
        rotating_mass_factor=0.0,
        v_max=100.0,
        davis=Davis(a=0.0, b=0.0, c=0.0),
    )


def test_the_test_run_agrees_with_newton(ideal):
    results = trials.run_trials(ideal, trials.Conditions(0.0, 20.0), lambda _: None)
    # 1.25 m/s² gives 20 m/s after 16 s and 160 m; the last of the brake takes a moment to go.
    assert results.accelerating.reaching(72.0) == pytest.approx((16.0, 160.0), rel=0.02)
    # 100 kN = (80 t + load) · (20 ‰ · g + 15 km/h / 180 s) + 2.2 ‰ · g · load gives 342 t.
    assert results.heaviest_load_t == pytest.approx(342, rel=0.04)


def test_an_emergency_stop_takes_what_the_braked_weight_promises():
    coach = replace(built_in("coach"), v_max=100.0, max_payload=0.0)
    results = trials.run_trials(coach, trials.Conditions(), lambda _: None)
    assert (results.accelerating, results.heaviest_load_t) == (None, None)
    # A lone vehicle's brake builds up sooner than that of the train which the formula is for.
    assert results.braking.metres[-1] == pytest.approx(stopping_distances(coach)[0], rel=0.15)


def test_a_slippery_rail_lowers_the_load_that_can_be_started():
    def heaviest(rail):
        conditions = trials.Conditions(100.0, 10.0, rail)
        return trials.run_trials(
            replace(built_in("br101"), v_max=60.0), conditions, lambda _: None
        ).heaviest_load_t

    assert heaviest(RailCondition.Slippery) < 0.7 * heaviest(RailCondition.Dry)


def test_the_curves_are_those_of_the_data_sheet():
    curves = trials.curves(built_in("br101"))
    effort, resistance = (
        np.interp([30, 110], curves.speed_kmh, one)
        for one in (curves.effort_kn, curves.resistance_kn)
    )
    assert effort == pytest.approx([300, 6400 / (110 / 3.6)], rel=0.01)
    assert resistance[1] == pytest.approx((2200 + 60 * 30.556 + 6.5 * 30.556**2) / 1000, rel=0.01)
    assert max(curves.dynamic_brake_kn) == pytest.approx(150)


@pytest.mark.parametrize("name", [name for name in FLEET if built_in(name).fitted_drives])
def test_every_kind_of_drive_pulls_on_the_rig(name):
    curves = trials.curves(built_in(name))
    assert all(map(math.isfinite, curves.effort_kn))
    assert curves.effort_kn[2] > curves.effort_kn[-3] > 0


def test_everything_in_the_palette_and_the_forms_has_its_german_words(speak):
    speak("de")
    known, wanted = message_ids("de"), set()
    for kind in block_kinds().values():
        assert attribute(f"component-{kind.id}", "help"), kind.id
        wanted |= {f"port-{port}" for port in (*kind.inputs, *kind.outputs) if port != "out"}
        for name, parameter in kind.parameters.items():
            assert attribute(f"field-{kind.id}-{name}", "help") or attribute(
                f"field-{name}", "help"
            ), name
            wanted |= {f"option-{option.replace('.', '')}" for option in parameter.options}
    wanted |= {f"domain-{domain.name}" for domain in Domain}
    wanted |= {f"choice-{type(one).__name__}-{one.name}" for one in (*Input, *Quantity)}
    wanted |= {
        f"field-{one.attribute}"
        for kind in (Circuit, Coupler, Meta)
        for one in shapes.fields_of(kind)
    }
    assert wanted - known == set()
