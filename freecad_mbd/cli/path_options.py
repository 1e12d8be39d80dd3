"""--tool-path, which leads a point along a path, by the joints' motors wherever they can."""

from __future__ import annotations

import math
import re
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from ..errors import InputError, prefixed, suggest
from .amounts import amount_in

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..model import Model, PathDrive
    from ..model.parameters import Kind

EXAMPLE = 'Hand point=0.4,0,0.2 "waypoints=0.3,0.1,0.2;0.3,0,0.3" duration=2'
_NOT_KEYS = ("name", "alias", "body", "curve", "switch")


def add_path_option(add: Callable[..., object]) -> None:
    add(
        "--tool-path",
        action="append",
        nargs="+",
        default=[],
        metavar=("PART", "KEY=VALUE"),
        help=f"such as {EXAMPLE}",
    )


def with_tool_paths(model: Model, options: Namespace, locked: Callable[[Model], Model]) -> Model:
    """`locked` applies the locks, so that the joints which they hold are not chosen."""
    from ..engine.tool_paths import path_joints
    from ..model import PathDrive
    from ..model.parameters import parameters

    declared = {key: own for key, own in parameters(PathDrive).items() if key not in _NOT_KEYS}
    for name, *texts in getattr(options, "tool_path", ()):
        if not texts or not all("=" in text for text in texts):
            raise InputError(f"Write a part and then KEY=VALUE, as in --tool-path {EXAMPLE}.")
        values = {}
        for text in texts:
            key, _, value = map(str.strip, text.partition("="))
            if key not in declared:
                raise InputError(f"--tool-path has no key '{key}'. {suggest(key, declared)}")
            with prefixed(f"--tool-path {name}: {key}"):
                values[key] = _joints(model, value) if key == "by" else _value(value, declared[key].kind)
        if path := next((path for path in model.paths if name in (path.name, path.alias)), None):
            timing = dict.fromkeys(("duration", "speed") if values.keys() & {"duration", "speed"} else ())
            path = path.replace(**timing | values)
            paths = [path if own.name == path.name else own for own in model.paths]
        else:
            path = _new_path(model, name, values.pop("point", None))
            if "by" not in values:
                values["by"] = path_joints(locked(model), path)
            path = path.replace(**{"x": None} | values)
            paths = [*model.paths, path]
        model = model.replace(paths=paths, end_time=max(model.end_time, path.duration_of_moves))
    return model


def _new_path(model: Model, name: str, point: Any) -> PathDrive:
    """At a probe, or at a point of a part as it is drawn, or else at the part's centre of mass."""
    from ..model import PathDrive
    from ..spatial.transforms import transform_points
    from ..spatial.vectors import as_vec

    probe = next((probe for probe in model.probes if name in (probe.name, probe.alias)), None)
    body = model.body(probe.body if probe else name)
    usual = probe.point if probe else body.com
    start = usual if point is None else as_vec(transform_points(body.closing_transform, point))
    return PathDrive(f"{name} path", body=body.name, point=start, x=0.0)


def _joints(model: Model, text: str) -> list[str]:
    from ..model.overrides import listed_parts

    return listed_parts(text, [joint.name for joint in model.joints]) if text else []


def _value(text: str, kind: Kind) -> object:
    from ..model.parameters import Flag, Number, Several, Vector

    if isinstance(kind, Several):
        return [_value(item, kind.kind) for item in text.split(";")]
    if isinstance(kind, Vector):
        return kind.clean(
            [amount_in(x, kind.unit, "", -math.inf) for x in re.sub("[()]", "", text).split(",")]
        )
    if isinstance(kind, Flag):
        return kind.clean({"true": True, "yes": True, "false": False, "no": False}.get(text.lower(), text))
    return amount_in(text, kind.unit, "") if isinstance(kind, Number) else text
