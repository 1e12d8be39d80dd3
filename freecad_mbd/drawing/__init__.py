"""A design as it was drawn, and how its constraints become the joints of a Model."""
