"""Mass properties of parts: their closed regions, the moments of those, and where they overlap."""
