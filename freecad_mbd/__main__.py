import gc
import sys

from .cli import main
from .cli.interrupts import end_promptly_on_interrupt


def run_program() -> int:
    """`main` in a process of its own, which can skip the garbage collector's third of a short run."""
    gc.set_threshold(100_000)  # imports make many objects, and hardly any garbage
    end_promptly_on_interrupt()
    status = main()
    gc.freeze()  # so that they are not all searched again at exit
    return status


if __name__ == "__main__":
    sys.exit(run_program())
