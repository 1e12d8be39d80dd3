"""`fem_analysis`: a part and a run in, an analysis of the FEM workbench out."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...errors import InputError, prefixed, quoted, suggest
from ...model import Model
from ...model.parameters import GROUND, Number
from ...results.result import Progress
from ...results.text_report import text_table, warning_lines
from ...spatial import Array, Vec
from ...spatial.vectors import as_vec
from ...units.formatting import format_vector
from ..finished_run import (
    Checkpoint,
    Parts,
    current_result,
    failure_warnings,
    is_path,
    reading_for,
    require_result_of,
    with_reductions_of,
)
from ..internal_units import MM
from ..load_faces.bearing_faces import LoadRegionFinder
from ..load_faces.face_splitting import FaceSplitter, LoadRegion
from ..load_faces.material import material_of, one_solid, size_of
from ..mass_properties.part_solids import solids_of
from ..parts import Member
from ..session import App, Part
from . import fem_objects
from . import tractions as spreading
from .critical_instant import TotalLoad, sampled_at
from .load_case import LoadCase, case_at, wrench_magnitude

if TYPE_CHECKING:
    from ...results.result import Result

_SIGNIFICANT = 0.01  # of the largest load
_ROUND_OFF = 1e-9  # relative, of the weight or of the run's length


class PartLoad(NamedTuple):
    """A force through a point and a couple, in the part's own axes, and the part's faces that carry them."""

    name: str
    point: Vec
    force: Vec
    moment: Vec
    faces: tuple[str, ...]
    determined: bool


@dataclass
class FemAnalysis:
    """`analysis` is the new object in the document. Vectors are SI, in the part's own axes."""

    analysis: App.DocumentObject
    part: str
    time: float
    loads: list[PartLoad]
    acceleration: Vec  # what the mass feels: gravity, less the acceleration of its centre
    angular_velocity: Vec
    angular_acceleration: Vec
    imbalance: float  # what is left for the support, as a share of the largest load
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        loads = [load._asdict() for load in self.loads]
        return {"schema": 1} | vars(self) | {"analysis": self.analysis.Label, "loads": loads}

    def __str__(self) -> str:
        rows = [
            [
                load.name + "*" * (not load.determined),
                _text(load.force),
                _text(load.moment, load.force),
                _text(np.divide(load.point, MM)),
                ", ".join(load.faces),
            ]
            for load in self.loads
        ]
        lines = [f"Loads on '{self.part}' at {self.time:.6g} s, in its own axes", ""]
        lines += [*text_table(["Load", "Force, N", "Moment, N m", "At, mm", "On"], rows), ""] * bool(rows)
        lines += [
            f"Gravity less acceleration: {_text(self.acceleration)} m/s^2",
            f"Angular velocity: {_text(self.angular_velocity)} rad/s",
            f"Angular acceleration: {_text(self.angular_acceleration, self.angular_velocity)} rad/s^2",
            f"Left for the support: {100 * self.imbalance:.2f} % of the largest load",
        ]
        return "\n".join(lines + warning_lines(self.warnings))


def _text(vector: Array | Vec, beside: Sequence[float] = ()) -> str:
    noise = 1e-7 * max(map(abs, (*vector, *beside))) + 1e-12  # round-off, which is shown as 0
    return format_vector(vector, digits=5, floor=noise)


def fem_analysis(
    source: Any,
    part: Any,
    result: Result | None = None,
    *,
    time: float | None = None,
    faces: Mapping[str, Any] | None = None,
    model: Model | None = None,
    study: Any = None,
    assembly: Any = None,
    repair: bool = False,
    progress: Progress | None = None,
) -> FemAnalysis:
    """Add a FEM analysis of a part to an open document, as one undo step. It is ready to mesh and solve.

    `source` is the document, an assembly or a study. The run is `result`, else the study's stored one if
    that is current, else a new one; `model` is what is solved, where that is not the study's own. The
    loads are those at `time`, or where they add up to most. `faces` overrules where loads bear, as in
    {"Pin": ["Face3"]}. `progress` is as for `simulate`.
    """
    if is_path(source):
        raise InputError("The analysis is added to an open document. Give the document in place of its path.")
    on_part = Checkpoint(progress, "Reading the parts")
    reading = reading_for(source, model, study=study, assembly=assembly, repair=repair, on_part=on_part)
    parts, model = Parts(reading), model or reading.model
    fem_objects.fem_module()
    body = _body(parts, part)
    members = parts.of_body(body)
    checkpoint = Checkpoint(progress, "Placing the loads")
    splitter = FaceSplitter(one_solid(body, members), checkpoint)
    with prefixed("The time"):
        time = None if time is None else Number("s", least=0).clean(time)
    result = current_result(reading, model) if result is None else result
    if result is not None:
        require_result_of(reading, model, result)
        model = with_reductions_of(model, result)
    end = model.end_time if result is None else float(result.time[-1])
    if time is not None and time > end * (1 + _ROUND_OFF):
        raise InputError(f"The run ends at {end:.6g} s, before {time:.6g} s. Choose an earlier time.")
    total = TotalLoad(model, body, size_of(members))
    run, warnings = sampled_at(model, total, result, time, progress)
    require_result_of(reading, model, run)
    instant = total.worst_sample(run) if time is None else time
    case = case_at(model, run, body, members[0].frame, instant, splitter.size)
    case.warnings += [*warnings, *failure_warnings(run if result is None else result)]
    if case.scale(splitter.size) <= _ROUND_OFF * case.mass * np.linalg.norm(
        model.gravity
    ):  # as in a free fall
        raise InputError(f"'{body}' carries no load at {case.time:.6g} s. Choose another part or time.")
    found, plan = _plan(
        body, members, parts, splitter, case, _chosen_faces(faces, case, splitter), checkpoint
    )
    checkpoint(1.0)
    document = (reading.study or members[0].obj).Document
    found.analysis = fem_objects.write(document, plan, Checkpoint(progress, "Adding the loads"))
    return found


def _body(parts: Parts, part: Any) -> str:
    members = parts.named(part)
    bodies = list(dict.fromkeys(map(parts.body_of, members)))
    if len(bodies) > 1:
        raise InputError(f"{quoted(m.name for m in members)} move separately. Choose one of them.")
    if bodies == [GROUND]:
        raise InputError(
            f"'{members[0].name}' stands still, so the run does not say what holds it. Choose a moving part, "
            "or hold this one by a fixed joint to a grounded part."
        )
    return bodies[0]


def _chosen_faces(faces: Any, case: LoadCase, splitter: FaceSplitter) -> dict[str, LoadRegion]:
    if not isinstance(faces, Mapping | None):
        raise InputError(f'Give faces as a dictionary such as {{"Pin": ["Face3"]}}, not {faces!r:.60}.')
    regions, names = {}, [load.name for load in case.loads] + case.idle
    for name, given in (faces or {}).items():
        if name not in names:
            raise InputError(
                f"No load '{name}' acts on the part at {case.time:.6g} s. {suggest(name, names)}"
            )
        listed = given if isinstance(given, list | tuple) else [given]
        found = [re.fullmatch(r"Face([0-9]{1,9})", str(face)) for face in listed]
        numbers = [int(match[1]) if match else 0 for match in found]
        if not numbers or not all(1 <= number <= len(splitter.faces) for number in numbers):
            raise InputError(
                f"'{name}' cannot bear on {given!r:.60}. Choose from Face1 to Face{len(splitter.faces)}."
            )
        regions[name] = LoadRegion([number - 1 for number in dict.fromkeys(numbers)])
    return regions


def _plan(
    body: str,
    members: list[Member],
    parts: Parts,
    splitter: FaceSplitter,
    case: LoadCase,
    chosen: dict[str, LoadRegion],
    checkpoint: Checkpoint,
) -> tuple[FemAnalysis, fem_objects.AnalysisPlan]:
    @cache
    def mates(other: str) -> list[Part.Solid]:
        return [s.copy() for m in parts.of_body(other) for s in solids_of(m.obj, case.moves[other] @ m.frame)]

    finder, regions, scale = LoadRegionFinder(splitter, mates, checkpoint), [], case.scale(splitter.size)
    for index, load in enumerate(case.loads):
        checkpoint(0.4 * index / len(case.loads))
        regions.append(chosen.get(load.name) or finder.of(load))
    divided = splitter.divided()
    checkpoint(0.5)
    for region, load in zip(regions, case.loads, strict=True):
        checkpoint()
        spreading.divide_for_moment(
            splitter, divided, region, load, spreading.SMALL * scale * finder.thickness
        )
    uniform = spreading.UniformMass.of(splitter.solid, case.mass)
    inertia = spreading.InertiaLoads(splitter, case, uniform, scale)
    if not spreading.isostatic_support(divided.solid):  # as of a ball, which has only its poles
        for axis in np.eye(3):
            splitter.cut(LoadRegion(list(range(len(splitter.faces)))), axis, axis @ uniform.centre)
    divided = splitter.divided()
    checkpoint(0.7)
    if not (support := spreading.isostatic_support(divided.solid)):
        raise InputError(f"'{body}' has no three corners by which to hold it. Split one of its faces.")
    tractions = spreading.load_tractions(divided, regions, case.loads)
    tractions += inertia.tractions(divided, checkpoint)
    imbalance = (
        wrench_magnitude(spreading.resultant(tractions, case.centre) + inertia.given, splitter.size) / scale
    )

    card, warnings = material_of(body, members, uniform.density)
    warnings = [*case.warnings, *finder.warnings, *warnings]
    is_alike = np.linalg.norm(uniform.centre - case.centre) < _SIGNIFICANT * splitter.size
    if not (
        is_alike and abs(uniform.inertia - case.inertia).max() <= 3 * _SIGNIFICANT * abs(case.inertia).max()
    ):
        warnings.append(
            f"The centre of mass or the inertia of '{body}' in the study is not that of its solid. "
            "The difference is spread over the part."
        )
    if not divided.is_as_planned:
        warnings.append(f"FreeCAD could not divide the faces of '{body}', so its loads lie on whole faces.")
    if imbalance > _SIGNIFICANT:
        warnings.append(
            f"The loads leave {100 * imbalance:.2g} % of the largest to the support, so the stresses are not "
            "to be trusted. Check the faces of the loads, and the run."
        )
    loads = []
    for region, load in zip(regions, case.loads, strict=True):
        point, force, moment = map(as_vec, (load.point, load.force, load.moment))
        names = tuple(f"Face{index + 1}" for index in region.faces)
        loads.append(PartLoad(load.name, point, force, moment, names, load.determined))
    apparent_gravity, omega, alpha = map(as_vec, (case.apparent_gravity, case.omega, case.alpha))
    found = FemAnalysis(None, body, case.time, loads, apparent_gravity, omega, alpha, imbalance, warnings)
    element = float(np.clip(0.75 * finder.thickness, splitter.size / 80, splitter.size / 12))
    label = f"{body} at {case.time:.6g} s"
    return found, fem_objects.AnalysisPlan(
        label, body, divided.solid, card, case, tractions, support, element, _notes(found, tractions)
    )


def _notes(found: FemAnalysis, tractions: list[spreading.Traction]) -> str:
    if not (count := sum(traction.label.startswith(spreading.INERTIA) for traction in tractions)):
        return str(found)
    return (
        f"{found}\n\nFEM has no load for angular acceleration, so {count} small forces stand for it. "
        "They are solved with the rest, but not drawn or listed. To list them, right-click the document in "
        "the tree and show its hidden items."
    )
