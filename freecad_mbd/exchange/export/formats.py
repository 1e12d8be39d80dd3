"""Writes a model in the format of a file's suffix, and tells what that could not hold."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...analysis.simulation import Progress, Reporter
from ...errors import InputError, counted, quoted
from ...files import PathLike, replacing
from ...model import Cable, Model, Payload
from ...model.forces import LineLoad
from ...results.result import Result
from .gltf_writer import SAMPLED_TURN, glb_of, greatest_turn
from .ledger import Ledger
from .mesh_folder import MeshFolder
from .mjcf.writer import at_its_start, mjcf_of
from .surfaces import Design, surfaces_of
from .urdf_writer import UrdfWriter
from .xml_text import SIGNATURE, document_of

URDF, MJCF, GLTF = ".urdf", ".xml", ".glb"


@dataclass(frozen=True)
class Export:
    """What was written. `notes` name all that the file lacks or holds in another form."""

    path: Path
    meshes: tuple[Path, ...]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        meshes = (
            f", and {counted(len(self.meshes), 'mesh', 'meshes')} in {self.meshes[0].parent}"
            if self.meshes
            else ""
        )
        notes = (
            ["", "What differs from the model:", *(f"  {note}" for note in self.notes)] if self.notes else []
        )
        return "\n".join([f"Wrote {self.path}{meshes}", *notes])


def checked_suffix(path: PathLike) -> str:
    """Also refuses what could only fail after the work, or would replace XML that someone else wrote."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Give the name of the file to write, not {path!r:.60}.")
    target = Path(path)
    if (suffix := target.suffix.lower()) not in (URDF, MJCF, GLTF):
        raise InputError(f"Cannot export to '{path}'. Give it the suffix .urdf, .xml (for MJCF) or .glb.")
    try:
        if target.is_dir() or not target.parent.is_dir():
            problem = "it is a folder" if target.is_dir() else "its folder does not exist"
            raise InputError(f"Cannot write '{path}': {problem}. Choose another file.")
        old = target.read_bytes() if suffix != GLTF and target.is_file() else b""
        if old and SIGNATURE.encode() not in old:
            raise InputError(
                f"'{path}' exists and is not an earlier export, so it is not replaced. Choose another file, "
                "or delete that one."
            )
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}. Choose another file.") from None
    return suffix


def write_model(model: Model, design: Design, path: Path, drop_joints: bool) -> Export:
    is_urdf = path.suffix.lower() == URDF
    model = model if is_urdf else at_its_start(model)
    folder, ledger = MeshFolder(path), Ledger(model)
    for flexible in model.flexible:
        ledger.note(flexible, "rigid in the file, since the format has no flexible bodies.", "*")
    parts = model, surfaces_of(model, design), folder, ledger, drop_joints
    root = UrdfWriter(*parts).root if is_urdf else mjcf_of(*parts)
    notes = (*ledger.sentences(), *design.notes)
    if both := sorted(design.with_collision_shapes):
        notes += (f"The meshes of {quoted(both)} are from <visual>, and not from <collision>.",)
    return Export(path, folder.write(document_of(root, notes)), notes)


def write_run(model: Model, result: Result, design: Design, path: Path, progress: Progress | None) -> Export:
    places = np.vstack([result.motion(body.name).position for body in model.bodies])
    surfaces = surfaces_of(model, design, places)
    content = glb_of(model, result, surfaces, Reporter(progress, "Writing the keys"))
    with replacing(path) as draft:
        draft.write_bytes(content)
    unseen = [body.name for body in model.bodies if not surfaces[body.name]]
    unseen += [load.name for load in model.forces if isinstance(load, LineLoad | Cable | Payload)]
    unseen += [joint.name for joint in model.joints if joint.type == "belt"]
    notes = [f"No shape is shown for {quoted(unseen, len(unseen))}."] if unseen else []
    if names := list(result.flexible):
        notes.append(f"The deflection and the stress of {quoted(names, len(names))} are left out.")
    if (turn := greatest_turn(result)) > SAMPLED_TURN:
        notes.append(
            f"Parts turn by {turn:.2g} rad between samples, and may stray there. Use a shorter step."
        )
    return Export(path, (), (*notes, *design.notes))
