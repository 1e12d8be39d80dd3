"""What the worker process can be asked to do with a model. Only that process imports the engine.

A task other than SIMULATE has an `answer`, with a `headline` and any of `report` (paragraphs), `tables`
(title, headings, rows), `warnings`, `culprits` (names of elements) and `motions` (title, file).
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import Cancelled, InputError, SolveError
from .model import Model

if TYPE_CHECKING:
    from .results.result import Result

PREPARE, SIMULATE, HOLD, MODES, LINKAGE = "prepare", "simulate", "hold", "modes", "linkage"
MOST_PLAYED_MODES = 12


def prepare(tell: Callable[..., None]) -> None:
    from .engine.kernels.backends import make_backend
    from .engine.simulation import COMPILING

    make_backend(True, lambda: tell(activity=COMPILING))


@dataclass
class Assignment:
    model: Model
    folder: Path  # for the files of results
    tell: Callable[..., None]  # sets fields of the Job in the other process
    cancelled: threading.Event

    def do(self, task: str, **options: Any) -> dict[str, Any]:
        """The last news of the job. It has failed if they hold a `message`."""
        from .engine import mobility

        self.tell(activity="Counting the freedoms")
        found = mobility(self.model)
        self.tell(mobility={"dof": int(found.dof), "report": str(found), "warnings": list(found.warnings)})
        if task == SIMULATE:
            return self._simulate()
        self._progress(0.0, "Solving")
        tasks: dict[str, Callable[..., Any]] = {HOLD: self._hold, MODES: self._modes, LINKAGE: self._linkage}
        return {"answer": tasks[task](**options)}

    def _progress(self, fraction: float, activity: str) -> bool:
        self.tell(fraction=float(fraction), activity=activity)
        return self.cancelled.is_set()

    def _saved(self, result: Result, name: str) -> str:
        result.summarise(self._progress)
        result.save(self.folder / f"{name}.npz")
        return str(self.folder / f"{name}.npz")

    def _simulate(self) -> dict[str, Any]:
        from .engine import simulate

        try:
            result, message = simulate(self.model, progress=self._progress), ""
        except SolveError as error:
            if isinstance(error, Cancelled) or error.result is None or not len(error.result.time):
                raise
            result, message = error.result, str(error)
        return {"message": message, "result_file": self._saved(result, "result")}

    def _hold(self, joint: str | None = None) -> dict[str, Any]:
        from .engine import hold

        found = hold(self.model, joint, progress=self._progress)
        return {
            "headline": found.verdict.removesuffix("."),
            "report": "\n\n".join(found.notes()),
            "tables": found.tables(),
            "warnings": found.warnings,
            "culprits": [slip.name for slip in found.slips],
        }

    def _modes(self) -> dict[str, Any]:
        from .engine import modes

        found = modes(self.model)
        rows, motions = [], []
        for number, mode in enumerate(found.modes, start=1):
            rows.append([str(number), f"{mode.frequency:.6g}", f"{mode.damping_ratio:.4g}", mode.kind])
            if number <= MOST_PLAYED_MODES:
                title = f"Mode {number}, " + (f"{mode.frequency:.4g} Hz" if mode.frequency else mode.kind)
                motions.append((title, self._saved(found._swings[number - 1](), f"mode{number}")))
        lowest = min((mode.frequency for mode in found.modes if mode.frequency), default=0)
        if any(mode.kind == "unstable" for mode in found.modes):
            headline = "The equilibrium is unstable"
        else:
            headline = f"The lowest frequency is {lowest:.5g} Hz" if lowest else "Nothing vibrates"
        tables = [("Modes about the equilibrium", ["Mode", "Hz", "Damping ratio", "Kind"], rows)]
        shown = {"tables": tables} if rows else {"report": str(found)}
        return {"headline": headline, "warnings": found.warnings, "motions": motions, **shown}

    def _linkage(self, joint: str) -> dict[str, Any]:
        from .engine.linkage.report import LinkageReport

        report = LinkageReport(self.model, joint)
        warnings, motions = report.to_json()["warnings"], []
        try:
            motions.append((f"Travel of {joint}", self._saved(report.motion(), "linkage")))
        except InputError as error:
            warnings.append(str(error))
        headline, *lines = report.sentences()
        return {
            "headline": headline.removesuffix("."),
            "report": "\n".join(lines),
            "tables": report.tables(),
            "warnings": warnings,
            "motions": motions,
        }
