"""A body as one solid of one material, and the faces on which its loads bear; for FEM and flexible parts."""
