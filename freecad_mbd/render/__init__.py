"""Drawing without a display: cameras, shaded pictures, SVG and typeset formulas."""
