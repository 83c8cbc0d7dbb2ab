import csv
import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from railsim.app.run import main
from railsim.app.run.levers import Lever, read_levers
from railsim.content import BUILTIN_FOLDER, FileError
from railsim.mod_runtime import load_mods
from railsim.mod_runtime.command import main as railsim_mod
from railsim.sim_core import Input

MUSTERBAHN = (BUILTIN_FOLDER / "lines" / "musterbahn.ron").read_text(encoding="utf-8")
FREE_RUN = ("--line", "builtin:musterbahn")


@pytest.fixture
def report_of(tmp_path):
    def run(*flags):
        assert main([*map(str, flags), "--report", str(tmp_path / "report.json")]) == 0
        return json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))

    return run


def in_another_process(*flags, **environment):
    command = [sys.executable, "-m", "railsim.app.run", *map(str, flags)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_with_no_flags_the_ai_drives_the_built_in_scenario(report_of, capsys):
    report = report_of()
    player, ahead = report["trains"]
    assert (report["finished"], report["success"]) == (True, True)
    assert (player["number"], player["vehicles"], ahead["number"]) == ("RE 4711", 6, "RB 20")
    assert player["distance_m"] == pytest.approx(2800 + 1000 + 2600 + 19.1 / 2, abs=5)
    assert (player["forced_brakings"], player["collisions"]) == (0, 0)
    assert [stop["name"] for stop in player["stops"]] == ["Musterstadt"]
    assert report["score"] == 1000 - player["energy_kwh"] // 10
    assert "success" in capsys.readouterr().out


@pytest.mark.parametrize("scenario", ["builtin:regionalbahn", "example:probefahrt"])
def test_the_hash_is_the_same_in_another_process_and_at_any_frame_rate(scenario, tmp_path):
    flags = ("--scenario", scenario, "--loco", "example:br101_afb", "--seconds", 200)
    result = in_another_process(*flags, "--report", tmp_path / "r.json", PYTHONHASHSEED="7")
    assert result.returncode == 0, result.stderr
    hashes = {json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))["state_hash"]}
    for frames_per_second in (15, 60, 300):
        run = load_mods().start(scenario, loco="example:br101_afb")
        for _ in range(200 * frames_per_second):
            run.advance(1 / frames_per_second)
        hashes.add(run.simulation.state_hash())
    assert len(hashes) == 1
    run.advance(0.005)
    assert run.simulation.state_hash() not in hashes


def test_levers_drive_the_train_and_the_log_follows_it(report_of, tmp_path):
    levers, log = tmp_path / "levers.csv", tmp_path / "log.csv"
    levers.write_text(
        "time_s,control,value\n20,BrakeValve,1\n0,Reverser,1\n0,BrakeValve,0.15\n5,Throttle,0.75\n"
    )
    report = report_of(*FREE_RUN, "--levers", levers, "--log", log, "--seconds", 33)
    rows = list(csv.DictReader(log.read_text().splitlines()))
    assert ",".join(rows[0]) == (
        "time_s,distance_m,speed_kmh,limit_kmh,supervised_kmh,throttle,effort_kn,"
        "pipe_head_bar,pipe_tail_bar,cylinder_bar,forced_braking"
    )
    assert [row["time_s"] for row in rows] == [f"{tenth / 10:.1f}" for tenth in range(331)]
    assert (float(rows[50]["throttle"]), float(rows[51]["throttle"])) == (0, 0.5)
    assert float(rows[190]["effort_kn"]) == pytest.approx(150, abs=1)
    assert float(rows[203]["pipe_head_bar"]) < float(rows[203]["pipe_tail_bar"])
    fastest = max(float(row["speed_kmh"]) for row in rows)
    assert report["trains"][0]["max_speed_kmh"] == pytest.approx(fastest, abs=0.1)
    assert (report["sim_seconds"], report["finished"], rows[-1]["speed_kmh"]) == (
        33,
        False,
        "0.000",
    )


@pytest.mark.parametrize("run", [FREE_RUN, ()], ids=["free run", "scenario"])
def test_a_long_train_starts_where_it_fits_unless_told_where(run, report_of, capsys):
    flags = (*run, "--consist", "builtin:br232,builtin:eaos*40", "--seconds", "1")
    assert report_of(*flags)["trains"][0]["vehicles"] == 41
    assert main([*flags, "--start", "0:200"]) == 1
    assert "only 200 m of track" in capsys.readouterr().err


def test_a_flying_start_of_a_chosen_consist(report_of):
    consist = f"builtin:br110, {BUILTIN_FOLDER / 'vehicles' / 'eaos.ron'}*3"
    flags = ("--consist", consist, "--start", "2:900:-1", "--speed", 72, "--seconds", 1)
    (train,) = report_of(*FREE_RUN, *flags)["trains"]
    assert (train["vehicles"], train["distance_m"]) == (4, pytest.approx(20, abs=0.2))


@pytest.mark.parametrize(
    ("flags", "ending"),
    [
        (("--start", "2:2500"), "the driver can go no further"),
        (("--start", "0:1000", "--consist", "builtin:coach"), "nothing has moved"),
        (("--start", "0:1000", "--consist", "builtin:coach"), "Train 0 gets no further"),
        (("--levers", "idle.csv"), "the levers file is used up"),
    ],
)
def test_a_run_without_seconds_comes_to_an_end(flags, ending, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "idle.csv").write_text("time_s,control,value\n")
    assert main([*FREE_RUN, *flags]) == 0
    assert ending in capsys.readouterr().out


def test_a_run_waits_for_an_event_that_is_still_to_come(report_of, tmp_path):
    (tmp_path / "s.ron").write_text(
        '(name: "", events: [(name: "", trigger: Time(1500), '
        'actions: [Finish(success: false, reason: "")])])'
    )
    report = report_of("--scenario", tmp_path / "s.ron", "--start", "2:2900")
    assert (report["sim_seconds"], report["finished"], report["success"]) == (1500, True, False)


def test_a_line_drives_alike_however_it_was_saved(report_of, tmp_path):
    text, file = MUSTERBAHN.replace('"Musterbahn"', '"Müsterbahn"'), tmp_path / "line.ron"
    hashes = {report_of(*FREE_RUN, "--seconds", 60)["state_hash"]}
    for encoding, line_end in [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]:
        file.write_bytes(text.replace("\n", line_end).encode(encoding))
        hashes.add(report_of("--line", file, "--seconds", 60)["state_hash"])
    assert len(hashes) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MUSTERBAHN.replace('"Musterbahn",', '"Musterbahn"'), ":5:5: expected a comma"),
        (MUSTERBAHN.replace("len: 3000.0", "len: NaN"), ":13:30: edges[0].segments[0].len: must"),
        ("[" * 100_000, ":1:129: brackets are nested"),
    ],
    ids=["comma", "NaN", "brackets"],
)
def test_a_broken_line_gives_one_message_and_writes_nothing(text, message, tmp_path, capsys):
    file = tmp_path / "line.ron"
    file.write_text(text, encoding="utf-8")
    assert main(["--line", str(file), "--report", str(tmp_path / "report.json")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{file}{message}" in line
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--scenario builtin:regionalban", "the nearest are builtin:regionalbahn"),
        ("--line missing.ron", "missing.ron: cannot read"),
        ("--mods nowhere", "nowhere: there is no such folder"),
        ("--start 9:1", "no edge 9"),
        ("--start 0:50", "only 50 m of track"),
        ("--consist builtin:coach*99999999999", "1 to 256 vehicles"),
        ("--consist builtin:coach*0", "1 to 256 vehicles"),
        ("--log no/log.csv", "cannot write"),
        ("--log .", "cannot write"),
        ("--levers a.csv --log a.csv", "would overwrite"),
    ],
)
def test_refused_input_exits_with_one_line(flags, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(flags.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


@pytest.mark.parametrize(
    "flags",
    ["--seconds nan", "--speed -1", "--start 200", "--weather fine", "--date 2026-02-30", "--x"],
)
def test_wrong_usage_exits_with_two(flags):
    with pytest.raises(SystemExit) as ending:
        main(flags.split())
    assert ending.value.code == 2


def test_it_runs_in_an_ascii_locale_and_loads_no_graphics(tmp_path):
    file = tmp_path / "line.ron"
    file.write_text(MUSTERBAHN.replace('"Musterbahn"', '"Łódź"'), encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = in_another_process(
        "--line", file, "--seconds", 1, PYTHONPROFILEIMPORTTIME="1", **ascii_only
    )
    assert result.returncode == 0
    assert "railsim.sim_core" in result.stderr
    assert not any(name in result.stderr for name in ("moderngl", "pyglet", "imgui"))


@pytest.mark.parametrize(
    "text",
    [
        "time_s,control,value\n1.5,Throttle,0.75\n1200,Display(9),1\n",
        "sep=;\r\ntime_s;control;value\r\n1,5;Throttle;0,75\r\n;;\r\n1200;Display1;WAHR\r\n",
        "My run\n\nValue\tTime (s)\tControl\tnote\n"
        '75 %\t1.5\tthrottle\t"a\nb"\n1\t1.2e3\tdisplay 1\n',
        'time_s, control, value\n# say "go\n"1,5", "Throttle", "0,75"\n1200, Display1, 1,\n',
        "time_s;control;value\n1,5 s;Throttle;0,75\n1.200,0;Display1;1\n",
        "time_s  control   value\n 1.500  Throttle  0.750\n1200    Display1  1\n",
    ],
)
def test_levers_are_read_however_the_table_was_saved(text, tmp_path):
    (tmp_path / "levers.csv").write_bytes(text.encode("utf-16"))
    expected = [Lever(1.5, Input.Throttle, 0.75), Lever(1200, Input.Display1, 1)]
    assert read_levers(tmp_path / "levers.csv") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,Throttle,1", ":1:1: the header `time_s,control,value` is missing"),
        (
            "time_s,control,value\n0,Throtle,1",
            ":2:2: unknown control 'Throtle'; the nearest are Th",
        ),
        ("time_s,control,value\n\n0,Throttle,75", ":3:3: `value` is a position from 0 to 1"),
        ("time_s,control,value\n0,Throttle", ":2:3: `value` must be a plain number"),
        ("time_s,control,value\nnan,Throttle,1", ":2:1: `time_s` must be a plain number"),
        ("time_s,control,value\n#DIV/0!,Horn,1", ":2:1: `time_s` must be a plain number"),
        ("time_s,control,value\n-1,Throttle,1", ":2:1: `time_s` must be from 0"),
        ("time_s,control,value\n1,Throttle,0,5", ":2:4: this row has more cells"),
        ("time_s;control;value\n1.200;Throttle;0,5", ":2:1: `1.200` could be 1.2 or 1200 s"),
    ],
)
def test_a_doubtful_row_is_refused_with_its_place(text, message, tmp_path):
    (tmp_path / "levers.csv").write_text(text)
    with pytest.raises(FileError) as refusal:
        read_levers(tmp_path / "levers.csv")
    assert message in str(refusal.value)


@pytest.fixture
def faulty_mods(write_mod):
    wagon = (BUILTIN_FOLDER / "vehicles/eaos.ron").read_text(encoding="utf-8")
    wagon = wagon.replace('name: "', 'name: "My ', 1)
    broken = {"objects/a.ron": "(", "objects/b.ron": "("}
    write_mod(broken | {"lines/l.ron": MUSTERBAHN}, id="route", manifest='depends: ["base"]')
    write_mod(broken | {"vehicles/v.ron": wagon}, id="stock")
    write_mod({"mod.ron": "("}, id="no manifest")
    return write_mod(broken, id="base")


@pytest.mark.parametrize(
    ("flags", "used"),
    [
        ("", ""),
        ("--line route:l", "base route"),
        ("--line mods/route/lines/l.ron", "base route"),
        ("--consist builtin:br101,stock:v", "stock"),
    ],
)
def test_the_faults_of_mods_that_a_run_does_not_use_take_one_line(
    flags, used, faulty_mods, report_of, monkeypatch, capsys, speak
):
    monkeypatch.chdir(faulty_mods.parent)
    report = report_of("--mods", "mods", "--seconds", 0, *flags.split())
    *spelt_out, last = (line for line in capsys.readouterr().err.splitlines() if "warning" in line)
    assert len(report["warnings"]) == 7
    assert len(spelt_out) == 2 * len(used.split())
    assert {line.split("/")[1] for line in spelt_out} == set(used.split())
    assert last.startswith(f"warning: {7 - len(spelt_out)} faults are in mods that this run does")
    assert railsim_mod(shlex.split(last.partition("railsim-mod")[2])) == 1
    assert capsys.readouterr().out.count(": error: ") == 7 - len(spelt_out)


def test_added_mods_go_before_those_that_replace_the_usual_ones(write_mod, report_of):
    first = write_mod({"lines/l.ron": MUSTERBAHN}, root="first")
    hidden = write_mod({"lines/l.ron": "("}, root="second")
    assert report_of("--mods", hidden, "--add-mods", first, "--line", "m:l", "--seconds", 0)
    assert main(["--mods", str(first), "--add-mods", str(hidden), "--line", "m:l"]) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it")
def test_a_run_that_is_told_to_stop_leaves_no_half_written_file(tmp_path):
    (folder := tmp_path / "results").mkdir()
    words = ["--day", "example:talbahn", "--log", str(folder / "log.csv")]
    with subprocess.Popen([sys.executable, "-m", "railsim.app.run", *words]) as process:
        while process.poll() is None and not any(file.stat().st_size for file in folder.iterdir()):
            time.sleep(0.05)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert list(folder.iterdir()) == []
