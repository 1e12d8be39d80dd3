"""Harmonics against exact Fourier coefficients."""

import json
import math

import numpy as np
import pytest
from mechanisms import DOWN, G, block, pin, slider, slider_crank
from scipy.special import binom

import freecad_mbd as mbd
from freecad_mbd.cli import main

CRANK, ROD, SPEED = 0.05, 0.2, 100 * math.pi
MASSES = 1.5, 0.6, 2.0


def engine(speed=SPEED, **more):
    model = slider_crank(0.7, MASSES, **({"analysis": "kinematic", "end_time": 0.05} | more))
    return model.with_joint("main", drive=mbd.Drive(velocity=speed))


def rod_series(order, ratio):
    """The coefficient of cos(order q) in sqrt(1 - (ratio sin q)^2), from the binomial series."""
    k = order // 2
    terms = (
        binom(0.5, n) * (-1) ** (n + k) * (ratio / 2) ** (2 * n) * math.comb(2 * n, n - k)
        for n in range(k, 40)
    )
    return 0.0 if order % 2 else 2 * sum(terms)


@pytest.mark.parametrize("speed", [SPEED, -SPEED])
def test_the_shaking_forces_of_a_single_cylinder_engine(speed):
    found = mbd.harmonics(engine(speed, step=0.02))  # a sample for each turn
    reciprocating, rotating = MASSES[2] + MASSES[1] / 2, (MASSES[0] + MASSES[1]) / 2
    along = [reciprocating * ROD * (n * SPEED) ** 2 * rod_series(n, CRANK / ROD) for n in range(9)]
    along[1] = (reciprocating + rotating) * CRANK * SPEED**2
    assert (found.joint, found.turns, found.warnings) == ("main", 1, [])
    assert found.frequencies == pytest.approx(50 * np.arange(9))
    assert found["ground.force.x"] == pytest.approx(along, rel=1e-7, abs=1e-9 * along[1])
    assert found.amplitude("ground.force.y", 1) == pytest.approx(rotating * CRANK * SPEED**2, rel=1e-8)
    assert found.phase("ground.force.y", 1) == pytest.approx(-math.pi / 2)
    assert "Zero throughout: ground.force.z, ground.moment.x, ground.moment.y." in str(found)


def test_a_four_stroke_cycle_has_half_orders_and_its_gas_does_not_shake():
    gas = mbd.Effort("gas", joint="bore", effort="-900 * (1 + cos(main.position / 2))")
    found = mbd.harmonics(engine(forces=[gas]), ["gas.effort", "ground.force.x"], orders=2)
    assert found.orders.tolist() == [0, 0.5, 1, 1.5, 2]
    assert found["gas.effort"] == pytest.approx([-900, -900, 0, 0, 0], abs=1e-6)
    assert found.amplitude("ground.force.x", 0.5) == pytest.approx(0, abs=1e-6)
    assert mbd.harmonics(engine(forces=[gas])).turns == 2
    with pytest.raises(mbd.InputError, match=r"repeat every 2 turns of 'main', but it makes only 1\.5"):
        mbd.harmonics(engine(forces=[gas]), end=0.03)


def two_shafts(speed, *forces):
    """Only the second is out of balance, by 0.2 kg m."""
    joints = [
        pin("input", "ground", "one", drive=mbd.Drive(velocity=30.0)),
        pin("output", "ground", "two", (1, 0), drive=mbd.Drive(velocity=speed)),
    ]
    return mbd.Model(bodies=[block("one", 1), block("two", 2, (1.1, 0))], joints=joints, forces=forces)


def test_a_faster_shaft_brings_its_order():
    found = mbd.harmonics(two_shafts(360.0), end=0.21)
    assert found.orders[-1] == 12
    assert found.amplitude("ground.force.x", 12) == pytest.approx(0.2 * 360**2)
    assert mbd.harmonics(two_shafts(360.0), "ground.force.x", end=0.21, orders=8).notes()[1:] == [
        "The orders above 8 outweigh any listed one in: ground.force.x."
    ]


@pytest.mark.parametrize("angle", ["input.position", "2 * output.position", "30 * t"])
def test_a_narrow_pulse_in_every_other_turn_sets_the_cycle(angle):
    law = f"if(mod({angle} - 100 deg, 720 deg) < 0.05 deg, 1000, 0)"
    model = two_shafts(15.0, mbd.Effort(joint="input", effort=law.replace(" deg", " * pi / 180")))
    found = mbd.harmonics(model, "input.effort", end=0.9, joint="input" if "output" in angle else None)
    assert (found.turns, found.orders[-1], found.warnings) == (2, 8, [])
    assert found.mean("input.effort") == pytest.approx(-1000 * 0.05 / 720)
    if "position" in angle:
        with pytest.raises(mbd.InputError, match="repeat every 2 turns"):
            mbd.harmonics(model, "input.effort", end=0.22, joint="input")


def test_a_narrow_pulse_in_every_other_period_sets_the_period():
    law = "sin(20 * pi * t) + if(mod(t - 0.0731, 0.2) < 1e-6, 0.01, 0)"
    model = shaker(drive=mbd.Drive(velocity=0.0)).replace(forces=[mbd.Effort(joint="rail", effort=law)])
    assert mbd.harmonics(model, "rail.effort", end=0.2).headline == "Harmonics of 5 Hz"


def test_a_table_that_indexes_round_in_four_has_four_periods():
    moves = [mbd.Segment("cycloidal", travel=90, duration=0.2), mbd.Segment("dwell", duration=0.3)]
    drive = mbd.Drive(position=mbd.Moves(moves, unit="deg", periodic=True))
    model = mbd.Model(
        bodies=[block("table", 2, (0.1, 0))], joints=[pin("pin", "ground", "table", drive=drive)]
    )
    found = mbd.harmonics(model, "ground.force.x", end=2.5)
    assert (found.turns, found.warnings) == (4, [])
    t = np.arange(4000) / 2000
    share = (t % 0.5 / 0.2).clip(max=1)
    angle = math.pi / 2 * (t // 0.5 + share - np.sin(math.tau * share) / math.tau)
    expected = 0.2 * math.pi**2 * 2 * np.mean(np.cos(angle) * np.exp(-1j * math.pi * t))
    assert found["ground.force.x"][1] == pytest.approx(expected, rel=1e-6)
    assert "does not repeat" in mbd.harmonics(model, "ground.force.x", end=1.5).warnings[0]


def test_a_sweep_varies_the_area_under_a_pressure():
    table = mbd.Table([0, 720], [2, 2], of="main.position", x_unit="deg", y_unit="bar", area=1e-3)
    model = engine(forces=[mbd.Effort("gas", joint="bore", effort=table)], end_time=0.001)
    found = mbd.sweep(model, {"gas.effort.area": ["500 mm^2", 2e-3]}, "max(gas.effort)", workers=0)
    assert found["max(gas.effort)"] == pytest.approx([100, 400])


@pytest.mark.parametrize("unit", ["°CA", "deg CA", "deg ATDC", "°KW", "Grad KW"])
def test_a_pressure_table_in_degrees_of_crank_angle(unit):
    rows = [[f"Crank angle [{unit}]", "p [bar]"], [0, 2], [720, 2]]
    table = mbd.Table.from_rows(rows, of="main.position", area=1e-3)
    assert table.x_unit == "deg"
    with pytest.raises(mbd.InputError, match="from 0 to 720 with no unit"):
        mbd.simulate(engine(forces=[mbd.Effort(joint="bore", effort=table.replace(x_unit=""))]))


def test_a_slower_shaft_lengthens_the_cycle():
    model = two_shafts(10.0)
    found = mbd.harmonics(model)
    assert (found.joint, found.turns) == ("input", 3)
    assert found.amplitude("ground.force.x", 1 / 3) == pytest.approx(20)
    assert mbd.harmonics(model, joint="output").amplitude("ground.force.x", 1) == pytest.approx(20)


def test_the_series_is_one_in_time_when_the_speed_varies():
    model = mbd.Model(
        bodies=[block("bob", 2, (1, 0), moment=0)],
        joints=[pin("pin", "ground", "bob", initial_velocity=8.0)],
        gravity=DOWN,
    )
    found = mbd.harmonics(model, end=2, tolerance=1e-10, orders=3)
    # By its energy, the speed is sqrt(64 - 2 g sin q), and the rod's tension is m (64 - 3 g sin q).
    q = np.linspace(0, math.tau, 256, endpoint=False)
    slowness = np.fft.fft(1 / np.sqrt(64 - 2 * G * np.sin(q)))
    rest = np.fft.ifft(np.append(0, slowness[1:] / (1j * np.fft.fftfreq(256, 1 / 256)[1:]))).real
    weights = np.fft.ifft(slowness).real / slowness[0].real
    lag = 256 * rest / slowness[0].real  # of the angle behind one that turns steadily
    steady, force = q + lag - weights @ lag, 2 * (64 - 3 * G * np.sin(q)) * np.cos(q)
    expected = [2 * weights @ (force * np.exp(-1j * order * steady)) for order in (1, 2, 3)]
    assert found["ground.force.x"] == pytest.approx([0, *expected], abs=1e-6)
    assert found.mean("ground.force.y") == pytest.approx(-2 * G)


def shaker(**drive):
    return mbd.Model(bodies=[block("cart", 2)], joints=[slider("rail", "ground", "cart", **drive)])


@pytest.mark.parametrize("end", [0.2, 0.73])
def test_a_drive_that_goes_to_and_fro_has_its_period(end):
    found = mbd.harmonics(
        shaker(drive=mbd.Drive(position="0.01 * sin(10*pi*t) + 0.02 * sin(30*pi*t)")), end=end, orders=3
    )
    assert (found.joint, found.headline) == (None, "Harmonics of 5 Hz")
    assert found["ground.force.x"] == pytest.approx(-1j * math.pi**2 * np.array([0, 2, 0, 36]), abs=1e-6)


def test_a_transient_is_left_out_or_else_named():
    model = shaker().replace(forces=[mbd.Effort(joint="rail", effort="10 * cos(20 * t) - 200 * x - 40 * v")])
    found = mbd.harmonics(model, "rail.position", end=3, tolerance=1e-10)
    assert (found["rail.position"][1], found.warnings) == (
        pytest.approx(10 / (200 - 800 + 800j), rel=1e-6),
        [],
    )
    assert "does not repeat" in mbd.harmonics(model, end=0.5).warnings[0]


def test_a_static_run_and_a_saved_result_serve_too(tmp_path):
    model = engine(gravity=DOWN, analysis="static", end_time=0.02, step=0.01)
    mbd.simulate(model).save(tmp_path / "run.npz")
    found = mbd.harmonics(mbd.Result.load(tmp_path / "run.npz"))
    assert found.mean("ground.force.y") == pytest.approx(-G * sum(MASSES))
    assert found.amplitude("ground.moment.z", 1) == pytest.approx(G * CRANK * (0.75 + 0.6 + 2))


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (shaker(initial_velocity=1.0), {}, "There is no cycle: no joint ends the run with a whole turn"),
        (shaker(drive=mbd.Drive(position="t^3")), {}, "There is no cycle"),
        (shaker(), {"period": 2}, "The period is 2 s, but the run ends at 1 s"),
        (engine(), {"end": 0.019}, "There is no cycle"),
        (engine(), {"joint": "wrist"}, "'wrist' does not end the run with a whole turn"),
        (engine(), {"joint": "bore"}, "'bore' does not turn"),
        (engine(), {"joint": "main", "period": 1}, "Give only one"),
        (engine(), {"orders": 0}, "whole number from 1"),
        (engine(), {"channels": "ground.forse"}, "Did you mean 'ground.force'"),
    ],
)
def test_no_cycle_and_bad_input_are_named(model, options, message):
    with pytest.raises(mbd.InputError, match=message):
        mbd.harmonics(model, **options)


@pytest.mark.slow
def test_the_command_line_and_the_report(tmp_path, capsys):
    mbd.save(engine(end_time=0.02, step=0.005), tmp_path / "engine.json")
    primary = 3.35 * CRANK * SPEED**2
    assert main(["harmonics", str(tmp_path / "engine.json"), "--json", "--orders", "2"]) == 0
    assert json.loads(capsys.readouterr().out)["channels"]["ground.force.x"]["amplitudes"][
        1
    ] == pytest.approx(primary)
    assert main(["harmonics", str(tmp_path / "engine.json")]) == 0
    assert capsys.readouterr().out.startswith("Orders of 'main' at 3000 rpm")
    mbd.report(tmp_path / "engine.json", tmp_path / "engine.html")
    assert f"{primary:.6g}" in (tmp_path / "engine.html").read_text().partition("at 3000 rpm")[2]
