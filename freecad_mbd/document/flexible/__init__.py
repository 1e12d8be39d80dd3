"""Making parts flexible: their solids, materials and seats, for `elasticity` to mesh and reduce."""
