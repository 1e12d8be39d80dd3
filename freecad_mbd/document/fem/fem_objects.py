"""Makes the objects of the analysis. They are all the FEM workbench's own, and need no add-on."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...spatial import Array
from .. import fem_display
from ..geometry.meshing import mesh_of
from ..internal_units import MM, from_si, vector_of
from ..session import App, Part, quiet
from .load_case import LoadCase
from .tractions import INERTIA, Traction

_SAG, _FACET_ANGLE = 3e-3, 0.9  # a share of the solid's size, and rad
_ZERO = 1e-9  # rad/s or m/s^2; less is round-off, and has no direction


class AnalysisPlan(NamedTuple):
    label: str
    part: str
    solid: Part.Solid
    material: dict[str, str]
    case: LoadCase
    tractions: list[Traction]
    support: dict[int, list[int]]
    element_size: float  # m
    notes: str


def fem_module() -> ModuleType:
    try:
        import ObjectsFem
    except ImportError:
        raise InputError("This FreeCAD has no FEM workbench. Use a build that has one.") from None
    return ObjectsFem


@contextmanager
def _one_step(document: App.Document, name: str) -> Iterator[None]:
    """An undo step, unless the caller has one open. What is added is taken out again on an error."""
    is_own = not (document.HasPendingTransaction or App.getActiveTransaction())
    before = set(document.Objects)
    if is_own:
        document.openTransaction(name)
    try:
        yield
    except BaseException:
        for added in [obj.Name for obj in reversed(document.Objects) if obj not in before]:
            document.removeObject(added)
        if is_own:
            document.abortTransaction()
        raise
    if is_own:
        document.commitTransaction()


def write(
    document: App.Document, plan: AnalysisPlan, checkpoint: Callable[[float], None]
) -> App.DocumentObject:
    fem = fem_module()
    with _one_step(document, "FEM analysis"):
        with quiet():
            analysis = fem.makeAnalysis(document, "Analysis")
            analysis.Label = plan.label
            writer = _Writer(analysis, plan)
            writer.add_setting()
        forces = []
        for number, traction in enumerate(plan.tractions):
            checkpoint(number / len(plan.tractions))
            with quiet():
                forces.append(writer.add_force(number, traction))
        checkpoint(1.0)
        with quiet():
            writer.add_inertia_and_support()
            # A force has worked out its arrows, which is slow. A recompute would do that twice more.
            for obj in (*writer.shapes, *forces):
                obj.purgeTouched()
            document.recompute([*analysis.Group, analysis])  # these alone, or the assembly would be solved
            fem_display.adopt(analysis, writer.worth_seeing())
    return analysis


class _Writer:
    def __init__(self, analysis: App.DocumentObject, plan: AnalysisPlan) -> None:
        self._analysis, self._document, self._plan = analysis, analysis.Document, plan
        self._solid = self._add(
            self._document.addObject("Part::Feature", "LoadedPart"), f"{plan.part}, loaded"
        )
        # FreeCAD finds the solid's box for each face of each force, twice as quickly if it has a mesh.
        mesh_of(plan.solid, _SAG * plan.solid.BoundBox.DiagonalLength, _FACET_ANGLE)
        self._solid.Shape = plan.solid
        self.shapes = [self._solid]
        self._rotates = bool(plan.case.mass and np.linalg.norm(plan.case.omega) > _ZERO)

    def _add(self, obj: App.DocumentObject, label: str) -> App.DocumentObject:
        obj.Label = label
        self._analysis.addObject(obj)
        return obj

    def worth_seeing(self) -> list[App.DocumentObject]:
        return [obj for obj in self._analysis.Group if obj.Visibility]

    def add_setting(self) -> None:
        fem, document, plan, case = fem_module(), self._document, self._plan, self._plan.case
        self._add(
            document.addObject("App::TextDocument", "LoadNotes"), "Notes on the loads"
        ).Text = plan.notes
        solver = self._add(fem.makeSolverCalculiXCcxTools(document), "CalculiX")
        solver.AnalysisType = "static"
        is_flag = isinstance(solver.GeometricalNonlinearity, bool)  # after FreeCAD 1.1
        solver.GeometricalNonlinearity = False if is_flag else "linear"
        self._add(fem.makeMaterialSolid(document), "Material").Material = plan.material
        mesh = self._add(fem.makeMeshGmsh(document), "Mesh")
        mesh.Shape, mesh.ElementOrder, mesh.SecondOrderLinear = self._solid, "2nd", False
        mesh.CharacteristicLengthMax = plan.element_size / MM
        mesh.MeshSizeFromCurvature, mesh.HighOrderOptimize = 16, "Optimization"

        lines = [(t.patch.centre, t.force) for t in plan.tractions]
        if lines := lines + [(case.centre, case.omega)] * self._rotates:
            self.shapes.append(self._directions(lines))

    def add_force(self, index: int, traction: Traction) -> App.DocumentObject:
        force = self._add(fem_module().makeConstraintForce(self._document), traction.label)
        force.References = [(self._solid, [f"Face{face + 1}" for face in traction.patch.faces])]
        force.Force = from_si(np.linalg.norm(traction.force), "N")
        force.Direction, force.Reversed = self._direction(index), False
        if traction.label.startswith(INERTIA):  # their arrows and rows would bury the part
            force.Visibility = False
            if force.ViewObject is not None:
                force.ViewObject.ShowInTree = False
        return force

    def _direction(self, index: int) -> tuple[App.DocumentObject, list[str]]:
        return self.shapes[-1], [f"Edge{index + 1}"]

    def add_inertia_and_support(self) -> None:
        fem, document, plan, case = fem_module(), self._document, self._plan, self._plan.case
        if case.mass and (apparent_gravity := np.linalg.norm(case.apparent_gravity)) > _ZERO:
            weight = self._add(fem.makeConstraintSelfWeight(document), "Gravity and linear inertia")
            weight.GravityAcceleration = from_si(apparent_gravity, "m/s^2")
            weight.GravityDirection = tuple((case.apparent_gravity / apparent_gravity).tolist())
        if self._rotates:
            centrifugal = self._add(fem.makeConstraintCentrif(document), "Centrifugal inertia")
            centrifugal.RotationAxis = [self._direction(len(plan.tractions))]
            centrifugal.RotationFrequency = from_si(np.linalg.norm(case.omega) / math.tau, "Hz")
        for number, (vertex, axes) in enumerate(plan.support.items(), 1):
            hold = self._add(fem.makeConstraintDisplacement(document, "Support"), f"Support {number}")
            hold.References = [(self._solid, [f"Vertex{vertex + 1}"])]
            for axis, letter in enumerate("xyz"):
                setattr(hold, f"{letter}Free", axis not in axes)

    def _directions(self, lines: list[tuple[Array, Array]]) -> App.DocumentObject:
        """FEM takes a direction only from an edge."""
        length = self._plan.solid.BoundBox.DiagonalLength * MM / 10
        ends = [(start, start + way * length / np.linalg.norm(way)) for start, way in lines]
        obj = self._add(
            self._document.addObject("Part::Feature", "LoadDirections"), "Directions of the loads"
        )
        obj.Shape = Part.makeCompound([Part.LineSegment(*map(vector_of, pair)).toShape() for pair in ends])
        obj.Visibility = False
        return obj
