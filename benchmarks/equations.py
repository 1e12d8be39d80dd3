"""Time the derivation of the textbook cases, and compare random mechanisms with the numeric engine."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from engine.random_mechanisms.generator import random_mechanism
from symbolic.agreement import misses, small_mechanism
from symbolic.textbook import CASES

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.symbolic.poisson_series import TooLarge

MOST_SECONDS = 10
MOST_MISS = 1e-9


def time_cases():
    mbd.equations  # noqa: B018  (the import is not part of a derivation)
    slowest = 0.0
    for name, build in CASES.items():
        seconds = []
        for model in (build(), mbd.load(examples.path(name))):
            start = time.process_time()
            mbd.equations(model)
            seconds.append(time.process_time() - start)
        print(f"{name:16} model {seconds[0]:5.2f} s   document {seconds[1]:5.2f} s")
        slowest = max(slowest, *seconds)
    return slowest < MOST_SECONDS


def compare(title, draw, seeds, **choices):
    worst, refused, stopped = {}, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in seeds:
            try:
                found = misses(draw(seed), Path(folder), **choices)
            except TooLarge:
                refused += 1
                continue
            except Exception as error:
                if type(error).__name__ != "Stop":  # each script defines its own
                    raise
                print(f"  seed {seed}: the script stops. {error}")
                stopped += 1
                continue
            if max(found.values()) > MOST_MISS:
                print(f"  seed {seed}: {found}")
            worst |= {kind: max(miss, worst.get(kind, 0.0)) for kind, miss in found.items()}
    compared = len(seeds) - refused - stopped
    figures = ", ".join(f"{kind} {miss:.1e}" for kind, miss in worst.items())
    print(f"{title}: {compared} compared, {refused} too large, {stopped} stopped; largest misses: {figures}")
    return not stopped and max(worst.values(), default=0.0) <= MOST_MISS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=60, help="mechanisms of each kind")
    count = parser.parse_args().count
    passed = [
        time_cases(),
        compare("Small mechanisms", small_mechanism, range(count)),
        compare("In absolute coordinates", small_mechanism, range(1, count, 2), coordinates="absolute"),
        compare("With contacts and stops", random_mechanism, range(count), release=[]),
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
