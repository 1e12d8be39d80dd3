"""Free-body diagrams, diagrams of interactions, and roadmaps to an unknown load."""
