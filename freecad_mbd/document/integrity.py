"""Checks for damaged files, which FreeCAD accepts silently or hangs on."""

from __future__ import annotations

import graphlib
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..errors import InputError, quoted
from ..files import is_robot_file

BACKUP = "Look for a backup (.FCBak) beside it."


def check_file(file: Path) -> None:
    """Raises InputError for a missing or damaged file, which FreeCAD would open in part without an error."""
    if not os.path.isfile(file):
        raise InputError(f"There is no file '{file}'. Check the path.")
    if is_robot_file(file):
        raise InputError(f"'{file}' is a robot. Open it in FreeCAD, save it as .FCStd, and give that file.")
    try:
        with zipfile.ZipFile(file) as archive:
            root = ElementTree.fromstring(archive.read("Document.xml"))
            if root.find("Objects") is None or archive.testzip():
                raise zipfile.BadZipFile
    except PermissionError:
        raise InputError(f"The file '{file}' may not be read. Check its permissions.") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        SyntaxError,
        LookupError,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ):
        if file.suffix.lower() == ".fcstd":
            raise InputError(
                f"The file '{file}' is damaged, or is not a FreeCAD document. {BACKUP}"
            ) from None
        raise InputError(
            f"The file '{file}' is not a FreeCAD document. Import it in FreeCAD and save it as .FCStd."
        ) from None
    members = {
        obj.get("name", ""): [
            link.get("value", "") for link in obj.iterfind("*/Property[@name='Group']/*/Link")
        ]
        for obj in root.iterfind("ObjectData/Object")
    }
    try:
        graphlib.TopologicalSorter(members).prepare()
    except graphlib.CycleError as cycle:
        raise InputError(
            f"The file '{file}' is damaged: the group {quoted(cycle.args[1][:1])} contains itself. {BACKUP}"
        ) from None


@contextmanager
def safe_joint_migration() -> Iterator[None]:
    """Avoids an endless loop in FreeCAD 1.1, which climbs the parents of a broken joint of 1.0 to name it."""
    joints: Any = None
    with suppress(ImportError):
        joints = import_module("JointObject")
    if not hasattr(joints, "getContext"):
        yield
        return
    usual, joints.getContext = joints.getContext, lambda obj: getattr(obj, "Label", "")
    try:
        yield
    finally:
        joints.getContext = usual
