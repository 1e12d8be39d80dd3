"""Whatever holds a model as URDF or MJCF, or its run as glTF."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis.simulation import Progress, require_runnable
from ..errors import SolveError
from ..exchange.export.formats import GLTF, Export, checked_suffix, write_model, write_run
from ..files import PathLike, require_not_input
from ..model import Model
from ..results.result import Result
from .loading import load
from .solving import run_to_show
from .sources import Loadable, ObjectChoice, is_file, reading

if TYPE_CHECKING:
    from ..document.study.study_reader import Reading
    from ..exchange.export.surfaces import Drawn


def export(
    source: Model | Loadable,
    path: PathLike,
    *,
    result: Result | None = None,
    drop_joints: bool = False,
    study: ObjectChoice = None,
    assembly: ObjectChoice = None,
    repair: bool = False,
    progress: Progress | None = None,
) -> Export:
    """Write a model as .urdf or as .xml (MuJoCo's MJCF), with a folder of meshes, or its run as .glb (glTF).

    `source` is a Model, or what `load` takes with `study`, `assembly` and `repair`. The answer's `notes`,
    which URDF and MJCF repeat in their first comment, name all that the format could not hold. A joint that
    it cannot hold, such as one that closes a loop in URDF, is refused unless `drop_joints`.
    For .glb the model is solved unless its `result` is given. A run that fails is written as far as it came,
    and SolveError is then raised.
    """
    checked_suffix(path)
    if isinstance(source, Model):
        return write_export(source, {}, path, result, drop_joints, progress)
    if is_file(source):
        require_not_input(path, source)
    with reading(source, study=study, assembly=assembly, repair=repair) as found:
        model = found.model if found else load(source, study=study, assembly=assembly)
        drawn = parts_in(found)
    return write_export(model, drawn, path, result, drop_joints, progress)


def parts_in(found: Reading | None) -> Drawn:
    if found is None:
        return {}
    from ..document.tessellation import coloured_meshes

    return coloured_meshes(found)


def write_export(
    model: Model,
    drawn: Drawn,
    path: PathLike,
    result: Result | None,
    drop_joints: bool,
    progress: Progress | None,
) -> Export:
    require_runnable(model)
    if checked_suffix(path) != GLTF:
        return write_model(model, drawn, Path(path), drop_joints)
    result, failure = run_to_show(model, result, progress)
    written = write_run(result.model or model, result, drawn, Path(path), progress)
    if failure:
        raise SolveError(f"{failure} '{path}' shows the motion until then.", result)
    return written
