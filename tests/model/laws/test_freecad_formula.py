"""Formulas of FreeCAD's built-in simulation keep their meaning."""

import math

import pytest

from freecad_mbd.errors import InputError
from freecad_mbd.model.laws import as_expression, from_freecad_formula

END = 0.8


def simulated(formula, kind):
    """Where FreeCAD's own simulation leaves a slider (m) or a pin (rad)."""
    app = pytest.importorskip("FreeCAD")
    from freecad_mbd.examples.building import Builder, box

    builder = Builder()
    assembly = builder.assembly
    try:
        if not hasattr(assembly, "generateSimulation"):
            pytest.skip("this FreeCAD has no simulation")
        part = builder.part("part", box((1, 1, 1)))
        base = builder.part("base", box((1, 1, 1)), grounded=True)
        joint = builder.joint("Slider" if kind == "Linear" else "Revolute", "joint", base, part)
        builder.finish()

        def holder(name, properties):
            obj = assembly.newObject("App::FeaturePython", name)
            for key, (type_name, value) in properties.items():
                obj.addProperty(f"App::Property{type_name}", key)
                setattr(obj, key, value)
            return obj

        motion = holder(
            "Motion",
            {
                "Joint": ("XLinkSubHidden", (joint, [])),
                "Formula": ("String", formula),
                "MotionType": ("Enumeration", [kind]),
            },
        )
        simulation = holder(
            "Simulation",
            {
                "aTimeStart": ("Time", 0),
                "bTimeEnd": ("Time", END),
                "cTimeStepOutput": ("Time", END / 8),
                "fGlobalErrorTolerance": ("Float", 1e-9),
                "jFramesPerSecond": ("Integer", 30),
            },
        )
        simulation.addExtension("App::GroupExtensionPython")
        simulation.Group = [motion]
        assembly.generateSimulation(simulation)
        assembly.updateForFrame(assembly.numberOfFrames() - 1)
        if kind == "Linear":
            return part.Placement.Base.z / 1000
        return math.radians(part.Placement.Rotation.getYawPitchRoll()[0])
    finally:
        app.closeDocument(builder.document.Name)


@pytest.mark.parametrize(("kind", "unit"), [("Linear", "m"), ("Angular", "rad")])
@pytest.mark.parametrize("formula", ["-time^2", "2^3^2*time/1e3", "0.3 + sin(2*pi*time)/2/4", "1-time-2^-1"])
def test_same_motion_as_freecad(formula, kind, unit):
    law = as_expression(from_freecad_formula(formula, unit), unit)
    assert law(END) == pytest.approx(simulated(formula, kind), rel=1e-7)


@pytest.mark.parametrize(
    "formula",
    [
        "time*-2^2",
        "time--2^2 + time/-2^2 + 2^-1^2 -2^2",
        "1d-1*time<n>+abs(-2)*arctan(1)",
        "rampstep(time,0.2,1,1.2,3)",
        "-rampstep(2*time, 0.1*2, -1, pi, 3)^2",
        "rampstep(time,0,1,0.5,3) + rampstep(time,1,1,1.5,3) + rampstep(time,1.2,1,0.2,3)",
        "piecewise(time,functions(0,time-0.3,0.4),transitions(0.3,0.7))",
        "2*piecewise(2*time, functions(time, sin(3*time)), transitions(1))^2",
        "piecewise(time,functions(1,2,3,4,5),transitions(0.1,0.9,0.2,0.3))",
        "piecewise(time,functions(1,2,3),transitions(0.1))",
        "piecewise(time,functions(0,rampstep(time,0.5,0,1,2)),transitions(0.5))",
        "integral(time,2)",
        "integral(time,rampstep(time,-0.2,1,1.6,3))",
        "integral(time,2*rampstep(time,0.2,1,0.6,3)+rampstep(time,0,0,1,1))",
        "integral(time,piecewise(time,functions(1,2),transitions(0.5)))",
    ],
)
def test_freecads_own_functions_and_signs(formula):
    law = as_expression(from_freecad_formula(formula, "m"), "m")
    assert law(END) == pytest.approx(simulated(formula, "Linear"), rel=1e-7)


def test_a_long_piecewise_formula():
    functions, transitions = (",".join(map(str, range(first, 100))) for first in (0, 1))
    formula = from_freecad_formula(
        f"piecewise(time,functions({functions}),transitions({transitions}))", "rad"
    )
    assert [as_expression(formula, "rad")(n + 0.5) for n in (0, 1, 49, 50, 99)] == [0, 1, 49, 50, 99]


def test_initial_value():
    assert as_expression(from_freecad_formula("initialValue + 5*time", "m", 0.02), "m")(2) == pytest.approx(
        0.03
    )
    assert as_expression(from_freecad_formula("time - initialValue^2", "rad", -3), "rad")(2) == -7


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("2 mm*time", "reads no units"),
        ("1) + (2", "closes nothing"),
        ("", "is empty"),
        ("2 time", "is missing before 'time'"),
        ("rampstep(time,0,1)", "write rampstep"),
        ("rampstep(time,0,time,1,2)", "must be fixed numbers"),
        ("piecewise(time,0,1)", "'functions' is missing"),
        ("integral(time,sin(time))", "steps and ramps"),
        pytest.param("rampstep(" * 900, "nested more than", id="deep"),
    ],
)
def test_refusal(formula, message):
    with pytest.raises(InputError, match=message):
        from_freecad_formula(formula, "m")
