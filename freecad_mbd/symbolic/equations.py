"""`equations`: a Model in, its equations of motion out."""

from __future__ import annotations

import ast
import json
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.simulation import Progress, Reporter, require_runnable
from ..errors import Cancelled, InputError, quoted, suggest
from ..files import PathLike, replacing
from ..model import Model
from ..model.flexible import rigid_notes
from ..units.formatting import format_vector
from .derivation import sections
from .initial_state import InitialState
from .lagrange import LagrangeSystem
from .latex import latex_document, shown_label
from .mechanism import Mechanism
from .mechanism_builder import build
from .naming import Naming
from .poisson_series import too_large, work_limit
from .presentation import EquationWriter, Section, SymbolRow
from .script import script

SCHEMA = 1
SUFFIXES = (".tex", ".py", ".json", ".txt")
MOST_WORK = 400_000  # operations on terms: about a second
PAGE_WIDTH = 110


class DerivationProgress:
    """Reports the fraction done, or repeats the last one. Raises Cancelled if the user cancels."""

    def __init__(self, progress: Progress | None) -> None:
        self._report, self.share = Reporter(progress, "Deriving the equations"), 0.0

    def __call__(self, share: float | None = None) -> None:
        self.share = self.share if share is None else share
        try:
            self._report(self.share)
        except Cancelled:
            raise Cancelled("The derivation was cancelled.") from None


def equations(
    model: Model,
    coordinates: str = "relative",
    *,
    rename: Mapping[str, str] | None = None,
    substitute: Mapping[str, str | float] | None = None,
    release: Iterable[str] = (),
    time: float = 0.0,
    lenient: bool = False,
    progress: Progress | None = None,
) -> Equations:
    """Lagrange's equations of a model, in the joints' "relative" or the bodies' "absolute" coordinates.

    `rename` maps symbols to new names, and `substitute` maps constants to formulas such as "m L^2/3".
    `release` names the joints whose reactions are wanted. Switches are taken as they are at `time`.
    With `lenient`, a choice for a symbol or joint that the model lacks is skipped with a warning.
    Raises InputError for a model that is too large or cannot be written in symbols, and Cancelled if
    `progress(share, text)` returns True.
    """
    require_runnable(model)
    reporter = DerivationProgress(progress)
    reporter(0.0)
    released, skipped = [], {}
    for name in [release] if isinstance(release, str) else release:
        try:
            released.append(model.joint(name).name)
        except InputError as error:
            if not lenient:
                raise
            skipped[name] = str(error)
    with work_limit(MOST_WORK, reporter):
        mechanism, initial = build(model, coordinates, released, time, reporter)
        for name in set(released) - {joint.name for joint in mechanism.model.joints}:
            raise InputError(
                f"Joint '{name}' is switched off at {time:g} s, so it has no reaction. Choose another time."
            )
        writer = EquationWriter(Naming(mechanism.table, rename, substitute, lenient), reporter)
        writer.naming.skipped |= skipped
        system = LagrangeSystem(mechanism, released, lambda share: reporter(0.1 + 0.4 * share))
    reporter(0.5)
    with work_limit(MOST_WORK, reporter):
        found = Equations(system, writer, initial, coordinates)
    if progress:
        progress(1.0, "Deriving the equations")
    return found


class Equations:
    """The derivation for one model. `found[title][label]` is a line of a section, as a SymPy relation."""

    def __init__(
        self, system: LagrangeSystem, writer: EquationWriter, initial: InitialState, coordinates: str
    ) -> None:
        self._system, self._writer, self._initial = system, writer, initial
        model = system.mechanism.model
        self.title = f"Equations of motion of {model.name}" if model.name else "Equations of motion"
        self.coordinates = coordinates
        self.planar = system.mechanism.is_planar
        self.sections = sections(system, writer)
        self.symbols = writer.symbols(line for section in self.sections for line in section.equations)
        self.notes = [
            *_setting(system.mechanism, coordinates),
            *system.mechanism.notes,
            *initial.notes,
            *rigid_notes(model.flexible),
        ]
        self.warnings = [*model.warnings, *initial.warnings, *system.warnings, *writer.naming.warnings]
        self.skipped = writer.naming.skipped
        if self.skipped:
            self.warnings.append(
                f"The choices for {quoted(self.skipped)} are skipped: the model has nothing so named."
            )

    def __getitem__(self, title: str) -> Section:
        for section in self.sections:
            if section.title == title:
                return section
        raise KeyError(f"There is no section '{title}'. {suggest(title, (s.title for s in self.sections))}")

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "title": self.title,
            "coordinates": self.coordinates,
            "planar": self.planar,
            "notes": self.notes,
            "warnings": self.warnings,
            "sections": [section.to_json() for section in self.sections],
            "symbols": self.symbols,
        }

    def to_latex(self) -> str:
        """A whole document."""
        return latex_document(self.to_json())

    def to_script(self) -> str:
        """A Python program that integrates the equations with NumPy and SciPy alone."""
        text = script(self.title, self._system, self._writer, self._initial, self.warnings)
        try:
            ast.parse(text)
        except RecursionError:
            raise too_large("a sum in its script has more terms than Python can take") from None
        return text

    def save(self, path: PathLike) -> None:
        """Write LaTeX (.tex), the script (.py), JSON (.json) or plain text (.txt)."""
        writers = (self.to_latex, self.to_script, lambda: json.dumps(self.to_json(), indent=2), self.__str__)
        text = writers[SUFFIXES.index(checked_suffix(path))]()
        with replacing(path) as draft:
            draft.write_text(text.rstrip("\n") + "\n", encoding="utf-8")

    def __repr__(self) -> str:
        return f"<{self.title}: {', '.join(section.title for section in self.sections)}>"

    def __str__(self) -> str:
        remarks = [*self.notes, *(f"Warning: {warning}" for warning in self.warnings)]
        parts = ["\n".join([self.title, *(textwrap.fill(remark, PAGE_WIDTH) for remark in remarks)])]
        rows = [
            (row["name"], _value(row), row["meaning"] + f"; = {row['formula']}" * bool(row["formula"]))
            for row in self.symbols
        ]
        if rows:
            widths = [max(len(row[k]) for row in rows) for k in (0, 1)]
            parts.append(
                "\n".join(["Symbols", *(f"  {a:{widths[0]}}  {b:{widths[1]}}  {c}" for a, b, c in rows)])
            )
        return "\n\n".join(parts + [_plain(section) for section in self.sections])


def checked_suffix(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise InputError(
            f"Cannot tell what to write to '{path}'. End its name in one of {', '.join(SUFFIXES)}."
        )
    return suffix


def _value(row: SymbolRow) -> str:
    return row["unit"] if row["value"] is None else f"{row['value']:.6g} {row['unit']}".rstrip()


def _plain(section: Section) -> str:
    lines = [
        section.title,
        *textwrap.wrap(section.note, PAGE_WIDTH, initial_indent="  ", subsequent_indent="  "),
    ]
    labels = [shown_label(x.label, x.text) and f"{x.label}:" for x in section.equations]
    width = max(map(len, labels))
    for label, line in zip(labels, section.equations, strict=True):
        start = f"    {label:{width}}" + "  " * bool(width)
        lines += [
            start + line.text_lines[0],
            *(" " * (len(start) + 4) + rest for rest in line.text_lines[1:]),
        ]
    return "\n".join(lines)


def _setting(mechanism: Mechanism, coordinates: str) -> list[str]:
    axes, normal = mechanism.ground.frame.start, mechanism.geometry.normal
    where = "in space"
    if normal is not None:
        where = f"in the {'xyz'.replace('xyz'[int(np.abs(normal @ axes).argmax())], '')} plane"
    notes = [f"The motion is {where}, in {coordinates} coordinates. Values are in SI, at the start."]
    if not mechanism.coordinates:
        notes.append(
            "Nothing can move, so there are no equations of motion. Release a joint for its reactions."
        )
    if np.array_equal(axes, np.eye(3)):
        ground = "the world's"
    else:
        ground = ", ".join(format_vector(axis, digits=6, decimals=9) for axis in axes.T)
    notes.append(
        f"The ground's axes x, y and z are {ground}. A body's own lie along them where all angles are zero."
    )
    return notes
