"""The questions of a State, against closed forms."""

import ast
import math
from pathlib import Path

import numpy as np
import pytest
from mechanisms import DOWN, G, X, Y, Z, bar, block, four_bar, pin, slider

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import starting_state
from freecad_mbd.engine.state_contacts import contact_state
from freecad_mbd.engine.state_loads import applied_loads
from freecad_mbd.engine.state_recovery import drawn_state, sampled_state

FIXTURES = Path(__file__).parents[1] / "fixtures"


def double_pendulum(**more):
    return mbd.Model(
        bodies=[bar("upper", (0, 0), (1, 0), 2), bar("lower", (1, 0), (1.5, 0), 3)],
        joints=[pin("a", "ground", "upper", **more), pin("b", "upper", "lower", (1, 0))],
        gravity=DOWN,
    )


def two_link_mass_matrix(elbow):
    coupling = 3 * 0.25 * math.cos(elbow)
    return np.array([[2 / 3 + 3 + 0.25 + 2 * coupling, 0.25 + coupling], [0.25 + coupling, 0.25]])


def test_a_state_as_drawn_has_the_textbook_mass_matrix_and_accelerations():
    model = double_pendulum()
    state, mass = starting_state(model), two_link_mass_matrix(0)
    assert state.mass_matrix() == pytest.approx(mass)
    weight = -G * np.array([2 * 0.5 + 3 * 1.25, 3 * 0.25])
    assert state.accelerations == pytest.approx(np.linalg.solve(mass, weight))
    assert drawn_state(model).mass_matrix() == pytest.approx(mass)
    assert not drawn_state(model).accelerations.any()


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
def test_a_sample_has_the_textbook_jacobian_also_from_a_file(analysis, tmp_path):
    model = double_pendulum(drive=mbd.Drive(velocity=0.7))
    model = model.with_joint("b", drive=mbd.Drive(velocity=-1.9))
    mbd.simulate(model, end=1, step=0.5, analysis=analysis).save(tmp_path / "run.npz")
    state = sampled_state(mbd.Result.load(tmp_path / "run.npz"), -1)
    elbow = np.array([math.cos(0.7), math.sin(0.7), 0])
    tip = elbow + 0.5 * np.array([math.cos(1.2), -math.sin(1.2), 0])
    assert state.time == 1 and state.coordinates == pytest.approx([0.7, -1.9])
    assert state.point_position("lower", (1.5, 0, 0)) == pytest.approx(tip)
    assert state.pose("lower") @ [1.5, 0, 0, 1] == pytest.approx([*tip, 1])
    columns = [[*Z, *np.cross(Z, tip)], [*Z, *np.cross(Z, tip - elbow)]]
    assert state.jacobian("lower", tip) == pytest.approx(np.transpose(columns))
    assert state.mass_matrix() == pytest.approx(two_link_mass_matrix(-1.9))


def test_a_result_without_its_model_needs_it_for_a_state():
    model, result = double_pendulum(), mbd.simulate(double_pendulum(), end=0.1)
    result.model = None
    with pytest.raises(mbd.InputError, match="does not hold its model"):
        sampled_state(result, 3)
    with pytest.raises(mbd.InputError, match="not of this model"):
        sampled_state(result, 3, four_bar())
    assert sampled_state(result, 3, model)["b.position"] == result["b.position"][3]


def test_the_mass_matrix_of_a_loop_gives_the_kinetic_energy_of_its_bodies():
    model = four_bar(gravity=DOWN)
    state = sampled_state(mbd.simulate(model, end=0.2), 300)
    bodies = [state.body(body.name) for body in model.bodies]
    twice = sum(
        b.mass * b.velocity @ b.velocity + b.angular_velocity @ b.inertia @ b.angular_velocity for b in bodies
    )
    (freedom,), motions = state.independent_motions()
    assert (motions.T @ state.mass_matrix() @ motions).item() * state.rates[freedom] ** 2 == pytest.approx(
        twice
    )


def test_a_ball_joint_is_recovered_from_its_bodies():
    top = block(
        "top", 1, (0.3, 0.1, 0.2), angular_velocity=(3, 1, 2), velocity=np.cross((3, 1, 2), (0.3, 0.1, 0.2))
    )
    ball = mbd.Spherical("ball", bodies=("ground", "top"), point=(0, 0, 0))
    state = sampled_state(mbd.simulate(mbd.Model(bodies=[top], joints=[ball], gravity=DOWN), end=1), -1)
    own = state.body("top")
    assert state.jacobian("top") @ state.rates == pytest.approx([*own.angular_velocity, *own.velocity])


def test_joint_wrenches_and_applied_loads_are_those_of_statics():
    model = mbd.Model(
        bodies=[block("cart", 2, (0.5, 0, 0))],
        joints=[slider("rail", "ground", "cart", friction=mbd.Friction(static=0.5))],
        forces=[
            mbd.SpringDamper(
                "spring",
                bodies=("ground", "cart"),
                points=((-1, 0, 0), (0.5, 0, 0)),
                stiffness=10,
                rest_length=1,
            ),
            mbd.Drag("wind", body="cart", point=(0.5, 0, 0), damping=2, flow=(1, 0, 0)),
            mbd.Bushing(
                "rubber",
                bodies=("ground", "cart"),
                point=(0.5, 0, 0),
                axis=X,
                axial_stiffness=100,
                deflection=(0.01, 0, 0),
            ),
        ],
        gravity=DOWN,
    )
    state = starting_state(model)
    (link,) = state.active_links
    on_cart = [own.force for load in model.forces for own in applied_loads(state, load) if own.body == "cart"]
    assert np.array(on_cart) == pytest.approx(np.outer([-5, 2, -1], X))
    assert state.joint_wrench(link) == pytest.approx([0, 0, G, 4, 2 * G, 0])
    assert state.joint_efforts(link)["slide"].friction == pytest.approx(4)
    (site,) = state.system.friction_sites(link)
    assert state.is_stuck(site)
    assert np.linalg.norm(state.normal_loads(site, state.joint_wrench(link))) == pytest.approx(2 * G)


@pytest.mark.parametrize("height", [0.0, 0.25])
def test_a_contact_tells_its_point_normal_gap_and_force(height):
    centre = (0.2, 0.1 + height, 0)
    floor = mbd.SpherePlane(
        "floor", body="ball", point=centre, radius=0.1, plane_point=(0, 0, 0), plane_normal=Y
    )
    found = contact_state(
        starting_state(mbd.Model(bodies=[block("ball", 3, centre)], contacts=[floor], gravity=DOWN)), floor
    )
    assert found.gap == pytest.approx(height) and found.normal == pytest.approx(Y)
    assert found.force == pytest.approx([0, 0 if height else 3 * G, 0])
    assert [own.point.round(9).tolist() for own in found.closed] == ([] if height else [[0.2, 0, 0]])


def test_only_the_engine_reads_the_workspace():
    package = Path(mbd.__file__).parent
    above = (
        path
        for path in package.rglob("*.py")
        if path.relative_to(package).parts[0] not in ("engine", "kernels")
    )
    nodes = ((path.name, node) for path in above for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    assert {name for name, node in nodes if isinstance(node, ast.Attribute) and node.attr == "w"} == set()


def test_a_stored_result_of_version_1_has_states():
    result = mbd.Result.load(FIXTURES / "result-v1.npz")
    state = sampled_state(result, -1, mbd.load(FIXTURES / "falling-rod-v1.json"))
    for name in result.bodies:
        assert state.jacobian(name)[3:] @ state.rates == pytest.approx(
            result.motion(name).velocity[-1], abs=1e-9
        )
