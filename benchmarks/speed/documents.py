"""Work on documents, against what FreeCAD itself takes. Most rows need the real assemblies in ../shared."""

import math
import time
from pathlib import Path

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.experiments.designs import open_design
from freecad_mbd.document.experiments.trials import design_transaction
from freecad_mbd.document.object_tree import documents_of
from freecad_mbd.document.session import App, quiet

from .rows import Row, Unmeasured, duration, figure, in_new_process, peak_bytes

ROOT = Path(__file__).parents[2]
ASSEMBLIES = ROOT.parent / "shared" / "assemblies"
ARM = "arm-3axis/3axis_robot.FCStd"
LARGEST = (
    ARM,
    "arm-6dof-deactivated/6_dof_robot_arm.FCStd",
    "asm3-ujoint/bearing_ujoint.FCStd",
    "delta-robot/deltarobot-example.FCStd",
)
QUICK = "arm-3dof/Assemblyt.FCStd", "excavator-fc10/AssemblyExample.FCStd"
# One of each file that can be rebuilt without an add-on.
DIMENSIONS = (
    "arm0#Pad.Length",
    "arm2#Pad001.Length",
    "base#Pad.Length",
    "bearing625#Pad.Length",
    "shaft0#Pocket.Length",
    "shaft1#Pocket.Length",
)
BOLTS, SPIN = 124, 10.0
BOLT_MASS = 7850e-9 * math.pi * (4**2 * 15 + 6.5**2 * 5)


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def least_of_both(ours, theirs, *arguments):
    """In turns, since the speed of a shared machine drifts."""
    turns = [(seconds(ours, *arguments), seconds(theirs, *arguments)) for _ in range(2)]
    return map(min, zip(*turns, strict=True))


def compared(work, most, ours, theirs):
    measured = f"{figure(ours / theirs)} times: {duration(ours)} against {duration(theirs)}"
    return Row(work, f"at most {most} times", measured, ours <= most * theirs)


def skipped(work):
    return Row(work, "", "Skipped, since it needs ../shared/assemblies")


def own_recompute(design, path, value):
    """FreeCAD's time for what the change touches, with no solving of the assembly."""
    with design_transaction(design.document):
        for obj in (obj for document in documents_of(design.document) for obj in document.Objects):
            obj.purgeTouched()
        design.dimension(path).set(value)
        return seconds(design.document.recompute)


def cad_sweep():
    work = "A value of a CAD sweep on `arm-3axis`, against FreeCAD's recompute"
    if not ASSEMBLIES.is_dir():
        yield skipped(work)
        return
    ours = theirs = 0.0
    with open_design(ASSEMBLIES / ARM) as design:
        for path in DIMENSIONS:
            design.model({path: 1.02 * design.dimension(path).value})  # the first also studies the joints
            value = 1.04 * design.dimension(path).value
            theirs += own_recompute(design, path, value) / len(DIMENSIONS)
            ours += seconds(design.model, {path: value}) / len(DIMENSIONS)
    yield compared(work, 1.5, ours, theirs)


def open_and_close(path):
    before = set(App.listDocuments())
    with quiet():
        App.closeDocument(App.openDocument(str(path)).Name)
        for name in App.listDocuments().keys() - before:
            App.closeDocument(name)


def first_read(path):
    """What is measured of a shape is kept only while its document is open. The rest is forgotten here."""
    from freecad_mbd.document import versions

    versions._saved.cache_clear()
    mbd.load(path)


def reading():
    if not ASSEMBLIES.is_dir():
        yield skipped("Reading the largest real assemblies")
        return
    for path in (ASSEMBLIES / name for name in LARGEST):
        work = f"Reading `{path.parent.name}`, against FreeCAD's opening"
        yield compared(work, 2, *least_of_both(first_read, open_and_close, path))


def clash_check():
    designs = {name: examples.path(name) for name in ("four-bar", "slider-crank")}
    if ASSEMBLIES.is_dir():
        designs |= {Path(name).parent.name: ASSEMBLIES / name for name in QUICK}
    else:
        yield skipped("The clash check of real assemblies")
    for name, path in designs.items():
        times = least_of_both(mbd.clashes, lambda path: mbd.simulate(mbd.load(path)), path)
        yield compared(f"The clash check of `{name}`, against reading and running it", 4, *times)


def bolted_disc_loads():
    """In a process of its own: the CPU time, the peak memory in MB, and the worst error of a bolt's pull."""
    from document.scenes import bolted_disc

    mbd.fem_analysis(bolted_disc(3), "Disc")
    study, start = bolted_disc(BOLTS, drive=f"{SPIN} * t"), time.process_time()
    loads = mbd.fem_analysis(study, "Disc").loads
    taken, pull = time.process_time() - start, BOLT_MASS * SPIN**2 * 0.004 * BOLTS
    errors = [abs(math.hypot(*load.force[:2]) / pull - 1) for load in loads if load.name.startswith("Held")]
    memory = peak_bytes() / 1e6
    return taken, memory, max(errors) if len(errors) == BOLTS else 1.0


def fem_loads():
    taken, memory, error = in_new_process(bolted_disc_loads)
    if error > 1e-6:
        raise Unmeasured("The loads of the bolts are wrong.")
    measured = f"{duration(taken)} and {figure(memory)} MB"
    yield Row(
        f"FEM loads for a part with {BOLTS} bolts", "5 s and 1 GB", measured, taken <= 5 and memory <= 1000
    )


MEASUREMENTS = cad_sweep, reading, clash_check, fem_loads
