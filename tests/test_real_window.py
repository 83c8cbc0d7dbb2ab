"""The programs as a new user meets them: a real window, and real key presses from outside."""

import json
import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from railsim.app.game.compiling import load_kernels

PATIENCE = 90
# The unchanged program, with an onlooker that prints what the player would see in every frame.
GAME = """
import json, sys
from railsim.app.game import main
from railsim.app.game.bindings import Action
from railsim.app.game.shell import Shell

def draw(shell, draw=Shell.draw):
    seen = {
        "page": type(shell.pages[-1]).__name__ if shell.pages else "",
        "labels": [shell.keymap.label(each) for each in (Action.BrakeFill, Action.Battery)],
        "forced": 0,
    }
    if shell.game:
        train = shell.game.run.player
        seen |= {
            "s": train.front.s,
            "kmh": train.speed * 3.6,
            "cylinder": train.vehicles[-1].cylinder_pressure,
            "yellow": train.protection.lamps["pzb_1000hz"].name,
            "forced": train.protection.forced_brakings,
            "time": shell.game.run.simulation.time,
            "cutoff": train.cab.cutoff,
            "battery": train.cab.battery,
        }
    work = draw(shell)
    print(json.dumps(seen), flush=True)
    return work

Shell.draw = draw
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def screen(lacking, open_gl, tmp_path):
    """The environment of an X server of our own."""
    if missing := [tool for tool in ("Xvfb", "xdotool", "setxkbmap") if not shutil.which(tool)]:
        lacking(f"{' and '.join(missing)} not installed")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "640x480x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            home = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
            yield os.environ | home | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        finally:
            server.terminate()


class Player:
    def __init__(self, game, environment):
        self.game, self._environment, self._lines = game, environment, queue.Queue()
        self._reader = threading.Thread(target=self._listen, args=[game])
        self._reader.start()

    def _listen(self, game):
        for line in game.stdout:
            self._lines.put(line)
        self._lines.put("The game has ended.")

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *arguments], env=self._environment, check=True, timeout=PATIENCE)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            line = self._lines.get(timeout=PATIENCE)
            assert line.startswith("{"), line
            seen = SimpleNamespace(**json.loads(line))
            assert seen.forced == 0
            if condition(seen):
                return seen
        pytest.fail(f"still {seen}")

    def last_words(self):
        self._reader.join(PATIENCE)
        return "".join(line for line in self._lines.queue if not line.startswith("{"))

    def reach(self, page, *keys):
        self.xdotool("key", *keys)
        return self.until(lambda seen: seen.page == page)


@contextmanager
def playing(screen, folder, *flags):
    load_kernels()
    command = [sys.executable, "-c", GAME, "--size", "256x144", *flags]
    with subprocess.Popen(
        command, env=screen, cwd=folder, stdout=subprocess.PIPE, text=True
    ) as game:
        try:
            player = Player(game, screen)
            player.until(lambda seen: True)
            player.xdotool("search", "--name", "^railsim", "windowfocus", "--sync")
            yield player
            assert game.wait(PATIENCE) == 0
        finally:
            game.kill()


def test_release_pull_away_acknowledge_the_magnet_and_stop(screen, tmp_path):
    with playing(screen, tmp_path, "--start", "0:985") as player:
        assert player.until(lambda seen: not seen.page).cylinder > 3
        player.xdotool("key", "r", "shift+s", "keydown", "a")
        assert player.until(lambda seen: seen.cylinder < 1.5).cutoff < 1
        player.xdotool("keyup", "a", "key", *"wwww")
        # The distant signal at 1000 m shows "expect stop", so its magnet is live.
        magnet = player.until(lambda seen: seen.s > 1000)
        assert magnet.yellow == "Off"
        player.xdotool("key", "Next")
        player.until(lambda seen: seen.yellow == "On")

        player.xdotool("key", "x", "space", "keydown", "d")
        stop = player.until(lambda seen: seen.kmh == 0 and seen.time > magnet.time + 5)
        assert magnet.kmh > 5
        assert stop.cylinder > 3
        player.xdotool("keyup", "d", "key", "Escape", "End", "Return")
    assert "forced brakings 0" in player.last_words()


# X11's codes for places on the keyboard, which xdotool presses whatever the layout has there.
KEY_W, KEY_Y = "25", "29"


@pytest.mark.parametrize(
    ("layout", "language", "fill", "rebound"), [("us", "en", "Z", "Y"), ("de", "de", "Y", "Z")]
)
def test_from_the_title_through_a_run_and_a_rebinding_to_continuing_it(
    screen, tmp_path, layout, language, fill, rebound
):
    # The first key that xdotool sends gives the server's test keyboard its own layout back.
    subprocess.run(["xdotool", "key", "Shift_L"], env=screen, check=True)
    subprocess.run(["setxkbmap", layout], env=screen, check=True)
    with playing(screen | {"TRAINSIM_LANG": language}, tmp_path, "--mods", ".") as player:
        assert player.until(lambda seen: seen.page == "TitlePage").labels == [fill, "1"]
        player.xdotool("search", "--name", "^railsim", "mousemove", "--window", "%1", "30", "68")
        player.xdotool("click", "1")
        player.until(lambda seen: seen.page == "DrivePage")
        player.reach("", "Right", "Right", "Return")
        player.xdotool("key", "r", "keydown", "a")
        player.until(lambda seen: seen.cylinder < 2)
        player.xdotool("keyup", "a", "key", *[KEY_W] * 6)
        player.until(lambda seen: seen.kmh > 1)

        paused = player.reach("PausePage", "Escape")
        player.reach("BindingsPage", *["Down"] * 5, "Return", "Return")
        player.xdotool("key", *["Right"] * 4, "Return", KEY_Y)
        assert player.until(lambda seen: seen.labels[1] != "1").labels[1] == rebound
        player.reach("PausePage", "Escape", "Escape")
        player.reach("TitlePage", "Home", "Down", "Return", "End", "Up", "Return")

        continued = player.reach("", "Return")
        assert (continued.time, continued.s) == pytest.approx((paused.time, paused.s), abs=0.5)
        assert not player.reach("PausePage", KEY_Y, "Escape").battery
        player.xdotool("key", "End", "Return")
    home = tmp_path / "railsim"
    assert '"battery KeyY -"' in (home / "settings.toml").read_text()
    assert [file for file in (home / "saves").iterdir() if file.name[0].isdigit()]


MODES = """
from railsim.world_render import Window, WindowMode

window = Window((320, 200), "modes")
for mode in ("Borderless", "Windowed", "Fullscreen", "Borderless", "Windowed"):
    window.set_mode(WindowMode(mode))
    window.present()
    print("%dx%d" % window.picture().size)
window.close()
"""


def test_a_window_covers_the_screen_in_both_ways_and_gets_its_size_back(screen):
    sizes = subprocess.check_output([sys.executable, "-c", MODES], env=screen, timeout=PATIENCE)
    assert sizes.split() == [b"640x480", b"320x200", b"640x480", b"640x480", b"320x200"]


def test_a_game_that_the_system_ends_leaves_an_autosave(screen, tmp_path):
    with playing(screen, tmp_path, "--start", "0:985") as player:
        player.until(lambda seen: not seen.page and seen.time > 0.5)
        player.game.terminate()
    assert len(list(tmp_path.rglob("*.save"))) == 1


# It prints what its dialog says, and quits.
EDITOR = """
import sys
from railsim.editor_ui import Shell
from railsim.signal_editor import main

def frame(shell, seconds, frame=Shell.frame):
    frame(shell, seconds)
    print(shell.dialog.text)
    shell.quit()

Shell.frame = frame
sys.exit(main(sys.argv[1:]))
"""


def test_an_editor_started_on_a_faulty_file_says_why_in_its_window(screen, tmp_path):
    (tmp_path / "mast.ron").write_text("(parts: [")
    command = [sys.executable, "-c", EDITOR, "mast.ron", "--mods", ".", "--size", "320x200"]
    done = subprocess.run(
        command, env=screen, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.stdout.startswith("mast.ron:1:9: this `[` is never closed")
    assert (done.returncode, done.stderr) == (1, f"railsim-signal-editor: error: {done.stdout}")


# Its first frame makes an edit, and then meets the end that the test names.
INTERRUPTED_EDITOR = """
import os, signal, sys
from railsim.editor_ui import Shell
from railsim.signal_editor import main

def frame(shell, seconds):
    shell.document.set("Tag", ("tags",), ("unsaved",))
    {end}

Shell.frame = frame
sys.exit(main(["--mods", ".", "--size", "320x200"]))
"""


@pytest.mark.parametrize(
    ("end", "status", "words"),
    [("os.kill(os.getpid(), signal.SIGTERM)", 143, ""), ("1 / 0", 70, "unsaved work is kept")],
)
def test_an_editor_that_is_ended_or_crashes_keeps_the_last_edit(
    screen, tmp_path, end, status, words
):
    command = [sys.executable, "-c", INTERRUPTED_EDITOR.format(end=end)]
    english = screen | {"TRAINSIM_LANG": "en"}
    done = subprocess.run(
        command, env=english, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == status
    assert words in done.stderr
    (copy,) = tmp_path.glob("railsim/recovery/*/*.ron")
    assert '"unsaved"' in copy.read_text()


@pytest.mark.parametrize(
    ("package", "shell"),
    [("app.game", "app.game.shell.Shell.draw"), ("signal_editor", "editor_ui.shell.Shell.frame")],
)
def test_a_crash_leaves_a_window_that_the_program_does_not_wait_for(package, shell, screen):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=screen, timeout=PATIENCE).returncode

    faulty = (
        f"import sys, railsim.{shell.rsplit('.', 2)[0]}, railsim.{package} as program\n"
        f"railsim.{shell} = lambda *_: 1 // 0\n"
        "sys.exit(program.main(['--size', '320x320']))"
    )
    ended = subprocess.run(
        [sys.executable, "-c", faulty],
        env=screen | {"TRAINSIM_LANG": "en"},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert ended.returncode == 70
    assert "ZeroDivisionError" in ended.stderr
    notice = ("--onlyvisible", "--name", "^railsim-.* has crashed")
    assert xdotool("search", "--sync", *notice) == 0
    deadline = time.monotonic() + PATIENCE
    while xdotool("search", *notice, "windowfocus") == 0:
        assert time.monotonic() < deadline
        xdotool("key", "Escape", "sleep", "0.2")
