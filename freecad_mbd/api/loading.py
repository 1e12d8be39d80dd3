"""A Model from whatever holds one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis.follower_closure import with_followers_placed
from ..errors import InputError
from ..files import PathLike, is_robot_file
from ..model import Model
from ..model.model_file import read_model, write_model
from ..model.overrides import (
    checked_masses,
    gravity_vector,
    require_flexible,
    with_collision,
    with_friction,
    with_masses,
    with_payloads,
)
from .sources import Loadable, ObjectChoice, SourceKind, is_file, kind_of

if TYPE_CHECKING:
    from ..results.result import Progress


def load(
    source: Loadable,
    *,
    study: ObjectChoice = None,
    assembly: ObjectChoice = None,
    repair: bool = False,
    friction: float | None = None,
    gravity: str | Iterable[float] | None = None,
    density: float | None = None,
    mass: Mapping[str, float] | None = None,
    payload: Mapping[str, float | tuple[float, Iterable[float]]] | None = None,
    lock: str | Iterable[str] | None = None,
    collide: str | Iterable[ObjectChoice] | None = None,
    free: str | Iterable[ObjectChoice] | None = None,
    fix: str | Iterable[ObjectChoice] | None = None,
    flexible: str | Iterable[ObjectChoice] | None = None,
    find_joints: bool = False,
    floating: bool = False,
    progress: Progress | None = None,
) -> Model:
    """The Model of a .json, .FCStd, STEP, mesh or URDF file, or of a FreeCAD document, assembly or study.

    `study` and `assembly` choose among several in a document. `repair` applies the repairs that are
    offered, and leaves out joints that are broken. `friction` is a coefficient for every joint and collision.
    `gravity` is a vector, or a direction such as "-Y". `density` is that of parts whose material has none.
    `mass` gives parts their masses by name, and scales their inertias. `lock` holds a list of joints
    still, or with "others" all that nothing drives. `payload` adds masses by name: at a probe, at a part's
    centre of mass, or as (mass, point) at a point of the part as it is drawn. `collide` has a list of parts,
    or "all", touch each other by their solids; which parts move is unchanged. `free` lets parts move that are
    grounded or have no joint, or with "others" all that are not grounded. `fix` grounds parts.
    `flexible` lets a list of parts bend, or "all" that move. They are meshed and reduced here. For that,
    and for reading a design, `progress` is as for `simulate`. `find_joints` adds what
    the function of that name proposes and ticks, and leaves the design as it was. `floating` lets the root
    link of a URDF file move, which is otherwise the ground.
    """
    vector = None if gravity is None else gravity_vector(gravity)
    masses = {} if mass is None else checked_masses(mass)
    is_robot = is_file(source) and is_robot_file(source)
    if floating and not is_robot:
        raise InputError("floating is for a URDF file. In a document, free the part in the study.")
    if kind_of(source) is SourceKind.MODEL_FILE:
        if not is_robot and Path(source).suffix.lower() != ".json":
            raise InputError(
                f"'{source}' is neither a design (.FCStd, STEP or a mesh), a robot (.urdf) nor a model "
                "file (.json)."
            )
        if find_joints:
            raise InputError(f"'{source}' is a model file, which has no solids to find joints in.")
        if study is not None or assembly is not None:
            raise InputError(
                f"'{source}' is a model file, which has no studies or assemblies to choose from."
            )
        if free is not None or fix is not None:
            raise InputError(f"'{source}' has no loose parts to free or fix. Its joints say what moves.")
        if density is not None:
            raise InputError(
                f"'{source}' is a model file, which has no solids for a density. Give its bodies masses."
            )
        if is_robot:
            model = _robot_model(source, floating, collide)
        else:
            model = with_followers_placed(read_model(source))
            model = model if collide is None else with_collision(model, collide)
        if flexible is not None:
            require_flexible(model, flexible)
        model = with_masses(model, masses) if masses else model
        model = model if friction is None else with_friction(model, friction)
    else:
        from ..document.finished_run import Checkpoint
        from ..document.study.study_reader import load_document

        with ExitStack() as stack:
            if find_joints:
                from ..document.joint_finding import with_found_joints

                source, _ = stack.enter_context(with_found_joints(source, study, assembly, progress))
                study = assembly = None
            model = load_document(
                source,
                study,
                assembly,
                repair,
                friction,
                density,
                masses,
                collide=collide,
                free=free,
                fix=fix,
                flexible=flexible,
                on_part=Checkpoint(progress, "Reading the parts"),
            )
    if vector is not None:
        model = model.replace(gravity=vector)
    if payload is not None:
        model = with_payloads(model, payload)
    if lock is not None:
        from ..analysis.locking import with_locks

        model = with_locks(model, lock)
    if model.flexible and not model.faults:
        from ..analysis.simulation import Reporter
        from ..elasticity.seating import with_reductions

        model = with_reductions(model, Reporter(progress, "Loading"))
    return model


def _robot_model(path: PathLike, floating: bool, collide: object) -> Model:
    from ..exchange.urdf.robot_file import read_robot
    from ..exchange.urdf.robot_model import PlacedRobot
    from ..exchange.urdf.robot_solids import with_robot_collision

    placed = PlacedRobot(read_robot(path), floating)
    return placed.model() if collide is None else with_robot_collision(placed.model(), placed, collide)


def save(model: Model, path: PathLike) -> None:
    """Write a model file, which `load` reads back."""
    if Path(path).suffix.lower() != ".json":
        raise InputError(f"Cannot save a model as '{path}'. Give the file a name that ends in .json.")
    write_model(model, path)
