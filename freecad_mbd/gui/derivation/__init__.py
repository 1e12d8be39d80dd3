"""The derivations: equations, diagrams and the report."""
