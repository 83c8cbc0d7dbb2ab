import numpy as np
import pytest
from listening import peak_hertz
from msgspec.structs import replace

from railsim.content import loads
from railsim.mod_runtime import load_mods
from railsim.sim_core import KMH, Input
from railsim.sim_core.operations import WeatherPreset
from railsim.sim_core.vehicle.sound import Sound
from railsim.sound import RATE, Listener, Soundscape
from railsim.track_model import TrackPosition

BUZZER = '(name: "", file: "synth:buzzer", positional: true)'


class Take:
    """A locomotive alone on the Musterbahn, with the rows given in place of its own sounds."""

    def __init__(self, *rows, loco="br101", speed_kmh=0, **options):
        mods = load_mods([])
        spec = replace(mods.vehicle(f"builtin:{loco}"), sounds=tuple(loads(r, Sound) for r in rows))
        options |= {"speed": speed_kmh * KMH, "autopilot": False}
        self.run = mods.start(line="builtin:musterbahn", consist=[spec], **options)
        self.sounds = Soundscape(self.run.simulation, mods.asset)

    def beside(self, s, metres=10.0, **options):
        pose = self.run.line.network.pose(TrackPosition(0, s))
        return Listener(pose.position + metres * pose.right, pose.forward, **options)

    def record(self, seconds, listener=None):
        run, blocks = self.run, []
        for _ in range(round(seconds * 25)):
            run.advance(0.04)
            ears = listener or Listener.aboard(run.simulation, run.player)
            self.sounds.update(ears, run.weather.conditions)
            blocks.append(self.sounds.mixer.mix(RATE // 25))
        return np.concatenate(blocks)


def onsets(samples):
    """The seconds at which sound begins after 20 ms of silence."""
    loud = np.flatnonzero(np.abs(samples[:, 0]) > 1e-4)
    return loud[np.diff(loud, prepend=-RATE) > RATE // 50] / RATE


def test_a_pass_by_falls_by_the_doppler_shift_and_crosses_from_ear_to_ear():
    take = Take(BUZZER, speed_kmh=144)
    mixed = take.record(10, take.beside(390.0))
    coming, going = mixed[RATE // 2 : RATE], mixed[-RATE // 2 :]
    # For a moving source f·c / (c ∓ v). It coasts, and has lost a little speed by the end.
    assert peak_hertz(coming[:, 0]) == pytest.approx(800 * 343 / (343 - 40), rel=0.003)
    assert peak_hertz(going[:, 0]) == pytest.approx(
        800 * 343 / (343 + take.run.player.speed), rel=0.003
    )
    assert coming[:, 0].std() > 2 * coming[:, 1].std()
    assert going[:, 1].std() > 2 * going[:, 0].std()
    assert mixed[int(4.8 * RATE) : int(5.2 * RATE)].std() > 5 * coming.std()


def test_the_driver_hears_no_shift_and_beyond_700_m_nobody_hears_anything():
    take = Take(BUZZER, speed_kmh=144)
    assert peak_hertz(take.record(1)[:, 0]) == pytest.approx(800, rel=0.001)
    assert np.abs(take.record(1, take.beside(1200.0))[-RATE // 2 :]).max() < 1e-4


def test_the_pitch_of_the_default_motors_follows_the_speed():
    def whine(speed_kmh):
        take = Take(speed_kmh=speed_kmh)
        take.run.player.set_control(Input.Throttle, 0.7)
        mixed = take.record(2.5)[-RATE // 2 :, 0]
        return peak_hertz(mixed, 110), take.run.player.speed / KMH

    # Between 70 and 130 km/h it is the 200 Hz band, played at 0.8 at 40 and 1.9 at 180.
    for hertz, speed in map(whine, (75, 115)):
        assert hertz == pytest.approx(200 * np.interp(speed, (40, 180), (0.8, 1.9)), rel=0.02)


def test_a_diesel_fires_with_its_engine():
    take = Take(loco="br218")
    hertz = peak_hertz(take.record(2)[RATE:, 0])
    assert hertz == pytest.approx(take.run.player.cab_vehicle.drives[0].engine_rpm / 10, rel=0.02)


def test_a_steam_engine_beats_four_times_a_turn():
    take = Take(loco="br52", speed_kmh=20)
    take.run.player.set_control(Input.Throttle, 0.62)
    envelope = np.abs(take.record(4, take.beside(215.0))[RATE:, 0])
    turns = take.run.player.speed / (np.pi * 1.4)
    assert peak_hertz(envelope - envelope.mean(), 2, 15) == pytest.approx(4 * turns, rel=0.08)


def test_joints_keep_the_rhythm_of_the_wheels_not_of_the_frames():
    row = '(name: "", file: "synth:click", trigger: Every(quantity: Distance, interval: 7.0))'
    take = Take(row, speed_kmh=100)
    gaps = np.diff(onsets(take.record(2)))
    assert list(gaps) == pytest.approx([7 / take.run.player.speed] * 6, abs=0.002)


@pytest.mark.parametrize(("trigger", "expected"), [("Rises", [0.4]), ("Falls", [0.8])])
def test_a_threshold_fires_once_and_only_while_the_conditions_hold(trigger, expected):
    take = Take(f"""(name: "", file: "synth:click",
        trigger: {trigger}(quantity: Control(Horn), threshold: 0.5),
        conditions: [(quantity: Control(CabLight), min: 0.0, max: 0.0)])""")
    blocks = []
    for horn, light in ((0, 0), (1, 0), (0, 0), (1, 1), (0, 1)):
        take.run.player.set_control(Input.Horn, horn)
        take.run.player.set_control(Input.CabLight, light)
        blocks.append(take.record(0.4))
    assert list(onsets(np.concatenate(blocks))) == pytest.approx(expected, abs=0.001)


def test_the_air_hisses_only_while_the_pressure_changes():
    volume = "Some((quantity: AirFlow, points: [(0.02, 0.0), (1.0, 1.0)]))"
    take = Take(f'(name: "", file: "synth:air", volume: {volume})')
    assert take.record(1).std() < 1e-4
    take.run.player.set_control(Input.BrakeValve, 0.15)
    assert take.record(2).std() > 0.03


def test_thunder_takes_three_seconds_for_a_kilometre_and_a_tunnel_keeps_the_rain_out():
    take = Take(loco="coach")
    take.sounds.strike(0.0, 1029.0)
    assert onsets(take.record(4))[0] == pytest.approx(3.0, abs=0.05)
    take = Take(loco="coach", weather=WeatherPreset.Rain)
    assert take.record(1, take.beside(900.0)).std() > 0.02
    assert take.record(1, take.beside(900.0, underground=1.0))[-RATE // 4 :].std() < 0.002


def test_a_missing_file_is_named_once_and_the_rest_plays():
    take = Take(*['(name: "", file: "builtin/assets/nope.ogg")'] * 2, BUZZER)
    assert take.record(0.5).std() > 0.01
    (warning,) = take.sounds.warnings
    assert "nope.ogg" in warning


def test_the_warning_on_a_misspelt_sound_ends_its_question_before_it_goes_on():
    take = Take('(name: "", file: "synth:hron")')
    take.record(0.1)
    (warning,) = take.sounds.warnings
    assert warning.endswith("did you mean `horn`? It stays silent")
