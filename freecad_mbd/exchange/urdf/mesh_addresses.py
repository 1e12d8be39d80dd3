"""Finding the file that a <mesh> names, on this computer alone."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from ...errors import InputError

_IN_PACKAGE = re.compile(r"(?:(?:package|model):/+|(?:file://)?\$\(find\s+)([^/)]+)\)?/+(.*)", re.DOTALL)
_LOCAL_FILE = re.compile(r"^file://(?:/(?=[A-Za-z]:)|(?=/|\.))")
_REMOTE = re.compile(r"[A-Za-z][\w+.-]+://|//")
_NEAR = 3  # folders up from the URDF, in which a package may lie under another name


def mesh_file(address: str, urdf: Path) -> Path:
    """Errors are the end of a sentence about the mesh."""
    address, folder = address.replace("\\", "/"), Path(os.path.abspath(urdf)).parent
    if found := _IN_PACKAGE.fullmatch(address):
        package, inner = found.groups()
        places = [place / inner for place in _package_folders(package, folder)]
        remedy = f"Put the URDF in its package '{package}', or add that package's folder to ROS_PACKAGE_PATH."
    elif _REMOTE.match(inner := _LOCAL_FILE.sub("", address)):
        raise InputError("nothing is fetched from a network. Download it, and give its path.")
    else:
        places, remedy = [folder / inner, folder.parent / inner], "Give its path from the URDF's folder."
    places += [Path(unquote(str(place))) for place in places if "%" in inner and "%2f" not in inner.lower()]
    for place in places:
        is_share = place.drive.startswith("\\\\") and place.drive != folder.drive
        if not is_share and os.path.isfile(place):
            return place
    raise InputError(f"there is no such file. {remedy}")


def _package_folders(package: str, folder: Path) -> Iterator[Path]:
    above = [folder, *folder.parents]
    yield from (place for place in above if place.name == package)
    yield from (place / package for place in above)
    for variable, below in (("ROS_PACKAGE_PATH", ""), ("AMENT_PREFIX_PATH", "share")):
        for entry in map(Path, filter(None, os.environ.get(variable, "").split(os.pathsep))):
            yield entry if entry.name == package else entry / below / package
    yield from above[:_NEAR]
