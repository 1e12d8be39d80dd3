"""The roadmap: the shortest sequence of momentum theorems that gives an unknown."""
