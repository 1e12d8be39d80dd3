"""Feed spoilt formulas, tables, model files, robots, results and documents in, and count the outcomes."""

import argparse
import faulthandler
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from pathlib import Path

from bad_input.fuzzers import ACCEPTED, FAILED, FUZZERS, REFUSED, attempt

COUNTS = {
    "formula": 100_000,
    "table": 30_000,
    "model_file": 10_000,
    "robot": 5_000,
    "result_file": 3_000,
    "document": 300,
}
HANG = 60  # s


def fuzz(name, seeds, folder):
    """Print a row of the table, and return each kind of fault with its seeds."""
    outcomes, faults, slowest = Counter(), defaultdict(list), 0.0
    for seed in seeds:
        (folder / "seed").write_text(str(seed))  # for whoever looks into a crash
        faulthandler.dump_traceback_later(HANG, exit=True)
        started = time.process_time()
        try:
            outcomes[attempt(name, seed, folder)] += 1
        except Exception as error:
            ours = [f for f in traceback.extract_tb(error.__traceback__) if "site-packages" not in f.filename]
            faults[f"{type(error).__name__} in {Path(ours[-1].filename).name}:{ours[-1].lineno}"].append(
                (seed, error)
            )
        slowest = max(slowest, (time.process_time() - started) * (seed > seeds[0]))
    counts = [
        len(seeds),
        *(outcomes[key] for key in (ACCEPTED, REFUSED, FAILED)),
        len(seeds) - outcomes.total(),
    ]
    print(f"| {name} | {' | '.join(f'{count:,}' for count in counts)} | {slowest:.2f} s |", flush=True)
    return faults


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(FUZZERS)} (default: all)")
    parser.add_argument("--count", type=int, help="the number of cases of each")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options, faults = parser.parse_args(), {}
    print("| Fuzzer | Cases | Accepted | Refused | Run failed | Faults | Slowest |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory(prefix="fuzz-") as folder:
        for name in options.names or FUZZERS:
            seeds = range(options.first, options.first + (options.count or COUNTS[name]))
            faults |= {f"{name}: {kind}": cases for kind, cases in fuzz(name, seeds, Path(folder)).items()}
    for kind, cases in faults.items():
        print(f"{kind}, {len(cases)} times; seed {cases[0][0]}: {cases[0][1]!r:.200}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
