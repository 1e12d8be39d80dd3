"""Many balls, as solids and with simple contacts between all their pairs."""

import numpy as np
import pytest
from pytest import approx
from solid_cases import MM, G, block, part, scene
from sphere_piles import MASS, RADIUS, centres, deepest_overlap, drawn_tray, listed_tray

import freecad_mbd as mbd
from freecad_mbd.model.crowds import with_crowd_as_solids

pytestmark = pytest.mark.slow
COUNT = 36


@pytest.fixture(scope="module")
def listed():
    return mbd.simulate(listed_tray(COUNT, end=1.5, tolerance=1e-5))


def momentum_balance(result):
    """The last sample's force on the ground, less the balls' weight and inertia, in their weight."""
    lifting = sum(MASS * (G + result[f"ball{i}.az"][-1]) for i in range(COUNT))
    return (result["ground.force.z"][-1] + lifting) / (COUNT * MASS * G)


@pytest.mark.parametrize("seed", [1, 2])
def test_drawn_balls_stay_apart_and_in_their_tray(seed):
    result = mbd.simulate(drawn_tray(COUNT, seed))
    assert deepest_overlap(result, COUNT) < 2e-5
    assert momentum_balance(result) == approx(0, abs=1e-3)
    assert (
        np.diff(result["energy.kinetic"] + result["energy.potential"]).max()
        < 1e-3 * COUNT * MASS * G * RADIUS
    )


def test_listed_balls_stay_apart_and_the_floor_bears_them(listed):
    assert deepest_overlap(listed, COUNT) < 5e-5
    borne = sum(listed[f"ball{i} on {plane}.force.z"][-1] for i in range(COUNT) for plane in range(5))
    assert borne == approx(COUNT * MASS * G, rel=2e-3)


def test_a_listed_contact_pushes_its_own_body_away_from_the_other(listed):
    places, pressed = centres(listed, COUNT)[-1], 0
    for low in range(COUNT):
        for high in range(low + 1, COUNT):
            name = f"ball{high} on ball{low}"
            force = [listed[f"{name}.force.{axis}"][-1] for axis in "xyz"]
            normal = listed[f"{name}.normal"][-1]
            assert force @ (places[high] - places[low]) / (2 * RADIUS) == approx(normal, rel=0.02, abs=1e-4)
            pressed += normal > 0
    assert pressed > COUNT / 2


def test_a_listed_contact_that_never_closes_has_its_gap(listed):
    places = centres(listed, COUNT)
    assert "ball35 on ball0" not in listed.solids.names
    gaps = np.linalg.norm(places[:, 35] - places[:, 0], axis=1) - 2 * RADIUS
    assert listed["ball35 on ball0.gap"] == approx(gaps, abs=1e-6)
    assert listed["ball35 on 0.gap"] == approx(places[:, 35, 2] - RADIUS, abs=1e-5)
    with pytest.raises(mbd.InputError, match="no channel"):
        listed["ball35 on ball99.gap"]


def test_a_listed_contact_that_never_closes_has_peaks_and_is_exported_by_name(listed, tmp_path):
    heights = listed["ball35.z"] - RADIUS
    assert listed.peak("ball35 on 0.gap") == approx((heights[0], 0), abs=1e-5)
    assert listed.rms("ball35 on 0.normal") == 0
    listed.to_csv(tmp_path / "gap.csv", ["ball35 on 0.gap"], units={"m": "mm"})
    assert np.loadtxt(tmp_path / "gap.csv", delimiter=",", skiprows=1)[:, 1] == approx(heights / MM, abs=0.01)
    assert listed.plot("ball35 on 0.gap").axes[0].lines[0].get_ydata()[0] == approx(heights[0], abs=1e-5)


def test_a_sweep_measures_listed_contacts_whether_they_close_or_not():
    model = listed_tray(COUNT, end=0.04)
    height = model.body("ball0").com[2] - RADIUS
    measures = ["min('ball0 on 0'.gap)", "final('ball0 on 0'.impulse)", "count('ball0 on 0'.hits)"]
    table = mbd.sweep(model, {"gravity.z": [-1, -G]}, measures, workers=0)
    assert table[table.measures[0]] == approx([height - 0.04**2 / 2, 0], abs=1e-6)
    impulses, hits = (table[name] for name in table.measures[1:])
    assert impulses == approx([0, MASS * np.sqrt(2 * G * height)], rel=1e-3)
    assert list(hits) == [0, 1]


def test_the_result_of_a_crowd_is_saved(tmp_path):
    listed = mbd.simulate(listed_tray(COUNT, end=0.05, step=0.005))
    listed.save(tmp_path / "tray.npz")
    assert mbd.Result.load(tmp_path / "tray.npz")["ball0 on 0.normal"] == approx(listed["ball0 on 0.normal"])


def test_only_listed_pairs_touch_and_each_by_its_own_law():
    """One ball is not listed on the floor, a box slides along it, and a switch reads a contact."""
    model = listed_tray(COUNT, end=0.05)
    box = block("box", (20 * MM,) * 3, (1, 0, 10 * MM), velocity=(1, 0, 0))[0]
    slides = mbd.BoxPlane(
        body="box",
        point=box.com,
        size=(20 * MM,) * 3,
        plane_point=(5, 5, 0),
        plane_normal=(0, 0, 1),
        friction=mbd.Friction(static=0.7),
    )
    contacts = [c.replace(name="watched") if c.name == "ball1 on 0" else c for c in model.contacts[1:]]
    push = mbd.Force(
        body="box", point=box.com, vector=(0, 1e-9, 0), switch=mbd.Switch(on="watched.gap < 1e-3")
    )
    model = model.replace(bodies=[*model.bodies, box], contacts=[*contacts, slides], forces=[push])
    assert [contact.name for contact in with_crowd_as_solids(model).contacts] == ["watched"]
    result = mbd.simulate(model)
    assert result["box.vx"] == approx(1 - 0.7 * G * result.time, abs=1e-5)
    assert result["ball0.z"] == approx(model.bodies[0].com[2] - G * result.time**2 / 2, abs=1e-5)
    assert result["ball1.z"][-1] == approx(RADIUS, abs=1e-5)


def test_a_ball_a_thousand_times_heavier_does_not_sink_into_a_pile():
    model = drawn_tray(COUNT, end=0.6, tolerance=1e-5)
    top = model.bodies[-5]
    heavy = top.replace(mass=1000 * top.mass, inertia=(1000 * np.array(top.inertia)).tolist())
    result = mbd.simulate(model.replace(bodies=[heavy if body is top else body for body in model.bodies]))
    assert result.solids.checks.depth < 5e-5
    assert deepest_overlap(result, COUNT) < 2e-4  # also within the steps, where balls graze each other


def test_a_ball_leaves_the_edge_of_a_table_where_it_should():
    """Without friction it leaves at cos(angle) = (2 + v^2 / g r) / 3, and then keeps its level speed."""
    table = mbd.Solid(
        "table", shape=mbd.Shape.box(0.2, 0.2, 0.02), placement=mbd.Move(shift=(-0.1, 0, -0.01))
    )
    shape, speed = mbd.Shape.sphere(RADIUS), 0.1
    ball = part("ball", shape, MASS, [0.4 * RADIUS**2] * 3, (-0.02, 0, RADIUS), velocity=(speed, 0, 0))
    result = mbd.simulate(scene([ball], [table], 0.35, friction=0))
    cosine = (2 + speed**2 / (G * RADIUS)) / 3
    assert result["ball.vx"][-1] == approx(np.sqrt(G * RADIUS * cosine) * cosine, rel=1e-3)
