"""The diagram of interactions, which counts equations against unknowns."""
