"""Counts of equations and unknowns, against the textbook's."""

import pytest
from diagrams import problems
from mechanisms import DOWN, ORIGIN, X, bar, block, falling_rod, four_bar, parallelogram, pin, slider

import freecad_mbd as mbd


def unknowns(found):
    return {(edge.name, edge.kind): edge.unknowns for edge in found.edges}


def test_the_disc_in_the_drum_has_six_and_six():
    found = mbd.interactions(problems.disc_in_drum())
    assert (found.dimensions, found.equations, found.unknowns, found.determinate) == (2, 6, 6, True)
    edges = {("slot", "joint"): 1, ("motor", "joint"): 2, ("motor", "drive"): 1, ("rim", "contact"): 1}
    assert unknowns(found) == edges and found.accelerations == ["slot.acceleration.turn"]


def test_the_towed_boat_has_nine_and_nine():
    found = mbd.interactions(problems.towed_boat())
    assert (found.equations, found.unknowns, found.freedoms) == (9, 9, 2)
    assert [edge.name for edge in found.edges if not edge.unknowns] == [
        "port",
        "starboard",
        "yaw spring",
        "drag",
    ]


@pytest.mark.parametrize(
    ("model", "dimensions", "counts"),
    [
        (four_bar(), None, (2, 9, 9, 1)),
        (four_bar(), 3, (3, 18, 21, 1)),
        (parallelogram(2), 2, (2, 15, 15, 1)),
        (problems.door(), None, (3, 6, 7, 1)),
        (problems.whirling_bar(), None, (3, 12, 12, 0)),
        (problems.disc_on_wall(mu=0.62), None, (2, 3, 3, 1)),  # it rolls above 1 / (3 tan 0.5) = 0.6102
        (problems.disc_on_wall(mu=0.60), None, (2, 3, 3, 2)),
        (falling_rod(tilt=0.1), None, (2, 6, 6, 1)),  # stuck
        (falling_rod(tilt=0.5), None, (2, 6, 6, 2)),
    ],
)
def test_counts(model, dimensions, counts):
    found = mbd.interactions(model, dimensions=dimensions)
    assert (found.dimensions, found.equations, found.unknowns, found.freedoms) == counts
    assert found.determinate == (counts[1] == counts[2]) != ("indeterminate" in found.verdict)


def test_a_singular_pose_is_named():
    flat = mbd.interactions(parallelogram(1, angle=0.0, speed=1.0))
    assert (flat.freedoms, flat.determinate) == (2, False) and "singular" in str(flat)
    assert "singular" not in str(mbd.interactions(four_bar(), dimensions=3))


def test_only_the_redundant_joints_are_blamed():
    joints = [pin("a", "ground", "beam"), pin("b", "ground", "beam", X), pin("c", "beam", "bob", (0.5, 0))]
    found = mbd.interactions(mbd.Model(bodies=[bar("beam", ORIGIN, X, 1), block("bob", 1)], joints=joints))
    assert (found.unknowns - found.equations, found.redundant) == (1, ["a", "b"])


@pytest.mark.slow
def test_a_contact_counts_while_it_is_closed_and_more_once_it_rolls():
    ring = problems.skidding_ring(mu=0.3, v=2.0)
    result = mbd.simulate(ring, end=0.4, step=0.1)  # it rolls from 0.34 s
    assert [mbd.interactions(ring, result, t).edges[0].unknowns for t in (0.3, 0.4)] == [1, 2]
    assert mbd.interactions(ring, result, 0.4, dimensions=3).edges[0].unknowns == 3
    lifted = mbd.interactions(ring.replace(gravity=(0, 1, 0)))
    assert not lifted.edges and lifted.freedoms == 3 and "Open" in str(lifted)
    assert mbd.interactions(ring.replace(gravity=ORIGIN)).edges[0].unknowns == 1


def test_a_box_on_a_floor_is_one_edge():
    floor = {"plane_point": (0, -0.1, 0), "plane_normal": (0, 1, 0)}
    contact = mbd.BoxPlane("floor", body="box", point=ORIGIN, size=(0.2, 0.2, 0.2), **floor)
    for friction, count in ((None, 3), (mbd.Friction(static=0.5), 6)):
        model = mbd.Model(
            bodies=[block("box", 1)], contacts=[contact.replace(friction=friction)], gravity=DOWN
        )
        found = mbd.interactions(model, dimensions=3)
        assert (found.edges[0].unknowns, found.determinate) == (count, True)


def test_stops_and_switches():
    rail = slider("rail", "ground", "cart", axis=(0, 1, 0), limits=mbd.Limits(min=0))
    model = mbd.Model(bodies=[block("cart", 1)], joints=[rail], gravity=DOWN)
    assert mbd.interactions(model).edges[0].names[-1] == "rail.stop"
    model = model.with_joint("rail", limits=None, switch=mbd.Switch(off=0.1))
    assert [mbd.interactions(model, None, t).freedoms for t in (0.05, 0.1)] == [1, 3]


def test_massless_bars_fold_into_one_unknown_each():
    plate = problems.hanging_plate()
    assert mbd.interactions(plate).equations == 9
    found = mbd.interactions(plate, fold=True)
    assert (found.nodes, found.equations, found.unknowns) == (["ground", "plate"], 3, 3)
    assert [edge.names for edge in found.edges] == [("left.tension",), ("right.tension",)]
    assert mbd.interactions(plate, fold=["left"]).equations == 6
    assert mbd.interactions(problems.disc_in_drum(), fold=True).equations == 6


def test_a_model_that_cannot_run_is_still_counted():
    model = four_bar(masses=(0, 0, 0), forces=[mbd.Torque(body="crank", vector=(0, 0, 1))])
    found = mbd.interactions(model)
    assert (found.equations, found.unknowns) == (9, 9) and "1 freedom without inertia" in str(found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fold": "plate"}, "'plate' cannot be folded.*has mass"),
        ({"fold": "lef"}, "Did you mean 'left'"),
        ({"dimensions": 4}, "2 or 3"),
        ({"time": -1}, "from 0 up"),
        ({"result": "run"}, "A Result is needed"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(mbd.InputError, match=message):
        mbd.interactions(problems.hanging_plate(), **arguments)


def test_a_spatial_motion_has_no_count_in_a_plane():
    with pytest.raises(mbd.InputError, match="not planar"):
        mbd.interactions(problems.whirling_bar(W=9), dimensions=2)
