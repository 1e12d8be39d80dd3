"""Units of measurement: their table, reading them from text, and writing quantities for people."""
