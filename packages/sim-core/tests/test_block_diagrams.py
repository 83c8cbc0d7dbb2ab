import re

import pytest
from msgspec.structs import replace

from railsim.content import BUILTIN_FOLDER, dumps, load_spec, loads
from railsim.mod_runtime import load_mods
from railsim.schema import InputError
from railsim.sim_core import Input, VehicleSpec
from railsim.sim_core.blocks import (
    BlockPreset,
    bake,
    block_kinds,
    diagram_losses,
    synthesise_diagram,
)
from railsim.sim_core.protection.spec import NO_SAFETY, PzbVariant, TrainCategory
from railsim.sim_core.vehicle import brake, diesel, drive, electric, logic
from railsim.track_model import Supply, TrackPosition

FLEET = {file.stem: load_spec(file, VehicleSpec) for file in BUILTIN_FOLDER.glob("vehicles/*.ron")}
ESSENTIALS = "control-valve brake-cylinder brake-rigging brake-pipe wheelset"


def baked(blocks, wires="", *, essentials=ESSENTIALS, presets=None, **keys):
    """Blocks are `kind` or `kind{params}`, numbered from 0; wires are `0.out>1.in`."""
    listed = re.findall(r"([\w:-]+)(\{.*?\})?", f"{blocks} {essentials}")
    block_text = ",".join(
        f'(id: {index}, kind: "{kind}", pos: (0, 0), params: {params or "{}"})'
        for index, (kind, params) in enumerate(listed)
    )
    wire_text = ",".join(
        '(from: {}, from_port: "{}", to: {}, to_port: "{}")'.format(*wire)
        for wire in re.findall(r"(\d+)\.(\w+)>(\d+)\.(\w+)", wires)
    )
    graph = loads(f"(blocks: [{block_text}], wires: [{wire_text}])", logic.Graph)
    return bake(replace(FLEET["br101"], graph=graph, **keys), presets=presets)


def traction(blocks, wires=""):
    return baked(blocks, wires).spec.drives[0].traction


def keys_of(result):
    return {finding.key.removeprefix("bake-") for finding in result.findings}


def test_the_table_agrees_with_the_published_format(reference_data):
    text = (reference_data.parent / "formats" / "blocks.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|`([a-z-]+)`(\*?)\|([^|]*)\|([^|]*)\|[^|]*\|$", text, re.MULTILINE)
    assert len(rows) == len(block_kinds()) == 72
    for name, star, ports, parameters in rows:
        kind = block_kinds()[name]
        spelt = [
            " ".join(f"{port}:{domain.value}" for port, domain in side.items())
            for side in (kind.inputs, kind.outputs)
        ]
        assert (" → ".join(spelt).strip() if any(spelt) else "", kind.repeatable) == (
            ports,
            bool(star),
        )
        for key, number in re.findall(r"(?:^|, )([a-z_]+) (-?[\d.]+|true|false)", parameters):
            expected = {"true": True, "false": False}.get(number, number)
            assert kind.parameters[key].default.value == float(expected), (name, key)
        for key, options in re.findall(r"([a-z_]+) \{(.*?)\}", parameters):
            assert list(kind.parameters[key].options) == options.replace("*", "").split()
            assert f"**{kind.parameters[key].default.value}**" in options


def test_an_absent_block_is_not_fitted_whatever_the_file_says():
    spec = baked("").spec
    assert (spec.drives, spec.afb, spec.safety, spec.sand_rate) == ((), False, NO_SAFETY, 0)
    assert spec.supply == electric.PowerSupply(systems=(Supply.Ac15kv,), battery_voltage=0)
    assert spec.brake == brake.Brake(
        kind=brake.Friction.Block,
        brake_weight=50,
        max_force=60_000,
        max_cylinder=3.8,
        cylinder_to_reservoir=0.35,
    )
    assert spec.axle_base_sum == FLEET["br101"].axle_base_sum


def test_without_its_essential_blocks_the_files_brake_and_equipment_stay():
    result = baked("sander", essentials="control-valve brake-pipe")
    assert result.spec == replace(FLEET["br101"], drives=(), graph=result.spec.graph)
    assert {"no-brake-cylinder", "no-wheelset"} <= keys_of(result)
    assert "no-brake-rigging" not in keys_of(result)


def test_brake_blocks_fill_their_keys():
    valve = """control-valve{"valve": Choice("ke-l2d"), "position": Choice("r"),
        "brake_weight_g": Number(40), "apply_time_p": Number(-1), "changeover_mass": Number(30),
        "load_braking": Choice("changeover")}""".replace("\n", "")
    rigging = 'brake-rigging{"kind": Choice("custom"), "friction_curve": Curve([(0, 0.3)])}'
    others = "relay-valve ep-brake mg-brake limiting-valve angle-cock parking-brake"
    result = baked(f"{valve} {rigging} {others}", essentials="brake-cylinder brake-pipe").spec.brake
    assert (result.valve, result.default_position.name) == (brake.ValvePreset.KeL2d, "R")
    assert (result.brake_weight_g, result.brake_weight_p, result.apply_time_p) == (40, None, None)
    assert result.load_braking == brake.Changeover(empty_share=0.6, changeover_mass_t=30)
    assert result.kind == brake.CustomFriction(((0, 0.3),))
    assert result.ep == brake.EpBrake(apply_rate=2.5, release_rate=2.5, vents_pipe=True)
    assert (result.pilot_controlled, result.has_mg, result.mg_force) == (True, True, 90_000)
    assert (result.pipe_front, result.pipe_rear, result.limit_pressure) == (False, True, 2)
    assert (result.parking_force, result.spring_parking) == (40_000, True)


def test_a_starter_is_made_of_whatever_of_it_is_there():
    rheostat = 'rheostat{"steps": List([2, 1])}'
    assert traction(f"tap-changer {rheostat} chopper").starter == electric.Starter(
        resistor_steps=(2, 1, 0), groups=(electric.Grouping.Parallel,), step_time=0.2, chopper=True
    )
    starter = traction('tap-changer series-parallel-switch{"groups": Choice("s-sp-p")}').starter
    assert (starter.resistor_steps, starter.groups, starter.step_time) == ((0,), (0, 1, 2), 1)


def test_only_a_block_whose_heat_is_wired_to_cooling_heats_up():
    blocks = 'tap-changer series-motor dynamic-brake cooling{"max_temp": Number(300)}'
    result = traction(blocks, "2.heat>3.heat")
    assert (result.motor.thermal, result.dynamic_brake.thermal.max_temp) == (None, 300)


def test_a_generator_drives_only_with_motors_and_no_other_path():
    generator = traction("diesel-engine generator rectifier series-motor async-motor").electric
    assert isinstance(generator.motor, diesel.AcMotors)
    assert generator.generator_efficiency == pytest.approx(0.94 * 0.98)
    assert (generator.regulator_time, generator.blower_idle_share) == (3, 0.2)
    assert traction("diesel-engine generator").electric is None
    assert traction("diesel-engine generator series-motor hydrostatic-drive").electric is None
    assert traction('diesel-engine{"engine_map": Bool(false)}').engine is None


def test_steam_needs_boiler_and_firebox_but_not_a_tender():
    assert baked("steam-cylinders boiler").spec.drives == ()
    (fitted,) = baked("steam-cylinders boiler firebox").spec.drives
    loco = fitted.traction.loco
    assert (fitted.mode, loco.boiler_water, loco.tender_coal) == (drive.DriveMode.Steam, 8800, 0)


def test_axles_bogies_and_pantographs_add_up():
    systems = " ".join(f'pantograph{{"system": Choice("{s}")}}' for s in ("dc-3kv", "x", "ac-25kv"))
    blocks = f'axle{{"driven": Bool(false)}} axle axle axle bogie bogie {systems}'
    spec = baked(blocks, essentials="").spec
    assert (spec.axles, spec.adhesive_mass_fraction, spec.axle_base_sum) == (4, 0.75, 5.2)
    assert [(axle.driven, axle.load_share) for axle in spec.running_gear[:2]] == [
        (False, 0.25),
        (True, 0.25),
    ]
    assert spec.supply.systems == (Supply.Dc3kv, Supply.Ac25kv)


def test_odd_parameters_read_as_the_format_says():
    assert traction('tap-changer{"steps": Number(0.2), "nonsense": Bool(true)}').steps == 1
    assert traction('traction-converter{"ramp_time": Text("3")}').ramp_time == 0
    safety = baked('pzb{"variant": Choice("?"), "train_type": Choice("u")}').spec.safety
    assert (safety.pzb, safety.train_type) == (PzbVariant.Pzb90V20, TrainCategory.U)
    wheelset = 'wheelset{"axles": Number(999), "adhesive_mass_fraction": Number(2)}'
    spec = baked(wheelset, essentials="").spec
    assert (spec.axles, spec.adhesive_mass_fraction) == (255, 1)


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        ('tap-changer series-motor{"wheel_diameter": Number(0)}', "`wheel_diameter` of `series-mo"),
        ('sander{"rate": Number(inf)}', "must be finite"),
        ('diesel-engine{"idle_rpm": Number(2000)}', "must rise"),
    ],
)
def test_an_impossible_parameter_is_refused(blocks, message):
    with pytest.raises(InputError, match=message):
        baked(blocks)


def test_a_preset_gives_defaults_and_counts_as_its_base():
    params = {"rate": logic.NumberValue(2.0)}
    presets = {"m:fine": BlockPreset(id="fine", name="Fine", base="sander", params=params)}
    assert baked("m:fine", presets=presets).spec.sand_rate == 2
    assert baked('m:fine{"rate": Number(1)}', presets=presets).spec.sand_rate == 1
    assert "duplicate-block" in keys_of(baked("sander m:fine", presets=presets))


@pytest.mark.parametrize(
    "keys",
    [
        'base: "m:other"',
        'base: "sander", params: {"speed": Number(1)}',
        'base: "sander", params: {"rate": Bool(true)}',
    ],
)
def test_a_preset_that_does_not_fit_its_base_is_refused(keys):
    with pytest.raises(InputError):
        loads(f'(id: "a", name: "A", {keys})', BlockPreset)


NO_MAP = 'diesel-engine{"engine_map": Bool(false)}'
VACUUM = 'brake-pipe{"medium": Choice("vacuum")}'


@pytest.mark.parametrize(
    ("key", "faulty", "sound"),
    [
        ("unknown-block", "sandr", "sander"),
        ("duplicate-block", "sander sander", "bogie bogie"),
        ("multiple-drives", "tap-changer diesel-engine", "tap-changer"),
        ("no-boiler", "steam-cylinders", "steam-cylinders boiler"),
        ("no-firebox", "steam-cylinders", "steam-cylinders firebox"),
        ("no-tender", "steam-cylinders", "steam-cylinders tender"),
        ("no-injector", "steam-cylinders", "steam-cylinders injector"),
        ("no-pantograph", "tap-changer", "tap-changer voltage-source"),
        ("brake-needs-drive", "dynamic-brake", "dynamic-brake tap-changer"),
        ("brake-needs-generator", "dynamic-brake diesel-engine", "dynamic-brake tap-changer"),
        ("starter-needs-motor", "chopper", "chopper series-motor"),
        ("series-motor-unused", "series-motor", "series-motor diesel-engine generator"),
        ("no-motor", "generator", "generator async-motor"),
        ("no-load-regulator", "generator", "generator load-regulator"),
        ("two-drive-paths", "mechanical-gearbox hydrostatic-drive", "mechanical-gearbox"),
        ("hydro-and-generator", "hydro-transmission generator", "generator"),
        ("gearbox-needs-map", f"{NO_MAP} mechanical-gearbox", "diesel-engine mechanical-gearbox"),
        ("transmission-needs-map", f"{NO_MAP} hydro-transmission", NO_MAP),
        ("no-aux-reservoir", "", "aux-reservoir"),
        ("mg-needs-r", "mg-brake", 'mg-brake control-valve{"valve": Choice("ke-gpr")}'),
        ("needs-main-reservoir", "parking-brake", 'parking-brake{"spring": Bool(false)}'),
        ("vacuum-no-relay", f"{VACUUM} relay-valve", "relay-valve"),
        ("vacuum-needs-exhauster", f"{VACUUM} compressor", VACUUM),
        ("axle-count-mismatch", "axle", "axle axle axle axle"),
        ("axles-per-bogie", "axle axle axle bogie bogie", "axle axle bogie bogie"),
        ("no-driven-axle", 'tap-changer axle{"driven": Bool(false)}', "tap-changer axle"),
        ("gnt-without-tilt", "gnt", "lzb"),
        ("signal-out-open", "constant signal-out", "signal-out"),
        ("signal-no-output", "constant", "constant signal-out"),
        ("bad-parameter", 'sander{"rat": Number(1)}', 'sander{"rate": Number(1)}'),
    ],
)
def test_each_finding_is_made_only_where_it_applies(key, faulty, sound):
    assert key in keys_of(baked(faulty))
    assert key not in keys_of(baked(sound))


@pytest.mark.parametrize("wire", ["0.out>9.elec", "1.elec>0.out", "0.out>2.air", "0.x>1.elec"])
def test_a_wire_joins_an_output_to_an_input_of_its_domain(wire):
    assert "bad-wire" in keys_of(baked("pantograph main-switch sander", wire))


def test_missing_wires_and_loose_blocks_are_noticed():
    loose = baked("pantograph main-switch", essentials="")
    wired = baked("pantograph main-switch", "0.out>1.elec", essentials="")
    assert keys_of(loose) - keys_of(wired) == {"unconnected", "missing-wire"}


def test_gnt_is_fitted_to_tilting_vehicles_only():
    assert baked("gnt").spec.safety == NO_SAFETY
    assert baked("gnt", tilt_angle_deg=8.0).spec.safety.gnt


def test_logic_is_ordered_by_its_wires_and_an_open_input_reads_zero():
    blocks = 'signal-out{"sink": Choice("brake")} combine constant{"value": Number(2)} cab'
    program = baked(blocks, "1.out>0.in 2.out>1.a 3.brake>1.b 2.out>1.b").spec.signal
    assert program == logic.Program(
        ops=(logic.ConstOp(2), logic.CombineOp(a=0, b=2, how=logic.Combination.Add)),
        outputs=((logic.Sink.BrakeDemand, 1),),
    )


def test_logic_in_or_behind_a_cycle_is_dropped():
    result = baked("clamp clamp signal-out constant", "0.out>1.in 1.out>0.in 1.out>2.in")
    assert result.spec.signal == logic.Program(ops=(logic.ConstOp(0),), outputs=())
    assert [found.key for found in result.findings].count("bake-signal-cycle") == 3


def test_a_diagram_with_every_block_that_holds_a_value_survives_the_way_back():
    everything = " ".join(kind for kind in block_kinds() if kind not in ("axle", "bogie"))
    heads = ["traction-curve", "tap-changer", "traction-converter", "diesel-engine"]
    for dropped in range(len(heads) + 1):
        blocks = " ".join(kind for kind in everything.split() if kind not in heads[:dropped])
        plain = replace(baked(blocks, essentials="", tilt_angle_deg=8.0).spec, graph=None)
        assert diagram_losses(plain) == []
        assert bake(replace(plain, graph=synthesise_diagram(plain))).spec.signal == plain.signal


def test_what_a_diagram_cannot_hold_is_named():
    loco = FLEET["br101"]
    special = replace(loco.brake, pipe_front=False, pipe_rear=False)
    assert diagram_losses(replace(loco, drives=loco.drives * 2, brake=special)) == [
        "brake.pipe_front",
        "brake.pipe_rear",
        "drives",
    ]


def journey(vehicle):
    """Away under power, down by the dynamic brake and the air, and what happened on the way."""
    consist = [vehicle, FLEET["coach"]] if vehicle.fitted_drives else [FLEET["br101"], vehicle]
    start = TrackPosition(1, 100.0)
    run = load_mods([]).start(
        line="builtin:musterbahn", consist=consist, start=start, speed=5.0, autopilot=False
    )
    trace = []
    for control, position in [(Input.Throttle, 1), (Input.Throttle, 0.1), (Input.BrakeValve, 0.9)]:
        run.player.set_control(control, position)
        run.advance(10)
        trace += [(each.speed, each.cylinder_pressure) for each in run.player.vehicles]
    return [*trace, run.player.distance, run.player.energy]


@pytest.mark.parametrize("name", sorted(FLEET))
def test_every_built_in_behaves_the_same_as_a_diagram(name):
    plain = FLEET[name]
    saved = loads(dumps(replace(plain, graph=synthesise_diagram(plain))), VehicleSpec)
    # What the diagram covers is spoilt first, so that only baking can have put it right.
    spoilt = replace(saved, drives=(), brake=replace(plain.brake, max_force=1.0), axles=1)
    result = bake(replace(spoilt, safety=NO_SAFETY, supply=electric.PowerSupply(systems=())))
    assert diagram_losses(plain) == []
    assert [finding.message for finding in result.findings] == []
    assert journey(result.spec) == journey(plain)
    assert journey(plain)[-1] > 0
    assert len({block.pos for block in saved.graph.blocks}) == len(saved.graph.blocks)


def test_logic_blocks_act_on_the_running_train():
    plain = FLEET["br101"]
    limiter = baked(
        'value-in value-curve{"points": Curve([(20, 1), (30, 0)])} '
        'signal-out{"sink": Choice("throttle")}',
        "0.out>1.in 1.out>2.in",
    ).spec.signal
    governed = replace(plain, signal=limiter)
    loco = bake(replace(plain, graph=synthesise_diagram(governed))).spec
    run = load_mods([]).start(line="builtin:musterbahn", loco=loco, speed=1.0, autopilot=False)
    run.advance(29)
    assert 28 < run.player.speed * 3.6 < 31
