"""The equations of motion: inertias, forces, accelerations and reactions."""
