import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import ndimage

from railsim.content import BUILTIN_FOLDER, FileError, LineSpec, compile_line, loads
from railsim.content.scenery import HeightSource, LatLon, Raise, TerrainStroke
from railsim.content.terrain import Chart, HeightTile, Land, Noise, Site, line_elevation, read_noise
from railsim.content.terrain.grid import square_grid
from railsim.track_model import Buffer, EdgeSpec, Geo, GeoPoint, Segment
from railsim.world_coords import to_geodetic

LAKELAND = BUILTIN_FOLDER / "terrain" / "lakeland.noise"
SCATTERED = np.random.default_rng(3).uniform(-500, 500, (20_000, 2))
# The example that trains-rs gives of its language.
PUBLISHED = """\
scaled_x = x * 0.05;
octaves = 4;
abs_rounding = 0.1;
height_scale = 10;
pers = perlin_noise(scaled_x, 3, 0.5);

softmax(
  softabs(
    perlin_noise(scaled_x, octaves, pers),
    abs_rounding
  ),
  0.1 - softclamp(
    softabs(
      perlin_noise(scaled_x * 0.5, octaves, pers),
      abs_rounding
    ),
    abs_rounding
  )
) * height_scale
"""


def value(text, point=(3.0, 4.0)):
    return Noise(text).evaluate([point])[0]


def field(text, points=SCATTERED, seed=0):
    return Noise(text).evaluate(points, seed)


def test_the_published_example_runs_as_printed():
    persistence = "perlin_noise(x * 0.05, 3, 0.5)"
    fine, broad = (field(f"perlin_noise(x * {s}, 4, {persistence})") for s in (0.05, 0.025))
    fine, broad = (np.where(abs(n) < 0.1, 5 * n * n + 0.05, abs(n)) for n in (fine, broad))
    other = 0.1 - 0.1 * np.tanh(broad / 0.1)
    expected = (fine * np.exp(fine) + other * np.exp(other)) / (np.exp(fine) + np.exp(other))
    assert field(PUBLISHED) == pytest.approx(10 * expected)
    assert np.ptp(expected) > 0.3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("8 - 3 - 2", 3),
        ("8 / 4 / 2", 1),
        ("a = 1; b = a * 2; -(a + b)", -3),
        ("a = 1; a = a + 1; --a * -.5e1", -10),
        ("x(x) * 10 + y(x)", 34),
        ("length(x)", 5),
        ("length2(x)", 25),
        ("length(x - vec2(3, y(x) - 2))", 2),
        ("y(-x * 2 / vec2(1, 4) + 1)", -1),
        ("x = x * 2; // twice\n# as far\nlength(x);", 10),
        ("1 / (x(x) - 3)", 9000),
        ("0 / (x(x) - 3)", 0),
    ],
)
def test_arithmetic_variables_and_vectors(text, expected):
    assert value(text) == pytest.approx(expected)


def test_softclamp_is_the_identity_for_small_values_and_never_passes_its_maximum():
    assert value("softclamp(0.01, 5)") == pytest.approx(0.01, rel=1e-5)
    rising = field("softclamp(x(x), 5)", np.c_[np.linspace(0, 60, 200), np.zeros(200)])
    assert (np.diff(rising) > 0).all()
    assert 4.999 < rising[-1] < 5


def test_softabs_is_a_parabola_within_its_rounding_and_the_magnitude_beyond():
    places = np.linspace(-3, 3, 601)
    values = field("softabs(x(x), 1)", np.c_[places, places])
    assert values[abs(places) >= 1] == pytest.approx(abs(places[abs(places) >= 1]))
    assert np.diff(values[abs(places) <= 1], 2) == pytest.approx(1e-4)
    assert abs(np.diff(values, 2)).max() < 1.01e-4
    assert value("softabs(-2, 0)") == 2


def test_softmax_is_the_greater_of_distant_values_and_the_mean_of_close_ones():
    assert value("softmax(2, 40)") == value("softmax(40, 2)") == pytest.approx(40)
    assert value("softmax(5000, -5000)") == 5000
    assert value("softmax(2, 2.01)") == pytest.approx(2.005, abs=1e-4)


@pytest.mark.parametrize("noise", ["perlin_noise", "fractal_noise"])
def test_an_octave_is_bounded_centred_local_and_chosen_by_the_seed(noise):
    text = f"{noise}(x, 1, 0.5)"
    values = field(text)
    assert abs(values).max() <= 1
    assert abs(values.mean()) < 0.01 < 0.15 < values.std()
    assert abs(field(text, SCATTERED + 1e-3) - values).max() < 0.01
    for other in (field(text, SCATTERED + 256), field(text, seed=1)):
        assert abs(np.corrcoef(values, other)[0, 1]) < 0.03


@pytest.mark.parametrize("noise", ["perlin_noise", "fractal_noise"])
def test_each_octave_is_twice_as_fine_and_weighted_by_the_persistence(noise):
    one, two, three = (field(f"{noise}(x, {count}, 1)") for count in (1, 2, 3))
    weights = SCATTERED[:, 0] / 500
    expected = one + weights * (two - one) + weights**2 * (three - two)
    assert field(f"{noise}(x, 3.9, x(x) / 500)") == pytest.approx(expected)
    line = np.outer(np.arange(0, 2000, 0.02), (1, 0.618))
    first, both = (field(f"{noise}(x, {count}, 1)", line) for count in (1, 2))
    crossings = [np.count_nonzero(np.diff(np.sign(each))) for each in (first, both - first)]
    assert crossings[1] / crossings[0] == pytest.approx(2, rel=0.15)


def test_perlin_noise_is_smooth_and_fractal_noise_has_creases():
    line = np.c_[np.arange(0, 50, 1e-3), np.full(50_000, 0.3)]
    perlin, fractal = (
        abs(np.diff(field(f"{name}(x, 1, 1)", line), 2)).max()
        for name in ("perlin_noise", "fractal_noise")
    )
    assert perlin < 2e-5 < 1e-3 < fractal
    assert (field("white_noise(x, 2, 0.5)") == field("fractal_noise(x, 2, 0.5)")).all()


def test_octaves_may_be_any_expression_that_does_not_depend_on_the_place():
    expected = field("perlin_noise(x, 5, 0.5)")
    assert (field("n = length(vec2(3, 4)); perlin_noise(x, n, 0.5)") == expected).all()
    seeded = "5.5 + perlin_noise(vec2(0.3, 0.6), 1, 1) / 4"
    assert (field(f"perlin_noise(x, {seeded}, 0.5)") == expected).all()


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("", 1, 1, "found the end"),
        ("a = 1\nb = 2;\nb", 2, 1, "expected `;`"),
        ("a = 1;\n", 1, 7, "found the end"),
        ("height = 1;\n 2 * hight", 2, 6, "did you mean `height`"),
        ("b = a; a = 1; b", 1, 5, "`a` has not been defined"),
        ("((1 + 1) * 2) - f(2)", 1, 17, "no function `f`"),
        ("softabs(1)", 1, 1, "softabs(x, rounding)"),
        ("x(1)", 1, 3, "must be a Vec2, not a Scalar"),
        ("y(1)", 1, 3, "must be a Vec2"),
        ("length(2)", 1, 8, "must be a Vec2"),
        ("length2(2)", 1, 9, "must be a Vec2"),
        ("x(vec2(x, 1))", 1, 8, "must be a Scalar, not a Vec2"),
        ("x * 2", 1, 1, "result is a Vec2"),
        ("n = x(x) * 0;\nperlin_noise(x, n + 3, 1)", 2, 17, "constant expression"),
        ("fractal_noise(x, y(x), 1)", 1, 18, "constant expression"),
        ("perlin_noise(x, 1e9, 1)", 1, 17, "from 0 to 16"),
        ("+".join(["perlin_noise(x,16,1)"] * 9), 1, 184, "128 octaves"),
        ("1 / 0", 1, 3, "no finite number"),
        ("1e999", 1, 1, "no finite number"),
        ("0,5", 1, 2, "found `,`"),
        ("__import__('os')", 1, 12, "no meaning"),
        ("(" * 9000 + "1" + ")" * 9000, 1, 65, "nested more than 64"),
        ("-" * 9000 + "1", 1, 65, "nested more than 64"),
        ("+".join(["x(x)"] * 3000), 1, 2500, "more than 1,000"),
        ("1" + " " * 70_000, 0, 0, "longer than 65,536"),
    ],
    ids=lambda each: str(each)[:24],
)
def test_a_mistake_is_named_with_its_line_and_column(text, line, column, words, speak):
    with pytest.raises(FileError) as refusal:
        Noise(text, "hills.noise")
    found = refusal.value.diagnostic
    assert words in found.message
    assert (found.file, found.line) == ("hills.noise", line)
    assert found.column == pytest.approx(column, abs=column // 100)


def test_a_seed_gives_the_same_world_in_another_process():
    code = (
        "import sys; from railsim.content.terrain import read_noise;"
        "print(read_noise(sys.argv[1]).evaluate([(5, 7), (-3e5, 9e4)], 42).tobytes().hex())"
    )
    there = subprocess.check_output([sys.executable, "-c", code, LAKELAND], text=True)
    here = read_noise(LAKELAND).evaluate([(5, 7), (-3e5, 9e4)], 42)
    assert there.strip() == here.tobytes().hex()


@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(20), marks=pytest.mark.soak)])
def test_the_default_world_has_much_water_but_connected_land(seeds):
    noise, points = read_noise(LAKELAND), square_grid(np.full(2, -8000.0), np.arange(400) * 40.0)
    for seed in seeds:
        is_land = noise.evaluate(points, seed).reshape(400, 400) >= 0
        pieces = np.bincount(ndimage.label(is_land)[0].ravel())[1:]
        assert 0.25 <= 1 - is_land.mean() <= 0.45
        assert pieces.max() >= 0.85 * is_land.sum()


def land_of(tmp_path, text, warn=pytest.fail, strokes=(), **options):
    (tmp_path / "hills.noise").write_text(text)
    track = EdgeSpec(0, 1, Geo(GeoPoint(51.0, 10.0, 110.0), 90.0), (Segment(300.0, 0.0, 0.0),))
    source = HeightSource(path="m:terrain/hills.noise", **options)
    line = LineSpec(
        name="", nodes=(Buffer(), Buffer()), edges=(track,), heights=(source,), terrain=strokes
    )
    elevation = line_elevation(line, lambda path: tmp_path / path.split("/")[-1], warn)
    return Land(Site(compile_line(line).network), line, pickle.loads(pickle.dumps(elevation)))


def normal_heights(land, points):
    ground = np.insert(points, 1, land.survey(points).heights, axis=1)
    latitudes, longitudes, heights = to_geodetic(land.site.to_ecef(ground))
    return latitudes, longitudes, heights - 46


def test_a_line_takes_its_ground_from_a_noise_file_however_far_away(tmp_path):
    land = land_of(tmp_path, "y(x) / 1000", origin=LatLon(50.9, 10.0), sea_level=40.0)
    points = np.array([(0.0, -900.0), (5000.0, 3000.0), (100.0, 20_000.0), (9000.0, -200_000.0)])
    latitudes, longitudes, heights = normal_heights(land, points)
    north = Chart(50.9, 10.0, 40.0).points_of(latitudes, longitudes)[:, 1]
    assert heights == pytest.approx(40 + np.maximum(north / 1000, 0), abs=0.2)
    assert north[2] < 0


def test_a_bounded_landscape_ends_in_the_sea_and_strokes_still_apply(tmp_path):
    stroke = TerrainStroke(lat=51.01, lon=10.0, radius=500.0, edit=Raise(25.0))
    land = land_of(tmp_path, "30", strokes=(stroke,), size=4000.0)
    points = np.array([(0.0, 1000.0), (0.0, 2100.0), *land.points_of([stroke])])
    assert normal_heights(land, points)[2] == pytest.approx([130, 100, 155], abs=0.05)


def test_tiles_agree_at_their_seams(tmp_path):
    land = land_of(tmp_path, LAKELAND.read_text(), seed=5)
    for east in (-1, 40):
        one, other = (HeightTile(land, (east + step, -1)) for step in (0, 1))
        seam = other.corner + np.c_[np.zeros(33), np.arange(33) * 16.0]
        assert one.heights_at(seam) == pytest.approx(other.heights_at(seam), abs=1e-6)
        assert np.ptp(one.survey.heights) > 1


def test_a_broken_noise_file_is_a_warning_and_the_ground_is_invented(tmp_path, speak):
    warnings = []
    land = land_of(tmp_path, "1 +\n* 2", warnings.append)
    assert land.landscape is None
    assert "hills.noise:2:1" in warnings[0]


def test_only_a_folder_of_grids_needs_a_zone():
    assert loads('(path: "m:terrain/a.noise")', HeightSource).is_noise
    with pytest.raises(FileError, match="zone"):
        loads('(path: "m:heights/a")', HeightSource)


def test_a_chart_finds_its_points_again():
    chart, points = Chart(51.0, 10.0), np.array([(0.0, 0.0), (-4e5, 3e5), (1234.5, -60.0)])
    assert chart.points_of(*chart.degrees_of(points).T) == pytest.approx(points, abs=1e-3)
    ecef = chart.to_ecef(points, 35.0)
    assert to_geodetic(ecef)[2] == pytest.approx(181, abs=0.01)
    assert chart.from_ecef(ecef)[0] == pytest.approx(points, abs=1e-3)
    assert math.dist(*chart.to_ecef([(0, 0), (300, 400)])) == pytest.approx(500, abs=1e-3)
