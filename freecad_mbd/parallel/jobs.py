"""What the worker process can be asked to do with a model. Only that process imports the engine.

A task other than SIMULATE has an `answer`, with a `headline` and any of `report` (paragraphs), `tables`
(title, headings, rows), `warnings`, `culprits` (names of elements) and `motions` (title, file).
One that shows the working has a `sheet`, which is typeset here since that takes a while.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import Cancelled, InputError, SolveError
from ..model import Model

if TYPE_CHECKING:
    from ..results.result import Result

PREPARE, SIMULATE, HOLD, MODES, LINKAGE = "prepare", "simulate", "hold", "modes", "linkage"
HARMONICS, LINEARISE = "harmonics", "linearise"
EQUATIONS, INTERACTIONS, ROADMAP, REPORT = "equations", "interactions", "roadmap", "report"
MOST_PLAYED_MODES = 12
LONGEST_LATEX = 40_000  # characters of equations; more would stall the window that lays them out


def prepare() -> None:
    """Load the kernels, or have them compiled in the background. No model is known yet, so all of them."""
    from ..analysis import simulation  # noqa: F401 (which the first job would have to import)
    from ..kernels.compilation.builds import FULL, SOLIDS, STEPPING
    from ..kernels.compilation.compiler import compiler, is_interpreter_forced

    if not is_interpreter_forced():
        compiler().ahead = STEPPING, SOLIDS
        compiler().entry(FULL)


@dataclass
class ModelTasks:
    """The tasks on one model, in the worker's process."""

    model: Model
    folder: Path  # for the files of results
    send_update: Callable[..., None]  # sets fields of the Job in the other process
    cancelled: threading.Event

    def do(self, task: str, **options: Any) -> dict[str, Any]:
        """The last update of the Job, which has failed if that holds a `message`."""
        from ..analysis.mobility import mobility

        working: dict[str, Callable[..., Any]] = {
            EQUATIONS: self._equations,
            INTERACTIONS: self._interactions,
            ROADMAP: self._roadmap,
            REPORT: self._report,
            LINEARISE: self._linearise,
        }
        if self.model.flexible and not self.model.faults and task in (HOLD, MODES, HARMONICS, LINEARISE):
            from ..analysis.simulation import Reporter
            from ..elasticity.seating import with_reductions

            # Here it shows its progress and can be cancelled, as it does in a simulation.
            self.model = with_reductions(self.model, Reporter(self._progress, "Meshing"))
        if task in working:
            return {"answer": working[task](**options)}
        self.send_update(activity="Counting the freedoms")
        found = mobility(self.model)
        self.send_update(
            mobility={"dof": int(found.dof), "report": str(found), "warnings": list(found.warnings)}
        )
        if task == SIMULATE:
            return self._simulate(**options)
        self._progress(0.0, "Solving")
        tasks: dict[str, Callable[..., Any]] = {
            HOLD: self._hold,
            MODES: self._modes,
            LINKAGE: self._linkage,
            HARMONICS: self._harmonics,
        }
        return {"answer": tasks[task](**options)}

    def _progress(self, fraction: float, activity: str) -> bool:
        self.send_update(fraction=float(fraction), activity=activity)
        return self.cancelled.is_set()

    def _saved(self, result: Result, name: str, is_further: bool = False) -> str:
        from ..results.shared_files import save_further

        result.summarise(self._progress)
        result.known_accuracy(self._progress)
        path = str(self.folder / f"{name}.npz")
        if is_further:
            save_further(result, path)
        else:
            result.save(path)
        return path

    def _simulate(self, accuracy: bool = False) -> dict[str, Any]:
        from ..analysis.simulation import simulate

        try:
            result, message = simulate(self.model, progress=self._progress), ""
        except SolveError as error:
            if isinstance(error, Cancelled) or error.result is None or not len(error.result.time):
                raise
            result, message = error.result, str(error)
        if accuracy and result.success:
            result.estimate_accuracy(self._progress)
        return {"message": message, "result_file": self._saved(result, "result")}

    def _hold(self, joint: str | None = None, units: dict[str, str] | None = None) -> dict[str, Any]:
        from ..analysis.holding import hold
        from ..units.formatting import DisplayUnits

        found = hold(self.model, joint, progress=self._progress)
        return {
            "headline": found.verdict.removesuffix("."),
            "report": "\n\n".join(found.notes()),
            "tables": found.tables(DisplayUnits(units)),
            "warnings": found.warnings,
            "culprits": [slip.name for slip in found.slips],
        }

    def _modes(self) -> dict[str, Any]:
        from ..analysis.modes.vibration import modes

        found = modes(self.model)
        rows, motions = [], []
        for number, mode in enumerate(found.modes, start=1):
            rows.append([str(number), f"{mode.frequency:.6g}", f"{mode.damping_ratio:.4g}", mode.kind])
            if number <= MOST_PLAYED_MODES:
                title = f"Mode {number}, " + (f"{mode.frequency:.4g} Hz" if mode.frequency else mode.kind)
                motions.append(
                    (title, self._saved(found.animations[number - 1](), f"mode{number}", number > 1))
                )
        lowest = min((mode.frequency for mode in found.modes if mode.frequency), default=0)
        if any(mode.kind == "unstable" for mode in found.modes):
            headline = "The equilibrium is unstable"
        else:
            headline = f"The lowest frequency is {lowest:.5g} Hz" if lowest else "Nothing vibrates"
        tables = [("Modes about the equilibrium", ["Mode", "Hz", "Damping ratio", "Kind"], rows)]
        shown = {"tables": tables} if rows else {"report": str(found)}
        return {"headline": headline, "warnings": found.warnings, "motions": motions, **shown}

    def _harmonics(self, joint: str | None = None, units: dict[str, str] | None = None) -> dict[str, Any]:
        from ..analysis.harmonics import harmonics
        from ..units.formatting import DisplayUnits

        found = harmonics(self.model, joint=joint, progress=self._progress)
        return {
            "headline": found.headline,
            "report": "\n\n".join(found.notes()),
            "tables": found.tables(DisplayUnits(units)),
            "warnings": found.warnings,
        }

    def _linkage(self, joint: str) -> dict[str, Any]:
        from ..analysis.linkage.linkage_report import LinkageReport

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

    def _linearise(self, choices: dict[str, Any], result_file: str) -> dict[str, Any]:
        """It offers the inputs and outputs even if it fails, so that others can be chosen."""
        from ..analysis.linear.saved_choices import linearise_as_chosen, output_names, usual_pair
        from ..analysis.simulation import require_runnable
        from ..engine.held_inputs import input_names

        self._progress(0.0, "Linearising")
        require_runnable(self.model)
        outputs = output_names(self.model)
        usual = dict(zip(("inputs", "outputs"), usual_pair(self.model, outputs), strict=True))
        choices = choices | {key: choices[key] or names for key, names in usual.items()}
        answer = {"choices": choices, "inputs": input_names(self.model), "outputs": outputs, "failure": ""}
        result = _loaded(result_file if choices["about"] == "run" else "")
        try:
            linear = linearise_as_chosen(self.model, **choices, result=result, progress=self._progress)
        except Cancelled:
            raise
        except (InputError, SolveError) as error:
            return answer | {"failure": str(error)}
        return answer | {"linear": linear.to_json()}

    def _equations(self, choices: dict[str, Any], path: str = "") -> dict[str, Any]:
        """With a `path`, they are saved there and not typeset."""
        from ..analysis.simulation import Reporter
        from ..html_report.derivation_html import write_equations
        from ..html_report.html_writer import QtHtmlWriter
        from ..symbolic.equations import equations

        self._progress(0.0, "Deriving")
        found = equations(self.model, **choices, lenient=True, progress=self._progress)
        if path:
            found.save(path)
            return {"path": path}
        written, sheet = found.to_json(), QtHtmlWriter()
        write_equations(sheet, written, LONGEST_LATEX, Reporter(self._progress, "Typesetting"))
        return {"symbols": written["symbols"], "sheet": sheet.to_json()}

    def _interactions(self, theme: str, result_file: str, time: float, **options: Any) -> dict[str, Any]:
        from ..analysis.planarity.planarity_analysis import planarity
        from ..diagrams.interactions.interaction_count import interactions
        from ..html_report.derivation_html import write_finding
        from ..html_report.html_writer import QtHtmlWriter

        self._progress(0.0, "Counting the unknowns")
        result, sheet = _loaded(result_file), QtHtmlWriter(theme)
        found, plane = interactions(self.model, result, time, **options), planarity(self.model, result, time)
        for each in (found, plane):
            sheet.heading(each.title)
            write_finding(sheet, each)
        return {"headline": found.verdict, "report": plane.verdict, "sheet": sheet.to_json()}

    def _roadmap(
        self, theme: str, result_file: str, time: float, unknown: str | None, choices: dict[str, Any]
    ) -> dict[str, Any]:
        from ..diagrams.interactions.interaction_count import interactions
        from ..diagrams.roadmap.roadmap_analysis import roadmap
        from ..html_report.derivation_html import naming_of, write_roadmap
        from ..html_report.html_writer import QtHtmlWriter

        self._progress(0.0, "Choosing the cuts")
        result, sheet = _loaded(result_file), QtHtmlWriter(theme)
        names = list(interactions(self.model, result, time).names)
        unknown = unknown if unknown in names else None  # a contact may have opened since it was chosen
        found = roadmap(self.model, unknown, result, time, **naming_of(choices), progress=self._progress)
        sheet.heading(found.title)
        write_roadmap(sheet, found)
        return {"headline": found.verdict, "unknowns": names, "sheet": sheet.to_json()}

    def _report(self, path: str, design_file: str, result_file: str, units: dict[str, str]) -> dict[str, Any]:
        from ..html_report import Design, report

        design, result = Design.load(design_file), _loaded(result_file)
        try:
            report(self.model, path, result=result, units=units, design=design, progress=self._progress)
        except Cancelled:
            raise
        except SolveError as error:  # the report is written, and says so
            return {"path": path, "failure": str(error)}
        return {"path": path, "failure": ""}


def _loaded(result_file: str) -> Result | None:
    from ..results.result import Result

    return Result.load(result_file) if result_file else None
