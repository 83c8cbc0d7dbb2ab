import subprocess
import sys

PROGRAM = """
import sys, numba
from railsim.jit import start_without_blas
start_without_blas()
print(numba.njit(lambda: 1)(), "scipy.linalg" in sys.modules)
import scipy.linalg
print(scipy.linalg.det([[2.0, 0.0], [0.0, 3.0]]))
"""


def test_a_program_compiles_without_loading_scipy_and_can_still_use_it():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True)
    assert printed.split() == ["1", "False", "6.0"]
