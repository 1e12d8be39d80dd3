"""The video of whatever holds a model."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..analysis.simulation import Progress, Reporter, require_runnable
from ..errors import SolveError
from ..files import PathLike, is_robot_file, require_not_input
from ..model import Model
from ..render.video.encoding import require_encoder
from ..render.video.video_plan import Video, VideoFormat, checked_format, plan_video
from ..results.result import Result
from .loading import load
from .solving import run_to_show
from .sources import Loadable, ObjectChoice, is_file, reading

if TYPE_CHECKING:
    from ..document.study.study_reader import Reading
    from ..spatial import Array


def video(
    source: Model | Loadable,
    path: PathLike,
    *,
    result: Result | None = None,
    size: tuple[int, int] | None = None,
    fps: float | None = None,
    speed: float | None = None,
    start: float | None = None,
    stop: float | None = None,
    deflection_scale: float | None = None,
    study: ObjectChoice = None,
    assembly: ObjectChoice = None,
    repair: bool = False,
    progress: Progress | None = None,
) -> Video:
    """Write a run as an MP4 or a GIF, by the suffix. It needs no display.

    `source` is a Model, or what `load` takes with `study`, `assembly` and `repair`; it is solved unless its
    `result` is given. `size` is in pixels. `speed` is the seconds of motion in each second, and by default
    slow enough to follow the fastest motion. `start` and `stop` are times of the run.
    `deflection_scale` enlarges the deflection of flexible bodies, by default until it can be seen.
    A run that fails is shown as far as it came, and SolveError is raised once the file is written.
    """
    form = checked_format(path, size, fps)
    if isinstance(source, Model):
        return film(source, {}, form, result, (speed, start, stop), progress, deflection_scale)
    if is_file(source):
        require_not_input(path, source)
    with reading(source, study=study, assembly=assembly, repair=repair) as found:
        model = found.model if found else load(source, study=study, assembly=assembly)
        meshes = meshes_in(source, found, model)
    return film(model, meshes, form, result, (speed, start, stop), progress, deflection_scale)


def meshes_in(source: Loadable, found: Reading | None, model: Model) -> Mapping[str, Array]:
    if is_file(source) and is_robot_file(source):
        from ..exchange.urdf.robot_solids import robot_meshes

        return robot_meshes(source, model)
    if found is None:
        return {}
    from ..document.tessellation import design_meshes

    return design_meshes(found)


def film(
    model: Model,
    meshes: Mapping[str, Array],
    form: VideoFormat,
    result: Result | None,
    timing: tuple[float | None, float | None, float | None],
    progress: Progress | None,
    deflection_scale: float | None,
) -> Video:
    """`timing` is the speed, the start and the stop."""
    from ..render.deformed_parts import checked_scale
    from ..render.video.film import write_film

    scale = checked_scale(deflection_scale)
    require_runnable(model)
    require_encoder(form.path)
    result, failure = run_to_show(model, result, progress)
    planned = plan_video(result, form, *timing)
    write_film(
        result.model or model, result, meshes, planned, Reporter(progress, "Drawing the frames"), scale
    )
    if failure:
        raise SolveError(f"{failure} '{form.path}' shows the motion until then.", result)
    return planned
