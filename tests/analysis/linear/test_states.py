"""The state that is linearised about: trimming, runs, friction, stops, contacts, and what is refused."""

import math

import numpy as np
import pytest
from analysis.linear.plants import (
    S,
    cart,
    cart_and_pole,
    close,
    has_gains,
    has_poles,
    level_rod,
    pid,
    push,
    spring,
)
from analysis.statics import resting, resting_solids
from mechanisms import DOWN, ORIGIN, G, X, Y, arm, block, parallelogram, pin, slider_crank, with_friction
from scipy import signal

import freecad_mbd as mbd


def test_the_inputs_hold_an_arm():
    model = arm().replace(gravity=DOWN, forces=[push("shoulder", name="a"), push("elbow", name="b")])
    linear = mbd.linearise(model, ["a", "b"], at={"shoulder": 0.4, "elbow.position": 0.5})
    fore = 0.1 * G * np.array([math.cos(0.9), -math.sin(0.9)])
    both = 0.45 * G * np.array([math.cos(0.4), -math.sin(0.4)]) + fore
    own, coupled = 0.04 / 3, 0.03 * math.cos(0.5)
    inverse = np.linalg.inv([[0.12 + own + 2 * coupled, own + coupled], [own + coupled, own]])
    close(linear.input_values, [both[0], fore[0]])
    close(linear.A[2:, :2], -inverse @ [[both[1], fore[1]], [fore[1], fore[1]]])
    close(linear.B[2:], inverse)
    assert linear.is_equilibrium and f"held by 'a' at {both[0]:.6g} N m and 'b'" in linear.verdict
    falling = mbd.linearise(model, ["a", "b"], at={"a": 0})
    assert not falling.is_equilibrium and list(falling.input_values) == [0, 0]


def test_the_integral_term_or_the_target_holds_a_servo():
    linear = mbd.linearise(level_rod(pid(50, 20, 6, joint="pin"), push("pin")), "push")
    close(linear.state_values, [0, 0, G])
    assert linear.input_values == pytest.approx([0], abs=1e-10) and "integral terms" in linear.verdict
    linear = mbd.linearise(level_rod(pid(50, 0, 0, 3, joint="pin", limit=20)), "servo", "pin.position")
    close(linear.input_values, [G / 50])
    has_gains(linear, 50 / (2 / 3 * S**2 + 50))


def test_a_pose_that_nothing_holds_and_its_equilibrium():
    linear = mbd.linearise(level_rod(), at={"pin": 0.3})
    close(linear.A, [[0, 1], [1.5 * G * math.sin(0.3), 0]])
    assert not linear.is_equilibrium and "only for that instant" in linear.verdict
    for at in ("equilibrium", mbd.simulate(level_rod(), analysis="static")):
        linear = mbd.linearise(level_rod(), at=at)
        close(linear.A, [[0, 1], [-1.5 * G, 0]])
        assert linear.is_equilibrium and linear.verdict.startswith("Marginally stable")


def test_a_time_of_a_run_between_its_samples():
    model = level_rod(pid(5, 3, 0.5, joint="pin"), push("pin", "2 * t"))
    fine, coarse = (mbd.simulate(model, 1, step, 1e-10) for step in (0.01, 0.25))
    linear = mbd.linearise(model, "push", at=(coarse, 0.37))
    close(linear.state_values[:2], [fine["pin.position"][37], fine["pin.velocity"][37]], 1e-7)
    close(linear.A[1], 1.5 * np.array([G * math.sin(fine["pin.position"][37]) - 5, -0.5, 1]), 1e-7)
    close(linear.input_values, [0.74])


def test_a_turning_drive_stiffens_a_pendulum_on_its_rim():
    """A bob of 2 kg trails 0.1 m outside a hinge that circles at 0.4 m."""
    model = mbd.Model(
        bodies=[block("hub", 1), block("bob", 2, (0.5, 0), moment=0)],
        joints=[
            pin("spin", "ground", "hub", drive={"velocity": 30}),
            pin("lag", "hub", "bob", (0.4, 0), initial_velocity=0),
        ],
        forces=[push("lag")],
    )
    for at in (None, (mbd.simulate(model, 0.1), 0.05), {"spin.velocity": 30}):
        linear = mbd.linearise(model, "push", ["spin.effort", "lag.force"], at)
        close(linear.A, [[0, 1], [-900 * 4, 0]])
        close(linear.output_values, [0, 900])
        close(linear.C, [[-900 * 0.4, 0], [0, 2 * 2 * 30 * 0.1]])
        assert linear.is_equilibrium


def test_a_saturated_servo_is_an_open_loop():
    model = level_rod(pid(50, 20, 6, joint="pin", limit=G / 2))
    linear = mbd.linearise(model, at="equilibrium")
    close(linear.A, [[0, 1], [-1.5 * G * math.sin(math.pi / 3), 0]])
    assert "'servo' are at their limits" in linear.warnings[0]


def test_a_stop_holds_only_what_presses_on_it():
    model = level_rod(push("pin"), limits={"min": 0})
    linear = mbd.linearise(model, "push", "pin.stop")
    assert linear.states == [] and "end stop holds joint 'pin'" in str(linear)
    close(linear.D, [[-1]])
    close(linear.output_values, [G])
    close(mbd.linearise(model, "push", at={"pin": 0.1}).B, [[0], [1.5]])
    linear = mbd.linearise(level_rod(push("pin"), limits={"min": -0.5}), "push", "pin.stop", "equilibrium")
    close(linear.D, [[-1]])
    close(linear.output_values, [G * math.cos(0.5)])


def test_friction_at_rest_is_left_out_unless_it_is_to_hold():
    rough = {"friction": {"static": 2.0, "radius": 0.5, "viscous": 0.2}}
    model = level_rod(push("pin"), **rough)
    linear = mbd.linearise(model, "push")
    close(linear.A, [[0, 1], [0, -0.3]])
    close(linear.input_values, [G])
    assert "friction in 'pin' is left out" in linear.warnings[0]
    linear = mbd.linearise(level_rod(**rough))
    assert linear.is_equilibrium and "constant load" in linear.warnings[0]
    linear = mbd.linearise(model, "push", "pin.friction", stuck="held")
    assert linear.states == [] and linear.warnings[0] == "Dry friction holds 'pin' still."
    close(linear.D, [[-1]])


def test_sliding_friction_follows_its_load():
    lift = mbd.Force("lift", body="cart", point=ORIGIN, vector=Y, magnitude=0)
    model = cart(push(), lift, gravity=DOWN, friction={"static": 0.4, "kinetic": 0.3})
    linear = mbd.linearise(model, ["push", "lift"], "rail.friction", at={"rail.velocity": 1, "lift": 4})
    close(linear.input_values, [0.3 * (2 * G - 4), 4])
    close(linear.B, [[0, 0], [0.5, 0.15]])
    close(linear.D, [[0, 0.3]])


def after_a_moment(model, channels, effort):
    model = model.replace(forces=[*model.forces[:-1], model.forces[-1].replace(effort=effort)])
    result = mbd.simulate(model, 1e-5, 1e-5, 1e-12)
    return np.array([result[name][0] for name in channels])


def test_a_loop_with_sliding_friction_agrees_with_forward_dynamics():
    """The reference differences the starts of runs, which solve friction and the loop their own way."""

    def engine(angle=0.8, speed=30.0):
        model = with_friction(slider_crank(angle, (0.3, 0.5, 2), gravity=DOWN), 0.2)
        return model.with_joint("main", initial_velocity=speed).replace(forces=[push("main", 1.0)])

    channels, h = ["main.acceleration", "wrist.force", "main.friction", "ground.force.x"], 1e-5
    linear = mbd.linearise(engine(), "push", channels)
    changes = [
        [after_a_moment(engine(0.8 + s * a, 30 + s * b), channels, 1 + s * c) for s in (1, -1)]
        for a, b, c in h * np.eye(3)
    ]
    expected = np.transpose([(ahead - back) / (2 * h) for ahead, back in changes])
    assert np.hstack([linear.C, linear.D]) == pytest.approx(expected, rel=1e-6)
    close(linear.A[1], linear.C[0])


def nudge(body, point):
    return mbd.Force("nudge", body=body, point=point, vector=X, magnitude=0)


@pytest.mark.parametrize("at", [None, "equilibrium"])
@pytest.mark.parametrize(
    "make", [resting.bowl, pytest.param(resting_solids.ball_in_bowl, marks=pytest.mark.slow)]
)
def test_a_ball_rolls_in_its_bowl(make, at):
    model = make(0.5).replace(forces=[nudge("ball", (0, 0, -0.09))])
    linear = mbd.linearise(model, "nudge", ["ball.x", "ground.force.x"], at)
    travel = 1 / (1.4 * S**2 + G / 0.09)
    has_gains(linear, travel, 1 - S**2 * travel, tolerance=1e-7)
    assert len(linear.states) == 6 and "stay closed" in linear.warnings[0]


@pytest.mark.slow
def test_solids_that_bear_refuse_a_given_state():
    with pytest.raises(mbd.InputError, match="Solids bear on each other"):
        mbd.linearise(resting_solids.box_on_table(), at={"block.vx": 1})


def test_a_compliant_contact_and_a_rope():
    soft = mbd.Compliance(stiffness=1e8, exponent=1.5, damping=20)
    floor = mbd.SpherePlane(
        "floor", body="ball", point=(0, 0, 0.01), radius=0.01, compliance=soft, **resting.FLOOR
    )
    press = mbd.Force("press", body="ball", point=(0, 0, 0.01), vector=(0, 0, -1), magnitude=0)
    model = mbd.Model(
        bodies=[resting.ball(0.01, (0, 0, 0.01))], contacts=[floor], forces=[press], gravity=(0, 0, -G)
    )
    law = 20 * S + 1.5e8 * (G / 1e8) ** (1 / 3)
    has_gains(
        mbd.linearise(model, "press", "floor.normal", "equilibrium"), law / (S**2 + law), tolerance=1e-6
    )
    rope = mbd.Cable("rope", route=[mbd.Waypoint("ground", ORIGIN), mbd.Waypoint("bob", (0, -2, 0))])
    slanting = nudge("bob", (0, -2, 0)).replace(vector=(3, -4, 0))
    model = mbd.Model(bodies=[block("bob", 2, (0, -2), moment=0)], forces=[rope, slanting], gravity=DOWN)
    for at in (None, "equilibrium"):
        has_gains(mbd.linearise(model, "nudge", ["bob.x", "rope.tension"], at), 0.6 / (2 * S**2 + G), 0.8)


@pytest.mark.parametrize("spin", [2.0, 20.0])
def test_a_rolling_coin_stays_up_if_it_is_fast(spin):
    """s^2 = 4 g / (5 r) - 12 spin^2 / 5, for a uniform disc."""
    coin = mbd.Body(
        "coin", mass=1, com=(0, 0, 0.1), inertia=np.diag([0.0025, 0.005, 0.0025]),
        velocity=(0.1 * spin, 0, 0), angular_velocity=(0, spin, 0),
    )  # fmt: skip
    rim = mbd.CirclePlane(
        "rim", body="coin", point=coin.com, axis=Y, radius=0.1, friction={"static": 1}, **resting.FLOOR
    )
    linear = mbd.linearise(mbd.Model(bodies=[coin], contacts=[rim], gravity=(0, 0, -G)))
    assert linear.poles[-1] ** 2 == pytest.approx(8 * G - 2.4 * spin**2, rel=1e-8)
    assert len(linear.states) == 5 + 3 and linear.is_equilibrium


def test_a_small_step_follows_the_run():
    def stepped(size):
        return level_rod(
            pid(60, 30, 4, joint="pin"),
            push("pin", size),
            mbd.TorsionSpring(joint="pin", stiffness=G, rest_angle=1),
        )

    linear, run = (
        mbd.linearise(stepped(0), "push", "pin.force.y"),
        mbd.simulate(stepped(1e-4), 2, 0.01, 1e-11),
    )
    response = signal.step(linear.to_scipy(), T=run.time)[1]
    close((run["pin.force.y"] - linear.output_values[0]) / 1e-4, response, 1e-4)


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"inputs": ["psh"]}, "Did you mean 'push'"),
        ({"inputs": ["push", "push"]}, "twice"),
        ({"inputs": 3}, "list of names"),
        ({"outputs": ["pole.q"]}, "no channel 'pole.q'"),
        ({"outputs": ["energy.input"]}, "no function of the state"),
        ({"outputs": ["pole.speed"]}, "'pole.speed' has a corner"),
        ({"at": "rest"}, "at must be"),
        ({"at": {"hinge": math.nan}}, "finite number"),
        ({"at": {"pole.x": 1}}, "cannot be given"),
        ({"at": {"pole.vz": 1}}, "do not allow"),
        ({"stuck": True}, "stuck must be"),
    ],
)
def test_bad_requests_are_named(arguments, text):
    with pytest.raises(mbd.InputError, match=text):
        mbd.linearise(cart_and_pole(), **arguments)


def test_what_has_no_linear_model_is_refused():
    for law in ("-abs(position) * 3 N/m", "-sign(velocity) * 1 N"):
        with pytest.raises(mbd.SolveError, match="law of 'push' has a corner or a jump"):
            mbd.linearise(cart(push(effort=law)))
    has_poles(mbd.linearise(cart(push(effort="-velocity * abs(velocity)"), spring(8))), [2j, -2j])
    with pytest.raises(
        mbd.InputError, match=r"'servo.effort' follows the rate of the input 'servo.trajectory'"
    ):
        mbd.linearise(cart(pid(5, 0, 1)), "servo.trajectory", "servo.effort")
    with pytest.raises(mbd.SolveError, match="nothing resists"):
        mbd.linearise(cart(push(), mass=0), "push")
    with pytest.raises(mbd.SolveError, match="singular position"):
        mbd.linearise(parallelogram(angle=0.0))
    with pytest.raises(mbd.InputError, match="beyond what 'pin' allows"):
        mbd.linearise(level_rod(limits={"min": 0}), at={"pin": -0.1})
    with pytest.raises(mbd.InputError, match="cannot get to"):
        mbd.linearise(slider_crank(1.0), at={"wrist": 1.0})
    with pytest.raises(mbd.InputError, match="Choose a time from 0 to 1 s"):
        mbd.linearise(cart(), at=(mbd.simulate(cart()), 2))
    with pytest.raises(mbd.InputError, match="not of this model"):
        mbd.linearise(cart_and_pole(), at=mbd.simulate(cart()))
