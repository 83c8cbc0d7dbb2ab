import argparse
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rasterio
from pyproj import Transformer

from railsim.content.elevation import Elevation, mod_sheets, survey_sheets
from railsim.content.elevation.options import add_elevation_options
from railsim.schema import InputError
from railsim.world_coords import from_utm

EAST, NORTH = 389_000, 5_711_000


def slope(east, north):
    return 100 + (east - EAST) / 10 + (north - NORTH) / 50


def xyz(east=EAST, north=NORTH, *, step=100, row="{} {} {}"):
    places = [
        (east + x + 0.5, north + y + 0.5)
        for y in range(0, 1000, step)
        for x in range(0, 1000, step)
    ]
    return "\n".join(row.format(x, y, round(slope(x, y), 2)) for x, y in places) + "\n"


def at(elevation, east, north, zone=32):
    return elevation.heights(*from_utm(east, north, zone))


@pytest.mark.parametrize(
    "text",
    [
        xyz(),
        xyz(row="{},{},{}"),
        xyz(row="{}, {}, {}"),
        xyz(row="{};{};{}"),
        xyz(row="{};{};{}").replace(".", ","),
        xyz(row="{}\t{}\t{}").replace(".", ","),
        xyz().replace(".", ","),
        xyz(row="32{} {} {}"),
        xyz(row='"{}","{}","{}"'),
        "DGM 1, sheet 389\nx;y;z\n\n" + xyz(row="{};{};{};"),
        "\ufeff" + xyz().replace("\n", "\r\n"),
        "\n".join(reversed(xyz().splitlines())),
        "z,y,x\n" + xyz(row="{2},{1},{0}"),
        "Hochwert [m];Rechtswert [m];Höhe [m]\n" + xyz(row="{1};{0};{2}"),
        "Y X Z\n" + xyz(),
    ],
    ids=range(15),
)
def test_xyz_reads_alike_however_it_was_saved(tmp_path, text):
    (tmp_path / "ground.xyz").write_bytes(text.encode())
    elevation = Elevation(survey_sheets(tmp_path / "ground.xyz", 25832))
    assert at(elevation, EAST + 333, NORTH + 777) == pytest.approx(
        slope(EAST + 333, NORTH + 777), abs=0.01
    )
    assert np.isnan(at(elevation, EAST - 500, NORTH))


@pytest.mark.parametrize(
    ("name", "content", "epsg", "reason"),
    [
        ("a.xyz", "", 25832, "no row of three numbers"),
        ("a.xyz", xyz() + "389000.5 57", 25832, "line 101 is not three numbers"),
        ("a.xyz", "0 0 1\n0.001 5000 1\n9000 0.001 2\n", 25832, "regular grid"),
        ("a.xyz", '"389,000.5","5,711,000.5","7"\n', 25832, "line 1 has thousands separators"),
        ("a.xyz", "x;y;z\n389.000,5;5.711.000,5;7\n", 25832, "line 2 has thousands separators"),
        ("a.xyz", xyz() + "1 2 3.4.5\n", 25832, "line 101 is not three numbers"),
        ("a.xyz", xyz(), None, "no coordinate system; add one, such as --epsg"),
        ("a.xyz", xyz(), 999_999, "no coordinate system that PROJ knows"),
        ("a.tif", "not a picture", None, "cannot be read as elevation data"),
        (
            "a.asc",
            "ncols 9\nnrows 9\nxllcorner 389000\nyllcorner 5711000\ncellsize 10\n1 2 3",
            25832,
            "it holds 3 heights",
        ),
    ],
    ids=range(10),
)
def test_a_bad_sheet_is_named_with_the_reason(tmp_path, name, content, epsg, reason):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}.*{reason}"):
        at(Elevation(survey_sheets(tmp_path, epsg)), EAST + 5, NORTH + 5)


@pytest.mark.parametrize(
    ("flags", "codes"),
    [
        ("--dgm a --epsg 1 --dgm b --epsg 2", [1, 2]),
        ("--dgm a --dgm b --epsg 1 --epsg 2", [1, 2]),
        ("--dgm a --dgm b --epsg 2", [2, 2]),
        ("--dgm a --epsg 1 --dgm b", [1, None]),
    ],
)
def test_an_epsg_goes_with_the_dgm_before_it(flags, codes):
    parser = argparse.ArgumentParser()
    add_elevation_options(parser)
    assert parser.parse_args(flags.split()).dgm == list(zip("ab", codes, strict=True))


def test_named_sheets_are_read_only_when_needed_and_at_most_eight_are_held(tmp_path):
    (tmp_path / "deeper").mkdir()
    (tmp_path / "dgm1_32_500_5000_1_ni.xyz").write_text("never read")
    for index in range(12):
        (tmp_path / "deeper" / f"dgm1_32_{389 + index}_5711_1_ni.xyz").write_text(
            xyz(EAST + 1000 * index)
        )
    elevation = Elevation(survey_sheets(tmp_path))
    assert elevation.sheets_held == 0
    eastings = EAST + 400 + 1000.0 * np.arange(12)
    with ThreadPoolExecutor(4) as pool:
        heights = list(pool.map(lambda east: at(elevation, east, NORTH + 400), eastings))
    assert heights == pytest.approx(slope(eastings, NORTH + 400), abs=0.01)
    assert (elevation.sheets_held, elevation.resolution) == (8, 100)


def test_a_hole_is_filled_from_the_next_source(tmp_path):
    header = (
        f"ncols 3\nnrows 3\nxllcorner {EAST}\nyllcorner {NORTH}\ncellsize 100\nNODATA_value -1\n"
    )
    (tmp_path / "fine.asc").write_text(header + "-1 -1 7\n-1 -1 7\n7 7 7\n")
    (tmp_path / "coarse.xyz").write_text(xyz())
    sheets = [
        sheet
        for name in ("fine.asc", "coarse.xyz")
        for sheet in survey_sheets(tmp_path / name, 25832)
    ]
    heights = at(Elevation(sheets), [EAST + 200, EAST + 100], [NORTH + 100, NORTH + 200])
    assert heights == pytest.approx([7, slope(EAST + 100, NORTH + 200)], abs=0.01)


@pytest.mark.parametrize("origin", ["xllcorner", "XLLCENTER"])
def test_a_mod_s_tile_has_its_first_sample_at_its_origin_however_that_is_spelt(tmp_path, origin):
    north = origin.replace("x", "y").replace("X", "Y")
    place = f"{origin} {760 * 512}\n{north} {11155 * 512}"
    text = f"ncols 2\nnrows 2\n{place}\ncellsize 512\n30 40\n10 20\n"
    (tmp_path / "x760_y11155.asc").write_text(text)
    height = at(Elevation(mod_sheets(tmp_path, 32)), 760 * 512 + 128, 11155 * 512 + 256)
    assert height == pytest.approx(22.5, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "epsg"),
    [("dgm1_32_398_5757_1_nw_2024.tif", 25832), ("avaKot.asc", 31287), ("N50E011.hgt.zip", 4326)],
)
def test_real_sheets_give_the_value_of_each_cell_at_its_middle(reference_data, name, epsg):
    path = reference_data / "dgm" / name
    with rasterio.open(path) as raster:
        cells = np.random.default_rng(1).integers(1, 430, (2, 300))
        expected = raster.read(1, masked=True)[*cells].astype(float).filled(np.nan)
        x, y = raster.xy(*cells)
    longitude, latitude = Transformer.from_crs(epsg, 4258, always_xy=True).transform(x, y)
    heights = Elevation(survey_sheets(path, epsg)).heights(latitude, longitude)
    known = ~np.isnan(expected)
    assert heights[known] == pytest.approx(expected[known], abs=0.02)
    assert known.sum() > 150
