"""The command line. `main(argv)` returns the exit status: 0 solved, 1 the solve failed, 2 bad input."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress

from ..errors import InputError, SolveError
from .console import say
from .interrupts import INTERRUPTED
from .options import check_outputs
from .parser import make_parser, with_values_attached

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    try:
        words = sys.argv[1:] if argv is None else [str(word) for word in argv]
        options = make_parser().parse_args(with_values_attached(words))
        check_outputs(options)
        options.action(options)
    except SystemExit as leaving:  # argparse has printed its help, or what is wrong
        return int(leaving.code or 0)
    except (InputError, SolveError) as error:
        say(f"Error: {error}", sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        say("Interrupted.", sys.stderr)
        return INTERRUPTED
    except MemoryError:
        say(
            "Error: there is not enough memory. Use a longer step, an earlier end or a smaller model.",
            sys.stderr,
        )
        return 1
    except BrokenPipeError:  # the reader has seen enough
        pass
    finally:
        for stream in (sys.stdout, sys.stderr):  # FreeCADCmd exits without flushing them
            with suppress(OSError):
                stream.flush()
    return 0
