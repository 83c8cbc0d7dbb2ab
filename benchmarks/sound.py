"""Times the mixer and the sound tables: `python benchmarks/sound.py`. It needs no sound card."""

import statistics
import sys
import time

from railsim.mod_runtime import load_mods
from railsim.sound import RATE, Listener, Mixer, Soundscape
from railsim.sound.mixer import VOICES, Heard
from railsim.sound.synthesis import LOOPS, synthesise
from railsim.track_model import TrackPosition

TARGET_PERCENT = 5.0
BLOCK, SECONDS = 1440, 12


def mixing():
    """Per cent of a core, with every voice resampled and sent through wall and reverb."""
    mixer = Mixer()
    clips = [mixer.add(synthesise(name)) for name in LOOPS]
    for number in range(VOICES):
        heard = Heard(0.1, 0.05, 0.5 + number / 30, 0.5, is_outdoors=True)
        mixer.start(clips[number % len(clips)], heard, loops=True, at=number / 20)
    mixer.set_room(1.0, 1.0)
    mixer.mix(BLOCK)
    began = time.thread_time()
    for _ in range(SECONDS * RATE // BLOCK):
        mixer.mix(BLOCK)
    return 100 * (time.thread_time() - began) / SECONDS


def tables(wagons):
    """Milliseconds an update, of which there are 30 a second."""
    consist = ["builtin:br101", *["builtin:eaos"] * wagons]
    start = TrackPosition(0, 900.0)
    run = load_mods([]).start(line="builtin:musterbahn", consist=consist, start=start, speed=20)
    sounds, costs = Soundscape(run.simulation, run.mods.asset), []
    for _ in range(300):
        run.advance(1 / 30)
        listener = Listener.aboard(run.simulation, run.player)
        began = time.thread_time()
        sounds.update(listener, run.weather.conditions)
        costs.append(time.thread_time() - began)
        sounds.mixer.mix(RATE // 30)
    return 1000 * statistics.median(costs)


if __name__ == "__main__":
    percent = mixing()
    print(f"{VOICES} voices: {percent:.1f} % of a core (target {TARGET_PERCENT:g})")
    for wagons in (5, 40):
        print(f"the tables of a BR 101 and {wagons} wagons: {tables(wagons):.2f} ms an update")
    sys.exit(percent > TARGET_PERCENT)
