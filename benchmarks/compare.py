"""Time freecad_mbd and tuned MuJoCo to the same accuracy, and print a table."""

import argparse
import platform
import sys

import mujoco

from . import accuracy, mujoco_peer

HEADINGS = (
    "Problem",
    "Target, m",
    "Tolerance",
    "Error, m",
    "CPU, ms",
    "MuJoCo error",
    "MuJoCo CPU",
    "Speed-up",
)
WIDTHS = [max(map(len, mujoco_peer.TUNED)), *map(len, HEADINGS[1:])]


def print_row(*cells):
    print(
        "|", " | ".join(cell.ljust(width) for cell, width in zip(cells, WIDTHS, strict=True)), "|", flush=True
    )


def compare(name, runs):
    """Print one problem's row. Return whether both engines met its target."""
    problem = accuracy.read_problem(name)
    target = problem["targets"]["fine"]
    tolerance = accuracy.loosest_tolerance(problem)  # which also compiles and warms the kernels
    if tolerance is None:
        print_row(name, f"{target:.0e}", "none", *["-"] * 5)
        return False
    # In turns, so that a busy spell of the machine slows both alike.
    pairs = [(accuracy.solve(problem, tolerance), mujoco_peer.solve(problem)) for _ in range(runs)]
    (error, seconds), (peer_error, peer_seconds) = (
        (accuracy.error_of(engine[0][0], problem), min(cpu for _, cpu in engine))
        for engine in zip(*pairs, strict=True)
    )
    print_row(
        name,
        *(f"{target:.0e}", f"{tolerance:.1e}", f"{error:.1e}", f"{1e3 * seconds:.1f}"),
        *(f"{peer_error:.1e}", f"{1e3 * peer_seconds:.1f}", f"{peer_seconds / seconds:.1f}"),
    )
    return max(error, peer_error) <= target


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(mujoco_peer.TUNED)}")
    parser.add_argument("--runs", type=int, default=9, help="the least time of this many is shown (9)")
    options = parser.parse_args()
    for name in options.names:
        if name not in mujoco_peer.TUNED:
            parser.error(f"there is no problem '{name}'. Choose from: {', '.join(mujoco_peer.TUNED)}.")
    if options.runs < 1:
        parser.error("--runs must be 1 or more.")

    print(
        f"MuJoCo {mujoco.__version__}, Python {platform.python_version()}, {platform.machine()}, one thread."
    )
    print(f"Least CPU time of {options.runs} runs: all of simulate(), against MuJoCo's stepping alone.\n")
    print_row(*HEADINGS)
    print_row(*("-" * width for width in WIDTHS))
    met = [compare(name, options.runs) for name in options.names or mujoco_peer.TUNED]
    return 0 if all(met) else "An engine missed its target, so that row is no comparison."


if __name__ == "__main__":
    sys.exit(main())
