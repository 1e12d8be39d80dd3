"""Showing either the design or one of its analyses. A loaded part lies in its own axes, across the design.

What was hidden is noted in the analysis, so that it also comes back after the file was closed.
"""

from __future__ import annotations

from collections.abc import Iterable

from .object_tree import top_level_shapes
from .session import App

_OWN, _OTHERS = "MultibodyShows", "MultibodyHides"  # names of objects, while the analysis is shown


def adopt(analysis: App.DocumentObject, shown: Iterable[App.DocumentObject]) -> None:
    """Put a new analysis out of sight, and note which of its objects are worth seeing."""
    for name in (_OWN, _OTHERS):
        analysis.addProperty("App::PropertyStringList", name, "Multibody", hidden=True)
        analysis.setPropertyStatus(name, "Output")  # a change needs no recompute
    setattr(analysis, _OWN, [obj.Name for obj in shown])
    _set_visible([analysis, *analysis.Group], False)


def is_our_analysis(obj: App.DocumentObject) -> bool:
    return obj.TypeId.startswith("Fem::") and _OTHERS in obj.PropertiesList


def analyses_in(document: App.Document) -> list[App.DocumentObject]:
    return list(filter(is_our_analysis, document.Objects))


def hidden_by(analysis: App.DocumentObject) -> list[str]:
    return list(getattr(analysis, _OTHERS))


def show_alone(analysis: App.DocumentObject) -> None:
    document = analysis.Document
    show_design(document, analysis)
    others = [obj for obj in top_level_shapes(document) if obj.Visibility and obj not in analysis.Group]
    setattr(analysis, _OTHERS, hidden_by(analysis) + [obj.Name for obj in others])
    _set_visible(others, False)
    _set_visible([analysis], True)  # which shows all that it holds
    for obj in analysis.Group:
        _set_visible([obj], obj.Name in getattr(analysis, _OWN))


def show_design(document: App.Document, kept: App.DocumentObject | None = None) -> bool:
    """Undo `show_alone` for all analyses but `kept`. Returns whether any was shown."""
    analyses = [obj for obj in analyses_in(document) if obj != kept and hidden_by(obj)]
    for analysis in analyses:
        if seen := [obj.Name for obj in analysis.Group if obj.Visibility and analysis.Visibility]:
            setattr(analysis, _OWN, seen)  # such as results, which the user has added
        names = hidden_by(analysis)
        setattr(analysis, _OTHERS, [])
        _set_visible([analysis, *analysis.Group], False)
        show_again(document, names)
    return bool(analyses)


def show_again(document: App.Document, names: Iterable[str]) -> None:
    _set_visible(filter(None, map(document.getObject, names)), True)


def _set_visible(objects: Iterable[App.DocumentObject], is_visible: bool) -> None:
    for obj in objects:
        if obj.Visibility != is_visible:
            obj.Visibility = is_visible
