"""Solving in other processes: one worker, a pool of them, or a cluster."""
