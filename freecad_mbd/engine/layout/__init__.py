"""From a Model to the flat arrays that the kernels work on."""
