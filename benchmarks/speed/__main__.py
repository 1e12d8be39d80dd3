"""Measure speed and memory, and print them beside their targets as a Markdown table."""

import argparse
import os
import platform
import re
import sys
from importlib import import_module, metadata
from pathlib import Path

import freecad_mbd as mbd

from .rows import Row, Unmeasured

GROUPS = (
    "peers",
    "robots",
    "excavator",
    "friction",
    "many_sites",
    "stepping",
    "solid_contact",
    "piles",
    "flexible",
    "statics",
    "stiff",
    "scale",
    "many_joints",
    "start_up",
    "interpreted",
    "sweeps",
    "documents",
)


def processor():
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"model name\s*: (.+)", details.read_text())
    return named[1] if named else platform.machine()


def versions():
    import FreeCAD

    yield f"FreeCAD {'.'.join(FreeCAD.Version()[:3])}"
    yield f"Python {platform.python_version()}"
    installed = {package.name.lower(): package.version for package in metadata.distributions()}
    for name in ("numpy", "numba", "MuJoCo", "Exudyn"):
        if name.lower() in installed:
            yield f"{name} {installed[name.lower()]}"


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (all)")
    groups = parser.parse_args().groups or GROUPS
    for group in groups:
        if group not in GROUPS:
            parser.error(f"there is no group '{group}'. Choose from: {', '.join(GROUPS)}.")

    print(f"One thread of {processor()} ({os.cpu_count()} cores), {platform.system()}.")
    print(f"{', '.join(versions())}.\n\n| Work | Target | Measured | |\n|---|---|---|---|", flush=True)
    mbd.compile_solver()
    failures = 0
    for group in groups:
        for measurement in import_module(f".{group}", __package__).MEASUREMENTS:
            try:
                for row in measurement():
                    print(row, flush=True)
            except (Unmeasured, mbd.SolveError) as error:
                failures += 1
                print(Row(f"{group}.{measurement.__name__}", "", f"Failed: {error}", False), flush=True)
    return "Some runs failed or were wrong, so their rows have no figure." if failures else 0


if __name__ == "__main__":
    sys.exit(main())
