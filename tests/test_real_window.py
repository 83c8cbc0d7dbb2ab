"""The game as a new user meets it: a real window, and real key presses from outside."""

import json
import os
import queue
import shutil
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest

from railsim.app.game.compiling import load_kernels

PATIENCE = 90
# The unchanged program, with an onlooker that prints what the driver would see at every tick.
GAME = """
import json, sys
from railsim.app.game import main, modes

class Onlooker:
    def tick(self, simulation, events):
        train = simulation.trains[0]
        print(json.dumps({
            "s": train.front.s,
            "kmh": train.speed * 3.6,
            "cylinder": train.vehicles[-1].cylinder_pressure,
            "yellow": train.protection.lamps["pzb_1000hz"].name,
            "forced": train.protection.forced_brakings,
            "time": simulation.time,
            "cutoff": train.cab.cutoff,
        }), flush=True)

    def snapshot(self):
        return None

def start_run(*arguments, start=modes.start_run, **options):
    run = start(*arguments, **options)
    run.simulation.controllers.append(Onlooker())
    return run

modes.start_run = start_run
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def screen(lacking, open_gl):
    """The environment of an X server of our own."""
    if missing := [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]:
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
            yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        finally:
            server.terminate()


class Player:
    def __init__(self, game, environment):
        self._environment, self._lines = environment, queue.Queue()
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


def test_release_pull_away_acknowledge_the_magnet_and_stop(screen, tmp_path):
    load_kernels()
    command = [sys.executable, "-c", GAME, "--size", "256x144", "--start", "0:985"]
    with subprocess.Popen(
        command, env=screen, cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as game:
        try:
            player = Player(game, screen)
            assert player.until(lambda seen: True).cylinder > 3
            player.xdotool("search", "--name", "^railsim", "windowfocus", "--sync")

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
            player.xdotool("keyup", "d", "key", "Escape", "Down", "Return")
            assert game.wait(PATIENCE) == 0
            assert "forced brakings 0" in player.last_words()
        finally:
            game.kill()
