"""The array types of the kernels: lists when interpreted, bare pointers when compiled."""

Floats = list[float]
Ints = list[int]
