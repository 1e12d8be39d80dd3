"""Example documents."""
