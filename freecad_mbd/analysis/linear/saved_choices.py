"""Linearising by the choices that a study saves, as the workbench and the command line do."""

from __future__ import annotations

from collections.abc import Sequence

from ...engine.held_inputs import input_names, names_as_input
from ...engine.mesh_play import topology_for
from ...engine.system import System
from ...model import Model
from ...model.forces import JointLoad
from ...model.path_motors import with_path_motors
from ...results.linear_model import LinearModel
from ...results.result import Result
from ..simulation import Progress, simulate
from .linearisation import has_slope, linearise


def output_names(model: Model) -> list[str]:
    model = with_path_motors(model)
    system = System(model, compiled=False, topology=topology_for(model, "dynamic"))
    return [name for name in system.channels.columns if has_slope(name)]


def usual_pair(model: Model, outputs: Sequence[str]) -> tuple[list[str], list[str]]:
    """The first input, if there is one, and the position that it most plainly moves."""
    inputs = input_names(model)[:1]
    load = next((load for load in model.forces if set(names_as_input(load)) & set(inputs)), None)
    joint = model.joint(load.joint).name if isinstance(load, JointLoad) else ""
    wanted = [
        f"{joint}.position",
        *(f"{name}.{own}" for name in inputs for own in ("travel", "length", "effort")),
    ]
    found = [name for start in wanted for name in outputs if name.startswith(start)]
    return inputs, (found or [name for name in outputs if ".position" in name] or list(outputs))[
        : len(inputs)
    ]


def linearise_as_chosen(
    model: Model,
    inputs: Sequence[str] = (),
    outputs: Sequence[str] = (),
    about: str = "drawn",
    time: float = 0.0,
    stuck: str = "free",
    *,
    result: Result | None = None,
    progress: Progress | None = None,
) -> LinearModel:
    """About a time of the run, the model is solved unless its `result` is given and reaches that far."""
    at: object = None if about == "drawn" else about
    if about == "run":
        if result is None or time > result.time[-1]:
            result = simulate(model, time or None, progress=progress)
        at = result, time
    return linearise(model, inputs, outputs or None, at, stuck=stuck)
