"""Equilibrium, holding efforts and vibration about an equilibrium. docs/statics.md describes them."""
