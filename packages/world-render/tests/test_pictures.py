from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from stage import MIDNIGHT, NOON, SMALL, line, staged

from railsim.content.gltf import load_model
from railsim.sim_core import Input
from railsim.sim_core.signalling import Aspect, Lamps
from railsim.track_model import TrackPosition
from railsim.world_render import AntiAliasing, Camera, Display, Frame, Renderer, colour
from railsim.world_render.scene.daylight import Daylight
from railsim.world_render.scene.rig import Rig

SIZE = (240, 160)


@pytest.fixture(scope="module")
def display(open_gl):
    with closing(Display(SIZE)) as display:
        yield display


@pytest.fixture(scope="module")
def paint(display):
    renderer = Renderer(display.device, SMALL)

    def draw(frame, using=renderer):
        using.draw(frame, display.output, SIZE)
        assert display.device.context.error == "GL_NO_ERROR"
        return np.asarray(display.picture()).astype(int)

    return draw


def with_locomotive(stage):
    return stage.simulation.add_train(
        [stage.mods.vehicle("builtin:br101")], TrackPosition(0, 1009.55)
    )


@pytest.mark.parametrize("smoothing", [AntiAliasing.Off, AntiAliasing.Msaa])
@pytest.mark.parametrize("reversed_depth", [True, False])
def test_a_red_locomotive_stands_between_blue_sky_and_green_ground(
    display, paint, monkeypatch, smoothing, reversed_depth
):
    if not reversed_depth:
        monkeypatch.setattr(display.device.context, "_extensions", set())
    with staged(line()) as stage:
        with_locomotive(stage)
        frame = stage.frame(stage.camera(1000, (14, 2.5, 0), (0, 2.5, 0)), wait=True)
    picture = paint(frame, Renderer(display.device, replace(SMALL, anti_aliasing=smoothing)))
    sky, body, ground = (
        picture[rows, 100:140].mean(axis=(0, 1)) for rows in np.s_[:12, 72:86, 150:]
    )
    assert (sky.argmax(), body.argmax(), ground.argmax()) == (2, 0, 1)
    assert body[0] > 3 * body[1]


def test_a_locomotive_casts_its_shadow_away_from_the_sun(paint):
    with staged(line()) as stage:
        camera = stage.camera(1000, (0, 22, 0.01), (0, 0, 0))
        empty = stage.frame(camera, wait=True)
        with_locomotive(stage)
        frame = stage.frame(camera, wait=True)
    empty.daylight = frame.daylight = Daylight.of(90, 45, cloud_cover=0.0)
    before, after = paint(empty), paint(frame)
    west, east = np.s_[60:100, 90:100], np.s_[60:100, 140:150]
    assert after[west].mean() < 0.7 * before[west].mean()
    assert after[east].mean() == pytest.approx(before[east].mean(), abs=1)


def test_at_night_headlights_light_the_track_and_a_far_signal_shines(paint):
    signal = "devices: [(kind: Signal, edge: 0, s: 1700.0)], signals: [(device: 0, kind: Main)]"
    new_moon = MIDNIGHT.replace(month=11, day=9)  # and no snow yet
    with staged(line(more=signal)) as stage:
        train = with_locomotive(stage)
        stage.simulation.interlocking.override_aspect(0, Aspect(), Lamps(("red",)))
        camera = stage.camera(1010, (0, 3, 0), (0, 3, -100))
        lit = paint(stage.frame(camera, new_moon, occupied=train, wait=True))
        train.set_control(Input.Headlights, 0)
        dark = paint(stage.frame(camera, new_moon, occupied=train, wait=True))
        day = paint(stage.frame(camera, NOON, occupied=train, wait=True))
    track = np.s_[92:105, 112:128]
    assert lit[track].mean() > 3 * dark[track].mean()
    assert day.mean() > 4 * dark.mean()
    redness = dark[..., 0] - dark[..., 1]
    assert redness.max() > 100
    assert np.unravel_index(redness.argmax(), redness.shape) == pytest.approx((79.5, 120), abs=1.5)


def test_every_khronos_sample_can_be_drawn(paint, reference_data):
    paths = sorted((reference_data / "gltf").rglob("*.gl*"))
    assert len(paths) == 13
    for path in paths:
        rig = Rig(load_model(path), [])
        corners = rig.mesh.geometry.vertices[:, :3]
        middle, size = corners.mean(axis=0), np.ptp(corners, axis=0).max()
        frame = Frame(
            Camera.looking_at(middle + np.array([0.2, 0.2, 1.5]) * size, middle),
            Daylight.of(180, 45),
        )
        empty = paint(frame)
        rig.draw(frame, np.eye(4)[None], np.zeros((1, 0)))
        assert (np.abs(paint(frame) - empty).max(axis=2) > 12).mean() > 0.005, path.name


def test_the_canvas_scales_with_the_picture_and_draws_text_as_it_is(display):
    canvas, white = display.canvas, colour("#ffffff")
    display.output.use()
    canvas.begin(SIZE)
    canvas.rectangle(0, 0, canvas.width, canvas.height, colour("#000000"))
    canvas.rectangle(0, 0, canvas.width / 2, canvas.height / 4, colour("#ff8000"))
    width = canvas.text(0, 600, "a##b %s", 200, white)
    short = canvas.shortened("Musterstadt Hauptbahnhof", 20, 100)
    assert canvas.text_width(short, 20) <= 100
    assert canvas.wrapped("one two three", 20, 80) == ["one two", "three"]
    canvas.end()
    picture = np.asarray(display.picture())
    assert (picture[1:39, 1:119] == (255, 128, 0)).all()
    assert not picture[:80, 122:].any()
    last_column = np.flatnonzero(picture[80:].any(axis=(0, 2))).max()
    assert last_column == pytest.approx(width * SIZE[0] / 1280, abs=4)
    assert (short[-1], width > 500) == ("…", True)


def test_an_array_sent_in_slices_arrives_whole(display):
    array, uploads = np.arange(3000, dtype=np.float32).reshape(-1, 3), display.device.uploads
    for up_to in (1001, 7002):
        uploads.send(array, up_to)
    assert uploads.whole(array).read() == array.tobytes()


def test_daylight_shows_through_a_tunnel_whose_portals_are_in_a_hill(paint):
    # It passes under a border between tiles, where their skirts hang.
    tunnel = """structures: [(kind: Tunnel, edge: 0, s: 980.0, length: 40.0)],
        terrain: [(lat: 52.009, lon: 10.0, radius: 150.0, edit: Raise(25.0))]"""
    with staged(line(more=tunnel)) as stage:
        picture = paint(stage.frame(stage.camera(962, (0.9, 3, 0), (0.9, 3, -1)), wait=True))
    sky, vault = (picture[rows, 114:119].mean(axis=(0, 1)) for rows in np.s_[71:75, 52:60])
    assert sky.argmax() == 2
    assert vault.max() < sky.max() / 2
