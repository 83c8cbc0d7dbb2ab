"""`RAILSIM_NEW_REFERENCES=1` writes the reference images anew. Look at them before a commit."""

import gc
import io
import os
from contextlib import closing
from dataclasses import fields, replace
from datetime import UTC, datetime
from pathlib import Path

import moderngl
import numpy as np
import pytest
from PIL import Image
from stage import line, staged
from yard import PLAIN, placed, yard

from railsim.content.gltf import Texture
from railsim.sim_core.operations.weather import PRESETS, Precipitation, WeatherPreset
from railsim.world_render import AntiAliasing, Camera, Display, Level, Renderer, Upscaling
from railsim.world_render.modelling import block, glowing, paint, plate
from railsim.world_render.scene.almanac import Almanac, direction
from railsim.world_render.scene.daylight import Daylight
from railsim.world_render.scene.frame import Bodies, Headlight
from railsim.world_render.scene.lightning import Strike
from railsim.world_render.scene.mesh import Mesh, Placed

SIZE = (192, 128)
REFERENCES = Path(__file__).parent / "references"
FULL = replace(PLAIN, bloom=True, volumetric_clouds=True, mist=True, shadow_quality=Level.Medium)
BEAM = Headlight(np.array([0.0, 0.0, -1.0]), np.array([0.0, 0.0, -1.0]))
LAMP = np.array([[5.5, 0.9, -13.5, 12.0, 2.0, 1.6, 1.0]], np.float32)
SCENES = {
    "noon": lambda: yard("Cloudy", drift=np.array([9000.0, 0.0, 0.0])),
    "sunset": lambda: yard("Cloudy", sun=(340, 2)),
    "night": lambda: yard(sun=(120, -30), moon=(15, 22), headlight=BEAM, lamps=[LAMP]),
    "mist": lambda: yard(sun=(5, 9), mist=0.9),
    "rain": lambda: yard("Rain", wetness=1.0),
    "snow": lambda: yard("Snow", snow_cover=1.0),
    "lightning": lambda: yard("Thunderstorm", sun=(0, -9), strike=Strike(0, 10.0, 1200.0)),
    "sheet": lambda: yard("Cloudy"),
}


@pytest.fixture(scope="module")
def display(open_gl):
    with closing(Display(SIZE)) as display:
        yield display


@pytest.fixture(scope="module")
def shot(display):
    """One renderer takes every picture, so each change of quality is made on the way."""
    with closing(Renderer(display.device, PLAIN)) as renderer:

        def take(frame, quality=PLAIN, **changes):
            renderer.quality = replace(quality, **changes)
            renderer.draw(frame, display.output, SIZE)
            assert display.device.context.error == "GL_NO_ERROR"
            return np.asarray(display.picture()).astype(int)

        yield take


def blocks(picture):
    """Means of 4 by 4 pixels, which drivers agree on where they differ about single ones."""
    return picture.reshape(SIZE[1] // 4, 4, SIZE[0] // 4, 4, 3).mean(axis=(1, 3))


@pytest.mark.parametrize("name", SCENES)
def test_the_yard_looks_like_its_reference(shot, tmp_path, name):
    picture = shot(SCENES[name](), PLAIN if name == "sheet" else FULL)
    file = REFERENCES / f"{name}.png"
    if os.environ.get("RAILSIM_NEW_REFERENCES"):
        Image.fromarray(picture.astype(np.uint8)).save(file, optimize=True)
    reference = np.asarray(Image.open(file)).astype(int)
    Image.fromarray(np.hstack([reference, picture]).astype(np.uint8)).save(tmp_path / file.name)
    errors = np.abs(blocks(picture) - blocks(reference))
    assert errors.mean() < 1.0, f"compare them in {tmp_path}"
    assert np.quantile(errors, 0.995) < 10, f"compare them in {tmp_path}"


def skyward(bearing, elevation, field_of_view):
    eye = np.array([0.0, 2.0, 0.0])
    return Camera.looking_at(eye, eye + direction(bearing, elevation), field_of_view=field_of_view)


def test_the_pole_star_is_drawn_due_north_at_the_latitude(shot):
    almanac = Almanac.at(datetime(2026, 1, 18, 23, tzinfo=UTC), 52.0, 10.0)
    camera = skyward(0, 52, field_of_view=12.8)
    light = Daylight.under(almanac, cloud_cover=0.0, sight=40_000.0)
    picture = shot(yard(camera=camera, daylight=light)).sum(axis=2)
    row, column = np.unravel_index(picture.argmax(), picture.shape)
    assert np.hypot(row - 63.5, column - 95.5) / 10 == pytest.approx(0.63, abs=0.12)


@pytest.mark.parametrize(("sun_bearing", "lit_side"), [(270, 1), (90, -1)])
def test_a_half_moon_is_lit_on_the_side_of_the_sun(shot, sun_bearing, lit_side):
    camera = skyward(180, 30, field_of_view=3.0)
    almanac = Almanac((sun_bearing, -12), (180, 30), np.eye(3)[[0, 2, 1]])
    light = Daylight.under(almanac, cloud_cover=0.0, sight=40_000.0)
    picture = shot(yard(camera=camera, daylight=light))
    dark, lit = [picture[58:70, side].mean() for side in np.s_[76:86, 106:116]][::lit_side]
    assert lit > 3 * dark


def test_no_rain_falls_underground(shot):
    rain = yard("Storm")
    dry = replace(rain, weather=replace(rain.weather, precipitation=Precipitation.None_))
    assert (shot(rain) != shot(dry)).mean() > 0.1
    assert (shot(replace(rain, underground=1.0)) == shot(replace(dry, underground=1.0))).all()


@pytest.mark.parametrize(
    ("bump", "towards", "away"),
    [((218, 128, 218), (120, 20), (240, 20)), ((128, 218, 218), (180, 60), None)],
)
def test_a_normal_map_tilts_a_wall_to_the_right_with_red_and_up_with_green(
    shot, bump, towards, away
):
    def wall(colour, sun):
        Image.new("RGB", (2, 2), colour).save(file := io.BytesIO(), "PNG")
        material = replace(paint("#808080", 1.0), normal_texture=Texture(file.getvalue()))
        [part] = plate(20, 20, material).primitives
        part = replace(part, uvs=part.positions[:, :2] * (1, -1))
        mesh = Mesh.of([Placed(part)])
        return shot(replace(facing(mesh), daylight=Daylight.of(*sun, cloud_cover=0.0)))[64, 96, 1]

    assert wall(bump, towards) > 1.1 * wall((128, 128, 255), towards)
    assert not away or wall(bump, away) < 0.8 * wall((128, 128, 255), away)


def test_a_vault_keeps_falling_and_lying_snow_off(shot):
    tunnel = "structures: [(kind: Tunnel, edge: 0, s: 1000.0, length: 200.0)]"
    with staged(line(more=tunnel)) as stage:
        views = [stage.camera(s, (0, 2.5, 0), (0, 0, -5)) for s in (960, 1006)]
        outside, inside = (stage.frame(camera, wait=True) for camera in views)
    snowing = replace(PRESETS[WeatherPreset.Snow], cloud_base=inside.weather.cloud_base)

    def whitened(frame):
        white = shot(replace(frame, weather=snowing, snow_cover=1.0), shadows=False)
        return (white - shot(frame, shadows=False) > 40).any(axis=2).mean()

    assert inside.underground == 0
    assert whitened(outside) > 0.5
    assert whitened(inside) < 0.002


def test_a_wet_road_mirrors_a_wall_and_a_dry_one_does_not(shot):
    ends = "(lat: 52.005, lon: 10.0005), (lat: 52.012, lon: 10.0005)"
    with staged(line(more=f"roads: [(points: [{ends}], width: 12.0)]")) as stage:
        eye = stage.camera(1000, (34.3, 0, 0), (0, 0, 0)).position
        eye[1] = stage.world.ground_height(eye) + 1.7
        frame = stage.frame(Camera.looking_at(eye, np.add(eye, (0, 0, -1))), wait=True)
    wall = block((-4, -3, -21), (4, 4, -20), glowing("#ff0000"))
    frame.models.append(placed(Mesh.of_shape(wall), (0, 0, 0)))
    wet, dry = (shot(replace(frame, wetness=each), FULL)[84:92, 90:102] for each in (1.0, 0.0))
    assert wet[..., 0].mean() > 1.4 * wet[..., 1].mean()
    assert dry[..., 0].mean() < 1.15 * dry[..., 1].mean()


def test_among_a_hundred_lamps_the_nearest_still_gives_light(shot):
    row = LAMP + np.outer(np.arange(99, -1, -1), [0, 0, -30, 0, 0, 0, 0]).astype(np.float32)
    none, one, all_ = (shot(yard(sun=(0, -30), lamps=lamps)) for lamps in ([], [LAMP], [row]))
    under = np.s_[98:106, 140:160]
    assert one[under].mean() > 2 * none[under].mean()
    assert all_[under].mean() == pytest.approx(one[under].mean(), abs=1)


def finely(display, frame):
    """With 16 pixels for each, averaged."""
    size, context = (4 * SIZE[0], 4 * SIZE[1]), display.device.context
    output = context.framebuffer([context.renderbuffer(size)])
    with closing(Renderer(display.device, PLAIN)) as renderer:
        renderer.draw(frame, output, size)
    picture = Image.frombytes("RGB", size, output.read()).reduce(4)
    return np.asarray(picture)[::-1].astype(int)


def board(tilt=12.0):
    """Chequered and askew, in greys so close that it is all one how they are averaged."""
    squares = [
        block((x, y, 0), (x + 1, y + 1, 0.01), paint("#787878" if (x + y) % 2 else "#585858"))
        for x in range(-7, 7)
        for y in range(-6, 6)
    ]
    return Mesh.of_shape(sum(squares[1:], squares[0]).turned((0, 0, 1), tilt))


def facing(mesh, eye_x=0.0, board_x=0.0, **more):
    camera = Camera.looking_at((eye_x, 2.6, 0), (eye_x, 2.6, -1))
    models = [placed(mesh, (board_x - eye_x, 0, -8))]
    return yard(sun=(180, 30), camera=camera, models=models, **more)


def error(picture, truth):
    return np.sqrt(((picture - truth) ** 2).mean())


def test_every_way_of_smoothing_comes_nearer_to_a_finely_drawn_picture(display, shot):
    frame = facing(board())
    truth = finely(display, frame)
    jagged = error(shot(frame), truth)
    for smoothing in (AntiAliasing.Fxaa, AntiAliasing.Smaa, AntiAliasing.Msaa):
        assert error(shot(frame, anti_aliasing=smoothing), truth) < 0.7 * jagged, smoothing


@pytest.mark.parametrize("speed", [0.0, 0.13])
def test_the_upscaler_gathers_detail_that_no_single_frame_has(display, shot, speed):
    mesh, small = board(), replace(PLAIN, upscaling=Upscaling.Fsr, upscaling_quality=Level.Low)
    frames = [facing(mesh, eye_x=speed * (count - 11)) for count in range(12)]
    truth = finely(display, frames[-1])
    shot(frames[-1])
    single = error(shot(frames[-1], small), truth)
    shot(frames[-1])
    gathered = [shot(frame, small) for frame in frames][-1]
    assert error(gathered, truth) < 0.7 * single


def test_the_upscaler_keeps_a_vehicle_sharp_that_the_camera_travels_with(display, shot):
    mesh, small = board(), replace(PLAIN, upscaling=Upscaling.Fsr, upscaling_quality=Level.Low)
    truth, inside = finely(display, facing(mesh)), np.s_[30:98, 75:117]

    def ride(is_vehicle):
        shot(facing(mesh))
        for x in np.arange(-11, 1) * 0.13:
            body = np.eye(4)[None]
            body[0, :3, 3] = x, 0, -8
            bodies = Bodies(np.array([3]), body, np.array([4.0])) if is_vehicle else None
            picture = shot(facing(mesh, x, x, bodies=bodies), small)
        return error(picture[inside], truth[inside])

    assert ride(is_vehicle=True) < 0.7 * ride(is_vehicle=False)


def test_every_setting_changes_the_very_next_picture(shot):
    frame = yard("Cloudy", sun=(60, 12), mist=0.7, drift=np.array([9000.0, 0.0, 0.0]))
    steps = {
        "view_distance": 100.0,
        "bloom": True,
        "shadow_quality": Level.Medium,
        "volumetric_clouds": True,
        "mist": True,
        "mist_quality": Level.Low,
        "anti_aliasing": AntiAliasing.Fxaa,
        "aa_quality": Level.Low,
        "upscaling": Upscaling.Fsr,
        "upscaling_quality": Level.Low,
        "shadows": False,
    }
    # The yard has no ground textures: see the next test.
    assert {*steps, "texture_quality"} == {field.name for field in fields(PLAIN)}
    quality, before = PLAIN, shot(frame)
    for name, value in steps.items():
        quality = replace(quality, **{name: value})
        after = shot(frame, quality)
        assert (after != before).mean() > 0.005, name
        before = after


def test_ground_textures_shrink_with_their_setting_and_come_back(display, shot):
    device = display.device
    stripes = np.tile(np.array([0, 255], np.uint8), 512 * 256)
    texture = device.as_ground(device.context.texture((512, 512), 1, stripes))
    program = device.context.program(
        "#version 330\nuniform sampler2D map; out float width;"
        "void main() { width = float(textureSize(map, 0).x); }",
        varyings=["width"],
    )
    widths, result = [], device.context.buffer(reserve=4)
    for level in (Level.Low, Level.Medium, Level.High):
        shot(yard(), texture_quality=level)
        texture.use(0)
        device.context.vertex_array(program, []).transform(result, mode=0, vertices=1)
        widths.append(np.frombuffer(result.read(), np.float32)[0])
    assert widths == [128, 256, 512]


def test_a_closed_renderer_leaves_nothing_on_the_graphics_card(display):
    def held():
        kinds = (moderngl.Texture, moderngl.Framebuffer, moderngl.Program, moderngl.VertexArray)
        return sum(type(each) in kinds for each in gc.get_objects())

    frame = yard()
    gc.collect()
    before = held()
    with closing(Renderer(display.device, FULL)) as renderer:
        renderer.draw(frame, display.output, SIZE)
        assert held() > before + 20
    assert held() <= before
    assert not display.device.context.objects
