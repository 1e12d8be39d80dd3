"""What programs may rely on. tests/fixtures/public-names.txt may gain lines, and never lose one."""

import argparse
import dataclasses
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest
from mechanisms import DOWN, ORIGIN, X, Y, Z, block, pin

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.cli.parser import make_parser
from freecad_mbd.document import experiments, study, working
from freecad_mbd.model.parameters import Record

PINNED = Path(__file__).parents[1] / "fixtures" / "public-names.txt"
ANSWERS = """analysis.mobility.mobility_result.Mobility analysis.holding.hold_result.Holding
    analysis.harmonics.harmonic_result.Harmonics
    analysis.modes.vibration.Modes analysis.modes.vibration.Mode analysis.linkage.positions.Travel
    symbolic.equations.Equations analysis.planarity.planarity_analysis.Planarity
    diagrams.interactions.interaction_count.Interactions diagrams.roadmap.roadmap_analysis.Roadmap
    diagrams.free_body.free_body_analysis.FreeBody sweeps.outcomes.SweepResult sweeps.outcomes.Optimum
    document.clashes.clash_report.ClashReport document.clashes.clash_report.Clash
    document.clashes.clash_report.Clearance document.fem.analysis_builder.FemAnalysis
    document.joint_finding.proposals.FoundJoints document.joint_finding.proposals.Proposal
    results.linear_model.LinearModel exchange.export.formats.Export
    results.motor_check.MotorCheck model.curves.Spline model.laws.Table"""
RESULT_MEMBERS = """time channels events warnings undetermined success message constraint_error energy_error
    peak rms accuracy estimate_accuracy summary summarise displacements to_csv plot save load
    motors plot_motors"""


def of_callable(name, function):
    """An argument that may be given by position is pinned with its place."""
    yield name
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        by_position = argument.kind == argument.POSITIONAL_OR_KEYWORD
        yield f"{name}({argument.name}{f', {place}' if by_position else ''})"


def of_module(prefix, module):
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.isfunction(value) or (inspect.isclass(value) and issubclass(value, Record)):
            yield from of_callable(f"{prefix}.{name}", value)
        else:
            yield f"{prefix}.{name}"


def of_commands():
    (commands,) = (a for a in make_parser()._actions if isinstance(a, argparse._SubParsersAction))
    for name, command in commands.choices.items():
        yield from (f"command {name} {flag}" for action in command._actions for flag in action.option_strings)
    yield from (f"example {name}" for name in examples.EXAMPLES)


def circle(x):
    return mbd.Curve([mbd.Arc(centre=(x, 0, 0), axis=Z, start=(x, 1, 0))])


def of_results():
    ends = {"bodies": ("ground", "body"), "points": (X, ORIGIN)}
    model = mbd.Model(
        bodies=[block("body", 1), block("shaft", 1)],
        joints=[
            pin("joint", "ground", "body", drive=mbd.Drive(velocity=1), limits=mbd.Limits(max=9)),
            mbd.Cylindrical("sleeve", bodies=("ground", "shaft"), point=ORIGIN, axis=Z),
            mbd.PointOnCurve(
                "wire", bodies=("ground", "shaft"), point=ORIGIN, curve=mbd.Curve([mbd.Line((0, 0, -1), Z)])
            ),
        ],
        forces=[
            mbd.Force(body="body", point=X, vector=Y),
            mbd.Torque(body="body", vector=Y),
            mbd.SpringDamper(**ends),
            mbd.Actuator(**ends, force=1),
            mbd.Effort(joint="joint", effort=1),
            mbd.Drag(body="body", point=X, damping=1),
            mbd.Bushing(bodies=("ground", "body"), point=X, axis=Z),
            mbd.Cable(route=[mbd.Waypoint("ground", Y), mbd.Waypoint("body", X)], length=9),
            mbd.Payload(body="body", point=X, mass=1),
        ],
        contacts=[
            mbd.PointPlane("contact", body="body", point=Y, plane_point=ORIGIN, plane_normal=Y),
            mbd.ProfileContact("profile", body="body", axis=Z, profile=[circle(3)], profile2=[circle(6)]),
        ],
        probes=[mbd.Probe("probe", body="body", point=X)],
        gravity=DOWN,
    )
    result = mbd.simulate(model, end=0.01, step=0.01)
    yield from (f"channel {name} [{unit}]" for name, unit in result.channels.items() if "shaft" not in name)
    for member in RESULT_MEMBERS.split():
        value = getattr(result, member)
        yield from of_callable(f"Result.{member}", value) if callable(value) else [f"Result.{member}"]
    yield from (f"dof --json {key}" for key in mbd.mobility(model).to_json())
    yield from (f"hold --json {key}" for key in mbd.hold(model).to_json())
    yield from (
        f"Model.{name}" for name in ("body", "joint", "with_joint", "replace") if hasattr(model, name)
    )
    yield from (f"summary.{field.name}" for field in dataclasses.fields(result.summary))


def of_answers():
    """The members of what the analyses return, as far as the manual names them."""
    manual = " ".join(page.read_text("utf-8") for page in (PINNED.parents[2] / "docs").rglob("*.md"))
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", manual))))
    for path in ANSWERS.split():
        module, _, name = path.rpartition(".")
        answer = getattr(import_module(f"freecad_mbd.{module}"), name)
        members = {*dir(answer), *(key for base in answer.__mro__ for key in inspect.get_annotations(base))}
        yield from (f"{name}.{member}" for member in (members - set(dir(tuple))) & named if member[0] != "_")


def public_names():
    modules = {"freecad_mbd": mbd, "examples": examples, "study": study}
    modules |= {"experiments": experiments, "working": working}
    names = {name for prefix, module in modules.items() for name in of_module(prefix, module)}
    return names | set(of_commands()) | set(of_results()) | set(of_answers())


def test_no_public_name_is_lost_and_each_new_one_is_pinned():
    pinned, present = set(PINNED.read_text(encoding="utf-8").splitlines()), public_names()
    assert sorted(pinned - present) == [], "programs that use these would break"
    new = "\n".join(sorted(present - pinned))
    if new:
        pytest.fail(f"Add these to {PINNED.name}, if they are meant to stay for good:\n{new}", pytrace=False)
