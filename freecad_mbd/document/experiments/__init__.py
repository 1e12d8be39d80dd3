"""Design studies of a document: its dimensions, saved sweeps and optimisations, and applying them."""
