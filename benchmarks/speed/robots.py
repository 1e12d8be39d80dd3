"""Open chains of 6 to 29 freedoms."""

from .robot_torques import joint_torques

MEASUREMENTS = (joint_torques,)
