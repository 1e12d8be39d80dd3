"""Drawing without a display. `figure` draws mechanisms in SVG, and `mathtext` typesets formulas."""
