"""Linear models of small motions about a state: A, B, C and D, poles and frequency responses."""
