"""Will this motor do? Duty cycles, margins and ratios against hand calculations."""

import math
import re

import numpy as np
import pytest
from mechanisms import block, pin, slider

import freecad_mbd as mbd
from freecad_mbd.cli import main

RPM, G = math.pi / 30, 9.81
ROTOR, INERTIA = 2e-4, 0.05
MOTOR = mbd.MotorRating(peak=3.0, continuous=1.0, top_speed=3000 * RPM)


def close(value, rel=1e-6):
    return pytest.approx(value, rel=rel, abs=1e-12)


def trapezoid(travel):
    """0.25 s up to speed, 0.5 s at it and 0.25 s down: the speed is travel / 0.75 s."""
    return mbd.Segment("trapezoid", travel=travel, duration=1.0, ramp=0.25)


def dwell(duration):
    return mbd.Segment("dwell", duration=duration)


def flywheel(law, ratio=10.0, efficiency=1.0, motor=MOTOR, switch=None, end=1.0, forces=(), **more):
    gearbox = mbd.Gearbox(ratio=ratio, efficiency=efficiency, rotor_inertia=ROTOR)
    drive = mbd.Drive(position=law, gearbox=gearbox, motor=motor, switch=switch)
    joint = pin("Axle", "ground", "wheel", drive=drive, **more)
    return mbd.Model(
        bodies=[block("wheel", 2.0, moment=INERTIA)], joints=[joint], forces=forces, end_time=end
    )


def carriage(segments, gravity, end, efficiency=0.8, motor=MOTOR, **more):
    """50 kg on a screw of 20 mm, behind a ratio of 2."""
    gearbox = mbd.Gearbox(ratio=2, efficiency=efficiency, rotor_inertia=ROTOR, lead=0.02)
    drive = mbd.Drive(position=mbd.Moves(segments), gearbox=gearbox, motor=motor)
    joint = slider("Axle", "ground", "load", drive=drive, **more)
    return mbd.Model(bodies=[block("load", 50.0)], joints=[joint], gravity=gravity, end_time=end)


TURN = 2 * math.tau / 0.02  # of the carriage's motor, rad/m


def check_of(model, **settings):
    return mbd.simulate(model, **settings).motors["Axle"]


def rms(*phases):
    """Each phase is a torque and its duration."""
    torques, durations = np.transpose(phases)
    return math.sqrt(np.average(torques**2, weights=durations))


@pytest.mark.parametrize("law", [mbd.Moves([trapezoid(3.0)]), "1 - cos(5 * t)"])
def test_the_least_peak_torque_of_a_pure_inertia_is_at_the_matched_ratio(law):
    check = check_of(flywheel(law, ratio=7.0, motor=MOTOR.replace(top_speed=1e5)))
    assert check.least_torque_ratio == close(math.sqrt(INERTIA / ROTOR))
    assert check.best_ratio == close(math.sqrt(INERTIA / ROTOR))
    assert check.inertia_ratio == close(INERTIA / (ROTOR * 49))


def test_the_range_of_ratios_lies_between_the_roots_of_the_torque():
    motor = mbd.MotorRating(peak=0.15, continuous=0.15, top_speed=1e4)
    check = check_of(flywheel(mbd.Moves([trapezoid(3.0)]), motor=motor))
    low, high = sorted(np.roots([ROTOR * 16, -0.15, INERTIA * 16]))  # 16 rad/s^2
    assert check.ratios == close((low, high))
    for ratio, will_do in ((0.999 * low, False), (1.001 * low, True), (1.001 * high, False)):
        assert check_of(flywheel(mbd.Moves([trapezoid(3.0)]), ratio, motor=motor)).will_do is will_do


@pytest.mark.parametrize(("analysis", "step"), [("dynamic", None), ("kinematic", 0.7)])
def test_a_trapezoidal_move_with_friction(analysis, step):
    model = carriage([trapezoid(0.3), dwell(0.5)], (0, 0, -G), 1.5, friction=mbd.Friction(static=0.1))
    check = check_of(model, analysis=analysis, step=step)
    rotor, rub = ROTOR * TURN * 1.6, 0.1 * 50 * G
    up, steady, down = rotor + (80 + rub) / 0.8 / TURN, rub / 0.8 / TURN, -rotor + (rub - 80) * 0.8 / TURN
    heat = rms((up, 0.25), (steady, 0.5), (down, 0.25), (0, 0.5))
    assert (check.peak_torque, check.rms_torque) == close((up, heat))
    assert (check.peak_speed, check.mean_speed) == close((0.4 * TURN, 0.3 / 1.5 * TURN))
    assert (check.peak_power, check.braking_power) == close((up * 0.4 * TURN, -down * 0.4 * TURN))
    assert (check.peak_margin, check.continuous_margin, check.speed_margin) == close((3 / up, 1 / heat, 1.25))
    assert check.inertia_ratio == close(50 / TURN**2 / ROTOR)
    assert check.ratios[1] == close(2.5)
    assert check.will_do


def hoist(**more):
    return carriage([trapezoid(0.3), dwell(1.0), trapezoid(-0.3)], (-G, 0, 0), 3.0, **more)


def test_a_hoist_lifts_holds_and_lowers():
    rotor = ROTOR * TURN * 1.6
    lift = [s * rotor + 50 * (G + s * 1.6) / 0.8 / TURN for s in (1, 0, -1)]
    lower = [s * rotor + 50 * (G + s * 1.6) * 0.8 / TURN for s in (-1, 0, 1)]
    heat = rms(*zip([*lift, 50 * G / TURN, *lower], [0.25, 0.5, 0.25, 1, 0.25, 0.5, 0.25], strict=True))
    motor = mbd.MotorRating(
        peak=[(0, 3), (100, 3), (400, 1), (400, 0)],
        continuous=mbd.Table([0, 1000, 3000], [1200, 1100, 500], x_unit="rpm", y_unit="mNm"),
    )
    check = check_of(hoist(motor=motor))
    assert (check.peak_torque, check.rms_torque) == close((lift[0], heat))
    assert check.peak_margin == close(np.interp(0.4 * TURN, [100, 400], [3, 1]) / lift[0])
    assert check.worst_time == close(0.25)
    assert check.continuous_margin == close(np.interp(0.2 * TURN / RPM, [1000, 3000], [1.1, 0.5]) / heat)
    assert check.speed_margin == close(400 / (0.4 * TURN))
    assert check.braking_power == close(lower[2] * 0.4 * TURN)


def test_lowering_smoothly_never_pays_for_the_losses():
    model = carriage([mbd.Segment("cycloidal", travel=-0.01, duration=1.0)], (-G, 0, 0), 1.0)
    peak = math.tau * 0.01
    assert check_of(model).peak_torque == close(ROTOR * TURN * peak + 50 * (G + peak) * 0.8 / TURN)


def test_four_quadrants_against_a_sloping_curve():
    motor = mbd.MotorRating(peak="2 N m * (1 - v / (200 rad/s))", continuous=0.5, top_speed=190)
    weight = mbd.Effort(joint="Axle", effort=-0.7)
    check = check_of(flywheel("2 * sin(6 * t)", 10, 0.7, motor, end=2.0, forces=[weight]), step=1.0)
    t = np.linspace(0, 2, 2_000_001)
    speed, acceleration = 12 * np.cos(6 * t), -72 * np.sin(6 * t)
    load = INERTIA * acceleration + 0.7

    def torque(n):
        return ROTOR * n * acceleration + load * np.where(load * speed > 0, 1 / 0.7, 0.7) / n

    def peak_margin(n):
        return 1 / np.max(abs(torque(n)) / (2 - abs(n * speed) / 100))

    assert check.peak_margin == close(peak_margin(10))
    assert check.rms_torque == close(np.sqrt(np.mean(torque(10) ** 2)))
    assert check.mean_speed == close(10 * abs(speed).mean())
    assert [peak_margin(n) for n in check.peak_ratios] == close([1, 1], 1e-5)


@pytest.mark.parametrize("profile", ["trapezoid", "cycloidal"])
def test_break_away_counts_towards_the_peak(profile):
    move = trapezoid(0.03) if profile == "trapezoid" else mbd.Segment(profile, travel=0.03, duration=1.0)
    model = carriage([dwell(0.2), move], (0, 0, -G), 1.3, friction=mbd.Friction(static=0.5, kinetic=0.1))
    result = mbd.simulate(model)
    start = 0.16 if profile == "trapezoid" else 0.0
    peak = ROTOR * TURN * start + 50 * (start + 0.5 * G) / 0.8 / TURN
    assert result.motors["Axle"].peak_torque == close(peak)
    assert result.motors["Axle"].worst_time == close(0.2)
    assert not result.surprises


def test_the_worst_break_away_need_not_be_at_a_heavily_loaded_start():
    """Every start but one works against a growing push. That one has a side load instead."""
    move = [mbd.Segment("cycloidal", travel=0.01, duration=0.5), dwell(0.5)]
    push, side = "if(t < 13.75, 400 + t, 0)", "if(t > 13.75, 2000, 10)"
    forces = [
        mbd.Force(body="load", point=(0, 0, 0), vector=vector, magnitude=size)
        for vector, size in (((-1, 0, 0), push), ((0, 1, 0), side))
    ]
    model = carriage(move * 15, (0, 0, 0), 15.0, friction=mbd.Friction(static=0.5, kinetic=0.1))
    check = check_of(model.replace(forces=forces))
    assert (check.peak_torque, check.worst_time) == close((1000 / 0.8 / TURN, 14))


@pytest.mark.parametrize(
    "curve",
    [
        [(0, 3), (12, 3), (12.1, 0.05), (12.2, 3), (300, 3)],
        "3 - 2.95 * exp(-((v - 12.1) / 0.01)^2)",
        "if(12 < v < 12.2, 0.05, 3)",
    ],
)
@pytest.mark.parametrize("law", ["8 * t^2", "-1 + cos(4 * t)"])
def test_a_narrow_dip_of_the_curve_is_not_passed_over(curve, law):
    check = check_of(flywheel(law, motor=MOTOR.replace(peak=curve, continuous=0.5), end=0.3))
    speed = 12 if str(curve).startswith("if") else 12.1
    acceleration = 16 if law == "8 * t^2" else 16 * math.sqrt(1 - (speed / 40) ** 2)
    assert check.peak_margin == close(0.05 / (acceleration * (10 * ROTOR + INERTIA / 10)))
    assert not check.will_do


def test_the_range_of_ratios_stops_at_a_narrow_dip():
    """9 N m at 10 rad/s needs 9 / n, and has 3 - 29 (n - 11) on the way into the dip."""
    curve = [(0, 3), (110, 3), (111, 0.1), (112, 3), (300, 3)]
    brake, motor = mbd.Effort(joint="Axle", effort=-9), mbd.MotorRating(peak=curve, continuous=curve)
    low, high = check_of(flywheel("10 * t", motor=motor, forces=[brake])).ratios
    roots = [max(np.roots([29, -322, 9])), max(np.roots([29, -321.8, -9]))]
    assert (low, high) in (close((3, roots[0])), close((roots[1], 30)))


def test_a_curve_of_constant_power():
    check = check_of(flywheel("8 * t^2", motor=MOTOR.replace(peak="min(3 N m, 40 W / v)")))
    assert check.peak_margin == close(40 / 160 / 0.112)


def test_the_printed_ends_of_the_range_work():
    model = flywheel(mbd.Moves([trapezoid(3.0)]))
    for end in re.search(r"from (\S+) to (\S+) work", check_of(model).advice).groups():
        assert check_of(flywheel(mbd.Moves([trapezoid(3.0)]), float(end))).will_do


@pytest.mark.parametrize(
    ("law", "words", "surprises"),
    [
        (mbd.Moves([trapezoid(1), trapezoid(900)]), "only 1 s of moves that take 2 s", 1),
        (mbd.Moves([trapezoid(1).replace(duration=0.4)]), "counts 0.6 s of rest", 0),
        (mbd.Moves([trapezoid(1).replace(duration=0.4)], periodic=True), "of 2.5 cycles", 0),
        ("t", "leaves out starting", 0),
    ],
)
def test_the_finding_says_where_the_run_is_not_the_cycle(law, words, surprises):
    result = mbd.simulate(flywheel(law))
    assert words in result.motors["Axle"].finding
    assert len(result.surprises) == surprises


OUNCE, POUND, INCH = 0.028349523125, 0.45359237, 0.0254


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("ratio", "50:1", 50),
        ("efficiency", "80 %", 0.8),
        ("lead", "5 mm", 0.005),
        ("rotor_inertia", "35 gcm²", 35e-7),
        ("rotor_inertia", "1.2 kgcm2", 1.2e-4),
        ("rotor_inertia", "0.26x10^-4 kg·m²", 0.26e-4),
        ("rotor_inertia", "2 oz-in^2", 2 * OUNCE * INCH**2),
        ("rotor_inertia", "2 lb-in-s^2", 2 * POUND * 9.80665 * INCH),
        ("peak", "425 oz in", 425 * OUNCE * 9.80665 * INCH),
        ("peak", "425 oz-in", 425 * OUNCE * 9.80665 * INCH),
        ("peak", "26 in-lb", 26 * POUND * 9.80665 * INCH),
        ("peak", "30 kg·cm", 0.3 * 9.80665),
        ("top_speed", "3000 r/min", 3000 * RPM),
        ("top_speed", "3000 min^-1", 3000 * RPM),
    ],
)
def test_figures_are_read_as_data_sheets_print_them(key, text, value):
    record = MOTOR if hasattr(MOTOR, key) else mbd.Gearbox()
    assert getattr(record.replace(**{key: text}), key) == close(value)


def test_a_sheet_in_ounce_inches_and_one_without_a_unit_of_speed(tmp_path, capsys):
    model, sheet = tmp_path / "wheel.json", tmp_path / "sheet.csv"
    sheet.write_text("Speed (r/min),Torque (oz-in)\n0,400\n3000,200\n")
    peak = MOTOR.replace(peak=mbd.Table.from_csv(sheet)).peak
    assert (peak.y[1], peak.y_unit) == (close(200 * OUNCE * 9.80665 * INCH), "N m")
    mbd.save(flywheel("t"), model)
    sheet.write_text("Speed,Torque\n0,4\n3000,2\n")
    for option in (f"peak={sheet}", "top_speed=3000"):
        assert main(["run", str(model), "--motor", "Axle", option]) == 2
        assert "rpm" in capsys.readouterr().err


def test_a_speed_jump_fails_every_motor():
    result = mbd.simulate(flywheel("max(t - 0.4, 0)"))
    check = result.motors["Axle"]
    assert (check.peak_torque, check.peak_margin, check.ratios) == (math.inf, 0, None)
    assert check.excluded_by == ("peak torque",)
    assert "will not do: its speed jumps at 0.4 s" in result.verdict_notes()[0]
    assert check_of(flywheel("t")).will_do  # a run may start at speed
    assert check_of(flywheel("t", switch=mbd.Switch(on=0.3))).jump_time == close(0.3)


def test_a_drive_that_is_off_coasts_with_its_rotor():
    brake, total = mbd.Effort(joint="Axle", effort=-0.14), INERTIA + 100 * ROTOR
    result = mbd.simulate(flywheel("4 * t^2", switch=mbd.Switch(off=0.5), forces=[brake]))
    assert result["Axle.velocity"][-1] == close(4 - 0.5 * 0.14 / total)
    assert result.energy_error < 1e-6
    assert result.motors["Axle"].rms_torque == close(rms(((8 * total + 0.14) / 10, 0.5), (0, 0.5)))
    assert result.motors["Axle"].mean_speed == close(10 * (1 + 1.75))


def test_each_of_two_motors_feels_the_other():
    """Two discs on one axis, the second carried by the first."""
    drives = [mbd.Drive(position=law, motor=MOTOR) for law in ("t^2", "3 * t^2")]
    joints = [pin("Axle", "ground", "a", drive=drives[0]), pin("Upper", "a", "b", drive=drives[1])]
    result = mbd.simulate(
        mbd.Model(bodies=[block("a", 1, moment=0.3), block("b", 1, moment=0.1)], joints=joints)
    )
    assert [result.motors[name].peak_torque for name in ("Axle", "Upper")] == close([1.4, 0.8])
    assert [check.will_do for check in result.motors.values()] == [False, True]
    assert ["'Axle' will not do" in note for note in result.surprises] == [True]


def test_a_falling_curve_ends_the_range_before_the_top_speed():
    """9 N m at 60 rad/s needs 9 / n, and has 3 N m up to the knee, then 5 - 0.6 n."""
    curve = [(0, 3), (200, 3), (400, 1)]
    brake, motor = mbd.Effort(joint="Axle", effort=-9), mbd.MotorRating(peak=curve, continuous=curve)
    check = check_of(flywheel("60 * t", motor=motor, forces=[brake]))
    assert check.ratios == close((3, max(np.roots([0.6, -5, 9]))))
    assert check.best_ratio == close(5 / 1.2)


def test_an_empty_range_names_its_limits():
    check = check_of(hoist(motor=mbd.MotorRating(peak=3, continuous=0.6, top_speed=260)))
    assert (check.ratios, check.excluded_by) == (None, ("continuous torque", "top speed"))
    assert "No ratio works: continuous torque needs one from" in check.advice
    weak = mbd.MotorRating(peak=0.1, continuous=0.1, top_speed=1e4)  # 2 a sqrt(J J) is 0.101 N m
    assert check_of(flywheel(mbd.Moves([trapezoid(3.0)]), motor=weak)).excluded_by == ("peak torque",)


def test_statics_checks_the_weight_alone():
    check = check_of(hoist(), analysis="static")
    assert check.peak_torque == close(50 * G / 0.8 / TURN)
    assert check.rms_torque == close(50 * G / TURN * rms((1 / 0.8, 1), (1, 1), (0.8, 1)))
    assert "for the static loads" in check.finding


def test_statics_creeps_against_static_friction():
    friction = mbd.Friction(static=0.3, kinetic=0.1)
    check = check_of(hoist(friction=friction).replace(gravity=(-6, 0, -8)), analysis="static")
    up, down = (6 + 2.4) / 0.8, (6 - 2.4) * 0.8
    assert (check.peak_torque, check.rms_torque) == close(
        50 / TURN * np.array([up, rms((up, 1), (6, 1), (down, 1))])
    )


def test_statics_resolves_the_corners_of_the_efforts_for_each_way():
    """The guide's load passes through zero, where only those efforts have a corner."""
    friction = mbd.Friction(static=0.5)
    joint = slider("Axle", "ground", "load", friction=friction, drive=mbd.Drive(velocity=1.0))
    press = mbd.Force(body="load", point=(0, 0, 0), vector=(0, 0, 1), magnitude="100 * (t - 0.42)")
    model = mbd.Model(bodies=[block("load", 1.0)], joints=[joint], forces=[press], gravity=(0, 0, 0))
    forward = mbd.simulate(model, step=0.25, analysis="static").summary.of("Axle.effort_forward")
    assert forward.min == pytest.approx(0, abs=0.01)
    assert forward.mean == close(25 * (0.42**2 + 0.58**2))


@pytest.mark.parametrize("turn", [0.002, 0.251, 0.4375 - 0.001, 0.61])
def test_statics_turns_round_when_the_law_does(turn):
    model = hoist()
    drive = model.joint("Axle").drive.replace(position=f"-(t - {turn})^2")
    check = check_of(model.with_joint("Axle", drive=drive).replace(end_time=1.0), analysis="static")
    assert check.rms_torque == close(50 * G / TURN * rms((1 / 0.8, turn), (0.8, 1 - turn)))


def jack(lead):
    """100 kg on a square thread of 10 mm radius."""
    law = mbd.Moves([mbd.Segment("polynomial_4567", travel=0.1, duration=1)])
    thread = {"lead": lead, "friction": mbd.Friction(static=0.4, kinetic=0.1, radius=0.01)}
    drive = mbd.Drive(position=law, motor=MOTOR)
    screw = mbd.Screw(
        "Axle", bodies=("ground", "load"), point=(0, 0, 0), axis=(0, 0, 1), drive=drive, **thread
    )
    return mbd.Model(bodies=[block("load", 100, moment=1e-9)], joints=[screw], gravity=(0, 0, -G))


@pytest.mark.parametrize("analysis", ["dynamic", "static"])
def test_a_screw_breaks_away_by_its_friction_angle(analysis):
    torque = 100 * G * 0.01 * math.tan(math.atan(0.03 / math.tau / 0.01) + math.atan(0.4))
    assert check_of(jack(0.03), analysis=analysis).peak_torque == close(torque)


def test_no_motor_moves_what_friction_jams():
    check = check_of(jack(0.2), analysis="static")
    assert (check.peak_margin, check.ratios) == (0, None)
    assert "static friction jams it" in check.finding


def test_two_drives_on_one_motion_leave_the_margins_in_doubt():
    model = flywheel("t^2")
    second = pin("Far", "ground", "wheel", (0, 0, 0.1), drive=mbd.Drive(position="t^2"))
    result = mbd.simulate(model.replace(joints=[*model.joints, second]))
    assert not result.motors["Axle"].determined
    assert "statics does not determine" in result.motors["Axle"].finding


def test_a_gearbox_alone_gives_what_a_motor_needs():
    result = mbd.simulate(flywheel("t^2", motor=None))
    check = result.motors["Axle"]
    assert (check.peak_torque, check.margin, check.will_do) == (close(0.014), None, None)
    assert not result.surprises
    assert len(result.plot_motors().axes) == 1


def test_files_keep_the_motor_and_its_check(tmp_path):
    model = hoist(motor=mbd.MotorRating(peak=[(0, 1), (300, 0.8)], continuous=0.5))
    mbd.save(model, tmp_path / "hoist.json")
    assert mbd.load(tmp_path / "hoist.json") == model
    result = mbd.simulate(model)
    result.save(tmp_path / "hoist.npz")
    loaded = mbd.Result.load(tmp_path / "hoist.npz")
    assert loaded.motors["Axle"].to_json() == result.motors["Axle"].to_json()
    assert str(loaded) == str(result)


@pytest.mark.slow
def test_the_command_line_reads_a_data_sheet_and_reports(tmp_path, capsys):
    model, sheet = tmp_path / "wheel.json", tmp_path / "sheet.csv"
    mbd.save(flywheel("t", motor=None), model)
    sheet.write_text("Speed (rpm),Peak (Ncm),Rated (Ncm)\n0,30,10\n3000,30,10\n")
    options = ["--drive", "Axle=10 * t^2", "--gearbox", "Axle", "ratio=5", "efficiency=50 %"]
    options += ["--motor", "Axle", f"peak={sheet}:Peak", f"continuous={sheet}:3"]
    assert main(["run", str(model), *options, "--motor-plot", str(tmp_path / "duty.png")]) == 0
    finding = f"will not do: its margin is {0.3 / 0.42:.3g} on peak torque and {0.1 / 0.42:.3g} on continuous"
    assert finding in capsys.readouterr().out.splitlines()[1]
    assert (tmp_path / "duty.png").stat().st_size
    assert main(["report", str(model), *options, "--out", str(tmp_path / "wheel.html")]) == 0
    page = (tmp_path / "wheel.html").read_text(encoding="utf-8")
    assert page.count(finding) == 2
    assert "Motor speed, rpm" in page


def test_a_sweep_measures_the_margins():
    model, ratios = flywheel("t^2"), np.array([5.0, 20.0])
    outcome = mbd.sweep(model, {"Axle.drive.gearbox.ratio": ratios}, ["Axle.motor.peak_margin"], workers=1)
    assert outcome["Axle.motor.peak_margin"] == close(3 / (2 * ROTOR * ratios + 2 * INERTIA / ratios))
    with pytest.raises(mbd.InputError, match="has no 'peak_margn'"):
        mbd.sweep(model, {"Axle.drive.motor.peak": [1, 2]}, ["Axle.motor.peak_margn"], workers=1)


def test_a_sweep_checks_no_motor_unless_it_measures_one():
    model, vary = flywheel("400 * t^2"), {"Axle.drive.gearbox.ratio": [5.0]}
    for measure, is_checked in (("max(Axle.effort)", False), ("Axle.motor.margin", True)):
        assert ("will not do" in str(mbd.sweep(model, vary, measure, workers=0))) is is_checked


def test_the_rotor_is_in_the_equations_and_the_free_body():
    model = flywheel("t^2")
    assert mbd.simulate(model)["Axle.effort"][-1] == close(2 * (INERTIA + 100 * ROTOR))
    assert "rotor inertia" in str(mbd.equations(model))
    assert "Axle rotor" in str(mbd.free_body(model, None, "wheel", time=0.5))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: mbd.Gearbox(efficiency=90), "efficiency must be at most 1"),
        (lambda: mbd.Gearbox(ratio="1:50"), "either way round"),
        (lambda: MOTOR.replace(peak="40 W / v"), "finite at rest"),
        (lambda: mbd.MotorRating(peak=3, continuous=1), "give a top_speed"),
        (lambda: MOTOR.replace(continuous=4), "exceeds peak"),
        (lambda: MOTOR.replace(peak="3 - t"), "only depend on the speed"),
        (lambda: MOTOR.replace(peak=[(0, 3), (9, -1)]), "positive speeds and torques"),
        (lambda: MOTOR.replace(peak=[(9, 3), (0, 3)]), "must increase"),
        (lambda: slider("S", "ground", "a", drive=mbd.Drive(velocity=1, motor=MOTOR)), "'S'.* a lead"),
        (lambda: pin("P", "ground", "a", drive=mbd.Drive(velocity=1, gearbox={"lead": 1})), "'P'.* no lead"),
    ],
)
def test_bad_input_is_refused(make, words):
    with pytest.raises(mbd.InputError, match=words):
        make()
