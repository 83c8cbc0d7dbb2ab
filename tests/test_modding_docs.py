"""The examples of the pages on modding and running are real, and their lists complete."""

import re
import runpy
from pathlib import Path

import pytest

from railsim.app.run import main as railsim_run
from railsim.mod_runtime import check_mods, load_mods
from railsim.sim_core import Input
from railsim.sim_core.signalling import MainAspect

CHECKOUT = Path(__file__).resolve().parent.parent
MODDING = [f"docs/modding/{name}.md" for name in "README modules scenarios blocks scripts".split()]  # noqa: SIM905


def read(path):
    return (CHECKOUT / path).read_text(encoding="utf-8")


def fenced(pages, language):
    """The file name after the language, if any, and the text of each block."""
    pattern = rf"^```(?:{language}) ?(\S*)\n(.*?)^```"
    return [block for page in pages for block in re.findall(pattern, read(page), re.S | re.M)]


@pytest.fixture
def demo(write_mod):
    """The mod that the pages build up between them."""
    return write_mod(dict(fenced([*MODDING, "docs/operations.md"], "ron|lua")), id="demo")


def test_the_generated_references_are_current():
    pages = runpy.run_path(str(CHECKOUT / "tools" / "format_reference.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if read(path) != text]
    assert stale == [], "run tools/format_reference.py"


def test_the_example_files_make_a_mod_without_findings(demo):
    assert [str(note) for note in check_mods([demo], others=[CHECKOUT / "mods"])] == []


@pytest.mark.parametrize("scenario", ["demo:goods", "demo:hurry"])
def test_the_example_scenarios_can_be_won(demo, scenario):
    run = load_mods([demo, CHECKOUT / "mods"]).start(scenario)
    run.advance(450)
    assert (run.success, run.diagnostics) == (True, [])


def test_the_example_scripts_do_what_their_comments_say(demo):
    loco = read("mods/example/vehicles/br101_afb.ron").replace("example:afb", "demo:sander")
    line = read("mods/example/lines/modul_west.ron").replace("example:ks_main", "demo:unreliable")
    (demo / "demo/vehicles/loco.ron").write_text(loco, encoding="utf-8")
    (demo / "demo/lines/west.ron").write_text(line, encoding="utf-8")
    mods = load_mods([demo, CHECKOUT / "mods"])
    run = mods.start(line="demo:west", consist=["demo:loco", "demo:van"], autopilot=False)
    run.player.set_control(Input.Throttle, 1)
    run.advance(0.1)
    assert run.player.cab.sanding
    run.simulation.withdraw(run.player)
    dark = 0
    for _ in range(61):
        run.advance(60)
        dark += run.simulation.interlocking.aspect(1).main == MainAspect.DarkLight
    assert dark == 1


def test_the_levers_file_of_the_running_page_works(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("levers.csv").write_text(fenced(["docs/running.md"], "csv")[0][1])
    assert railsim_run(["--line", "builtin:musterbahn", "--levers", "levers.csv"]) == 0
    assert re.search(r"top speed [1-9]\d km/h.*forced brakings 0", capsys.readouterr().out, re.S)


def test_every_finding_of_the_rule_check_is_explained():
    folder = "packages/content/src/railsim/content"
    source = "".join(
        read(f"{folder}/{name}.py") for name in ("rule_check", "scenery_check", "composition")
    )
    kinds = set(re.findall(r'(?<!TypeVar)\(\s*"((?:[A-Z][a-z0-9]+){2,})",', source))
    assert len(kinds) > 25
    assert [kind for kind in kinds if f"`{kind}`" not in read("docs/modding/modules.md")] == []
