import json
import tomllib
from pathlib import Path

import pytest

from railsim.html_display import Page, PageError, Rectangle, Text

HERE = Path(__file__).parent
PAGES = tomllib.loads((HERE / "pages.toml").read_text("utf-8"))
CHROMIUM = json.loads((HERE / "chromium.json").read_text("utf-8"))["pages"]
RED, WHITE = (1, 0, 0, 1), (1, 1, 1, 1)


def shapes(source):
    return list(Page(source, 256, 160).picture.shapes)


@pytest.mark.parametrize("name", PAGES)
def test_every_box_is_within_a_pixel_of_chromiums(name):
    boxes = Page(PAGES[name], 256, 160).boxes()
    assert [tag for tag, _ in boxes] == [tag for tag, *_ in CHROMIUM[name]]
    for (tag, box), (_, *recorded) in zip(boxes, CHROMIUM[name], strict=True):
        assert list(box) == pytest.approx(recorded, abs=1), tag


def test_text_wraps_at_spaces_and_each_line_is_aligned():
    lines = shapes(
        '<p style="width:60;font-size:10;text-align:right">ab&nbsp;cd efghi\n jklmnop</p>'
    )
    assert lines == [
        Text(30, 0, "ab cd", 10, WHITE),
        Text(30, 12, "efghi", 10, WHITE),
        Text(18, 24, "jklmnop", 10, WHITE),
    ]


def test_tag_names_mean_nothing():
    source = "<title>a</title><table><div>b</div></table><p>c<div>d</div></p><textarea><i>e</i>"
    assert [text.text for text in shapes(source)] == list("abcde")
    assert Page(source, 256, 160).boxes()[5][1].height == pytest.approx(2 * 16.8)


def test_opacity_multiplies_and_a_border_lies_inside():
    source = '<a style="opacity:.5"><b style="opacity:.5;height:9;border:2px solid red"></b></a>'
    assert shapes(source) == [Rectangle(0, 0, 256, 9, (1, 0, 0, 0.25), 2)]


@pytest.mark.parametrize(
    ("spelt", "colour"),
    [
        ("#f00", RED),
        ("#00ff0033", (0, 1, 0, 0.2)),
        ("rgba(255, 0, 51, 0.5)", (1, 0, 0.2, 0.5)),
        ("GREEN", (0, 128 / 255, 0, 1)),
        ("lightgrey", (211 / 255,) * 3 + (1,)),
        ("rgb(1,2)", WHITE),
    ],
)
def test_colours_have_their_css_values(spelt, colour):
    assert shapes(f'<i style="color:{spelt}">x</i>')[0].colour == pytest.approx(colour)


@pytest.mark.parametrize("selector", ["div i", "div>i", "*", "i:first-child", "i[id]", "i:not(a)"])
def test_other_selectors_never_match_but_spoil_no_list(selector):
    source = (
        f'<style>{selector}, b {{color:red; float:left; width:3em}}</style><div><i id="x">i</i>'
    )
    assert [text.colour for text in shapes(source + "<b>b</b>")] == [WHITE, RED]


@pytest.mark.parametrize(
    ("source", "background"),
    [
        ("<i>x</i>", (0, 0, 0, 1)),
        ('<i style="background-color:red"></i><i style="background-color:blue"></i>', RED),
        ("<style>html{background-color:blue}body{background-color:red}</style>", RED),
    ],
)
def test_the_screen_takes_the_first_background(source, background):
    assert Page(source, 9, 9).picture.background == background


def test_texts_and_pictures_are_cut_to_their_limits():
    assert len(shapes("x" * 999)[0].text) == 256
    assert len(shapes("<style>i{border:1px solid red}</style>" + "<i>x</i>" * 3000)) == 4096


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x" * 2**21, "larger than 1 MB"),
        ("<i></i>" * 5000, "more than 4096 elements"),
        ("<div>" * 100, "nested more than"),
        (f"<i>{'a ' * 100}</i>" * 300, "more than 20000 words"),
    ],
    ids=range(4),
)
def test_an_outsized_page_is_refused(source, cause):
    with pytest.raises(PageError, match=cause):
        Page(source, 256, 160)


@pytest.mark.parametrize(
    "junk", ["(" * 50_000, "i{width:1e999px;padding:1e30}", "}{;:@x", "\0"], ids=range(4)
)
def test_junk_in_a_style_sheet_does_no_harm(junk):
    assert shapes(f"<b>b</b><i>i</i><style>{junk}</style>")[0] == Text(0, 0, "b", 14, WHITE)
