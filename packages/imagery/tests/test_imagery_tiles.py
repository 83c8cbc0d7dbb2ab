import io
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing

import numpy as np
import pytest
import rasterio
from msgspec.structs import replace
from PIL import Image
from pyproj import Transformer

from railsim.content import FileError, dumps, loads
from railsim.imagery import (
    CacheSettings,
    Fixed,
    GeoTiff,
    ImageFormat,
    ImageryConfig,
    PlaceSearch,
    Provider,
    Quad,
    RequestSettings,
    Resolution,
    Template,
    TileKey,
    TileStore,
    Wms,
    picture_of,
    place_of,
    resolution,
    share_of,
    zoom_for,
)
from railsim.web import WebError

KEY = TileKey(3, 4, 2)


def png(colour="red", size=(256, 256), kind="PNG"):
    stream = io.BytesIO()
    Image.new("RGB", size, colour).save(stream, kind)
    return stream.getvalue()


def provider_at(server, template="/{z}/{x}/{y}", **more):
    return Provider(id="own", name="Own", url=Template(server.address + template), **more)


def cached(folder):
    return sorted(path for path in (folder / "cache").rglob("*") if path.is_file())


@pytest.fixture
def store(tmp_path):
    with ExitStack() as stack:

        def make(retries=0, parallel=4, **cache):
            request = RequestSettings(retries=retries, parallel=parallel)
            config = ImageryConfig(cache=CacheSettings(**cache), request=request)
            return stack.enter_context(closing(TileStore(config, tmp_path, back_off=0)))

        yield make


def test_web_mercator_agrees_with_proj():
    east, north = Transformer.from_crs(4326, 3857).transform(51.5367, 9.9267)
    x, y = share_of(51.5367, 9.9267)
    assert place_of(x, y) == pytest.approx((51.5367, 9.9267), abs=1e-10)
    west, south, *far = TileKey(24, int(x * 2**24), int(y * 2**24)).bounds
    assert west <= east <= far[0]
    assert south <= north <= far[1]
    assert resolution(0, 0.0) == pytest.approx(156_543.034)


def test_the_zoom_is_the_lowest_that_is_fine_enough_within_the_provider_s_range():
    provider = Provider(id="a", name="", url=Template(""), min_zoom=10)
    # At 51° a pixel of level 17 is 0.75 m, and one of level 18 is 0.38 m.
    wishes = Resolution(0.76), Resolution(0.5), Resolution(0.01), Fixed(2)
    assert [zoom_for(wish, provider, 51.0) for wish in wishes] == [17, 18, 19, 10]


def test_every_placeholder_of_a_template_is_filled(serve, store):
    server = serve(lambda _: png())
    template = "/{s}/{z}/{x}/{y}/{-y}?key={key}"
    provider = provider_at(server, template, subdomains=tuple("abcd"), api_key="a&b")
    assert store().request(provider, KEY).result().getpixel((0, 0)) == (255, 0, 0, 255)
    assert (server.requests[0].path, server.requests[0].query) == ("/c/3/4/2/5", {"key": "a&b"})


def test_a_wms_is_asked_for_the_tile_s_box(serve, store, tmp_path):
    server = serve(lambda _: png(size=(512, 512), kind="JPEG"))
    source = Wms(endpoint=server.address, layers="dop", extra=(("TRANSPARENT", "FALSE"),))
    provider = Provider(id="dop", name="", url=source, tile_size=512, format=ImageFormat.Jpeg)
    assert store().request(provider, TileKey(1, 1, 0)).result().size == (512, 512)
    assert server.requests[0].query == {
        "SERVICE": "WMS", "REQUEST": "GetMap", "VERSION": "1.3.0", "LAYERS": "dop", "STYLES": "",
        "FORMAT": "image/jpeg", "WIDTH": "512", "HEIGHT": "512", "CRS": "EPSG:3857",
        "BBOX": "0.0000,0.0000,20037508.3430,20037508.3430", "TRANSPARENT": "FALSE",
    }  # fmt: skip
    assert cached(tmp_path) == [tmp_path / "cache/imagery/dop/1/1/0.jpg"]


def test_tiles_are_fetched_side_by_side_while_the_caller_goes_on(serve, store):
    together, go = threading.Barrier(3), threading.Event()

    def answer(_):
        together.wait(10)
        go.wait(10)
        return png()

    server, tiles = serve(answer), store(parallel=3)
    futures = [tiles.request(provider_at(server), TileKey(5, x % 6, 0)) for x in range(12)]
    assert not any(future.done() for future in futures)
    go.set()
    assert all(future.result() for future in futures)
    assert len(server.requests) == 6


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (b"<html><h1>Quota exceeded</h1></html>", "no picture: Quota exceeded"),
        (b"", "no picture"),
        (png()[:-300], "damaged"),
        (png(kind="JPEG")[:-300], "damaged"),
        (png(size=(300, 40)), "300 × 40"),
        ((404, png(), {}), "404"),
        ((503, b"", {}), "503"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rubbish_is_never_cached_and_is_asked_for_again_only_on_retry(
    serve, store, tmp_path, reply, reason
):
    replies = [reply, png()]
    provider, tiles = provider_at(serve(lambda _: replies.pop(0))), store()
    assert [tiles.request(provider, KEY).result() for _ in range(2)] == [None, None]
    assert reason in tiles.statistics.problem
    assert (tiles.statistics.failed, cached(tmp_path)) == (1, [])
    tiles.retry()
    assert tiles.request(provider, KEY).result()


def test_a_provider_that_keeps_failing_is_left_alone(serve, store):
    server, tiles = serve(lambda _: (500, b"", {})), store(parallel=1)
    for x in range(40):
        tiles.request(provider_at(server), TileKey(9, x, 0)).result()
    assert (len(server.requests), tiles.statistics.failed) == (12, 40)


def test_the_cache_stays_within_its_budget_and_the_oldest_go_first(serve, store, tmp_path):
    provider, budget = provider_at(serve(lambda _: png())), 3 * len(png()) + 10
    tiles = store(max_bytes=budget, memory_tiles=1)
    for y in range(7):
        tiles.request(provider, TileKey(4, 0, y)).result()
        assert sum(path.stat().st_size for path in cached(tmp_path)) <= budget
    assert [path.stem for path in cached(tmp_path)] == ["4", "5", "6"]
    assert (tiles.statistics.evictions, tiles.statistics.disk_bytes) == (4, budget - 10)


def test_offline_shows_what_is_cached_however_old_and_asks_nothing(serve, store, tmp_path):
    colours = ["red", "blue"]
    server = serve(lambda _: png(colours.pop(0)) if colours else (500, b"", {}))
    provider = provider_at(server)

    def seen_after_three_days(tiles):
        os.utime(cached(tmp_path)[0], (time.time() - 3 * 86_400,) * 2)
        return tiles.request(provider, KEY).result().getpixel((0, 0))[:3]

    store().request(provider, KEY).result()
    assert seen_after_three_days(store(max_age_days=4)) == (255, 0, 0)
    assert seen_after_three_days(offline := store(max_age_days=2, offline=True)) == (255, 0, 0)
    assert offline.request(provider, TileKey(3, 0, 0)).result() is None
    assert len(server.requests) == 1
    assert seen_after_three_days(store(max_age_days=2)) == (0, 0, 255)
    # The server has failed since, and an old tile is better than none.
    assert seen_after_three_days(store(max_age_days=2)) == (0, 0, 255)
    assert len(server.requests) == 3


def test_a_damaged_file_in_the_cache_is_fetched_anew(serve, store, tmp_path):
    provider = provider_at(serve(lambda _: png()))
    store().request(provider, KEY).result()
    cached(tmp_path)[0].write_bytes(png()[:100])
    assert store().request(provider, KEY).result()
    assert cached(tmp_path)[0].read_bytes() == png()


def test_clearing_deletes_tiles_and_nothing_else(serve, store, tmp_path):
    provider, tiles = provider_at(serve(lambda _: png())), store(parallel=1)
    tiles.request(provider, KEY).result()
    own = tmp_path / "cache/imagery/photos/2024/may/1.png"
    own.parent.mkdir(parents=True)
    own.write_bytes(png())
    tiles.clear()
    tiles.offline = True
    tiles.request(provider, TileKey(0, 0, 0)).result()
    assert cached(tmp_path) == [own]


def test_a_cache_that_cannot_be_written_still_shows_the_tile(serve, store, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    tiles = store()
    assert tiles.request(provider_at(serve(lambda _: png())), KEY).result()
    assert "cannot write to the cache" in tiles.statistics.problem


def test_a_killed_process_leaves_a_usable_cache(serve, store, tmp_path):
    noise, busy = io.BytesIO(), threading.Event()
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (256, 256, 3), np.uint8)).save(
        noise, "PNG"
    )
    server = serve(lambda _: (len(server.requests) > 30 and busy.set(), noise.getvalue())[1])
    program = f"""
import pathlib, time
from railsim.imagery import *
store = TileStore(ImageryConfig(), pathlib.Path({str(tmp_path)!r}))
own = Provider(id="own", name="", url=Template("{server.address}/{{z}}/{{x}}/{{y}}"))
[store.request(own, TileKey(12, 0, y)) for y in range(2000)]
time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        assert busy.wait(60)
        process.kill()
    whole = [path for path in cached(tmp_path) if path.suffix == ".png"]
    assert len(whole) > 20
    assert all(path.read_bytes() == noise.getvalue() for path in whole)
    tiles = store(offline=True)
    keys = [TileKey(12, 0, int(path.stem)) for path in whole]
    assert all(tiles.request(provider_at(server), key).result() for key in keys)


def write_orthophoto(path, **profile):
    """100 m of green in UTM, with a white square whose middle is 30 m east and 20 m south."""
    pixels = np.zeros((3, 500, 500), np.uint8)
    pixels[1], pixels[:, 95:105, 145:155] = 120, 250
    place = {"crs": "EPSG:25832", "transform": rasterio.Affine(0.2, 0, 700_000, 0, -0.2, 5_700_000)}
    shape = {"width": 500, "height": 500, "count": 3, "dtype": "uint8"}
    with rasterio.open(path, "w", **shape, **place | profile) as file:
        file.write(pixels)


def test_an_orthophoto_appears_where_it_lies(store, tmp_path):
    write_orthophoto(tmp_path / "dop.tif", nodata=0)
    degrees = Transformer.from_crs(25832, 4326).transform
    corners = (699_950, 5_700_050), (700_150, 5_700_050), (699_950, 5_699_850)
    provider = Provider(id="local", name="", url=GeoTiff("dop.tif"))
    quad = Quad(*(degrees(*corner) for corner in corners))
    pixels, waiting = picture_of(store(offline=True), provider, 19, quad, (400, 400))
    rows, columns = np.nonzero(pixels[..., 0] > 125)
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx((160, 140), abs=0.3)
    assert pixels[..., 3].mean() / 255 == pytest.approx(0.25, abs=0.005)
    assert (waiting, pixels[200, 200].tolist()) == (0, [0, 120, 0, 255])


def test_a_picture_that_is_no_orthophoto_says_why(store, tmp_path):
    write_orthophoto(tmp_path / "nowhere.tif", crs=None)
    (tmp_path / "text.tif").write_text("hello")
    reasons = {"nowhere": "coordinate system", "text": "no GeoTIFF", "absent": "no such file"}
    for name, reason in reasons.items():
        tiles, provider = store(), Provider(id="a", name="", url=GeoTiff(f"{name}.tif"))
        assert tiles.request(provider, KEY).result() is None
        assert f"{name}.tif" in tiles.statistics.problem
        assert reason in tiles.statistics.problem


def test_places_are_searched_at_most_once_a_second_and_never_twice(serve):
    hit = {"display_name": "Göttingen, Bahnhof", "lat": "51.5367", "lon": "9.9267"}
    server = serve(
        lambda request: json.dumps([hit]).encode() if "G" in request.query["q"] else b"<p>"
    )
    search, began = PlaceSearch(ImageryConfig(place_search=server.address)), time.monotonic()
    for text in ("Göttingen Bahnhof", " Göttingen  Bahnhof"):
        assert search.find(text) == [("Göttingen, Bahnhof", 51.5367, 9.9267)]
    with pytest.raises(WebError, match="other than places"):
        search.find("nowhere")
    assert len(server.requests) == 2
    assert server.requests[1].time - began >= 1


def test_a_new_file_states_every_key_and_reads_back():
    text = dumps(ImageryConfig(), complete=True)
    assert all(f"{key}:" in text for key in ("opacity", "max_age_days", "retries", "height_offset"))
    assert loads(text, ImageryConfig) == ImageryConfig()
    assert replace(ImageryConfig(), active="gone").provider.id == "esri_world_imagery"


def test_a_provider_s_id_cannot_lead_out_of_the_cache():
    with pytest.raises(FileError, match="names a folder"):
        loads('(providers: [(id: "../up", name: "", url: Template(""))])', ImageryConfig)
