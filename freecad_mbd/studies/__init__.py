"""Many runs of one mechanism: sweeps, tolerance studies, optimisation and synthesis."""

from .variations import Normal, Span, Uniform

__all__ = ["Normal", "Span", "Uniform"]
