"""Natural frequencies, damping ratios and shapes of small vibrations about an equilibrium."""
