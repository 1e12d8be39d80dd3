"""Open joints, rounded dimensions, and loops that cannot close."""

import json
import math
from itertools import combinations

import numpy as np
import pytest
from assembly.sketching import (
    MM,
    O,
    Sketch,
    X,
    Y,
    Z,
    anywhere,
    chain,
    closing_moves,
    counts,
    driven,
    four_bar,
    frame,
    ladder,
    move,
    parallelogram,
    pins,
    slider_crank,
    worst_violation,
)

from freecad_mbd.assembly import Repair, assemble
from freecad_mbd.assembly.body_graph import Graph


def door():
    return (
        Sketch()
        .add("low", "revolute", "base", "door")
        .add("top", "revolute", "base", "door", frame(0.16 * Z))
    )


def hooke():
    sketch = Sketch().add("in", "revolute", "base", "a", frame(-0.05 * X, X))
    sketch.add("p", "revolute", "a", "cross", frame(0.01 * Z)).add("q", "revolute", "cross", "b", frame(O, Y))
    out = np.array([math.cos(0.5), 0, math.sin(0.5)])
    return sketch.add("out", "revolute", "base", "b", frame(0.05 * out, out))


def triangle():
    return pins(("A", "base", "a", 0, 0), ("B", "a", "b", 40, 50), ("C", "base", "b", 100, 0))


# Freedoms and redundant equations, from the textbook counts.
LINKAGES = [
    (four_bar, (1, 3)),
    (slider_crank, (1, 3)),
    (parallelogram, (1, 7)),
    (door, (1, 5)),
    (hooke, (1, 3)),
    (triangle, (0, 3)),
    (lambda: ladder(4), (1, 12)),
]


@pytest.mark.slow
@pytest.mark.parametrize(("linkage", "expected"), LINKAGES)
@pytest.mark.parametrize("shake", [1e-9, 1e-6, 1e-3, 0.1])
def test_open_joints_close_to_round_off_at_any_size_and_place(linkage, expected, shake):
    for seed, scale in enumerate([1, 1e-3, 1e3]):
        description = linkage().shaken(seed, shake).placed(anywhere(seed, 100 if seed else 1)).scaled(scale)
        assembled = assemble(description)
        assert not assembled.faults
        assert counts(assembled) == expected
        assert worst_violation(description, assembled) < 1e-11 * max(scale, 1)
        assert len(assembled.warnings) == (shake > 1e-6) or scale < 1


def test_the_move_is_the_smallest_and_is_reported():
    description = chain(3).displace({"p2": move(shift=0.5 * MM * Z)})
    assembled = assemble(description)
    assert assembled.warnings == [
        "Parts were moved to close 'j2': 'p2' by 0.5 mm. The document is unchanged."
    ]
    assert closing_moves(assembled) == {"p2": pytest.approx(move(shift=-0.5 * MM * Z), abs=1e-10)}


def test_the_mass_moves_with_the_part():
    exact = chain(2, "fixed").placed(anywhere(0))
    assembled = assemble(chain(2, "fixed").placed(anywhere(0)).shaken(1, 0.03))
    for body, part in zip(assembled.bodies, exact.parts[1:], strict=True):
        assert body.com == pytest.approx(part.body.com, abs=1e-13)
        assert np.array(body.inertia) == pytest.approx(np.array(part.body.inertia), abs=1e-16)


def test_floating_parts_share_the_move():
    description = Sketch().add("j", "fixed", "a", "b", frame(), frame(2 * MM * X))
    moves = closing_moves(assemble(description))
    assert [moves["a"][0, 3], moves["b"][0, 3]] == pytest.approx([MM, -MM])


@pytest.mark.parametrize("seed", range(4))
def test_an_assembly_that_was_never_solved_closes(seed):
    description = four_bar().add("tip", "ball", "coupler", "bob", frame(0.1 * Y)).shaken(seed, 0.2, size=1)
    assembled = assemble(description)
    assert not assembled.faults
    assert worst_violation(description, assembled) < 1e-12


@pytest.mark.parametrize("shake", [0, 1e-9, 1e-6])
def test_a_singular_pose_is_kept(shake):
    description = parallelogram(2, x=30, y=0).shaken(0, shake)
    assembled = assemble(description)
    assert not assembled.warnings
    assert worst_violation(description, assembled) < 1e-11
    assert all(abs(matrix - np.eye(4)).max() <= 10 * shake for matrix in closing_moves(assembled).values())


def test_a_flat_toggle_that_is_too_long_buckles():
    description = pins(("A", "base", "a", 0, 0), ("B", "a", "b", 50, 0), ("C", "base", "b", 100, 0))
    assembled = assemble(description.edit("C", 0, move(shift=-MM * X)))
    assert not assembled.faults
    assert abs(assembled.joints[1].point[1]) == pytest.approx(math.sqrt(50**2 - 49.5**2) * MM)


def rounded(description, seed, error):
    random = np.random.default_rng(seed)
    for constraint in list(description.constraints):
        for side in range(2):
            description.edit(
                constraint.name, side, move(*random.uniform(-1, 1, (2, 3)) * [[error], [error / 10]])
            )
    return description


@pytest.mark.slow
@pytest.mark.parametrize(("linkage", "expected"), LINKAGES)
@pytest.mark.parametrize("error", [1e-8, 3e-6])
def test_rounded_dimensions_neither_block_nor_lock(linkage, expected, error):
    for seed in range(2):
        description = rounded(linkage(), seed, error).placed(anywhere(seed))
        assembled = assemble(description)
        assert not assembled.faults
        assert counts(assembled) == expected
        assert worst_violation(description, assembled) < 10 * error
        assert error > 1e-7 or not assembled.warnings


@pytest.mark.parametrize(("linkage", "crank"), [(four_bar, "A"), (parallelogram, "low0"), (hooke, "in")])
def test_rounded_geometry_is_made_exact_for_the_whole_motion(linkage, crank):
    assembled = assemble(rounded(linkage(), 0, 3e-6))
    assert "rounded" in assembled.warnings[0]
    assert max(gap for gap, _ in driven(assembled, crank, np.linspace(0, math.tau, 21))) < 1e-10


def test_a_tilted_slider_crank_keeps_its_stroke_through_a_whole_turn():
    """Its guide is 2 mm too high, and it was saved leaning over to reach it."""
    description = slider_crank().edit("S", 0, move(shift=frame(O, X)[2, :3] * 2 * MM))
    description.displace(dict.fromkeys(["crank", "rod", "slider"], move(-0.01 * Y)))
    poses = list(driven(assemble(description, auto_repair=True), "A", np.linspace(0, math.tau, 41)))
    assert max(gap for gap, _ in poses) < 1e-12
    angles, rod = np.linspace(0, math.tau, 41) + math.atan2(40, 30), math.hypot(196, 40)
    expected = 50 * np.cos(angles) + np.sqrt(rod**2 - (50 * np.sin(angles)) ** 2) - 226
    assert [travel["S", "slide"] / MM for _, travel in poses] == pytest.approx(expected, abs=0.02)


def test_a_loop_that_closes_but_is_locked_by_rounding_is_freed_and_a_real_skew_is_not():
    for degrees, dof in (5e-4, 1), (0.05, 0):
        tilt = move(math.radians(degrees) * X)
        assert counts(assemble(four_bar().edit("C", 0, tilt).edit("C", 1, tilt)))[0] == dof


def check_repair(description, dof):
    """The one misfit of a drawing, having checked that its repair works, stored or not."""
    refused = assemble(description)
    (misfit,), (fault,) = refused.misfits, refused.faults
    assert "--repair" in fault and "repair=True" in fault and fault in refused.warnings
    assert all(f"'{name}'" in fault for name in misfit.constraints)
    assert {c.name for joint in refused.joints for c in joint.made_from} == {
        c.name for c in description.constraints
    }
    assert not refused.repairs

    repaired = assemble(description, auto_repair=True)
    assert not repaired.faults and repaired.repairs == list(misfit.repairs)
    assert counts(repaired)[0] == dof
    saved = json.dumps([repair.to_json() for repair in repaired.repairs])
    stored = assemble(description, map(Repair.from_json, json.loads(saved)))
    assert not stored.faults and not stored.misfits and stored.repairs == repaired.repairs
    assert [joint.type for joint in stored.joints] == [joint.type for joint in repaired.joints]
    assert counts(stored) == counts(repaired)
    return misfit


@pytest.mark.parametrize("scale", [1, 1e-2, 1e3])
def test_an_axial_offset_frees_one_slide(scale):
    description = slider_crank().edit("A", 0, move(shift=2 * MM * Z)).add("tip", "ball", "rod", "bob")
    description.shaken(0, 0.01).placed(anywhere(1, 50)).scaled(scale)
    misfit = check_repair(description, dof=4)
    assert misfit.constraints == ("A", "B", "C", "S")
    assert (misfit.gap_mm, misfit.gap_deg) == pytest.approx((2 * scale, 0))
    assert (misfit.repair.action, misfit.repair.direction) == ("free", "slide")
    assert misfit.repair.constraint in ("_B", "_C")  # not the crank's bearing, which gets driven


@pytest.mark.slow
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("pin", "ABCD")
def test_a_tilted_pin_is_taken_from_its_true_side(pin, side):
    description = four_bar().edit(pin, side, move(math.radians(1.5) * (X + Y) / math.sqrt(2))).shaken(0, 1e-3)
    misfit = check_repair(description, dof=1)
    assert misfit.repairs == (Repair(f"_{pin}", "as_drawn", side=("second", "first")[side]),)
    assert misfit.gap_deg == pytest.approx(1.5, rel=1e-3)


@pytest.mark.slow
def test_two_tilted_pins_need_two_repairs():
    description = four_bar().edit("B", 0, move(0.01 * X)).edit("C", 1, move(0.02 * Y))
    assert len(check_repair(description, dof=1).repairs) == 2


def test_a_third_crank_that_is_too_long_does_not_lock_the_parallelogram():
    description = parallelogram().edit("top2", 0, move(shift=(0.4 * MM, 0.7 * MM, 0)))
    misfit = check_repair(description, dof=1)
    assert misfit.repair == Repair("_top2", "as_drawn", side="second")
    assert misfit.gap_mm == pytest.approx(math.hypot(0.4, 0.7))


@pytest.mark.slow
def test_a_parallelogram_is_not_turned_to_the_one_pose_where_a_misplaced_pivot_fits():
    misfit = check_repair(parallelogram().edit("low0", 0, move(shift=MM * X)), dof=1)
    assert misfit.repair == Repair("_low0", "as_drawn", side="second")


@pytest.mark.parametrize("change", [move(math.radians(0.00099) * X), move(shift=0.00099 * MM * X)])
def test_a_thousandth_of_a_millimetre_or_degree_is_rounding(change):
    assembled = assemble(door().edit("top", 0, change))
    assert not assembled.faults and counts(assembled) == (1, 5)


def test_a_bar_too_short_for_its_two_pins_is_taken_as_drawn():
    description = pins(("A", "base", "bar", 0, 0), ("B", "base", "bar", 100, 0)).edit(
        "B", 1, move(shift=-MM * X)
    )
    misfit = check_repair(description, dof=0)
    assert (misfit.repair.constraint, misfit.repair.action) == ("_B", "as_drawn")
    assert "open by 1 mm" in misfit.text
    assert assemble(description, auto_repair=True).bodies[0].closing_move is None


@pytest.mark.slow
@pytest.mark.parametrize(("height", "gap"), [(0, 1), (3, 2), (20, 30)])
def test_a_four_bar_that_cannot_reach_keeps_its_one_freedom(height, gap):
    description = pins(
        ("A", "base", "a", 0, 0),
        ("B", "a", "b", 30, height),
        ("C", "b", "c", 70, height),
        ("D", "base", "c", 100, 0),
    )
    misfit = check_repair(description.edit("D", 0, move(shift=gap * MM * X)), dof=1 if height else 2)
    assert misfit.repair.action == "as_drawn"
    assert misfit.gap_mm == pytest.approx(gap)


def test_a_gap_between_two_loops_is_found_though_each_closes_alone():
    """Three legs hold one point. Any two reach it, but the third is 1 mm short."""
    feet = {"a": (0, 0), "b": (100, 0), "c": (30, 120)}
    description = pins(*((leg, "base", leg, *foot) for leg, foot in feet.items()), ("ab", "a", "b", 40, 50))
    description.add("ac", "revolute", "a", "c", frame((0.04, 0.05, 0)), frame((0.04, 0.051, 0)))
    misfit = check_repair(description, dof=0)
    assert set(misfit.constraints) == {"a", "b", "c", "ab", "ac"}
    assert (misfit.repair.constraint, misfit.gap_mm) == ("_ac", pytest.approx(1))


def test_a_stored_repair_is_ignored_once_the_joint_has_that_freedom():
    description = Sketch().add("j", "cylindrical", "base", "a")
    assembled = assemble(description, [Repair("_j", "free", direction="slide")])
    assert not assembled.repairs
    assert "no longer applies" in assembled.warnings[0]


@pytest.mark.slow
def test_a_large_rounded_linkage_keeps_its_freedom():
    assembled = assemble(rounded(ladder(35), 0, 1e-6))
    assert not assembled.faults
    assert counts(assembled) == (1, 105)


def test_contradicting_planes_still_make_their_joint():
    description = Sketch().add("bore", "cylindrical", "base", "a").add("face", "planar", "base", "a")
    description.add("other", "planar", "base", "a", frame(0.01 * Z), value=0.003)
    assert check_repair(description, dof=1).gap_mm == pytest.approx(3)


def test_each_misfit_of_a_large_assembly_is_found_in_its_own_loop():
    description = ladder(40).edit("left5", 0, move(shift=MM * Z)).edit("right30", 1, move(shift=3 * MM * Z))
    assembled = assemble(description, auto_repair=True)
    assert {misfit.constraints: round(misfit.gap_mm, 6) for misfit in assembled.misfits} == {
        ("low5", "low6", "left5", "right5"): 1,
        ("low30", "low31", "left30", "right30"): 3,
    }
    assert counts(assembled) == (1, 118)


@pytest.mark.slow
@pytest.mark.parametrize("build", [lambda: chain(500), lambda: chain(500, "fixed"), lambda: ladder(250)])
def test_five_hundred_parts_close_to_round_off(build):
    description = build().shaken(0, 1e-6)
    assembled = assemble(description)
    assert not assembled.warnings
    assert worst_violation(description, assembled) < 1e-11


@pytest.mark.parametrize("seed", range(10))
def test_two_edges_share_a_block_unless_one_body_parts_them(seed):
    random = np.random.default_rng(seed)
    edges = [tuple(random.choice(8, 2, replace=False).tolist()) for _ in range(10)]

    def joined(a, b, without):
        reached = set(edges[a]) - {without}
        for _ in edges:
            reached |= {end for edge in edges if reached & set(edge) for end in edge} - {without}
        return bool(reached & set(edges[b]))

    block_of = {edge: number for number, block in enumerate(Graph(edges).blocks()) for edge in block}
    for a, b in combinations(range(len(edges)), 2):
        assert (block_of[a] == block_of[b]) == all(joined(a, b, body) for body in range(8))
