"""The files that are printed in the pages on signals work."""

import re
import shutil
from pathlib import Path

import pytest
from railways import Station

from railsim.content import loads
from railsim.mod_runtime import load_mods
from railsim.sim_core.signalling import MainAspect, SignalType

ROOT = Path(__file__).parents[2]
MODDING_PAGE = "docs/modding/signals.md"


@pytest.fixture
def mods_folder(tmp_path, monkeypatch):
    """`mods/` in the working directory, with the example mod and the modding page's own."""
    shutil.copytree(ROOT / "mods/example", tmp_path / "mods/example")
    page = (ROOT / MODDING_PAGE).read_text(encoding="utf-8")
    for name, text in re.findall(r"^`([\w/]+\.ron)`\n\n```ron\n(.*?)```", page, re.M | re.S):
        file = tmp_path / "mods/branch" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "mods"


def test_the_modding_pages_files_load_without_a_warning(mods_folder):
    mods = load_mods([mods_folder])
    assert len(mods.line("branch:junction").railway.routes) == 2
    assert all(mods.asset(part.file).is_file() for part in mods.signal_model("branch:entry").parts)
    assert [warning for warning in mods.warnings if "branch" in warning] == []


def test_the_ks_signal_of_connected_rails_manual_works_as_printed(reference_data):
    manual = (reference_data.parent / "spec/connected-rails.txt").read_text(encoding="utf-8")
    printed = re.search(r"^\(\n    system: Ks,.*?^\)", manual, re.M | re.S)[0]
    station = Station(signal_type="ks", next=0).open(
        signal_types={"ks": loads(printed, SignalType)}
    )
    box = station.box
    assert box.lamps(station.A).lit == ("yellow",)
    station.set_route(station.A, station.N2)
    assert box.lamps(station.A).lit == ("yellow", "zs3_4")
    assert (box.aspect(station.A).main, box.aspect(station.A).speed) == (MainAspect.ProceedSlow, 40)
