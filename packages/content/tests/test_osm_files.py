"""OpenStreetMap files as Overpass and JOSM write them, which is not as extracts are sorted."""

import json

import pytest
import shapely

from railsim.content.importer.osm import read_osm
from railsim.schema import InputError

CORNERS = [(0, 0), (0, 4), (4, 4), (4, 0), (1, 1), (1, 2), (2, 2), (2, 1), (5, 0), (5, 9)]
PLACES = {n: (50 + north / 8, 10 + east / 8) for n, (north, east) in enumerate(CORNERS, 1)}
WAYS = {1: [1, 2, 3], 2: [3, 4, 1], 3: [5, 6, 7, 8, 5], 4: [9, 10]}
WOOD = {"type": "multipolygon", "landuse": "forest"}


def tags(pairs):
    return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in pairs.items())


def place(node):
    return 'lat="{}" lon="{}"'.format(*PLACES[node])


def nodes(sign=1):
    return "".join(f'<node id="{sign * node}" {place(node)}/>' for node in PLACES)


def ways(sign=1, order=1, *, geometry=False):
    return "".join(
        f'<way id="{sign * way}">'
        + "".join(f'<nd ref="{sign * n}" {place(n) if geometry else ""}/>' for n in WAYS[way])
        + tags({"railway": "rail"} if way == 4 else {})
        + "</way>"
        for way in list(WAYS)[::order]
    )


def wood(sign=1):
    members = "".join(f'<member type="way" ref="{sign * way}" role=""/>' for way in (1, 2, 3))
    return f'<relation id="{sign * 7}">{members}{tags(WOOD)}</relation>'


def xml(*parts):
    return f'<osm version="0.6">{"".join(parts)}</osm>'


def overpass_json():
    members = [{"type": "way", "ref": way} for way in (1, 2, 3)]
    elements = [
        {"type": "relation", "id": 7, "members": members, "tags": WOOD},
        {"type": "way", "id": 4, "nodes": WAYS[4], "tags": {"railway": "rail"}},
        *({"type": "way", "id": way, "nodes": WAYS[way]} for way in (1, 2, 3)),
        *({"type": "node", "id": n, "lat": lat, "lon": lon} for n, (lat, lon) in PLACES.items()),
    ]
    return json.dumps({"elements": elements})


FORMS = {
    "extract": xml(nodes(), ways(), wood()),
    "ways first": xml(wood(), ways(), nodes()),
    "out geom": xml(ways(geometry=True), wood()),
    "out qt": xml(nodes(), ways(order=-1), wood()),
    "drawn in JOSM": xml(nodes(-1), ways(-1), wood(-1)),
    "JSON": overpass_json(),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_track_and_a_wood_with_a_clearing_are_found_in_any_order(tmp_path, form):
    (tmp_path / "export").write_text(FORMS[form])
    data = read_osm(tmp_path / "export", scenery=True)
    [rail] = [way for way in data.ways if way.tags.get("railway") == "rail"]
    assert [data.places[node] for node in rail.nodes] == [PLACES[9], PLACES[10]]
    [area] = [area for area in data.areas if area.tags.get("landuse") == "forest"]
    assert shapely.Polygon(area.outline, area.holes).area == pytest.approx((16 - 1) / 8**2)


@pytest.mark.parametrize("form", FORMS)
def test_a_platform_that_is_a_relation_has_the_nodes_of_its_ways(tmp_path, form):
    text = FORMS[form].replace("landuse", "railway").replace("forest", "platform")
    (tmp_path / "export").write_text(text)
    data = read_osm(tmp_path / "export")
    [platform] = data.platform_relations
    assert {data.places[node] for node in platform.nodes} == {PLACES[n] for n in range(1, 9)}


def test_xml_of_a_query_that_timed_out_is_refused(tmp_path):
    remark = "<remark> runtime error: Query timed out </remark>"
    (tmp_path / "export").write_text(xml(nodes(), ways(), remark))
    with pytest.raises(InputError, match="did not finish the query: runtime error"):
        read_osm(tmp_path / "export")
