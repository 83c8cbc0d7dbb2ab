import math

import pytest

from railsim.html_display import Page, PageError, Rectangle, Text, page, script


def texts(page):
    return [shape.text for shape in page.picture.shapes if isinstance(shape, Text)]


def scripted(code, body='<i id="out">-</i>'):
    prelude = 'const out = document.getElementById("out");'
    return Page(f"{body}<script>{prelude}{code}</script>", 256, 160)


@pytest.mark.parametrize(
    ("form", "value", "shown"),
    [
        (None, 80.0, "80"),
        (None, 2.5, "2.5"),
        (None, True, "1"),
        ("%d km/h", -79.9, "-79 km/h"),
        ("%.2f%%", 1 / 3, "0.33%"),
        ("[%s]", "<b>$&%d", "[<b>$&%d]"),
        ("%d", math.nan, "old"),
    ],
)
def test_a_binding_replaces_the_content(form, value, shown):
    attribute = f'data-format="{form}"' if form else ""
    page = Page(f'<i data-bind="value.x" {attribute}><b>old</b></i>', 256, 160)
    page.update({"value.x": value})
    assert texts(page) == [shown]


def test_the_picture_changes_only_when_the_page_does_and_an_absent_field_changes_nothing():
    page = Page('<i data-bind="v" data-format="%d"></i><i data-show="lamp.sifa">Sifa</i>', 99, 99)
    ticks = [{"v": 1.2, "lamp.sifa": False}, {"v": 1.7}, {}, {"lamp.sifa": True}]
    seen = [(page.update(fields), texts(page)) for fields in ticks]
    assert seen == [(True, ["1"]), (False, ["1"]), (False, ["1"]), (True, ["1", "Sifa"])]


def test_a_tick_binds_then_tells_of_buttons_then_of_the_frame():
    code = """const log = [typeof sim.v];
        onFrame(() => { log.push("f" + sim.button(2) + sim.button(9)); out.textContent = log });
        onButton((n, down) => log.push(n + ":" + down + document.getElementById("v").textContent));
    """
    page = scripted(code, '<i id="out"></i><i id="v" data-bind="v" hidden></i>')
    page.update({"v": 7}, [False, True])
    page.update({"v": 8}, [False, False])
    assert texts(page) == ["undefined,2:true7,ftruefalse,2:false8,ffalsefalse"]


def test_a_value_that_has_vanished_is_undefined():
    page = scripted('onFrame(() => out.textContent = String(sim["value.x"]))')
    for fields, shown in (({"value.x": 4}, "4"), ({}, "undefined")):
        page.update(fields)
        assert texts(page) == [shown]


def test_classes_styles_and_attributes_take_effect():
    body = '<style>.a{height:5px}.b{background-color:red}#big{font-size:30px}</style><i id="out">'
    code = """out.classList.add("a", "b", "c"); out.classList.remove("c");
        out.style.setProperty("width", "10px"); out.style.setProperty("margin", "9px");
        out.style.setProperty("margin", ""); out.style.width = "99px";
        const answers = [out.classList.toggle("d"), out.classList.contains("c"),
            out.getAttribute("nope") === null, document.getElementById("nope") === null];
        out.textContent = answers.map(Number).join(""); out.setAttribute("id", "big");
        onFrame(() => out.setAttribute("hidden", false));
    """
    page = scripted(code, f"{body}</i>")
    box, text = page.picture.shapes
    assert (box, text.text, text.size) == (Rectangle(0, 0, 10, 5, (1, 0, 0, 1)), "1011", 30)
    page.update({})
    assert page.picture.shapes == ()


def test_a_text_that_grows_and_shrinks_moves_what_follows():
    page = scripted("onFrame(() => out.textContent = sim.t)", '<i id="out"><b>x</b></i><i>z</i>')
    for text, lines in (("word " * 20, 4), ("a b", 1), ("", 0), ("one", 1)):
        page.update({"t": text})
        assert page.picture.shapes[-1].y == pytest.approx(lines * 16.8, abs=0.01)


def test_only_the_first_script_runs_and_its_text_is_raw():
    page = scripted('if (1 <out.textContent.length + 1) out.textContent = "<b>"</script><script>x(')
    assert texts(page) == ["<b>"]


def test_a_handler_that_throws_is_named_once_and_the_rest_carry_on():
    page = scripted(
        "onFrame(() => {\nmissing() }); let n = 0; onFrame(() => out.textContent = ++n)"
    )
    for _ in range(3):
        page.update({})
    assert texts(page) == ["3"]
    (warning,) = page.warnings
    assert warning.startswith("line 2: ReferenceError: missing is not defined")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("fault", ["let a = ;", "missing()", "onFrame(3)"])
def test_a_fault_is_placed_by_its_line_in_the_file(fault, line_end):
    lines = ["<p>x</p>", "<!-- <script> -->", "<SCRIPT", 'type="module">', "", fault, "</script>"]
    with pytest.raises(PageError, match=r"^line 6: \w+Error"):
        Page(line_end.join(lines), 256, 160)


def test_a_page_reaches_nothing_outside():
    names = [
        "std",
        "os",
        "require",
        "fetch",
        "window",
        "console",
        "setTimeout",
        "XMLHttpRequest",
        "print",
        "scriptArgs",
    ]
    page = scripted(f"out.textContent = {names}.filter(name => name in globalThis).length")
    assert texts(page) == ["0"]


def test_a_script_that_fails_while_loading_refuses_the_page():
    with pytest.raises(PageError, match="line 3: SyntaxError"):
        scripted("\n\nlet = = 3")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("for (;;) try { for (;;); } catch {}", "ran for too long"),
        ("/(a+)+b/.test('a'.repeat(60))", "ran for too long"),
        ("const all = []; for (;;) all.push(new Float64Array(1e5))", "more than 16 MB"),
        ("(function again() { Promise.resolve().then(again) })()", "promises"),
        ("Array.prototype.toJSON = () => 5; out.hidden = true", "standard objects"),
    ],
)
def test_a_looping_or_greedy_page_is_stopped_for_good(code, cause, monkeypatch):
    if "too long" in cause:
        monkeypatch.setattr(script, "SECONDS_A_CALL", 0.1)
    greedy = scripted(f"onFrame(() => {{ {code} }})")

    def two_ticks():
        greedy.update({})
        greedy.update({})

    for _ in range(2):
        with pytest.raises(PageError, match=cause):
            two_ticks()


def test_a_page_that_is_slow_in_every_tick_is_stopped(monkeypatch):
    slow, clock = scripted(""), iter(range(1000))
    monkeypatch.setattr(page, "time", type("Clock", (), {"thread_time": lambda: next(clock) / 10}))
    for _ in range(18):
        slow.update({})
    with pytest.raises(PageError, match="more than 20 ms a tick"):
        slow.update({})
