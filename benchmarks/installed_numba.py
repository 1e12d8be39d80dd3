"""Install numba as the workbench does, in a scratch folder, and solve the falling rod with it."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from mechanisms import falling_rod

import freecad_mbd as mbd
from freecad_mbd.gui.services.installer import install_packages
from freecad_mbd.kernels.compilation.compiler import compiler
from freecad_mbd.libraries import is_installed

from .speed.friction import rod_error


def check(folder, version):
    os.environ["FREECAD_MBD_CACHE"] = str(folder / "cache")
    if version:
        (folder / "constraints.txt").write_text(f"numba=={version}\n")
        os.environ["PIP_CONSTRAINT"] = str(folder / "constraints.txt")
    install_packages(sys.executable, folder / "packages", ["numba"])
    import numba

    start, is_compiled = time.monotonic(), mbd.compile_solver()
    error = rod_error(mbd.simulate(falling_rod(), tolerance=1e-10))
    print(f"numba {numba.__version__} beside numpy {np.__version__}: {time.monotonic() - start:.0f} s.")
    if not is_compiled:
        return f"The kernels did not compile: {compiler().problem}"
    print(f"The kernels compile, and the falling rod ends within {error:.0e} m.")
    return 0 if error <= 1e-6 else "That is more than 1e-6 m."


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.installed_numba", description=__doc__)
    parser.add_argument("version", nargs="?", help="of numba (the newest that suits this numpy)")
    version = parser.parse_args().version
    if is_installed("numba"):
        parser.error("this Python has numba already. Start it with: ./dev --freecad 1.0 run python")
    with tempfile.TemporaryDirectory() as folder:
        try:
            return check(Path(folder), version)
        except mbd.InputError as error:
            return str(error)


if __name__ == "__main__":
    sys.exit(main())
