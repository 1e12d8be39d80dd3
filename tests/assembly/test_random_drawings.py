"""Properties that hold for any graph of any constraints."""

import math

import numpy as np
import pytest
from assembly.sketching import Sketch, anywhere, counts, frame, move, worst_violation

from freecad_mbd.assembly import AssemblyDescription, assemble
from freecad_mbd.model import Model

RELATIONS = [
    "fixed",
    "revolute",
    "revolute",
    "slider",
    "cylindrical",
    "ball",
    "parallel",
    "same_orientation",
    "angle",
    "planar",
    "point_distance",
    "point_line",
    "point_plane",
    "line_plane",
    "axis_distance",
]


def random_drawing(seed):
    """Closed as drawn. Points on a grid and axes along it make special geometry common."""
    random = np.random.default_rng(seed)
    names = ["base", *(f"p{i}" for i in range(random.integers(1, 6)))]
    sketch = Sketch()
    for index in range(len(names) + random.integers(0, 4)):
        relation = str(random.choice(RELATIONS))
        one = frame(random.integers(-2, 3, 3) * 0.03, np.eye(3)[random.choice(3, p=[0.15, 0.15, 0.7])])
        r = random.integers(-2, 3, 3) * 0.03
        r *= {"fixed": 0, "revolute": 0, "ball": 0}.get(relation, 1)
        r *= (0, 0, 1) if relation in ("slider", "cylindrical") else 1
        tilts = relation in ("angle", "line_plane", "ball") or relation.startswith("point")
        value = {
            "angle": math.pi / 2,
            "point_distance": math.hypot(*r),
            "point_line": math.hypot(*r[:2]),
            "axis_distance": math.hypot(*r[:2]),
        }.get(relation, r[2])
        two = one @ move((tilts * math.pi / 2, 0, 0), r)
        first, second = random.choice(names, 2, replace=False).tolist()
        sketch.add(f"c{index}", relation, first, second, one, two, value=value, partial=seed % 2 == 1)
    return sketch


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_what_was_closed_closes_again_after_noise(seed):
    exact = assemble(random_drawing(seed))
    assert not exact.faults and all(body.closing_move is None for body in exact.bodies)
    description = random_drawing(seed).shaken(seed, 1e-7).placed(anywhere(seed, 10))
    assembled = assemble(description)
    assert assembled.warnings == exact.warnings
    assert worst_violation(description, assembled) < 1e-8
    Model(bodies=assembled.bodies, joints=assembled.joints)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_merging_keeps_the_freedoms(seed):
    description = random_drawing(seed)
    merged, apart = assemble(description), assemble(description)
    apart.joints = [
        assemble(AssemblyDescription("one", description.parts, [c])).joints[0]
        for c in description.constraints
    ]
    assert counts(merged)[0] == counts(apart)[0]


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [*range(40), 193, 686])
def test_the_offered_repairs_always_suffice(seed):
    random, description = np.random.default_rng(seed), random_drawing(seed)
    for name in "c0", "c1":
        description.edit(name, 0, move(*random.normal(size=(2, 3)) * [[0.02 * (seed % 3)], [0.002]]))
    offered = [repair for misfit in assemble(description).misfits for repair in misfit.repairs]
    assembled = assemble(description, offered)
    assert not assembled.faults
    assert assembled.repairs == offered
    description.constraints = [
        c for c in description.constraints if all(r.constraint != c.alias for r in offered)
    ]
    assert worst_violation(description, assembled) < 1e-4
