"""What formulas and conditions mean, and what is said about wrong ones."""

import math
import random
from math import pi

import pytest

import freecad_mbd as mbd
from freecad_mbd.errors import InputError
from freecad_mbd.model.laws import Condition, as_expression, condition_expression

SLIDER = {"position": "m", "velocity": "m/s"}
PIN = {"position": "rad", "velocity": "rad/s"}
T, X, V = 0.7, 0.03, -1.5
POUND_FORCE = 4.4482216152605

VALUES = [
    ("1 + 2*3 - 4/8", "", 6.5),
    ("10 - 3 - 2", "", 5),
    ("12/3/2", "", 2),
    ("-2^2", "", -4),
    ("2^3^2", "", 512),
    ("2**-1*4", "", 2),
    ("2*-t", "", -2 * T),
    (".5e1 + 1. + 2E-1", "", 6.2),
    ("e^time", "", math.exp(T)),
    ("2\u00d7\u03c0\u00b7t\u00b2 \u2212 1", "", 2 * pi * T**2 - 1),
    ("60 rpm * t", "rad", 2 * pi * T),
    ("90 deg/s * t", "rad", pi / 2 * T),
    ("90°*t", "rad", pi / 2 * T),
    ("90 deg / 2 s * t", "rad", pi / 4 * T),
    ("3 rev/min * t", "rad", pi / 10 * T),
    ("pi/2 rad", "rad", pi / 2),
    ("(1/4) rev", "rad", pi / 2),
    ("100 mm/s * t / 20 mm", "rad", 5 * T),
    ("5 mm * sin(2*pi*t)", "m", 0.005 * math.sin(2 * pi * T)),
    ("5*mm*sin(2*pi*3 Hz*t)", "m", 0.005 * math.sin(6 * pi * T)),
    ("50 mm * sin(60 rpm * t)", "m", 0.05 * math.sin(2 * pi * T)),
    ("10 mm * (2 rad/s) * t", "m", 0.02 * T),
    ("4 mm/rev * 60 rpm * t", "m", 0.004 * T),
    ("0.5 * 9.81 m/s² * t^2", "m", 4.905 * T**2),
    ("2 m/s2 * t^2 + 0.1", "m", 2 * T**2 + 0.1),
    ("1 mm * t^2/min", "m", 0.001 * T**2 / 60),
    ("1 mm * t / 2 / ms", "m", T / 2),
    ("250 µm + 2 in + 1ft", "m", 0.35585),
    ("sqrt((3 mm)^2 + (4 mm)^2)", "m", 0.005),
    ("min(t, 1 min) * 1 mm", "m", T / 1000),
    ("10 N m + 5 Nm + 2 N*m + 1 N.m + 500 N mm", "N m", 18.5),
    ("1 lbf ft", "N m", POUND_FORCE * 0.3048),
    ("2 kg * 9.81 m/s^2", "N", 19.62),
    ("6 bar * 100 mm^2", "N", 60),
    ("1 psi * 1 in^2", "N", POUND_FORCE),
    ("50 % * 10 kN", "N", 5000),
    ("log(e^2) + log10(1000) + ln(1)", "", 5),
    ("atan(1) + atan2(1 mm, -1 mm)", "rad", pi),
    ("mod(-1, 3) + floor(-0.5) + ceil(0.2) + sign(-t)", "", 1),
    ("max(1, 3, t) + clamp(t, 1, 2) + abs(-t)", "", 4 + T),
    ("step(0) + step(t - 1)", "", 1),
    ("step(t - 1) * sqrt(t - 1)", "", 0),
    ("smoothstep(t, 0.2 s, 2.2 s)", "", 5 / 32),
    ("step(t, 0.2, 10 N, 1.2, 30 N)", "N", 20),
    ("if(0.5 < t < 0.6 or not t > 0, 1 N, 2 N)", "N", 2),
    ("(t > 500 ms) * 3 N", "N", 3),
    ("1 / (1 + exp(5000*t))", "", 0),
    ("0 * t", "m", 0),
    ("600 rpm", "rad", 20 * pi * T),
    ("-90 deg/s", "rad", -pi / 2 * T),
    ("4 mm/rev * 60 rpm", "m", 0.004 * T),
    ("2*pi*10 Hz", "rad", 20 * pi * T),
    ("sin(6.283185 * 0.25 Hz * t)", "", math.sin(6.283185 * 0.25 * T)),
    ("500 W / (2*pi*50 Hz)", "N m", 5 / pi),
    ("2 kg * (10 Hz)^2 * 10 mm * (2*pi)^2", "N", 8 * pi**2),
    ("2 kg * (600 mm/min)^2 / 10 mm + 5 N * (2 Hz * t)^2", "N", 0.02 + 20 * T**2),
    ("5 mm * 10 Hz", "m/s", 0.05),
    ("2*pi*10 Hz", "rad/s", 20 * pi),
    ("10 Hz * t * 2*pi", "rad", 20 * pi * T),
    ("sin(2*pi*(2 Hz*t + 0.25))", "", math.cos(4 * pi * T)),
    ("360 deg * 10 Hz * t", "rad", 20 * pi * T),
    ("90 deg * floor(5 Hz * t)", "rad", 1.5 * pi),
    ("sin(t / 2 s) + sin(3*t/s)", "rad", math.sin(T / 2) + math.sin(3 * T)),
    ("5 mm * t", "m", 0.005 * T),
    ("5 mm * (t - 0.2 s)^2 + 2 mm/s * t", "m", 0.00125 + 0.002 * T),
    ("60 rpm * max(t - 0.2, 0)", "rad", pi),
    ("60 rpm * sqrt(t^2)", "rad", 2 * pi * T),
    ("500 W / 3000 rpm", "N m", 5 / pi),
    ("0.1 kg * 50 mm * (600 rpm)^2", "N", 2 * pi**2),
    ("exp(-((45 rpm*t - 3.5)/0.5)^2)", "N", math.exp(-(((1.5 * pi * T - 3.5) / 0.5) ** 2))),
    ("2 N * tanh(90 deg/s * t)", "N", 2 * math.tanh(pi / 2 * T)),
]


@pytest.mark.parametrize(("text", "unit", "expected"), VALUES)
def test_value(text, unit, expected):
    assert as_expression(text, unit)(T) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "unit", "variables", "expected"),
    [
        ("2 N/mm * x", "N", SLIDER, 60),
        ("-100 * (position - 10 mm) - 3*speed", "N", SLIDER, 2.5),
        ("5 N - 100*x", "N", SLIDER, 2),
        ("-x", "N", SLIDER, -X),
        ("4 N/(m/s) * v + 2 N s/m * velocity", "N", SLIDER, -9),
        ("1 N/mm^1.5 * max(x, 0)^1.5", "N", SLIDER, 30**1.5),
        ("2 N m/rad * x", "N m", PIN, 0.06),
        ("2 N m/deg * (x - 1 deg)", "N m", PIN, 2 * (math.degrees(X) - 1)),
        ("5 N m * (1 - v / 3000 rpm)", "N m", PIN, 5 * (1 + 1.5 / (100 * pi))),
        ("3 N * 20 mm * cos(x)", "N m", PIN, 0.06 * math.cos(X)),
        ("150 W / v", "N m", PIN, -100),
    ],
)
def test_value_of_state(text, unit, variables, expected):
    assert as_expression(text, unit, variables)(T, X, V) == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "unit", "message"),
    [
        ("5 mm * t", "rad", "must be an angle .* is in m s"),
        ("2 * 5 mm * sin(t)", "rad", "must be an angle .* is a length"),
        ("60 rpm * t", "m", "must be a length"),
        ("10 N", "N m", "must be a torque .* is a force"),
        ("10 kg", "N", "is a mass"),
        ("500 W", "N m", "is a power. Divide a power by the speed"),
        ("500 W * sin(t)", "N m", "is a power"),
        ("5 N s", "N", "must be a force"),
        ("2 N/mm * v", "N", "must be a force"),
        ("5 s", "N", "is a time"),
        ("50 Hz", "m", "is a frequency"),
        ("90 deg", "rad/s", "is an angle"),
        ("2 m/s^2", "m", "is an acceleration"),
        ("2 m/s^2 * t", "m", "A speed must be steady"),
        ("600 rpm * smoothstep(t)", "rad", "A speed must be steady"),
        ("5 mm + 3 mm/s", "m", "a length and another is a speed"),
        ("sin(60 rpm)", "m", "but is an angular speed"),
        ("floor(60 rpm * t)", "m", "must be a plain number"),
        *(
            (text, "rad", r"may count turns or radians.* 2\*pi")
            for text in ("10 Hz * t", "600/min * t", "600*t/min", "10 Hz", "t*10 Hz + pi", "1 deg + 2 Hz*t")
        ),
        *(
            (text, "N m", "may count turns")
            for text in ("500 W / 50 Hz", "1 N m - 500 W / (3000/min) * sin(t)")
        ),
        ("2 kg * (10 Hz)^2 * 10 mm * cos(t)", "N", "may count turns"),
        ("10 Hz", "rad/s", "may count turns or radians"),
        ("5 mm * sin(5 Hz * t)", "m", "may count turns or radians"),
        ("2 N/mm * x^2", "N", "must be a force"),
        ("1/2 mm", "m", r"write \(1/2\) mm"),
        ("5 mm + 3 deg", "m", "character 6 .* a length and another is an angle"),
        ("2 N/mm * (x - 10 deg)", "N", "an angle and another is a length"),
        ("sin(5 mm * t)", "m", "argument of sin must be an angle"),
        ("if(t > 5 mm, 1, 2)", "m", "a time is compared with what is a length"),
        ("if(t, 1, 2)", "m", "must be a comparison"),
        ("sine(t)", "m", "character 1 .* Did you mean 'sin'"),
        ("2*Pi*t", "m", "character 3 .* Did you mean 'pi'"),
        ("2*tme", "m", "Did you mean 'time'"),
        ("60 rmp * t", "rad", "the unit 'rmp' is unknown. Did you mean 'rpm'"),
        ("5 KN", "N", "Did you mean 'kN'"),
        ("m*g", "N", "the name 'm' is unknown"),
        ("2t", "m", r"\* is missing before 't'"),
        ("2 (t + 1)", "m", r"\* is missing before '\('"),
        ("0,5*t", "m", "decimals with a point"),
        ("sin(t", "m", r"the end .* '\)' is missing"),
        ("t)", "m", "closes nothing"),
        ("t +", "m", "the end"),
        ("sin t", "m", r"write sin\(x\)"),
        ("t/0", "m", "divides by zero"),
        ("sqrt(-1)", "m", "no finite number"),
        ("9^9^9^9", "m", "no finite number"),
        ("1e999", "m", "no finite number"),
        (" ", "m", "is empty"),
        ("print('hello')", "m", "the function 'print' is unknown"),
        ("t.real", "m", "is unknown"),
        pytest.param("(" * 3000 + "t" + ")" * 3000, "m", "nested more than", id="brackets"),
        pytest.param("-" * 5000 + "t", "m", "nested more than", id="signs"),
        pytest.param("t^" * 3000 + "t", "m", "nested more than", id="powers"),
        pytest.param("not " * 2000 + "t > 1", "m", "nested more than", id="nots"),
        pytest.param("1 m" + "/(m" * 2000, "m", "nested more than", id="units"),
        pytest.param("t+" * 10**6, "m", "longer than", id="long"),
    ],
)
def test_refusal(text, unit, message):
    with pytest.raises(InputError, match=message):
        as_expression(text, unit, SLIDER)


def test_a_speed_drives_at_that_speed():
    pin = mbd.Revolute("pin", bodies=("ground", "b"), point=(0, 0, 0), axis=(0, 0, 1))
    model = mbd.Model(
        bodies=[mbd.Body("b", mass=1)], joints=[pin.replace(drive=mbd.Drive(position="600 rpm"))]
    )
    assert mbd.simulate(model, end=0.1)["pin.velocity"] == pytest.approx(20 * pi)


def test_a_law_of_time_cannot_use_the_state():
    with pytest.raises(InputError, match="cannot depend on position"):
        as_expression("2*x", "m")


def test_a_long_sum_needs_no_recursion():
    law = as_expression("+".join(["t*t"] * 2400), "m")
    assert law(2.0) == 9600
    assert law.derivative().derivative()(2.0) == 4800
    assert law.substitute("t", 3.0).value == 21600


def unit_of(name):
    units = {"crank.position": "rad", "my pin.force": "N", "pin.force.x": "N", "pin.stuck": "", "Ø 2.x": "m"}
    if name not in units:
        raise InputError(f"There is no channel '{name}'.")
    return units[name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t > 2 s", 1),
        ("4 s", 0),
        ("crank.position >= 90 deg and 'my pin'.force > 5 N", 1),
        ('crank.position >= 92 deg and "my pin.force" > 5 N', 0),
        ("t < 1 and t < 2 or pin.stuck == 1", 1),
        ("t < 1 and (t < 2 or pin.stuck = 1)", 0),
        ("not abs(pin.force.x) ≤ 1 kN", 1),
        ("1 mm < 'Ø 2'.x < 3 mm", 1),
    ],
)
def test_condition(text, expected):
    values = {"t": 3, "crank.position": 1.6, "my pin.force": 6, "pin.force.x": -2e3, "pin.stuck": 1}
    assert condition_expression(text, unit_of).evaluate({**values, "Ø 2.x": 0.002}) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("crank.position", "must be a time or a comparison"),
        ("5 mm", "must be a time or a comparison"),
        ("crank.position > 5 mm", "a length and another is an angle"),
        ("crank.position > 90 rpm", "an angular speed and another is an angle"),
        ("crank.position > 2 s", "a time is compared"),
        ("crank.position == 90 deg", "Use >= or <="),
        ("crank.angle > 1", "no channel 'crank.angle'"),
        ("my pin.force > 1", "Write name.quantity"),
        ("'my pin.force > 1", "never closed"),
        ("t > 1 and 2", "works on comparisons"),
    ],
)
def test_wrong_condition(text, message):
    with pytest.raises(InputError, match=message):
        condition_expression(text, unit_of)


def test_a_condition_is_kept_as_a_time_or_a_text():
    assert [Condition().clean(value) for value in (2, "250 ms", "a.b > 1 N")] == [2.0, 0.25, "a.b > 1 N"]
    for wrong in (-1, "-1 s", math.nan, True, [1], "t >"):
        with pytest.raises(InputError):
            Condition().clean(wrong)


@pytest.mark.slow
def test_any_text_gives_a_law_or_an_input_error():
    words = "t x v 0 1 2 .5 1e308 1e-320 pi + - * / ^ ( ( ) ) , < == and not"
    words += " mm deg s min N rpm km^9 ° ² ⁻ ' . a.b"
    words += " sin( exp( sqrt( if( step( mod( clamp( pow( smoothstep( ln( abs( \0 \ud800 ٣ ½"
    pieces = words.split()
    rng = random.Random(1)
    accepted = 0
    for _ in range(15000):
        parts = rng.choice(VALUES)[0].split(" ") if rng.random() < 0.7 else rng.choices(pieces, k=4)
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(parts) + 1)
            parts[place : place + rng.randint(0, 1)] = [rng.choice(pieces)]
        text = rng.choice([" ", ""]).join(parts)
        try:
            if rng.random() < 0.2:
                Condition().clean(text)
            else:
                assert not math.isinf(as_expression(text, None, SLIDER).derivative()(T, X, V))
            accepted += 1
        except InputError:
            pass
    assert accepted > 200
