import random
import shutil
import subprocess
import sys

import frozen_run
import pytest
from frozen_run import END, FOLDER, begin, hash_at_the_end, with_levers

from railsim.content import BUILTIN_FOLDER, LineSpec, compile_line, load_spec
from railsim.mod_runtime import TrainLog, load_mods
from railsim.mod_runtime.saves.container import read_container, write_container
from railsim.schema import InputError
from railsim.sim_core import KMH, Input, ShuntResult


@pytest.fixture(scope="module")
def uninterrupted():
    return hash_at_the_end(begin())


@pytest.fixture
def mods():
    return load_mods([FOLDER / "mods"])


@pytest.fixture
def saved(tmp_path):
    """A copy of the mod that may be changed, and a save that was made with it."""
    folder = shutil.copytree(FOLDER / "mods", tmp_path / "mods")
    run = begin(folder)
    run.advance(50)
    run.save(tmp_path / "run.save")
    return folder, tmp_path / "run.save"


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def test_a_run_saved_at_any_moment_goes_on_in_another_process_as_if_it_never_was(
    tmp_path, uninterrupted
):
    run = begin()
    simulation, shunting = run.simulation, run.simulation.trains[1]
    moments = {
        "slipping": lambda: run.player.vehicles[0].slip > 0,
        "coupling": lambda: simulation.shunter.answer(shunting) == ShuntResult.TooFast,
        "coupled": lambda: simulation.shunter.answer(shunting) == ShuntResult.Coupled,
        "timer running": lambda: simulation.time > 69 and not run.runner.fired,
        "uncoupled": lambda: simulation.shunter.answer(shunting) == ShuntResult.Uncoupled,
        "guided": lambda: run.player.protection.is_guided,
    }
    rng, paths = random.Random(1), []
    while simulation.time < END - 1:
        simulation.advance_steps(rng.randrange(1, 60))
        met = [name for name, holds in moments.items() if holds()]
        for name in met:
            del moments[name]
        if met or rng.random() < 0.008:
            paths.append(tmp_path / f"{simulation.step_count}.save")
            run.save(paths[-1])
    assert not moments
    assert hash_at_the_end(run) == uninterrupted

    resumed = subprocess.check_output([sys.executable, frozen_run.__file__, *paths], text=True)
    assert resumed.split() == [uninterrupted] * len(paths)


def test_a_replay_repeats_levers_hand_overs_and_a_controller_s_moves(tmp_path, mods):
    run = begin()
    run.player.vehicles[2].payload = 12_000
    run.advance(33.333)
    run.autopilot = False
    run.every_tick(lambda run: run.autopilot or run.player.set_control(Input.Throttle, 0.6))
    run.advance(10)
    run.autopilot = True
    run.advance(60)
    run.player.set_control(Input.Horn, 1)
    run.save_replay(tmp_path / "run.replay")

    again = mods.replay(tmp_path / "run.replay")
    assert again.simulation.time == 0
    assert again.finish() == "the replay is over"
    assert again.replay.matches
    assert again.simulation.state_hash() == run.simulation.state_hash()


def test_a_replay_may_begin_at_a_loaded_save(tmp_path, saved, mods, uninterrupted):
    run = with_levers(mods.load(saved[1]))
    hash_at_the_end(run)
    run.save_replay(tmp_path / "run.replay")
    again = mods.replay(tmp_path / "run.replay")
    assert again.simulation.time == 50
    assert hash_at_the_end(again) == uninterrupted


def test_a_replay_says_when_it_missed_something(tmp_path, mods):
    run = begin()
    run.advance(10)
    run.player.vehicles[1].payload = 9000
    run.advance(10)
    run.save_replay(tmp_path / "run.replay")
    again = mods.replay(tmp_path / "run.replay")
    again.finish()
    assert again.replay.matches is False


def test_rewinding_gives_the_very_state_of_that_time_and_another_future_can_follow(
    monkeypatch, uninterrupted
):
    monkeypatch.setattr("railsim.mod_runtime.saves.history._WALL_INTERVAL", 0.0)
    run = begin()
    log, hashes = TrainLog(run), [run.simulation.state_hash()]
    for _ in range(120):
        run.advance(1)
        hashes.append(run.simulation.state_hash())
    run.player.set_control(Input.EmergencyValve, 1)
    for back, second in ((30, 90), (7, 83), (53, 30)):
        run.rewind(back)
        assert run.simulation.state_hash() == hashes[second]
    assert len(run.simulation.trains) == 3
    assert log["time_s"][-1] == pytest.approx(30)
    assert hash_at_the_end(with_levers(run)) == uninterrupted
    assert log["time_s"] == pytest.approx([tick / 10 for tick in range(2001)])
    run.rewind(1e9)
    assert run.simulation.state_hash() == hashes[0]


def test_a_line_and_a_train_that_were_made_in_code_travel_in_the_save(tmp_path):
    mods = load_mods([])
    line = compile_line(
        load_spec(BUILTIN_FOLDER / "lines" / "musterbahn.ron", LineSpec),
        track_types=mods.track_types,
    )
    run = mods.start(
        line=line, consist=[mods.vehicle("builtin:br52"), "builtin:eaos"], speed=20 * KMH
    )
    foreign = load_mods([FOLDER / "mods"]).vehicle("frozen:wagon")
    run.simulation.add_train([foreign], run.player.front._replace(edge=2))
    run.advance(40)
    run.save(tmp_path / "run.save")
    again = mods.load(tmp_path / "run.save")
    for each in (run, again):
        each.advance(40)
    assert again.simulation.state_hash() == run.simulation.state_hash()


def test_a_controller_of_one_s_own_gets_its_memory_back(tmp_path, mods):
    class Counter:
        ticks = 0

        def tick(self, simulation, events):
            self.ticks += 1

        def snapshot(self):
            return self.ticks

        def restore(self, data):
            self.ticks = data

    run, fresh = begin(), Counter()
    run.simulation.controllers.append(Counter())
    run.advance(3)
    run.save(tmp_path / "run.save")
    mods.load(tmp_path / "run.save", controllers=[fresh]).advance(1)
    assert fresh.ticks == 40


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (
            "lines/line.ron",
            "    sections:",
            "    trees: [(lat: 52.001, lon: 10.01)],\n    sections:",
        ),
        ("lines/line.ron", "Frozen line", "Renamed line"),
        ("scenarios/everything.ron", "Arrived", "Well done"),
        (
            "vehicles/loco.ron",
            "    length:",
            '    model: Some((file: "")), // now with a body\n    length:',
        ),
        ("signals/main.ron", '["green"]', '["green", "white"]'),
        ("scripts/timer.lua", "\n", "\r\n"),
    ],
)
def test_new_scenery_and_looks_are_no_reason_to_refuse_a_save(saved, file, old, new):
    folder, path = saved
    edit(folder / "frozen" / file, old, new)
    assert load_mods([folder]).load(path).simulation.time == 50


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("lines/line.ron", "12.0", "12.5", "the track or its signalling has changed.*frozen 1.0"),
        ("vehicles/wagon.ron", "36000.0", "37000.0", "the vehicle `frozen:wagon` has changed"),
        ("scripts/timer.lua", "70", "71", "the script `frozen:timer` has changed"),
        (
            "signals/main.ron",
            ", clear: Some(true)",
            "",
            "the signal type `frozen:main` has changed",
        ),
        ("timetable/express.ron", "3500.0", "3400.0", "the timetable of IC 1 has changed"),
        (
            "scenarios/everything.ron",
            "SetWeather(Clear)",
            "SetWeather(Snow)",
            "the scenario has changed",
        ),
        ("mod.ron", '"1.0"', '"1.0", enabled: false', "needs mods that are not .*`frozen` 1.0"),
    ],
)
def test_content_that_would_run_differently_is_refused_by_name(saved, file, old, new, named):
    folder, path = saved
    edit(folder / "frozen" / file, old, new)
    with pytest.raises(InputError, match=f"run.save: .*{named}"):
        load_mods([folder]).load(path)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda data: b"", "not a railsim save"),
        (lambda data: b'(name: "a line")', "not a railsim save"),
        (lambda data: data[:20], "ends within its header"),
        (lambda data: data[:-100], "cut short or changed"),
        (lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], "cut short or changed"),
        (lambda data: data[:8] + b"\x63" + data[9:], "format 99.*update"),
    ],
)
def test_a_damaged_file_is_refused_with_the_reason(saved, mods, damage, reason):
    path = saved[1]
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=f"run.save: .*{reason}"):
        mods.load(path)


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("vehicles", "kind"),
        ("vehicles", "cursor.span"),
        ("vehicles", "first_axle"),
        ("trains", "vehicle_count"),
    ],
)
def test_an_index_that_leads_nowhere_never_reaches_the_kernels(saved, mods, table, column):
    content = read_container(saved[1])
    count, columns = content["state"]["tables"][table]
    columns[column] = (10**9).to_bytes(8, "little") * count
    write_container(saved[1], content)
    with pytest.raises(InputError, match="do not fit"):
        mods.load(saved[1])


def test_a_save_is_not_a_replay(saved, mods):
    with pytest.raises(InputError, match="it is a save, not a replay"):
        mods.replay(saved[1])


STALLS_WHILE_WRITING = """
import os, sys, time, frozen_run
def stall(descriptor):
    print("writing", flush=True)
    time.sleep(60)
os.fsync = stall
frozen_run.begin().save(sys.argv[1])
"""


def test_a_process_killed_while_saving_leaves_the_old_save_whole(saved, mods):
    path = saved[1]
    before = path.read_bytes()
    command = [sys.executable, "-c", STALLS_WHILE_WRITING, path]
    with subprocess.Popen(command, cwd=FOLDER, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "writing\n"
        process.kill()
    assert path.read_bytes() == before
    assert mods.load(path).simulation.time == 50
