import tomllib

import pytest

from railsim.app.game.bindings import Action, Lever
from railsim.app.game.keymap import Keymap
from railsim.app.game.settings import OPTIONS, HudStep, Settings
from railsim.schema import InputError
from railsim.world_render import AntiAliasing, Quality


@pytest.fixture
def file(tmp_path, speak):
    return tmp_path / "new" / "settings.toml"


def opened(file, text=None, encoding="utf-8"):
    if text is not None:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text.encode(encoding))
    return Settings(file, Keymap(), Quality())


def test_every_step_of_every_option_comes_back_from_the_file(file):
    settings = opened(file)
    for key, option in OPTIONS.items():
        for value in (*option.steps[:3], option.steps[-1]):
            settings.set(key, value)
            assert opened(file)[key] == value
    assert opened(file).problems == []


def test_a_file_of_format_1_opens_whole(file):
    text = """version = 1
        [graphics]
        view_distance = 2750
        anti_aliasing = "Smaa"
        shadows = false
        [gameplay]
        hud = "Reduced"
        language = "de"
        [controls]
        binds = ["throttle-up KeyZ North", "lever-brake-valve RightTrigger2", "horn - -"]
    """
    settings = opened(file, text)
    assert settings.problems == []
    assert settings.quality == Quality(2750.0, shadows=False, anti_aliasing=AntiAliasing.Smaa)
    assert (settings["hud"], settings["language"]) == (HudStep.Reduced, "de")
    keymap = settings.keymap
    assert keymap.action_of_key("KeyZ") == keymap.on_the_pad("North") == Action.ThrottleUp
    assert keymap.pad[Lever.BrakeValve] == "RightTrigger2"
    assert keymap.label(Action.Horn) == keymap.label(Action.BrakeFill) == "not bound"


@pytest.mark.parametrize(
    "line",
    [
        "view_distance = 50",
        "view_distance = nan",
        "view_distance = true",
        "view_distance = 2,000",
        'view_distance = "far',
        "view_distance = [1,",
        "view_distanse = 2000",
        "shadows = true",
        'upscaling = "Dlss"',
        "[graphics",
        "\x01",
    ],
)
def test_a_bad_key_falls_back_alone_and_is_named(file, line):
    settings = opened(file, f"[graphics]\nshadows = false\n{line}\nbloom = false\n")
    assert settings.quality == Quality(shadows=False, bloom=False)
    (problem,) = settings.problems
    assert str(file) in problem


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_writing_keeps_comments_unknown_keys_and_broken_lines(file, encoding):
    text = (
        "# Für mich\r\n[graphics]\r\nbloom = false # too bright\r\nray_tracing = 3\r\nmist = ja\r\n"
    )
    opened(file, text, encoding).set("bloom", True)
    written = file.read_text("utf-8")
    assert tomllib.loads(written) == {"version": 1, "graphics": {"bloom": True, "ray_tracing": 3}}
    assert all(kept in written for kept in ("# Für mich", "# too bright", "# mist = ja"))


def test_only_rebound_rows_are_written_and_foreign_ones_survive(file):
    settings = opened(file, '[controls]\nbinds = ["whistle KeyH -"]')
    assert settings.keymap.bind(Action.Horn, "KeyW") == Action.ThrottleUp
    settings.store_bindings()
    rows = tomllib.loads(file.read_text())["controls"]["binds"]
    assert rows == ["whistle KeyH -", "throttle-up - DPadUp", "horn KeyW South"]
    assert opened(file).keymap.keys == settings.keymap.keys


def test_a_setting_that_cannot_be_stored_still_holds(file):
    file.parent.touch()
    settings = opened(file)
    with pytest.raises(InputError, match=r"settings\.toml"):
        settings.set("bloom", False)
    assert not settings.quality.bloom
