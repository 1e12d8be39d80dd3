"""Saving a document that has a new analysis. Without the GUI, FEM's objects would get no panels."""

from __future__ import annotations

from collections.abc import Iterable
from xml.etree import ElementTree

from ...files import PathLike
from .. import fem_display
from ..copying import save_copy, view_of
from ..session import App
from .tractions import INERTIA

# By the module of an object's proxy, that of its view's and the class there.
_PROVIDERS = {
    "femobjects.solver_ccxtools": ("view_solver_ccxtools", "VPSolverCcxTools"),
    "femobjects.material_common": ("view_material_common", "VPMaterialCommon"),
    "femobjects.mesh_gmsh": ("view_mesh_gmsh", "VPMeshGmsh"),
    "femobjects.constraint_selfweight": ("view_constraint_selfweight", "VPConstraintSelfWeight"),
    "femobjects.constraint_centrif": ("view_constraint_centrif", "VPConstraintCentrif"),
}


def save_with_analysis(document: App.Document, analysis: App.DocumentObject, path: PathLike) -> None:
    """The copy opens with the analysis alone in view."""
    fem_display.show_alone(analysis)
    changed = [*map(document.getObject, fem_display.hidden_by(analysis)), *fem_display.analyses_in(document)]
    changed += [obj for each in fem_display.analyses_in(document) for obj in each.Group]

    def new_views(had_views: bool) -> Iterable[ElementTree.Element]:
        return map(_view, changed if had_views else document.Objects)

    save_copy(document, path, new_views)


def _view(obj: App.DocumentObject) -> ElementTree.Element:
    if not (provider := _PROVIDERS.get(type(getattr(obj, "Proxy", None)).__module__)):
        is_patch = obj.isDerivedFrom("Fem::ConstraintForce") and obj.Label.startswith(INERTIA)
        return view_of(obj, is_listed=not is_patch)
    proxy = {"value": "bnVsbA==", "encoded": "yes", "module": f"femviewprovider.{provider[0]}"}  # null
    return view_of(obj, proxy | {"class": provider[1]})
