"""Pinocchio, MuJoCo, example-robot-data and the glTF validator, in an environment that ./dev makes."""

import json
import os
import subprocess
from pathlib import Path

import pytest

VARIABLE = "FREECAD_MBD_PEERS"


def peers_folder():
    """./dev sets the variable, so a test is skipped only where pytest is run without it."""
    if VARIABLE not in os.environ:
        pytest.skip("Pinocchio and MuJoCo are not set up; ./dev test installs them")
    return Path(os.environ[VARIABLE])


def robots_folder():
    return next(peers_folder().glob("lib/python*/site-packages/cmeel.prefix/share/example-robot-data/robots"))


def ask_peer(script, question=None):
    """Run a .py or .js file there. It reads JSON from its standard input, and writes JSON to its output."""
    folder = peers_folder()
    program = folder / "bin" / ("node" if Path(script).suffix == ".js" else "python")
    variables = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    variables |= {"NODE_PATH": str(folder / "lib/node_modules"), "PYTHONNOUSERSITE": "1"}
    text = json.dumps(question, default=lambda item: item.tolist() if hasattr(item, "tolist") else str(item))
    run = subprocess.run([program, script], input=text, env=variables, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)
