"""Showing the working: equations, diagrams and the report."""
