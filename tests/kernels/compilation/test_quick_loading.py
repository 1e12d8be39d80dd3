import subprocess
import sys

import pytest

PROGRAM = """
import math, pathlib, sys
import numba
from numba.core.errors import TypingError
from freecad_mbd.kernels.compilation import numba_build
from freecad_mbd.kernels.compilation.quick_loading import only_loading

def entry(a, b):
    return int(math.hypot(a, b))

folder = pathlib.Path(sys.argv[1])
if not folder.exists():
    sys.exit(numba_build.compile_cached(entry, folder)(3, 4) != 5)
with only_loading():
    loaded = numba_build.compile_cached(entry, folder)
assert loaded(5, 12) == 13 and "numba.np.linalg" not in sys.modules
try:  # a build that is not there, as on another processor, must not look like a damaged one
    with only_loading():
        numba_build.compile_cached(numba_build._full_entry, folder)
    sys.exit("it was compiled")
except TypingError:
    assert numba.njit(lambda x: math.sqrt(x))(4.0) == 2
"""


@pytest.mark.slow
def test_a_saved_build_loads_without_the_compiler_which_still_works_afterwards(tmp_path):
    pytest.importorskip("numba")
    (tmp_path / "program.py").write_text(PROGRAM)
    for _ in ("save", "load"):
        subprocess.run([sys.executable, tmp_path / "program.py", tmp_path / "cache"], check=True)
