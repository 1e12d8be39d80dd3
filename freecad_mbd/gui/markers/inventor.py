"""Drawing in the 3D view, as Open Inventor text. Lengths are in mm.

The text is handed to the view as an annotation. That needs no pivy, which some builds lack, and adds
nothing to the document.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike
from PySide import QtGui

from ...spatial import Array
from ..services.document_access import views_of

Colour = Sequence[float]  # red, green and blue, from 0 to 1

UNLIT = "LightModel { model BASE_COLOR }"


def annotate(document_name: str, name: str, nodes: str) -> None:
    """Show nodes in a document's views, in place of any of that name. They cannot be picked."""
    for view in views_of(document_name)[
        :1
    ]:  # an annotation belongs to the document, and shows in all its views
        if nodes:
            view.setAnnotation(
                name, "#Inventor V2.1 ascii\n" + group("PickStyle { style UNPICKABLE }", nodes)
            )
        else:
            with suppress(KeyError):
                view.removeAnnotation(name)


def group(*nodes: str) -> str:
    return f"Separator {{ {' '.join(nodes)} }}"


def on_top(nodes: str, shape_type: str = "UNKNOWN_SHAPE_TYPE") -> str:
    """Nodes that are drawn over the parts, whatever their depth. Of a "SOLID" only the front is drawn."""
    hints = f"ShapeHints {{ vertexOrdering COUNTERCLOCKWISE shapeType {shape_type} }}"
    return nodes and f"Annotation {{ {hints} {nodes} }}"


def numbers(values: ArrayLike) -> str:
    flat = np.ravel(values).tolist()
    return "%.7g " * len(flat) % tuple(flat)


def coordinates(points: ArrayLike) -> str:
    flat = np.ravel(points).tolist()
    return f"Coordinate3 {{ point [ {'%.7g %.7g %.7g, ' * (len(flat) // 3) % tuple(flat)} ] }}"


def transform(translation: ArrayLike, **fields: ArrayLike) -> str:
    """`fields` are Inventor's, such as `rotation` and `scaleFactor`."""
    others = "".join(f"{name} {numbers(values)}" for name, values in fields.items())
    return f"Transform {{ translation {numbers(translation)}{others}}}"


def polylines(lines: Sequence[Array], colour: Colour, width: float, more: str = "") -> str:
    """Lines through arrays of points, `width` px wide. The nodes `more` share their colour."""
    if not lines:
        return ""
    style = f"BaseColor {{ rgb {numbers(colour)}}} DrawStyle {{ lineWidth {width} }}"
    counts = ", ".join(str(len(line)) for line in lines)
    return group(
        UNLIT, style, coordinates(np.concatenate(lines)), f"LineSet {{ numVertices [ {counts} ] }}", more
    )


def colour_of(name: str) -> Colour:
    """The colour that is written as "#rrggbb"."""
    return QtGui.QColor(name).getRgbF()[:3]
