"""Times the examples that move by their outlines, against real time: `python -m benchmarks.cam_examples`."""

import time

import freecad_mbd as mbd
from freecad_mbd import examples

NAMES = ("cam-follower", "geneva", "ratchet", "involute-gears")


def main() -> None:
    mbd.compile_solver()
    mbd.simulate(mbd.load(examples.path("four-bar")))  # loads FreeCAD and the engine
    print(f"{'CPU time, s':16}{'reading':>9}{'solving':>9}{'run':>6}{'x real time':>13}")
    for name in NAMES:
        start = time.process_time()
        model = mbd.load(examples.path(name))
        read = time.process_time()
        mbd.simulate(model)
        solving = time.process_time() - read
        print(
            f"{name:16}{read - start:9.2f}{solving:9.2f}{model.end_time:6.1f}{model.end_time / solving:13.1f}"
        )


if __name__ == "__main__":
    main()
