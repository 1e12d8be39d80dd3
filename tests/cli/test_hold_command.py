"""The command, the report and bad input."""

import json
import math

import pytest
from analysis.holding.rigs import incline, lever, toggle_threshold

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.cli import main
from freecad_mbd.units.formatting import DisplayUnits


@pytest.fixture
def ask(tmp_path, capsys):
    def ask(model, *options):
        mbd.save(model, tmp_path / "model.json")
        assert main(["hold", tmp_path / "model.json", *options]) == 0
        return capsys.readouterr().out

    return ask


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_the_table_of_friction_takes_other_units():
    ten_pounds = incline(30, mu=1, mass=4.5359237).replace(gravity=(0, -9.80665, 0))
    ((_, _, rows),) = mbd.hold(ten_pounds).tables(DisplayUnits({"N": "lbf"}))
    assert rows == [["guide", "5", "8.66", "lbf"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "line"),
    [
        (incline(20), "It holds, with a margin of 1.3737."),
        (incline(30), "It slips: the margin is 0.86603."),
        (incline(45, mu=0.999999), "It slips: the margin is 0.999999."),
        (incline(0), "It holds even without friction."),
        (lever(1, drive=mbd.Drive(position="0")), "The drive of 'pin' holds it."),
        (lever(0, drive=mbd.Drive(position="0")), "It holds even without friction."),  # it hangs
        (incline(20, mu=0), "It does not hold: the margin is 0."),
    ],
)
def test_the_first_line_is_the_answer(ask, model, line):
    assert ask(model).splitlines()[0] == line


def test_json_is_printed_alone_and_has_no_infinity(ask):
    data = strict(ask(incline(20), "--json"))
    assert (data["holds"], data["margin"]) == (True, pytest.approx(1.3737, abs=5e-5))
    assert data["range"]["current"] == [None, None]
    assert strict(ask(incline(0), "--json"))["margin"] is None
    assert strict(ask(incline(30), "--json"))["holds"] is False


def test_options_change_the_friction_the_pose_and_the_drives(ask):
    data = strict(ask(lever(0), "--json", "--friction", "0.2", "--set", "pin=30 deg", "--joint", "pin"))
    assert data["margin"] == pytest.approx(0.002 / 0.025)
    assert data["range"]["intervals"][0] == pytest.approx([-math.asin(0.04), math.asin(0.04)])
    driven = strict(ask(lever(1), "--json", "--drive", "pin=0"))
    assert driven["margin"] is None
    assert driven["drives"] == ["pin"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "margin"),
    [
        ("toggle-clamp", [], 0.15 / toggle_threshold(math.radians(1.5))),
        ("toggle-clamp", ["--set", "Pivot=-6 deg"], None),
    ],
)
def test_a_document(tmp_path, capsys, name, options, margin):

    examples.write(name, tmp_path / "example.FCStd")
    assert main(["hold", tmp_path / "example.FCStd", "--json", *options]) == 0
    data = strict(capsys.readouterr().out)
    assert data["margin"] == (margin and pytest.approx(margin, rel=1e-7))
    assert data["range"]["current"]


def test_warnings_of_the_model_are_passed_on():
    holding = mbd.hold(lever(1, limits=mbd.Limits(min=1.1)).replace(warnings=["The pin is bent."]))
    assert holding.holds
    assert "Warning: The pin is bent." in str(holding)
    assert "outside its limit" in holding.warnings[1]


@pytest.mark.parametrize(
    ("model", "joint", "words"),
    [
        ("model.json", None, "A Model is needed"),
        (lever(1), "pn", "'pin'"),
        (lever(1), "pin.slide", "no freedom 'slide'"),
        (lever(1), 3, "by its name"),
        (lever(1).replace(faults=["It is broken."]), None, "broken"),
    ],
)
def test_bad_input_is_named(model, joint, words):
    with pytest.raises(mbd.InputError, match=words):
        mbd.hold(model, joint)


def test_it_can_be_cancelled():
    with pytest.raises(mbd.Cancelled):
        mbd.hold(lever(1), progress=lambda share, text: True)
