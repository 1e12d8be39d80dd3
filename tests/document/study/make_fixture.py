"""Saves a document that holds every kind of object, for later versions to open.

Run it once for each new format version, under the oldest supported FreeCAD, from the folder `tests`:
`python -m document.study.make_fixture`. Never run it again for a version that has been released.
"""

import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
from document.documents import rig
from document.picks.test_sketched_picks import holed
from document.study.samples import NESTED, filled

import freecad_mbd as mbd
from freecad_mbd.assembly import Repair
from freecad_mbd.document import study as api
from freecad_mbd.document.experiments import add_optimisation, add_sweep, add_synthesis, run_experiment
from freecad_mbd.document.objects.catalogue import FORMAT
from freecad_mbd.document.working import set_equations, set_linear_model
from freecad_mbd.examples.building import box, pick
from freecad_mbd.model import Drive, Force, Friction, Limits, PathDrive, Prismatic, Probe, Switch
from freecad_mbd.model.contacts import Compliance, Contact
from freecad_mbd.model.forces import Load, Motor
from freecad_mbd.model.joints import Joint

SOFT = {"restitution": 0.0, "compliance": NESTED[Compliance]}


def add_questions(made):
    """Everything that a study can keep besides its model and its result."""
    study, reach = made.study, "max(Guide.position)"
    set_equations(
        study, rename={"m_Block": "M"}, substitute={"m_Block": "2 m_0"}, release=["Guide"], time=0.25
    )
    set_linear_model(study, outputs="Nose.x", about="run", time=0.25, stuck="held")
    run_experiment(add_sweep(study, "Block.mass=1:4:2", reach, label="Masses", curves="Nose.x"), workers=1)
    best = add_optimisation(study, "Block.mass=1:4", reach, label="Best", constraints="max(Nose.vx) > 1.6")
    run_experiment(best, workers=1)
    add_synthesis(study, "Nose", [(0.06, 0.1, 0), (0.1, 0.1, 0), (0.2, 0.1, 0)], label="Line", driver="Guide")
    mbd.clashes(study, clearance=[("Block", "Arm")], ignore=[("Half1", "Half2")], tolerance=1e-5, store=True)


def add_picks(made, halves):
    """A study of two 100 mm cubes about x = 200 and 400 mm, with every kind of pick."""
    study = api.create_study(made.document, label="Picked")
    api.store_repairs(study, [Repair(made.document.getObjectsByLabel("Lost")[0].Name, "leave_out")])
    first, second = halves
    facing = pick(first, "Face", (250, 0, 500)), pick(second, "Face", (350, 0, 500))
    api.set_body(study, first, support="free")
    api.set_body(study, second, support="free", at=facing[1])
    api.add(study, Probe("End", body="Half1", point=(0.26, 0, 0.5)), at=facing[0])
    api.add(
        study, Prismatic("Ram", bodies=("Half1", "Half2"), point=(0.35, 0, 0.5), axis=(1, 0, 0)), at=facing
    )
    api.add(study, api.contact_between(study, "Stop", first, facing[1], simple=True))
    edge, corner = pick(second, "Edge", (400, 50, 550)), pick(made.block, "Vertex", (10, 10, 10))
    api.add(study, api.point_on_curve_between(study, "Bead", edge, corner)).Suppressed = True


def save_drilled(folder):
    """A study of a Hole feature, whose faces each version of FreeCAD names in its own way."""
    plate = holed("Hole")
    study = api.create_study(plate.Document)
    api.set_body(study, plate, support="free")
    for name, kind, at in (("Rim", "Edge", (30, 20, 10)), ("Bore", "Face", (45, 20, 5))):
        api.add(study, Probe(name, body="Plate", point=np.divide(at, 1000)), at=pick(plate, kind, at))
    plate.Document.saveAs(str(path := Path(folder) / f"drilled-v{FORMAT}.FCStd"))
    return path


def main():
    made = rig(label="Pushed", description="A result is stored here.", end_time=0.5, step=0.25)
    document = made.document
    halves = [made.builder.part(f"Half{i}", box((100, 100, 100), (200 * i, 0, 500))) for i in (1, 2)]
    made.builder.joint("Ball", "Lost", made.base, made.cube).Reference2 = None
    sheet = document.addObject("Spreadsheet::Sheet", "Sheet")
    for cell, text in {"A1": "=0 s", "B1": "=0 deg", "A2": "=2 s", "B2": "=90 deg"}.items():
        sheet.set(cell, text)
    made.builder.finish()
    repairs = [Repair(document.getObjectsByLabel("Lost")[0].Name, "leave_out")]

    api.store_repairs(made.study, repairs)
    api.set_body(made.study, made.arm, support="grounded")
    api.set_body(made.study, made.block, mass=2)
    api.add(made.study, Force("Push", body="Block", point=(0.05, 0.1, 0), vector=(8, 0, 0)))
    api.add(made.study, Probe("Nose", body="Block", point=(0.06, 0.1, 0)))
    api.store_result(made.study, mbd.simulate(mbd.load(made.study)))
    add_questions(made)
    add_picks(made, halves)

    settings = {
        "analysis": "static",
        "impact_law": "newton",
        "end_time": 3,
        "step": 0.125,
        "tolerance": 1e-9,
        "gravity": (0, -1.62, 0),
    }
    study = api.create_study(document, label="Everything", density=1000, import_motions=False, **settings)
    api.store_repairs(study, repairs)
    body = {
        "mass": 3,
        "com": (0.3, -0.2, 0.15),
        "inertia": (np.diag([0.02, 0.03, 0.04]) + 0.001).tolist(),
        "velocity": (1, 0, -2),
        "angular_velocity": (0, 5, 1),
    }
    api.set_body(study, made.cube, support="free", **body)
    api.set_body(study, made.arm, massless=True)
    api.merge_parts(study, "Pair", halves, density=2000, support="free")
    hinge = {"friction": Friction(static=0.3), "limits": Limits(max=2), "switch": Switch(off=2)}
    law = api.linked_table(sheet, "A1:B2", interpolation="linear")
    gearbox = mbd.Gearbox(ratio=20, efficiency=0.9, rotor_inertia=2e-5)
    motor = mbd.MotorRating(peak=[(0, 3), (400, 2)], continuous=1, top_speed=300)
    api.set_joint(
        study,
        made.hinge,
        drive=Drive(position=law, gearbox=gearbox, motor=motor),
        initial_velocity=0.5,
        **hinge,
    )
    api.add(study, Probe("Off", body="Arm", point=(0, 0, 0))).Suppressed = True
    given = {
        "joints": [filled(kind, f"Own {key}") for key, kind in Joint.types.items()],
        "forces": [filled(kind, f"Own {key}") for key, kind in Load.types.items()],
        "contacts": [filled(kind, f"Own {key}") for key, kind in Contact.types.items()],
        "paths": [filled(PathDrive, "Path")],
        "probes": [filled(Probe, "Probe")],
    }
    given["forces"].append(Motor("Straight", joint="Hinge", stall_torque=2, no_load_speed=300))
    given["contacts"].append(filled(Contact.types["sphere_plane"], "Soft").replace(**SOFT))
    law = {"friction": Friction(static=0.4, kinetic=0.25), "restitution": 0.5, "jointed": True}
    parts = ("Base", "Arm", "Cube")
    given["collisions"] = [mbd.Collision("Some", solids=parts, excluded=[("Base", "Cube")], **law)]
    for record in (record for records in given.values() for record in records):
        api.add(study, record)
    rail = Prismatic("Rail", bodies=("ground", "Block"), point=(0.05, 0.1, 0), axis=(0, 0, 1))
    api.add(study, rail, replaces=made.guide)
    given["joints"].append(rail)

    # What was given is written beside the test, so that it never depends on what reading returns.
    expected = {key: [record.to_json() for record in records] for key, records in given.items()}
    expected |= {"settings": settings, "cube": body}
    here = Path(__file__).parent
    lines = (
        f" {json.dumps(key)}: {json.dumps(value)}".replace(', {"type', ',\n  {"type')
        for key, value in expected.items()
    )
    (here / f"given-v{FORMAT}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"study-v{FORMAT}.FCStd"
        made.builder.finish().saveAs(str(path))
        for saved in (path, save_drilled(folder)):
            shutil.copyfile(saved, here.parents[1] / "fixtures" / saved.name)


if __name__ == "__main__":
    main()
