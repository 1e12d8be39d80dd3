"""Open chains of 6 to 29 freedoms."""

from .robot_motion import forward_dynamics
from .robot_torques import joint_torques

MEASUREMENTS = forward_dynamics, joint_torques
