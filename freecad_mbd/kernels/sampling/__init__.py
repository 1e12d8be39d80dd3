"""Samples and statistics of the channels, from the interpolants of accepted steps."""
