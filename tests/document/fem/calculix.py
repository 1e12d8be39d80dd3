"""Meshing an analysis with gmsh and solving it with CalculiX, through the FEM workbench's own tools."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from document.scenes import App


def program(name):
    found = shutil.which(name, path=str(Path(sys.executable).parent)) or shutil.which(name)
    return found or pytest.skip(f"{name} is not installed")


def of_type(analysis, kind):
    return [
        obj for obj in analysis.Group if kind in (obj.TypeId, getattr(getattr(obj, "Proxy", 0), "Type", ""))
    ]


def input_file(analysis, folder):
    from femmesh.gmshtools import GmshTools
    from femtools.ccxtools import FemToolsCcx

    App.ParamGet("User parameter:BaseApp/Preferences/Mod/Fem/Gmsh").SetInt("NumOfThreads", 1)
    program("gmsh")
    (mesh,) = of_type(analysis, "Fem::FemMeshGmsh")
    assert not GmshTools(mesh).create_mesh() or mesh.FemMesh.VolumeCount
    tools = FemToolsCcx(analysis, test_mode=True)
    tools.update_objects()
    tools.setup_working_dir(str(folder))
    assert not tools.check_prerequisites()
    tools.write_inp_file()
    return Path(tools.inp_file_name)


def result_table(text, heading, count):
    """The last block with that heading in the text of an .frd file: so many numbers for each node."""
    lines = text[text.rindex(heading) :].split("\n -3")[0].splitlines()
    rows = (row for row in lines if row[:3] == " -1")
    return np.array([[float(row[13 + 12 * i : 25 + 12 * i]) for i in range(count)] for row in rows])


def von_mises(stresses):
    xx, yy, zz, *shears = stresses.T
    return np.sqrt(((xx - yy) ** 2 + (yy - zz) ** 2 + (zz - xx) ** 2) / 2 + 3 * np.square(shears).sum(0))


def solved(analysis, folder):
    """The nodes (mm), their stresses (MPa: xx, yy, zz, xy, yz, zx) and the largest support reaction (N)."""
    ccx, deck = program("ccx"), input_file(analysis, folder)
    subprocess.run([ccx, "-i", deck.stem], cwd=deck.parent, check=True, capture_output=True, timeout=300)
    text = deck.with_suffix(".frd").read_text()
    totals = re.findall(r"total force.*\n\s*\n(.*)", deck.with_suffix(".dat").read_text())
    reaction = max(np.linalg.norm(np.array(line.split(), dtype=float)) for line in totals)
    nodes, stresses = result_table(text, "    2C", 3), result_table(text, "-4  STRESS", 6)
    return SimpleNamespace(nodes=nodes, stresses=stresses, reaction=reaction)


def section(solution, x, component=0):
    """The plane that fits a stress near a cut across x: its value on the axis, and its slopes in y and z."""
    near = abs(solution.nodes[:, 0] - x) < 6
    basis = np.column_stack([np.ones(near.sum()), solution.nodes[near] - (x, 0, 0)])
    return np.linalg.lstsq(basis, solution.stresses[near, component], rcond=None)[0][[0, 2, 3]]
