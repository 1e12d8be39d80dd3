"""Running the kernels: compiled by numba, or interpreted."""
