"""The channels of a run, at its samples and as statistics."""
