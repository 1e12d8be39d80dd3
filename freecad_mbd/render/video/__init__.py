"""Videos of a run."""
