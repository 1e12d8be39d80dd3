"""Benchmark problems with reference solutions, and the scripts that time and stress the engine."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for the mechanisms that the tests build too
