"""How the examples, or the files that are named, move in MuJoCo when they are exported, loaded and stepped.

Run it with FREECAD_MBD_PEERS set to the environment that ./dev test makes.
"""

import sys
import tempfile
from pathlib import Path

import freecad_mbd as mbd
from freecad_mbd import examples

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from exported_motion import mujoco_errors

LONGEST = 2.0  # s of each run


def main(files):
    print(f"{'':24} Position, as a share of the travel; angle, rad; notes")
    for file in files:
        model = mbd.load(file)
        with tempfile.TemporaryDirectory() as folder:
            written = mbd.export(model, Path(folder, "model.xml"), drop_joints=True)
            position, angle = mujoco_errors(written.path, mbd.simulate(model, min(model.end_time, LONGEST)))
        print(f"{Path(file).stem:24} {position:8.0e} {angle:8.0e} {len(written.notes):3}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or map(examples.path, examples.EXAMPLES))
