import wave
from pathlib import Path

import pytest
from msgspec.structs import replace

from railsim.content import dumps, loads
from railsim.mod_runtime import check_mods, load_mods
from railsim.sim_core.vehicle.model import Display
from railsim.sim_core.vehicle.sound import Sound


@pytest.fixture(scope="module")
def vehicles():
    return load_mods([]).vehicles


@pytest.fixture
def check(write_mod, vehicles):
    def notes_on(*, sound=None, page="", node="screen_mfa", base="br101"):
        spec, model = vehicles[f"builtin:{base}"], vehicles["builtin:br101"].model
        display = Display(name="main", node=node, html="m/p.html" if page else None)
        sounds = (loads(f'(name: "", {sound})', Sound),) if sound else ()
        spec = replace(spec, sounds=sounds, model=replace(model, displays=(display,)))
        folder = write_mod({"vehicles/v.ron": dumps(spec), "p.html": page})
        return check_mods([folder / "m"], others=[])

    return notes_on


def line_of(note):
    return Path(note.file).read_text(encoding="utf-8").splitlines()[note.line - 1]


def test_check_names_an_unknown_generated_sound(check):
    (note,) = check(sound='file: "synth:hron"')
    assert "there is no sound `synth:hron`; did you mean `horn`?" in note.message
    assert "synth:hron" in line_of(note)


@pytest.mark.parametrize("data", [b"", b"junk", b"OggS" + bytes(24) + b"OpusHead"])
def test_check_names_a_sound_file_of_no_known_format(check, write_mod, data):
    (write_mod({}) / "m" / "s.ogg").write_bytes(data)
    (note,) = check(sound='file: "m/s.ogg"')
    assert "`m/s.ogg` is not a WAV, Ogg Vorbis or FLAC file" in note.message


@pytest.mark.parametrize(("frames", "faults"), [(0, 1), (100, 0)])
def test_check_names_a_wav_only_if_it_is_empty(check, write_mod, frames, faults):
    with wave.open(str(write_mod({}) / "m" / "s.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * frames))
    notes = check(sound='file: "m/s.wav"')
    assert ["`m/s.wav` holds no sound" in note.message for note in notes] == [True] * faults


def test_check_names_a_sound_condition_that_cannot_hold(check):
    sound = 'file: "synth:horn", conditions: [(quantity: Horn, min: 1.0, max: {})]'
    assert check(sound=sound.format(1.0)) == []
    (note,) = check(sound=sound.format(0.0))
    assert "`min` 1 is above `max` 0" in note.message


def test_check_names_a_display_node_that_the_model_lacks(check):
    (note,) = check(node="screen_mfaa")
    assert "has no node `screen_mfaa`; did you mean `screen_mfa`?" in note.message
    assert "screen_mfaa" in line_of(note)


def test_check_names_a_handler_that_throws_on_the_first_tick(check):
    (note,) = check(page="<p>x</p>\n<script>\nonFrame(() => sim.speed.toFixed())</script>")
    assert "p.html:3:1: TypeError" in str(note)


@pytest.mark.parametrize("attribute", ["data-bind", "data-show"])
def test_check_names_a_binding_to_a_value_that_does_not_exist(check, attribute):
    (note,) = check(page=f'<p {attribute}="v_kmhh"></p>')
    assert "p.html: there is no value `v_kmhh` to bind; did you mean `v_kmh`?" in str(note)


@pytest.mark.parametrize("base", ["br101", "coach"])
def test_check_accepts_values_that_are_only_absent_for_now(check, base):
    names = ["value.mfa_v_soll", "lamp.gnt_ue", "ahead.11.arrival", "machine.engine_rpm"]
    page = "".join(f'<p data-bind="{name}"></p>' for name in names)
    script = "onFrame(() => sim.v_kmh.toFixed() + sim['ahead.0.km'].toFixed())"
    assert check(page=f"{page}<script>{script}</script>", base=base) == []
