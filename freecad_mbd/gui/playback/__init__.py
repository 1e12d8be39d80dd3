"""Playing a result in the 3D view."""
