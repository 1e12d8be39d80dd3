"""Many runs of one mechanism: sweeps, tolerance studies, optimisation and synthesis."""
