import json
import os
import subprocess
import sys
import wave
from contextlib import closing

import numpy as np
import pytest
from onlooker import TINY
from PIL import Image

from railsim.app.game import compiling, main
from railsim.app.game.bindings import Action
from railsim.app.game.game import Game
from railsim.app.game.windowless import prepare_on_the_terminal
from railsim.mod_runtime import load_mods
from railsim.world_render import Display


@pytest.fixture
def display(open_gl):
    with closing(Display((160, 90))) as display:
        yield display


@pytest.fixture(autouse=True)
def _compiled():
    compiling.load_kernels()


def tap(game, *actions):
    for action in actions:
        game.press(action)
        game.driver.release(action)


def test_the_hash_is_the_same_at_15_60_and_300_frames_a_second(display):
    def hash_at(rate):
        run = load_mods([]).start(autopilot=False)
        with closing(Game(run, display, TINY)) as game:
            keys = {
                0: [Action.ReverserForward, *[Action.BrakeLess] * 6],
                4: [Action.ThrottleUp] * 6,
            }
            keys |= {8: [Action.Sifa], 12: [Action.ThrottleZero]}
            for frame in range(15 * rate):
                if frame % rate == 0:
                    tap(game, *keys.get(frame // rate, ()))
                if frame == 13 * rate:
                    game.press(Action.BrakeMore)
                game.advance(1 / rate)
                if frame % 97 == 0:
                    game.draw()
        assert run.player.distance > 5
        return run.simulation.state_hash()

    assert hash_at(15) == hash_at(60) == hash_at(300)


def test_watching_a_run_does_not_change_it(display):
    watched, unseen = (load_mods([]).start() for _ in range(2))
    with closing(Game(watched, display, TINY, camera="lineside")) as game:
        for _ in range(20):
            game.advance(7.0)
            game.draw()
    unseen.advance(140.0)
    assert watched.simulation.state_hash() == unseen.simulation.state_hash()


def test_the_cab_camera_changes_ends_with_the_driver(display):
    run = load_mods([]).start(line="builtin:musterbahn", consist=["builtin:br101"], autopilot=False)
    with closing(Game(run, display, TINY)) as game:
        front = game.cameras.camera()
        tap(game, Action.CabEnd)
        rear = game.cameras.camera()
    # The line runs east, which is +X; a camera looks along its -Z.
    assert (front.axes[0, 2], rear.axes[0, 2]) == pytest.approx((-1, 1), abs=0.02)
    assert 14 < front.position[0] - rear.position[0] < 17


@pytest.mark.usefixtures("open_gl")
def test_the_same_command_gives_the_same_picture_and_its_figures(tmp_path):
    flags = [
        "--size",
        "192x108",
        "--frames",
        "3",
        "--camera",
        "outside",
        "--autopilot",
        "--skip",
        "9",
    ]
    first, second, stats = tmp_path / "new" / "a.png", tmp_path / "b.png", tmp_path / "stats.json"
    assert main([*flags, "--screenshot", str(first)]) == 0
    assert main([*flags, "--screenshot", str(second), "--stats", str(stats)]) == 0
    assert first.read_bytes() == second.read_bytes()
    red, green, _ = np.asarray(Image.open(first)).astype(int).transpose(2, 0, 1)
    assert red.shape == (108, 192)
    assert (red > 2 * green + 40).mean() > 0.01
    figures = json.loads(stats.read_text())
    assert set(figures) == {"python_ms_per_frame", "draw_calls", "triangles", "first_frame_s"}
    assert 20 < figures["draw_calls"] < 400


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can be without a display")
@pytest.mark.usefixtures("open_gl")
def test_with_no_display_the_scenario_is_driven_to_its_end(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    command = [sys.executable, "-m", "railsim.app.game", "--mods", ".", "--size", "192x108"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("There is no display")
    assert "success" in done.stdout
    assert "forced brakings 0" in done.stdout
    assert Image.open(tmp_path / "screenshots/railsim.png").size == (192, 108)


@pytest.mark.parametrize(
    "flags",
    [
        ["--size", "0x0"],
        ["--size", "wide"],
        ["--frames", "0"],
        ["--skip", "nan"],
        ["--hud", "half"],
    ],
)
def test_wrong_usage_exits_with_2(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(flags)
    assert flags[0] in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--screenshot", "shot.bmp"], "must end in .png or .jpg"),
        (["--screenshot", "file/shot.png"], "shot.png"),
        (["--frames", "1", "--character", "people:nobody"], "unknown character `people:nobody`"),
        (["--frames", "1", "--audio-out", "file/mix.wav"], "mix.wav"),
        (["--frames", "1", "--loco", "builtin:br111"], "builtin:br11"),
    ],
)
def test_refused_input_is_one_message(flags, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    assert main(["--mods", ".", *flags]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message


def test_a_cold_cache_is_filled_by_a_child_that_reports_its_progress(monkeypatch):
    assert compiling.Compiler().is_done()
    monkeypatch.setattr(compiling, "core_is_compiled", lambda: False)
    child = "import time; print(0.25, flush=True); time.sleep(600)"
    monkeypatch.setattr("railsim.jit.background._CHILD", child)
    with closing(compiling.Compiler()) as compiler:
        while not compiler.share:
            assert not compiler.is_done(0.02)
        assert compiler.share == 0.25
    assert compiler.is_done()


@pytest.mark.usefixtures("open_gl")
@pytest.mark.parametrize("page", ["root", "setup", "settings"])
def test_a_page_of_the_menu_can_be_photographed_and_no_file_is_written(page, tmp_path):
    flags = ["--size", "320x180", "--hud", "off", "--settings", str(tmp_path / "settings.toml")]
    assert main([*flags, "--menu", page, "--screenshot", str(tmp_path / "menu.png")]) == 0
    pixels = np.asarray(Image.open(tmp_path / "menu.png"))
    assert (pixels == (0xFF, 0xC9, 0x33)).all(axis=2).mean() > 0.005
    assert [file.name for file in tmp_path.iterdir()] == ["menu.png"]


def test_an_upscaled_screenshot_is_not_made_of_blocks(open_gl, tmp_path, monkeypatch):
    monkeypatch.setattr("railsim.app.game.windowless.Quality", lambda: TINY)
    settings, file = tmp_path / "settings.toml", tmp_path / "picture.png"
    settings.write_text('[graphics]\nupscaling = "Fsr"\nupscaling_quality = "Low"')
    view = ["--size", "96x64", "--camera", "outside", "--hud", "off"]
    assert main([*view, "--settings", str(settings), "--screenshot", str(file)]) == 0
    # A drawn pixel covers two by two. With all the detail, edges fall as often within as between.
    steps = np.abs(np.diff(np.asarray(Image.open(file).convert("L"), int), axis=0))
    assert steps[::2].mean() == pytest.approx(steps[1::2].mean(), rel=0.25)


def test_dgm_changes_the_ground_in_the_picture_and_a_missing_one_is_named(
    open_gl, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("railsim.app.game.windowless.Quality", lambda: TINY)
    plateau = tmp_path / "plateau.asc"
    header = "ncols 2\nnrows 2\nxllcorner 5\nyllcorner 47\ncellsize 5\n"
    plateau.write_text(header + "160 160\n160 160\n")

    def has_blue_sky(*flags):
        file = tmp_path / "picture.png"
        view = ["--size", "96x64", "--camera", "outside", "--hud", "off"]
        assert main([*view, "--screenshot", str(file), *flags]) == 0
        return np.asarray(Image.open(file))[:8, -16:, :3].mean(axis=(0, 1)).argmax() == 2

    assert has_blue_sky()
    assert not has_blue_sky("--dgm", str(plateau), "--epsg", "4326")
    assert main(["--frames", "1", "--dgm", str(tmp_path / "nowhere")]) != 0
    assert "nowhere: there is no such file or folder" in capsys.readouterr().err


@pytest.mark.usefixtures("open_gl")
def test_the_mix_is_recorded_in_step_with_the_frames(tmp_path):
    file = tmp_path / "new" / "mix.wav"
    flags = ["--size", "64x64", "--frames", "90", "--line", "builtin:musterbahn", "--speed", "80"]
    assert main([*flags, "--audio-out", str(file)]) == 0
    with wave.open(str(file)) as recording:
        assert recording.getparams()[:4] == (2, 2, 48_000, 72_000)
        samples = np.frombuffer(recording.readframes(72_000), "<i2") / 32768
    assert 0.01 < samples.std() < np.abs(samples).max() < 0.9


def test_in_a_window_the_weather_of_the_command_line_moves_in_as_a_front(monkeypatch):
    runs = []
    monkeypatch.setattr("railsim.app.game.modes.has_display", lambda: True)
    monkeypatch.setattr("railsim.app.game.modes.in_a_window", lambda run, _: runs.append(run))
    assert main(["--line", "builtin:musterbahn", "--weather", "fog"]) == 0
    (run,) = runs
    assert run.weather.conditions.visibility == 40_000
    run.advance(301)
    assert run.weather.conditions.visibility == pytest.approx(300)


@pytest.mark.parametrize(("has_core", "told"), [(False, "about a minute"), (True, "some seconds")])
def test_the_notice_of_a_compile_tells_the_core_from_the_rest(
    has_core, told, monkeypatch, capsys, speak
):
    monkeypatch.setattr("railsim.app.notices.core_is_compiled", lambda: has_core)
    monkeypatch.setattr(compiling, "mixer_is_compiled", lambda: False)
    monkeypatch.setattr("railsim.jit.background._CHILD", "import time; time.sleep(0.5)")
    with closing(compiling.Compiler()) as compiler:
        prepare_on_the_terminal(compiler, load_mods([]).start(), 0.0)
    assert told in capsys.readouterr().err


@pytest.mark.usefixtures("open_gl")
def test_a_screenshot_shows_the_players_autosave_setting_and_saves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    settings, shot, pictures = tmp_path / "settings.toml", tmp_path / "shot.png", set()
    flags = ["--mods", str(tmp_path), "--settings", str(settings), "--size", "320x180"]
    for minutes in (0, 1):
        settings.write_text(f"[gameplay]\nautosave_minutes = {minutes}\n")
        assert main([*flags, "--menu", "settings", "--screenshot", str(shot)]) == 0
        pictures.add(shot.read_bytes())
    assert len(pictures) == 2
    monkeypatch.setattr("railsim.app.game.windowless.FRAME", 31.0)
    assert main([*flags, "--scenario", "builtin:regionalbahn", "--frames", "2"]) == 0
    assert not list(tmp_path.rglob("*.save"))
