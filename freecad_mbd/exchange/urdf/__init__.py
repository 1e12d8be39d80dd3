"""Reading URDF: `robot_file` parses it, `robot_model` makes the Model, and `robot_solids` adds the shapes."""
