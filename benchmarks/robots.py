"""Compare each robot of example-robot-data with Pinocchio, fixed and floating, in a random state."""

import sys

from against_pinocchio import differences
from peers import robots_folder

import freecad_mbd as mbd
from freecad_mbd.engine.failures import Failure


def main():
    print("| Robot | Root | Poses | Mass matrix | Inverse dynamics | Forward dynamics |\n" + "|---" * 6 + "|")
    for path in sorted(robots_folder().rglob("*.urdf")):
        if sys.argv[1:] and path.stem not in sys.argv[1:]:
            continue
        for floating in (False, True):
            try:
                cells = " | ".join(f"{value:.0e}" for value in differences(path, floating).values())
            except (mbd.InputError, Failure, AssertionError) as error:
                cells = str(error).replace(str(path), path.name).strip().splitlines()[-1]
            print(f"| {path.stem} | {'floating' if floating else 'fixed'} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
