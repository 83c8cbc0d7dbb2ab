"""The mod that ships as the one to copy from, the foreign one, and the original's own snippets."""

import math
import re
from pathlib import Path

import pytest

from railsim.mod_runtime import check_mods, load_mods
from railsim.sim_core import KMH, Input
from railsim.sim_core.signalling import DistantAspect, MainAspect
from railsim.track_model import EdgeEnd, TrackPosition

MODS = Path(__file__).parent.parent / "mods"


@pytest.fixture(scope="module")
def mods():
    return load_mods([MODS])


@pytest.fixture(scope="module")
def foreign(reference_data):
    return load_mods([reference_data / "connected-rails" / "mods"])


def finish(run, within=900):
    while not run.finished and run.simulation.time < within:
        run.advance(1)
    return run


def seam_gap(line, edge):
    network = line.network
    entered = network.onward(EdgeEnd(edge, True), {})
    here = network.edges[edge].pose(network.edges[edge].length).position
    return math.dist(here, network.pose(network.entering(entered)).position)


def hold_speed(run, kmh, seconds):
    """Set the AFB and keep the Sifa quiet."""
    run.player.set_control(Input.Afb, 1)
    run.player.set_control(Input.AfbTarget, kmh / run.player.cab_vehicle.spec.dial_speed_kmh)
    for second in range(seconds):
        run.player.set_control(Input.Sifa, second % 10 == 0)
        run.advance(1)
    return run.player.speed / KMH


def test_the_example_mod_has_no_findings():
    assert [str(note) for note in check_mods([MODS / "example"], others=[])] == []


@pytest.mark.parametrize(
    "name", ["builtin:regionalbahn", "example:probefahrt", "example:nachtfahrt"]
)
def test_the_ai_drives_each_shipped_scenario_to_success_on_time(mods, name):
    run = finish(mods.start(name))
    assert run.success
    for train in run.simulation.trains:
        (stop,) = run.scoring.stops_of(train)
        assert (train.protection.forced_brakings, train.signals_passed_at_stop) == (0, 0)
        assert abs(stop.error) <= 5
        assert abs(stop.delay) <= 30
        assert train.in_service == (train is run.player)


def test_the_example_script_notices_a_player_who_never_leaves(mods):
    run = mods.start("example:probefahrt", autopilot=False)
    run.advance(59)
    assert run.score == 1000
    run.advance(60)
    assert run.score == 990


@pytest.mark.parametrize(("dial", "held"), [(80, 80), (150, 120)])
def test_the_example_afb_holds_its_target_or_the_line_speed(mods, dial, held):
    run = mods.start(
        line="example:gesamtstrecke", loco="example:br101_afb", speed=70 * KMH, autopilot=False
    )
    assert hold_speed(run, dial, 90) == pytest.approx(held, abs=0.5)
    run.player.set_control(Input.Afb, 0)
    run.advance(0.1)
    assert run.player.cab.throttle == 0


def test_the_example_afb_follows_the_lzb(mods):
    run = mods.start(
        line="builtin:musterbahn",
        loco="example:br101_afb",
        start=TrackPosition(0, 2900.0),
        speed=100 * KMH,
        autopilot=False,
    )
    assert hold_speed(run, 160, 160) < 60  # the track ends
    assert run.player.protection.forced_brakings == 0


def test_the_example_zs1_lights_after_three_minutes_for_ninety_seconds(mods):
    run = mods.start(line="example:gesamtstrecke", start=TrackPosition(3, 500.0), autopilot=False)
    seen = []
    for seconds in (179, 2, 88, 2):
        run.advance(seconds)
        seen.append(run.simulation.interlocking.lamps(2).lit)
    assert seen == [("red",), ("red", "zs1"), ("red", "zs1"), ("red",)]
    assert run.simulation.interlocking.aspect(1).distant == DistantAspect.ExpectStop


def test_the_example_diagram_drives_and_its_logic_limits_the_speed(mods):
    run = mods.start(line="example:beispielstrecke", consist=["example:kleinlok"], speed=50 * KMH)
    run.autopilot = False
    run.advance(4)
    assert run.player.vehicles[0].cylinder_pressure > 1
    run = mods.start(line="example:beispielstrecke", consist=["example:kleinlok", "builtin:eaos"])
    run.advance(150)
    assert 35 < run.player.speed / KMH < 45


def test_the_example_modules_meet_within_a_centimetre(mods):
    assert seam_gap(mods.line("example:gesamtstrecke"), 1) < 0.01


def test_the_foreign_mod_loads_whole_and_warns_of_the_files_that_it_lacks(foreign):
    assert [note for note in foreign.diagnostics if note.severity == "error"] == []
    run = foreign.start("example:probefahrt", loco="example:br101_afb")
    for missing in ("example:afb", "example:zs1", "example:probefahrt", "ebula.html", "15 kV"):
        assert any(missing in warning for warning in run.warnings), missing
    assert finish(run).success
    assert run.player.protection.forced_brakings == 0


def test_the_foreign_composition_is_driven_across_its_seam(foreign):
    run = foreign.start(line="example:gesamtstrecke", start=TrackPosition(0, 1950.0))
    assert seam_gap(run.line, 0) < 0.01
    run.advance(120)
    assert (run.player.rear.edge, run.player.collisions) == (1, 0)


@pytest.fixture
def printed(reference_data, write_mod):
    """The snippets of the original's guide, completed to whole files."""
    guide = (reference_data.parent / "spec" / "connected-rails.txt").read_text(encoding="utf-8")

    def snippet(pattern):
        return re.search(pattern, guide, re.DOTALL | re.MULTILINE)[0]

    table = snippet(r"^\(\n    system: Ks,.*?^\)")
    aspect, update = (snippet(rf"^function M\.{name}.*?^end") for name in ("aspect", "update"))
    line = (MODS / "example/lines/beispielstrecke.ron").read_text(encoding="utf-8")
    loco = (MODS / "example/vehicles/br101_afb.ron").read_text(encoding="utf-8")
    files = {
        "signals/ks.ron": table,
        "signals/zs1.ron": table.replace("script: None", 'script: Some("m:zs1")'),
        "scripts/zs1.lua": f"local M, since = {{}}, 0\n{aspect}\nreturn M",
        "scripts/afb.lua": f"local M = {{}}\n{update}\nreturn M",
        "lines/ks.ron": re.sub("example:(ks_main|hv_form)", "m:ks", line),
        "lines/zs1.ron": line.replace("example:ks_main", "m:zs1"),
        "vehicles/afb.ron": loco.replace("example:afb", "m:afb"),
    }
    return load_mods([write_mod(files), MODS])


def test_the_printed_ks_table_works(printed):
    run = printed.start(line="m:ks", autopilot=False)
    interlocking = run.simulation.interlocking

    def lamps_after(seconds):
        run.advance(seconds)
        return interlocking.lamps(1).lit, interlocking.lamps(2).lit

    assert lamps_after(1) == (("green",), ("green",))
    interlocking.request_route(1)
    assert lamps_after(10)[1] == ("yellow", "zs3_4")
    assert interlocking.aspect(2).speed == 40
    run.simulation.add_train([printed.vehicle("builtin:coach")], TrackPosition(2, 300.0))
    assert lamps_after(1) == (("yellow",), ("red",))


def test_the_printed_zs1_script_works(printed):
    run = printed.start(line="m:zs1", start=TrackPosition(1, 500.0), autopilot=False)
    interlocking = run.simulation.interlocking
    run.advance(179)
    assert interlocking.aspect(1).main == MainAspect.Stop
    run.advance(2)
    assert (interlocking.aspect(1).main, interlocking.aspect(1).speed) == (
        MainAspect.Substitute,
        40,
    )
    assert interlocking.lamps(1).lit == ("red", "zs1")


def test_the_printed_afb_script_works(printed):
    run = printed.start(line="m:ks", loco="m:afb", speed=40 * KMH, autopilot=False)
    # A proportional controller settles a little under its target.
    assert 79 < hold_speed(run, 80, 60) < 80
    assert run.diagnostics == []


def test_a_run_with_scripts_goes_on_alike_from_a_snapshot(mods):
    options = {"loco": "example:br101_afb", "autopilot": False}
    played, fresh = (mods.start("example:probefahrt", **options) for _ in range(2))
    played.advance(40)
    fresh.simulation.restore(played.simulation.snapshot())
    for run in (played, fresh):
        run.advance(25)
    # Only the script remembers the first forty seconds of the minute that it waits for.
    assert fresh.score == 990
    assert fresh.simulation.state_hash() == played.simulation.state_hash()
