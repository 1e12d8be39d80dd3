"""The panel of Find Joints."""
