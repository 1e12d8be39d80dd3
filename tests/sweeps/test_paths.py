"""Paths, and the values that they take."""

import math
from pathlib import Path

import numpy as np
import pytest
from mechanisms import four_bar
from sweeps.subjects import CRANK, SLED

import freecad_mbd as mbd
from freecad_mbd.sweeps.parameter_paths import locate, paths_of, with_values
from freecad_mbd.sweeps.plan_dispatch import check_plan
from freecad_mbd.sweeps.plans import Plan, SweepPlan

EVERYTHING = mbd.load(Path(__file__).parents[1] / "fixtures" / "model-v1.json")


def changed(model, values):
    return with_values(model, {locate(model, path): value for path, value in values.items()})


def points(*vary, model=SLED, **more):
    return np.array(check_plan(model, SweepPlan(vary=vary, measures=["hold_margin"], **more)).points)


@pytest.mark.slow
def test_each_number_of_every_type_reads_back_what_was_set():
    kinds = {}
    for path, quantity in paths_of(EVERYTHING).items():
        kinds.setdefault(path.split(".", 1)[-1], (path, quantity))
    checked = 0
    for rest, (path, quantity) in kinds.items():
        if rest.startswith(("position", "mass_factor")) or rest == "length":
            continue
        wanted = 0.125 if math.isnan(quantity.value) else quantity.value * (1 + 1e-7)
        try:
            model = changed(EVERYTHING, {path: wanted})
        except mbd.InputError:  # such as a radius of friction that has no coefficient
            continue
        checked += 1
        # A direction is brought back to unit length.
        is_direction = "axis" in rest or "normal" in rest or "direction" in rest
        assert locate(model, path).value == pytest.approx(wanted, rel=1e-6 if is_direction else 1e-12), path
    assert checked > 0.85 * len(kinds) > 80


@pytest.mark.parametrize("path", ["'my sled'.mass", '"my sled".mass', "my sled.mass", "Box001.mass"])
def test_an_element_is_found_by_any_of_its_names(path):
    assert changed(SLED, {path: 3}) == SLED.replace(bodies=[SLED.bodies[0].replace(mass=3)])


def test_labels_may_hold_dots_and_signs_and_be_shared():
    name = "a.b=c:d"
    model = mbd.Model(
        bodies=[mbd.Body(name, mass=1)],
        joints=[mbd.Prismatic(name, bodies=("ground", name), point=(0, 0, 0), axis=(1, 0, 0))],
    )
    assert points(f"'{name}'.mass=1:2:2", f"{name}.drive.velocity=3", model=model).tolist() == [
        [1, 3],
        [2, 3],
    ]


def test_units_follow_the_joint():
    units = {path: quantity.unit for path, quantity in paths_of(CRANK).items()}
    assert [units[f"{j}.drive.velocity"] for j in ("main", "bore")] == ["rad/s", "m/s"]
    assert [units[f"{j}.limits.max"] for j in ("main", "bore")] == ["rad", "m"]


def test_the_other_coefficient_of_friction_gives_way():
    model = SLED.with_joint("guide", friction=mbd.Friction(static=0.3, kinetic=0.2))

    def coefficients(**values):
        friction = changed(model, {f"guide.friction.{k}": x for k, x in values.items()}).joints[0].friction
        return friction.static, friction.kinetic

    assert coefficients(kinetic=0.1) == (0.3, 0.1)
    assert coefficients(kinetic=0.5) == (0.5, 0.5)
    assert coefficients(static=0.1) == (0.1, 0.1)
    assert coefficients(kinetic=0.5, static=0.6) == (0.6, 0.5)
    with pytest.raises(mbd.InputError, match=r"Joint 'guide'.*above static"):
        coefficients(kinetic=0.5, static=0.4)
    fresh = changed(CRANK, {"elbow.friction": 0.2})
    assert fresh.joint("elbow").friction == mbd.Friction(static=0.2, radius=0.005)
    assert "No radius is given for 'elbow'" in fresh.warnings[0]


def test_a_mass_factor_scales_the_inertia_too():
    body = changed(SLED, {"Box001.mass_factor": 3}).bodies[0]
    assert (body.mass, body.inertia[1][1]) == pytest.approx((6, 0.03))


def test_a_move_is_set_in_si_whatever_its_own_unit():
    moves = mbd.Moves(segments=[mbd.Segment("cycloidal", travel=10, duration=1)], unit="mm")
    model = changed(
        SLED.with_joint("guide", drive=mbd.Drive(position=moves)),
        {"guide.drive.position.segments.1.travel": 0.05},
    )
    assert model.joints[0].drive.position.segments[0].travel == pytest.approx(50)


def test_links_take_their_lengths_on_the_same_branch_at_the_same_crank_angle():
    lengths = 0.11, 0.03, 0.13, 0.07
    paths = [f"{link}.length" for link in ("ground", "crank", "coupler", "rocker")]
    model = changed(four_bar(), dict(zip(paths, lengths, strict=True)))
    for joint, expected in zip(model.joints, four_bar(lengths).joints, strict=True):
        assert joint.point == pytest.approx(expected.point, abs=1e-12)
        assert (joint.bodies, joint.drive) == (expected.bodies, None)
    with pytest.raises(mbd.InputError, match="cannot be assembled in this pose with 'coupler' 500 mm long"):
        changed(four_bar(), {"coupler.length": 0.5})


def test_values_may_have_units_or_be_shares_of_the_present_one():
    assert points("Box001.mass=500 g:2 kg:4")[:, 0].tolist() == [0.5, 1, 1.5, 2]
    assert points("Box001.mass=90%,110 %")[:, 0] == pytest.approx([1.8, 2.2])
    assert points("guide.friction=10%,0.3")[:, 0] == pytest.approx([0.1, 0.3])
    assert points("guide.friction=0:0.5:6")[:, 0].tolist() == [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    assert points("main.drive.velocity=60 rpm", model=CRANK)[0, 0] == pytest.approx(math.tau)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Box001.mas=1:2:2", "Did you mean 'mass'"),
        ("Box01.mass=1:2:2", "no parameter 'Box01.mass'"),
        ("Box001.com=1:2:2", "com.x, com.y, com.z"),
        ("guide.bodies=1:2:2", "Joint 'guide' has no number 'bodies'"),
        ("Box001.mass", "PATH=FROM:TO:COUNT"),
        ("Box001.mass=", "FROM:TO:COUNT"),
        ("Box001.mass=1:2", "needs the number of values"),
        ("Box001.mass=1:2:0", "at least 1"),
        ("Box001.mass=1:2:2.5", "whole number"),
        ("Box001.mass=1:nan:2", "finite"),
        ("Box001.mass=1 mm:2 mm:2", "it is a mass, but '1 mm' is a length"),
        ("guide.drive.velocity=1 mm", "it is a speed"),
        ("guide.limits.max=50%", "no present value"),
        ("Box001.mass=t:2:2", "fixed value"),
        ("Box001.mass=normal(1)", "two values"),
        ("Box001.mass=__import__('os')", "mistake"),
    ],
)
def test_a_wrong_variation_is_explained(text, words):
    with pytest.raises(mbd.InputError, match=words):
        points(text)


def test_one_number_is_varied_once():
    for pair in (("Box001.mass=1", "my sled.mass=2"), ("guide.friction=1", "guide.friction.static=2")):
        with pytest.raises(mbd.InputError, match="sets it already"):
            points(*pair)
    with pytest.raises(mbd.InputError, match="4,000,000 runs"):
        points("Box001.mass=1:2:2000", "gravity.y=1:2:2000")


def test_samples_are_seeded_and_have_their_distributions():
    vary = "Box001.mass=normal(2 kg, 5%)", "gravity.y=-10,-9", "push.magnitude=uniform(4, 8)"
    drawn = points(*vary, samples=500, seed=3)
    assert drawn[:, [0, 2]].mean(axis=0) == pytest.approx([2, 6], rel=1e-3)
    assert drawn[:, [0, 2]].std(axis=0) == pytest.approx([0.1, 4 / math.sqrt(12)], rel=0.02)
    assert abs(np.corrcoef(drawn[:, 0], drawn[:, 2])[0, 1]) < 0.02
    assert drawn[:, 1].tolist() == [-10] * 500 + [-9] * 500
    assert np.array_equal(drawn[:500, 0], drawn[500:, 0])
    assert np.array_equal(drawn, points(*vary, samples=500, seed=3))
    assert not np.array_equal(drawn, points(*vary, samples=500, seed=4))


def test_a_plan_survives_as_json():
    plan = SweepPlan(
        vary=[f"a.mass={mbd.Span(0.1, '2 kg', 3)}", f"b.mass={mbd.Normal(1, 0.1)}"], curves=["a.x"]
    )
    assert Plan.from_json(plan.to_json()) == plan
    assert list(plan.variations.values()) == [mbd.Span(0.1, "2 kg", 3), mbd.Normal(1, 0.1)]
