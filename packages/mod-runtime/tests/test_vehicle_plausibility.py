import re

from railsim.mod_runtime import check_mods
from railsim.mod_runtime.command import main


def test_a_mass_with_a_german_thousands_point_gets_a_warning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["new", "hills"]) == 0
    (coach,) = tmp_path.rglob("coach.ron")
    coach.write_text(
        re.sub(r"mass_empty: [\d_.]+", "mass_empty: 31.000", coach.read_text("utf-8")), "utf-8"
    )
    assert "31 kg is too light" in str(list(check_mods([coach.parent.parent])))
