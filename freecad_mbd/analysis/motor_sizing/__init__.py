"""Whether a motor will do: the duty of each drive with a gearbox or a motor, against its limits."""
