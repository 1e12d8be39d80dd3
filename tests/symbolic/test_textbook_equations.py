"""The derived equations equal the printed ones, symbol for symbol, from models and from shipped documents."""

import pytest
import sympy as sp
from symbolic.agreement import load_script
from symbolic.textbook import CASES
from sympy import Rational, cos, sin

import freecad_mbd as mbd
from freecad_mbd import examples

m, g, mu, s, L, N, F, P, R, r, b, G = sp.symbols("m g mu s L N F P R r b G")
x, dx, ddx, ddy = sp.symbols("x x_dot x_ddot y_ddot")
p, dp, ddp, q, dq, ddq = sp.symbols("p p_dot p_ddot q q_dot q_ddot")


@pytest.fixture(params=["model", "document"])
def derive(request):
    def derive(case, **choices):
        return mbd.equations(
            CASES[case]() if request.param == "model" else mbd.load(examples.path(case)), **choices
        )

    return derive


def same(found, printed):
    """Exactly: the difference is a zero polynomial in the sines and cosines."""
    found = found.lhs - found.rhs if isinstance(found, sp.Eq) else found
    difference = sp.expand(sp.numer(sp.together(sp.expand_trig(found - printed))))
    circles = [sin(a) ** 2 + cos(a) ** 2 - 1 for a in {w.args[0] for w in difference.atoms(sin, cos)}]
    assert not found.atoms(sp.Float)
    assert (sp.reduced(difference, circles)[1] if circles else difference) == 0


def key_of(found, letter, value):
    rows = [row for row in found.symbols if row["key"].split("_")[0] == letter and row["value"] is not None]
    return next(row["key"] for row in rows if row["value"] == pytest.approx(value))


def test_the_falling_rod(derive):
    found = derive("falling-rod", rename={"theta": "p", "d": "L"}, substitute={"I": "m L^2/3"})
    motion, stuck, sliding = found["Lagrange's equations"], found["Stuck"], found["Sliding"]
    turning = Rational(4, 3) * m * L**2 * ddp - m * L * ddy * sin(p) - m * L * ddx * cos(p)
    same(motion["p"], turning - m * g * L * sin(p))
    same(motion["y"], m * ddy - m * L * dp**2 * cos(p) - m * L * ddp * sin(p) - (N - m * g))
    same(motion["x"], m * ddx + m * L * dp**2 * sin(p) - m * L * ddp * cos(p) + F)
    same(stuck["F"].rhs, m * sin(p) * (Rational(3, 4) * g * cos(p) - L * dp**2))
    same(stuck["N"].rhs, m * (g - Rational(3, 4) * g * sin(p) ** 2 - L * dp**2 * cos(p)))
    normal = m * (g - L * dp**2 * cos(p)) / (4 - 3 * cos(p) ** 2 - 3 * mu * s * sin(p) * cos(p))
    same(sliding["N"].rhs, normal)
    same(sliding["F"].rhs, mu * normal * s)
    laws = [line.text for line in found["Friction"].equations]
    assert laws == ["x' = 0", "|F| <= mu |N|", "F = mu s |N|", "s = sign(x')"]
    assert found.planar and not found.warnings


def test_the_disc_in_the_drum(derive):
    names = {"theta_Slot": "q", "N_Rim": "N", "tau": "G", "N_Slot": "S"}
    found = derive("disc-in-drum", rename=names, substitute={"I": "m r^2/2", "R": "R + r"}, release=["Slot"])
    # The slip is backwards, so that friction pushes towards +q.
    solved = {line.relation.lhs: line.relation.rhs.subs(s, -1) for line in found["Sliding"].equations}

    def closed(expression):
        return expression.subs(solved).subs(solved).subs(solved)

    same(solved[N], m * (R * dq**2 + g * cos(q)))
    same(closed((r**2 + 2 * R**2) * ddq), closed(2 * (R + r) * mu * N / m - 2 * g * R * sin(q)))
    # The drive turns the disc backwards, and G is the torque that way.
    same(closed(-G), closed(mu * N * r - m * r**2 * ddq / 2))
    same(closed(sp.Symbol("S") ** 2), closed((G / R) ** 2))
    assert {row["name"]: row["value"] for row in found.symbols}["R"] == pytest.approx(0.2)


def test_the_towed_boat(derive):
    names = {
        "x_Sway": "x",
        "theta": "q",
        "m_Boat": "m",
        "I_Boat": "I",
        "l_Boat": "e",
        "v": "v0",
        "k_YawSpring": "k2",
    }
    found = derive("towed-boat", rename=names, substitute={"k_PortSpring": "k", "k_SS": "k"})
    inertia, c, e, k, k2, v0 = sp.symbols("I c e k k2 v0")
    motion = found["Lagrange's equations"]
    same(motion["q"], inertia * ddq + c * e**2 * dq + k2 * q + c * e * (dx * cos(q) - v0 * sin(q)))
    same(motion["x"], m * ddx + c * dx + 2 * k * x + c * e * dq * cos(q))


def test_the_whirling_bar(derive):
    plain = derive("whirling-bar")
    spin, hinge = (row["key"] for row in plain.symbols[:2])
    formulas = {"d": "L/2", "I_x": "m L^2/12", key_of(plain, "l", 0.6): "L"}
    found = derive("whirling-bar", rename={spin: "q", hinge: "b"}, substitute=formulas)
    normal = found["Solved"]["N"].rhs.subs(sp.Symbol("Omega"), dq)
    same(normal, m * g / 2 - m * L * dq**2 * cos(b) / 3)
    assert not found.planar


def test_the_disc_on_the_wall(derive):
    stuck = derive("disc-on-wall", rename={"alpha": "b", "r": "R"}, substitute={"I": "m R^2/2"})["Stuck"]
    same(stuck["theta''"].rhs, 2 * P * cos(b) / (3 * m * R))
    same(stuck["F"].rhs, P * cos(b) / 3)
    same(stuck.equations[0].relation.rhs, P * sin(b))


def test_the_leaning_bar_does_not_turn_at_the_friction_angle(derive):
    found = derive("leaning-bar", rename={"theta": "p", "alpha": "q"}, release=[])
    steady = {
        dp: 0,
        ddp: 0,
        ddx: g * (sin(q) - sp.tan(p) * cos(q)),
        N: m * g * cos(q),
        F: sp.tan(p) * m * g * cos(q),
    }
    for line in found["With the constraints put in"].equations:
        same((line.relation.lhs - line.relation.rhs).subs(steady).subs(sp.tan(p), sin(p) / cos(p)), 0)


def test_the_skidding_ring(derive):
    found = derive("skidding-ring", substitute={"I": "m r^2"})
    same(found["Sliding"]["x''"].rhs, -mu * s * g)
    same(found["Sliding"]["theta''"].rhs ** 2, (mu * s * g / r) ** 2)
    assert found.planar


@pytest.mark.parametrize("source", ["model", "document"])
def test_the_plate_just_after_the_cut(source, tmp_path):
    if source == "model":
        found, angle = mbd.equations(CASES["hanging-plate"]()), 0.6
    else:
        found, angle = mbd.equations(mbd.load(examples.path("hanging-plate")), time=0.5), sp.rad(35)
    script = load_script(found, tmp_path)
    problem = script["PROBLEM"]
    now = script["Evaluation"](problem, problem.start_time, problem.start)
    accelerations = dict(zip(problem.coordinates, now.solve(now.select_mode(None)), strict=False))
    first = next(row["name"] for row in found.symbols if row["element"] in ("a", "LeftPivot"))
    assert accelerations[first] == pytest.approx(-9.81 * float(sin(angle)) / 0.4, abs=1e-9)


@pytest.mark.slow
def test_the_script_finds_the_falling_rods_events(tmp_path):
    script = load_script(mbd.equations(CASES["falling-rod"]()), tmp_path)
    run = script["integrate"](script["PROBLEM"]._replace(longest_step=0.1), samples=2, tolerance=1e-10)
    times = [2.05737678, 2.57656342, 3.02685297, 3.89060461, 4.63559143, 5.16027157, 5.66671416]
    times += [6.07064335, 6.11471073, 6.55514800]
    assert [what for _, _, what in run.events] == [
        "breaks away",
        *["reverses"] * 6,
        "sticks",
        "breaks away",
        "sticks",
    ]
    assert [time for time, _, _ in run.events] == pytest.approx(times, abs=2e-8)
    assert [run.values[name][-1] for name in ("x", "theta")] == pytest.approx(
        [-0.60833927, 3.15908672], abs=2e-8
    )
    assert not run.message
