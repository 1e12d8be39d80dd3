"""The way from compiled kernels back to the laws that are Python functions."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Generator, Sequence

PythonLaws = Sequence[Callable[[float, float, float], float]]
Callback = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64)  # it takes the interpreter's lock while it runs


class PythonCalls:
    """A C function at `address`, which gives the value of the law with an index for the `arguments`.

    No exception can pass through compiled code. So the first is kept in `errors`, and from then on every law
    gives nan at once, which soon ends the command.
    """

    def __init__(self, laws: PythonLaws, arguments: Sequence[float]) -> None:
        self.errors: list[BaseException] = []
        server = _serve(laws, arguments, self.errors)
        next(server)
        self._callback = Callback(server.send)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value


def _serve(
    laws: PythonLaws, arguments: Sequence[float], errors: list[BaseException]
) -> Generator[float, int, None]:
    """A generator, since it resumes within its `try`. Ctrl-C would interrupt a function before that."""
    value = math.nan
    while True:
        try:
            while True:
                index = yield value
                value = math.nan if errors else laws[index](*arguments)
        except BaseException as error:
            if isinstance(error, GeneratorExit) and not error.__traceback__.tb_next:  # type: ignore[union-attr]
                return  # the generator is being closed; the law did not raise this
            errors.append(error)
            value = math.nan
