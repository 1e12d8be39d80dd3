"""A LinearModel in files that other programs read."""

from __future__ import annotations

import csv
import json
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError, suggest
from ..files import PathLike, replacing
from .result import as_text_cell

if TYPE_CHECKING:
    from .linear_model import LinearModel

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


def save_matrices(linear: LinearModel, path: PathLike) -> None:
    suffix, numbers = check_format(path), {name: getattr(linear, name) for name in NUMBERS}
    with replacing(path) as draft:
        if suffix == ".json":
            draft.write_text(json.dumps(linear.to_json(), indent=2), "utf-8")
        elif suffix == ".csv":
            _write_table(linear, draft)
        elif suffix == ".mat":
            from scipy.io import savemat

            cells = {name: np.array(getattr(linear, name), dtype=object) for name in NAMES}
            savemat(draft, numbers | cells, appendmat=False, oned_as="column")
        else:
            numbers |= {name: np.array(getattr(linear, name), dtype=str) for name in NAMES}
            with open(draft, "wb") as file:
                np.savez(file, **numbers)


def _write_table(linear: LinearModel, path: Path) -> None:
    """The block matrix [A B; C D], with the names of its rows and columns."""
    names = [*(f"d({name})/dt" for name in linear.states), *linear.outputs]
    rows = np.block([[linear.A, linear.B], [linear.C, linear.D]]).tolist()
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_text_cell, ["", *linear.states, *linear.inputs]))
        writer.writerows([as_text_cell(name), *row] for name, row in zip(names, rows, strict=True))
