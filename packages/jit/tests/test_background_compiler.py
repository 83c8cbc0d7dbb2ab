import importlib.util
import sys
from contextlib import closing

import numba
import pytest

from railsim.jit import BackgroundCompiler, is_cached

SOURCE = """
from railsim.jit import entry, kernel

@kernel
def double(x):
    return 2 * x

@entry
def answer(x):
    return double(x)

def load():
    return answer(21)
"""


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
def test_a_child_fills_the_cache_and_reports_its_progress(tmp_path, monkeypatch):
    (file := tmp_path / "doubling.py").write_text(SOURCE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    module = importlib.util.module_from_spec(
        importlib.util.spec_from_file_location("doubling", file)
    )
    monkeypatch.setitem(sys.modules, "doubling", module)
    module.__spec__.loader.exec_module(module)
    assert not is_cached(module.answer)
    with closing(BackgroundCompiler(module.load)) as compiler:
        assert compiler.is_done(120)
    assert compiler.share == 1
    assert module.load() == 42
    assert sum(module.answer.stats.cache_hits.values()) == 1
