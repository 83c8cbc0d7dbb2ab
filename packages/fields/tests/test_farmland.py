import json
import zipfile
from collections import Counter
from dataclasses import replace as changed

import numpy as np
import pyogrio
import pytest
import shapely
from msgspec.structs import replace
from pyproj import Transformer

from railsim.content import LineSpec, load_spec, scenery_check
from railsim.content.editing import Waypoint, lay_track, new_module
from railsim.content.editing.farmland import FieldImport, crop_tables, find_farmland, with_farmland
from railsim.content.editing.flat_map import FlatMap
from railsim.content.importer.command import module_main
from railsim.content.scenery import FarmField, LatLon
from railsim.fields import (
    CROPS,
    REGISTERS,
    CropTables,
    Parcel,
    furrow_direction_deg,
    gather,
    read_parcels,
    states_touched,
    tidy,
    wfs,
)
from railsim.fields.parcel import parcel_of
from railsim.schema import InputError
from railsim.track_model import Geo, GeoPoint

SOEST, LEIPZIG_EAST, HUNSRUECK = (51.55, 8.05), (51.25, 12.75), (49.9, 7.3)
SQUARE = shapely.box(0, 0, 1, 1)
PIECES = 101  # of the 100 parcels from Brandenburg, one is in two parts
REPORT = b"""<?xml version="1.0"?><ows:ExceptionReport><ows:Exception exceptionCode="X">
<ows:ExceptionText>Feature type unknown</ows:ExceptionText></ows:Exception></ows:ExceptionReport>"""


def around(place, reach=0.01):
    return shapely.Point(place[::-1]).buffer(reach, cap_style="square")


def registers_at(server):
    """So that no test can reach a real service."""
    return {
        code: changed(one, endpoint=one.endpoint and server.address)
        for code, one in REGISTERS.items()
    }


def services_at(server):
    return {code: server.address for code, one in REGISTERS.items() if one.endpoint}


def strips(place, epsg, count=7):
    """Parcels of 100 × 400 m side by side, across the place."""
    east, north = Transformer.from_crs(4326, epsg).transform(*place)
    boxes = (
        shapely.box(x, north - 200, x + 100, north + 200)
        for x in east - 350 + 100 * np.arange(count)
    )
    return [(box, {"CODE": 115.0, "ID": f"p{number}"}) for number, box in enumerate(boxes)]


def wfs_of(layers, *, page=1000, written=lambda shape: shape, counts=True, pages=True):
    def answer(request):
        if "BBOX" not in request.query:
            return b'{"elements": []}'
        box = shapely.box(*map(float, request.query["BBOX"].split(",")[:4]))
        rows = layers[request.query["TYPENAMES"]] if isinstance(layers, dict) else layers
        matched = [row for row in rows if box.intersects(row[0])]
        first = int(request.query.get("STARTINDEX", 0)) * pages
        features = [
            {"type": "Feature", "geometry": written(shape).__geo_interface__, "properties": columns}
            for shape, columns in matched[first : first + min(page, int(request.query["COUNT"]))]
        ]
        listing = {"features": features, "numberMatched": len(matched) if counts else "unknown"}
        return b"\xef\xbb\xbf" + json.dumps(listing, default=str).encode()

    return answer


def gathered(server, place=SOEST):
    harvest = gather(around(place), registers=registers_at(server))
    return [parcel for batch in harvest.batches for parcel in batch.parcels], harvest


@pytest.mark.parametrize(
    ("place", "states"),
    [(SOEST, ["NW"]), ((48.14, 11.56), ["BY"]), ((50.01, 8.28), ["HE", "RP"]), ((48.2, 15.6), [])],
)
def test_an_area_knows_its_states(place, states):
    assert sorted(states_touched(around(place))) == states


def test_a_register_is_asked_in_its_own_grid_and_a_parcel_in_two_boxes_comes_once(serve):
    server = serve(wfs_of(strips(SOEST, 25832, 30)))
    parcels, harvest = gathered(server)
    assert len(parcels) == len({parcel.id for parcel in parcels}) > 7
    assert (harvest.failures, harvest.warnings) == ({}, [])
    query = server.requests[0].query
    *box, system = query["BBOX"].split(",")
    assert (system, query["SRSNAME"]) == ("urn:ogc:def:crs:EPSG::25832",) * 2
    assert (int(box[2]) - int(box[0]), query["OUTPUTFORMAT"]) == (2000, "GEOJSON")


def swapped(shape):
    return shapely.transform(shape, lambda points: points[:, ::-1])


def in_degrees(shape):
    return shapely.transform(shape, Transformer.from_crs(25832, 4326).transform, interleaved=False)


@pytest.mark.parametrize(
    "habit",
    [
        {"page": 2},
        {"page": 3, "counts": False},
        {"page": 4, "pages": False},
        {"written": swapped},
        {"written": in_degrees},
        {"written": lambda shape: swapped(in_degrees(shape))},
        {"written": lambda shape: shapely.force_3d(shapely.MultiPolygon([shape]))},
    ],
    ids=["small pages", "no count", "no paging", "north first", "degrees", "east first", "3D"],
)
def test_the_habits_of_services_all_give_the_same_parcels(serve, monkeypatch, habit):
    monkeypatch.setattr(wfs, "PAGE", 1000 if habit.get("counts", True) else 3)
    parcels, _ = gathered(serve(wfs_of(strips(SOEST, 25832), **habit)))
    assert sorted(parcel.id for parcel in parcels) == [f"p{number}" for number in range(7)]
    (middle,) = [parcel.outline.centroid for parcel in parcels if parcel.id == "p3"]
    assert (middle.y, middle.x) == pytest.approx(SOEST, abs=1e-6)


def test_a_box_whose_answer_is_too_large_is_quartered(serve, monkeypatch):
    monkeypatch.setattr(wfs, "LARGEST_ANSWER", 1500)
    server = serve(wfs_of(strips(SOEST, 25832)))
    assert len(gathered(server)[0]) == 7
    boxes = [request.query["BBOX"].split(",") for request in server.requests]
    assert {2000, 1000} <= {int(box[2]) - int(box[0]) for box in boxes}


@pytest.mark.parametrize("reply", [REPORT, (400, REPORT, {})], ids=["as 200", "as 400"])
def test_an_exception_report_is_shown_in_its_own_words(serve, reply):
    assert "Feature type unknown" in gathered(serve(lambda _: reply))[1].failures["NW"]


def test_saxony_s_shapes_take_the_crop_of_the_point_inside_them(serve):
    shapes = [(shape, {"id": columns["ID"]}) for shape, columns in strips(LEIPZIG_EAST, 25833, 2)]
    points = [(shapes[1][0].centroid, {"mainCrop": {"href": "https://example.org/codes/OE"}})]
    layers = {"invekos:AgriculturalParcel": points, "invekos:ReferenceParcel": shapes}
    parcels, _ = gathered(serve(wfs_of(layers)), LEIPZIG_EAST)
    assert {parcel.id: parcel.group for parcel in parcels} == {"p0": "", "p1": "OE"}


@pytest.mark.parametrize("place", [HUNSRUECK, (48.2, 15.6)], ids=["Rhineland-Palatinate", "abroad"])
def test_where_there_is_no_register_openstreetmap_is_asked_with_a_warning(serve, place):
    ring = [{"lon": x, "lat": y} for x, y in around(place, 0.002).exterior.coords]
    halves = [{"role": "outer", "geometry": ring[:3]}, {"role": "outer", "geometry": ring[2:]}]
    elements = [
        {"type": "way", "id": 1, "geometry": ring, "tags": {"landuse": "farmland", "crop": "rape"}},
        {"type": "relation", "id": 2, "members": halves, "tags": {"landuse": "meadow"}},
        {"type": "way", "id": 3, "geometry": ring, "tags": {"landuse": "forest"}},
    ]
    parcels, harvest = gathered(serve(lambda _: json.dumps({"elements": elements}).encode()), place)
    assert [(one.id, one.crop) for one in parcels] == [
        ("way/1", "rapeseed"),
        ("relation/2", "grassland"),
    ]
    assert "share-alike" in harvest.warnings[0]


def test_a_state_without_a_service_says_what_to_do_instead(serve):
    server = serve(lambda _: b"")
    assert "GeoPackage" in gathered(server, (54.3, 9.7))[1].warnings[0]
    assert not server.requests


def test_columns_are_known_by_any_of_their_names():
    columns = {"NutzCode": "0115", "description": "https://example.org/gt", "D_PG": "Dauergrünland"}
    parcel = parcel_of(SQUARE, columns | {"VALIDFROM": "15.05.2024", "gml_id": "a.1", "oeko": "J"})
    assert (parcel.id, parcel.group, parcel.year) == ("a.1", "GT", 2024)
    assert (parcel.is_grassland, parcel.is_organic) == (True, True)
    assert CropTables().choose(parcel, "NW") == ("winter-cereal", "declared")


def test_a_crop_comes_from_the_code_the_name_the_group_or_a_draw():
    def choice(state="BB", **known):
        return CropTables().choose(Parcel(id="1", outline=SQUARE, **known), state)

    assert choice("NW", code="614") == ("rapeseed", "declared")
    assert choice("NW", code="615") == ("vegetable", "declared")
    assert choice(code="132", label="Sommergerste") == ("summer-cereal", "declared")
    assert choice(code="003", label="Feldgehölze") is None
    assert choice(group="EW") == ("legume", "declared")
    assert choice(group="HF") in {("sugar-beet", "group"), ("potato", "group")}
    assert choice(is_grassland=True) == ("grassland", "drawn")


def test_draws_follow_the_shares_of_the_arable_land():
    tables, parcels = CropTables(), [Parcel(id=f"DE{n}", outline=SQUARE) for n in range(4000)]
    crops = Counter(tables.choose(parcel, "BY").crop for parcel in parcels)
    # Four standard deviations of 4,000 draws.
    assert crops["winter-cereal"] / 4000 == pytest.approx(0.45, abs=0.032)
    assert crops["maize"] / 4000 == pytest.approx(0.252, abs=0.028)


@pytest.mark.parametrize(
    "data",
    [
        b"# mine\nBY,potato,2.5\nBY,maize,0\n",
        b'\xef\xbb\xbfAnteile\r\n\r\nLand;Frucht;Anteil\r\n"by"; Potato ;2,5\r\n',
        "BY\tpotato\t2,5 %\r".encode("utf-16"),
        b'BY,potato,"2,5"',
        b"BY,potato,3.05E+01",
        "\uff22\uff39,potato,\uff12".encode(),
    ],
)
def test_overrides_read_alike_however_they_were_saved(tmp_path, data):
    (tmp_path / "Arable.CSV").write_bytes(data)
    (tmp_path / "by.csv").write_text("0115,vineyard,my note")
    tables = crop_tables(tmp_path)
    assert {tables.draw(seed, "BY") for seed in range(20)} == {"potato"}
    assert tables.choose(Parcel(id="", outline=SQUARE, code="115"), "BY").crop == "vineyard"


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("crops/nw.csv", "1,maize\n2,mais", ":2: `mais` is no crop"),
        ("groups.csv", "GT,maize,-1", ":1: the third column"),
        ("groups.csv", "XY,mais,.5\nXY,potato,1", ":1: `mais` is no crop"),
        ("arable.csv", "BY,mais,many\nBY,potato,1", ":1: `mais` is no crop"),
        ("arable.csv", "Bayern,maize,30", ":1: `BAYERN` is no state"),
        ("brandenburg.csv", "411,maize", ": a table of crops is named"),
    ],
)
def test_a_wrong_override_names_its_file_and_line(name, text, complaint):
    with pytest.raises(InputError) as refusal:
        CropTables({name: text})
    assert str(refusal.value).startswith(name + complaint)


def test_plots_are_cut_at_the_envelope_the_track_and_each_other():
    bow_tie = shapely.Polygon([(0, 300), (200, 500), (200, 300), (0, 500)])
    parcels = [
        shapely.box(0, 0, 200, 100),
        shapely.box(150, 0, 900, 100),
        bow_tie,
        shapely.box(0, 200, 60, 260),
    ]
    siding = shapely.box(280, 40, 320, 60)
    areas = Counter()
    for plot in tidy(parcels, shapely.box(0, 0, 400, 600), siding, 5000):
        assert plot.outline.is_valid
        assert not plot.outline.interiors
        areas[plot.parcel] += plot.outline.area
    assert areas == pytest.approx({0: 20_000, 1: 20_000 - 800, 2: 20_000}, rel=0.001)
    assert furrow_direction_deg(shapely.affinity.rotate(parcels[0], 150)) == pytest.approx(150)


def test_an_import_keeps_clear_of_the_track_and_a_second_replaces_only_the_first(serve):
    start = Geo(GeoPoint(SOEST[0], SOEST[1] - 0.01, 100.0), 90.0)
    module = new_module("Börde", GeoPoint(*SOEST, 100.0))
    module = lay_track(module, start, [Waypoint(SOEST[0], SOEST[1] + 0.01, straight=True)])
    corners = ((51.56, 8.05), (51.56, 8.051), (51.561, 8.05))
    own = FarmField(polygon=tuple(LatLon(*corner) for corner in corners), crop="maize")
    options = FieldImport(services=services_at(serve(wfs_of(strips(SOEST, 25832)))))
    farmland = find_farmland(replace(module, fields=(own,)), options)
    once = with_farmland(replace(module, fields=(own,)), farmland)
    chart = FlatMap(once)
    gaps = [chart.polygon(field.polygon).distance(chart.tracks[0]) for field in once.fields[1:]]
    assert gaps == pytest.approx([15] * 14, abs=0.1)
    assert farmland.hectares == pytest.approx(7 * 3.7, rel=0.002)
    assert once.credit == "© Landwirtschaftskammer Nordrhein-Westfalen, dl-de/by-2-0"
    assert [source.land for source in once.field_sources] == ["NW"]
    assert (once.fields[0], with_farmland(once, farmland)) == (own, once)
    with pytest.raises(InputError, match=r"No farmland could be fetched\. NW: .*404"):
        find_farmland(once, FieldImport(services=services_at(serve(lambda _: (404, b"", {})))))


def test_import_module_takes_its_fields_from_the_register(serve, tmp_path):
    nodes = [
        {"type": "node", "id": n, "lat": SOEST[0], "lon": 8.04 + 0.002 * n} for n in range(1, 11)
    ]
    way = {"type": "way", "id": 1, "nodes": list(range(1, 11)), "tags": {"railway": "rail"}}
    (tmp_path / "map.json").write_text(json.dumps({"elements": [*nodes, way]}))
    (tmp_path / "nw.csv").write_text("115;potato")
    services = services_at(serve(wfs_of(strips(SOEST, 25832))))
    flags = [f"--fields-service={code}={address}" for code, address in services.items()]
    flags += ["--fields", "--crops", str(tmp_path), "--out", str(tmp_path / "line.ron")]
    assert module_main([str(tmp_path / "map.json"), *flags]) == 0
    line = load_spec(tmp_path / "line.ron", LineSpec)
    assert [(field.crop, field.source) for field in line.fields] == [("potato", "NW")] * 14
    assert "OpenStreetMap" in line.credit
    assert "Landwirtschaftskammer" in line.credit


@pytest.fixture
def brandenburg(reference_data):
    return reference_data / "aerial" / "farmland_bb_antrag.zip"


def test_brandenburg_s_parcels_read_alike_zipped_unzipped_and_as_a_geopackage(
    brandenburg, tmp_path
):
    zipfile.ZipFile(brandenburg).extractall(tmp_path / "Anträge 2025")
    (shapefile,) = tmp_path.rglob("*.shp")
    about, _, shapes, columns = pyogrio.raw.read(shapefile)
    kind = {"geometry_type": "Unknown", "crs": about["crs"]}
    pyogrio.raw.write(tmp_path / "a.gpkg", shapes, columns, about["fields"], **kind)
    zipped, *others = (
        sorted((one.id, one.code, one.year) for one in read_parcels(path))
        for path in (brandenburg, shapefile, tmp_path / "a.gpkg")
    )
    assert (len(zipped), others) == (PIECES, [zipped, zipped])
    shapefile.with_suffix(".prj").unlink()
    with pytest.raises(InputError, match=r"needs its \.prj"):
        read_parcels(shapefile)


@pytest.mark.parametrize("name", ["a.zip", "a.shp", "a.gpkg", "a.txt"])
def test_a_broken_file_of_parcels_is_named(tmp_path, name):
    (tmp_path / name).write_text("nothing")
    with pytest.raises(InputError, match=name):
        read_parcels(tmp_path / name)


def test_brandenburg_s_parcels_import_alike_from_their_file_and_a_paged_service(serve, brandenburg):
    about, _, shapes, columns = pyogrio.raw.read(brandenburg)
    rows = [
        (shape, dict(zip(about["fields"], values, strict=True)))
        for shape, *values in zip(shapely.from_wkb(shapes), *columns, strict=True)
    ]
    server = serve(wfs_of(rows, page=1))
    # They lie all over the state, so the area is a small square around each.
    area = shapely.union_all(
        [one.outline.envelope.buffer(0.002) for one in read_parcels(brandenburg)]
    )
    (served,) = [
        one for one in gather(area, registers=registers_at(server)).batches if one.source == "BB"
    ]
    from_the_file = gather(area, files=[brandenburg])
    (read,), (warning,) = from_the_file.batches, from_the_file.warnings
    assert "is taken for the register of BB" in warning
    assert (read.source, len(read.parcels), len(served.parcels)) == ("BB", PIECES, PIECES)
    assert {(one.id, one.code) for one in served.parcels} == {
        (one.id, one.code) for one in read.parcels
    }
    assert any("STARTINDEX" in request.query for request in server.requests)

    (wheat,) = [one.outline for one in read.parcels if one.label == "Winterweichweizen"]
    envelope = tuple(LatLon(y, x) for x, y in wheat.envelope.buffer(0.002, 1).exterior.coords[:-1])
    line = LineSpec(name="", nodes=(), edges=(), envelope=envelope)
    from_file, from_service = (
        find_farmland(line, FieldImport(smallest=1.0, **source)).fields
        for source in ({"files": (brandenburg,)}, {"services": services_at(server)})
    )
    assert from_file == from_service
    assert ("winter-cereal", "declared", 2025) in [
        (one.crop, one.level, one.year) for one in from_file
    ]


def test_every_crop_of_the_tables_is_one_that_a_line_may_have():
    assert sorted(CROPS) == sorted(scenery_check.CROPS)
