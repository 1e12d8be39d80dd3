"""A LinearModel in files that other programs read."""

from __future__ import annotations

import csv
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, suggest
from ..files import PathLike, replacing
from .result import as_text_cell

FORMATS = (".npz", ".mat", ".csv", ".json")
NAMES = ("states", "inputs", "outputs")
NUMBERS = ("A", "B", "C", "D", "state_values", "input_values", "output_values", "poles")


def check_format(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(
            f"Cannot save matrices as '{path}': its ending is unknown. {suggest(suffix, FORMATS)}"
        )
    return suffix


def save_matrices(linear: Mapping[str, Any], as_json: object, path: PathLike) -> None:
    """`linear` has the fields of a LinearModel."""
    suffix, numbers = check_format(path), {name: linear[name] for name in NUMBERS}
    with replacing(path) as draft:
        if suffix == ".json":
            draft.write_text(json.dumps(as_json, indent=2), "utf-8")
        elif suffix == ".csv":
            _write_table(linear, draft)
        elif suffix == ".mat":
            from scipy.io import savemat

            cells = {name: np.array(linear[name], dtype=object) for name in NAMES}
            savemat(draft, numbers | cells, appendmat=False, oned_as="column")
        else:
            numbers |= {name: np.array(linear[name], dtype=str) for name in NAMES}
            with open(draft, "wb") as file:
                np.savez(file, **numbers)


def _write_table(linear: Mapping[str, Any], path: Path) -> None:
    """The block matrix [A B; C D], with the names of its rows and columns."""
    names = [*(f"d({name})/dt" for name in linear["states"]), *linear["outputs"]]
    rows = np.block([[linear["A"], linear["B"]], [linear["C"], linear["D"]]]).tolist()
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_text_cell, ["", *linear["states"], *linear["inputs"]]))
        writer.writerows([as_text_cell(name), *row] for name, row in zip(names, rows, strict=True))
