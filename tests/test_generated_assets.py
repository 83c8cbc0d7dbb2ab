"""The committed models are what the generators in tools/ make today."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from railsim.content.gltf import load_model

ROOT = Path(__file__).resolve().parent.parent


def test_the_committed_models_are_up_to_date(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    import generate

    folders = Path(generate.BUILTIN) / "vehicles", Path("mods/example/vehicles")
    for folder in folders:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for group in ("vehicles", "signals", "people", "cars"):
        generate.GROUPS[group](tmp_path)

    for folder in folders:
        for file in (tmp_path / folder).iterdir():
            assert file.read_text("utf-8") == (ROOT / folder / file.name).read_text("utf-8")
    models = list(tmp_path.rglob("*.glb"))
    assert len(models) > len(generate.VEHICLES)
    for file in models:
        fresh, committed = load_model(file), load_model(ROOT / file.relative_to(tmp_path))
        assert [node.name for node in fresh.nodes] == [node.name for node in committed.nodes]
        for new, old in zip(fresh.nodes, committed.nodes, strict=True):
            assert new.matrix == pytest.approx(old.matrix, abs=1e-6), file.name
            for made, kept in zip(new.primitives, old.primitives, strict=True):
                assert made.material == kept.material, file.name
                # Sines differ in their last digit between machines, so bytes cannot be compared.
                extent = [np.ptp(part.positions, axis=0) for part in (made, kept)]
                assert extent[0] == pytest.approx(extent[1], abs=1e-4), file.name
