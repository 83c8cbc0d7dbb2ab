"""Times what a bad Lua script costs, and how fast line files are read.

python benchmarks/scripts_and_files.py
"""

import time
from unittest.mock import patch

from msgspec.structs import replace

from railsim.content import BUILTIN_FOLDER, LineSpec, dumps, load_spec, loads
from railsim.content.scenery import Tree
from railsim.mod_runtime.lua.script import Script

BAD_SCRIPTS = {
    "endless loop": "while true do end",
    "loop around pcall": "while true do pcall(function() while true do end end) end",
    "looping xpcall handler": "xpcall(error, function() while true do end end)",
    "endless recursion": "local function f() return f() + 1 end f()",
    "backtracking pattern": 'local _ = ("a"):rep(2000):find(".-.-.-.-b")',
    "doubling string": 'local s = "x" while true do s = s .. s end',
    "growing table": "local t = {} for i = 1, math.huge do t[i] = { i } end",
    "loop over a 1 MB string": 'local s = ("xxxx"):rep(250000) while true do s:upper() end',
    "loop comparing 4 MB of zeros": (
        'local s = ("\\0"):rep(1000):rep(500) s = s..s..s..s..s..s..s..s repeat until s < s'
    ),
}
REPEATS = 5


def one_tick(body: str) -> float:
    script = Script(f"return {{ on_frame = function() {body} end }}", "", [])
    script.begin_tick(1)
    began = time.thread_time()
    script.call("on_frame", {})
    spent = time.thread_time() - began
    assert not script.is_on, body
    return spent


def reading_speed(text: str) -> float:
    began = time.thread_time()
    loads(text, LineSpec)
    return len(text) / 1e6 / (time.thread_time() - began)


def main() -> None:
    for name, body in BAD_SCRIPTS.items():
        print(f"{name:32}{max(one_tick(body) for _ in range(REPEATS)) * 1000:6.1f} ms")
    trees = (Tree(lat=52 + n * 1e-7, lon=10 + n * 3e-7, scale=1.25) for n in range(50_000))
    line = load_spec(BUILTIN_FOLDER / "lines" / "musterbahn.ron", LineSpec)
    text = dumps(replace(line, trees=tuple(trees)))
    print(f"{'50,000 trees with pyron':32}{reading_speed(text):6.1f} MB/s")
    with patch("railsim.content.ron.document.pyron", None):
        print(f"{'50,000 trees without pyron':32}{reading_speed(text):6.1f} MB/s")


if __name__ == "__main__":
    main()
