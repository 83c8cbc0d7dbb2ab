"""The ways to install give working programs outside the checkout. They need a package index."""

import json
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parent.parent

pytestmark = pytest.mark.soak


def call(*command, cwd):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.fixture
def programs(tmp_path):
    """The folder of programs of a new virtual environment."""
    call(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    return tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")


@pytest.mark.parametrize(
    "what",
    [["-e", *sorted(CHECKOUT.glob("packages/*"))], [f"git+{CHECKOUT.as_uri()}"]],
    ids=["editable", "git"],
)
def test_pip_gives_programs_that_find_the_shipped_mods(what, programs, tmp_path):
    call(programs / "pip", "install", "--quiet", *what, cwd=tmp_path)
    flags = ("--scenario", "example:probefahrt", "--loco", "example:br101_afb")
    call(programs / "railsim-run", *flags, "--report", "report.json", cwd=tmp_path)
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert (report["success"], report["warnings"]) == (True, [])
    for program in programs.glob("railsim-*"):
        call(program, "--version", cwd=tmp_path)


def test_the_mods_reach_a_wheel_by_way_of_an_sdist(programs, tmp_path):
    call(programs / "pip", "install", "--quiet", "build", cwd=tmp_path)
    package = CHECKOUT / "packages" / "mod-runtime"
    call(programs / "python", "-m", "build", "--outdir", "dist", package, cwd=tmp_path)
    manifest = "railsim/mod_runtime/shipped/example/mod.ron"
    with tarfile.open(next(tmp_path.glob("dist/*.tar.gz"))) as sdist:
        assert any(name.endswith(manifest) for name in sdist.getnames())
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert manifest in wheel.namelist()
