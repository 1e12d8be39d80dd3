"""Runs with solids: the loop over time steps, their results, and the search for solids that meet."""
