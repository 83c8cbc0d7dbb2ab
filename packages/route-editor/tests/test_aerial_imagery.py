import json
import threading
import time

import numpy as np
import pytest
from builder import Builder
from survey_office import RED, discs, metres, short_line, tiles_of, write_config

from railsim.content import load_spec, save_spec
from railsim.imagery import CacheSettings, Fixed, ImageryConfig, Resolution
from railsim.route_editor.real_place.extension import RealPlace

MARK = (30.0, 25.0)
PHOTO = tiles_of(discs([MARK], 3.0, RED))


@pytest.fixture
def start(tmp_path, open_gl, speak, kept):
    save_spec(tmp_path / "line.ron", short_line())

    def start(*words):
        user = kept(Builder(tmp_path / "line.ron", *words, size=(1000, 700)))
        user.imagery = user.editor.extension(RealPlace)
        user.press("V")
        user.look_at(0, 0, 150)
        return user

    return start


def red_spot(user):
    """Where the mark is on the screen, and how many pixels it covers."""
    user.settle()
    red, green, blue = np.asarray(user.screenshot(), int).transpose(2, 0, 1)
    rows, columns = np.nonzero((red > 180) & (green < 80) & (blue < 80))
    return (np.array([columns.mean(), rows.mean()]) + 0.5 if len(rows) else None), len(rows)


def test_the_imagery_lies_where_it_belongs_and_follows_its_keys(start, serve, tmp_path):
    user = start("--imagery", write_config(tmp_path, serve(PHOTO)))
    half_a_metre = abs(user.at(0.5, 0)[0] - user.at(0, 0)[0])
    assert red_spot(user)[0] == pytest.approx(user.at(*MARK), abs=half_a_metre)
    assert user.shows("© photo")

    for key in ("Shift+Numpad6", "Numpad6", "Shift+Numpad2"):
        user.press(key)
    assert red_spot(user)[0] == pytest.approx(user.at(35.5, 20), abs=half_a_metre)
    user.press("O")
    assert red_spot(user)[1] == 0
    assert not user.shows("© photo")
    user.press("T")
    assert user.imagery.config.enabled
    assert user.session.camera.is_top_down


def test_keys_change_the_settings_and_f2_keeps_the_author_s_comments(start, serve, tmp_path):
    server = serve(PHOTO)
    file = write_config(tmp_path, server, radius=20.0)
    file.write_text("// mine\n" + file.read_text("utf-8"), "utf-8")
    user = start("--imagery", file)
    for key in ("P", "BracketLeft", "BracketLeft", "BracketRight", "Comma", "Comma", "Period"):
        user.press(key)
    user.settle()
    assert any(request.path.startswith("/osm_standard/17/") for request in server.requests)
    for key in ("Numpad8", "L", "F2"):
        user.press(key)
    saved = load_spec(file, ImageryConfig)
    assert (saved.active, saved.opacity, saved.zoom) == ("osm_standard", 0.9, Fixed(17))
    assert (saved.offset, saved.cache.offline) == ((0, 0.5), True)
    assert file.read_text("utf-8").startswith("// mine\n")

    user.press("Z")
    user.press("Numpad5")
    assert (user.imagery.config.zoom, user.imagery.config.offset) == (Resolution(0.5), (0, 0))
    user.press("F5")
    assert user.imagery.config == saved

    assert list((tmp_path / "cache").rglob("*.png"))
    user.press("C")
    user.click("real-clear")
    wait_until(user, lambda: not list((tmp_path / "cache").rglob("*.png")))


def wait_until(user, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        user.frames()


def test_frames_go_on_while_a_server_hangs_and_rubbish_is_never_shown(start, serve, tmp_path):
    gate, answers = threading.Event(), [lambda request: b"<html>quota exceeded</html>"]
    server = serve(lambda request: gate.wait(60) and answers[-1](request))
    user = start("--imagery", write_config(tmp_path, server))
    wait_until(user, lambda: server.requests)
    user.press("2")
    user.frames(20)
    # The server has answered nothing yet, so no frame can have waited for it.
    assert user.editor.bench.tool.name == "lay"
    assert user.shows("Loading imagery")

    gate.set()
    assert red_spot(user)[1] == 0
    assert user.shows("R tries again")
    assert not list((tmp_path / "cache").rglob("*.png"))
    answers.append(PHOTO)
    user.press("R")
    assert red_spot(user)[1] > 100


def test_a_provider_s_failures_are_forgotten_with_it(start, serve, tmp_path):
    server = serve(lambda request: PHOTO(request) if "osm" in request.path else b"rubbish")
    user = start("--imagery", write_config(tmp_path, server, radius=20.0))
    wait_until(user, lambda: user.imagery.is_ready() and user.shows("R tries again"))
    user.press("P")
    wait_until(user, user.imagery.is_ready)
    user.frames(2)
    assert not user.shows("R tries again")


def test_only_the_nearest_tiles_are_fetched_and_the_cache_keeps_its_budget(start, serve, tmp_path):
    server, cache = serve(PHOTO), CacheSettings(max_bytes=5000)
    user = start(
        "--imagery", write_config(tmp_path, server, radius=5000.0, max_tiles=9, cache=cache)
    )
    assert red_spot(user)[1] > 100
    assert 5 <= len(server.requests) <= 9
    assert 0 < sum(file.stat().st_size for file in (tmp_path / "cache").rglob("*.png")) <= 5000


@pytest.mark.parametrize("is_named", [True, False])
def test_offline_and_a_run_without_a_window_open_no_connection(
    start, serve, tmp_path, monkeypatch, is_named
):
    server = serve(PHOTO)
    file = write_config(tmp_path, server)
    monkeypatch.chdir(tmp_path)
    user = start(*("--imagery", file, "--offline") * is_named)
    assert user.imagery.configs.imagery.path == file
    user.press("L")
    assert user.shows("was started offline")
    user.press("F2")
    user.press("Ctrl+N")
    user.fill("place.query", "Eisenach")
    user.settle()
    assert not server.requests
    assert not load_spec(file, ImageryConfig).cache.offline


def test_l_does_not_go_online_with_the_defaults_that_stand_in_for_a_broken_file(start, tmp_path):
    (tmp_path / "imagery.ron").write_text("(radius: )")
    user = start("--imagery", tmp_path / "imagery.ron")
    # With nothing shown, nothing is asked of a default provider even if this test fails.
    user.press("O")
    user.press("L")
    assert user.shows("stays offline")
    assert user.imagery.store.offline


def test_a_missing_file_is_made_and_a_broken_one_is_left_alone(start, tmp_path):
    file = tmp_path / "new" / "imagery.ron"
    user = start("--imagery", file, "--offline")
    assert load_spec(file, ImageryConfig) == ImageryConfig()
    file.write_text("(opacity: 0.5,\n radius: )")
    user.press("F5")
    assert user.shows("imagery.ron:2:")
    assert user.imagery.config == ImageryConfig()
    user.press("F2")
    assert file.read_text() == "(opacity: 0.5,\n radius: )"


def test_a_new_module_s_anchor_is_searched_for_and_clicked(start, serve, tmp_path):
    hits = [{"display_name": "Luftbildhausen, Thüringen", "lat": "50.901", "lon": "10.302"}]
    server = serve(lambda r: json.dumps(hits).encode() if r.path == "/search" else PHOTO(r))
    user = start("--imagery", write_config(tmp_path, server, enabled=False))

    def searches():
        return [one.query["q"] for one in server.requests if one.path == "/search"]

    user.press("Ctrl+N")
    user.click("new.name")
    user.type("Neu")
    user.click("place.query")
    user.type("Luftbildhausen")
    user.frames(5, 1.0)
    assert searches() == []
    user.press("Enter")
    user.settle()
    assert searches() == ["Luftbildhausen"]
    user.click("place.hit.0")
    wait_until(user, lambda: any("osm_standard/15/" in one.path for one in server.requests))
    wait_until(user, lambda: user.shows("© osm_standard"))
    x, y = user.place("place.map")
    user.click((x + 50, y - 20))
    user.click("route-create")
    # At zoom 15 a pixel is 40,075 km · cos 50.9° / 2²³ = 3.013 m.
    assert metres(user.line.anchor) == pytest.approx((140.7 + 150.6, 111.2 + 60.3), abs=4)
    assert user.line.name == "Neu"
