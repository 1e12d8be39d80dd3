"""Names, substitutions, refusals, the exported files and the command."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from matplotlib.mathtext import MathTextParser
from mechanisms import DOWN, ORIGIN, X, Y, Z, bar, block, falling_rod, four_bar, parallelogram, pin, slider
from symbolic.agreement import load_script
from symbolic.textbook import disc_in_drum

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.symbolic.momentum import MomentumTheorems

NASTY = (
    'a\\b{ $x^_%&#~ "\'\'\'"""\n import os] \N{CYRILLIC SMALL LETTER YA}\N{LATIN SMALL LETTER E WITH ACUTE}'
)


def pendulum(body="rod", joint="pin", **more):
    return mbd.Model(
        bodies=[bar(body, ORIGIN, (0.6, -0.8), 2)], joints=[pin(joint, "ground", body, **more)], gravity=DOWN
    )


def motion(found):
    return [line.text for line in found["Lagrange's equations"].equations]


def test_a_pendulum_hangs_at_zero_however_it_is_drawn():
    found = mbd.equations(pendulum())
    assert motion(found) == ["(I + m d^2) theta'' + m g d sin(theta) = 0"]
    assert (
        found["Lagrange's equations"].equations[0].latex
        == r"(I + m\,d^{2})\,\ddot{\theta} + m\,g\,d\,\sin \theta = 0"
    )
    assert found.symbols[0]["meaning"] == "angle of 'pin': its position + 0.643501 rad"


def test_a_double_pendulum_has_the_books_equations():
    bodies = [
        mbd.Body("upper link", mass=1, com=(0, -1, 0)),
        mbd.Body("lower link", mass=2, com=(0, -1.5, 0)),
    ]
    joints = [pin("shoulder", "ground", "upper link"), pin("elbow", "upper link", "lower link", (0, -1))]
    found = mbd.equations(mbd.Model(bodies=bodies, joints=joints, gravity=DOWN))
    assert motion(found)[1] == (
        "m_2 d (d + l cos(theta_2)) theta_1'' + m_2 d^2 theta_2'' + m_2 l d theta_1'^2 sin(theta_2) "
        "+ m_2 g d sin(theta_1 + theta_2) = 0"
    )


def test_a_door_on_two_balls_turns_about_their_line():
    balls = [
        mbd.Spherical(name, bodies=("ground", "door"), point=(0, y, 0))
        for name, y in (("top", 1), ("foot", -1))
    ]
    found = mbd.equations(mbd.Model(bodies=[block("door", 20, (0.4, 0))], joints=balls, gravity=DOWN))
    assert motion(found) == ["(I + m d^2) theta'' = 0"]


def test_a_top_has_eulers_equations():
    axis = np.array([0, 0.8, 0.6])
    inertia = 0.002 * np.eye(3) + 0.001 * np.outer(axis, axis)
    top = mbd.Body("top", mass=1, com=0.1 * axis, inertia=inertia, angular_velocity=100 * axis)
    tip = mbd.Spherical("tip", bodies=("ground", "top"), point=ORIGIN)
    found = mbd.equations(mbd.Model(bodies=[top], joints=[tip], gravity=DOWN))
    assert motion(found)[2] == "I_y psi'' cos(theta) + I_y phi'' - I_y psi' theta' sin(theta) = 0"
    assert "3 theta" not in str(found)


def test_the_equations_follow_from_the_printed_energies():
    joints = [pin("spin", "ground", "fork", axis=Y), pin("hinge", "fork", "rod", (0.1, 0))]
    bodies = [block("fork", 1), bar("rod", (0.1, 0), (0.5, -0.3), 2)]
    found = mbd.equations(mbd.Model(bodies=bodies, joints=joints, gravity=DOWN))
    lagrangian = found["Energies"]["T"].rhs - found["Energies"]["V"].rhs
    orders = [sp.symbols(f"{name} {name}_dot {name}_ddot") for name in ("theta_spin", "theta_hinge")]
    for q, rate, _ in orders:
        momentum = lagrangian.diff(rate)
        change = sum(momentum.diff(x) * dx + momentum.diff(dx) * ddx for x, dx, ddx in orders)
        assert sp.expand(change - lagrangian.diff(q) - found["Lagrange's equations"][q.name].lhs) == 0


@pytest.mark.parametrize(
    "formula", ["m L^2/12", "m*L**2/12", "(1/12) m L\N{SUPERSCRIPT TWO}", "m (L/2)^2 / 3"]
)
def test_substitutions_bring_in_symbols_with_their_values(formula):
    choices = {
        "rename": {"theta_pin": "\N{GREEK SMALL LETTER PHI}"},
        "substitute": {"I": formula, "d_rod": "L/2"},
    }
    found = mbd.equations(pendulum(), **choices)
    assert motion(found) == ["1/3 m L^2 phi'' + 1/2 m g L sin(phi) = 0"]
    assert [(row["value"], row["unit"]) for row in found.symbols if row["name"] == "L"] == [
        (pytest.approx(1), "m")
    ]
    assert not found.warnings


def test_a_formula_that_changes_a_value_is_pointed_out():
    found = mbd.equations(pendulum(), substitute={"I": 0})
    assert found["Solved"].equations[0].text == "theta'' = -g sin(theta) / d"
    assert found.warnings[0].startswith("I = 0 gives 0, but the model has 0.166667")


@pytest.mark.parametrize(
    ("choices", "complaint"),
    [
        ({"rename": {"thta": "p"}}, "no symbol 'thta'. Did you mean 'theta'"),
        ({"rename": {"m": "a b"}}, "cannot be the name"),
        ({"rename": {"m": "sin"}}, "is kept for"),
        ({"rename": {"m": "k", "d": "k"}}, "both be named 'k'"),
        ({"rename": ["m"]}, "must map"),
        ({"substitute": {"theta": "0"}}, "Only a constant"),
        ({"substitute": {"I": "m theta"}}, "uses 'theta', which varies"),
        ({"substitute": {"I": "m t"}}, "'t'"),
        ({"substitute": {"I": "m +"}}, "The formula for 'I' has a mistake"),
        ({"substitute": {"I": "__import__('os').getcwd()"}}, "The formula for 'I'"),
        ({"substitute": {"I": "d", "d": "I"}}, "leads back to itself"),
        ({"substitute": {"I": "((a+b+c)^9)^9"}}, "too long"),
        ({"substitute": {"I": "1/(m-m)"}}, "no real value"),
        ({"release": ["pun"]}, "no joint 'pun'"),
        ({"coordinates": "polar"}, "'relative' or 'absolute'"),
        ({"time": -1}, "The time"),
    ],
)
def test_bad_choices(choices, complaint):
    with pytest.raises(mbd.InputError, match=complaint):
        mbd.equations(pendulum(), **choices)


def test_stale_choices_can_be_skipped():
    found = mbd.equations(pendulum(), rename={"m_old": "M", "d": "L"}, release=["gone"], lenient=True)
    assert motion(found) == ["(I + m L^2) theta'' + m g L sin(theta) = 0"]
    assert "'m_old' and 'gone' are skipped" in found.warnings[0]


def test_what_cannot_be_written_is_named():
    model = pendulum().replace(forces=[mbd.Effort("hand", joint="pin", effort=lambda t: t)])
    with pytest.raises(mbd.InputError, match="'hand': a Python function"):
        mbd.equations(model)
    held = pendulum(drive=mbd.Drive(velocity=1, switch=mbd.Switch(off="pin.position > 1")))
    with pytest.raises(mbd.InputError, match="the drive of 'pin' is switched by a condition"):
        mbd.equations(held).to_script()


def test_large_models_are_refused():
    with pytest.raises(mbd.InputError, match="it has 601 moving parts"):
        mbd.equations(parallelogram(300))
    bodies = [bar(f"b{i}", (i, i, 0), (i + 1, i + 1, 0), 1) for i in range(6)]
    joints = [
        pin(f"j{i}", f"b{i - 1}" if i else "ground", f"b{i}", (i, i, 0), (X, Y, Z)[i % 3]) for i in range(6)
    ]
    with pytest.raises(mbd.InputError, match="too long to read"):
        mbd.equations(mbd.Model(bodies=bodies, joints=joints))


def test_many_parts_that_are_fixed_together_count_as_one():
    bodies = [mbd.Body(f"bolt{i}", mass=1, com=(0, -i, 0)) for i in range(1, 21)]
    welds = [mbd.Fixed(f"weld{i}", bodies=("bolt1", f"bolt{i}"), point=ORIGIN) for i in range(2, 21)]
    found = mbd.equations(
        mbd.Model(bodies=bodies, joints=[pin("pin", "ground", "bolt1"), *welds], gravity=DOWN)
    )
    assert [row["value"] for row in found.symbols[2:]] == pytest.approx([20, 10.5, 20 * (20**2 - 1) / 12])


def test_cancelling():
    calls = []
    with pytest.raises(mbd.Cancelled, match="derivation"):
        mbd.equations(four_bar(), progress=lambda share, text: bool(calls.append(share)) or True)
    assert calls == [0]


def test_every_line_can_be_typeset_and_fits():
    push = mbd.Force(
        body="coupler", point=ORIGIN, vector=X, magnitude="if(t < 1, abs(v)^1.5, max(1e-7*exp(-t), sqrt(t)))"
    )
    model = four_bar(gravity=DOWN, forces=[push]).with_joint(
        "a", friction=mbd.Friction(static=0.1, radius=0.01)
    )
    found, parser = mbd.equations(model).to_json(), MathTextParser("path")
    lines = [
        x for section in found["sections"] for equation in section["equations"] for x in equation["lines"]
    ]
    longest = sorted(lines, key=len)[-4:]
    for line in {*longest, *(x for x in lines if "if" in x or "sqrt" in x)}:
        assert parser.parse(f"${line}$", dpi=72).width < 520
    assert json.loads(json.dumps(found, allow_nan=False)) == found


def test_labels_stay_text(tmp_path):
    friction = mbd.Friction(static=0.1, radius=0.01)
    found = mbd.equations(
        pendulum(NASTY, NASTY + "2", friction=friction).replace(name=NASTY), rename={"m": "lambda"}
    )
    problem = load_script(found, tmp_path)["PROBLEM"]
    assert problem.equations(0, problem.start, [0.0] * 4).friction[0].name == NASTY + "2"
    assert r"a\textbackslash{}b\{ \$x\textasciicircum{}\_\%\&\#" in found.to_latex()
    if shutil.which("pdflatex"):
        found.save(tmp_path / "working.tex")
        subprocess.run(
            ["pdflatex", "-halt-on-error", "working.tex"], cwd=tmp_path, check=True, capture_output=True
        )


def test_momentum_theorems():
    theorems = MomentumTheorems(disc_in_drum(0.0), rename={"theta_Slot": "q", "N_Rim": "N"})
    torque = theorems.equation(["disc"], "angular", Z, (0, -0.2, 0))
    assert (torque.text, torque.unknowns) == ("I q'' = tau - r F", ["tau", "F"])
    assert theorems.equation(["disc", "arm"], "linear", Y).text == "m x q'^2 - m x'' = N - m g cos(q)"
    assert {"I", "q", "tau", "r", "F"} == {row["name"] for row in theorems.symbols([torque])}


def test_the_command(tmp_path, capsys):
    source = tmp_path / "rod.json"
    mbd.save(falling_rod(), source)
    flags = ["--rename", "theta=p", "--rename", "d=L", "--substitute", "I = m L^2/3", "--release", "guide"]
    assert main(["equations", source, *flags, "--out", tmp_path / "rod.tex"]) == 0
    assert "p'' = 3 g sin(p) / (4 L)" in capsys.readouterr().out
    assert r"\ddot{p} = \frac{3\,g\,\sin p}{4\,L}" in (tmp_path / "rod.tex").read_text(encoding="utf-8")
    for bad in (["--out", "rod.pdf"], ["--rename", "theta"], ["--release", "nothing"]):
        assert main(["equations", source, *bad]) == 2
    assert capsys.readouterr().err.count("Error:") == 3


@pytest.mark.slow
def test_the_script_stands_alone(tmp_path):
    guide = slider("guide", "ground", "block", friction=mbd.Friction(static=0.5), initial_velocity=0.981)
    mbd.equations(mbd.Model(bodies=[block("block", 1)], joints=[guide], gravity=DOWN)).save(
        tmp_path / "block.py"
    )
    assert "import freecad_mbd" not in (tmp_path / "block.py").read_text(encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-I", "block.py", "out.csv"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
        text=True,
    )
    assert "0.20000000 s  guide sticks" in done.stdout and "x = 0.0981\n" in done.stdout
    assert len((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()) == 502
