"""Sizes and shapes taken from the solids: contacts from picks, and the dimensions of friction."""
