"""Installing packages as the Addon Manager does: with pip, into a folder of the user's."""

from __future__ import annotations

import importlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from ...errors import InputError


def packages_folder(user_data: str) -> Path:
    return Path(user_data, "AdditionalPythonPackages", f"py{sys.version_info.major}{sys.version_info.minor}")


def install_packages(python: str, target: Path, packages: list[str], proxy: str | None = None) -> None:
    """Takes a while. `target` is unchanged unless pip succeeds, and then it is on the path.

    pip is held to FreeCAD's numpy, so that it picks versions which suit it. That copy of numpy is dropped.
    """
    names = ", ".join(packages)
    try:
        target.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            dir=target.parent, prefix=".installing-", ignore_cleanup_errors=True
        ) as folder:
            new, old = Path(folder, "new"), Path(folder, "old")
            route = [f"--proxy={proxy}"] if proxy else []
            _run_pip(python, names, [*route, "--target", str(new), *packages, f"numpy=={np.__version__}"])
            old.mkdir()
            for item in new.iterdir():
                if not item.name.startswith("numpy") and item.name != "bin":
                    if (target / item.name).exists():
                        shutil.move(target / item.name, old)
                    shutil.move(item, target)
    except OSError as error:
        raise InputError(f"Cannot install {names} into '{target}': {error.strerror or error}.") from None
    if str(target) not in sys.path:
        sys.path.append(str(target))  # last, as FreeCAD puts it at its next start
    importlib.invalidate_caches()


def _run_pip(python: str, names: str, arguments: list[str]) -> None:
    options = ["--disable-pip-version-check", "--no-input", "--only-binary", ":all:"]
    done = subprocess.run(
        [python, "-m", "pip", "install", *options, *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | {"PIP_USER": "0"},  # which cannot be combined with a target
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if done.returncode:
        said = "\n".join(done.stderr.decode(errors="replace").strip().splitlines()[-2:])
        raise InputError(f"pip could not install {names}. Check the connection, and try again.\n{said}")
