"""Whatever holds a model as URDF or MJCF, or its run as glTF."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis.simulation import Progress, require_runnable
from ..errors import SolveError
from ..exchange.export.formats import GLTF, Export, checked_suffix, write_model, write_run
from ..exchange.export.gltf_writer import SAMPLED_TURN, greatest_turn
from ..exchange.export.surfaces import Design
from ..files import PathLike, is_robot_file, require_not_input
from ..model import Model
from ..results.result import Result
from .loading import load
from .solving import run_to_show
from .sources import Loadable, ObjectChoice, is_file, reading

if TYPE_CHECKING:
    from ..document.study.study_reader import Reading


_MOST_VALUES = 50_000_000  # in a run that is solved again with more samples: 400 MB


def export(
    source: Model | Loadable,
    path: PathLike,
    *,
    result: Result | None = None,
    drop_joints: bool = False,
    study: ObjectChoice = None,
    assembly: ObjectChoice = None,
    repair: bool = False,
    floating: bool = False,
    progress: Progress | None = None,
) -> Export:
    """Write a model as .urdf or as .xml (MuJoCo's MJCF), with a folder of meshes, or its run as .glb (glTF).

    `source` is a Model, or what `load` takes with `study`, `assembly`, `repair` and `floating`.
    The answer's `notes`, which URDF and MJCF repeat in their first comment, name all that the format could
    not hold. A joint that it cannot hold, such as one that closes a loop in URDF, is refused unless
    `drop_joints`.
    For .glb the model is solved unless its `result` is given. A run that fails is written as far as it came,
    and SolveError is then raised.
    """
    checked_suffix(path)
    if isinstance(source, Model):
        return write_export(source, Design({}, []), path, result, drop_joints, progress)
    if is_file(source):
        require_not_input(path, source)
    with reading(source, progress, study=study, assembly=assembly, repair=repair) as found:
        model = found.model if found else load(source, study=study, assembly=assembly, floating=floating)
        design = design_of(source, found, floating, progress)
    return write_export(model, design, path, result, drop_joints, progress)


def design_of(
    source: Loadable, found: Reading | None, floating: bool = False, progress: Progress | None = None
) -> Design:
    if is_file(source) and is_robot_file(source):
        from ..exchange.export.robot_visuals import robot_design

        return robot_design(source, floating)
    if found is None:
        return Design({}, [])
    from ..document.tessellation import coloured_meshes, with_collision_shapes

    return Design(coloured_meshes(found, progress), [], with_collision_shapes(found))


def write_export(
    model: Model,
    design: Design,
    path: PathLike,
    result: Result | None,
    drop_joints: bool,
    progress: Progress | None,
) -> Export:
    require_runnable(model)
    if checked_suffix(path) != GLTF:
        return write_model(model, design, Path(path), drop_joints)
    is_given = result is not None
    result, failure = run_to_show(model, result, progress)
    if not is_given and (parts := math.ceil(greatest_turn(result) / SAMPLED_TURN)) > 1:
        parts = min(2 * parts, max(1, _MOST_VALUES // result.table.size))
        finer = model.replace(step=float(result.time[1]) / parts)
        result, failure = run_to_show(finer, None, progress)
    written = write_run(result.model or model, result, design, Path(path), progress)
    if failure:
        raise SolveError(f"{failure} '{path}' shows the motion until then.", result)
    return written
