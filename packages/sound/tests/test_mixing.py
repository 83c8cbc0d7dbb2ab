import time
import wave
from contextlib import closing
from pathlib import Path

import miniaudio
import numpy as np
import pytest
from listening import peak_hertz, worst_step

from railsim.content.sounds import SYNTHS, header_fault
from railsim.schema import InputError
from railsim.sound import RATE, Mixer, Output
from railsim.sound.mixer import VOICES, Heard
from railsim.sound.samples import read_sound
from railsim.sound.synthesis import LOOPS, ONE_SHOTS, synthesise

HERE = Path(__file__).parent


def sine(hertz, seconds):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)).astype("f")


def playing(samples, heard=Heard(1, 1), **options):  # noqa: B008
    mixer = Mixer()
    mixer.start(mixer.add(samples), heard, **{"loops": True} | options)
    return mixer


@pytest.mark.parametrize("name", LOOPS)
def test_a_generated_loop_is_four_seconds_of_equal_loudness_with_no_seam(name):
    samples = synthesise(name)
    assert (len(samples), samples.std()) == (4 * RATE, pytest.approx(0.2, rel=0.01))
    assert abs(samples[0] - samples[-1]) <= np.abs(np.diff(samples)).max()
    assert np.abs(samples).max() < 1


@pytest.mark.parametrize(
    ("name", "hertz"),
    [
        ("traction-low", 150),
        ("traction", 200),
        ("traction-high", 600),
        ("buzzer", 800),
        ("compressor", 80),
        ("diesel", 60),
    ],
)
def test_a_generated_tone_has_its_documented_pitch(name, hertz):
    assert peak_hertz(synthesise(name)) == pytest.approx(hertz, rel=0.01)


@pytest.mark.parametrize("name", ONE_SHOTS)
def test_a_generated_one_shot_begins_and_ends_in_silence(name):
    assert np.abs(synthesise(name)[[0, -1]]).max() < 1e-6


def test_a_loop_that_was_cut_anywhere_does_not_click(tmp_path):
    with wave.open(str(tmp_path / "cut.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sine(100, 0.5025) * 32767).astype("<i2").tobytes())
    raw = read_sound("cut.wav", tmp_path.joinpath, loops=True)
    smooth = 0.5 * 2 * np.pi * 100 / RATE
    assert worst_step(playing(sine(100, 0.5025)).mix(2 * RATE)) > 20 * smooth
    assert worst_step(playing(raw).mix(2 * RATE)) < 1.6 * smooth


def test_starting_changing_and_stopping_a_voice_makes_no_step():
    mixer = playing(sine(100, 1.0), at=0.0025)
    blocks = [mixer.mix(6000)]
    mixer.adjust(0, Heard(0.1, 1.0, rate=1.5))
    blocks.append(mixer.mix(24_111))
    mixer.stop(0)
    blocks.append(mixer.mix(12_000))
    assert worst_step(np.concatenate(blocks)) < 1.6 * 0.5 * 2 * np.pi * 100 / RATE
    assert peak_hertz(blocks[1][8000:, 1]) == pytest.approx(150, rel=0.01)
    assert mixer.start(mixer.add(sine(1, 1)), Heard(1, 1), loops=True) == 0


def test_all_voices_at_once_are_turned_down_rather_than_clipped():
    mixer = Mixer()
    clip = mixer.add(sine(200, 1.0))
    voices = [mixer.start(clip, Heard(1, 1), loops=True) for _ in range(VOICES + 1)]
    assert voices == [*range(VOICES), None]
    mixed = mixer.mix(2 * RATE)
    assert 0.85 < np.abs(mixed).max() <= 0.9001
    spectrum = np.abs(np.fft.rfft(mixed[RATE:, 0]))
    assert spectrum[600] < 0.01 * spectrum[200]


def test_the_wall_takes_the_highs_and_a_tunnel_echoes():
    def level(hertz, wall):
        mixer = playing(sine(hertz, 1.0), Heard(1, 1, is_outdoors=True))
        mixer.set_room(wall, 0)
        return mixer.mix(RATE)[-9600:].std()

    assert level(100, 1) / level(100, 0) > 0.5
    assert level(5000, 1) / level(5000, 0) < 0.05

    def tail(reverb):
        mixer = playing(synthesise("joint"), Heard(1, 1, is_outdoors=True), loops=False, at=-0.5)
        mixer.set_room(0, reverb)
        return mixer.mix(RATE)[-RATE // 4 :].std()

    assert tail(0) < 1e-6 < 0.003 < tail(1)


@pytest.mark.parametrize("suffix", ["wav", "ogg", "flac"])
def test_a_mods_file_is_read_at_its_own_pitch(suffix):
    # Each is `sox -n -r 22050 -c 2 tone.<suffix> synth 0.2 sine 440`.
    samples = read_sound(f"tone.{suffix}", HERE.joinpath, loops=False)
    assert len(samples) == pytest.approx(0.2 * RATE, rel=0.02)
    assert peak_hertz(samples) == pytest.approx(440, rel=0.01)


@pytest.mark.parametrize("suffix", ["wav", "ogg", "flac"])
def test_a_file_that_plays_has_no_fault_in_its_header(suffix):
    assert header_fault(HERE / f"tone.{suffix}") == ""


def test_the_names_that_files_may_use_are_those_that_can_be_generated():
    assert set(SYNTHS) >= {*LOOPS, *ONE_SHOTS}
    assert all(synthesise(name).any() for name in SYNTHS)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("synth:hron", "`horn`"), ("test_mixing.py", r"test_mixing\.py: it is not a WAV")],
)
def test_a_sound_that_cannot_be_read_is_named(name, cause):
    with pytest.raises(InputError, match=cause):
        read_sound(name, HERE.joinpath, loops=True)


@pytest.mark.parametrize("has_a_card", [False, True])
def test_what_is_played_is_recorded(tmp_path, has_a_card):
    file, mixer = tmp_path / "mix.wav", playing(sine(300, 1.0))
    with closing(Output(file, play=has_a_card, backends=[miniaudio.Backend.NULL])) as output:
        output.mixer = mixer
        assert output.has_a_card == has_a_card
        for _ in range(30):
            output.advance(1 / 60)
            time.sleep(0.02 * has_a_card)
    with wave.open(str(file)) as recording:
        samples = np.frombuffer(recording.readframes(10 * RATE), "<i2").reshape(-1, 2)
    assert has_a_card or len(samples) == RATE // 2
    assert peak_hertz(samples[:, 0]) == pytest.approx(300, rel=0.02)
