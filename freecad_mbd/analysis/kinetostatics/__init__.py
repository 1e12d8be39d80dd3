"""Kinetostatics: the loads on each body in one state, with inertia as a load (d'Alembert's principle)."""
