"""The clash check and the loads into FEM, on whole designs.

    ./dev run python -m benchmarks.solids clashes [EXAMPLE or FILE]...
    ./dev run python -m benchmarks.solids fem [EXAMPLE or FILE]...

`fem` meshes each moving part at its worst instant, solves it with CalculiX, and prints what the support
carries. Without names, both take all the examples.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.session import opened, quiet

sys.path.append(str(Path(__file__).parents[1] / "tests"))


def clashes(document, result):
    calls = [time.process_time()]
    report = mbd.clashes(document, result, repair=True, progress=lambda *_: calls.append(time.process_time()))
    print(
        f"{calls[-1] - calls[0]:.1f} s of CPU, at most {np.diff(calls).max():.2f} s between calls of progress"
    )
    print(report)


def fem(document, result):
    from document.fem.calculix import solved

    for body in mbd.load(document, repair=True).bodies:
        started = time.process_time()
        try:
            found = mbd.fem_analysis(document, body.name, result, repair=True)
        except mbd.InputError as error:
            print(f"  {error}")
            continue
        seconds = time.process_time() - started
        with tempfile.TemporaryDirectory() as folder, quiet():
            solution = solved(found.analysis, Path(folder))
        largest = max((np.linalg.norm(load.force) for load in found.loads), default=0.0)
        print(
            f"  {body.name}: {len(found.analysis.Group)} objects in {seconds:.1f} s, "
            f"{len(solution.nodes)} nodes, support {solution.reaction:.2g} N, largest force {largest:.4g} N",
            flush=True,
        )


if __name__ == "__main__":
    check = {"clashes": clashes, "fem": fem}[sys.argv[1]]
    for name in sys.argv[2:] or examples.EXAMPLES:
        print(f"\n{name}", flush=True)
        with opened(examples.path(name) if name in examples.EXAMPLES else name) as document:
            check(document, mbd.simulate(mbd.load(document, repair=True)))
