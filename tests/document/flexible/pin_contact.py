"""A lug on a rigid pin without play or friction, solved by CalculiX with bricks and gap elements.

Lengths are in mm. The bore is at the origin, the lug is round on the side of +x, and is clamped at -x.
"""

import subprocess
from types import SimpleNamespace

import numpy as np
from document.fem.calculix import program, result_table

AROUND, OUTWARD, ALONG, LAYERS = 96, 10, 8, 2  # bricks; the layers fill half of the thickness


def _plan(bore, outer, length):
    """The points and the quadrilaterals of its middle plane. The first points lie round the bore."""
    angles = np.arange(AROUND) * 2 * np.pi / AROUND
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    rim = np.where(ways[:, 0] > 0, outer, outer / abs(ways).max(axis=1))
    radii = bore * (rim / bore) ** (np.linspace(0, 1, OUTWARD + 1)[:, None] ** 1.3)
    points = (radii[..., None] * ways).reshape(-1, 2)
    ring = np.arange(len(points)).reshape(-1, AROUND)
    edge = ring[-1, 3 * AROUND // 8 : 5 * AROUND // 8 + 1]
    added = np.concatenate([points[edge] - (x, 0) for x in np.linspace(0, length - outer, ALONG + 1)[1:]])
    shank = np.vstack([edge, len(points) + np.arange(len(added)).reshape(ALONG, -1)])
    quads = [
        np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2).reshape(-1, 4)
        for grid in (np.column_stack([ring, ring[:, 0]]), shank)
    ]
    return np.vstack([points, added]), np.vstack(quads)


def lug_on_pin(bore, outer, length, thickness, force, folder):
    """For those radii and a force (x, y) on the pin: the nodes, their shifts and their stresses in MPa."""
    plan, quads = _plan(bore, outer, length)
    count, levels = len(plan), np.linspace(0, thickness / 2, LAYERS + 1)
    nodes = np.vstack([np.column_stack([plan, np.full(count, z)]) for z in levels])
    bricks = np.vstack([np.hstack([quads, quads + count]) + layer * count + 1 for layer in range(LAYERS)])
    pin = len(nodes) + 1
    lines = ["*NODE, NSET=ALL", *(f"{i},{x:.9f},{y:.9f},{z:.9f}" for i, (x, y, z) in enumerate(nodes, 1))]
    lines += ["*NODE", f"{pin},0,0,0", "*ELEMENT, TYPE=C3D8I, ELSET=LUG"]
    lines += [",".join(map(str, [i, *own])) for i, own in enumerate(bricks, 1)]
    for i, (x, y) in enumerate(plan[:AROUND] / bore):
        # The gaps end at twins of the bore's nodes, or else their lack of stress would count in the means.
        own = 1 + i + count * np.arange(LAYERS + 1)
        lines += ["*NODE", *(f"{pin + n},{bore * x:.9f},{bore * y:.9f},0" for n in own), "*EQUATION"]
        lines += [f"2\n{pin + n},{axis},1.,{n},{axis},-1." for n in own for axis in (1, 2, 3)]
        lines += [f"*ELEMENT, TYPE=GAPUNI, ELSET=G{i}", *(f"{len(bricks) + n},{pin},{pin + n}" for n in own)]
        lines += [f"*GAP, ELSET=G{i}", f"0.,{x:.9f},{y:.9f},0.,,1.e7,1.e-2"]
    lines += ["*MATERIAL, NAME=STEEL", "*ELASTIC", "210000,0.3", "*SOLID SECTION, ELSET=LUG, MATERIAL=STEEL"]
    lines += ["*BOUNDARY", *(f"{i},3,3" for i in (*range(1, count + 1), pin))]
    lines += [f"{i + 1},1,2" for i in np.flatnonzero(nodes[:, 0] < 1e-6 - length)]
    lines += [
        "*STEP, NLGEOM",
        "*CONTROLS, PARAMETERS=TIME INCREMENTATION",
        "30,30,30,60,30",
        "*STATIC",
        "*CLOAD",
    ]
    lines += [f"{pin},{axis},{own / 2:.6f}" for axis, own in enumerate(force, 1)]
    lines += ["*NODE FILE", "U", "*EL FILE", "S", "*END STEP", ""]
    (folder / "lug.inp").write_text("\n".join(lines))
    subprocess.run([program("ccx"), "-i", "lug"], cwd=folder, check=True, capture_output=True, timeout=300)
    text = (folder / "lug.frd").read_text()
    shifts, stresses = (
        result_table(text, *own)[: len(nodes)] for own in (("-4  DISP", 3), ("-4  STRESS", 6))
    )
    return SimpleNamespace(nodes=nodes, shifts=shifts, stresses=stresses)
