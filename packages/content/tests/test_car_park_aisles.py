import shapely

from railsim.content.importer.car_parks import aisles_of, is_open_car_park


def test_a_car_park_is_divided_into_aisles_that_stay_inside_it():
    ell = shapely.Polygon([(0, 0), (80, 0), (80, 17), (30, 17), (30, 34), (0, 34)])
    aisles = list(aisles_of(ell, 40 + 17j, 80 + 0j, 34.0))
    assert [(round(line.length, 6), width) for line, width in aisles] == [(80, 17), (30, 17)]
    assert all(ell.covers(line.buffer(width / 2, cap_style="flat")) for line, width in aisles)


def test_only_a_car_park_in_the_open_is_drawn():
    tags = {"amenity": "parking"}
    others = [tags | {"parking": "underground"}, tags | {"building": "yes"}, {"amenity": "school"}]
    assert [*map(is_open_car_park, [tags, *others])] == [True, False, False, False]
