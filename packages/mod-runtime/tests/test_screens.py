import pytest
from msgspec.structs import replace

from railsim.content import dumps, loads
from railsim.html_display import Line, Rectangle, Text, script
from railsim.mod_runtime import Screens, check_mods, load_mods
from railsim.sim_core import KMH, Input
from railsim.sim_core.vehicle.logic import Program
from railsim.sim_core.vehicle.model import Display
from railsim.track_model import TrackPosition

WIDGETS = """widgets: [Label(x: 1.0, y: 2.0, size: 9.0, text: "widgets"),
    Value(x: 0.0, y: 9.0, size: 9.0, source: Quantity(BrakePipe), decimals: 1, scale: 100.0,
        unit: "kPa", color: (0.2159, 0.0, 1.0, 1.0)),
    Bar(x: 0.0, y: 20.0, w: 60.0, h: 5.0, source: Quantity(BrakePipe), max: 7.0),
    Value(x: 0.0, y: 30.0, size: 9.0, source: Indicator("mfa_v_soll"))]"""
WHITE = (pytest.approx(1),) * 4


class Cab:
    def __init__(self, mods, keys, *, lua=None, logic="(ops: [], outputs: [])", **options):
        spec = replace(mods.vehicle("builtin:br101"), signal=loads(logic, Program), graph=None)
        display = loads(
            f'(name: "main", node: "screen_mfa", width: 320, height: 240, {keys})', Display
        )
        spec = replace(spec, script=lua, model=replace(spec.model, displays=(display,)))
        self.run = mods.start(**{"loco": spec, "autopilot": False} | options)
        self._screens = Screens(self.run)

    def picture(self, seconds=0.1):
        self.run.advance(seconds)
        return self._screens.pictures(self.run.player)[0]

    def texts(self, seconds=0.1):
        return [shape.text for shape in self.picture(seconds).shapes if isinstance(shape, Text)]

    def tap(self, key):
        for position in (1, 0):
            self.run.player.set_control(Input(Input.Display0 + key - 1), position)
            self.run.advance(0.1)


@pytest.fixture
def cab(write_mod):
    def make(*, lua=None, page=None, **options):
        files = {"scripts/s.lua": lua or "return {}", "displays/p.html": page or ""}
        keys = WIDGETS + ', html: Some("m/displays/p.html")' * bool(page)
        return Cab(load_mods([write_mod(files)]), keys, lua=lua and "m:s", **options)

    return make


def shipped(name, **options):
    return Cab(load_mods([]), f'html: Some("builtin/displays/{name}.html")', **options)


def test_widgets_show_quantities_and_an_unchanged_picture_is_the_same_object(cab):
    cab = cab()
    assert cab.texts() == ["widgets", "350.0 kPa", "0"]
    _, value, bar, frame, _ = cab.picture().shapes
    # 0.2159 is the linear light of the middle grey #808080.
    assert value.colour == pytest.approx((128 / 255, 0, 1, 1), abs=1e-3)
    assert (bar.width, frame.width, frame.border) == (30, 60, 1)
    assert cab.picture() is cab.picture()
    cab.run.player.set_control(Input.Battery, 0)
    assert cab.texts() == []


def test_widgets_scripts_and_pages_show_the_free_outputs_of_the_logic(cab):
    logic = "(ops: [Const(6.0), Combine(a: 0, b: 0, how: Multiply)], outputs: [(Aux(2), 1)])"
    widget = 'widgets: [Value(x: 0.0, y: 0.0, size: 9.0, source: Indicator("aux2"))]'
    assert Cab(load_mods([]), widget, logic=logic).texts() == ["36"]
    lua = """return { display = function(ctx) return {
        { kind = "text", x = 0, y = 0, text = ctx.value.aux2 .. " " .. tostring(ctx.value.aux0) },
    } end }"""
    assert cab(lua=lua, logic=logic).texts() == ["36.0 nil"]
    assert cab(page='<div data-bind="value.aux2"></div>', logic=logic).texts() == ["36"]


def test_a_script_draws_and_what_is_wrong_is_dropped_alone(cab):
    cab = cab(
        lua="""return { display = function(ctx) return {
        { kind = "clear", color = { 1, 0, 0 } }, { kind = "rect", x = 1, y = "2", w = 3, h = 4 },
        { kind = "rect", x = 1, y = 2, w = 3, h = 4, filled = false }, { kind = "rect", x = 0/0 },
        { kind = "line", x1 = 0, y1 = 0, x2 = ctx.width, y2 = ctx.height, width = 0 }, 7,
        { kind = "text", x = 100, y = 5, text = ctx.display .. "ö", size = 999, align = "right" },
        { kind = "clear", color = { 0, 0, 2 } },
    } end }"""
    )
    picture = cab.picture()
    assert picture.background == pytest.approx((0, 0, 1, 1))
    assert picture.shapes == (
        Rectangle(1, 2, 3, 4, WHITE),
        Rectangle(1, 2, 3, 4, WHITE, 1),
        Line(0, 0, 320, 240, 0.5, WHITE),
        Text(pytest.approx(100 - 5 * 0.6 * 128), 5, "mainö", 128, WHITE),
    )
    (warning,) = cab.run.warnings
    assert "s.lua" in warning


MENU = """local M, power = {}, 0
function M.display(ctx)
  if ctx.buttons[3] then power = 0.5 end
  if power > 0 then return { { kind = "text", x = 0, y = 0, text = tostring(ctx.lamp["85"]) } } end
end
function M.update(ctx) return { throttle = power } end
return M"""


def test_a_softkey_menu_drives_the_train_alike_whether_or_not_it_is_watched(cab):
    watched, unseen = cab(lua=MENU), cab(lua=MENU)
    assert watched.texts()[0] == "widgets"
    unseen.run.advance(0.1)
    for each in (watched, unseen):
        each.tap(3)
    assert watched.texts(1.0) == ["true"]
    unseen.run.advance(1.0)
    assert watched.run.player.cab.throttle == 0.5
    assert watched.run.simulation.state_hash() == unseen.run.simulation.state_hash()


def test_a_page_gets_the_time_of_day_and_a_press_between_two_frames(cab):
    page = """<i data-bind="time" data-format="%d"></i><i id="k"></i><script>
        onButton((n, down) => document.getElementById("k").textContent += down ? n : ".")
        </script>"""
    cab = cab(page=page, lua=MENU)
    cab.picture()
    cab.tap(8)
    assert cab.texts(5.0) == [str(12 * 3600 + 5), "8."]


@pytest.mark.parametrize("code", ["throw 1", "onFrame(() => { while (sim.throttle > 0); })"])
@pytest.mark.parametrize(("lua", "shown"), [(None, "widgets"), ("lua", "lua")])
def test_a_failing_page_falls_back_to_the_script_and_then_to_the_widgets(
    cab, monkeypatch, code, lua, shown
):
    monkeypatch.setattr(script, "SECONDS_A_CALL", 0.2)
    answer = '{ { kind = "text", x = 0, y = 0, text = "lua" } }'
    lua = lua and f"return {{ display = function() return {answer} end }}"
    cab = cab(page=f"page<script>{code}</script>", lua=lua)
    assert cab.texts()[0] == (shown if code == "throw 1" else "page")
    cab.run.player.set_control(Input.Throttle, 1)
    assert cab.texts()[0] == cab.texts()[0] == shown
    (warning,) = cab.run.warnings
    assert "p.html" in warning


def test_the_mod_check_names_a_page_that_does_not_load(write_mod):
    spec = Cab(load_mods([]), 'html: Some("m/p.html")').run.player.cab_vehicle.spec
    mods = write_mod({"vehicles/v.ron": dumps(spec), "p.html": "\n<script>\nnope()</script>"})
    (note,) = check_mods([mods / "m"], others=[])
    assert "p.html:3:1: ReferenceError" in str(note)


def test_the_ebula_lists_the_limits_gradients_signals_and_stops_of_the_musterbahn():
    cab = shipped("ebula")
    rows = {}
    for shape in cab.picture().shapes:
        if isinstance(shape, Text):
            rows.setdefault(round(shape.y), []).append(shape.text)
    assert [" ".join(row) for row in rows.values()][-2:1:-1] == [
        "160 0,2 0 » Zugspitze",
        "| 1,0 Vsig a",
        "| 2,0 Hsig A",
        "130 3,0",
        "160 4,0",
        "| 4,5 +8",
        "| 6,5 0",
        "| 6,6 Musterstadt 12:08 12:09",
        "| 7,0 Streckenende",
    ]
    cab.tap(6)
    assert {"RE 4711", "0,8", "6,4"} <= set(cab.texts())


def test_against_the_kilometres_the_ebula_turns_the_gradient_round():
    cab = shipped("ebula", line="builtin:musterbahn", start=TrackPosition(2, 2000.0, -1))
    assert "-8" in cab.texts()
    assert "Hsig A" not in cab.texts()


def test_the_mfa_shows_what_the_lzb_permits_and_the_traction_screen_turns_its_pages():
    options = {"line": "builtin:musterbahn", "start": TrackPosition(0, 2950.0), "speed": 100 * KMH}
    texts = shipped("mfa", **options).texts(8.0)
    assert texts[texts.index("V soll") + 1] == "130"
    cab = shipped("traction")
    assert "15,0 kV" in cab.texts()
    cab.tap(3)
    # A BR 101 of 84 t and five coaches of 42 t.
    assert {"Zugdaten", "294 t"} <= set(cab.texts())
    assert cab.run.warnings == []
