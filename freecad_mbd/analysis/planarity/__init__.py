"""Whether a mechanism's motion and loads keep to a plane."""
