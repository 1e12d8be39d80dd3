"""The command line. `main(argv)` returns the exit status: 0 solved, 1 the solve failed, 2 bad input."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from ..errors import InputError, SolveError
from ..libraries import explain_missing, seconds_saved_by_numba
from .console import say
from .interrupts import INTERRUPTED
from .joints_command import joints_found
from .options import check_outputs
from .parser import make_parser, with_values_attached

__all__ = ["main"]

SOLVING = "run", "harmonics", "sweep", "optimise", "synthesise"  # they spend their time in the kernels
READING = 1.0  # s, about, to load FreeCAD and a document


def _explain_slowness(seconds: float) -> None:
    from ..kernels.compilation.compiler import compiler

    if saved := seconds_saved_by_numba(seconds):
        say(f"numba would save about {saved:.0f} s of this. To download it: pip install numba", sys.stderr)
    elif compiler().is_compiling:
        say("Compiling the solver in the background, once. Runs are faster in about a minute.", sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        words = sys.argv[1:] if argv is None else [str(word) for word in argv]
        options = make_parser().parse_args(with_values_attached(words))
        check_outputs(options)
        started = time.monotonic()
        with joints_found(options):
            options.action(options)
        if options.command in SOLVING:
            _explain_slowness(time.monotonic() - started - READING)
    except SystemExit as leaving:  # argparse has printed its help, or what is wrong
        return int(leaving.code or 0)
    except (InputError, SolveError) as error:
        say(f"Error: {error}", sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except ModuleNotFoundError as error:
        if not (missing := explain_missing(error)):
            raise
        say(f"Error: {missing}", sys.stderr)
        return 2
    except KeyboardInterrupt:
        say("Interrupted.", sys.stderr)
        return INTERRUPTED
    except MemoryError:
        say(
            "Error: there is not enough memory. Use a longer step, an earlier end or a smaller model.",
            sys.stderr,
        )
        return 1
    finally:
        for stream in (sys.stdout, sys.stderr):  # FreeCADCmd exits without flushing them
            with suppress(OSError):
                stream.flush()
    return 0
