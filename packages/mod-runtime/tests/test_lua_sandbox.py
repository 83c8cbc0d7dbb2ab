import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lupa.lua54 import LuaError, LuaRuntime

from railsim.mod_runtime.lua.script import Script


def script_of(body, preamble="", seed=0):
    notes = []
    source = f"{preamble} return {{ on_frame = function(ctx)\n{body}\nend }}"
    return Script(source, "s.lua", notes, seed=seed), notes


def say(script, **context):
    script.begin_tick(1)
    return (script.call("on_frame", context) or [None])[0]


def value_of(expression):
    script, notes = script_of(f"return {{ message = tostring({expression}) }}")
    return say(script) or str(notes[0])


@pytest.mark.parametrize(
    "name",
    [
        *("io", "os", "require", "debug", "coroutine", "utf8", "package", "python"),
        *("load", "loadfile", "dofile", "collectgarbage", "string.dump", '("").dump', "_G.os"),
    ],
)
def test_nothing_leads_outside(name):
    assert value_of(name) == "nil"


def test_it_is_lua_5_4_with_table_string_and_math():
    assert value_of('table.concat({_VERSION, math.type(7 // 2), ("%5.1f"):format(2)}, "|")') == (
        "Lua 5.4|integer|  2.0"
    )
    assert value_of('getmetatable("")') == "false"


# The statement in line 2 of each is what the message must point at.
RUNAWAYS = {
    "loop": "while true do end",
    "tail calls": "local function f() return f() end f()",
    "recursion": "local function f() return f() + 1 end f()",
    "loop around pcall": "while true do pcall(function() while true do end end) end",
    "looping handler": "xpcall(error, function() while true do end end)",
    "handler of a loop": "local function f() while true do end end xpcall(f, f)",
    "finaliser": "setmetatable({}, { __gc = function() while true do end end })",
    "closing": "local x <close> = setmetatable({}, { __close = function() repeat until x end })",
    "error object": "error(setmetatable({}, { __tostring = function() while true do end end }))",
    "backtracking": 'string.find(("a"):rep(2000), ".-.-.-.-b")',
    "backtracking method": '("a"):rep(2000):match(".-.-.-.-b")',
    "backtracking gsub": '("a"):rep(2000):gsub("a*a*a*a*b", "")',
    "backtracking gmatch": 'for _ in ("a"):rep(2000):gmatch("a*a*a*a*b") do end',
    "plain search": 'local a = ("a"):rep(300000); (a .. a):find(a .. "b", 1, true)',
    "huge rep": '("x"):rep(1 << 40)',
    "move": "table.move({}, 1, 1 << 40, 2)",
    "insert": 'table.insert(setmetatable({}, { __len = function() return 1 << 40 end }), 1, "x")',
    "remove": "table.remove(setmetatable({}, { __len = function() return 1 << 40 end }), 1)",
    "sort": "table.sort(setmetatable({}, { __len = function() return 1 << 30 end }), rawequal)",
    "concat": 'table.concat(setmetatable({}, { __index = table.concat }), "", 1, 1 << 40)',
    "unpack": "table.unpack({}, 1, 1 << 40)",
    "growing table": "local t = {} for i = 1, math.huge do t[i] = { i } end",
    "slow instructions": 'local s = ("xxxxxxxx"):rep(125000) while true do local _ = s:upper() end',
}
BOMBS = {
    "doubling string": 'local s = "x" while true do s = s .. s end',
    "caught bomb": 'local s = "x" while true do pcall(function() s = s .. s end) end',
    "padding": 'string.pack("c2000000000", "")',
}


@pytest.mark.parametrize("name", [*RUNAWAYS, *BOMBS])
def test_a_runaway_is_switched_off_with_one_message(name):
    script, notes = script_of(f"do end {(RUNAWAYS | BOMBS)[name]};".replace("end (", "end; ("))
    assert script.is_on, notes
    for _ in range(3):
        assert say(script) is None
    (note,) = notes
    assert (note.file, note.severity, script.is_on) == ("s.lua", "error", False)
    assert note.line == 2 or name in BOMBS
    assert "switched off" in note.message


def test_repeating_nothing_takes_no_time():
    assert value_of('#(""):rep(1 << 40)') == "0"


def test_memory_that_leaks_a_little_at_every_call_runs_out_cleanly():
    script, notes = script_of('kept[#kept + 1] = ("x"):rep(20000) .. #kept', "kept = {}")
    calls = sum(1 for _ in range(1000) if script.is_on and not say(script, a=1.0, b="text"))
    assert 150 < calls < 250
    assert "4 MB of memory" in notes[0].message


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("local M = {}\nM.x = = 1", "s.lua:2:1: unexpected symbol near '='"),
        ("\n\nlocal x = nil + 1", "s.lua:3:1: attempt to perform arithmetic on a nil value"),
        ("\nwhile true do end", "s.lua:2:1: it runs too long"),
        ("\ntable.insert({}, 5, 1)", "s.lua:2:1: bad argument #2 to 'insert'"),
        ("local M = {}", "s.lua:1:1: it must end by returning its table of hooks"),
        ("\x1bLua", "attempt to load a binary chunk"),
        ('error("Grüße \\xff")', "s.lua:1:1: Grüße �"),
    ],
)
def test_an_error_on_loading_names_file_and_line(source, message):
    notes = []
    assert not Script(source, "s.lua", notes).is_on
    assert len(notes) == 1
    assert message in str(notes[0])


def test_an_error_that_the_script_catches_does_no_harm():
    assert value_of('select(2, pcall(error, "a"))') == "a"
    assert value_of('select(2, xpcall(error, string.upper, "a"))') == "A"


def test_an_answer_is_read_without_running_the_script():
    script, notes = script_of(
        "return setmetatable({}, { __index = function() repeat until x end })"
    )
    assert (say(script), notes) == (None, [])


def test_print_reaches_the_notes_but_cannot_flood_them():
    script, notes = script_of('print("speed", 3, {})')
    for _ in range(300):
        say(script)
    assert [note.message for note in notes] == ["print: speed 3 table"] * 100


def test_key_order_and_random_numbers_are_the_same_in_every_process():
    body = """local keys = {}
        for key in pairs({ b = 1, a = 1, [2] = 1, zz = 1, [1.5] = 1, k = 1 }) do
          keys[#keys + 1] = key
        end
        local first = next({ y = 1, x = 1 })
        return { message = table.concat(keys, " ") .. first .. math.random(1e9) }"""
    code = (
        "from railsim.mod_runtime.lua.script import Script;"
        f"s = Script('return {{on_frame = function() ' + {body!r} + ' end}}', '', []);"
        "s.begin_tick(1); print(s.call('on_frame', {})[0])"
    )
    elsewhere = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    here = say(script_of(body)[0])
    assert here == elsewhere.strip()
    assert here.startswith("1.5 2 a b k zzx")
    assert here != say(script_of(body, seed=1)[0])


MEMORY = """local count, log, later = 0, { nested = { 0.5 } }, nil
    log.itself, total = log, 0
    local Counter = { __index = { unit = "km" } }
    local function note() count = count + 1 end"""
USE_OF_MEMORY = """note()
    later = later or setmetatable({}, Counter)
    later[#later + 1], total = math.random(100), total + 0.25
    log.itself.nested[count % 2 == 0] = "\\xfe"
    return { message = count .. " " .. total .. later.unit .. table.concat(later, ",") }"""


def test_a_snapshot_lets_a_fresh_script_carry_on_and_a_used_one_go_back():
    original, fresh = (script_of(USE_OF_MEMORY, MEMORY)[0] for _ in range(2))
    for _ in range(3):
        say(original)
    saved = json.loads(json.dumps(original.snapshot()))
    future = [say(original) for _ in range(2)]
    assert future[0].startswith("4 1.0km")
    for script in (fresh, original):
        script.restore(saved)
        assert script.snapshot() == saved
        assert [say(script) for _ in range(2)] == future


def test_going_back_to_before_a_failure_switches_the_script_on_again():
    script, _ = script_of('return { message = "v" .. ctx.v }')
    saved = script.snapshot()
    assert (say(script), script.snapshot()) == (None, {"on": False})
    script.restore(saved)
    assert say(script, v=1) == "v1"


PLAIN_LUA = LuaRuntime()
SHOW = """local function show(ok, ...)
    if not ok then return "error" end
    local parts = table.pack(...)
    for i = 1, parts.n do parts[i] = tostring(parts[i]) end
    return "=" .. table.concat(parts, "|")
end"""


def assert_like_plain_lua(body):
    program = f"show(pcall(function() {body} end))"
    try:
        expected = PLAIN_LUA.execute(f"{SHOW} return {program}")
    except LuaError:
        expected = None
    assert say(script_of(f"return {{ message = {program} }}", SHOW)[0]) == expected


PATTERN_PARTS = [
    *"ab1 .*+-?^$()",
    *("%a", "%d", "%S", "%.", "[ab]", "[^a]", "[%d-]", "[]]", "()", "(a*)", "(.-)"),
    *("%1", "%b()", "%f[%w]", "[", "%"),
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.text("ab1 ().]", max_size=8),
    st.lists(st.sampled_from(PATTERN_PARTS), max_size=4).map("".join),
    st.sampled_from(["nil", "2", "-3", "20"]),
    st.sampled_from(['"<%0>"', '"%1%%"', '"%2"', "string.upper", '{ a = "x", b = false }']),
)
def test_our_pattern_matcher_agrees_with_luas_own(text, pattern, init, replacement):
    subject = f'("{text}")'
    assert_like_plain_lua(f'return {subject}:find("{pattern}", {init})')
    assert_like_plain_lua(f'return {subject}:match("{pattern}", {init})')
    assert_like_plain_lua(f'return {subject}:gsub("{pattern}", {replacement}, {init})')
    assert_like_plain_lua(
        f'local r = "" for a, b in {subject}:gmatch("{pattern}", {init}) do '
        'r = r .. a .. "/" .. (b or "") .. ";" end return r'
    )


@pytest.mark.parametrize(
    "call",
    [
        *("insert(t, 9)", "insert(t, 1, 9)", "insert(t, 6, 9)", "insert(t, 7, 9)", "insert(t)"),
        *("remove(t)", "remove(t, 2)", "remove(t, 6)", "remove(t, 0)", "remove({})"),
        *("sort(t)", "sort(t, function(a, b) return a > b end)", "sort({ 1, 'a' })"),
        *("move(t, 1, 3, 3)[5]", "unpack(t, 2, 3)", "concat(t, '-', 2)", "concat({ {} })"),
    ],
)
def test_our_table_functions_agree_with_luas_own(call):
    assert_like_plain_lua(
        f"local t = {{ 3, 1, 4, 1, 5 }} local r = table.{call} return r, table.unpack(t)"
    )
