"""Qt widgets that know nothing of studies."""
