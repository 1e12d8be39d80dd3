"""The analyses of a Model: simulation, mobility, linkage geometry, statics, holding and planarity."""
