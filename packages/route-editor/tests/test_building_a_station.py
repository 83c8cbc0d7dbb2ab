import json
import subprocess
import sys

import pytest
from builder import Builder, build_station

from railsim.content import LineSpec, load_spec
from railsim.mod_runtime import load_mods
from railsim.track_model import Switch


@pytest.fixture(scope="module")
def built(open_gl, tmp_path_factory):
    """The mods folder that the station was saved in, and what the rule check said."""
    folder = tmp_path_factory.mktemp("mods")
    with pytest.MonkeyPatch.context() as patch, Builder("--mods", folder) as user:
        patch.setenv("TRAINSIM_LANG", "en")
        user.shell.speak("en")
        build_station(user)
        user.click("scenario.make")
        user.click("dialog-save")
        user.press("Ctrl+S")
        assert not user.document.is_modified
        return folder, user.findings()


def test_a_station_built_from_nothing_has_all_its_parts_and_a_clean_rule_check(built):
    folder, findings = built
    line = load_spec(folder / "kreuzdorf" / "lines" / "kreuzdorf.ron", LineSpec)
    assert findings == []
    assert sum(isinstance(node, Switch) for node in line.nodes) == 2
    assert sum(signal.kind.is_main for signal in line.signals) == 6
    assert sum(route.kind.name == "Train" for route in line.routes) == 8
    assert (len(line.buildings), len(line.trees) > 300) == (5, True)


def test_two_ai_trains_cross_in_it_and_keep_their_times(built, tmp_path):
    report = tmp_path / "report.json"
    run = ["--mods", built[0], "--scenario", "kreuzdorf:kreuzdorf_1", "--seconds", "700"]
    command = [sys.executable, "-m", "railsim.app.run", *run, "--report", report]
    subprocess.run(command, check=True, capture_output=True)
    result = json.loads(report.read_text())
    assert (result["success"], result["warnings"]) == (True, [])
    eastward, westward = sorted(result["trains"], key=lambda train: train["number"])
    for train, goal in ((eastward, "Ostheim"), (westward, "Westheim")):
        assert [stop["name"] for stop in train["stops"]][-2:] == ["Kreuzdorf", goal]
        assert max(stop["delay_s"] for stop in train["stops"]) < 120
        assert (
            train["collisions"] == train["signals_passed_at_stop"] == train["forced_brakings"] == 0
        )


def test_its_timetable_is_an_operating_day_of_the_mod(built):
    mods = load_mods(built[0])
    run = mods.start(day="kreuzdorf:kreuzdorf", service=0)
    assert (mods.warnings, run.warnings) == ([], [])
    assert [s.number for s in mods.days["kreuzdorf:kreuzdorf"].services] == ["RB 1", "RB 2"]
