"""Time the mechanisms that work by profile contact at 60 rpm, and run random outlines against polygons."""

import argparse
import math
import sys
import time
from pathlib import Path

import freecad_mbd as mbd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from engine.profile_contact import chance, rigs

ROUGH = mbd.Friction(static=0.1)
TURNING = mbd.Drive(velocity=math.tau)


def machines():
    yield "Eccentric, as an arc", rigs.eccentric(math.tau)
    yield "Eccentric, as a spline", rigs.eccentric(math.tau, "spline")
    yield "Roller on a spline of 360 spans", rigs.roller_cam(math.tau)
    yield "Roller in a groove of its own width", rigs.roller_cam(math.tau, groove=True, friction=ROUGH)
    yield "Geneva drive with no play", rigs.geneva(math.tau, friction=ROUGH)
    yield "Ratchet", rigs.ratchet(-1.0, friction=ROUGH, restitution=0.3).with_joint("axle", drive=TURNING)
    yield "Gears, 20 teeth driving 100", rigs.gears(TURNING, load=1.0, friction=ROUGH)
    yield "The same with no backlash", rigs.gears(TURNING, 0, load=1.0, friction=ROUGH)
    yield "Gears, 100 teeth driving 20", rigs.gears(TURNING, teeth=(100, 20), load=1.0, friction=ROUGH)


def seconds(model):
    started = time.process_time()
    mbd.simulate(model, end=1)
    return time.process_time() - started


def fault_of(seed):
    model, size = chance.random_model(seed)
    try:
        result = mbd.simulate(model, step=model.end_time / 25)
    except (mbd.SolveError, mbd.InputError) as error:
        return str(error)
    overlap = 0 if model.contacts[0].compliance else chance.deepest_overlap(model, result) / size
    return f"The outlines overlap by {overlap:.1e} of their size." if overlap > 3e-4 else ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--random", type=int, default=0, metavar="COUNT", help="run so many random models instead"
    )
    count = parser.parse_args().random
    seconds(rigs.eccentric(1))
    for name, model in () if count else machines():
        print(f"{name}: {seconds(model):.2f} s of CPU for 1 s; {seconds(model):.2f} s once prepared")
    for seed in range(count):
        if fault := fault_of(seed):
            print(f"Seed {seed}: {fault}")
