"""The overview of a study: what it consists of, how it can move, and how it is to be run."""
