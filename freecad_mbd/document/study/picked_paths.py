"""The curve of a path drive from a pick. A study that is given one traces it again at each reading."""

from __future__ import annotations

from typing import Any

from ...model import Curve
from ..measuring.path_curves import picked_curve
from ..object_tree import objects_named
from ..parts import referred_to_by
from ..picks.selection import as_pair, picked
from ..session import App
from .study_objects import current_scene


def curve_along(study: App.DocumentObject, pick: Any) -> Curve:
    """The `curve` of a PathDrive, from a sketch, a wire, or a pair such as (part, ["Edge3", "Edge4"])."""
    structure, (obj, names) = current_scene(study).structure, as_pair(pick)
    obj = next(iter(objects_named(study.Document, obj)), obj) if isinstance(obj, str) else obj
    with referred_to_by("the path"):
        return picked_curve(structure, picked(structure, (obj, names) if names else obj))
